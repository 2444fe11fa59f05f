//! The rules. Two ships face each other, move up and down, and fire bolts and homing missiles. Each has a drone that circles
//! it and stops one shot. To wreck the other ship is a point.
//!
//! Nothing here reads a clock or calls `sin`, and all that changes is in the world. So any frame can be played again.

use std::time::Duration;

use ecs_core::prelude::*;
use ecs_ggrs::Inputs;
use serde::{Deserialize, Serialize};

use crate::Failure;
use crate::options::Options;

/// Rounded up, so that each frame has its two steps of `Physics`.
pub const FRAME: Duration = Duration::from_nanos(16_666_667);
pub const WIDTH: f32 = 72.0;
pub const HEIGHT: f32 = 17.0;
pub const FULL_HULL: i32 = 6;

/// All that crosses the network in a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// -1 is up, and 1 is down.
    pub steer: i8,
    pub bolt: bool,
    pub missile: bool,
}

/// What a bot presses. It does not look at the world, so its match is the same over any network.
pub fn bot(player: usize, frame: i32) -> Input {
    let mut dice = fastrand::Rng::with_seed((frame / 10) as u64 * 2 + player as u64);
    Input { steer: dice.i8(-1..=1), bolt: dice.bool(), missile: dice.u8(..8) == 0 }
}

#[derive(Stage)]
#[stage(after = Update, before = Last, rate = 120)]
struct Physics;

#[derive(Component, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Body {
    pub x: f32,
    pub y: f32,
    dx: f32,
    dy: f32,
}

#[derive(Component, Clone, Serialize, Deserialize)]
#[required(Body)]
pub struct Ship {
    pub player: usize,
    pub hull: i32,
    /// The frames until it can fire again.
    reload: u8,
}

/// A child of its ship, so it goes with it.
#[derive(Component, Clone, Serialize, Deserialize)]
#[required(Body)]
pub struct Drone {
    /// Its direction from the ship.
    x: f32,
    y: f32,
}

#[derive(Component, Clone, Serialize, Deserialize)]
#[required(Body)]
pub struct Shot {
    pub player: usize,
    pub damage: i32,
}

/// A missile loses this when its target is wrecked, and flies straight on.
#[derive(Component, Clone, Serialize, Deserialize)]
struct Homing {
    #[entity_link]
    target: Entity,
}

#[derive(Component, Clone, Serialize, Deserialize)]
#[required(Body)]
pub struct Star {
    pub size: u8,
    /// The light that it has caught from shots.
    pub glow: f32,
}

#[derive(Family)]
#[family(all(Ship), filter = |ship: &Ship| ship.hull <= 0)]
struct Wrecks;

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
#[resource(default)]
pub struct Score {
    pub points: [u32; 2],
    /// The frame in which each player's next ship comes, for one who has none.
    next_ship: [Option<u64>; 2],
}

/// The frame of the planted fault.
#[derive(Resource)]
#[resource(transient)]
struct Fault(i32);

#[derive(Event, Clone, Serialize, Deserialize)]
struct Hit {
    ship: Entity,
    damage: i32,
}

/// The screen shows these at once, on a prediction if need be.
#[derive(Event, Clone, Copy, PartialEq)]
pub enum Sound {
    Fired { player: usize },
    Struck { player: usize },
}

/// This is announced only when it is certain.
#[derive(Event, Clone)]
pub struct Wrecked {
    pub player: usize,
    pub frame: u64,
}

pub fn new(options: &Options) -> Result<(World, Schedule), Failure> {
    let mut world = World::new();
    let mut dice = fastrand::Rng::with_seed(1);
    world.spawn_batch((0..options.stars).map(|_| {
        (
            Star { size: dice.u8(..4), glow: 0.0 },
            Body { x: dice.f32() * WIDTH, y: dice.f32() * HEIGHT, dx: 0.0, dy: 0.2 + dice.f32() },
        )
    }));
    if let Some(frame) = options.fault {
        world.insert_resource(Fault(frame));
    }
    let mut builder = Schedule::builder().discover(module_path!());
    if let Some(threads) = options.threads {
        builder = builder.threads(threads.into());
    }
    let schedule = builder.build(&mut world)?;
    debug_assert_eq!(schedule.warnings(), Vec::<String>::new());
    Ok((world, schedule))
}

/// `Time` counts frames from 1, and GGRS from 0. This is GGRS's count, even within a fixed step.
fn frame_of(time: &Time) -> u64 {
    (time.elapsed().as_nanos().saturating_sub(1) / FRAME.as_nanos()) as u64
}

#[system(stage = Startup)]
fn begin(mut score: ResMut<Score>) {
    score.next_ship = [Some(0); 2];
}

#[system(stage = First)]
fn launch_ships(mut score: ResMut<Score>, time: Res<Time>, mut commands: Commands) {
    for (player, x) in [(0, 5.0), (1, WIDTH - 5.0)] {
        if score.next_ship[player].take_if(|due| *due <= frame_of(&time)).is_some() {
            let body = Body { x, y: HEIGHT / 2.0, ..Body::default() };
            let ship = commands.spawn((Ship { player, hull: FULL_HULL, reload: 0 }, body));
            commands.spawn((Drone { x: 1.0, y: 0.0 }, body, ChildOf(ship)));
        }
    }
}

