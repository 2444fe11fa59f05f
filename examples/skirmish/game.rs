//! One world, its schedule and its past: what both the screen and the headless player drive.

use std::path::Path;
use std::time::Duration;

use ecs_core::prelude::*;
use ecs_explorer::Explorer;

use crate::Failure;
use crate::battle::{self, Battle, Phase};
use crate::history::History;
use crate::options::Options;

pub struct Game {
    pub world: World,
    pub explorer: Option<Explorer>,
    schedule: Schedule,
    history: History,
    verifies: bool,
}

impl Game {
    pub fn new(templates: Templates, options: &Options) -> Result<Self, Failure> {
        let mut world = World::new();
        world.insert_resource(templates);
        let mut builder = Schedule::builder().plugin(battle::Rules);
        if let Some(threads) = options.threads {
            builder = builder.threads(threads.into());
        }
        let schedule = builder.build(&mut world)?;
        debug_assert_eq!(schedule.warnings(), Vec::<String>::new());

        let explorer = options.explore.then(Explorer::open).transpose()?;
        let mut game = Self { world, explorer, schedule, history: History::default(), verifies: options.verify };
        game.begin(options.seed)?;
        if options.load {
            game.load(&options.save_file)?;
        }
        Ok(game)
    }

    pub fn begin(&mut self, seed: u64) -> Result<(), Error> {
        self.history.forget();
        battle::begin(&mut self.world, seed)
    }

    pub fn begin_next(&mut self) -> Result<(), Error> {
        self.begin(self.battle().seed.wrapping_add(1))
    }

    /// Plays the frames of battle that fall due in `span`.
    pub fn advance(&mut self, span: Duration) -> Result<(), Error> {
        if !self.phase().is_over() && self.explorer.as_ref().is_none_or(Explorer::will_begin_frame) {
            self.history.record(&self.world, self.battle().frame)?;
        }
        if self.verifies {
            return self.schedule.verify(&mut self.world, span, 1);
        }
        match &mut self.explorer {
            Some(explorer) => explorer.run(&mut self.schedule, &mut self.world, span),
            None => self.schedule.run(&mut self.world, span),
        }
    }

    pub fn rewind(&mut self) -> Result<(), Error> {
        let now = self.battle().frame;
        self.history.rewind(&mut self.world, now)
    }

    pub fn load(&mut self, path: &Path) -> Result<(), Error> {
        self.world.load_file(path)?;
        self.history.forget();
        Ok(())
    }

    pub fn battle(&self) -> &Battle {
        self.world.resource().expect("`begin` inserts it")
    }

    pub fn phase(&self) -> Phase {
        *self.world.resource().expect("`begin` sets it")
    }
}
