//! Entrants whose step is one frame of a schedule on one thread. Ours and bevy_ecs's start with a `Total` of zero.

use bevy_ecs::schedule::{IntoScheduleConfigs, SingleThreadedExecutor};
use bevy_ecs::system::ScheduleSystem;
use ecs_core::{Schedule, Systems, World};

use super::resources::Total;
use super::run_frame;
use crate::race::Entrant;
use crate::race::Library::*;

type BevyWorld = bevy_ecs::world::World;

pub fn scheduled<S: Systems>(mut world: World) -> (World, Schedule) {
    let schedule = Schedule::builder().with::<S>().threads(1).build(&mut world).unwrap();
    (world, schedule)
}

fn with_total(mut world: World) -> World {
    world.insert_resource(Total(0));
    world
}

pub fn ours<S: Systems>(api: &'static str, world: World, checksum: fn(&mut World) -> u64) -> Entrant {
    Ours.enter(api, scheduled::<S>(with_total(world)), run_frame, move |(world, _)| checksum(world))
}

/// ecs-core without the feature that the row times. It stands in the "Plain" column.
pub fn by_hand<S: Systems>(api: &'static str, world: World, checksum: fn(&mut World) -> u64) -> Entrant {
    Plain.enter(api, scheduled::<S>(with_total(world)), run_frame, move |(world, _)| checksum(world))
}

pub fn bevy<Marker>(
    api: &'static str,
    mut world: BevyWorld,
    systems: impl IntoScheduleConfigs<ScheduleSystem, Marker>,
    checksum: fn(&mut BevyWorld) -> u64,
) -> Entrant {
    world.insert_resource(Total(0));
    let mut schedule = bevy_ecs::schedule::Schedule::default();
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.add_systems(systems);
    let frame = move |world: &mut BevyWorld| {
        schedule.run(world);
        world.clear_trackers();
    };
    Bevy.enter(api, world, frame, checksum)
}

/// Runs the systems in turn, which applies the commands of each before the next.
#[cfg(feature = "flecs")]
pub fn flecs(
    api: &'static str,
    world: crate::flecs::World,
    systems: Vec<crate::flecs::Entity>,
    checksum: impl FnMut(&mut crate::flecs::World) -> u64 + 'static,
) -> Entrant {
    let frame = move |world: &mut crate::flecs::World| {
        for &system in &systems {
            world.system_from(world.entity_from_id(system)).run();
        }
    };
    Flecs.enter(api, world, frame, checksum)
}
