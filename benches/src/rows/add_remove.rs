//! Giving entities one more component, and taking it back.

use bevy_ecs::world::World as BevyWorld;
use shipyard::{AddComponent, Remove, ViewMut};

use super::populated;
use crate::data::*;
use crate::race::Library::*;
use crate::race::{Entrant, Library};
use crate::target::Method;

pub const ENTITIES: usize = 10_000;

#[derive(bevy_ecs::component::Component)]
#[component(storage = "SparseSet")]
struct SparseHealth(Health);

fn threes() -> impl ExactSizeIterator<Item = (Position, Rotation, Velocity)> {
    (0..ENTITIES).map(body).map(|(_, position, rotation, velocity)| (position, rotation, velocity))
}

fn with_healths<Id: Copy>(ids: &[Id]) -> impl Iterator<Item = (Id, Health)> {
    ids.iter().zip(0..).map(|(&id, index)| (id, Health(index as f32)))
}

fn sum_removed<Id: Copy>(ids: &[Id], mut remove: impl FnMut(Id) -> Health) -> u64 {
    checksum(ids.iter().map(|&id| remove(id).0))
}

/// `step` adds to all, removes from all, and gives the checksum of what it removed.
fn in_bulk<W: 'static, Id: 'static>(
    (library, api): (Library, &'static str),
    (world, ids): (W, Vec<Id>),
    step: impl Fn(&mut W, &[Id]) -> u64 + 'static,
) -> Entrant {
    library.enter(api, (world, ids, 0), move |(world, ids, sum)| *sum += step(world, ids), |(_, _, sum)| *sum)
}

fn singly<W: 'static, Id: Copy + 'static>(
    name: (Library, &'static str),
    population: (W, Vec<Id>),
    add: impl Fn(&mut W, Id, Health) + 'static,
    remove: impl Fn(&mut W, Id) -> Health + 'static,
) -> Entrant {
    in_bulk(name, population, move |world, ids| {
        with_healths(ids).for_each(|(id, health)| add(world, id, health));
        sum_removed(ids, |id| remove(world, id))
    })
}

pub fn entrants() -> Vec<Entrant> {
    let bevy = || populated(BevyWorld::new(), |world| world.spawn_batch(threes()).collect());
    vec![
        singly(
            (Ours, "insert, remove"),
            populated(ecs_core::World::new(), |world| world.spawn_batch(threes()).collect()),
            |world, id, health| world.insert(id, health).unwrap(),
            |world, id| world.remove(id).unwrap(),
        ),
        singly(
            (Plain, "a vector of options"),
            (vec![None; ENTITIES], (0..ENTITIES).collect()),
            |column, id, health| column[id] = Some(health),
            |column, id| column[id].take().unwrap(),
        ),
        singly(
            (Hecs, "insert_one, remove_one"),
            populated(hecs::World::new(), |world| world.spawn_batch(threes()).collect()),
            |world, id, health| world.insert_one(id, health).unwrap(),
            |world, id| world.remove_one(id).unwrap(),
        ),
        singly(
            (Bevy, "insert, take"),
            bevy(),
            |world, id, health| _ = world.entity_mut(id).insert(health),
            |world, id| world.entity_mut(id).take().unwrap(),
        ),
        in_bulk((Bevy, "insert_batch, take"), bevy(), |world, ids| {
            world.insert_batch(with_healths(ids));
            sum_removed(ids, |id| world.entity_mut(id).take().unwrap())
        }),
        in_bulk((Bevy, "insert_batch, take, in a sparse set"), bevy(), |world, ids| {
            world.insert_batch(with_healths(ids).map(|(id, health)| (id, SparseHealth(health))));
            sum_removed(ids, |id| world.entity_mut(id).take::<SparseHealth>().unwrap().0)
        })
        .by(Method::SparseSet),
        #[cfg(feature = "flecs")]
        flecs_entrant("set, remove", Method::Usual),
        #[cfg(feature = "flecs")]
        flecs_entrant("set, remove, without fragmenting", Method::SparseSet),
        singly(
            (Sparsey, "insert, remove"),
            populated(sparsey_world!(Position, Rotation, Velocity, Health), |world| world.extend(threes()).to_vec()),
            |world, id, health| assert!(world.insert(id, (health,))),
            |world, id| world.remove::<(Health,)>(id).0.unwrap(),
        ),
        in_bulk(
            (Shipyard, "add_component_unchecked, remove"),
            populated(shipyard::World::new(), |world| world.bulk_add_entity(threes()).collect()),
            |world, ids| {
                let mut view = world.borrow::<ViewMut<Health>>().unwrap();
                with_healths(ids).for_each(|(id, health)| view.add_component_unchecked(id, health));
                sum_removed(ids, |id| view.remove(id).unwrap())
            },
        ),
    ]
}

#[cfg(feature = "flecs")]
fn flecs_entrant(api: &'static str, method: Method) -> Entrant {
    use crate::flecs::*;

    let world = World::new();
    let health = world.component_id::<Health>();
    if method == Method::SparseSet {
        world.entity_from_id(health).add_trait::<DontFragment>();
    }
    singly(
        (Flecs, api),
        populated(world, |world| {
            threes().map(|parts| *world.entity().set(parts.0).set(parts.1).set(parts.2)).collect()
        }),
        |world, id, health| _ = world.entity_from_id(id).set(health),
        move |world, id| {
            let entity = world.entity_from_id(id);
            let value = entity.get::<&Health>(|health| *health);
            entity.remove(health);
            value
        },
    )
    .by(method)
}
