//! Each frame despawns the movers of the frame before, and spawns as many again, with a command for each spawn.
//!
//! With an observer, the total counts the movers that it heard of.

use crate::race::Entrant;

pub const MOVERS: usize = 10_000;

pub fn observed() -> Vec<Entrant> {
    entrants(true)
}

pub fn unobserved() -> Vec<Entrant> {
    entrants(false)
}

fn entrants(is_observed: bool) -> Vec<Entrant> {
    vec![
        ours::entrant(is_observed),
        bevy::singly(is_observed),
        bevy::all_at_once(is_observed),
        #[cfg(feature = "flecs")]
        flecs::singly(is_observed),
        #[cfg(feature = "flecs")]
        flecs::all_at_once(is_observed),
    ]
}

mod ours {
    use ecs_core::prelude::*;

    use super::{Entrant, MOVERS};
    use crate::data::{Position, mover, our_positions};
    use crate::rows::one_thread;
    use crate::rows::resources::{Total, our_total};

    #[system(filter = With<Position>)]
    fn despawn(entity: Entity, mut commands: Commands) {
        commands.despawn(entity);
    }

    #[system]
    fn spawn(mut commands: Commands) {
        for index in 0..MOVERS {
            commands.spawn(mover(index));
        }
    }

    #[observer]
    fn count(_event: &OnAdd<Position>, mut total: ResMut<Total>) {
        total.0 += 1;
    }

    pub fn entrant(is_observed: bool) -> Entrant {
        let mut world = World::new();
        if is_observed {
            world.observe::<count>();
        }
        one_thread::ours::<(despawn, spawn)>("Commands", world, |world| our_positions(world) + our_total(world))
    }
}

mod bevy {
    use bevy_ecs::prelude::*;

    use super::{Entrant, MOVERS};
    use crate::data::{Position, bevy_positions, mover};
    use crate::rows::one_thread;
    use crate::rows::resources::{Total, bevy_total};

    fn despawn(movers: Query<Entity, With<Position>>, mut commands: Commands) {
        movers.iter().for_each(|entity| commands.entity(entity).despawn());
    }

    fn despawn_all(mut commands: Commands) {
        commands.despawn_all::<With<Position>>();
    }

    fn spawn(mut commands: Commands) {
        for index in 0..MOVERS {
            commands.spawn(mover(index));
        }
    }

    fn count(_event: On<Add<Position>>, mut total: ResMut<Total>) {
        total.0 += 1;
    }

    fn world(is_observed: bool) -> World {
        let mut world = World::new();
        if is_observed {
            world.add_observer(count);
        }
        world
    }

    fn checksum(world: &mut World) -> u64 {
        bevy_positions(world) + bevy_total(world)
    }

    pub fn singly(is_observed: bool) -> Entrant {
        one_thread::bevy("despawn", world(is_observed), (despawn, spawn).chain_ignore_deferred(), checksum)
    }

    pub fn all_at_once(is_observed: bool) -> Entrant {
        one_thread::bevy("despawn_all", world(is_observed), (despawn_all, spawn).chain_ignore_deferred(), checksum)
    }
}

#[cfg(feature = "flecs")]
mod flecs {
    use super::{Entrant, MOVERS};
    use crate::data::{Position, Velocity, mover};
    use crate::flecs::*;
    use crate::rows::one_thread;

    /// `add_despawn` gets the id of `Position`, and gives the system that despawns whatever has one.
    fn entrant(api: &'static str, is_observed: bool, add_despawn: fn(&World, Entity) -> Entity) -> Entrant {
        let world = crate::flecs::world!(Position, Velocity);
        let position_id = *world.component::<Position>().entity;
        let total = SharedTotal::default();
        if is_observed {
            let observed = total.clone();
            world.observer::<OnAdd, ()>().with(position_id).each(move |()| observed.add(1));
        }
        let despawn = add_despawn(&world, position_id);
        let spawn = task(&world, |world| {
            for (position, velocity) in (0..MOVERS).map(mover) {
                world.entity().set(position).set(velocity);
            }
        });
        one_thread::flecs(api, world, vec![despawn, spawn], move |world| positions(world) + total.get())
    }

    pub fn singly(is_observed: bool) -> Entrant {
        entrant("destruct", is_observed, |world, position_id| {
            **world.system::<()>().with(position_id).each_entity(|entity, ()| entity.destruct())
        })
    }

    pub fn all_at_once(is_observed: bool) -> Entrant {
        entrant("delete_entities_with", is_observed, |world, position_id| {
            task(world, move |world| world.delete_entities_with(position_id))
        })
    }
}
