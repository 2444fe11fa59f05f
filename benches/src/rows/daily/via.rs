//! Each of 100,000 turrets reads the bounty on its target, which is one of as many others, at random.

use bevy_ecs::prelude as bevy;
use ecs_core::prelude::*;

use crate::data::{Bounty, components, shuffled};
use crate::race::Entrant;
use crate::rows::one_thread;

pub const TURRETS: usize = 100_000;

components! {
    struct Claimed(u32);
}

#[derive(Component)]
struct Aim(#[entity_link] Option<Entity>);

#[derive(bevy::Component)]
struct BevyAim(Option<bevy::Entity>);

#[system]
fn through_link(claimed: &mut Claimed, bounty: Via<Aim, &Bounty>) {
    claimed.0 = claimed.0.wrapping_add(bounty.0);
}

#[system]
fn by_get(claimed: &mut Claimed, aim: &Aim, bounties: Query<&Bounty>) {
    if let Some(bounty) = aim.0.and_then(|target| bounties.get(target).ok()) {
        claimed.0 = claimed.0.wrapping_add(bounty.0);
    }
}

fn bevy_get(mut turrets: bevy::Query<(&mut Claimed, &BevyAim)>, bounties: bevy::Query<&Bounty>) {
    use bevy::DetectChangesMut;
    turrets.iter_mut().for_each(|(mut claimed, aim)| {
        if let Some(bounty) = aim.0.and_then(|target| bounties.get(target).ok()) {
            let claimed = claimed.bypass_change_detection();
            claimed.0 = claimed.0.wrapping_add(bounty.0);
        }
    });
}

fn bounties() -> impl Iterator<Item = Bounty> {
    (0..TURRETS as u32).map(Bounty)
}

fn our_world() -> World {
    let mut world = World::new();
    let targets = shuffled(world.spawn_batch(bounties()).collect());
    world.spawn_batch(targets.into_iter().map(|target| (Claimed(0), Aim(Some(target)))));
    world
}

fn our_sum(world: &mut World) -> u64 {
    world.query::<&Claimed>().iter().map(|claimed| u64::from(claimed.0)).sum()
}

pub fn against_bevy() -> Vec<Entrant> {
    let mut world = bevy::World::new();
    let targets = shuffled(world.spawn_batch(bounties()).collect());
    world.spawn_batch(targets.into_iter().map(|target| (Claimed(0), BevyAim(Some(target)))));
    vec![
        one_thread::ours::<through_link>("Via", our_world(), our_sum),
        one_thread::bevy("get", world, bevy_get, |world| {
            world.query::<&Claimed>().iter(world).map(|it| u64::from(it.0)).sum()
        }),
    ]
}

pub fn against_get() -> Vec<Entrant> {
    vec![
        one_thread::ours::<through_link>("Via", our_world(), our_sum),
        one_thread::by_hand::<by_get>("get", our_world(), our_sum),
    ]
}
