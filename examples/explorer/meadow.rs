//! What is in the meadow. The explorer shows these doc comments.
//!
//! A type needs `Serialize` to be read, `Deserialize` to be edited, and `Clone` for the timeline.

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

/// What the explorer's lists call an entity.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub struct Name(pub String);

/// Metres from the middle of the meadow.
#[derive(Component, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Position {
    pub x: f32,
    pub y: f32,
}

/// Flies to its goal, at so many metres a second.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
#[required(Position)]
pub struct Wings {
    pub speed: f32,
    #[entity_link]
    pub goal: Option<Entity>,
}

/// Fills with nectar while the sun is up.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
#[required(Position)]
pub struct Flower {
    pub nectar: f32,
}

/// Turns honey into bees, which are its children.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
#[required(Position)]
#[excludes(Wings)]
pub struct Hive {
    pub honey: f32,
    pub hatched: u32,
}

/// Carries nectar from the flowers to its hive.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
#[required(Wings, Lifespan)]
pub struct Bee {
    pub load: f32,
    pub trips: u32,
}

/// Hunts bees.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
#[required(Wings)]
#[excludes(Bee)]
pub struct Swallow {
    pub eaten: u32,
}

/// Seconds left to live.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub struct Lifespan(pub f32);

/// Bees on their way home with nectar.
#[derive(Family)]
#[family(all(Wings), filter = |bee: &Bee| bee.load > 0.0)]
pub struct Laden;

/// Flowers grow only by day.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sky {
    Day,
    Night,
}

/// The numbers that keep the meadow in balance.
#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct Balance {
    pub nectar_a_second: f32,
    pub honey_for_a_bee: f32,
    pub upkeep_a_second: f32,
}

/// Random numbers. They are a resource, so that a rewind brings them back too.
#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct Dice(u64);

impl Dice {
    pub fn below(&mut self, limit: usize) -> usize {
        let mut generator = fastrand::Rng::with_seed(self.0);
        let rolled = generator.usize(..limit.max(1));
        self.0 = generator.get_seed();
        rolled
    }

    fn place(&mut self) -> Position {
        Position { x: self.below(80) as f32 - 40.0, y: self.below(80) as f32 - 40.0 }
    }
}

const TEMPLATES: &str = r#"{
  "flower":  { "components": { "Name": "Clover", "Position": {}, "Flower": {} } },
  "hive":    { "components": { "Name": "New hive", "Position": {}, "Hive": { "honey": 40 } } },
  "bee":     { "components": { "Name": "Bee", "Position": {}, "Wings": { "speed": 20 }, "Bee": {}, "Lifespan": 60 } },
  "swallow": { "components": { "Name": "Swallow", "Position": {}, "Wings": { "speed": 13 }, "Swallow": {} } }
}"#;

pub fn planted() -> Result<World, Error> {
    let (mut world, mut dice) = (World::new(), Dice(7));
    world.insert_resource(Templates::parse(TEMPLATES, Format::Json)?);
    world.insert_resource(Balance { nectar_a_second: 0.4, honey_for_a_bee: 10.0, upkeep_a_second: 0.5 });
    world.insert_resource(Sky::Day);
    world.track_family::<Laden>();
    for name in ["Oak hive", "Barn hive", "Brook hive"] {
        world.spawn_named("hive", (Name(name.into()), dice.place()))?;
    }
    for _ in 0..2 {
        world.spawn_named("swallow", dice.place())?;
    }
    for name in ["Clover", "Poppy", "Thistle", "Cornflower"].repeat(6) {
        world.spawn_named("flower", (Name(name.into()), dice.place(), Flower { nectar: 3.0 }))?;
    }
    world.insert_resource(dice);
    Ok(world)
}
