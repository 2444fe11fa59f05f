//! The death of a whole tree.

use bevy_ecs::hierarchy::ChildOf as BevyChildOf;
use bevy_ecs::world::World as BevyWorld;
use ecs_core::ChildOf;

use super::links::PlainAim;
use crate::data::{Health, sparsey_world};
#[cfg(feature = "flecs")]
use crate::flecs;
use crate::race::Library::*;
use crate::race::{Entrant, Library};

pub const TREE: usize = 100_000;
const FAN_OUT: usize = 10;

/// Each step despawns a tree. One bystander stays, for the checksum.
fn tree<W: 'static, Id: Copy + 'static>(
    (library, api): (Library, &'static str),
    new: impl Fn() -> W + 'static,
    spawn: impl Fn(&mut W, Option<Id>) -> Id + 'static,
    despawn: impl Fn(&mut W, Id) + 'static,
    left: impl Fn(&mut W) -> usize + 'static,
) -> Entrant {
    let fresh = move || {
        let mut world = new();
        spawn(&mut world, None);
        let mut nodes = vec![spawn(&mut world, None)];
        for node in 1..TREE {
            nodes.push(spawn(&mut world, Some(nodes[(node - 1) / FAN_OUT])));
        }
        (world, nodes[0])
    };
    library.enter_afresh(api, fresh, move |(world, root)| despawn(world, *root), move |(world, _)| left(world) as u64)
}

/// A hierarchy as a user writes it: each child knows its parent, and each parent its children.
#[derive(shipyard::Component)]
struct Children<Id: Send + Sync + 'static>(Vec<Id>);

pub fn entrants() -> Vec<Entrant> {
    type SparseChildren = Children<sparsey::Entity>;
    type YardChildren = Children<shipyard::EntityId>;
    vec![
        tree(
            (Ours, "ChildOf"),
            ecs_core::World::new,
            |world, parent| match parent {
                Some(parent) => world.spawn((Health(1.0), ChildOf(parent))),
                None => world.spawn(Health(1.0)),
            },
            |world, root| world.despawn(root).unwrap(),
            |world| world.len(),
        ),
        tree(
            (Plain, "a list of children for each node"),
            Vec::<Option<(Health, Vec<usize>)>>::new,
            |nodes, parent: Option<usize>| {
                let node = nodes.len();
                nodes.push(Some((Health(1.0), Vec::new())));
                parent.into_iter().for_each(|parent| nodes[parent].as_mut().unwrap().1.push(node));
                node
            },
            |nodes, root| {
                let mut doomed = vec![root];
                while let Some(node) = doomed.pop() {
                    doomed.extend(nodes[node].take().unwrap().1);
                }
            },
            |nodes| nodes.iter().flatten().count(),
        ),
        tree(
            (Hecs, "hand-written"),
            hecs::World::new,
            |world, parent| {
                let node = world.spawn((Health(1.0), PlainAim(parent), Children::<hecs::Entity>(Vec::new())));
                parent
                    .into_iter()
                    .for_each(|parent| world.get::<&mut Children<hecs::Entity>>(parent).unwrap().0.push(node));
                node
            },
            |world, root| {
                let mut doomed = vec![root];
                while let Some(node) = doomed.pop() {
                    doomed.extend(&world.query_one_mut::<&Children<hecs::Entity>>(node).unwrap().0);
                    world.despawn(node).unwrap();
                }
            },
            |world| world.len() as usize,
        ),
        tree(
            (Sparsey, "hand-written"),
            || sparsey_world!(Health, PlainAim<sparsey::Entity>, SparseChildren),
            |world, parent| {
                let node = world.create((Health(1.0), PlainAim(parent), Children::<sparsey::Entity>(Vec::new())));
                parent
                    .into_iter()
                    .for_each(|parent| world.borrow_mut::<SparseChildren>().get_mut(parent).unwrap().0.push(node));
                node
            },
            |world, root| {
                let mut doomed = vec![root];
                while let Some(node) = doomed.pop() {
                    doomed.extend(&world.borrow::<SparseChildren>().get(node).unwrap().0);
                    world.destroy(node);
                }
            },
            |world| world.entities().len(),
        ),
        tree(
            (Bevy, "ChildOf"),
            BevyWorld::new,
            |world, parent| match parent {
                Some(parent) => world.spawn((Health(1.0), BevyChildOf(parent))).id(),
                None => world.spawn(Health(1.0)).id(),
            },
            |world, root| assert!(world.despawn(root)),
            |world| world.query::<&Health>().iter(world).count(),
        ),
        #[cfg(feature = "flecs")]
        tree(
            (Flecs, "ChildOf"),
            flecs::World::new,
            |world, parent: Option<flecs::Entity>| {
                let node = world.entity();
                *parent.map_or(node, |parent| node.child_of(parent)).set(Health(1.0))
            },
            |world, root| world.entity_from_id(root).destruct(),
            |world| flecs::all::<Health>(world).len(),
        ),
        tree(
            (Shipyard, "hand-written"),
            shipyard::World::new,
            |world, parent| {
                let node =
                    world.add_entity((Health(1.0), PlainAim(parent), Children::<shipyard::EntityId>(Vec::new())));
                parent.into_iter().for_each(|parent| world.get::<&mut YardChildren>(parent).unwrap().0.push(node));
                node
            },
            |world, root| {
                let (mut doomed, mut next) = (vec![root], 0);
                world.run(|children: shipyard::View<YardChildren>| {
                    while let Some(&node) = doomed.get(next) {
                        doomed.extend(&children[node].0);
                        next += 1;
                    }
                });
                let mut storages = world.all_storages_mut().unwrap();
                doomed.into_iter().for_each(|node| assert!(storages.delete_entity(node)));
            },
            |world| world.run(|healths: shipyard::View<Health>| healths.len()),
        ),
    ]
}
