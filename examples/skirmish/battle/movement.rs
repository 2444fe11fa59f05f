//! Where units go. Each plans alone, on any thread, and then they step in turn.

use std::collections::VecDeque;

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use super::Fight;
use super::field::Field;
use super::position::{Position, TILES, WIDTH};
use super::targeting::{Enemy, Order, choose_target};
use super::units::Side;
use super::weapons::{Weapon, Wielded};
use super::wounds::Wounded;

/// A unit's taste in tiles. `zeal` and `caution` are in steps that it would walk for a thing.
#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Tactics {
    /// Frames for one step.
    pub pace: u8,
    /// For a clear shot.
    pub zeal: u8,
    /// For cover.
    pub caution: u8,
    /// It backs away from a target that is nearer than this.
    pub spacing: u8,
}

#[derive(Component, Clone, Debug, Default, Serialize, Deserialize)]
pub struct Legs {
    rest: u16,
    next: Option<Position>,
}

#[derive(QueryData)]
pub struct Planner<'a> {
    legs: &'a mut Legs,
    position: &'a Position,
    tactics: &'a Tactics,
    enemy: Option<Via<Enemy, &'a Position, With<Side>>>,
    weapon: Option<Via<Wielded, &'a Weapon>>,
    order: Option<&'a Order>,
}

#[system(stage = Fight, after = choose_target, parallel)]
pub fn plan(unit: Planner, units: Query<&Position, With<Side>>, field: Res<Field>) {
    if unit.legs.rest > 0 {
        return;
    }
    let Tactics { zeal, caution, spacing, .. } = *unit.tactics;
    let worth = |steps: u8, has_it: bool| if has_it { f32::from(steps) } else { 0.0 };

    let appeal = |tile: Position| match (unit.order, unit.enemy.as_deref()) {
        (Some(&Order::Hold(post)), _) => -100.0 * tile.distance(post),
        (order, Some(&&enemy)) => {
            let zeal = if order.is_some() { u8::MAX } else { zeal };
            let has_shot = unit.weapon.as_ref().is_some_and(|weapon| weapon.reaches(tile, enemy, &field));
            let distance = tile.distance(enemy);
            let pull = if has_shot { 0.0 } else { distance * f32::from(zeal) / 50.0 };
            let crowding = 2.0 * (f32::from(spacing) - distance).max(0.0);
            worth(zeal, has_shot) + worth(caution, field.shelter(tile, enemy).is_some()) - pull - crowding
        }
        // The next wave will come from the east.
        (_, None) => worth(caution, field.shelter(tile, tile.offset(WIDTH, 0)).is_some()),
    };
    unit.legs.next = first_step(*unit.position, &field, units.iter().copied(), appeal);
}

/// Searches outwards for the tile whose appeal most exceeds the walk to it. `None` is to stay.
fn first_step(
    start: Position,
    field: &Field,
    occupied: impl Iterator<Item = Position>,
    appeal: impl Fn(Position) -> f32,
) -> Option<Position> {
    let mut closed = [false; TILES];
    occupied.filter_map(Position::index).for_each(|index| closed[index] = true);
    let mut frontier = VecDeque::from([(start, None, 0.0)]);
    let mut best = (f32::MIN, None);

    while let Some((tile, first, steps)) = frontier.pop_front() {
        let score = appeal(tile) - steps;
        if score > best.0 {
            best = (score, first);
        }
        for next in tile.neighbours() {
            let Some(index) = next.index().filter(|&index| !closed[index]) else { continue };
            // The last two keep a diagonal step from cutting a corner.
            if [next, Position { x: tile.x, ..next }, Position { y: tile.y, ..next }].iter().all(|&t| field.is_open(t))
            {
                closed[index] = true;
                frontier.push_back((next, first.or(Some(next)), steps + tile.distance(next)));
            }
        }
    }
    best.1
}

#[system(stage = Fight, after = plan)]
pub fn walk(mut units: Query<(Entity, &mut Position, &mut Legs, &Tactics)>, wounded: Members<Wounded>) {
    let mut taken: Vec<Position> = units.iter().map(|(_, position, ..)| *position).collect();
    for (unit, position, legs, tactics) in &mut units {
        if legs.rest > 0 {
            legs.rest -= 1;
            continue;
        }
        // Two may have planned for one tile.
        if let Some(next) = legs.next.take().filter(|next| !taken.contains(next)) {
            taken.push(next);
            *position = next;
        }
        let pace = u16::from(tactics.pace);
        legs.rest = if wounded.contains(unit) { pace + pace / 2 } else { pace };
    }
}
