//! Reading entities by id, in an order that the caches cannot foresee.

use crate::data::*;
use crate::race::Library::*;
use crate::race::{Entrant, Library};

pub const ENTITIES: usize = 100_000;

fn entrant<W: 'static, Id: 'static>(
    library: Library,
    api: &'static str,
    (world, ids): (W, Vec<Id>),
    read: impl Fn(&mut W, &[Id]) -> u64 + 'static,
) -> Entrant {
    library.enter(api, (world, shuffled(ids), 0), move |(world, ids, sum)| *sum = read(world, ids), |(_, _, sum)| *sum)
}

/// A world of type `$World`, and the ids of its entities.
macro_rules! population {
    ($World:ty) => {{
        let mut world = <$World>::new();
        let ids = world.spawn_batch((0..ENTITIES).map(mover)).collect::<Vec<_>>();
        (world, ids)
    }};
}

fn plain() -> Entrant {
    let positions: Vec<_> = (0..ENTITIES).map(|index| mover(index).0).collect();
    entrant(Plain, "an index", (positions, (0..ENTITIES).collect()), |positions, ids| {
        checksum(ids.iter().map(|&id| positions[id].0[0]))
    })
}

pub fn through_views() -> Vec<Entrant> {
    let (mut bevy, bevy_ids) = population!(bevy_ecs::world::World);
    vec![
        entrant(Ours, "Query::get", population!(ecs_core::World), |world, ids| {
            let query = world.query::<&Position>();
            checksum(ids.iter().map(|&id| query.get(id).unwrap().0[0]))
        }),
        plain(),
        entrant(Hecs, "View::get", population!(hecs::World), |world, ids| {
            let view = world.view_mut::<&Position>();
            checksum(ids.iter().map(|&id| view.get(id).unwrap().0[0]))
        }),
        entrant(Bevy, "Query::get", ((bevy.query::<&Position>(), bevy), bevy_ids), |(state, world), ids| {
            let query = state.query(world);
            checksum(ids.iter().map(|&id| query.get(id).unwrap().0[0]))
        }),
    ]
}

pub fn through_worlds() -> Vec<Entrant> {
    vec![
        entrant(Ours, "World::get", population!(ecs_core::World), |world, ids| {
            checksum(ids.iter().map(|&id| world.get::<Position>(id).unwrap().0[0]))
        }),
        plain(),
        entrant(Hecs, "World::query_one_mut", population!(hecs::World), |world, ids| {
            checksum(ids.iter().map(|&id| world.query_one_mut::<&Position>(id).unwrap().0[0]))
        }),
        entrant(Bevy, "World::get", population!(bevy_ecs::world::World), |world, ids| {
            checksum(ids.iter().map(|&id| world.get::<Position>(id).unwrap().0[0]))
        }),
    ]
}
