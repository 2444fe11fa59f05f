//! One stage: its systems in order, cut into steps at the points where commands apply.
//!
//! The cuts depend only on what the systems declare, never on which of them ran.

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

enum Step {
    /// Systems that run one after another on the calling thread.
    InTurn(Range<usize>),
    /// Systems of which some may run side by side.
    #[cfg(feature = "parallel")]
    Overlapping(Range<usize>, Overlap),
    /// A system that can see the world's own `Time`, which is set for it.
    Alone(usize),
    /// Applies the commands of these systems.
    Apply(Range<usize>),
}

pub(super) struct StagePlan {
    pub(super) stage: Stage,
    pub(super) slots: Vec<ScheduledSystem>,
    steps: Vec<Step>,
    /// Positions of the systems that have a `rate`.
    rated: Vec<usize>,
}

impl StagePlan {
    pub(super) fn new(stage: Stage, slots: Vec<ScheduledSystem>) -> Self {
        let mut steps = Vec::new();
        // The first system that is in no step yet, and the first whose commands no step applies.
        let (mut grouped, mut applied) = (0, 0);
        for (position, slot) in slots.iter().enumerate() {
            let world = slot.system.access().world();
            let is_unapplied_issuer =
                |&earlier: &usize| earlier >= applied && slots[earlier].system.access().issues_commands();
            let apply = world == Some(Mode::Write) || slot.follows.iter().any(is_unapplied_issuer);
            let alone = world == Some(Mode::Write) || (world.is_some() && slot.rate.is_some());
            if apply || alone {
                steps.extend(group(&slots, grouped..position));
                grouped = position;
            }
            if apply {
                steps.push(Step::Apply(applied..position));
                applied = position;
            }
            if alone {
                steps.push(Step::Alone(position));
                grouped = position + 1;
            }
        }
        steps.extend(group(&slots, grouped..slots.len()));
        steps.push(Step::Apply(applied..slots.len()));
        let rated = (0..slots.len()).filter(|&position| slots[position].rate.is_some()).collect();
        Self { stage, slots, steps, rated }
    }

    /// Each step's systems, or `None` for a step that applies commands.
    pub(super) fn groups(&self) -> impl Iterator<Item = Option<Range<usize>>> {
        self.steps.iter().map(|step| match step {
            Step::InTurn(range) => Some(range.clone()),
            #[cfg(feature = "parallel")]
            Step::Overlapping(range, _) => Some(range.clone()),
            Step::Alone(position) => Some(*position..position + 1),
            Step::Apply(_) => None,
        })
    }

    /// Works out how many passes the frame from `before` to `now` takes.
    pub(super) fn plan_frame(&mut self, before: &Time, now: &Time, limit: u32) -> u32 {
        self.rated.iter().map(|&position| self.slots[position].plan_frame(before, now, limit)).fold(1, u32::max)
    }

    pub(super) fn run(&mut self, world: &mut World, pass: Pass<'_>) {
        let id = world.id();
        for step in &mut self.steps {
            if world.id() != id {
                return;
            }
            match step {
                Step::InTurn(range) => _ = pass.run(&mut self.slots[range.clone()], world),
                #[cfg(feature = "parallel")]
                Step::Overlapping(range, overlap) => overlap.run(&mut self.slots[range.clone()], world, pass),
                Step::Alone(position) => {
                    let slot = &mut self.slots[*position];
                    if slot.is_due(pass.number) {
                        world.insert_resource(*slot.time(pass.now, pass.number));
                        Panics::finally(
                            world,
                            |world| pass.run(slice::from_mut(slot), world),
                            |world| world.insert_resource(*pass.now),
                        );
                    }
                }
                Step::Apply(range) => {
                    let mut panics = Panics::default();
                    flush(&mut self.slots[range.clone()], world, &mut panics);
                    world.sync_and_finish(panics);
                }
            }
        }
    }
}

/// Applies the commands of `slots` in order, and collects their failures.
#[inline]
pub(super) fn flush(slots: &mut [ScheduledSystem], world: &mut World, panics: &mut Panics) {
    for slot in slots {
        slot.system.flush(world, panics);
    }
}

fn group(slots: &[ScheduledSystem], range: Range<usize>) -> Option<Step> {
    #[cfg(feature = "parallel")]
    if let Some(overlap) = Overlap::new(&slots[range.clone()], range.start) {
        return Some(Step::Overlapping(range, overlap));
    }
    (!slots[range.clone()].is_empty()).then_some(Step::InTurn(range))
}
