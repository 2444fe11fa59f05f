//! Making and ending entities.

use shipyard::{EntitiesViewMut, ViewMut};

use super::{filled, populated};
use crate::data::*;
#[cfg(feature = "flecs")]
use crate::flecs::{self, *};
use crate::race::Entrant;
use crate::race::Library::*;

pub const ENTITIES: usize = 10_000;

type Ours = ecs_core::World;
type Bevy = bevy_ecs::world::World;
type Columns = (Vec<Transform>, Vec<Position>, Vec<Rotation>, Vec<Velocity>);

fn bodies() -> impl ExactSizeIterator<Item = Body> {
    (0..ENTITIES).map(body)
}

fn hecs_columns(world: &mut hecs::World) -> hecs::SpawnColumnBatchIter<'_> {
    fn fill<T: hecs::Component>(batch: &hecs::ColumnBatchBuilder, part: impl Fn(Body) -> T) {
        let mut writer = batch.writer::<T>().unwrap();
        bodies().for_each(|body| _ = writer.push(part(body)));
    }
    let mut kind = hecs::ColumnBatchType::new();
    kind.add_bundle::<Body>();
    let batch = kind.into_batch(ENTITIES as u32);
    fill(&batch, |body| body.0);
    fill(&batch, |body| body.1);
    fill(&batch, |body| body.2);
    fill(&batch, |body| body.3);
    world.spawn_column_batch(batch.build().unwrap())
}

fn plain_columns(columns: &mut Columns) {
    columns.0.extend(bodies().map(|body| body.0));
    columns.1.extend(bodies().map(|body| body.1));
    columns.2.extend(bodies().map(|body| body.2));
    columns.3.extend(bodies().map(|body| body.3));
}

fn sparsey_world() -> sparsey::World {
    sparsey_world!(Transform, Position, Rotation, Velocity)
}

/// flecs copies a batch from slices, which we make for it off the clock.
#[cfg(feature = "flecs")]
fn flecs_world() -> (World, Columns) {
    (flecs::world!(Transform, Position, Rotation, Velocity), filled(plain_columns))
}

#[cfg(feature = "flecs")]
fn flecs_bulk((world, columns): &(World, Columns), rows: std::ops::Range<usize>) -> Vec<Entity> {
    let mut bulk = world.entity_bulk(rows.len() as u32);
    let bulk = bulk.set(&columns.0[rows.clone()]).set(&columns.1[rows.clone()]);
    bulk.set(&columns.2[rows.clone()]).set(&columns.3[rows]).build()
}

#[cfg(feature = "flecs")]
fn flecs_entrant(api: &'static str, step: impl FnMut(&mut (World, Columns)) + 'static) -> Entrant {
    Flecs.enter_afresh(api, flecs_world, step, |(world, _)| flecs::positions(world))
}

type BodyViews<'a> = (ViewMut<'a, Transform>, ViewMut<'a, Position>, ViewMut<'a, Rotation>, ViewMut<'a, Velocity>);

fn shipyard_singly(world: &shipyard::World, mut keep: impl FnMut(shipyard::EntityId)) {
    let (mut entities, mut views) = world.borrow::<(EntitiesViewMut, BodyViews)>().unwrap();
    bodies().for_each(|body| keep(entities.add_entity((&mut views.0, &mut views.1, &mut views.2, &mut views.3), body)));
}

pub fn batch() -> Vec<Entrant> {
    vec![
        Ours.enter_afresh(
            "spawn_batch",
            Ours::new,
            |world| _ = world.spawn_batch(bodies()),
            |world| our_positions(world),
        ),
        Plain
            .enter_afresh("a column at a time", Columns::default, plain_columns, |columns| plain_positions(&columns.1)),
        Hecs.enter_afresh("spawn_batch", hecs::World::new, |world| _ = world.spawn_batch(bodies()), hecs_positions),
        Hecs.enter_afresh("spawn_column_batch", hecs::World::new, |world| _ = hecs_columns(world), hecs_positions),
        Bevy.enter_afresh("spawn_batch", Bevy::new, |world| _ = world.spawn_batch(bodies()), bevy_positions),
        #[cfg(feature = "flecs")]
        flecs_entrant("entity_bulk", |state| _ = flecs_bulk(state, 0..ENTITIES)),
        Sparsey.enter_afresh("extend", sparsey_world, |world| _ = world.extend(bodies()), sparsey_positions),
        Shipyard.enter_afresh(
            "bulk_add_entity",
            shipyard::World::new,
            |world| _ = world.bulk_add_entity(bodies()),
            shipyard_positions,
        ),
    ]
}

