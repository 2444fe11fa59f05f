//! Changing where and when systems run from outside their attributes.
//!
//! A [`Config`] is a list of edits. The builder applies them, in order, to the description of each system that the
//! config is for.

use std::any::TypeId;
use std::fmt;

use crate::builtin::state::{InState, State};
use crate::check::order::Ordered;
use crate::system::function::condition::IntoCondition;
use crate::system::function::description::{Description, SystemSet};
use crate::system::function::placement::{CustomStage, Placement, Stage, Target};
use crate::util::names::intern;

type Edit = Box<dyn Fn(Description) -> Description + Send>;

/// Changes to a system, or to each member of a set. See
/// [`ScheduleBuilder::configure`](crate::ScheduleBuilder::configure).
///
/// `stage`, `custom_stage` and `rate` replace what the attribute says, and the rest add to it.
#[must_use]
pub struct Config {
    edits: Vec<Edit>,
    /// The sets that the edits join. The builder needs them beforehand, to apply those sets' configs first.
    sets: Vec<TypeId>,
}

impl Config {
    pub(super) fn new() -> Self {
        Self { edits: Vec::new(), sets: Vec::new() }
    }

    /// The sets that it joins.
    pub(super) fn sets(&self) -> impl Iterator<Item = TypeId> {
        self.sets.iter().copied()
    }

    pub(super) fn apply(&self, system: Description) -> Description {
        self.edits.iter().fold(system, |system, edit| edit(system))
    }

    fn edit(mut self, edit: impl Fn(Description) -> Description + Send + 'static) -> Self {
        self.edits.push(Box::new(edit));
        self
    }

    fn edit_placement(self, edit: impl Fn(&mut Placement) + Send + 'static) -> Self {
        self.edit(move |mut system| {
            edit(&mut system.placement);
            system
        })
    }

    /// Runs it after a system, or after every member of a set.
    pub fn after<S: Ordered>(self) -> Self {
        self.edit_placement(|placement| placement.after.push(Target::Type(TypeId::of::<S>())))
    }

    /// Runs it before a system, or before every member of a set.
    pub fn before<S: Ordered>(self) -> Self {
        self.edit_placement(|placement| placement.before.push(Target::Type(TypeId::of::<S>())))
    }

    /// Runs it after the system of this name, such as a closure. The schedule must have it.
    pub fn after_named(self, system: impl AsRef<str>) -> Self {
        let target = Target::Name(intern(system.as_ref()));
        self.edit_placement(move |placement| placement.after.push(target))
    }

    /// Runs it before the system of this name, such as a closure. The schedule must have it.
    pub fn before_named(self, system: impl AsRef<str>) -> Self {
        let target = Target::Name(intern(system.as_ref()));
        self.edit_placement(move |placement| placement.before.push(target))
    }

    /// Forgets the `before`s and `after`s that it has so far, so that others can take their place.
    pub fn unordered(self) -> Self {
        self.edit_placement(|placement| {
            placement.after.clear();
            placement.before.clear();
        })
    }

    /// Joins it to a set.
    pub fn set<S: SystemSet>(mut self) -> Self {
        self.sets.push(TypeId::of::<S>());
        self.edit(Description::set::<S>)
    }

    /// Moves it to a stage.
    pub fn stage(self, stage: Stage) -> Self {
        self.edit(move |system| system.stage(stage))
    }

    /// Moves it to a stage of your own.
    pub fn custom_stage<S: CustomStage>(self) -> Self {
        self.edit(Description::custom_stage::<S>)
    }

    /// Runs it this many times a second.
    pub fn rate(self, rate: impl Into<f64>) -> Self {
        let rate = rate.into();
        self.edit(move |system| system.rate(rate))
    }

    /// Runs it only while a function of read-only system parameters returns `true`.
    pub fn run_if<Params>(self, condition: impl IntoCondition<Params> + Clone + Send + 'static) -> Self {
        self.edit(move |system| system.run_if(condition.clone()))
    }

    /// Runs it only in this state. Like any condition, that must hold together with the others, so for several states use
    /// [`in_any_state`](Self::in_any_state).
    pub fn in_state<S: State>(self, state: S) -> Self {
        self.in_any_state([state])
    }

    /// Runs it only in one of these states, as the attribute's `in_state = (A, B)` does.
    pub fn in_any_state<S: State>(self, states: impl IntoIterator<Item = S>) -> Self {
        self.run_if(InState(states.into_iter().collect()))
    }

    /// Runs it on the thread that runs the schedule.
    pub fn main_thread(self) -> Self {
        self.edit(Description::main_thread)
    }
}

impl fmt::Debug for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Config").finish_non_exhaustive()
    }
}
