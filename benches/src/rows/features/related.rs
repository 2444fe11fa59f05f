//! Reaching related entities and components: ancestors, groups, traits, events that bubble, and pools.

use std::collections::BTreeMap;

use ecs_core::prelude::*;

use super::with_roster;
use crate::data::{Bounty, Position, Velocity, mover, our_positions};
use crate::race::Entrant;
use crate::rows::one_thread::{by_hand, ours};
use crate::rows::resources::{Roster, Total, our_total};

#[derive(Component)]
struct Tax(u32);

/// A tree with four children to a parent. The root and every hundredth node have a `Tax`.
fn tree(count: usize) -> World {
    let mut world = World::new();
    let mut nodes = vec![world.spawn((Bounty(0), Tax(1)))];
    for number in 1..count {
        nodes.push(world.spawn((Bounty(number as u32), ChildOf(nodes[(number - 1) / 4]))));
        if number % 100 == 0 {
            world.insert(nodes[number], Tax(number as u32)).unwrap();
        }
    }
    world.insert_resource(Roster::new(nodes));
    world
}

#[system]
fn inherit(tax: Nearest<ChildOf, &Tax>, mut total: ResMut<Total>) {
    total.0 += u64::from(tax.0);
}

#[system]
fn climb(parent: &ChildOf, parents: Query<&ChildOf>, taxes: Query<&Tax>, mut total: ResMut<Total>) {
    let mut ancestors = std::iter::successors(Some(parent.0), |&child| Some(parents.get(child).ok()?.0));
    total.0 += ancestors.find_map(|ancestor| taxes.get(ancestor).ok()).map_or(0, |tax| u64::from(tax.0));
}

pub fn nearest(count: usize) -> Vec<Entrant> {
    vec![ours::<inherit>("Nearest", tree(count), our_total), by_hand::<climb>("a loop of get", tree(count), our_total)]
}

#[system]
fn richest_of_each(all: Query<&Bounty>, mut total: ResMut<Total>) {
    total.0 +=
        all.groups::<ChildOf>().filter_map(|(_, siblings)| siblings.map(|it| u64::from(it.0)).max()).sum::<u64>();
}

#[system]
fn richest_by_map(all: Query<(&Bounty, &ChildOf)>, mut total: ResMut<Total>) {
    let mut groups: BTreeMap<Entity, Vec<&Bounty>> = BTreeMap::new();
    all.iter().for_each(|(bounty, parent)| groups.entry(parent.0).or_default().push(bounty));
    total.0 += groups.values().filter_map(|siblings| siblings.iter().map(|it| u64::from(it.0)).max()).sum::<u64>();
}

pub fn groups(count: usize) -> Vec<Entrant> {
    vec![
        ours::<richest_of_each>("groups", tree(count), our_total),
        by_hand::<richest_by_map>("a map of lists", tree(count), our_total),
    ]
}

#[derive(Event)]
#[event(bubbles = ChildOf)]
struct Levy(u32);

#[behaviour]
impl Tax {
    #[observer]
    fn collect(&self, levy: &Targeted<Levy>, mut total: ResMut<Total>) {
        total.0 += u64::from(self.0 + levy.0);
        levy.stop();
    }
}

#[system]
fn levy(mut roster: ResMut<Roster<Entity>>, mut commands: Commands) {
    roster.pick_one_percent().iter().for_each(|&entity| commands.trigger_on(entity, Levy(1)));
}

#[system]
fn levy_by_hand(
    mut roster: ResMut<Roster<Entity>>,
    parents: Query<&ChildOf>,
    taxes: Query<&Tax>,
    mut total: ResMut<Total>,
) {
    for &mut entity in roster.pick_one_percent() {
        let mut path = std::iter::successors(Some(entity), |&child| Some(parents.get(child).ok()?.0));
        total.0 += path.find_map(|stop| taxes.get(stop).ok()).map_or(0, |tax| u64::from(tax.0 + 1));
    }
}

/// Each frame, an event bubbles up from 1% of the nodes.
pub fn bubbling(count: usize) -> Vec<Entrant> {
    vec![
        ours::<levy>("trigger_on", tree(count), our_total),
        by_hand::<levy_by_hand>("a loop of get", tree(count), our_total),
    ]
}

trait Worth {
    fn worth(&self) -> u64;
}

macro_rules! valuables {
    ($($Name:ident)*) => {$(
        #[derive(Component)]
        #[component(implements(Worth))]
        struct $Name(u32);

        impl Worth for $Name {
            fn worth(&self) -> u64 {
                self.0.into()
            }
        }
    )*};
}
valuables!(Gold Gems Silk);

#[system]
fn appraise(goods: Each<dyn Worth>, mut total: ResMut<Total>) {
    total.0 += goods.iter().map(Worth::worth).sum::<u64>();
}

#[system]
fn appraise_listed(gold: Option<&Gold>, gems: Option<&Gems>, silk: Option<&Silk>, mut total: ResMut<Total>) {
    let goods = [gold.map(|it| it as &dyn Worth), gems.map(|it| it as _), silk.map(|it| it as _)];
    total.0 += goods.into_iter().flatten().map(Worth::worth).sum::<u64>();
}

pub fn by_trait(count: usize) -> Vec<Entrant> {
    let market = || {
        let mut world = World::new();
        world.spawn_batch((0..count as u32 / 2).map(|number| (Gold(number), Gems(1))));
        world.spawn_batch((0..count as u32 / 2).map(Silk));
        world
    };
    vec![
        ours::<appraise>("Each", market(), our_total),
        by_hand::<appraise_listed>("an Option for each type", market(), our_total),
    ]
}

#[derive(Component)]
struct Parked;

#[system]
fn toggle(mut roster: ResMut<Roster<Entity>>, active: Query<()>, mut commands: Commands) {
    for &mut entity in roster.pick_one_percent() {
        if active.contains(entity) { commands.disable_entity(entity) } else { commands.enable_entity(entity) }
    }
}

#[system]
fn toggle_marker(mut roster: ResMut<Roster<Entity>>, active: Query<(), Without<Parked>>, mut commands: Commands) {
    for &mut entity in roster.pick_one_percent() {
        _ = if active.contains(entity) { commands.insert(entity, Parked) } else { commands.remove::<Parked>(entity) };
    }
}

#[system(filter = Without<Parked>)]
fn fly(position: &mut Position, velocity: &Velocity) {
    (0..3).for_each(|axis| position.0[axis] += velocity.0[axis]);
}

/// Each frame, 1% of the bullets enter or leave the pool, and those outside it fly.
pub fn pool(count: usize) -> Vec<Entrant> {
    let bullets = || with_roster(World::new(), (0..count).map(mover));
    vec![
        ours::<(toggle, fly)>("disable_entity", bullets(), |world| {
            crate::data::checksum(world.query::<EvenDisabled<&Position>>().iter().flat_map(|position| position.0))
        }),
        by_hand::<(toggle_marker, fly)>("a marker", bullets(), |world| our_positions(world)),
    ]
}
