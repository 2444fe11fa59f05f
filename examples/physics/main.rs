//! Drives rapier2d from a plugin, as an engine would: `cargo run --release --features physics --example physics`.
//!
//! `engine` alone knows of rapier, `scene` is a game that is built on it, and `window` only reads the world.

mod engine;
mod headless;
mod scene;
mod window;

use std::process::ExitCode;

use clap::{Parser, value_parser};
use ecs_core::prelude::*;

type Failure = Box<dyn std::error::Error>;

/// Crates fall, and a laser melts them.
#[derive(Parser)]
#[command(name = "physics")]
struct Options {
    /// Open no window, and check after each frame that no handle has leaked
    #[arg(long)]
    headless: bool,
    /// Stop after this long [default: 20 with no window]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    seconds: Option<u32>,
    /// How many frames a second is cut into, with no window
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = value_parser!(u32).range(1..=10_000))]
    #[arg(requires = "headless")]
    fps: u32,
}

fn main() -> ExitCode {
    match run(Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("error: {failure}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: Options) -> Result<(), Failure> {
    let mut world = World::new();
    let schedule = Schedule::builder().plugin(engine::PhysicsPlugin).discover("physics::scene").build(&mut world)?;
    debug_assert_eq!(schedule.warnings(), Vec::<String>::new());
    if options.headless {
        return headless::play(world, schedule, &options);
    }
    window::open(world, schedule, options);
    Ok(())
}
