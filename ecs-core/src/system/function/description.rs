//! What `#[system]` says about a function: its parameters, its options, and how to start it in a world.
//!
//! The macros build a [`Description`] through safe calls. Only a [`Validated`] one can become a running system, and
//! validating checks by real type that its parameters can all be held at once.

use std::any::{TypeId, type_name};

use super::condition::{Condition, IntoCondition};
use super::output::SystemOutput;
use super::placement::{CustomStage, Placement, Stage, StageKey, Target};
use super::runner::{Function, Prepare, Runner};
use super::validate::Params;
use crate::check::order::{Edge, Ordered};
use crate::check::signature::{NOT_FOR_OBSERVERS, suits_an_observer};
use crate::check::term::is_loop;
use crate::component::bundle::{Bundle, Unpack};
use crate::component::resource::Resource;
use crate::error::kinds::Error;
use crate::query::access::Access;
use crate::query::conflicts::flaw_in_need;
use crate::query::filter::QueryFilter;
use crate::system::event::definition::Trigger;
use crate::system::param::source::ParamList;
use crate::util::names::with_arguments;
use crate::util::type_cache::TypeCache;
use crate::world::resources::missing;
use crate::world::state::World;

/// A system that belongs to no world yet.
pub struct Description {
    /// The type by which `before`, `after` and `configure` name it.
    pub(crate) id: TypeId,
    pub(crate) name: &'static str,
    pub(crate) module: &'static str,
    pub(crate) doc: &'static str,
    pub(crate) placement: Placement,
    pub(super) params: Params,
    /// Its event, if it is an observer.
    pub(crate) trigger: Option<Trigger>,
    /// If it is a method of a handler, checks that the world has that handler's resource.
    pub(crate) prerequisite: fn(&World) -> Result<(), Error>,
    /// Whether it is a method of a handler whose resource is `transient`.
    pub(crate) is_transient: bool,
    /// Whether it is a closure, which goes by its name and not by `id`.
    pub(crate) is_closure: bool,
    pub(crate) conditions: Vec<Condition>,
    pub(super) start: Prepare<dyn Runner>,
}

/// What tells a system from the others.
pub struct Identity {
    id: TypeId,
    /// With its generic arguments.
    name: &'static str,
    module: &'static str,
}

impl Identity {
    /// For something that no type names.
    pub(crate) fn named(name: &'static str, module: &'static str) -> Self {
        Self { id: TypeId::of::<Self>(), name, module }
    }

    pub(crate) fn of<S: 'static>(name: &str, module: &'static str) -> Self {
        static NAMES: TypeCache<String> = TypeCache::new();
        let id = TypeId::of::<S>();
        Self { id, name: NAMES.get(id, |_| with_arguments(name, type_name::<S>())), module }
    }
}

impl Description {
    pub(crate) fn new<const PARALLEL: bool, P: ParamList + 'static, F: QueryFilter, R: SystemOutput + 'static>(
        identity: Identity,
        param_names: &'static [&'static str],
        call: impl Fn(P::Item<'_>) -> R + Send + Sync + 'static,
    ) -> Self {
        let params = Params { parallel: PARALLEL, ..Params::of::<P, F>(param_names) };
        Self::of_runner(
            identity,
            params,
            Box::new(move |world| Box::new(Function::<P, F, _, PARALLEL>::new(call, world))),
        )
    }

    /// `params` are those of the runner that `start` makes.
    pub(super) fn of_runner(
        Identity { id, name, module }: Identity,
        params: Params,
        start: Prepare<dyn Runner>,
    ) -> Self {
        Self {
            id,
            name,
            module,
            doc: "",
            placement: Placement::default(),
            params,
            trigger: None,
            prerequisite: |_| Ok(()),
            is_transient: false,
            is_closure: false,
            conditions: Vec::new(),
            start,
        }
    }

    /// The description of a type that stands for exactly one system.
    pub(crate) fn only(describe_each: fn(&mut Vec<Self>)) -> Self {
        let mut systems = Vec::with_capacity(1);
        describe_each(&mut systems);
        systems.pop().expect("the type of a system describes that system")
    }

    /// An observer's `field` option.
    pub fn link_field(mut self, field: &'static str) -> Self {
        self.trigger = self.trigger.map(|trigger| Trigger { field: Some(field), ..trigger });
        self
    }

