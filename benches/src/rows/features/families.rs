//! Every health is written each frame, and then systems visit the members of families. By hand, each system scans.

use ecs_core::prelude::*;

use crate::data::{Bounty, Health, fighters, wear_down};
use crate::race::Entrant;
use crate::rows::filled;
use crate::rows::one_thread::{by_hand, ours};
use crate::rows::resources::{Total, our_total};

#[system]
fn wear(health: &mut Health) {
    wear_down(health);
}

#[system(after = wear)]
fn visit<F: Family>(mut members: Query<&Bounty, In<F>>, mut total: ResMut<Total>) {
    let mut sum = 0;
    members.for_each(|bounty| sum += u64::from(bounty.0));
    total.0 += sum;
}

/// What a scan adds to the total for one entity.
fn bounty_if(is_member: bool, bounty: &Bounty) -> u64 {
    if is_member { u64::from(bounty.0) } else { 0 }
}

fn is_between(health: &Health, lowest: u8, highest: u8) -> bool {
    (f32::from(lowest)..=f32::from(highest)).contains(&health.0)
}

#[derive(Family)]
#[family(filter = |health: &Health| is_between(health, 0, 0))]
struct Dying;

#[derive(Family)]
#[family(filter = |health: &Health| is_between(health, 1, 5))]
struct Fleeing;

#[derive(Family)]
#[family(filter = |health: &Health| is_between(health, 1, 20))]
struct Wounded;

#[derive(Family)]
#[family(filter = |health: &Health| is_between(health, 90, 99))]
struct Fresh;

#[system(after = wear)]
fn scan<const LOWEST: u8, const HIGHEST: u8>(mut fighters: Query<(&Health, &Bounty)>, mut total: ResMut<Total>) {
    let mut sum = 0;
    fighters.for_each(|(health, bounty)| sum += bounty_if(is_between(health, LOWEST, HIGHEST), bounty));
    total.0 += sum;
}

/// Four families on one component, which hold 1%, 5%, 20% and 10% of the entities.
pub fn several(count: usize) -> Vec<Entrant> {
    type Visits = (wear, visit<Dying>, visit<Fleeing>, visit<Wounded>, visit<Fresh>);
    type Scans = (wear, scan<0, 0>, scan<1, 5>, scan<1, 20>, scan<90, 99>);
    let world = || filled(|world: &mut World| world.spawn_batch(fighters(count)));
    vec![ours::<Visits>("In", world(), our_total), by_hand::<Scans>("a scan for each", world(), our_total)]
}

#[derive(Component)]
struct Soldier;

#[derive(Component)]
struct Alien;

#[derive(Family)]
#[family(any(Soldier, Alien), filter = |health: &Health| is_between(health, 0, 0))]
struct Casualty;

type Combatant = Or<(With<Soldier>, With<Alien>)>;

#[system(after = wear)]
fn scan_casualties(mut fighters: Query<(&Health, &Bounty), Combatant>, mut total: ResMut<Total>) {
    let mut sum = 0;
    fighters.for_each(|(health, bounty)| sum += bounty_if(is_between(health, 0, 0), bounty));
    total.0 += sum;
}

/// A third are soldiers, a third aliens, and a third neither.
pub fn with_any(count: usize) -> Vec<Entrant> {
    let world = || {
        let mut world = World::new();
        for (index, fighter) in fighters(count).into_iter().enumerate() {
            match index % 3 {
                0 => world.spawn((fighter, Soldier)),
                1 => world.spawn((fighter, Alien)),
                _ => world.spawn(fighter),
            };
        }
        world
    };
    vec![
        ours::<(wear, visit<Casualty>)>("In", world(), our_total),
        by_hand::<(wear, scan_casualties)>("a scan, with Or", world(), our_total),
    ]
}

#[derive(Component)]
struct Shield(f32);

#[derive(Component)]
struct Threat(f32);

fn is_doomed(health: &Health, shield: &Shield, threat: &Threat) -> bool {
    health.0 + shield.0 < threat.0
}

#[derive(Family)]
#[family(filter = |health: &Health, shield: &Shield, threat: &Threat| is_doomed(health, shield, threat))]
struct Doomed;

#[system(after = wear)]
fn scan_doomed(mut fighters: Query<(&Health, &Shield, &Threat, &Bounty)>, mut total: ResMut<Total>) {
    let mut sum = 0;
    fighters.for_each(|(health, shield, threat, bounty)| sum += bounty_if(is_doomed(health, shield, threat), bounty));
    total.0 += sum;
}

/// One filter reads three components, and about 2% pass it.
pub fn with_joint_filter(count: usize) -> Vec<Entrant> {
    let equip = |(index, fighter)| (fighter, Shield((index % 3) as f32), Threat((index % 7) as f32));
    let world = || filled(|world: &mut World| world.spawn_batch((0..count).zip(fighters(count)).map(equip)));
    vec![
        ours::<(wear, visit<Doomed>)>("In", world(), our_total),
        by_hand::<(wear, scan_doomed)>("a scan", world(), our_total),
    ]
}
