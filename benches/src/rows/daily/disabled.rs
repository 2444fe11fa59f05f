//! Moving entities, of which a random tenth are switched off.

use crate::data::{mover, plain_positions, shuffled};
use crate::race::Entrant;
use crate::race::Library::Plain;
use crate::rows::dt;
use crate::rows::iterate::integrate;

pub const MOVERS: usize = 100_000;

fn random_tenth<Id>(ids: impl IntoIterator<Item = Id>) -> Vec<Id> {
    let mut ids = shuffled(ids.into_iter().collect());
    ids.truncate(MOVERS / 10);
    ids
}

pub fn entrants() -> Vec<Entrant> {
    vec![
        ours(),
        plain(),
        bevy::by_entity(),
        bevy::by_slice(),
        #[cfg(feature = "flecs")]
        flecs::toggled(),
        #[cfg(feature = "flecs")]
        flecs::marked(),
    ]
}

fn ours() -> Entrant {
    use crate::data::{Velocity, our_positions};
    use crate::rows::iterate::integrate_system;

    let mut world = ecs_core::World::new();
    for entity in random_tenth(world.spawn_batch((0..MOVERS).map(mover))) {
        world.disable::<Velocity>(entity).unwrap();
    }
    crate::rows::one_thread::ours::<integrate_system>("disable", world, |world| our_positions(world))
}

fn plain() -> Entrant {
    let (positions, velocities): (Vec<_>, Vec<_>) = (0..MOVERS).map(mover).unzip();
    let mut enabled = vec![0_u64; MOVERS.div_ceil(64)];
    for index in 0..MOVERS {
        enabled[index / 64] |= 1 << (index % 64);
    }
    for index in random_tenth(0..MOVERS) {
        enabled[index / 64] &= !(1 << (index % 64));
    }
    let frame = move |positions: &mut Vec<_>| {
        let dt = dt();
        for (block, mut bits) in enabled.iter().copied().enumerate() {
            while bits != 0 {
                let index = block * 64 + bits.trailing_zeros() as usize;
                integrate(&mut positions[index], &velocities[index], dt);
                bits &= bits - 1;
            }
        }
    };
    Plain.enter("a bit for each", positions, frame, |positions| plain_positions(positions))
}

mod bevy {
    use bevy_ecs::prelude::*;

    use super::{Entrant, MOVERS, dt, integrate, mover, random_tenth};
    use crate::data::{Position, Velocity, bevy_positions};
    use crate::rows::one_thread;

    #[derive(Component)]
    struct Off;

    fn advance(mut movers: Query<(&mut Position, &Velocity), Without<Off>>) {
        let dt = dt();
        movers.iter_mut().for_each(|(mut position, velocity)| integrate(&mut position, velocity, dt));
    }

    fn advance_slices(mut movers: Query<(&mut Position, &Velocity), Without<Off>>) {
        let dt = dt();
        for (mut positions, velocities) in movers.contiguous_iter_mut().unwrap() {
            for (position, velocity) in positions.bypass_change_detection().iter_mut().zip(velocities) {
                integrate(position, velocity, dt);
            }
        }
    }

    fn world() -> World {
        let mut world = World::new();
        for entity in random_tenth(world.spawn_batch((0..MOVERS).map(mover))) {
            world.entity_mut(entity).insert(Off);
        }
        world
    }

    pub fn by_entity() -> Entrant {
        one_thread::bevy("a marker, for_each", world(), advance, bevy_positions)
    }

    pub fn by_slice() -> Entrant {
        one_thread::bevy("a marker, slices, no change detection", world(), advance_slices, bevy_positions)
    }
}

#[cfg(feature = "flecs")]
mod flecs {
    use super::{Entrant, MOVERS, dt, integrate, random_tenth};
    use crate::data::{Position, Velocity};
    use crate::flecs::*;
    use crate::rows::one_thread;

    /// `switch_off` gets each entity of the tenth, and a marker that the system leaves out.
    fn entrant(api: &'static str, world: World, switch_off: impl Fn(flecs_ecs::core::EntityView, Entity)) -> Entrant {
        let off = *world.entity();
        for entity in random_tenth(spawn_movers(&world, MOVERS)) {
            switch_off(world.entity_from_id(entity), off);
        }
        let dt = dt();
        let advance = **world
            .system::<(&mut Position, &Velocity)>()
            .without(off)
            .each(move |(position, velocity)| integrate(position, velocity, dt));
        one_thread::flecs(api, world, vec![advance], positions)
    }

    pub fn toggled() -> Entrant {
        let world = World::new();
        let velocity = *world.component::<Velocity>().add_trait::<CanToggle>();
        entrant("disable", world, |entity, _| _ = entity.disable(velocity))
    }

    pub fn marked() -> Entrant {
        entrant("a marker", World::new(), |entity, off| _ = entity.add(off))
    }
}
