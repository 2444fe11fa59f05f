//! A squad holds off three waves of aliens, in the terminal: `cargo run --release --example skirmish`.
//!
//! `battle/` has the rules and knows nothing of the screen. `ui/` draws the world and gives orders.

mod battle;
mod catalogue;
mod game;
mod headless;
mod history;
mod options;
mod ui;

use std::io::{IsTerminal, stdin, stdout};
use std::process::ExitCode;

use clap::Parser;

use options::Options;

type Failure = Box<dyn std::error::Error>;

fn main() -> ExitCode {
    let options = Options::parse();
    let has_terminal = stdin().is_terminal() && stdout().is_terminal();
    let played = if has_terminal && !options.is_headless() { ui::play(&options) } else { headless::play(&options) };
    match played {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("error: {failure}");
            ExitCode::FAILURE
        }
    }
}
