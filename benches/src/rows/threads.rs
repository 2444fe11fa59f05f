//! Heavy work that should use two threads.

use bevy_ecs::world::World as BevyWorld;
use ecs_core::system;
use rayon::prelude::*;
use shipyard::{IntoIter, View, ViewMut};

use super::{THREADS, bevy_schedules, filled, run_frame, start_bevy_threads};
use crate::data::*;
#[cfg(feature = "flecs")]
use crate::flecs::{self, *};
use crate::race::Library::*;
use crate::race::{Entrant, Library};

pub const ENTITIES: usize = 10_000;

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

pub fn one_loop() -> Vec<Entrant> {
    start_bevy_threads();
    let transforms = || (0..ENTITIES).map(|index| (body(index).0,));
    let pool = || rayon::ThreadPoolBuilder::new().num_threads(THREADS).build().unwrap();
    let mut ours = filled(|world: &mut ecs_core::World| world.spawn_batch(transforms()));
    let schedule = ecs_core::Schedule::builder().with::<spin_system>().threads(THREADS).build(&mut ours).unwrap();
    let mut bevy = filled(|world: &mut BevyWorld| drop(world.spawn_batch(transforms())));
    let mut sparse = sparsey_world!(Transform);
    sparse.extend(transforms());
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
        #[cfg(feature = "flecs")]
        {
            let world = World::new();
            transforms().for_each(|(transform,)| _ = world.entity().set(transform));
            world.system::<&mut Transform>().par_each(spin);
            world.set_threads(THREADS as i32);
            Flecs.enter(
                "par_each",
                world,
                |world| _ = world.progress_time(super::dt()),
                |world| sum(flecs::all(world).iter()),
            )
        },
        Sparsey.enter(
            "par_for_each",
            (pool(), sparse),
            |(pool, world)| pool.install(|| world.par_for_each::<&mut Transform>(spin)),
            |(_, world)| sum(world.borrow::<Transform>().as_slice().iter()),
        ),
        Shipyard.enter(
            "references on rayon",
            (pool(), filled(|world: &mut shipyard::World| _ = world.bulk_add_entity(transforms()))),
            |(pool, world)| {
                world.run(|mut view: ViewMut<Transform>| {
                    let transforms: Vec<_> = (&mut view).iter().collect();
                    pool.install(|| transforms.into_par_iter().for_each(spin));
                })
            },
            |(_, world)| world.run(|view: View<Transform>| sum(view.iter())),
        ),
    ]
}

/// One of two components that have nothing to do with each other.
#[derive(ecs_core::Component, bevy_ecs::component::Component)]
struct Wheel<const N: usize>(Transform);

#[system]
fn spin_wheel<const N: usize>(wheel: &mut Wheel<N>) {
    spin(&mut wheel.0);
}

fn bevy_spin_wheel<const N: usize>(mut wheels: bevy_ecs::system::Query<&mut Wheel<N>>) {
    wheels.iter_mut().for_each(|mut wheel| spin(&mut wheel.0));
}

/// Two systems, neither of them `parallel`. The "Plain" column is our own run on one thread.
pub fn two_systems() -> Vec<Entrant> {
    type Wheels<'a> = (&'a Wheel<0>, &'a Wheel<1>);
    let wheels = || (0..ENTITIES / 2).map(|index| (Wheel::<0>(body(index).0), Wheel::<1>(body(index + 1).0)));
    let ours = |library: Library, api, threads| {
        let mut world = filled(|world: &mut ecs_core::World| world.spawn_batch(wheels()));
        let builder = ecs_core::Schedule::builder().with::<(spin_wheel<0>, spin_wheel<1>)>().threads(threads);
        let schedule = builder.build(&mut world).unwrap();
        library.enter(api, (world, schedule), run_frame, |(world, _)| {
            sum(world.query::<Wheels>().iter().flat_map(|(a, b)| [&a.0, &b.0]))
        })
    };
    let [_, (api, mut schedule)] = bevy_schedules();
    schedule.add_systems((bevy_spin_wheel::<0>, bevy_spin_wheel::<1>));
    vec![
        ours(Ours, "two threads", THREADS),
        ours(Plain, "ours on one thread", 1),
        Bevy.enter(
            api,
            (filled(|world: &mut BevyWorld| drop(world.spawn_batch(wheels()))), schedule),
            |(world, schedule)| schedule.run(world),
            |(world, _)| sum(world.query::<Wheels>().iter(world).flat_map(|(a, b)| [&a.0, &b.0])),
        ),
    ]
}
