//! A meadow to look round in the browser: `cargo run --release --example explorer`, and open the address that it prints.
//!
//! Things to try: watch a hive's `honey` and see which systems write it, hold off `hunt`, despawn a hive and drag the
//! timeline back to before that.

mod meadow;
mod systems;

use std::error::Error;
use std::time::{Duration, Instant};

use ecs_core::prelude::*;
use ecs_explorer::Explorer;

const FRAME: Duration = Duration::from_millis(20);

fn main() -> Result<(), Box<dyn Error>> {
    let mut world = meadow::planted()?;
    let mut schedule = Schedule::discover(&mut world, module_path!())?;
    let mut explorer = Explorer::open()?;
    loop {
        let started = Instant::now();
        // An edit can make a system fail. The page lists that, and the meadow goes on.
        if let Err(failure) = explorer.run(&mut schedule, &mut world, FRAME) {
            eprintln!("{failure}");
        }
        std::thread::sleep(FRAME.saturating_sub(started.elapsed()));
    }
}
