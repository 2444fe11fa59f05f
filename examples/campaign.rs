//! One game across levels, a relaunch and a new start: a named schedule, events in a save, and a default resource.
//!
//! `cargo run --example campaign`

use std::time::Duration;

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

const FRAME: Duration = Duration::from_millis(100);

#[derive(Component, Serialize, Deserialize)]
struct Hero;

#[derive(Component, Serialize, Deserialize)]
struct Snowflake;

#[derive(Event, Serialize, Deserialize)]
struct CoinFound(u32);

/// Nothing has to insert it, and a save from before it existed still works.
#[derive(Resource, Default, Serialize, Deserialize)]
#[resource(default)]
struct Purse(u32);

#[system(stage = Startup)]
fn spawn_hero(mut commands: Commands) {
    commands.spawn(Hero);
}

#[system]
fn dig(_: &Hero, mut coins: EventWriter<CoinFound>) {
    coins.send(CoinFound(1));
}

/// Coins are banked once a second, so a save nearly always has some in flight.
#[system(rate = 1)]
fn bank(mut coins: EventReader<CoinFound>, mut purse: ResMut<Purse>) {
    purse.0 += coins.read().map(|coin| coin.0).sum::<u32>();
}

#[system(stage = Startup)]
fn start_blizzard(mut commands: Commands) {
    commands.spawn_batch((0..10_000).map(|_| Snowflake));
}

#[system(rate = 1)]
fn melt(entity: Entity, _: &Snowflake, mut commands: Commands) {
    commands.despawn(entity);
}

fn game() -> ScheduleBuilder {
    Schedule::builder().name("game").with::<(spawn_hero, dig, bank)>()
}

fn play(title: &str, schedule: &mut Schedule, world: &mut World, frames: u32) -> Result<(), Error> {
    debug_assert_eq!(schedule.warnings(), Vec::<String>::new());
    (0..frames).try_for_each(|_| schedule.run(world, FRAME))?;
    let frame = world.resource::<Time>().map_or(0, Time::frame);
    let coins = world.resource::<Purse>().map_or(0, |purse| purse.0);
    println!("{title}: frame {frame}, {} hero, {coins} coins", world.query::<&Hero>().count());
    Ok(())
}

fn save(world: &World) -> Result<Vec<u8>, Error> {
    assert!(world.unsaved().is_empty(), "every event that waits can be saved");
    let mut bytes = Vec::new();
    world.save(&mut bytes, Format::Binary).map(|()| bytes)
}

fn main() -> Result<(), Error> {
    let mut world = World::new();
    let mut schedule = game().build(&mut world)?;
    play("The meadow", &mut schedule, &mut world, 15)?;

    // The new schedule takes over the name. Only its new `Startup` system runs.
    schedule = game().with::<(start_blizzard, melt)>().build(&mut world)?;
    play("The mountain", &mut schedule, &mut world, 10)?;

    let before = save(&world)?.len();
    world.shrink_to_fit();
    let bytes = save(&world)?;
    println!("Forgetting the snow makes the save {} times smaller.", before / bytes.len());

    world = World::new();
    world.load(&bytes[..], Format::Binary)?;
    schedule = game().build(&mut world)?;
    play("After a relaunch", &mut schedule, &mut world, 5)?;

    world.clear();
    world.remove_resource::<Purse>();
    world.forget_schedule("game");
    play("A new game", &mut schedule, &mut world, 10)
}
