//! Two programs play one history on several random schedules. One is left in peace. The other is relaunched, rolled back
//! and rebuilt at random frames, with events in flight and writes not yet synced, and must not differ.

use ecs_core::prelude::*;

use super::pool::*;
use super::{Frame, Observers, random_schedule};
use crate::dice::{Dice, setting};

const SCHEDULES: usize = 3;
const TURNS: usize = 30;

struct Program {
    seed: u64,
    world: World,
    /// `None` until it is first needed.
    schedules: [Option<Schedule>; SCHEDULES],
}

impl Program {
    fn new(seed: u64) -> Self {
        let mut world = World::new();
        world.insert_resource(Help::default());
        Self { seed, world, schedules: Default::default() }
    }

    fn is_named(&self, index: usize) -> bool {
        self.seed >> index & 1 == 1
    }

    fn build(&mut self, index: usize) -> Schedule {
        let mut builder = random_schedule(&mut Dice(self.seed << 8 | index as u64)).with::<found>().threads(1);
        // So that no two have the same systems, which only their order of building could tell apart.
        builder =
            [ScheduleBuilder::with::<part<0>>, ScheduleBuilder::with::<part<1>>, ScheduleBuilder::with::<part<2>>]
                [index](builder);
        if self.is_named(index) {
            builder = builder.name(index.to_string());
        }
        builder.build(&mut self.world).unwrap()
    }

    fn observe(&mut self) {
        Schedule::builder().with::<Observers>().build(&mut self.world).unwrap();
    }

    /// Runs a frame of one schedule, and then acts from outside.
    fn turn(&mut self, seed: u64) -> Frame {
        let mut dice = Dice(seed);
        let index = dice.below(SCHEDULES);
        let mut schedule = self.schedules[index].take().unwrap_or_else(|| self.build(index));
        let frame = Frame::run(&mut schedule, &mut self.world, &mut dice, seed.is_multiple_of(2));
        self.schedules[index] = Some(schedule);
        for _ in 0..dice.below(4) {
            match dice.below(4) {
                0 => self.world.send(Spark(dice.roll())),
                1 => self.world.run_system::<hear>().unwrap(),
                2 => self.world.run_system::<notice>().unwrap(),
                _ => self
                    .world
                    .get_mut::<Heat>(dice.pick(&frame.rows))
                    .into_iter()
                    .for_each(|heat| heat.0 = dice.below(6) as u32),
            }
        }
        frame
    }

    /// Builds some of the schedules, in any order.
    fn build_some(&mut self, dice: &mut Dice) {
        for _ in 0..dice.below(4) {
            let index = dice.below(SCHEDULES);
            self.schedules[index] = Some(self.build(index));
        }
    }

    fn disturb(&mut self, dice: &mut Dice) {
        let index = dice.below(SCHEDULES);
        match dice.below(6) {
            0 if self.is_named(index) => self.schedules[index] = dice.one_in(2).then(|| self.build(index)),
            0 => drop(self.build(index)),
            1 | 2 => self.keep_and_return(dice),
            _ => {}
        }
    }

    fn keep_and_return(&mut self, dice: &mut Dice) {
        let format = dice.pick(&[Some(Format::Json), Some(Format::Ron), Some(Format::Binary), None]);
        let (snapshot, mut save) = (self.world.snapshot().unwrap(), Vec::new());
        format.into_iter().for_each(|format| self.world.save(&mut save, format).unwrap());
        if dice.one_in(2) {
            *self = Self::new(self.seed);
        } else {
            (0..dice.below(3)).for_each(|_| _ = self.turn(dice.roll()));
        }
        self.build_some(dice);
        if dice.one_in(2) {
            self.observe();
        }
        match format {
            Some(format) => self.world.load(&save[..], format).unwrap(),
            None => self.world.restore(&snapshot).unwrap(),
        }
        self.build_some(dice);
        self.observe();
    }
}

#[system(manual, stage = Startup)]
fn found(mut commands: Commands) {
    commands.spawn(creature(7));
}

#[system]
fn part<const N: usize>() {}

#[test]
fn a_program_that_is_relaunched_and_rebuilt_goes_on_as_one_that_is_not() {
    for seed in 0..setting("SCHEDULES").unwrap_or(16) {
        let [mut quiet, mut troubled] = [(); 2].map(|()| {
            let mut program = Program::new(seed);
            populate(&mut program.world, &mut Dice(seed), 100);
            program.observe();
            program.schedules = [0, 1, 2].map(|index| Some(program.build(index)));
            program
        });
        let mut dice = Dice(!seed);
        for turn in 0..TURNS {
            troubled.disturb(&mut dice);
            let choices = dice.roll();
            assert!(troubled.turn(choices) == quiet.turn(choices), "turn {turn} of history {seed}");
        }
    }
}
