//! What happens in the meadow.

use ecs_core::prelude::*;

use crate::meadow::{Balance, Bee, Dice, Flower, Hive, Lifespan, Name, Position, Sky, Swallow, Wings};

const MOST_BEES_IN_A_HIVE: usize = 25;

fn distance(a: Position, b: Position) -> f32 {
    ((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)).sqrt()
}

/// The goal, once it is within reach.
fn reached(entity: Entity, wings: &Wings, places: &Query<&Position>) -> Option<Entity> {
    let goal = wings.goal?;
    (distance(*places.get(entity).ok()?, *places.get(goal).ok()?) < 1.0).then_some(goal)
}

/// Day and night take turns.
#[system(stage = First, rate = 0.1)]
fn turn_sky(sky: Res<Sky>, mut commands: Commands) {
    commands.set_state(if *sky == Sky::Day { Sky::Night } else { Sky::Day });
}

/// Flowers make nectar.
#[system(stage = First, in_state = Sky::Day)]
fn bloom(flower: &mut Flower, balance: Res<Balance>, time: Res<Time>) {
    flower.nectar = (flower.nectar + balance.nectar_a_second * time.delta_secs()).min(5.0);
}

/// An idle bee picks a flower, or with a load, its hive.
#[system]
fn choose(
    wings: &mut Wings,
    bee: &Bee,
    hive: Option<&ChildOf>,
    flowers: Query<(Entity, &Flower)>,
    mut dice: ResMut<Dice>,
) {
    if wings.goal.is_none() {
        wings.goal = match hive {
            Some(hive) if bee.load > 0.0 => Some(hive.0),
            _ => flowers.iter().nth(dice.below(flowers.count())).map(|(flower, _)| flower),
        };
    }
}

/// All that has wings moves towards its goal.
#[system]
fn fly(fliers: Query<(Entity, &Wings)>, mut places: Query<&mut Position>, time: Res<Time>) {
    for (entity, wings) in fliers.iter() {
        let Some(goal) = wings.goal.and_then(|goal| places.get_mut(goal).ok().map(|place| *place)) else { continue };
        let Ok(place) = places.get_mut(entity) else { continue };
        let share = (wings.speed * time.delta_secs() / distance(*place, goal)).min(1.0);
        place.x += (goal.x - place.x) * share;
        place.y += (goal.y - place.y) * share;
    }
}

/// A bee that has arrived takes nectar from a flower, or leaves it in a hive.
#[system]
fn forage(
    entity: Entity,
    bee: &mut Bee,
    wings: &mut Wings,
    places: Query<&Position>,
    mut flowers: Query<&mut Flower>,
    mut hives: Query<&mut Hive>,
) {
    let Some(goal) = reached(entity, wings, &places) else { return };
    if let Ok(flower) = flowers.get_mut(goal) {
        bee.load = flower.nectar.min(3.0);
        flower.nectar -= bee.load;
    } else if let Ok(hive) = hives.get_mut(goal) {
        hive.honey += std::mem::take(&mut bee.load);
        bee.trips += 1;
    }
    wings.goal = None;
}

/// A swallow eats the bee that it has caught, and picks another.
#[system]
fn hunt(
    entity: Entity,
    swallow: &mut Swallow,
    wings: &mut Wings,
    places: Query<&Position>,
    bees: Query<(Entity, &Bee)>,
    mut dice: ResMut<Dice>,
    mut commands: Commands,
) {
    if let Some(prey) = reached(entity, wings, &places) {
        swallow.eaten += 1;
        commands.despawn_later(prey);
    } else if wings.goal.is_none() {
        wings.goal = bees.iter().nth(dice.below(bees.count())).map(|(bee, _)| bee);
    }
}

/// A hive lives on its honey.
#[system(stage = Last, rate = 2)]
fn feed(hive: &mut Hive, balance: Res<Balance>, time: Res<Time>) {
    hive.honey = (hive.honey - balance.upkeep_a_second * time.delta_secs()).max(0.0);
}

/// A hive with enough honey, or with no bees left, hatches one.
#[system(stage = Last, rate = 2)]
fn hatch(
    entity: Entity,
    hive: &mut Hive,
    place: &Position,
    bees: Links<ChildOf>,
    balance: Res<Balance>,
    mut commands: Commands,
) {
    let count = bees.sources(entity).count();
    if count == 0 || (hive.honey >= balance.honey_for_a_bee && count < MOST_BEES_IN_A_HIVE) {
        hive.honey = (hive.honey - balance.honey_for_a_bee).max(0.0);
        hive.hatched += 1;
        commands.spawn_named("bee", (Name(format!("Bee {}", hive.hatched)), *place, ChildOf(entity)));
    }
}

/// What has run out of time dies.
#[system(stage = Last)]
fn age(entity: Entity, lifespan: &mut Lifespan, time: Res<Time>, mut commands: Commands) {
    lifespan.0 -= time.delta_secs();
    if lifespan.0 <= 0.0 {
        commands.despawn(entity);
    }
}
