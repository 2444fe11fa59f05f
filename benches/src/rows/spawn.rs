//! Making, reshaping and ending entities.

use crate::data::*;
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
    ]
}

/// A world, the ids of its entities, and a running checksum.
type Population<W, Id> = (W, Vec<Id>, u64);

fn populated<W: Default, Id>(spawn: impl FnOnce(&mut W) -> Vec<Id>) -> Population<W, Id> {
    let mut world = W::default();
    let ids = spawn(&mut world);
    (world, ids, 0)
}

pub fn add_remove() -> Vec<Entrant> {
    fn entrant<W: 'static, Id: Copy + 'static>(
        library: crate::race::Library,
        api: &'static str,
        population: Population<W, Id>,
        add: impl Fn(&mut W, Id, Health) + 'static,
        remove: impl Fn(&mut W, Id) -> Health + 'static,
    ) -> Entrant {
        let step = move |(world, ids, sum): &mut Population<W, Id>| {
            ids.iter().zip(0..).for_each(|(&id, index)| add(world, id, Health(index as f32)));
            *sum += checksum(ids.iter().map(|&id| remove(world, id).0));
        };
        library.enter(api, population, step, |(_, _, sum)| *sum)
    }
    let threes = || bodies().map(|(_, position, rotation, velocity)| (position, rotation, velocity));
    vec![
        entrant(
            Ours,
            "insert, remove",
            populated(|world: &mut Ours| world.spawn_batch(threes()).collect()),
            |world, id, health| world.insert(id, health).unwrap(),
            |world, id| world.remove(id).unwrap(),
        ),
        entrant(
            Plain,
            "a vector of options",
            (vec![None; ENTITIES], (0..ENTITIES).collect(), 0),
            |column, id, health| column[id] = Some(health),
            |column, id| column[id].take().unwrap(),
        ),
        entrant(
            Hecs,
            "insert_one, remove_one",
            populated(|world: &mut hecs::World| world.spawn_batch(threes()).collect()),
            |world, id, health| world.insert_one(id, health).unwrap(),
            |world, id| world.remove_one(id).unwrap(),
        ),
        entrant(
            Bevy,
            "insert, take",
            populated(|world: &mut Bevy| world.spawn_batch(threes()).collect()),
            |world, id, health| _ = world.entity_mut(id).insert(health),
            |world, id| world.entity_mut(id).take().unwrap(),
        ),
    ]
}

pub fn churn() -> Vec<Entrant> {
    vec![
        Ours.enter(
            "despawn, spawn_batch",
            populated(|world: &mut Ours| world.spawn_batch(bodies()).collect()),
            |(world, ids, _)| {
                ids.drain(..).for_each(|id| world.despawn(id).unwrap());
                ids.extend(world.spawn_batch(bodies()));
            },
            |(world, ..)| our_positions(world),
        ),
        Plain.enter(
            "swap_remove, extend",
            super::filled(plain_columns),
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
            populated(|world: &mut hecs::World| hecs_columns(world).collect()),
            |(world, ids, _)| {
                ids.drain(..).for_each(|id| world.despawn(id).unwrap());
                ids.extend(hecs_columns(world));
            },
            |(world, ..)| hecs_positions(world),
        ),
        Bevy.enter(
            "despawn, spawn_batch",
            populated(|world: &mut Bevy| world.spawn_batch(bodies()).collect()),
            |(world, ids, _)| {
                ids.drain(..).for_each(|id| assert!(world.despawn(id)));
                ids.extend(world.spawn_batch(bodies()));
            },
            |(world, ..)| bevy_positions(world),
        ),
    ]
}
