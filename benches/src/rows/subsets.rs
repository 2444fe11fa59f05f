//! Keeping track of some of the entities: by value, and by a flag.

use bevy_ecs::prelude::Changed;
use shipyard::{AddComponent, Delete, ViewMut};

use crate::data::*;
use crate::race::Library::*;
use crate::race::{Entrant, Library};

const WATCHED: usize = 100_000;
const WRITES: usize = WATCHED / 100;
pub const TOGGLED: usize = 10_000;

type BevyWorld = bevy_ecs::world::World;
type BevyEntity = bevy_ecs::entity::Entity;

#[derive(ecs_core::Family)]
#[family(filter = |health: &Health| health.0 <= 0.0)]
struct Dying;

/// Each frame writes the next 1% of the shuffled ids, which keeps about 1% dying, and lists those.
fn frames<W: 'static, Id: Copy + 'static>(
    (library, api): (Library, &'static str),
    (world, ids): (W, Vec<Id>),
    write: impl Fn(&mut W, &[(Id, f32)]) + 'static,
    list: impl Fn(&mut W, &mut Vec<Id>) + 'static,
) -> Entrant {
    let ids = shuffled(ids);
    let lap = |lap: usize| ids.iter().enumerate().map(move |(index, &id)| (id, ((index + lap * 37) % 100) as f32));
    let writes: Vec<_> = lap(0).chain(lap(1)).collect();
    let step = move |(world, dying, frame, sum): &mut (W, Vec<Id>, usize, u64)| {
        write(world, &writes[*frame * WRITES % writes.len()..][..WRITES]);
        list(world, dying);
        (*frame, *sum) = (*frame + 1, *sum + dying.len() as u64);
    };
    library.enter(api, (world, Vec::new(), 0, 0), step, |state| state.3)
}

fn refill<Id>(list: &mut Vec<Id>, ids: impl Iterator<Item = Id>) {
    list.clear();
    ids.for_each(|id| list.push(id));
}

pub fn filter_one_percent() -> Vec<Entrant> {
    let healthy = || (0..WATCHED).map(|_| (Health(100.0),));
    let mut ours = ecs_core::World::new();
    let our_ids = ours.spawn_batch(healthy()).collect();
    ours.track_family::<Dying>();
    let mut hecs = hecs::World::new();
    let hecs_ids = hecs.spawn_batch(healthy()).collect();
    let mut sparse = sparsey::World::builder().register::<Health>().build();
    let sparse_ids = sparse.extend(healthy()).to_vec();
    let mut bevy = BevyWorld::new();
    let bevy_ids = bevy.spawn_batch(healthy()).collect();
    let changed = bevy.query_filtered::<(BevyEntity, &Health), Changed<Health>>();
    vec![
        frames(
            (Ours, "get_mut, update, members"),
            (ours, our_ids),
            |world, writes| writes.iter().for_each(|&(id, value)| world.get_mut::<Health>(id).unwrap().0 = value),
            |world, dying| {
                world.update().unwrap();
                refill(dying, world.members::<Dying>());
            },
        ),
        frames(
            (Plain, "a bit for each"),
            ((vec![100.0; WATCHED], vec![0_u64; WATCHED.div_ceil(64)]), (0..WATCHED).collect()),
            |(healths, bits), writes| {
                for &(id, value) in writes {
                    healths[id] = value;
                    bits[id / 64] = bits[id / 64] & !(1 << (id % 64)) | u64::from(value <= 0.0) << (id % 64);
                }
            },
            |(_, bits), dying| {
                dying.clear();
                for (index, mut word) in bits.iter().copied().enumerate() {
                    while word != 0 {
                        dying.push(index * 64 + word.trailing_zeros() as usize);
                        word &= word - 1;
                    }
                }
            },
        ),
        frames(
            (Hecs, "a scan"),
            (hecs, hecs_ids),
            |world, writes| {
                let mut view = world.view_mut::<&mut Health>();
                writes.iter().for_each(|&(id, value)| view.get_mut(id).unwrap().0 = value);
            },
            |world, dying| {
                refill(
                    dying,
                    world
                        .query_mut::<(hecs::Entity, &Health)>()
                        .into_iter()
                        .filter(|row| row.1.0 <= 0.0)
                        .map(|row| row.0),
                )
            },
        ),
        frames(
            (Sparsey, "a scan"),
            (sparse, sparse_ids),
            |world, writes| {
                let mut view = world.borrow_mut::<Health>();
                writes.iter().for_each(|&(id, value)| view.get_mut(id).unwrap().0 = value);
            },
            |world, dying| {
                let view = world.borrow::<Health>();
                refill(
                    dying,
                    view.entities().iter().zip(view.as_slice()).filter(|row| row.1.0 <= 0.0).map(|row| *row.0),
                );
            },
        ),
        frames(
            (Bevy, "Changed, into a set"),
            ((bevy, changed, bevy_ecs::entity::EntityHashSet::default()), bevy_ids),
            |(world, ..), writes| writes.iter().for_each(|&(id, value)| world.get_mut::<Health>(id).unwrap().0 = value),
            |(world, changed, set), dying| {
                changed
                    .iter(world)
                    .for_each(|(id, health)| _ = if health.0 <= 0.0 { set.insert(id) } else { set.remove(&id) });
                world.clear_trackers();
                refill(dying, set.iter().copied());
            },
        ),
    ]
}

#[derive(bevy_ecs::component::Component)]
#[component(storage = "SparseSet")]
struct Off;

impl shipyard::Component for Off {
    type Tracking = shipyard::track::Untracked;
}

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

pub fn toggle() -> Vec<Entrant> {
    let movers = || (0..TOGGLED).map(mover);
    let mut ours = ecs_core::World::new();
    let our_ids = ours.spawn_batch(movers()).collect();
    let mut hecs = hecs::World::new();
    let hecs_ids = hecs.spawn_batch(movers()).collect();
    let mut bevy = BevyWorld::new();
    let bevy_ids = bevy.spawn_batch(movers()).collect();
    let mut sparse = sparsey::World::builder().register::<Position>().register::<Velocity>().register::<Off>().build();
    let sparse_ids = sparse.extend(movers()).to_vec();
    let mut yard = shipyard::World::new();
    let yard_ids = (0..TOGGLED).map(|_| yard.add_entity(())).collect();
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
            (vec![false; TOGGLED], (0..TOGGLED).collect()),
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
    ]
}
