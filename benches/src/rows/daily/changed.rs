//! Writing 1% of the entities by id, and then visiting those that have changed.
//!
//! The tanks start empty, so it makes no difference to the total whether a library counts a spawn as a change.

use crate::race::Entrant;

pub const TANKS: usize = 100_000;

pub fn entrants() -> Vec<Entrant> {
    vec![
        ours::entrant(),
        bevy::entrant(),
        #[cfg(feature = "flecs")]
        flecs::entrant(),
    ]
}

mod ours {
    use ecs_core::prelude::*;

    use super::{Entrant, TANKS};
    use crate::rows::one_thread;
    use crate::rows::resources::{Roster, Total, our_total};

    #[derive(Component)]
    #[component(tracked)]
    struct Fuel(u32);

    #[system]
    fn refuel(mut roster: ResMut<Roster<Entity>>, mut tanks: Query<&mut Fuel>) {
        for &mut tank in roster.pick_one_percent() {
            tanks.get_mut(tank).unwrap().0 += 1;
        }
    }

    #[system(after = refuel, filter = Changed<Fuel>)]
    fn gauge(fuel: &Fuel, mut total: ResMut<Total>) {
        total.0 += u64::from(fuel.0);
    }

    pub fn entrant() -> Entrant {
        let mut world = World::new();
        let roster = Roster::new(world.spawn_batch((0..TANKS).map(|_| Fuel(0))));
        world.insert_resource(roster);
        one_thread::ours::<(refuel, gauge)>("Changed", world, our_total)
    }
}

mod bevy {
    use bevy_ecs::prelude::*;

    use super::{Entrant, TANKS};
    use crate::rows::one_thread;
    use crate::rows::resources::{Roster, Total, bevy_total};

    #[derive(Component)]
    struct Fuel(u32);

    fn refuel(mut roster: ResMut<Roster<Entity>>, mut tanks: Query<&mut Fuel>) {
        for &mut tank in roster.pick_one_percent() {
            tanks.get_mut(tank).unwrap().0 += 1;
        }
    }

    fn gauge(tanks: Query<&Fuel, Changed<Fuel>>, mut total: ResMut<Total>) {
        total.0 += tanks.iter().map(|fuel| u64::from(fuel.0)).sum::<u64>();
    }

    pub fn entrant() -> Entrant {
        let mut world = World::new();
        let roster = Roster::new(world.spawn_batch((0..TANKS).map(|_| Fuel(0))));
        world.insert_resource(roster);
        one_thread::bevy("Changed", world, (refuel, gauge).chain(), bevy_total)
    }
}

/// flecs tracks changes by the table, so it takes an observer to learn which entities were written.
#[cfg(feature = "flecs")]
mod flecs {
    use super::{Entrant, TANKS};
    use crate::flecs::*;
    use crate::rows::one_thread;
    use crate::rows::resources::Roster;

    #[derive(Clone, Copy, flecs_ecs::macros::Component)]
    struct Fuel(u32);

    pub fn entrant() -> Entrant {
        let world = World::new();
        let mut roster = Roster::new(world.entity_bulk(TANKS as u32).set(&vec![Fuel(0); TANKS]).build());
        let fuel_id = *world.component::<Fuel>().entity;
        let total = SharedTotal::default();
        let observed = total.clone();
        world.observer::<OnSet, &Fuel>().each(move |fuel| observed.add(u64::from(fuel.0)));
        let refuel = task(&world, move |world| {
            for &mut tank in roster.pick_one_percent() {
                let tank = world.entity_from_id(tank);
                tank.get::<&mut Fuel>(|fuel| fuel.0 += 1);
                tank.modified(fuel_id);
            }
        });
        one_thread::flecs("modified, to an observer", world, vec![refuel], move |_| total.get())
    }
}
