//! Switching a component off and on.

use bevy_ecs::world::World as BevyWorld;
use shipyard::{AddComponent, Delete, ViewMut};

use crate::data::*;
#[cfg(feature = "flecs")]
use crate::flecs;
use crate::race::Library::*;
use crate::race::{Entrant, Library};

pub const ENTITIES: usize = 10_000;

#[derive(bevy_ecs::component::Component, shipyard::Component)]
#[component(storage = "SparseSet")]
struct Off;

/// Each step switches every entity off and then on again. The checksum counts them off, off the clock.
fn switches<W: 'static, Id: 'static>(
    (library, api): (Library, &'static str),
    state: (W, Vec<Id>),
    off: impl Fn(&mut W, &[Id]) + Copy + 'static,
    on: impl Fn(&mut W, &[Id]) + 'static,
    count_off: impl Fn(&mut W) -> usize + 'static,
) -> Entrant {
    let step = move |(world, ids): &mut (W, Vec<Id>)| {
        off(world, ids);
        on(std::hint::black_box(world), ids);
    };
    library.enter(api, state, step, move |(world, ids)| {
        off(world, &ids[..ids.len() / 3]);
        count_off(world) as u64
    })
}

pub fn entrants() -> Vec<Entrant> {
    let movers = || (0..ENTITIES).map(mover);
    let mut ours = ecs_core::World::new();
    let our_ids = ours.spawn_batch(movers()).collect();
    let mut hecs = hecs::World::new();
    let hecs_ids = hecs.spawn_batch(movers()).collect();
    let mut bevy = BevyWorld::new();
    let bevy_ids = bevy.spawn_batch(movers()).collect();
    let mut sparse = sparsey_world!(Position, Velocity, Off);
    let sparse_ids = sparse.extend(movers()).to_vec();
    let mut yard = shipyard::World::new();
    let yard_ids = yard.bulk_add_entity(movers()).collect();
    vec![
        switches(
            (Ours, "disable, enable"),
            (ours, our_ids),
            |world, ids| ids.iter().for_each(|&id| world.disable::<Velocity>(id).unwrap()),
            |world, ids| ids.iter().for_each(|&id| world.enable::<Velocity>(id).unwrap()),
            |world| world.query::<()>().filtered::<ecs_core::Disabled<Velocity>>().count(),
        ),
        switches(
            (Plain, "a flag for each"),
            (vec![false; ENTITIES], (0..ENTITIES).collect()),
            |flags, ids| ids.iter().for_each(|&id| flags[id] = true),
            |flags, ids| ids.iter().for_each(|&id| flags[id] = false),
            |flags| flags.iter().filter(|&&off| off).count(),
        ),
        switches(
            (Hecs, "a marker"),
            (hecs, hecs_ids),
            |world, ids| ids.iter().for_each(|&id| world.insert_one(id, Off).unwrap()),
            |world, ids| ids.iter().for_each(|&id| _ = world.remove_one::<Off>(id).unwrap()),
            |world| world.query_mut::<&Off>().into_iter().count(),
        ),
        switches(
            (Bevy, "a sparse marker"),
            (bevy, bevy_ids),
            |world, ids| ids.iter().for_each(|&id| _ = world.entity_mut(id).insert(Off)),
            |world, ids| ids.iter().for_each(|&id| _ = world.entity_mut(id).remove::<Off>()),
            |world| world.query::<&Off>().iter(world).count(),
        ),
        switches(
            (Sparsey, "a marker"),
            (sparse, sparse_ids),
            |world, ids| ids.iter().for_each(|&id| assert!(world.insert(id, (Off,)))),
            |world, ids| ids.iter().for_each(|&id| world.delete::<(Off,)>(id)),
            |world| world.borrow::<Off>().len(),
        ),
        switches(
            (Shipyard, "a marker, unchecked"),
            (yard, yard_ids),
            |world, ids| {
                world.run(|mut off: ViewMut<Off>| ids.iter().for_each(|&id| off.add_component_unchecked(id, Off)))
            },
            |world, ids| world.run(|mut off: ViewMut<Off>| ids.iter().for_each(|&id| assert!(off.delete(id)))),
            |world| world.run(|off: ViewMut<Off>| off.len()),
        ),
        #[cfg(feature = "flecs")]
        flecs_toggle(),
        #[cfg(feature = "flecs")]
        flecs_marker("a marker", false),
        #[cfg(feature = "flecs")]
        flecs_marker("a marker that does not fragment", true),
    ]
}

#[cfg(feature = "flecs")]
fn flecs_toggle() -> Entrant {
    let world = flecs::World::new();
    let velocity = *world.component::<Velocity>().add_trait::<flecs::CanToggle>();
    let ids = flecs::spawn_movers(&world, ENTITIES);
    let all = ids.clone();
    switches(
        (Flecs, "disable, enable"),
        (world, ids),
        move |world, ids| ids.iter().for_each(|&id| _ = world.entity_from_id(id).disable(velocity)),
        move |world, ids| ids.iter().for_each(|&id| _ = world.entity_from_id(id).enable(velocity)),
        move |world| all.iter().filter(|&&id| !world.entity_from_id(id).is_enabled(velocity)).count(),
    )
}

#[cfg(feature = "flecs")]
fn flecs_marker(api: &'static str, is_sparse: bool) -> Entrant {
    let (world, ids) = flecs::movers(ENTITIES);
    let (off, all) = (*world.entity(), ids.clone());
    if is_sparse {
        world.entity_from_id(off).add_trait::<flecs::DontFragment>();
    }
    switches(
        (Flecs, api),
        (world, ids),
        move |world, ids| ids.iter().for_each(|&id| _ = world.entity_from_id(id).add(off)),
        move |world, ids| ids.iter().for_each(|&id| _ = world.entity_from_id(id).remove(off)),
        move |world| all.iter().filter(|&&id| world.entity_from_id(id).has(off)).count(),
    )
}
