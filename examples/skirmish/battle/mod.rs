//! The rules. All that decides a battle is in the world, so a save or a snapshot holds the whole of it.

pub mod dice;
pub mod effects;
pub mod field;
pub mod log;
pub mod medkit;
pub mod movement;
pub mod position;
pub mod refit;
pub mod shots;
pub mod targeting;
pub mod terrain;
pub mod units;
pub mod waves;
pub mod weapons;
pub mod wounds;

use std::time::Duration;

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

/// In frames, as every length of time here is.
pub const SECOND: u32 = 30;
pub const FRAME: Duration = Duration::from_nanos(1_000_000_000 / SECOND as u64);

/// Every rule runs here, one step for each `FRAME`, so the speed of the game and of the machine change nothing.
#[derive(Stage)]
#[stage(rate = 1.0 / FRAME.as_secs_f64())]
pub struct Fight;

pub fn clock(frames: u32) -> String {
    format!("{}:{:02}", frames / SECOND / 60, frames / SECOND % 60)
}

#[derive(State, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    Lull,
    Assault,
    Won,
    Lost,
    /// The one frame between the verdict and its announcement, in which a last shot may land.
    Ceasefire {
        is_won: bool,
    },
}

impl Phase {
    pub fn is_over(self) -> bool {
        matches!(self, Self::Won | Self::Lost)
    }
}

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub struct Battle {
    pub seed: u64,
    pub frame: u32,
    /// How many waves have come.
    pub wave: usize,
    /// The frame in which the lull ends.
    pub next_wave: u32,
    pub kills: u32,
}

pub struct Rules;

impl Plugin for Rules {
    fn build(&self, builder: ScheduleBuilder, world: &mut World) -> ScheduleBuilder {
        world.insert_resource(field::Field::default());
        builder.discover(module_path!())
    }
}

/// Sweeps away the last battle and sets up another.
pub fn begin(world: &mut World, seed: u64) -> Result<(), Error> {
    world.clear();
    world.insert_resource(Battle { seed, ..Battle::default() });
    world.insert_resource(dice::Dice::new(seed));
    let mut log = log::Log::default();
    log.add(0, log::Tone::Plain, "The squad lands. It fights by itself until you give an order.");
    world.insert_resource(log);
    world.run_system::<terrain::scatter>()?;
    world.run_system::<waves::land_squad>()?;
    world.set_state(Phase::Lull);
    world.update()
}
