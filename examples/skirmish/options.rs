//! The command line.

use std::path::PathBuf;

use clap::{Parser, value_parser};

/// A squad holds off three waves of aliens.
#[derive(Parser)]
#[command(name = "skirmish")]
pub struct Options {
    /// Decides the map and every roll of the dice
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// How many threads run the systems [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..))]
    pub threads: Option<u8>,
    /// A folder of templates to use in place of the example's own
    #[arg(long, value_name = "FOLDER")]
    pub templates: Option<PathBuf>,
    /// Where to save and load: a .sav, .json or .ron file
    #[arg(long, value_name = "FILE", default_value = "skirmish.sav")]
    pub save_file: PathBuf,
    /// Go on from the save file
    #[arg(long, conflicts_with = "seed")]
    pub load: bool,
    /// Show the world in the browser too. With no screen, play at the usual pace until stopped
    #[arg(long, conflicts_with_all = ["frames", "save_at", "rewind_at", "verify"])]
    pub explore: bool,

    /// Play to the end with no screen, and print the outcome
    #[arg(long, help_heading = "With no screen")]
    pub headless: bool,
    /// Play battle after battle in one world, for this many frames
    #[arg(long, value_name = "N", help_heading = "With no screen")]
    pub frames: Option<u64>,
    /// Save after this many frames, and play on
    #[arg(long, value_name = "FRAME", value_parser = value_parser!(u64).range(1..), help_heading = "With no screen")]
    pub save_at: Option<u64>,
    /// Rewind once after this many frames, and play on
    #[arg(long, value_name = "FRAME", value_parser = value_parser!(u64).range(1..), help_heading = "With no screen")]
    pub rewind_at: Option<u64>,
    /// Play each frame twice, and name any system whose result differs
    #[arg(long, help_heading = "With no screen")]
    pub verify: bool,
}

impl Options {
    pub fn is_headless(&self) -> bool {
        self.headless || self.verify || self.frames.or(self.save_at).or(self.rewind_at).is_some()
    }
}
