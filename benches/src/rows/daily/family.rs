//! Writing every health, and then visiting the 1% that are at zero. They are different ones in each frame.

use crate::data::{Bounty, Health, fighters, wear_down};
use crate::race::Entrant;
use crate::race::Library::Plain;

pub const FIGHTERS: usize = 100_000;

fn is_dying(health: &Health) -> bool {
    health.0 <= 0.0
}

fn bounties_of_dying<'a>(fighters: impl Iterator<Item = (&'a Health, &'a Bounty)>) -> u64 {
    fighters.filter(|(health, _)| is_dying(health)).map(|(_, bounty)| u64::from(bounty.0)).sum()
}

pub fn entrants() -> Vec<Entrant> {
    vec![
        ours::entrant(),
        plain(),
        bevy::by_entity(),
        bevy::by_slice(),
        #[cfg(feature = "flecs")]
        flecs::entrant(),
    ]
}

fn plain() -> Entrant {
    let (mut healths, bounties): (Vec<_>, Vec<_>) = fighters(FIGHTERS).into_iter().unzip();
    let frame = move |total: &mut u64| {
        healths.iter_mut().for_each(wear_down);
        *total += bounties_of_dying(healths.iter().zip(&bounties));
    };
    Plain.enter("a scan", 0, frame, |total| *total)
}

mod ours {
    use ecs_core::prelude::*;

    use super::{Bounty, Entrant, FIGHTERS, Health, fighters, is_dying, wear_down};
    use crate::rows::resources::{Total, our_total};
    use crate::rows::{filled, one_thread};

    #[derive(Family)]
    #[family(filter = |health: &Health| is_dying(health))]
    struct Dying;

    #[system]
    fn wear(health: &mut Health) {
        wear_down(health);
    }

    #[system(after = wear, filter = In<Dying>)]
    fn collect(bounty: &Bounty, mut total: ResMut<Total>) {
        total.0 += u64::from(bounty.0);
    }

    pub fn entrant() -> Entrant {
        let world = filled(|world: &mut World| world.spawn_batch(fighters(FIGHTERS)));
        one_thread::ours::<(wear, collect)>("In", world, our_total)
    }
}

mod bevy {
    use bevy_ecs::prelude::*;

    use super::{Bounty, Entrant, FIGHTERS, Health, bounties_of_dying, fighters, wear_down};
    use crate::rows::resources::{Total, bevy_total};
    use crate::rows::{filled, one_thread};

    fn wear(mut healths: Query<&mut Health>) {
        healths.iter_mut().for_each(|mut health| wear_down(&mut health));
    }

    fn collect(fighters: Query<(&Health, &Bounty)>, mut total: ResMut<Total>) {
        total.0 += bounties_of_dying(fighters.iter());
    }

    fn wear_slices(mut healths: Query<&mut Health>) {
        for mut column in healths.contiguous_iter_mut().unwrap() {
            column.bypass_change_detection().iter_mut().for_each(wear_down);
        }
    }

    fn collect_slices(fighters: Query<(&Health, &Bounty)>, mut total: ResMut<Total>) {
        for (healths, bounties) in fighters.contiguous_iter().unwrap() {
            total.0 += bounties_of_dying(healths.iter().zip(bounties));
        }
    }

    fn world() -> World {
        filled(|world: &mut World| drop(world.spawn_batch(fighters(FIGHTERS))))
    }

    pub fn by_entity() -> Entrant {
        one_thread::bevy("a scan", world(), (wear, collect).chain(), bevy_total)
    }

    pub fn by_slice() -> Entrant {
        one_thread::bevy(
            "a scan of slices, no change detection",
            world(),
            (wear_slices, collect_slices).chain(),
            bevy_total,
        )
    }
}

#[cfg(feature = "flecs")]
mod flecs {
    use super::{Bounty, Entrant, FIGHTERS, Health, bounties_of_dying, fighters, wear_down};
    use crate::flecs::*;
    use crate::rows::one_thread;

    pub fn entrant() -> Entrant {
        let world = World::new();
        let (healths, bounties): (Vec<_>, Vec<_>) = fighters(FIGHTERS).into_iter().unzip();
        world.entity_bulk(FIGHTERS as u32).set(&healths).set(&bounties).build();
        let total = SharedTotal::default();
        let collected = total.clone();
        let wear = **world.system::<&mut Health>().each(wear_down);
        let collect = **world.system::<(&Health, &Bounty)>().run(move |mut table| {
            while table.next() {
                let (healths, bounties) = (table.field::<Health>(0), table.field::<Bounty>(1));
                collected.add(bounties_of_dying(healths.as_slice().iter().zip(bounties.as_slice())));
            }
        });
        one_thread::flecs("a scan", world, vec![wear, collect], move |_| total.get())
    }
}
