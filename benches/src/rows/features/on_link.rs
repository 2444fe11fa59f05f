//! Each frame 1% of the hunters pick another target, and every target keeps a count of those that aim at it.

use ecs_core::prelude::*;

use super::with_roster;
use crate::race::Entrant;
use crate::rows::one_thread::{by_hand, ours};
use crate::rows::resources::Roster;

const HUNTERS_A_TARGET: usize = 10;

#[derive(Component)]
struct Hunters(usize);

#[derive(Resource)]
struct Targets {
    #[entity_link(skip)]
    ids: Vec<Entity>,
    last_picked: usize,
}

impl Targets {
    /// Strides through the targets by a prime, so that each gets its turn and neighbours do not follow each other.
    fn pick(&mut self) -> Entity {
        self.last_picked = (self.last_picked + 337) % self.ids.len();
        self.ids[self.last_picked]
    }
}

fn move_hunter(counts: &mut Query<&mut Hunters>, old: Entity, new: Entity) {
    counts.get_mut(old).unwrap().0 -= 1;
    counts.get_mut(new).unwrap().0 += 1;
}

#[derive(Component)]
struct Aim(#[entity_link] Entity);

#[system]
fn retarget(mut roster: ResMut<Roster<Entity>>, mut targets: ResMut<Targets>, mut aims: Query<&mut Aim>) {
    for &mut hunter in roster.pick_one_percent() {
        aims.get_mut(hunter).unwrap().0 = targets.pick();
    }
}

#[observer]
fn recount(event: &OnLink<Aim>, mut counts: Query<&mut Hunters>) {
    if let LinkChange::Changed { old, new } = event.change {
        move_hunter(&mut counts, old, new);
    }
}

#[derive(Component)]
struct PlainAim(#[entity_link(skip)] Entity);

#[system]
fn retarget_and_recount(
    mut roster: ResMut<Roster<Entity>>,
    mut targets: ResMut<Targets>,
    mut aims: Query<&mut PlainAim>,
    mut counts: Query<&mut Hunters>,
) {
    for &mut hunter in roster.pick_one_percent() {
        let new = targets.pick();
        let old = std::mem::replace(&mut aims.get_mut(hunter).unwrap().0, new);
        move_hunter(&mut counts, old, new);
    }
}

fn world<A: Spawnable>(count: usize, aim: fn(Entity) -> A) -> World {
    let mut world = World::new();
    let ids: Vec<_> = world.spawn_batch((0..count / HUNTERS_A_TARGET).map(|_| Hunters(HUNTERS_A_TARGET))).collect();
    let mut world = with_roster(world, (0..count).map(|index| aim(ids[index % ids.len()])));
    world.insert_resource(Targets { ids, last_picked: 0 });
    world
}

fn checksum(world: &mut World) -> u64 {
    // The observer hears of the last frame's writes at the next sync.
    world.update().unwrap();
    // Weighted by the target's place, since the plain sum never changes.
    world.query::<&Hunters>().iter().zip(1..).map(|(hunters, place)| hunters.0 as u64 * place).sum()
}

pub fn entrants(count: usize) -> Vec<Entrant> {
    vec![
        ours::<(retarget, recount)>("OnLink", world(count, Aim), checksum),
        by_hand::<retarget_and_recount>("at each write", world(count, PlainAim), checksum),
    ]
}
