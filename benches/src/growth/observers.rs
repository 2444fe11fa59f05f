//! Adding and removing observers.

use ecs_core::prelude::*;

use super::each;
use super::world::{add_families, marked};
use crate::data::Health;

fn add_observer(world: &mut World) -> ObserverId {
    world.on(|_: &OnAdd<Health>, _world, _commands| {})
}

pub fn removing(count: usize) -> f64 {
    let mut world = World::new();
    let observers: Vec<_> = (0..count).map(|_| add_observer(&mut world)).collect();
    each(count, || {
        for observer in observers {
            world.unobserve(observer).unwrap();
        }
    })
}

/// The observer concerns every table, so the job grows with the tables, and the time is for one of them.
pub fn beside_tables(tables: usize) -> f64 {
    const PAIRS: usize = 10;
    let mut world = World::new();
    for table in 0..tables {
        world.spawn_built(marked(table).with(Health(1.0))).unwrap();
    }
    add_families(&mut world, tables * 3 / 40);
    each(PAIRS * tables, || {
        for _ in 0..PAIRS {
            let observer = add_observer(&mut world);
            // The world may put off its work until something happens, so the observer gets one event.
            world.spawn_built(marked(tables - 1).with(Health(1.0))).unwrap();
            world.unobserve(observer).unwrap();
        }
    })
}
