//! Bodies that pull on each other in pairs, and sprites that are visited in order of depth.

use bevy_ecs::prelude as bevy;
use bevy_ecs::prelude::DetectChangesMut;
use ecs_core::prelude::*;

use crate::data::{Bounty, Position, Velocity, checksum, components, mover, shuffled};
use crate::race::Entrant;
use crate::rows::one_thread;
use crate::rows::resources::{Total, bevy_total, our_total};

const BODIES: usize = 500;
pub const PAIRS: usize = BODIES * (BODIES - 1) / 2;
pub const SPRITES: usize = 10_000;

#[inline(always)]
fn attract((here, ours): (&Position, &mut Velocity), (there, theirs): (&Position, &mut Velocity)) {
    let apart: [f32; 3] = std::array::from_fn(|axis| there.0[axis] - here.0[axis]);
    let pull = 1.0 / (1.0 + apart.iter().map(|length| length * length).sum::<f32>());
    for (axis, length) in apart.into_iter().enumerate() {
        ours.0[axis] += length * pull;
        theirs.0[axis] -= length * pull;
    }
}

#[system]
fn pull(mut bodies: Query<(&Position, &mut Velocity)>) {
    bodies.for_each_pair(attract);
}

fn bevy_pull(mut bodies: bevy::Query<(&Position, &mut Velocity)>) {
    let mut pairs = bodies.iter_combinations_mut();
    while let Some([(here, mut ours), (there, mut theirs)]) = pairs.fetch_next() {
        attract((here, ours.bypass_change_detection()), (there, theirs.bypass_change_detection()));
    }
}

pub fn pairs() -> Vec<Entrant> {
    let (mut ours, mut theirs) = (World::new(), bevy::World::new());
    ours.spawn_batch((0..BODIES).map(mover));
    theirs.spawn_batch((0..BODIES).map(mover));
    vec![
        one_thread::ours::<pull>("for_each_pair", ours, |world| {
            checksum(world.query::<&Velocity>().iter().flat_map(|it| it.0))
        }),
        one_thread::bevy("iter_combinations_mut", theirs, bevy_pull, |world| {
            checksum(world.query::<&Velocity>().iter(world).flat_map(|it| it.0))
        }),
    ]
}

components! {
    struct Depth(u32);
}

/// Depends on the order.
fn draw(total: &mut Total, bounty: &Bounty) {
    total.0 = total.0.wrapping_mul(31).wrapping_add(bounty.0.into());
}

#[system]
fn draw_sorted(sprites: Query<(&Depth, &Bounty)>, mut total: ResMut<Total>) {
    sprites.iter_sorted_by_key(|(depth, _)| depth.0).for_each(|(_, bounty)| draw(&mut total, bounty));
}

fn bevy_sorted<const CACHED: bool>(sprites: bevy::Query<(&Depth, &Bounty)>, mut total: bevy::ResMut<Total>) {
    let total = &mut *total;
    if CACHED {
        sprites.iter().sort_by_cached_key::<&Depth, _>(|depth| depth.0).for_each(|(_, bounty)| draw(total, bounty));
    } else {
        sprites.iter().sort_by_key::<&Depth, _>(|depth| depth.0).for_each(|(_, bounty)| draw(total, bounty));
    }
}

pub fn sorted() -> Vec<Entrant> {
    let sprites = || shuffled((0..SPRITES as u32).map(|number| (Depth(number % 1000), Bounty(number))).collect());
    let mut ours = World::new();
    ours.spawn_batch(sprites());
    let theirs = || crate::rows::filled(|world: &mut bevy::World| drop(world.spawn_batch(sprites())));
    vec![
        one_thread::ours::<draw_sorted>("iter_sorted_by_key", ours, our_total),
        one_thread::bevy("sort_by_key", theirs(), bevy_sorted::<false>, bevy_total),
        one_thread::bevy("sort_by_cached_key", theirs(), bevy_sorted::<true>, bevy_total),
    ]
}
