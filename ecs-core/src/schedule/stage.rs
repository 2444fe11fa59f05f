//! One stage: its systems in order, cut into *segments* at the points where commands apply.
//!
//! Commands apply before a system that takes `&mut World`, before one that `before` or `after` puts behind a system
//! whose commands are still to be applied, and at the end of each pass. The cuts depend only on what the systems
//! declare, never on which of them ran.

use std::fmt;
use std::ops::Range;

#[cfg(feature = "parallel")]
use super::overlap::Overlap;
use super::passes::Passes;
use super::scheduled::{Pass, ScheduledSystem};
use crate::check::term::Mode;
use crate::system::function::instance::SystemInstance;
use crate::system::function::placement::{Stage, StageKey};
use crate::system::time::rate::Rate;
use crate::util::panics::Panics;
use crate::world::state::World;

/// What one [`Frame::step`](crate::Frame::step) has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Step {
    /// It has run the system of this name.
    System(&'static str),
    /// It has applied the commands that were waiting, if any, and synced. At the end of a fixed step of a stage, it has
    /// also updated the world.
    Commands,
}

impl Step {
    /// The name of the system, if one has run.
    pub fn system(self) -> Option<&'static str> {
        if let Self::System(name) = self { Some(name) } else { None }
    }
}

/// Prints the system's name, or `apply commands`.
impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.system().unwrap_or("apply commands"))
    }
}

/// Systems are known by their positions in the stage.
enum Segment {
    /// Systems that run one after another on the calling thread.
    Serial(Range<usize>),
    /// Systems of which some may run side by side.
    #[cfg(feature = "parallel")]
    Overlapping(Range<usize>, Overlap),
    /// A system that takes `&mut World`, or takes `&World` and may have a time of its own. It can read the world's `Time`
    /// resource, so that is set to the system's own time while it runs.
    Alone(usize),
    /// Applies the commands of these systems.
    ApplyCommands(Range<usize>),
}

impl Segment {
    fn systems(&self) -> Option<Range<usize>> {
        match self {
            Self::Serial(range) => Some(range.clone()),
            #[cfg(feature = "parallel")]
            Self::Overlapping(range, _) => Some(range.clone()),
            Self::Alone(position) => Some(*position..position + 1),
            Self::ApplyCommands(_) => None,
        }
    }
}

/// How far a pass has got.
#[derive(Clone, Copy, Default)]
pub(super) struct PassPosition {
    segment: usize,
    /// The systems before this one have had their turn.
    system: usize,
}

pub(super) struct StagePlan {
    pub(super) key: StageKey,
    pub(super) systems: Vec<ScheduledSystem>,
    /// A system that does nothing, and has the stage's `run_if` and `in_state`, if there are any.
    pub(super) gate: Option<SystemInstance>,
    pub(super) passes: Passes,
    segments: Vec<Segment>,
}

impl StagePlan {
    pub(super) fn new(
        key: StageKey,
        rate: Option<Rate>,
        gate: Option<SystemInstance>,
        mut systems: Vec<ScheduledSystem>,
    ) -> Self {
        let is_startup = matches!(key, StageKey::BuiltIn(Stage::Startup));
        if is_startup {
            systems.iter_mut().for_each(ScheduledSystem::run_only_once);
        }
        let passes = match key {
            StageKey::BuiltIn(_) => Passes::by_count(&systems, is_startup),
            StageKey::Custom(..) => Passes::by_time(&systems, rate),
        };
        // Beside a system with a `rate`, one that runs once a frame may have to show the frame while the world shows a step.
        let has_mixed_times =
            matches!(key, StageKey::Custom(..)) && rate.is_none() && systems.iter().any(|it| it.rate.is_some());
        let segments = cut_into_segments(&systems, has_mixed_times);
        Self { key, systems, gate, passes, segments }
    }

