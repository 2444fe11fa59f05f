//! Shows a running [`ecs_core`] world in the browser, edits it, and goes back in time.
//!
//! ```no_run
//! use ecs_core::prelude::*;
//! use ecs_explorer::Explorer;
//! use std::time::Duration;
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let (mut world, dt) = (World::new(), Duration::from_millis(16));
//! let mut schedule = Schedule::discover(&mut world, module_path!())?;
//! let mut explorer = Explorer::open()?;                 // prints its address
//! loop {
//!     explorer.run(&mut schedule, &mut world, dt)?;     // in place of `schedule.run`
//!     std::thread::sleep(dt);
//! }
//! # }
//! ```
//!
//! A server on a thread of its own checks each request and queues it. [`Explorer::run`] answers the queue between systems,
//! so only the game's thread ever touches the world.
#![forbid(unsafe_code)]

// What a request and its answer are, and the thread that carries them.
mod assets;
mod message;
mod server;
mod token;

// What is kept of the game's frames, and running those.
mod history;
mod player;
mod profile;
mod watches;

mod routes;

mod explorer;

pub use explorer::{Explorer, ExplorerBuilder};
