//! The tree of `daily_tree` as a `down` system, for several orders of spawning, and while its nodes move.

use super::parent_of;
use super::tree::{NODES, Offset, node, place};
use crate::data::{Position, shuffled};
use crate::race::Entrant;

/// The nodes' numbers in the order of spawning, and how many of them move in each frame.
#[derive(Clone)]
struct Scene {
    order: Vec<usize>,
    moving: usize,
}

/// Level by level, as in `daily_tree`.
pub fn still() -> Vec<Entrant> {
    entrants(&Scene { order: (0..NODES).collect(), moving: 0 })
}

/// Depth first, as a scene is loaded, so that a node's new parent is as likely to be stored after it as before.
pub fn reparented() -> Vec<Entrant> {
    let (mut order, mut waiting) = (Vec::new(), vec![0]);
    while let Some(next) = waiting.pop() {
        order.push(next);
        waiting.extend((4 * next + 1..=4 * next + 4).rev().filter(|&child| child < NODES));
    }
    entrants(&Scene { order, moving: NODES / 100 })
}

/// In no order at all.
pub fn scattered() -> Vec<Entrant> {
    entrants(&Scene { order: shuffled((0..NODES).collect()), moving: 0 })
}

fn entrants(scene: &Scene) -> Vec<Entrant> {
    vec![
        ours::entrant(scene),
        bevy::entrant::<false>("iter_descendants, get", scene),
        bevy::entrant::<true>("iter_descendants_depth_first, get", scene),
        #[cfg(feature = "flecs")]
        flecs::entrant(scene),
    ]
}

/// Chooses the same moves for every library.
#[derive(ecs_core::Resource, bevy_ecs::resource::Resource)]
struct Mover<Id: Send + Sync + 'static> {
    /// By node.
    #[entity_link(skip)]
    ids: Vec<Id>,
    moving: usize,
    state: u64,
}

impl<Id: Copy + Send + Sync> Mover<Id> {
    /// Spawns an empty entity for each node, in the scene's order.
    fn new(scene: &Scene, mut spawn: impl FnMut() -> Id) -> Self {
        let mut ids: Vec<_> = scene.order.iter().map(|&number| (number, spawn())).collect();
        ids.sort_by_key(|(number, _)| *number);
        Self { ids: ids.into_iter().map(|(_, id)| id).collect(), moving: scene.moving, state: 1 }
    }

    fn below(&mut self, limit: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % limit
    }

    /// This frame's children, each with a new parent from the level above it, so that no loop forms.
    fn moves(&mut self) -> impl Iterator<Item = (Id, Id)> {
        (0..self.moving).map(|_| {
            let child = 1 + self.below(NODES - 1);
            let (mut first, mut width) = (0, 1);
            while first + width <= parent_of(child) {
                (first, width) = (first + width, width * 4);
            }
            let parent = first + self.below(width);
            (self.ids[child], self.ids[parent])
        })
    }
}

mod ours {
    use ecs_core::prelude::*;

    use super::{Entrant, Mover, Offset, Position, Scene, node, parent_of, place};
    use crate::data::our_positions;
    use crate::rows::one_thread;

    #[system]
    fn reparent(mut mover: ResMut<Mover<Entity>>, mut commands: Commands) {
        mover.moves().for_each(|(child, parent)| _ = commands.insert(child, ChildOf(parent)));
    }

    #[system(after = reparent, down = ChildOf)]
    fn propagate(position: &mut Position, offset: &Offset, parent: Via<ChildOf, &Position>) {
        *position = place(&parent, offset);
    }

    pub fn entrant(scene: &Scene) -> Entrant {
        let mut world = World::new();
        let mover = Mover::new(scene, || world.spawn(()));
        for &number in &scene.order {
            world.insert(mover.ids[number], node(number)).unwrap();
            if number > 0 {
                world.insert(mover.ids[number], ChildOf(mover.ids[parent_of(number)])).unwrap();
            }
        }
        world.insert_resource(mover);
        one_thread::ours::<(reparent, propagate)>("down, Via", world, |world| our_positions(world))
    }
}

mod bevy {
    use bevy_ecs::prelude::*;

    use super::{Entrant, Mover, Scene, node, parent_of};
    use crate::data::bevy_positions;
    use crate::rows::daily::tree::bevy::propagate;
    use crate::rows::one_thread;

    fn reparent(mut mover: ResMut<Mover<Entity>>, mut commands: Commands) {
        mover.moves().for_each(|(child, parent)| _ = commands.entity(child).insert(ChildOf(parent)));
    }

    pub fn entrant<const DEPTH_FIRST: bool>(api: &'static str, scene: &Scene) -> Entrant {
        let mut world = World::new();
        let mover = Mover::new(scene, || world.spawn_empty().id());
        for &number in &scene.order {
            world.entity_mut(mover.ids[number]).insert(node(number));
            if number > 0 {
                world.entity_mut(mover.ids[number]).insert(ChildOf(mover.ids[parent_of(number)]));
            }
        }
        world.insert_resource(mover);
        one_thread::bevy(api, world, (reparent, propagate::<DEPTH_FIRST>).chain(), bevy_positions)
    }
}

#[cfg(feature = "flecs")]
mod flecs {
    use super::{Entrant, Mover, Offset, Position, Scene, node, parent_of, place};
    use crate::flecs::*;
    use crate::rows::one_thread;

    pub fn entrant(scene: &Scene) -> Entrant {
        let world = World::new();
        let mut mover = Mover::new(scene, || *world.entity());
        for &number in &scene.order {
            let ((position, offset), entity) = (node(number), world.entity_from_id(mover.ids[number]));
            if number > 0 {
                entity.child_of(mover.ids[parent_of(number)]);
            }
            entity.set(position).set(offset);
        }
        let reparent = task(&world, move |world| {
            mover.moves().for_each(|(child, parent)| _ = world.entity_from_id(child).child_of(parent));
        });
        let propagate = **world
            .system::<(&Position, &Offset, &mut Position)>()
            .term_at(0)
            .parent()
            .cascade()
            .each(|(parent, offset, position)| *position = place(parent, offset));
        one_thread::flecs("cascade", world, vec![reparent, propagate], positions)
    }
}