    pub(super) fn name(&self) -> &'static str {
        self.key.node().get().name
    }

    #[inline]
    pub(super) fn is_startup(&self) -> bool {
        matches!(self.key, StageKey::BuiltIn(Stage::Startup))
    }

    /// Its gate and its systems.
    pub(super) fn instances(&self) -> impl Iterator<Item = &SystemInstance> {
        self.gate.iter().chain(self.systems.iter().map(|scheduled| &scheduled.system))
    }

    /// Each segment's systems, or `None` for one that applies commands.
    pub(super) fn groups(&self) -> impl Iterator<Item = Option<Range<usize>>> {
        self.segments.iter().map(Segment::systems)
    }

    /// For `Startup`: gives this frame to the systems that have had none, and tells whether there are any.
    pub(super) fn take_startup_turns(&mut self) -> bool {
        let mut any = false;
        for scheduled in &mut self.systems {
            any |= scheduled.take_startup_turn();
        }
        any
    }

    /// For `Startup`: keeps the readers of the systems that have had their frame from holding events.
    pub(super) fn park_finished_readers(&self) {
        for scheduled in self.systems.iter().filter(|scheduled| scheduled.has_started()) {
            scheduled.system.park_event_readers();
        }
    }

    /// Asks the stage's conditions before a pass. If they say no, the systems that are due are held off.
    #[inline]
    pub(super) fn is_open(&mut self, world: &mut World, pass: Pass<'_>) -> bool {
        let Some(gate) = &mut self.gate else { return true };
        let is_open = gate.run(world, pass.time, pass.workers, pass.non_sends);
        let mut panics = Panics::default();
        gate.flush(world, &mut panics);
        panics.resume();
        for scheduled in self.systems.iter_mut().filter(|scheduled| scheduled.is_due && !is_open) {
            scheduled.system.hold_off(world);
        }
        is_open
    }

    pub(super) fn is_at_end(&self, position: PassPosition) -> bool {
        position.segment == self.segments.len()
    }

    /// Runs the rest of a pass. It stops early if a system replaces the world with another.
    #[inline]
    pub(super) fn run_rest(&mut self, world: &mut World, pass: Pass<'_>, from: PassPosition) {
        let id = world.id();
        for segment in &mut self.segments[from.segment..] {
            if world.id() != id {
                return;
            }
            match segment {
                #[cfg(feature = "parallel")]
                Segment::Overlapping(range, overlap) if from.system <= range.start => {
                    overlap.run(&mut self.systems[range.clone()], world, pass);
                }
                #[cfg(feature = "parallel")]
                Segment::Overlapping(range, _) => pass.run(&mut self.systems[from.system..range.end], world),
                Segment::Serial(range) => pass.run(&mut self.systems[from.system.max(range.start)..range.end], world),
                Segment::Alone(position) if from.system <= *position => {
                    _ = run_alone(&mut self.systems[*position], world, pass)
                }
                Segment::Alone(_) => {}
                Segment::ApplyCommands(range) => apply_commands(&mut self.systems[range.clone()], world),
            }
        }
    }

    /// Goes on with a pass that is not at its end, until a system has run or commands have been applied.
    pub(super) fn step(&mut self, world: &mut World, pass: Pass<'_>, position: &mut PassPosition) -> Step {
        loop {
            let segment = &self.segments[position.segment];
            if let Segment::ApplyCommands(range) = segment {
                position.segment += 1;
                apply_commands(&mut self.systems[range.clone()], world);
                return Step::Commands;
            }
            if !segment.systems().is_some_and(|systems| systems.contains(&position.system)) {
                position.segment += 1;
                continue;
            }
            let scheduled = &mut self.systems[position.system];
            position.system += 1;
            let ran = match segment {
                Segment::Alone(_) => run_alone(scheduled, world, pass),
                _ => scheduled.is_due && pass.run_timed(scheduled, world).is_some(),
            };
            if ran {
                return Step::System(scheduled.system.name);
            }
        }
    }
}

fn cut_into_segments(systems: &[ScheduledSystem], has_mixed_times: bool) -> Vec<Segment> {
    let mut segments = Vec::new();
    // The first system that is in no segment yet.
    let mut ungrouped = 0;
    // The first system whose commands no segment applies yet.
    let mut unapplied = 0;
    for (position, scheduled) in systems.iter().enumerate() {
        let world = scheduled.system.access().world();
        let writes_world = world == Some(Mode::Write);
        let has_unapplied_commands =
            |&earlier: &usize| earlier >= unapplied && systems[earlier].system.access().issues_commands();
        let applies_first = writes_world || scheduled.follows.iter().any(has_unapplied_commands);
        let runs_alone = writes_world || (world.is_some() && (scheduled.rate.is_some() || has_mixed_times));
        if applies_first || runs_alone {
            push_group(&mut segments, systems, ungrouped..position);
            ungrouped = position;
        }
        if applies_first {
            segments.push(Segment::ApplyCommands(unapplied..position));
            unapplied = position;
        }
        if runs_alone {
            segments.push(Segment::Alone(position));
            ungrouped = position + 1;
        }
    }
    push_group(&mut segments, systems, ungrouped..systems.len());
    segments.push(Segment::ApplyCommands(unapplied..systems.len()));
    segments
}

/// Adds the segment that runs the systems in `range`, unless there are none.
fn push_group(segments: &mut Vec<Segment>, systems: &[ScheduledSystem], range: Range<usize>) {
    let group = &systems[range.clone()];
    if group.is_empty() {
        return;
    }
    #[cfg(feature = "parallel")]
    if let Some(overlap) = Overlap::new(group, range.start) {
        segments.push(Segment::Overlapping(range, overlap));
        return;
    }
    segments.push(Segment::Serial(range));
}

/// Runs a system if it is due, with the world's `Time` set to the system's own meanwhile. Tells whether it ran.
#[inline]
fn run_alone(scheduled: &mut ScheduledSystem, world: &mut World, pass: Pass<'_>) -> bool {
    if !scheduled.is_due {
        return false;
    }
    world.insert_resource(scheduled.own_time.unwrap_or(*pass.time));
    Panics::finally(
        world,
        |world| pass.run_timed(scheduled, world).is_some(),
        |world| world.insert_resource(*pass.time),
    )
}

#[inline]
fn apply_commands(systems: &mut [ScheduledSystem], world: &mut World) {
    let mut panics = Panics::default();
    flush(systems, world, &mut panics);
    world.sync_and_finish(panics);
}

/// Applies the commands of `systems` in order, and collects their failures.
#[inline]
pub(super) fn flush(systems: &mut [ScheduledSystem], world: &mut World, panics: &mut Panics) {
    for scheduled in systems {
        scheduled.system.flush(world, panics);
    }
}
