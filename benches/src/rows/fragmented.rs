//! One loop over many small tables.

use ecs_core::system;
use shipyard::{IntoIter, View, ViewMut};

use super::{run_frame, scheduled};
use crate::data::{Health, checksum, sparsey_world};
#[cfg(feature = "flecs")]
use crate::flecs::{self, *};
use crate::race::Entrant;
use crate::race::Library::*;

const TABLES: usize = 26;
const ROWS: usize = 20;
pub const ENTITIES: usize = TABLES * ROWS;

#[derive(ecs_core::Component, bevy_ecs::component::Component, shipyard::Component)]
struct Kind<const N: usize>;

fn healths() -> impl Iterator<Item = Health> {
    (0..ROWS).map(|row| Health(row as f32))
}

/// `$world` with `ROWS` entities of each kind, which `$spawn` makes from the `$batch`.
macro_rules! world {
    ($World:ty) => { world!(<$World>::new(), |world, batch| world.spawn_batch(batch).for_each(drop)) };
    ($new:expr, |$world:ident, $batch:ident| $spawn:expr) => {
        world!($new, |$world, $batch| $spawn; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25)
    };
    ($new:expr, |$world:ident, $batch:ident| $spawn:expr; $($kind:literal)*) => {{
        let mut $world = $new;
        $(
            let $batch = healths().map(|health| (Kind::<$kind>, health));
            $spawn;
        )*
        $world
    }};
}

fn sparsey_extend<K: sparsey::component::Component>(
    world: &mut sparsey::World,
    batch: impl Iterator<Item = (K, Health)>,
) {
    world.register::<K>();
    world.extend(batch);
}

#[cfg(feature = "flecs")]
fn flecs_world() -> Queried<&'static mut Health> {
    let world = World::new();
    for kind in [(); TABLES].map(|()| world.entity()) {
        healths().for_each(|health| _ = world.entity().add(kind).set(health));
    }
    Queried::new(world)
}

fn sum(healths: &[Health]) -> u64 {
    checksum(healths.iter().map(|health| health.0))
}

#[inline]
fn heal(health: &mut Health) {
    health.0 += 1.0;
}

#[system]
fn heal_system(health: &mut Health) {
    heal(health);
}

pub fn entrants() -> Vec<Entrant> {
    let bevy_world = || {
        let mut world = world!(bevy_ecs::world::World);
        (world.query::<&mut Health>(), world)
    };
    type BevyState = (bevy_ecs::query::QueryState<&'static mut Health>, bevy_ecs::world::World);
    let bevy_sum = |(query, world): &mut BevyState| checksum(query.iter(world).map(|health| health.0));
    let our_sum = |world: &mut ecs_core::World| checksum(world.query::<&Health>().iter().map(|health| health.0));
    vec![
        Ours.enter("#[system]", scheduled::<heal_system>(world!(ecs_core::World)), run_frame, move |(world, _)| {
            our_sum(world)
        }),
        Ours.enter(
            "for_each",
            world!(ecs_core::World),
            |world| world.query_mut::<&mut Health>().for_each(heal),
            our_sum,
        ),
        Plain.enter(
            "a vector for each kind",
            vec![healths().collect::<Vec<_>>(); TABLES],
            |tables| tables.iter_mut().flatten().for_each(heal),
            |tables| checksum(tables.iter().flatten().map(|health| health.0)),
        ),
        Hecs.enter(
            "prepared query",
            (hecs::PreparedQuery::<&mut Health>::new(), world!(hecs::World)),
            |(query, world)| query.query_mut(world).for_each(heal),
            |(query, world)| checksum(query.query_mut(world).map(|health| health.0)),
        ),
        Bevy.enter(
            "for_each",
            bevy_world(),
            |(query, world)| query.iter_mut(world).for_each(|mut health| heal(&mut health)),
            bevy_sum,
        ),
        Bevy.enter(
            "contiguous_iter_mut, without change detection",
            bevy_world(),
            |(query, world)| {
                for mut column in query.contiguous_iter_mut(world).unwrap() {
                    column.bypass_change_detection().iter_mut().for_each(heal);
                }
            },
            bevy_sum,
        ),
        #[cfg(feature = "flecs")]
        Flecs.enter("each", flecs_world(), |state| state.query.each(heal), |state| sum(&flecs::all(&state.world))),
        #[cfg(feature = "flecs")]
        Flecs.enter(
            "run, over fields",
            flecs_world(),
            |state| {
                state.query.run(|mut table| {
                    while table.next() {
                        table.field_mut::<Health>(0).as_mut_slice().iter_mut().for_each(heal);
                    }
                })
            },
            |state| sum(&flecs::all(&state.world)),
        ),
        Sparsey.enter(
            "one slice",
            world!(sparsey_world!(Health), |world, batch| sparsey_extend(&mut world, batch)),
            |world| world.borrow_mut::<Health>().as_mut_slice().iter_mut().for_each(heal),
            |world| sum(world.borrow::<Health>().as_slice()),
        ),
        Shipyard.enter(
            "for_each",
            world!(shipyard::World::new(), |world, batch| world.bulk_add_entity(batch)),
            |world| world.run(|mut healths: ViewMut<Health>| (&mut healths).iter().for_each(heal)),
            |world| world.run(|healths: View<Health>| sum(healths.as_slice())),
        ),
    ]
}
