//! The game that the tests explore.

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub struct Name(pub String);

/// Hit points.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Health {
    pub now: i64,
    pub most: u64,
}

#[derive(Component, Clone, Default, Serialize, Deserialize)]
#[required(Health)]
#[excludes(Ghost)]
pub struct Poison(pub i64);

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub struct Ghost;

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Target(#[entity_link] pub Option<Entity>);

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Cargo(pub Vec<u32>);

/// It can be neither copied nor saved.
#[derive(Component, Debug)]
pub struct Socket(#[expect(dead_code, reason = "only `Debug` reads it")] pub u16);

#[derive(Component, Serialize)]
pub struct Brittle;

impl Clone for Brittle {
    fn clone(&self) -> Self {
        panic!("it broke")
    }
}

/// Points so far.
#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct Score {
    pub points: i64,
}

#[derive(State, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Screen {
    Menu,
    Play,
}

#[derive(Family)]
#[family(filter = |health: &Health| health.now > 0)]
pub struct Living;

#[derive(Event, Clone, Serialize, Deserialize)]
pub struct Bonus(pub i64);

/// Poison hurts.
#[system]
pub fn sicken(health: &mut Health, poison: &Poison) {
    health.now -= poison.0;
}

#[system]
pub fn heal(health: &mut Health) {
    health.now += 1;
}

#[system(stage = Last)]
pub fn count(mut bonuses: EventReader<Bonus>, mut score: ResMut<Score>) -> Result<(), String> {
    score.points += bonuses.read().map(|bonus| bonus.0).sum::<i64>();
    if score.points < 0 { Err("in debt".into()) } else { Ok(()) }
}

/// Keeps ids, links and events moving, so that a faulty rewind shows in the checksum.
#[system(stage = Last, rate = 25)]
pub fn churn(followers: Query<(Entity, &Target)>, time: Res<Time>, mut commands: Commands) {
    let last = followers.iter().last().map(|(entity, _)| entity);
    commands.spawn((Health { now: time.frame() as i64, most: 0 }, Target(last)));
    commands.send(Bonus(3));
    if let Some((first, _)) = followers.iter().next().filter(|_| followers.count() > 4) {
        commands.despawn(first);
    }
}

/// The hero is `0v1`, and his sword, which is his child, `1v1`.
pub fn new_game() -> (World, Schedule) {
    let mut world = World::new();
    let hero = world.spawn((Name("Hero".into()), Health { now: 100, most: u64::MAX }, Poison(3)));
    world.spawn((Name("Sword".into()), ChildOf(hero)));
    world.insert_resource(Score { points: 0 });
    world.insert_resource(Screen::Menu);
    world.track_family::<Living>();
    let schedule = Schedule::builder().with::<(sicken, heal, count, churn)>().build(&mut world).unwrap();
    (world, schedule)
}
