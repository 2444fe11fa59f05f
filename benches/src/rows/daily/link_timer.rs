//! Writing one field of a component whose other field is a link. The peers keep a plain id, which nothing follows.

use crate::race::Entrant;
use crate::race::Library::Plain;

pub const TURRETS: usize = 100_000;
const TARGETS: usize = 1_000;

/// Every other turret has a target.
fn aims<Id: Copy>(targets: &[Id]) -> impl ExactSizeIterator<Item = Option<Id>> {
    (0..TURRETS).map(|index| (index % 2 == 0).then(|| targets[index / 2 % TARGETS]))
}

/// What one turret adds to the checksum.
fn score<Id>(timer: u32, target: Option<Id>) -> u64 {
    u64::from(timer) + u64::from(target.is_some())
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
    let targets = vec![ecs_core::Entity::DANGLING; TARGETS];
    let turrets: Vec<_> = aims(&targets).map(|target| (0, target)).collect();
    Plain.enter(
        "a loop",
        turrets,
        |turrets| turrets.iter_mut().for_each(|(timer, _)| *timer += 1),
        |turrets| turrets.iter().map(|&(timer, target)| score(timer, target)).sum(),
    )
}

mod ours {
    use ecs_core::prelude::*;

    use super::{Entrant, TARGETS, aims, score};
    use crate::rows::one_thread;

    #[derive(Component)]
    struct Turret {
        timer: u32,
        #[entity_link]
        target: Option<Entity>,
    }

    #[system]
    fn tick(turret: &mut Turret) {
        turret.timer += 1;
    }

    pub fn entrant() -> Entrant {
        let mut world = World::new();
        let targets: Vec<_> = (0..TARGETS).map(|_| world.spawn(())).collect();
        world.spawn_batch(aims(&targets).map(|target| Turret { timer: 0, target }));
        one_thread::ours::<tick>("#[entity_link]", world, |world| {
            world.query::<&Turret>().iter().map(|turret| score(turret.timer, turret.target)).sum()
        })
    }
}

mod bevy {
    use bevy_ecs::prelude::*;

    use super::{Entrant, TARGETS, aims, score};
    use crate::rows::one_thread;

    #[derive(Component)]
    struct Turret {
        timer: u32,
        target: Option<Entity>,
    }

    fn tick(mut turrets: Query<&mut Turret>) {
        turrets.iter_mut().for_each(|mut turret| turret.timer += 1);
    }

    fn tick_slices(mut turrets: Query<&mut Turret>) {
        for mut column in turrets.contiguous_iter_mut().unwrap() {
            column.bypass_change_detection().iter_mut().for_each(|turret| turret.timer += 1);
        }
    }

    fn world() -> World {
        let mut world = World::new();
        let targets: Vec<_> = (0..TARGETS).map(|_| world.spawn_empty().id()).collect();
        world.spawn_batch(aims(&targets).map(|target| Turret { timer: 0, target }));
        world
    }

    fn checksum(world: &mut World) -> u64 {
        world.query::<&Turret>().iter(world).map(|turret| score(turret.timer, turret.target)).sum()
    }

    pub fn by_entity() -> Entrant {
        one_thread::bevy("for_each", world(), tick, checksum)
    }

    pub fn by_slice() -> Entrant {
        one_thread::bevy("slices, no change detection", world(), tick_slices, checksum)
    }
}

#[cfg(feature = "flecs")]
mod flecs {
    use super::{Entrant, TARGETS, TURRETS, aims, score};
    use crate::flecs::*;
    use crate::rows::one_thread;

    #[derive(Clone, Copy, flecs_ecs::macros::Component)]
    struct Turret {
        timer: u32,
        target: Option<Entity>,
    }

    pub fn entrant() -> Entrant {
        let world = World::new();
        let targets: Vec<_> = (0..TARGETS).map(|_| *world.entity()).collect();
        let turrets: Vec<_> = aims(&targets).map(|target| Turret { timer: 0, target }).collect();
        world.entity_bulk(TURRETS as u32).set(&turrets).build();
        let tick = **world.system::<&mut Turret>().each(|turret| turret.timer += 1);
        one_thread::flecs("each", world, vec![tick], |world| {
            all::<Turret>(world).iter().map(|turret| score(turret.timer, turret.target)).sum()
        })
    }
}
