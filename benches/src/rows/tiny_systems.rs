//! Many systems with almost nothing to do. hecs and sparsey have no schedule to enter.

use bevy_ecs::world::World as BevyWorld;
use ecs_core::system;
use shipyard::{IntoIter, View, ViewMut, Workload};

use super::{bevy_schedules, filled, run_frame};
use crate::data::checksum;
use crate::race::Entrant;
use crate::race::Library::*;

const ENTITIES: usize = 100;

/// System `N` writes the counter `N % 4`, so that many pairs of systems could overlap.
#[derive(ecs_core::Component, bevy_ecs::component::Component, shipyard::Component)]
struct Counter<const K: usize>(f32);

#[system]
fn bump<const N: usize, const K: usize>(counter: &mut Counter<K>) {
    counter.0 += N as f32;
}

fn bevy_bump<const N: usize, const K: usize>(mut counters: bevy_ecs::system::Query<&mut Counter<K>>) {
    for mut column in counters.contiguous_iter_mut().unwrap() {
        column.bypass_change_detection().iter_mut().for_each(|counter| counter.0 += N as f32);
    }
}

fn shipyard_bump<const N: usize, const K: usize>(mut counters: ViewMut<Counter<K>>) {
    (&mut counters).iter().for_each(|counter| counter.0 += N as f32);
}

/// Calls `$each!(n, k)` a hundred times.
macro_rules! hundred {
    ($each:ident) => { hundred!($each; 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25) };
    ($each:ident; $($n:literal)*) => { $($each!($n, 0); $each!($n, 1); $each!($n, 2); $each!($n, 3);)* };
}

pub fn entrants() -> Vec<Entrant> {
    type Counters<'a> = (&'a Counter<0>, &'a Counter<1>, &'a Counter<2>, &'a Counter<3>);
    let values = |(a, b, c, d): Counters<'_>| [a.0, b.0, c.0, d.0];
    let counters =
        || (0..ENTITIES).map(|_| (Counter::<0>(0.0), Counter::<1>(0.0), Counter::<2>(0.0), Counter::<3>(0.0)));

    let mut ours = filled(|world: &mut ecs_core::World| world.spawn_batch(counters()));
    let mut builder = ecs_core::Schedule::builder();
    macro_rules! add_ours {
        ($n:literal, $k:literal) => {
            builder = builder.with::<bump<$n, $k>>()
        };
    }
    hundred!(add_ours);
    let schedule = builder.build(&mut ours).unwrap();

    let [bevy_single, bevy_multi] = bevy_schedules().map(|(api, mut schedule)| {
        macro_rules! add_bevy {
            ($n:literal, $k:literal) => {
                schedule.add_systems(bevy_bump::<$n, $k>)
            };
        }
        hundred!(add_bevy);
        Bevy.enter(
            api,
            (filled(|world: &mut BevyWorld| drop(world.spawn_batch(counters()))), schedule),
            |(world, schedule)| schedule.run(world),
            move |(world, _)| checksum(world.query::<Counters<'_>>().iter(world).flat_map(values)),
        )
    });

    let mut workload = Workload::new("tiny");
    macro_rules! add_shipyard {
        ($n:literal, $k:literal) => {
            workload = workload.with_system(shipyard_bump::<$n, $k>)
        };
    }
    hundred!(add_shipyard);
    let yard = filled(|world: &mut shipyard::World| _ = world.bulk_add_entity(counters()));

    let loops = |columns: &mut [Vec<f32>; 4]| {
        for system in 0..100 {
            std::hint::black_box(&mut columns[system % 4])
                .iter_mut()
                .for_each(|value| *value += (system / 4 + 1) as f32);
        }
    };
    vec![
        Ours.enter("default settings", (ours, schedule), run_frame, move |(world, _)| {
            checksum(world.query::<Counters<'_>>().iter().flat_map(values))
        }),
        Plain.enter("a loop for each", [(); 4].map(|()| vec![0.0; ENTITIES]), loops, |columns| {
            checksum(columns.concat())
        }),
        bevy_single,
        bevy_multi,
        #[cfg(feature = "flecs")]
        flecs_entrant("progress", |(world, _)| _ = world.progress_time(super::dt())),
        #[cfg(feature = "flecs")]
        flecs_entrant("each system run in turn", |(world, systems)| {
            systems.iter().for_each(|&system| _ = world.system_from(world.entity_from_id(system)).run())
        }),
        Shipyard.enter(
            "a workload on one thread",
            (yard, workload.build().unwrap().0),
            |(world, workload)| workload.run_with_world(world).unwrap(),
            move |(world, _)| {
                let (a, b, c, d) =
                    world.borrow::<(View<Counter<0>>, View<Counter<1>>, View<Counter<2>>, View<Counter<3>>)>().unwrap();
                checksum((&a, &b, &c, &d).iter().flat_map(values))
            },
        ),
    ]
}

#[cfg(feature = "flecs")]
fn flecs_entrant(api: &'static str, step: fn(&mut (crate::flecs::World, Vec<crate::flecs::Entity>))) -> Entrant {
    use crate::flecs::{self, *};

    macro_rules! with_counters {
        ($($Counter:ident)*) => {{
            $(
                #[derive(Clone, Copy, flecs_ecs::macros::Component)]
                struct $Counter(f32);
            )*
            let (world, mut systems) = (World::new(), Vec::new());
            (0..ENTITIES).for_each(|_| _ = world.entity()$(.set($Counter(0.0)))*);
            for amount in (1..=25).map(|n| n as f32) {
                $(systems.push(**world.system::<&mut $Counter>().each(move |counter| counter.0 += amount));)*
            }
            Flecs.enter(api, (world, systems), step, |(world, _)| {
                [$(checksum(flecs::all::<$Counter>(world).iter().map(|counter| counter.0))),*].iter().sum()
            })
        }};
    }
    with_counters!(A B C D)
}
