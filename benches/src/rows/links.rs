//! Deaths that other entities must hear of.

use bevy_ecs::hierarchy::ChildOf as BevyChildOf;
use ecs_core::{ChildOf, Entity};

use crate::data::{Health, shuffled};
use crate::race::Library::*;
use crate::race::{Entrant, Library};

const SOURCES: usize = 100_000;
const TARGETS: usize = 10_000;
const FRAMES: usize = 10;
const DEATHS_A_FRAME: usize = 100;
pub const DEATHS: usize = FRAMES * DEATHS_A_FRAME;

pub const TREE: usize = 100_000;
const FAN_OUT: usize = 10;

type BevyWorld = bevy_ecs::world::World;
type BevyEntity = bevy_ecs::entity::Entity;

#[derive(ecs_core::Component)]
struct Aim(#[entity_link] Option<Entity>);

/// For the libraries that leave it to the user.
struct PlainAim<Id>(Option<Id>);

#[derive(bevy_ecs::component::Component)]
#[relationship(relationship_target = AimedAtBy)]
struct AimsAt(BevyEntity);

#[derive(bevy_ecs::component::Component)]
#[relationship_target(relationship = AimsAt)]
struct AimedAtBy(Vec<BevyEntity>);

/// Each step kills targets at random for some frames. `end_frame` gets those that have just died.
fn deaths<W: 'static, Id: Copy + 'static>(
    (library, api): (Library, &'static str),
    new: impl Fn() -> W + 'static,
    target: impl Fn(&mut W) -> Id + 'static,
    source: impl Fn(&mut W, Id) + 'static,
    end_frame: impl Fn(&mut W, &[Id]) + 'static,
    links_left: impl Fn(&mut W) -> usize + 'static,
) -> Entrant {
    let aims = shuffled((0..SOURCES).map(|source| source % TARGETS).collect());
    let fresh = move || {
        let mut world = new();
        let targets: Vec<_> = (0..TARGETS).map(|_| target(&mut world)).collect();
        aims.iter().for_each(|&aim| source(&mut world, targets[aim]));
        (world, shuffled(targets))
    };
    let step = move |(world, targets): &mut (W, Vec<Id>)| {
        targets[..DEATHS].chunks(DEATHS_A_FRAME).for_each(|dying| end_frame(world, dying))
    };
    library.enter_afresh(api, fresh, step, move |(world, _)| links_left(world) as u64)
}

pub fn link_death() -> Vec<Entrant> {
    type Lists = (Vec<Option<u32>>, Vec<Vec<u32>>);
    type SparseAim = PlainAim<sparsey::Entity>;
    vec![
        deaths(
            (Ours, "#[entity_link]"),
            ecs_core::World::new,
            |world| world.spawn(Health(1.0)),
            |world, target| _ = world.spawn(Aim(Some(target))),
            |world, dying| dying.iter().for_each(|&target| world.despawn(target).unwrap()),
            |world| world.query::<&Aim>().iter().filter(|aim| aim.0.is_some()).count(),
        ),
        deaths(
            (Plain, "a list of sources for each target"),
            Lists::default,
            |(_, sources)| {
                sources.push(Vec::new());
                sources.len() as u32 - 1
            },
            |(aims, sources), target| {
                sources[target as usize].push(aims.len() as u32);
                aims.push(Some(target));
            },
            |(aims, sources), dying| {
                for &target in dying {
                    sources[target as usize].drain(..).for_each(|source| aims[source as usize] = None);
                }
            },
            |(aims, _)| aims.iter().flatten().count(),
        ),
        deaths(
            (Hecs, "a scan each frame"),
            hecs::World::new,
            |world| world.spawn((Health(1.0),)),
            |world, target| _ = world.spawn((PlainAim(Some(target)),)),
            |world, dying| {
                dying.iter().for_each(|&target| world.despawn(target).unwrap());
                for aim in &mut world.query::<&mut PlainAim<hecs::Entity>>() {
                    aim.0.take_if(|target| !world.contains(*target));
                }
            },
            |world| world.query_mut::<&PlainAim<hecs::Entity>>().into_iter().filter(|aim| aim.0.is_some()).count(),
        ),
        deaths(
            (Sparsey, "a scan each frame"),
            || sparsey::World::builder().register::<Health>().register::<SparseAim>().build(),
            |world| world.create((Health(1.0),)),
            |world, target| _ = world.create((PlainAim(Some(target)),)),
            |world, dying| {
                dying.iter().for_each(|&target| assert!(world.destroy(target)));
                for aim in world.borrow_mut::<SparseAim>().as_mut_slice() {
                    aim.0.take_if(|target| !world.contains_entity(*target));
                }
            },
            |world| world.borrow::<SparseAim>().as_slice().iter().filter(|aim| aim.0.is_some()).count(),
        ),
        deaths(
            (Bevy, "a relationship"),
            BevyWorld::new,
            |world| world.spawn(Health(1.0)).id(),
            |world, target| _ = world.spawn(AimsAt(target)),
            |world, dying| dying.iter().for_each(|&target| assert!(world.despawn(target))),
            |world| world.query::<&AimsAt>().iter(world).count(),
        ),
    ]
}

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
struct Children<Id>(Vec<Id>);

pub fn cascade() -> Vec<Entrant> {
    type SparseChildren = Children<sparsey::Entity>;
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
            || {
                sparsey::World::builder()
                    .register::<Health>()
                    .register::<PlainAim<sparsey::Entity>>()
                    .register::<SparseChildren>()
                    .build()
            },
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
    ]
}
