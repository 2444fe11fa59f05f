//! The birds, the hawks and their systems, which run in the order written.

use std::f32::consts::TAU;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use ecs_core::prelude::*;
use glam::{Vec2, vec2};

use crate::grid::{Grid, Sighting};

pub const STEP: Duration = Duration::from_micros(16_667);

/// The area of sky for each bird.
const ROOM: f32 = 50.0;
const SIGHT: f32 = 10.0;
const FEAR: f32 = 70.0;
const BIRD_SPEED: f32 = 70.0;
const HAWK_SPEED: f32 = 110.0;
const BIRDS_PER_HAWK: usize = 5000;

// How hard each urge pulls.
const ALIGNMENT: f32 = 9.0;
const COHESION: f32 = 7.0;
const SEPARATION: f32 = 130.0;
const FLIGHT: f32 = 900.0;

#[derive(Component)]
pub struct Position(pub Vec2);

#[derive(Component)]
#[required(Position)]
pub struct Velocity(pub Vec2);

#[derive(Component)]
#[required(Velocity)]
#[excludes(Hawk)]
pub struct Bird;

#[derive(Component)]
#[required(Velocity)]
pub struct Hawk {
    /// Keeps the hawks from all turning at once.
    phase: f32,
}

/// What leaves by one edge comes back by the other.
#[derive(Resource)]
pub struct Sky {
    pub size: Vec2,
}

pub fn populate(world: &mut World, birds: usize) {
    // The sky grows with the flock, so that a bird has as many neighbours in a flock of any size.
    let size = vec2(16.0, 9.0) * (birds.max(500) as f32 * ROOM / (16.0 * 9.0)).sqrt();
    let body = |serial, speed| {
        let position = vec2(noise(serial, 0), noise(serial, 1)) * size;
        (Position(position), Velocity(Vec2::from_angle(noise(serial, 2) * TAU) * speed))
    };
    world.spawn_batch((0..birds).map(|serial| (Bird, body(serial, BIRD_SPEED))));
    let hawks = birds..birds + birds.div_ceil(BIRDS_PER_HAWK);
    world.spawn_batch(hawks.map(|serial| (Hawk { phase: noise(serial, 3) * TAU }, body(serial, HAWK_SPEED))));

    let mut grid = Grid::new(size, SIGHT);
    grid.refill(world.query::<(&Position, &Velocity)>().filtered::<With<Bird>>().iter().map(sighting));
    world.insert_resource(grid);
    world.insert_resource(Sky { size });
}

#[system(parallel, filter = With<Bird>)]
fn flock(position: &Position, velocity: &mut Velocity, grid: Res<Grid>, time: Res<Time>) {
    let near = Neighbours::of(position.0, &grid);
    if near.count > 0.0 {
        let align = (near.velocity / near.count - velocity.0) * ALIGNMENT;
        let gather = near.offset / near.count * COHESION;
        velocity.0 += (align + gather - near.crowding * SEPARATION) * time.delta_secs();
    }
}

#[system(parallel, filter = With<Bird>)]
fn flee(position: &Position, velocity: &mut Velocity, hawks: Query<&Position, With<Hawk>>, time: Res<Time>) {
    for hawk in &hawks {
        let away = position.0 - hawk.0;
        if away.length_squared() < FEAR * FEAR {
            velocity.0 += away.normalize_or_zero() * (1.0 - away.length() / FEAR) * FLIGHT * time.delta_secs();
        }
    }
    velocity.0 = velocity.0.normalize_or(Vec2::X) * BIRD_SPEED;
}

#[system]
fn prowl(hawk: &Hawk, velocity: &mut Velocity, time: Res<Time>) {
    let turn = (time.elapsed_secs() * 0.7 + hawk.phase).sin() * time.delta_secs();
    velocity.0 = Vec2::from_angle(turn).rotate(velocity.0);
}

#[system(parallel)]
fn fly(position: &mut Position, velocity: &Velocity, sky: Res<Sky>, time: Res<Time>) {
    let moved = position.0 + velocity.0 * time.delta_secs();
    position.0 = moved - (moved / sky.size).floor() * sky.size;
}

#[system]
fn survey(birds: Query<(&Position, &Velocity), With<Bird>>, mut grid: ResMut<Grid>) {
    grid.refill(birds.iter().map(sighting));
}

fn sighting((position, velocity): (&Position, &Velocity)) -> Sighting {
    Sighting { position: position.0, velocity: velocity.0 }
}

/// Sums over the birds in sight.
#[derive(Default)]
struct Neighbours {
    count: f32,
    offset: Vec2,
    velocity: Vec2,
    /// Like `offset`, but the nearest weigh most.
    crowding: Vec2,
}

impl Neighbours {
    fn of(position: Vec2, grid: &Grid) -> Self {
        let mut sums = Self::default();
        grid.for_each_near(position, |other| {
            let squared = other.position.length_squared();
            // At no distance is the bird itself. A weight is faster than a branch that cannot be predicted.
            let seen = f32::from((squared > 0.0) & (squared < SIGHT * SIGHT));
            sums.count += seen;
            sums.offset += other.position * seen;
            sums.velocity += other.velocity * seen;
            sums.crowding += other.position * (seen / (squared + 0.1));
        });
        sums
    }
}

pub fn count(world: &World) -> usize {
    world.query::<&Bird>().count()
}

/// Near 0 when headings are random, and 1 when every bird flies as its neighbours do.
pub fn alignment(world: &World) -> f32 {
    let grid = world.resource::<Grid>().expect("`populate` inserts the grid");
    let birds = world.query::<(&Position, &Velocity)>().filtered::<With<Bird>>();
    let agreement = |(position, velocity): (&Position, &Velocity)| {
        velocity.0.normalize_or_zero().dot(Neighbours::of(position.0, grid).velocity.normalize_or_zero())
    };
    birds.iter().map(agreement).sum::<f32>() / birds.count() as f32
}

/// From 0 to 1, and the same in every run.
fn noise(serial: usize, channel: u8) -> f32 {
    let mut hasher = DefaultHasher::new();
    (serial, channel).hash(&mut hasher);
    f32::from(hasher.finish() as u16) / 65_536.0
}
