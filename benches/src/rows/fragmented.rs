//! One loop over many small tables.

use ecs_core::system;

use super::{filled, run_frame, scheduled};
use crate::data::{Health, checksum, components};
use crate::race::Entrant;
use crate::race::Library::*;

const TABLES: usize = 26;
const ROWS: usize = 20;
pub const ENTITIES: usize = TABLES * ROWS;

components! {
    pub struct Kind<const N: usize>;
}

/// A world of type `$World` with `ROWS` entities of each kind.
macro_rules! world {
    ($World:ty) => { world!($World; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25) };
    ($World:ty; $($kind:literal)*) => {
        filled(|world: &mut $World| {
            $(world.spawn_batch((0..ROWS).map(|row| (Kind::<$kind>, Health(row as f32)))).for_each(drop);)*
        })
    };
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
            vec![(0..ROWS).map(|row| Health(row as f32)).collect::<Vec<_>>(); TABLES],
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
    ]
}
