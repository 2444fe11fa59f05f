//! Each frame replaces 1% of the lamps, and the total is the power of those that exist. The first ones draw none.

use ecs_core::prelude::*;

use super::with_roster;
use crate::race::Entrant;
use crate::rows::one_thread::{by_hand, ours};
use crate::rows::resources::{Roster, Total, our_total};

#[derive(Component)]
struct Lamp {
    power: u64,
}

#[behaviour]
impl Lamp {
    fn on_added(&self, mut total: ResMut<Total>) {
        total.0 += self.power;
    }

    fn on_removed(&self, mut total: ResMut<Total>) {
        total.0 -= self.power;
    }
}

#[system]
fn replace(mut roster: ResMut<Roster<Entity>>, time: Res<Time>, mut commands: Commands) {
    for lamp in roster.pick_one_percent() {
        commands.despawn(*lamp);
        *lamp = commands.spawn(Lamp { power: time.frame() });
    }
}

#[derive(Component)]
struct PlainLamp {
    power: u64,
}

#[system]
fn replace_and_count(
    mut roster: ResMut<Roster<Entity>>,
    lamps: Query<&PlainLamp>,
    time: Res<Time>,
    mut total: ResMut<Total>,
    mut commands: Commands,
) {
    for lamp in roster.pick_one_percent() {
        total.0 -= lamps.get(*lamp).unwrap().power;
        commands.despawn(*lamp);
        total.0 += time.frame();
        *lamp = commands.spawn(PlainLamp { power: time.frame() });
    }
}

pub fn entrants(count: usize) -> Vec<Entrant> {
    // The hooks run for the first lamps too, so they need the total before the schedule is there.
    let mut hooked = World::new();
    hooked.insert_resource(Total(0));
    let hooked = with_roster(hooked, (0..count).map(|_| Lamp { power: 0 }));
    let plain = with_roster(World::new(), (0..count).map(|_| PlainLamp { power: 0 }));
    vec![
        ours::<replace>("on_added, on_removed", hooked, our_total),
        by_hand::<replace_and_count>("at each spawn and despawn", plain, our_total),
    ]
}
