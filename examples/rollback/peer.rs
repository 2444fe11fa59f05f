//! A peer never waits for the other's input. It guesses, and rolls back when it has guessed wrong.

use std::time::Duration;

use ecs_core::prelude::*;

use crate::game::{Input, Inputs};

/// How many frames late an input may be.
pub const WINDOW: usize = 8;
const FRAME: Duration = Duration::from_micros(16_667);

pub struct Peer {
    pub world: World,
    schedule: Schedule,
    player: usize,
    /// For each frame so far, what it was run with.
    inputs: Vec<Inputs>,
    /// How many frames of the other's input have come. The rest are guesses.
    confirmed: usize,
    /// The world before each of the last frames, by frame modulo the window.
    history: [Snapshot; WINDOW],
    pub rollbacks: usize,
    pub deepest: usize,
}

impl Peer {
    pub fn new(player: usize, threads: usize) -> Result<Self, Error> {
        let mut world = World::new();
        let schedule = Schedule::builder().discover("rollback::game").threads(threads).build(&mut world)?;
        debug_assert_eq!(schedule.warnings(), Vec::<String>::new());
        Ok(Self {
            world,
            schedule,
            player,
            inputs: Vec::new(),
            confirmed: 0,
            history: Default::default(),
            rollbacks: 0,
            deepest: 0,
        })
    }

    fn run(&mut self, frame: usize) -> Result<(), Error> {
        self.world.snapshot_into(&mut self.history[frame % WINDOW])?;
        self.world.insert_resource(self.inputs[frame].clone());
        self.schedule.run(&mut self.world, FRAME)
    }

    /// Runs the next frame, on the guess that the other player goes on as before.
    pub fn advance(&mut self, own: Input) -> Result<(), Error> {
        let mut inputs = self.inputs.last().cloned().unwrap_or_default();
        inputs.0[self.player] = own;
        self.inputs.push(inputs);
        self.run(self.inputs.len() - 1)
    }

    /// Takes the other player's next input.
    pub fn receive(&mut self, input: Input) -> Result<(), Error> {
        let (frame, other) = (self.confirmed, 1 - self.player);
        self.confirmed += 1;
        if self.inputs[frame].0[other] == input {
            return Ok(());
        }
        self.inputs[frame..].iter_mut().for_each(|inputs| inputs.0[other] = input);
        (self.rollbacks, self.deepest) = (self.rollbacks + 1, self.deepest.max(self.inputs.len() - frame));
        self.world.restore(&self.history[frame % WINDOW])?;
        (frame..self.inputs.len()).try_for_each(|frame| self.run(frame))
    }
}
