//! One system inserts a marker on every entity, and the next removes it, both through commands.
//!
//! The total counts the markers that the second system found.

use crate::race::Entrant;

pub const MOVERS: usize = 10_000;

pub fn entrants() -> Vec<Entrant> {
    vec![
        ours::entrant(),
        bevy::in_tables(),
        bevy::in_a_batch(),
        bevy::in_a_sparse_set(),
        #[cfg(feature = "flecs")]
        flecs::entrant(),
    ]
}

mod ours {
    use ecs_core::prelude::*;

    use super::{Entrant, MOVERS};
    use crate::data::{Position, mover};
    use crate::rows::resources::{Total, our_total};
    use crate::rows::{filled, one_thread};

    #[derive(Component)]
    struct Stunned;

    #[system(filter = (With<Position>, Without<Stunned>))]
    fn mark(entity: Entity, mut commands: Commands) {
        commands.insert(entity, Stunned);
    }

    #[system(after = mark, filter = With<Stunned>)]
    fn unmark(entity: Entity, mut commands: Commands, mut total: ResMut<Total>) {
        commands.remove::<Stunned>(entity);
        total.0 += 1;
    }

    pub fn entrant() -> Entrant {
        let world = filled(|world: &mut World| world.spawn_batch((0..MOVERS).map(mover)));
        one_thread::ours::<(mark, unmark)>("Commands", world, our_total)
    }
}

mod bevy {
    use bevy_ecs::prelude::*;

    use super::{Entrant, MOVERS};
    use crate::data::{Position, mover};
    use crate::rows::resources::{Total, bevy_total};
    use crate::rows::{filled, one_thread};

    #[derive(Component, Default)]
    struct Stunned;

    #[derive(Component, Default)]
    #[component(storage = "SparseSet")]
    struct SparseStunned;

    fn mark<M: Component + Default>(movers: Query<Entity, (With<Position>, Without<M>)>, mut commands: Commands) {
        for entity in &movers {
            commands.entity(entity).insert(M::default());
        }
    }

    fn mark_batch(movers: Query<Entity, (With<Position>, Without<Stunned>)>, mut commands: Commands) {
        commands.insert_batch(movers.iter().map(|entity| (entity, Stunned)).collect::<Vec<_>>());
    }

    fn unmark<M: Component>(marked: Query<Entity, With<M>>, mut commands: Commands, mut total: ResMut<Total>) {
        for entity in &marked {
            commands.entity(entity).remove::<M>();
            total.0 += 1;
        }
    }

    fn world() -> World {
        filled(|world: &mut World| drop(world.spawn_batch((0..MOVERS).map(mover))))
    }

    pub fn in_tables() -> Entrant {
        one_thread::bevy("insert", world(), (mark::<Stunned>, unmark::<Stunned>).chain(), bevy_total)
    }

    pub fn in_a_batch() -> Entrant {
        one_thread::bevy("insert_batch", world(), (mark_batch, unmark::<Stunned>).chain(), bevy_total)
    }

    pub fn in_a_sparse_set() -> Entrant {
        let systems = (mark::<SparseStunned>, unmark::<SparseStunned>).chain();
        one_thread::bevy("insert, a sparse marker", world(), systems, bevy_total)
    }
}

#[cfg(feature = "flecs")]
mod flecs {
    use super::{Entrant, MOVERS};
    use crate::data::Position;
    use crate::flecs::*;
    use crate::rows::one_thread;

    pub fn entrant() -> Entrant {
        let (world, _) = movers(MOVERS);
        let stunned = *world.entity();
        let total = SharedTotal::default();
        let found = total.clone();
        let mark = **world.system::<&Position>().without(stunned).each_entity(move |entity, _| {
            entity.add(stunned);
        });
        let unmark = **world.system::<()>().with(stunned).each_entity(move |entity, ()| {
            entity.remove(stunned);
            found.add(1);
        });
        one_thread::flecs("add, remove", world, vec![mark, unmark], move |_| total.get())
    }
}
