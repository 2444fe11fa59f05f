//! A million particles that are born, move and die through a parallel schedule.
//!
//! `cargo run --release --example swarm -- [--threads N] [--particles N] [--frames N] [--baseline]`
//!
//! The checksum covers every id, position and velocity in iteration order. It is the same for any
//! number of threads, and on either CPU path.

mod particles;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use ecs_core::prelude::*;

use crate::particles::{Fountain, Position, Velocity};

const USAGE: &str = "usage: swarm [--threads N] [--particles N] [--frames N] [--baseline]";
const FRAME: Duration = Duration::from_micros(16_667);

struct Settings {
    threads: Option<usize>,
    particles: usize,
    frames: usize,
}

fn settings() -> Result<Settings, String> {
    let mut settings = Settings { threads: None, particles: 1_000_000, frames: 300 };
    let mut words = std::env::args().skip(1);
    while let Some(flag) = words.next() {
        let mut number = || {
            let number = words.next().and_then(|word| word.parse().ok()).filter(|&number| number > 0);
            number.ok_or(format!("`{flag}` needs a whole number above zero"))
        };
        match flag.as_str() {
            "--threads" => settings.threads = Some(number()?),
            "--particles" => settings.particles = number()?,
            "--frames" => settings.frames = number()?,
            "--baseline" => CpuPath::force_baseline(true),
            _ => return Err(format!("unknown option `{flag}`")),
        }
    }
    Ok(settings)
}

fn main() -> Result<ExitCode, Error> {
    let settings = match settings() {
        Ok(settings) => settings,
        Err(mistake) => {
            eprintln!("{mistake}\n{USAGE}");
            return Ok(ExitCode::FAILURE);
        }
    };

    let mut world = World::new();
    world.insert_resource(Fountain { population: settings.particles, born: 0 });
    let mut builder = Schedule::builder().discover(module_path!());
    if let Some(threads) = settings.threads {
        builder = builder.threads(threads);
    }
    let mut schedule = builder.build(&mut world)?;
    debug_assert_eq!(schedule.warnings(), Vec::<String>::new());

    let started = Instant::now();
    for _ in 0..settings.frames {
        schedule.run(&mut world, FRAME)?;
    }
    let frame_ms = started.elapsed().as_secs_f64() * 1000.0 / settings.frames as f64;

    let born = world.resource::<Fountain>().map_or(0, |fountain| fountain.born);
    println!("particles: {} alive, {born} born, {} died", world.len(), born - world.len());
    println!("threads:   {}", schedule.threads());
    println!("CPU path:  {}", CpuPath::current());
    println!("time:      {frame_ms:.2} ms a frame over {} frames", settings.frames);
    println!("checksum:  {:016x}", checksum(&world));
    Ok(ExitCode::SUCCESS)
}

fn checksum(world: &World) -> u64 {
    let words = world.query::<(Entity, &Position, &Velocity)>().into_iter().flat_map(|(entity, position, velocity)| {
        position.0.into_iter().chain(velocity.0).map(|value| value.to_bits().into()).chain([entity.to_bits()])
    });
    words.fold(0, |sum, word| particles::scramble(sum ^ word))
}
