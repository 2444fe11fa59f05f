//! Queries and systems that follow links.

mod conflicts;
mod hierarchy;
mod nearest;
mod via;

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Component, Clone, Serialize, Deserialize)]
struct Turret {
    #[entity_link(name = AimsAt)]
    target: Option<Entity>,
    #[entity_link(name = MountedOn)]
    mount: Option<Entity>,
}

fn aiming_at(target: Entity) -> Turret {
    Turret { target: Some(target), mount: None }
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(tracked)]
struct Health(i32);

#[derive(Family)]
#[family(filter = |health: &Health| health.0 <= 0)]
struct Dying;

const DEEP: usize = 100_000;

/// A chain in which each entity is the child of the one before. With `children_first`, the rows are in the opposite order.
fn chain(world: &mut World, len: usize, children_first: bool) -> Vec<Entity> {
    let all: Vec<_> = world.spawn_batch((0..len).map(|_| (A(1), B(0)))).collect();
    let mut links: Vec<_> = all.windows(2).map(|pair| (pair[1], pair[0])).collect();
    if children_first {
        links.reverse();
    }
    links.into_iter().for_each(|(child, parent)| world.insert(child, ChildOf(parent)).unwrap());
    all
}