    /// Makes it the part of a behaviour or a handler that `before` and `after` name by its type.
    pub fn standing_for<Owner: Ordered>(mut self) -> Self {
        self.id = TypeId::of::<Owner>();
        self
    }

    /// Makes it part of the handler `H`.
    pub fn of_handler<H: Resource>(mut self) -> Self {
        if H::DEFAULT_VALUE.is_none() {
            self.prerequisite = |world| world.resource::<H>().map(drop).ok_or_else(missing::<H>);
        }
        self.is_transient = H::SAVE_OPTIONS.transient;
        self
    }

    /// Makes it a handler's `register` or `unregister`, for the components of `B`, or for every component if `all`.
    /// With `catches_up`, it is also called for the components that exist when it is installed.
    pub fn listening<B: Bundle, E, Taken: Takes<E>>(mut self, all: bool, catches_up: bool) -> Self {
        self.trigger = self.trigger.map(|trigger| Trigger {
            listens: (!all).then_some(B::list),
            catches_up,
            hears_of_restores: true,
            ..trigger
        });
        self
    }

    /// One set of the `set` option.
    pub fn set<S: SystemSet>(mut self) -> Self {
        self.placement.sets.push(TypeId::of::<S>());
        self
    }

    /// The `stage` option.
    pub fn stage(mut self, stage: Stage) -> Self {
        self.placement.stage = StageKey::BuiltIn(stage);
        self
    }

    /// The `stage` option, for a stage of the user's own.
    pub fn custom_stage<S: CustomStage>(mut self) -> Self {
        self.placement.stage = StageKey::Custom(S::STAGE_NODE, S::stage_conditions);
        self
    }

    /// The `after` and `before` options.
    pub fn order(mut self, [after, before]: [&[Edge]; 2]) -> Self {
        self.placement.after.extend(after.iter().map(|edge| Target::Type(edge.target)));
        self.placement.before.extend(before.iter().map(|edge| Target::Type(edge.target)));
        self
    }

    /// The `rate` option.
    pub fn rate(mut self, rate: f64) -> Self {
        self.placement.rate = Some(rate);
        self
    }

    /// The `main_thread` option.
    pub fn main_thread(mut self) -> Self {
        self.placement.main_thread = true;
        self
    }

    /// One function of the `run_if` option.
    pub fn run_if<Params>(mut self, condition: impl IntoCondition<Params>) -> Self {
        self.conditions.push(condition.into_condition());
        self
    }
}

/// The first parameter of a handler's method that is given an `E`.
#[diagnostic::on_unimplemented(
    message = "this method of a handler takes `&{E}`, not `{Self}`",
    label = "the wrong event"
)]
pub trait Takes<E> {}

#[diagnostic::do_not_recommend]
impl<E> Takes<E> for &E {}

/// A system whose parameters can all be held at once, with all that it and its conditions borrow.
pub(crate) struct Validated {
    pub(super) description: Description,
    pub(super) access: Access,
}

impl Validated {
    pub(crate) fn new(description: Description) -> Result<Self, Error> {
        match access_of(&description) {
            Ok(access) => Ok(Self { description, access }),
            Err(reason) => Err(Error::InvalidSystem { system: description.name, reason }),
        }
    }

    pub(crate) fn description(&self) -> &Description {
        &self.description
    }
}

/// All that the system and its conditions borrow, or why it cannot run.
fn access_of(system: &Description) -> Result<Access, String> {
    if system.trigger.is_some() && !system.params.needs.iter().all(suits_an_observer) {
        return Err(format!("a parameter{NOT_FOR_OBSERVERS}"));
    }
    if system.is_closure && is_loop(system.params.needs) {
        return Err("a closure runs once a turn, so it cannot take per-entity data; take a `Query`".into());
    }
    let mut access = system.params.access()?;
    for Condition { params, .. } in &system.conditions {
        if let Some(flaw) = params.needs.iter().find_map(flaw_in_need) {
            return Err(format!("a parameter of its condition {flaw}"));
        }
        access.extend(params.access().map_err(|reason| format!("in its condition, {reason}"))?);
    }
    Ok(access)
}

/// A name for several systems. Implement it with [`#[derive(SystemSet)]`](macro@crate::SystemSet).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a set of systems: add `#[derive(SystemSet)]` to it",
    label = "not a set"
)]
pub trait SystemSet: Ordered {}
