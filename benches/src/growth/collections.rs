//! Links that are collections of many entities.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hint::black_box;

use ecs_core::prelude::*;

use super::each;
use crate::data::{Health, shuffled};

#[derive(Component)]
struct List(#[entity_link] Vec<Entity>);

#[derive(Component)]
struct UnlinkedList(#[entity_link(skip)] Vec<Entity>);

#[derive(Component)]
struct Set(#[entity_link] BTreeSet<Entity>);

#[derive(Component)]
struct UnlinkedSet(#[entity_link(skip)] BTreeSet<Entity>);

#[derive(Component)]
struct Map(#[entity_link] BTreeMap<Entity, u32>);

#[derive(Resource)]
struct Scores(#[entity_link] HashMap<Entity, u32>);

fn spawn_members(world: &mut World, count: usize) -> Vec<Entity> {
    world.spawn_batch((0..count).map(|_| Health(1.0))).collect()
}

/// The members are the children of one root. The list is on another entity, which outlives them.
pub fn cascade(count: usize) -> f64 {
    let mut world = World::new();
    let root = world.spawn(());
    let members = world.spawn_batch((0..count).map(|_| ChildOf(root))).collect();
    let holder = world.spawn(List(members));
    let nanos = each(count, || world.despawn(root).unwrap());
    assert!(world.get::<List>(holder).unwrap().0.is_empty());
    nanos
}

#[system]
fn despawn_members(members: Query<Entity, With<Health>>, mut commands: Commands) {
    for member in &members {
        commands.despawn(member);
    }
}

pub fn resource_keys(count: usize) -> f64 {
    let mut world = World::new();
    let members = spawn_members(&mut world, count);
    world.insert_resource(Scores(members.into_iter().map(|member| (member, 0)).collect()));
    let nanos = each(count, || world.run_system::<despawn_members>().unwrap());
    assert!(world.resource::<Scores>().unwrap().0.is_empty());
    nanos
}

/// Despawns some members of the collection that `collect` makes, at random and one call at a time. `after` gets
/// the holder and the member.
fn deaths<C: Component>(
    count: usize,
    collect: fn(&[Entity]) -> C,
    length: fn(&C) -> usize,
    after: impl Fn(&mut World, Entity, Entity),
) -> f64 {
    const DEATHS: usize = 500;
    let mut world = World::new();
    let members = shuffled(spawn_members(&mut world, count));
    let holder = world.try_spawn(collect(&members)).unwrap();
    let nanos = each(DEATHS, || {
        for &member in &members[..DEATHS] {
            world.despawn(member).unwrap();
            after(&mut world, holder, member);
        }
    });
    assert_eq!(length(world.get(holder).unwrap()), count - DEATHS);
    nanos
}

pub fn set_deaths(count: usize) -> f64 {
    deaths(count, |members| Set(members.iter().copied().collect()), |set| set.0.len(), |_, _, _| {})
}

pub fn map_deaths(count: usize) -> f64 {
    deaths(count, |members| Map(members.iter().map(|&member| (member, 0)).collect()), |map| map.0.len(), |_, _, _| {})
}

pub fn deaths_by_hand(count: usize) -> f64 {
    let remove =
        |world: &mut World, holder, member| _ = world.get_mut::<UnlinkedSet>(holder).unwrap().0.remove(&member);
    deaths(count, |members| UnlinkedSet(members.iter().copied().collect()), |set| set.0.len(), remove)
}

/// Calls `push` with a list, a new member for it, and a bystander, which is despawned straight afterwards.
fn pushing<C: Mutable>(count: usize, list: C, push: impl Fn(&mut C, Entity, Entity)) -> f64 {
    let mut world = World::new();
    let holder = world.try_spawn(list).unwrap();
    let members = spawn_members(&mut world, count);
    let bystanders = spawn_members(&mut world, count);
    each(count, || {
        for (member, bystander) in members.into_iter().zip(bystanders) {
            push(world.get_mut(holder).unwrap(), member, bystander);
            world.despawn(bystander).unwrap();
        }
    })
}

/// A write may cost the length of the list, so this one does grow. It should stay near `pushes_and_searches`.
pub fn pushes(count: usize) -> f64 {
    pushing(count, List(Vec::new()), |list, member, _| list.0.push(member))
}

pub fn pushes_and_searches(count: usize) -> f64 {
    pushing(count, UnlinkedList(Vec::new()), |list, member, bystander| {
        list.0.push(member);
        black_box(list.0.contains(&bystander));
    })
}
