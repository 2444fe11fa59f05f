//! Reading entities by id, in an order that the caches cannot foresee.

use shipyard::{Get, View};

use super::populated;
use crate::data::*;
#[cfg(feature = "flecs")]
use crate::flecs::{self, *};
use crate::race::Library::*;
use crate::race::{Entrant, Library};
use crate::target::Method;

pub const ENTITIES: usize = 100_000;

fn entrant<W: 'static, Id: 'static>(
    library: Library,
    api: &'static str,
    (world, ids): (W, Vec<Id>),
    read: impl Fn(&mut W, &[Id]) -> u64 + 'static,
) -> Entrant {
    library.enter(api, (world, shuffled(ids), 0), move |(world, ids, sum)| *sum = read(world, ids), |(_, _, sum)| *sum)
}

fn movers() -> impl Iterator<Item = (Position, Velocity)> {
    (0..ENTITIES).map(mover)
}

/// A world of type `$World`, and the ids of its entities.
macro_rules! population {
    ($World:ty) => {
        populated(<$World>::new(), |world| world.spawn_batch(movers()).collect())
    };
}

fn sparsey_population() -> (sparsey::World, Vec<sparsey::Entity>) {
    populated(sparsey_world!(Position, Velocity), |world| world.extend(movers()).to_vec())
}

fn shipyard_population() -> (shipyard::World, Vec<shipyard::EntityId>) {
    populated(shipyard::World::new(), |world| world.bulk_add_entity(movers()).collect())
}

#[cfg(feature = "flecs")]
fn flecs_get() -> Entrant {
    entrant(Flecs, "EntityView::get", flecs::movers(ENTITIES), |world, ids| {
        checksum(ids.iter().map(|&id| world.entity_from_id(id).get::<&Position>(|position| position.0[0])))
    })
}

/// flecs has no view. Its nearest is a reference that is kept in place of each id.
#[cfg(feature = "flecs")]
fn flecs_references() -> Entrant {
    let (world, ids) = flecs::movers(ENTITIES);
    // The references borrow the world for as long as the entrant lives.
    let world: &World = Box::leak(Box::new(world));
    let reference = |id| flecs_ecs::core::CachedRef::<Position>::new(world, id, world.component_id::<Position>());
    let references: Vec<_> = shuffled(ids).into_iter().map(reference).collect();
    entrant(Flecs, "CachedRef::get", (references, Vec::<()>::new()), |references, _| {
        checksum(references.iter_mut().map(|reference| reference.get(|position| position.0[0])))
    })
}

fn plain() -> Entrant {
    let positions: Vec<_> = (0..ENTITIES).map(|index| mover(index).0).collect();
    entrant(Plain, "an index", (positions, (0..ENTITIES).collect()), |positions, ids| {
        checksum(ids.iter().map(|&id| positions[id].0[0]))
    })
}

pub fn through_views() -> Vec<Entrant> {
    let ours = entrant(Ours, "Query::get", population!(ecs_core::World), |world, ids| {
        let query = world.query::<&Position>();
        checksum(ids.iter().map(|&id| query.get(id).unwrap().0[0]))
    });
    [ours, plain()].into_iter().chain(peer_views()).collect()
}

fn peer_views() -> Vec<Entrant> {
    let (mut bevy, bevy_ids) = population!(bevy_ecs::world::World);
    vec![
        entrant(Hecs, "View::get", population!(hecs::World), |world, ids| {
            let view = world.view_mut::<&Position>();
            checksum(ids.iter().map(|&id| view.get(id).unwrap().0[0]))
        }),
        entrant(Bevy, "Query::get", ((bevy.query::<&Position>(), bevy), bevy_ids), |(state, world), ids| {
            let query = state.query(world);
            checksum(ids.iter().map(|&id| query.get(id).unwrap().0[0]))
        }),
        #[cfg(feature = "flecs")]
        flecs_get(),
        #[cfg(feature = "flecs")]
        flecs_references(),
        entrant(Sparsey, "View::get", sparsey_population(), |world, ids| {
            let view = world.borrow::<Position>();
            checksum(ids.iter().map(|&id| view.get(id).unwrap().0[0]))
        }),
        entrant(Shipyard, "View::get", shipyard_population(), |world, ids| {
            world.run(|view: View<Position>| checksum(ids.iter().map(|&id| view.get(id).unwrap().0[0])))
        }),
    ]
}

pub fn through_worlds() -> Vec<Entrant> {
    let worlds = [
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
        #[cfg(feature = "flecs")]
        flecs_get(),
        entrant(Sparsey, "World::borrow for each", sparsey_population(), |world, ids| {
            checksum(ids.iter().map(|&id| world.borrow::<Position>().get(id).unwrap().0[0]))
        }),
        entrant(Shipyard, "World::get", shipyard_population(), |world, ids| {
            checksum(ids.iter().map(|&id| world.get::<&Position>(id).unwrap().0[0]))
        }),
    ];
    worlds.into_iter().chain(peer_views().into_iter().map(|view| view.by(Method::View))).collect()
}
