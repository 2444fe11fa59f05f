//! One span of game time gives one result in a stage with a `rate`, however it is cut into frames.

use std::time::Duration;

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Stage)]
#[stage(after = First, before = Update, rate = 60)]
struct Simulation;

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(tracked)]
struct Body {
    position: f32,
    speed: f32,
}

#[derive(Family)]
#[family(filter = |body: &Body| body.position > 3.0)]
struct Far;

#[derive(Event, Clone, Serialize, Deserialize)]
struct Blast(f32);

/// Depends on the order of all that is mixed into it.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
#[resource(default)]
struct StepDigest(u64);

impl StepDigest {
    fn mix(&mut self, number: u64) {
        self.0 = (self.0 ^ number).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23);
    }
}

#[system(stage = Simulation)]
fn integrate(body: &mut Body, blasts: Inbox<Blast>, time: Res<Time>) {
    body.speed += blasts.iter().map(|blast| blast.0).sum::<f32>();
    body.position += body.speed * time.delta_secs();
}

#[system(stage = Simulation, rate = 20)]
fn think(body: &mut Body, time: Res<Time>) {
    body.speed = body.speed * 0.9 + time.elapsed_secs() - body.position * time.delta_secs();
}

#[system(stage = Simulation, rate = 7.5, before = integrate)]
fn breed(digest: Res<StepDigest>, mut commands: Commands, mut blasts: EventWriter<Blast>) {
    commands.spawn(Body { position: 0.0, speed: (digest.0 % 13) as f32 });
    blasts.send(Blast((digest.0 % 5) as f32 / 4.0));
}

#[system(stage = Simulation, rate = 144)]
fn watch(changed: Query<&Body, Changed<Body>>, mut digest: ResMut<StepDigest>, time: Res<Time>) {
    digest.mix(time.elapsed().as_nanos() as u64);
    changed.iter().for_each(|body| digest.mix(body.position.to_bits().into()));
}

#[observer]
fn retire(event: &OnEnter<Far>, mut commands: Commands) {
    commands.despawn_later(event.entity);
    commands.send(Blast(-0.25));
}

#[observer]
fn echo(blast: &Blast, mut digest: ResMut<StepDigest>) {
    digest.mix(blast.0.to_bits().into());
}

const SPAN: Duration = Duration::from_millis(2000);

/// Plays the span in frames of up to `longest`, and in the middle plays on a little and goes back.
fn play(seed: u64, longest: Duration) -> (u64, usize) {
    let (mut world, mut rng) = (World::new(), fastrand::Rng::with_seed(seed));
    let mut game = Schedule::builder().discover(module_path!()).max_catch_up(1000).build(&mut world).unwrap();
    assert_eq!(game.warnings(), [""; 0]);
    let (mut left, mut has_gone_back) = (SPAN, false);
    while !left.is_zero() {
        let frame = Duration::from_nanos(rng.u64(0..=longest.as_nanos() as u64)).min(left);
        game.run(&mut world, frame).unwrap();
        left -= frame;
        if left < SPAN / 2 && !std::mem::replace(&mut has_gone_back, true) {
            let (snapshot, mut save) = (world.snapshot().unwrap(), Vec::new());
            world.save(&mut save, Format::Binary).unwrap();
            game.run(&mut world, Duration::from_millis(rng.u64(0..200))).unwrap();
            if rng.bool() { world.restore(&snapshot).unwrap() } else { world.load(&save[..], Format::Binary).unwrap() }
        }
    }
    (world.checksum().unwrap(), world.len())
}

#[test]
fn the_checksum_does_not_depend_on_the_frames() {
    let (expected, alive) = play(0, Duration::from_millis(16));
    assert!((1..15).contains(&alive), "of fifteen bodies, some should have gone: {alive}");
    for seed in 1..60 {
        let longest = Duration::from_millis([3, 17, 50, 400, 4000][seed as usize % 5]);
        assert_eq!(play(seed, longest).0, expected, "seed {seed}");
    }
}