pub fn singly() -> Vec<Entrant> {
    let push = |columns: &mut Columns| bodies().for_each(|body| columns.extend([body]));
    vec![
        Ours.enter_afresh(
            "spawn",
            Ours::new,
            |world| bodies().for_each(|body| _ = world.spawn(body)),
            |world| our_positions(world),
        ),
        Plain.enter_afresh("push", Columns::default, push, |columns| plain_positions(&columns.1)),
        Hecs.enter_afresh(
            "spawn",
            hecs::World::new,
            |world| bodies().for_each(|body| _ = world.spawn(body)),
            hecs_positions,
        ),
        Bevy.enter_afresh("spawn", Bevy::new, |world| bodies().for_each(|body| _ = world.spawn(body)), bevy_positions),
        #[cfg(feature = "flecs")]
        flecs_entrant("entity, set", |(world, _)| {
            bodies().for_each(|body| _ = world.entity().set(body.0).set(body.1).set(body.2).set(body.3))
        }),
        #[cfg(feature = "flecs")]
        flecs_entrant("entity_bulk of one", |state| (0..ENTITIES).for_each(|row| _ = flecs_bulk(state, row..row + 1))),
        Sparsey.enter_afresh(
            "create",
            sparsey_world,
            |world| bodies().for_each(|body| _ = world.create(body)),
            sparsey_positions,
        ),
        Shipyard.enter_afresh(
            "World::add_entity",
            shipyard::World::new,
            |world| bodies().for_each(|body| _ = world.add_entity(body)),
            shipyard_positions,
        ),
        Shipyard.enter_afresh(
            "add_entity, on views borrowed once",
            shipyard::World::new,
            |world| shipyard_singly(world, drop),
            shipyard_positions,
        ),
    ]
}

pub fn churn() -> Vec<Entrant> {
    vec![
        Ours.enter(
            "despawn, spawn_batch",
            populated(Ours::new(), |world| world.spawn_batch(bodies()).collect()),
            |(world, ids)| {
                ids.drain(..).for_each(|id| world.despawn(id).unwrap());
                ids.extend(world.spawn_batch(bodies()));
            },
            |(world, _)| our_positions(world),
        ),
        Plain.enter(
            "swap_remove, extend",
            filled(plain_columns),
            |columns| {
                for id in 0..ENTITIES {
                    // Where the entity with this id is, after those before it have been swapped out.
                    let row = id.min(ENTITIES - 1 - id);
                    _ = (
                        columns.0.swap_remove(row),
                        columns.1.swap_remove(row),
                        columns.2.swap_remove(row),
                        columns.3.swap_remove(row),
                    );
                }
                plain_columns(columns);
            },
            |columns| plain_positions(&columns.1),
        ),
        Hecs.enter(
            "despawn, spawn_column_batch",
            populated(hecs::World::new(), |world| hecs_columns(world).collect()),
            |(world, ids)| {
                ids.drain(..).for_each(|id| world.despawn(id).unwrap());
                ids.extend(hecs_columns(world));
            },
            |(world, _)| hecs_positions(world),
        ),
        Bevy.enter(
            "despawn, spawn_batch",
            populated(Bevy::new(), |world| world.spawn_batch(bodies()).collect()),
            |(world, ids)| {
                ids.drain(..).for_each(|id| assert!(world.despawn(id)));
                ids.extend(world.spawn_batch(bodies()));
            },
            |(world, _)| bevy_positions(world),
        ),
        #[cfg(feature = "flecs")]
        Flecs.enter(
            "destruct, entity_bulk",
            populated(flecs_world(), |state| flecs_bulk(state, 0..ENTITIES)),
            |(state, ids)| {
                ids.iter().for_each(|&id| state.0.entity_from_id(id).destruct());
                *ids = flecs_bulk(state, 0..ENTITIES);
            },
            |((world, _), _)| flecs::positions(world),
        ),
        Sparsey.enter(
            "destroy, extend",
            populated(sparsey_world(), |world| world.extend(bodies()).to_vec()),
            |(world, ids)| {
                ids.drain(..).for_each(|id| assert!(world.destroy(id)));
                ids.extend(world.extend(bodies()));
            },
            |(world, _)| sparsey_positions(world),
        ),
        shipyard_churn("delete_entity, bulk_add_entity", |world, ids| ids.extend(world.bulk_add_entity(bodies()))),
        // A batch never reuses a slot, so the storages grow without end; single spawns do reuse them.
        shipyard_churn("delete_entity, add_entity on views", |world, ids| shipyard_singly(world, |id| ids.push(id))),
    ]
}

fn shipyard_churn(api: &'static str, spawn: fn(&mut shipyard::World, &mut Vec<shipyard::EntityId>)) -> Entrant {
    let mut state = (shipyard::World::new(), Vec::new());
    spawn(&mut state.0, &mut state.1);
    Shipyard.enter(
        api,
        state,
        move |(world, ids)| {
            world.run(|mut storages: shipyard::AllStoragesViewMut| {
                ids.drain(..).for_each(|id| assert!(storages.delete_entity(id)))
            });
            spawn(world, ids);
        },
        |(world, _)| shipyard_positions(world),
    )
}
