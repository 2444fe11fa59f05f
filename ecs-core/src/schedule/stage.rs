//! One stage: its systems in order, cut into steps at the points where commands apply.
//!
//! Commands apply before a system that takes `&mut World`, before one that `before` or `after` puts behind a system
//! whose commands are still to be applied, and at the end of the stage. The cuts depend only on what the systems
//! declare, never on which of them ran.

use std::ops::Range;
use std::slice;

#[cfg(feature = "parallel")]
use super::overlap::Overlap;
use super::scheduled::{Pass, ScheduledSystem};
use crate::check::term::Mode;
use crate::system::function::description::Stage;
use crate::system::time::resource::Time;
use crate::util::panics::Panics;
use crate::world::state::World;

/// Systems are known by their positions in the stage.
enum Step {
    /// Systems that run one after another on the calling thread.
    Serial(Range<usize>),
    /// Systems of which some may run side by side.
    #[cfg(feature = "parallel")]
    Overlapping(Range<usize>, Overlap),
    /// A system that takes `&mut World`, or takes `&World` and has a `rate`. It can read the world's `Time` resource,
    /// so that is set to the system's own time while it runs.
    Alone(usize),
    /// Applies the commands of these systems.
    ApplyCommands(Range<usize>),
}

pub(super) struct StagePlan {
    pub(super) stage: Stage,
    pub(super) systems: Vec<ScheduledSystem>,
    steps: Vec<Step>,
    /// Positions of the systems that have a `rate`.
    with_rate: Vec<usize>,
}

impl StagePlan {
    pub(super) fn new(stage: Stage, mut systems: Vec<ScheduledSystem>) -> Self {
        if stage == Stage::Startup {
            systems.iter_mut().for_each(ScheduledSystem::run_only_once);
        }
        let steps = cut_into_steps(&systems);
        let with_rate = (0..systems.len()).filter(|&position| systems[position].rate.is_some()).collect();
        Self { stage, systems, steps, with_rate }
    }

    /// Each step's systems, or `None` for a step that applies commands.
    pub(super) fn groups(&self) -> impl Iterator<Item = Option<Range<usize>>> {
        self.steps.iter().map(|step| match step {
            Step::Serial(range) => Some(range.clone()),
            #[cfg(feature = "parallel")]
            Step::Overlapping(range, _) => Some(range.clone()),
            Step::Alone(position) => Some(*position..position + 1),
            Step::ApplyCommands(_) => None,
        })
    }

    /// Works out how many passes the frame from `before` to `now` takes: one, or more if a system with a `rate` is due
    /// more often.
    pub(super) fn plan_frame(&mut self, before: &Time, now: &Time, limit: u32) -> u32 {
        self.with_rate.iter().map(|&position| self.systems[position].plan_frame(before, now, limit)).fold(1, u32::max)
    }

    /// For `Startup`: gives this frame to the systems that have had none, and tells whether there are any.
    pub(super) fn take_startup_turns(&mut self) -> bool {
        self.systems.iter_mut().fold(false, |any, scheduled| scheduled.take_startup_turn() || any)
    }

    /// For `Startup`: keeps the readers of the systems that have had their frame from holding events.
    pub(super) fn park_finished_readers(&self) {
        for scheduled in self.systems.iter().filter(|scheduled| scheduled.has_started()) {
            scheduled.system.park_event_readers();
        }
    }

    /// Runs one pass. It stops early if a system replaces the world with another.
    pub(super) fn run(&mut self, world: &mut World, pass: Pass<'_>) {
        let id = world.id();
        for step in &mut self.steps {
            if world.id() != id {
                return;
            }
            match step {
                Step::Serial(range) => _ = pass.run(&mut self.systems[range.clone()], world),
                #[cfg(feature = "parallel")]
                Step::Overlapping(range, overlap) => overlap.run(&mut self.systems[range.clone()], world, pass),
                Step::Alone(position) => run_alone(&mut self.systems[*position], world, pass),
                Step::ApplyCommands(range) => {
                    let mut panics = Panics::default();
                    flush(&mut self.systems[range.clone()], world, &mut panics);
                    world.sync_and_finish(panics);
                }
            }
        }
    }
}

fn cut_into_steps(systems: &[ScheduledSystem]) -> Vec<Step> {
    let mut steps = Vec::new();
    // The first system that is in no step yet.
    let mut ungrouped = 0;
    // The first system whose commands no step applies yet.
    let mut unapplied = 0;
    for (position, scheduled) in systems.iter().enumerate() {
        let world = scheduled.system.access().world();
        let writes_world = world == Some(Mode::Write);
        let has_unapplied_commands =
            |&earlier: &usize| earlier >= unapplied && systems[earlier].system.access().issues_commands();
        let applies_first = writes_world || scheduled.follows.iter().any(has_unapplied_commands);
        let runs_alone = writes_world || (world.is_some() && scheduled.rate.is_some());
        if applies_first || runs_alone {
            push_group(&mut steps, systems, ungrouped..position);
            ungrouped = position;
        }
        if applies_first {
            steps.push(Step::ApplyCommands(unapplied..position));
            unapplied = position;
        }
        if runs_alone {
            steps.push(Step::Alone(position));
            ungrouped = position + 1;
        }
    }
    push_group(&mut steps, systems, ungrouped..systems.len());
    steps.push(Step::ApplyCommands(unapplied..systems.len()));
    steps
}

/// Adds the step that runs the systems in `range`, unless there are none.
fn push_group(steps: &mut Vec<Step>, systems: &[ScheduledSystem], range: Range<usize>) {
    let group = &systems[range.clone()];
    if group.is_empty() {
        return;
    }
    #[cfg(feature = "parallel")]
    if let Some(overlap) = Overlap::new(group, range.start) {
        steps.push(Step::Overlapping(range, overlap));
        return;
    }
    steps.push(Step::Serial(range));
}

/// Runs a system if it is due, with the world's `Time` set to the system's own meanwhile.
#[inline]
fn run_alone(scheduled: &mut ScheduledSystem, world: &mut World, pass: Pass<'_>) {
    if scheduled.is_due(pass.number) {
        world.insert_resource(*scheduled.time(pass.now, pass.number));
        Panics::finally(
            world,
            |world| pass.run(slice::from_mut(scheduled), world),
            |world| world.insert_resource(*pass.now),
        );
    }
}

/// Applies the commands of `systems` in order, and collects their failures.
#[inline]
pub(super) fn flush(systems: &mut [ScheduledSystem], world: &mut World, panics: &mut Panics) {
    for scheduled in systems {
        scheduled.system.flush(world, panics);
    }
}