#[system]
fn steer(ship: &Ship, body: &mut Body, inputs: Res<Inputs<Input>>) {
    // The number comes from another machine, which may send any.
    body.dy = body.dy * 0.8 + f32::from(inputs[ship.player].steer.signum()) * 2.5;
}

#[system]
fn fire(
    mut ships: Query<(Entity, &mut Ship, &Body)>,
    inputs: Res<Inputs<Input>>,
    mut sounds: EventWriter<Sound>,
    mut commands: Commands,
) {
    let mut by_player = [None; 2];
    for (entity, ship, _) in ships.iter_mut() {
        by_player[ship.player] = Some(entity);
    }
    for (_, ship, body) in ships.iter_mut() {
        ship.reload = ship.reload.saturating_sub(1);
        let (player, input) = (ship.player, inputs[ship.player]);
        if ship.reload > 0 || !(input.bolt || input.missile) {
            continue;
        }
        let forward = if player == 0 { 1.0 } else { -1.0 };
        let flying = |speed: f32| Body { dx: speed * forward, dy: 0.0, ..*body };
        if let (true, Some(target)) = (input.missile, by_player[1 - player]) {
            commands.spawn((Shot { player, damage: 3 }, flying(28.0), Homing { target }));
            ship.reload = 50;
        } else {
            commands.spawn((Shot { player, damage: 1 }, flying(60.0)));
            ship.reload = 10;
        }
        sounds.send(Sound::Fired { player });
    }
}

#[system(stage = Physics)]
fn home(_: &Shot, body: &mut Body, target: Via<Homing, &Body, (With<Ship>, Without<Shot>)>) {
    body.dy = (body.dy + (target.y - body.y) * 0.02).clamp(-4.0, 4.0);
}

#[system(stage = Physics, parallel)]
fn fly(body: &mut Body, time: Res<Time>) {
    body.x += body.dx * time.delta_secs();
    body.y += body.dy * time.delta_secs();
    // The top of the field is joined to its bottom.
    body.y -= (body.y / HEIGHT).floor() * HEIGHT;
}

#[system(stage = Physics)]
fn circle(drone: &mut Drone, body: &mut Body, ship: Via<ChildOf, &Body, (With<Ship>, Without<Drone>)>) {
    // A small turn that keeps the length, with no `sin`.
    drone.x -= drone.y * 0.03;
    drone.y += drone.x * 0.03;
    (body.x, body.y) = (ship.x + drone.x * 4.0, ship.y + drone.y * 2.0);
}

#[system(stage = Physics)]
fn collide(
    entity: Entity,
    shot: &Shot,
    body: &Body,
    ships: Query<(Entity, &Ship, &Body)>,
    drones: Query<(Entity, Via<ChildOf, &Ship>, &Body), With<Drone>>,
    mut commands: Commands,
) {
    let touches = |ship: &Ship, other: &Body| {
        ship.player != shot.player && (other.x - body.x).abs() < 1.0 && (other.y - body.y).abs() < 1.0
    };
    if let Some((drone, ..)) = drones.iter().find(|(_, ship, other)| touches(ship, other)) {
        commands.despawn(drone);
    } else if let Some((ship, ..)) = ships.iter().find(|(_, ship, other)| touches(ship, other)) {
        commands.send(Hit { ship, damage: shot.damage });
    } else if (0.0..WIDTH).contains(&body.x) {
        return;
    }
    commands.despawn(entity);
}

/// It runs before `Physics`, so a snapshot often holds hits that it has not read.
#[system]
fn take_hits(entity: Entity, ship: &mut Ship, hits: Inbox<Hit>, mut sounds: EventWriter<Sound>) {
    for hit in hits.iter().filter(|hit| hit.ship == entity) {
        ship.hull -= hit.damage;
        sounds.send(Sound::Struck { player: ship.player });
    }
}

#[system(stage = Last, parallel)]
fn glow(star: &mut Star, body: &Body, shots: Query<&Body, With<Shot>>) {
    star.glow *= 0.9;
    for shot in &shots {
        let (dx, dy) = (shot.x - body.x, shot.y - body.y);
        star.glow += 0.1 / (1.0 + (dx * dx + dy * dy).sqrt());
    }
}

#[observer]
fn wreck(
    event: &OnEnter<Wrecks>,
    ships: Query<&Ship>,
    time: Res<Time>,
    mut score: ResMut<Score>,
    mut commands: Commands,
) -> Result<(), Error> {
    let (player, frame) = (ships.get(event.entity)?.player, frame_of(&time));
    score.points[1 - player] += 1;
    score.next_ship[player] = Some(frame + 60);
    commands.despawn(event.entity);
    commands.trigger(Wrecked { player, frame });
    Ok(())
}

/// The planted fault, which has two of the usual causes: it acts on what only one peer has, and it counts in a `Local`,
/// which a rollback does not bring back.
#[system]
fn go_wrong(fault: Option<Res<Fault>>, time: Res<Time>, mut plays: Local<u8>, mut stars: Query<&mut Star>) {
    if fault.is_some_and(|fault| fault.0 as u64 == frame_of(&time))
        && let Some(star) = stars.iter_mut().next()
    {
        *plays += 1;
        star.size += *plays;
    }
}
