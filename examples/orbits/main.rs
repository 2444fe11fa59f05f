//! The Sun and the four giant planets, as entities and systems.
//!
//! `cargo run --release --example orbits [STEPS]`

mod bodies;
mod physics;

use std::process::ExitCode;
use std::time::Duration;

use ecs_core::prelude::*;

use crate::bodies::{Name, Position};

/// A second of the schedule's time stands for a year, so this is a step of 0.01 years.
const STEP: Duration = Duration::from_millis(10);

fn main() -> Result<ExitCode, Error> {
    let Ok(steps) = std::env::args().nth(1).map_or(Ok(100_000), |word| word.parse::<u64>()) else {
        eprintln!("usage: orbits [STEPS], where STEPS is a whole number");
        return Ok(ExitCode::FAILURE);
    };

    let mut world = World::new();
    let mut schedule = Schedule::discover(&mut world, module_path!())?;
    debug_assert_eq!(schedule.warnings(), Vec::<String>::new());
    bodies::spawn(&mut world);

    println!("{:>9}  {:>12}", "step", "energy");
    for step in 0..=steps {
        if step > 0 {
            schedule.run(&mut world, STEP)?;
        }
        if [0, 1_000, steps].contains(&step) {
            println!("{step:>9}  {:.9}", physics::energy(&world));
        }
    }

    println!("\nAfter {} years, in AU:", steps as f64 * STEP.as_secs_f64());
    for (Name(name), Position([x, y, z])) in world.query::<(&Name, &Position)>() {
        println!("{name:>9}  {x:8.3} {y:8.3} {z:8.3}");
    }
    Ok(ExitCode::SUCCESS)
}
