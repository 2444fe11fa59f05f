//! Keeping track of the entities whose value passes a test.

use bevy_ecs::prelude::{Changed, DetectChangesMut};
use shipyard::{IntoIter, View, ViewMut};

use super::populated;
use crate::data::*;
use crate::race::Library::*;
use crate::race::{Entrant, Library};

const WATCHED: usize = 100_000;
const WRITES: usize = WATCHED / 100;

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

pub fn entrants() -> Vec<Entrant> {
    let healthy = || (0..WATCHED).map(|_| (Health(100.0),));
    let mut ours = ecs_core::World::new();
    let our_ids = ours.spawn_batch(healthy()).collect();
    ours.track_family::<Dying>();
    let mut hecs = hecs::World::new();
    let hecs_ids = hecs.spawn_batch(healthy()).collect();
    let mut sparse = sparsey_world!(Health);
    let sparse_ids = sparse.extend(healthy()).to_vec();
    let mut bevy = BevyWorld::new();
    let bevy_ids = bevy.spawn_batch(healthy()).collect();
    let changed = bevy.query_filtered::<(BevyEntity, &Health), Changed<Health>>();
    let (mut scanned, scanned_ids) = populated(BevyWorld::new(), |world| world.spawn_batch(healthy()).collect());
    let scan = scanned.query::<(BevyEntity, &mut Health)>();
    let yard = || populated(shipyard::World::new(), |world| world.bulk_add_entity(healthy()).collect());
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
        frames(
            (Bevy, "a scan"),
            ((scanned, scan), scanned_ids),
            |(world, scan), writes| {
                let mut query = scan.query_mut(world);
                writes.iter().for_each(|&(id, value)| query.get_mut(id).unwrap().1.bypass_change_detection().0 = value);
            },
            |(world, scan), dying| refill(dying, scan.iter(world).filter(|row| row.1.0 <= 0.0).map(|row| row.0)),
        ),
        frames((Shipyard, "a scan"), yard(), shipyard_write, |world, dying| {
            world.run(|view: View<Health>| {
                refill(dying, view.iter().with_id().filter(|row| row.1.0 <= 0.0).map(|row| row.0))
            })
        }),
        frames((Shipyard, "a scan of the slice"), yard(), shipyard_write, |world, dying| {
            world.run(|view: View<Health>| {
                let rows = view.as_slice().iter().enumerate().filter(|row| row.1.0 <= 0.0);
                refill(dying, rows.map(|row| view.id_at(row.0).unwrap()));
            })
        }),
        #[cfg(feature = "flecs")]
        flecs_entrants::scan(),
        #[cfg(feature = "flecs")]
        flecs_entrants::observer(),
    ]
}

fn shipyard_write(world: &mut shipyard::World, writes: &[(shipyard::EntityId, f32)]) {
    world.run(|mut view: ViewMut<Health>| writes.iter().for_each(|&(id, value)| view[id].0 = value));
}

#[cfg(feature = "flecs")]
mod flecs_entrants {
    use std::cell::RefCell;
    use std::rc::Rc;

    use super::*;
    use crate::flecs::*;
    use crate::target::Method;

    fn healthy() -> (World, Vec<Entity>) {
        populated(World::new(), |world| world.entity_bulk(WATCHED as u32).set(&vec![Health(100.0); WATCHED]).build())
    }

    pub fn scan() -> Entrant {
        let (world, ids) = healthy();
        frames(
            (Flecs, "a scan"),
            (Queried::<&Health>::new(world), ids),
            |state, writes| {
                for &(id, value) in writes {
                    state.world.entity_from_id(id).get::<&mut Health>(|health| health.0 = value);
                }
            },
            |state, dying| {
                dying.clear();
                state.query.run(|mut table| {
                    while table.next() {
                        let healths = table.field::<Health>(0);
                        let rows = table.entities().iter().zip(healths.as_slice());
                        rows.filter(|row| row.1.0 <= 0.0).for_each(|row| dying.push(*row.0));
                    }
                });
            },
        )
    }

    pub fn observer() -> Entrant {
        let (world, ids) = healthy();
        let set = Rc::new(RefCell::new(foldhash::HashSet::default()));
        let observed = Rc::clone(&set);
        world.observer::<OnSet, &Health>().each_entity(move |entity, health| {
            let mut set = observed.borrow_mut();
            _ = if health.0 <= 0.0 { set.insert(*entity) } else { set.remove(&*entity) };
        });
        frames(
            (Flecs, "an observer, into a set"),
            (world, ids),
            |world, writes| writes.iter().for_each(|&(id, value)| _ = world.entity_from_id(id).set(Health(value))),
            move |_, dying| refill(dying, set.borrow().iter().copied()),
        )
        .by(Method::Observer)
    }
}
