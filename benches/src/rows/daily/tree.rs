//! Adding offsets down a tree: each node's position is its parent's, plus its own offset.

use super::parent_of;
use crate::data::{Position, components, mover, plain_positions};
use crate::race::Entrant;
use crate::race::Library::Plain;

pub const NODES: usize = 100_000;

components! {
    pub struct Offset([f32; 3]);
}

pub fn node(index: usize) -> (Position, Offset) {
    let (position, velocity) = mover(index);
    (position, Offset(velocity.0))
}

pub fn place(parent: &Position, offset: &Offset) -> Position {
    Position(std::array::from_fn(|axis| parent.0[axis] + offset.0[axis]))
}

pub fn entrants() -> Vec<Entrant> {
    vec![
        ours::entrant(),
        plain(),
        bevy::breadth_first(),
        bevy::depth_first(),
        #[cfg(feature = "flecs")]
        flecs::entrant(),
    ]
}

fn plain() -> Entrant {
    let (positions, offsets): (Vec<_>, Vec<_>) = (0..NODES).map(node).unzip();
    let links: Vec<_> = (1..NODES).map(|child| (child as u32, parent_of(child) as u32)).collect();
    let frame = move |positions: &mut Vec<Position>| {
        for &(child, parent) in &links {
            positions[child as usize] = place(&positions[parent as usize], &offsets[child as usize]);
        }
    };
    Plain.enter("a list with parents first", positions, frame, |positions| plain_positions(positions))
}

mod ours {
    use ecs_core::prelude::*;

    use super::{Entrant, NODES, Offset, Position, node, parent_of, place};
    use crate::data::our_positions;
    use crate::rows::one_thread;

    #[system]
    fn propagate(
        roots: Query<Entity, Without<ChildOf>>,
        tree: Links<ChildOf>,
        nodes: Query<(&ChildOf, &Offset)>,
        mut positions: Query<&mut Position>,
    ) {
        for root in &roots {
            for child in tree.descendants(root) {
                let (parent, offset) = nodes.get(child).unwrap();
                let placed = place(positions.get(parent.0).unwrap(), offset);
                *positions.get_mut(child).unwrap() = placed;
            }
        }
    }

    pub fn entrant() -> Entrant {
        let mut world = World::new();
        let mut nodes = vec![world.spawn(node(0))];
        for index in 1..NODES {
            nodes.push(world.spawn((node(index), ChildOf(nodes[parent_of(index)]))));
        }
        one_thread::ours::<propagate>("descendants, get", world, |world| our_positions(world))
    }
}

pub mod bevy {
    use bevy_ecs::prelude::*;

    use super::{Entrant, NODES, Offset, Position, node, parent_of, place};
    use crate::data::bevy_positions;
    use crate::rows::one_thread;

    pub fn propagate<const DEPTH_FIRST: bool>(
        roots: Query<Entity, (With<Offset>, Without<ChildOf>)>,
        tree: Query<&Children>,
        nodes: Query<(&ChildOf, &Offset)>,
        mut positions: Query<&mut Position>,
    ) {
        let mut visit = |child| {
            let (parent, offset) = nodes.get(child).unwrap();
            let placed = place(positions.get(parent.0).unwrap(), offset);
            *positions.get_mut(child).unwrap().bypass_change_detection() = placed;
        };
        for root in &roots {
            if DEPTH_FIRST {
                tree.iter_descendants_depth_first(root).for_each(&mut visit);
            } else {
                tree.iter_descendants(root).for_each(&mut visit);
            }
        }
    }

    fn world() -> World {
        let mut world = World::new();
        let mut nodes = vec![world.spawn(node(0)).id()];
        for index in 1..NODES {
            nodes.push(world.spawn((node(index), ChildOf(nodes[parent_of(index)]))).id());
        }
        world
    }

    pub fn breadth_first() -> Entrant {
        one_thread::bevy("iter_descendants, get", world(), propagate::<false>, bevy_positions)
    }

    pub fn depth_first() -> Entrant {
        one_thread::bevy("iter_descendants_depth_first, get", world(), propagate::<true>, bevy_positions)
    }
}

#[cfg(feature = "flecs")]
mod flecs {
    use super::{Entrant, NODES, Offset, Position, node, parent_of, place};
    use crate::flecs::*;
    use crate::rows::one_thread;

    pub fn entrant() -> Entrant {
        let world = World::new();
        let mut nodes: Vec<Entity> = Vec::new();
        for index in 0..NODES {
            let (position, offset) = node(index);
            let entity = world.entity();
            if index > 0 {
                entity.child_of(nodes[parent_of(index)]);
            }
            nodes.push(*entity.set(position).set(offset));
        }
        let propagate = **world
            .system::<(&Position, &Offset, &mut Position)>()
            .term_at(0)
            .parent()
            .cascade()
            .each(|(parent, offset, position)| *position = place(parent, offset));
        one_thread::flecs("cascade", world, vec![propagate], positions)
    }
}
