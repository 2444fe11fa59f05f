//! Each frame 1% of the fighters are struck by id, and the bounty of each that falls is paid once.

use ecs_core::prelude::*;

use super::with_roster;
use crate::data::{Bounty, Health, fighters};
use crate::race::Entrant;
use crate::rows::one_thread::{by_hand, ours};
use crate::rows::resources::{Roster, Total, our_total};

fn has_fallen(health: &Health) -> bool {
    health.0 <= 0.0
}

/// One who has fallen gets up again, so that about a quarter of the blows fell somebody for as long as the row runs.
fn strike_or_revive(health: &mut Health) {
    health.0 = if has_fallen(health) { 99.0 } else { health.0 - 40.0 };
}

#[derive(Family)]
#[family(filter = |health: &Health| has_fallen(health))]
struct Fallen;

#[system]
fn strike(mut roster: ResMut<Roster<Entity>>, mut healths: Query<&mut Health>) {
    for &mut fighter in roster.pick_one_percent() {
        strike_or_revive(healths.get_mut(fighter).unwrap());
    }
}

#[observer]
fn pay(event: &OnEnter<Fallen>, bounties: Query<&Bounty>, mut total: ResMut<Total>) {
    total.0 += u64::from(bounties.get(event.entity).unwrap().0);
}

#[system]
fn strike_and_pay(
    mut roster: ResMut<Roster<Entity>>,
    mut fighters: Query<(&mut Health, &Bounty)>,
    mut total: ResMut<Total>,
) {
    for &mut fighter in roster.pick_one_percent() {
        let (health, bounty) = fighters.get_mut(fighter).unwrap();
        let was_standing = !has_fallen(health);
        strike_or_revive(health);
        if was_standing && has_fallen(health) {
            total.0 += u64::from(bounty.0);
        }
    }
}

fn checksum(world: &mut World) -> u64 {
    // The observer hears of the last frame's writes at the next sync.
    world.update().unwrap();
    our_total(world)
}

pub fn entrants(count: usize) -> Vec<Entrant> {
    let world = || with_roster(World::new(), fighters(count));
    vec![
        ours::<(strike, pay)>("OnEnter", world(), checksum),
        by_hand::<strike_and_pay>("at each write", world(), checksum),
    ]
}
