//! Reaching values by name, comparing worlds, and moving or saving parts of one.

use ecs_core::prelude::*;

use super::each;
use crate::rows::features::tools::{drifted, squads};

/// The same thousand entities, whatever the size of the world.
const TOUCHED: usize = 1_000;

pub fn by_name(count: usize) -> f64 {
    let (mut world, entities) = squads(count);
    each(TOUCHED, || {
        for &entity in &entities[..TOUCHED] {
            let now: u32 = world.get_by_name(entity, "Vigour.now").unwrap();
            world.set_by_name(entity, "Vigour.now", now + 1).unwrap();
        }
    })
}

pub fn saving_part(count: usize) -> f64 {
    let (world, entities) = squads(count);
    each(TOUCHED, || world.save_entities(entities[..TOUCHED].iter().copied(), Vec::new(), Format::Binary).unwrap())
}

pub fn comparing(count: usize) -> f64 {
    let [ours, theirs] = drifted(count);
    each(count, || assert_eq!(ours.diff(&theirs).unwrap().len(), count / 100))
}

pub fn moving(count: usize) -> f64 {
    let ((mut from, entities), mut to) = (squads(count), World::new());
    each(count, || assert_eq!(from.move_to(&mut to, entities).unwrap().len(), count))
}

pub fn moving_chain(count: usize) -> f64 {
    let (mut from, mut to) = (World::new(), World::new());
    let mut chain = vec![from.spawn(())];
    (1..count).for_each(|index| chain.push(from.spawn(ChildOf(chain[index - 1]))));
    each(count, || assert_eq!(from.move_to(&mut to, crate::data::shuffled(chain)).unwrap().len(), count))
}
