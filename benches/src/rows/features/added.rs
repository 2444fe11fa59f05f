//! Each frame replaces 1% of the entities, and a later system visits the new ones.
//!
//! The first entities weigh nothing, so it makes no difference to the total that `Added` matches them once.

use ecs_core::prelude::*;

use super::with_roster;
use crate::race::Entrant;
use crate::rows::one_thread::{by_hand, ours};
use crate::rows::resources::{Roster, Total, our_total};

#[derive(Component)]
#[component(tracked)]
struct Weight(u64);

#[system]
fn replace(mut roster: ResMut<Roster<Entity>>, time: Res<Time>, mut commands: Commands) {
    for entity in roster.pick_one_percent() {
        commands.despawn(*entity);
        *entity = commands.spawn(Weight(time.frame()));
    }
}

#[system(after = replace, filter = Added<Weight>)]
fn weigh(weight: &Weight, mut total: ResMut<Total>) {
    total.0 += weight.0;
}

#[derive(Component)]
struct PlainWeight(u64);

#[derive(Resource)]
struct Newcomers(#[entity_link(skip)] Vec<Entity>);

#[system]
fn replace_and_list(
    mut roster: ResMut<Roster<Entity>>,
    mut newcomers: ResMut<Newcomers>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for entity in roster.pick_one_percent() {
        commands.despawn(*entity);
        *entity = commands.spawn(PlainWeight(time.frame()));
        newcomers.0.push(*entity);
    }
}

#[system(after = replace_and_list)]
fn weigh_listed(mut newcomers: ResMut<Newcomers>, weights: Query<&PlainWeight>, mut total: ResMut<Total>) {
    for entity in newcomers.0.drain(..) {
        total.0 += weights.get(entity).unwrap().0;
    }
}

pub fn entrants(count: usize) -> Vec<Entrant> {
    let tracked = with_roster(World::new(), (0..count).map(|_| Weight(0)));
    let mut plain = with_roster(World::new(), (0..count).map(|_| PlainWeight(0)));
    plain.insert_resource(Newcomers(Vec::new()));
    vec![
        ours::<(replace, weigh)>("Added", tracked, our_total),
        by_hand::<(replace_and_list, weigh_listed)>("a list of the new ids", plain, our_total),
    ]
}
