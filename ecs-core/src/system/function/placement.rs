//! Where and when a schedule runs a system: its stage, its order and its rate.

use std::any::TypeId;

use super::condition::Condition;
use crate::check::stages::{BUILT_IN_STAGES, StageRef};

/// A built-in part of a frame. These run in this order, and [stages of your own](CustomStage) between them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Once, at the start of a schedule's first frame.
    Startup,
    /// Before `Update`.
    First,
    /// Where systems run unless they say otherwise.
    #[default]
    Update,
    /// After `Update`.
    Last,
}

/// A stage of your own. Implement it with [`#[derive(Stage)]`](macro@crate::Stage).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a stage: name `Startup`, `First`, `Update` or `Last`, or add `#[derive(Stage)]` to it",
    label = "not a stage"
)]
pub trait CustomStage: 'static {
    #[doc(hidden)]
    const STAGE_NODE: StageRef;

    /// Its `run_if` and `in_state`.
    #[doc(hidden)]
    fn stage_conditions() -> Vec<Condition>;
}

/// Any stage.
#[derive(Clone, Copy)]
pub(crate) enum StageKey {
    BuiltIn(Stage),
    Custom(StageRef, fn() -> Vec<Condition>),
}

impl Default for StageKey {
    fn default() -> Self {
        Self::BuiltIn(Stage::default())
    }
}

impl StageKey {
    pub(crate) fn node(self) -> StageRef {
        match self {
            Self::BuiltIn(stage) => BUILT_IN_STAGES[stage as usize],
            Self::Custom(node, _) => node,
        }
    }
}

/// What a `before` or an `after` names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    /// A system or a set.
    Type(TypeId),
    /// A system, as `Schedule::systems` lists it.
    Name(&'static str),
}

#[derive(Default)]
pub(crate) struct Placement {
    pub(crate) stage: StageKey,
    pub(crate) after: Vec<Target>,
    pub(crate) before: Vec<Target>,
    pub(crate) sets: Vec<TypeId>,
    pub(crate) rate: Option<f64>,
    pub(crate) main_thread: bool,
}
