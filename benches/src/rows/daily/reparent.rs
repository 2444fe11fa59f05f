//! Each frame gives every leaf of a tree another parent, through commands.

use crate::data::{components, shuffled};
use crate::race::Entrant;

pub const LEAVES: usize = 5_000;
/// The leaves' parents, which are the children of one root.
const BRANCHES: usize = LEAVES / 4;

components! {
    /// Holds the number of its branch.
    struct Leaf(usize);
    struct Branch(usize);
}

impl Leaf {
    /// Moves on to the next branch, and gives its number.
    fn hop(&mut self) -> usize {
        self.0 = (self.0 + 1) % BRANCHES;
        self.0
    }
}

/// Four for each branch, in a random order.
fn leaves() -> Vec<Leaf> {
    shuffled((0..LEAVES).map(|index| Leaf(index % BRANCHES)).collect())
}

/// What a leaf adds to the checksum: one if its parent is the branch that it last chose.
fn score(leaf: &Leaf, parent: &Branch) -> u64 {
    u64::from(leaf.0 == parent.0)
}

pub fn entrants() -> Vec<Entrant> {
    vec![
        ours::entrant(),
        bevy::singly(),
        bevy::in_a_batch(),
        #[cfg(feature = "flecs")]
        flecs::entrant(),
    ]
}

mod ours {
    use ecs_core::prelude::*;

    use super::{BRANCHES, Branch, Entrant, Leaf, leaves, score};
    use crate::rows::one_thread;

    #[derive(Resource)]
    struct Branches(#[entity_link(skip)] Vec<Entity>);

    #[system]
    fn reparent(entity: Entity, leaf: &mut Leaf, branches: Res<Branches>, mut commands: Commands) {
        commands.insert(entity, ChildOf(branches.0[leaf.hop()]));
    }

    pub fn entrant() -> Entrant {
        let mut world = World::new();
        let root = world.spawn(());
        let branches: Vec<_> = (0..BRANCHES).map(|number| world.spawn((Branch(number), ChildOf(root)))).collect();
        for leaf in leaves() {
            world.spawn((leaf, ChildOf(branches[leaf.0])));
        }
        world.insert_resource(Branches(branches));
        one_thread::ours::<reparent>("insert", world, |world| {
            let leaves = world.query::<(&Leaf, &ChildOf)>();
            leaves.iter().map(|(leaf, parent)| score(leaf, world.get(parent.0).unwrap())).sum()
        })
    }
}

mod bevy {
    use bevy_ecs::prelude::*;

    use super::{BRANCHES, Branch, Entrant, Leaf, leaves, score};
    use crate::rows::one_thread;

    #[derive(Resource)]
    struct Branches(Vec<Entity>);

    fn reparent(mut leaves: Query<(Entity, &mut Leaf)>, branches: Res<Branches>, mut commands: Commands) {
        for (entity, mut leaf) in &mut leaves {
            commands.entity(entity).insert(ChildOf(branches.0[leaf.hop()]));
        }
    }

    fn reparent_batch(mut leaves: Query<(Entity, &mut Leaf)>, branches: Res<Branches>, mut commands: Commands) {
        let moves = leaves.iter_mut().map(|(entity, mut leaf)| (entity, ChildOf(branches.0[leaf.hop()])));
        commands.insert_batch(moves.collect::<Vec<_>>());
    }

    fn world() -> World {
        let mut world = World::new();
        let root = world.spawn_empty().id();
        let branches: Vec<_> = (0..BRANCHES).map(|number| world.spawn((Branch(number), ChildOf(root))).id()).collect();
        for leaf in leaves() {
            world.spawn((leaf, ChildOf(branches[leaf.0])));
        }
        world.insert_resource(Branches(branches));
        world
    }

    fn checksum(world: &mut World) -> u64 {
        let mut leaves = world.query::<(&Leaf, &ChildOf)>();
        leaves.iter(world).map(|(leaf, parent)| score(leaf, world.get(parent.0).unwrap())).sum()
    }

    pub fn singly() -> Entrant {
        one_thread::bevy("insert", world(), reparent, checksum)
    }

    pub fn in_a_batch() -> Entrant {
        one_thread::bevy("insert_batch", world(), reparent_batch, checksum)
    }
}

#[cfg(feature = "flecs")]
mod flecs {
    use super::{BRANCHES, Branch, Entrant, Leaf, leaves, score};
    use crate::flecs::*;
    use crate::rows::one_thread;

    fn checksum(world: &mut World) -> u64 {
        let mut sum = 0;
        world.each_entity::<&Leaf>(|entity, leaf| {
            entity.parent().unwrap().get::<&Branch>(|parent| sum += score(leaf, parent));
        });
        sum
    }

    pub fn entrant() -> Entrant {
        let world = World::new();
        let root = *world.entity();
        let branches: Vec<_> = (0..BRANCHES).map(|number| *world.entity().child_of(root).set(Branch(number))).collect();
        for leaf in leaves() {
            world.entity().child_of(branches[leaf.0]).set(leaf);
        }
        let reparent = **world.system::<&mut Leaf>().each_entity(move |entity, leaf| {
            entity.child_of(branches[leaf.hop()]);
        });
        one_thread::flecs("child_of", world, vec![reparent], checksum)
    }
}
