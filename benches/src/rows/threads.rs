//! Work that should use two threads, and work that should not.

use bevy_ecs::schedule::{MultiThreadedExecutor, SingleThreadedExecutor};
use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};
use ecs_core::system;
use rayon::prelude::*;

use super::{filled, run_frame, scheduled};
use crate::data::*;
use crate::race::Entrant;
use crate::race::Library::*;

pub const HEAVY_ENTITIES: usize = 10_000;
const THREADS: usize = 2;
const TINY_ENTITIES: usize = 100;

type BevyWorld = bevy_ecs::world::World;

fn start_bevy_threads() {
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(THREADS).build());
}

/// Multiplies by a rotation a hundred times, which keeps the numbers ordinary.
#[inline]
fn spin(transform: &mut Transform) {
    let turn = std::hint::black_box([
        [0.8, 0.6, 0.0, 0.0],
        [-0.6, 0.8, 0.0, 0.0],
        [0.0, 0.0, 0.6, 0.8],
        [0.0, 0.0, -0.8, 0.6_f32],
    ]);
    for _ in 0..100 {
        for row in &mut transform.0 {
            let [a, b, c, d] = *row;
            for (column, value) in row.iter_mut().enumerate() {
                *value = a * turn[0][column] + b * turn[1][column] + c * turn[2][column] + d * turn[3][column];
            }
        }
    }
}

#[system(parallel)]
fn spin_system(transform: &mut Transform) {
    spin(transform);
}

fn sum<'a>(transforms: impl Iterator<Item = &'a Transform>) -> u64 {
    checksum(transforms.flat_map(|transform| transform.0).flatten())
}

pub fn heavy() -> Vec<Entrant> {
    start_bevy_threads();
    let transforms = || (0..HEAVY_ENTITIES).map(|index| (body(index).0,));
    let pool = || rayon::ThreadPoolBuilder::new().num_threads(THREADS).build().unwrap();
    let mut ours = filled(|world: &mut ecs_core::World| world.spawn_batch(transforms()));
    let schedule = ecs_core::Schedule::builder().with::<spin_system>().threads(THREADS).build(&mut ours).unwrap();
    let mut bevy = filled(|world: &mut BevyWorld| drop(world.spawn_batch(transforms())));
    vec![
        Ours.enter("#[system(parallel)]", (ours, schedule), run_frame, |(world, _)| {
            sum(world.query::<&Transform>().iter())
        }),
        Plain.enter(
            "rayon",
            (pool(), transforms().map(|(transform,)| transform).collect::<Vec<_>>()),
            |(pool, transforms)| pool.install(|| transforms.par_iter_mut().for_each(spin)),
            |(_, transforms)| sum(transforms.iter()),
        ),
        Hecs.enter(
            "iter_batched on rayon",
            (pool(), filled(|world: &mut hecs::World| drop(world.spawn_batch(transforms())))),
            |(pool, world)| {
                pool.install(|| {
                    world
                        .query::<&mut Transform>()
                        .iter_batched(256)
                        .par_bridge()
                        .for_each(|batch| batch.for_each(spin))
                });
            },
            |(_, world)| sum(world.query_mut::<&Transform>().into_iter()),
        ),
        Bevy.enter(
            "par_iter_mut",
            (bevy.query::<&mut Transform>(), bevy),
            |(query, world)| query.par_iter_mut(world).for_each(|mut transform| spin(&mut transform)),
            |(query, world)| sum(query.iter(world)),
        ),
    ]
}

components! {
    /// System `N` writes the counter `N % 4`, so that many pairs of systems could overlap.
    pub struct Counter<const K: usize>(pub f32);
}

#[system]
fn bump<const N: usize, const K: usize>(counter: &mut Counter<K>) {
    counter.0 += N as f32;
}

fn bevy_bump<const N: usize, const K: usize>(mut counters: bevy_ecs::system::Query<&mut Counter<K>>) {
    for mut column in counters.contiguous_iter_mut().unwrap() {
        column.bypass_change_detection().iter_mut().for_each(|counter| counter.0 += N as f32);
    }
}

/// Calls `$each!(n, k)` a hundred times.
macro_rules! hundred {
    ($each:ident) => { hundred!($each; 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25) };
    ($each:ident; $($n:literal)*) => { $($each!($n, 0); $each!($n, 1); $each!($n, 2); $each!($n, 3);)* };
}

pub fn tiny_systems() -> Vec<Entrant> {
    start_bevy_threads();
    type Counters<'a> = (&'a Counter<0>, &'a Counter<1>, &'a Counter<2>, &'a Counter<3>);
    let values = |(a, b, c, d): Counters<'_>| [a.0, b.0, c.0, d.0];
    let counters =
        || (0..TINY_ENTITIES).map(|_| (Counter::<0>(0.0), Counter::<1>(0.0), Counter::<2>(0.0), Counter::<3>(0.0)));

    let (mut ours, _) = scheduled::<()>(filled(|world: &mut ecs_core::World| world.spawn_batch(counters())));
    let mut builder = ecs_core::Schedule::builder();
    macro_rules! add_ours {
        ($n:literal, $k:literal) => {
            builder = builder.with::<bump<$n, $k>>()
        };
    }
    hundred!(add_ours);
    let schedule = builder.build(&mut ours).unwrap();

    let bevy = |api, threaded: bool| {
        let mut schedule = bevy_ecs::schedule::Schedule::default();
        macro_rules! add_bevy {
            ($n:literal, $k:literal) => {
                schedule.add_systems(bevy_bump::<$n, $k>)
            };
        }
        hundred!(add_bevy);
        if threaded {
            schedule.set_executor(MultiThreadedExecutor::new())
        } else {
            schedule.set_executor(SingleThreadedExecutor::new())
        };
        Bevy.enter(
            api,
            (filled(|world: &mut BevyWorld| drop(world.spawn_batch(counters()))), schedule),
            |(world, schedule)| schedule.run(world),
            move |(world, _)| checksum(world.query::<Counters<'_>>().iter(world).flat_map(values)),
        )
    };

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
        Plain.enter("a loop for each", [(); 4].map(|()| vec![0.0; TINY_ENTITIES]), loops, |columns| {
            checksum(columns.concat())
        }),
        bevy("one thread", false),
        bevy("two threads", true),
    ]
}
