//! Tens of thousands of birds that flock and flee from hawks, in a macroquad window.
//!
//! `cargo run --release --features boids --example boids -- [options]`, and `--help` lists the options.
//!
//! `flock` is the simulation and knows of no window, `grid` finds neighbours for it, and `window` only reads the world.

mod flock;
mod grid;
mod options;
mod window;

use std::process::ExitCode;
use std::time::Instant;

use ecs_core::prelude::*;

use crate::options::{Options, USAGE};

fn main() -> ExitCode {
    if std::env::args().any(|word| word == "--help") {
        println!("{USAGE}");
        return ExitCode::SUCCESS;
    }
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn std::error::Error>> {
    let options = Options::parse(std::env::args().skip(1)).map_err(|mistake| format!("{mistake}\n\n{USAGE}"))?;

    let mut world = World::new();
    flock::populate(&mut world, options.birds);
    let mut builder = Schedule::builder().discover(module_path!());
    if let Some(threads) = options.threads {
        builder = builder.threads(threads);
    }
    let schedule = builder.build(&mut world)?;
    debug_assert_eq!(schedule.warnings(), Vec::<String>::new());

    if options.headless {
        fly_unseen(world, schedule, options.frames.unwrap_or(600))?;
    } else {
        window::open(world, schedule, options);
    }
    Ok(())
}

fn fly_unseen(mut world: World, mut schedule: Schedule, frames: usize) -> Result<(), Error> {
    let before = flock::alignment(&world);
    let started = Instant::now();
    for _ in 0..frames {
        schedule.run(&mut world, flock::STEP)?;
    }
    let frame_ms = started.elapsed().as_secs_f64() * 1000.0 / frames as f64;

    println!("birds:     {}", flock::count(&world));
    println!("threads:   {}", schedule.threads());
    println!("time:      {frame_ms:.2} ms a frame over {frames} frames");
    println!("alignment: {before:.6} before, {:.6} after", flock::alignment(&world));
    Ok(())
}
