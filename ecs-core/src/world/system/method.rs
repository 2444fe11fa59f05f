//! Calling a behaviour's hook or action on one entity.
#![allow(unsafe_code)]

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::sync::{Mutex, OnceLock, PoisonError};

use foldhash::HashMap;

use super::bookmark::Bookmark;
use super::output::SystemOutput;
use super::validate::Params;
use crate::base::panics::Panics;
use crate::base::workers::Workers;
use crate::identity::checks::term::{Mode, Need};
use crate::identity::component::{ComponentId, ComponentInfo};
use crate::identity::entity::Entity;
use crate::identity::error::Error;
use crate::view::query::fetch::Fetch;
use crate::view::query::plan::{Plan, QueryType};
use crate::world::command::queue::Queue;
use crate::world::param::source::{Context, Frame, Sources};
use crate::world::state::World;
use crate::world::time::view::Time;

/// A method of a behaviour.
pub struct Method {
    /// The behaviour.
    pub owner: fn() -> &'static ComponentInfo,
    /// Such as `Lift::nudge`.
    pub name: &'static str,
    /// Those of its parameters.
    pub param_names: &'static [&'static str],
}

/// The state of each method that has run in a world. The locks only make them `Sync`.
pub(crate) type MethodStates = HashMap<(ComponentId, &'static str, TypeId), Mutex<Box<dyn Any + Send>>>;

struct State<S> {
    params: S,
    plan: Plan,
    since: Bookmark,
}

impl Method {
    /// Calls an action, and applies its commands. `_types` is never called.
    ///
    /// # Errors
    /// If the entity is dead or lacks the behaviour, or a resource is missing.
    pub fn act<P: Sources + 'static, R>(
        &self,
        world: &mut World,
        entity: Entity,
        _types: impl FnOnce() -> P,
        call: impl FnOnce(P::Item<'_>) -> R,
    ) -> Result<R, Error> {
        let mut panics = Panics::default();
        let result = panics.catch(|| self.call::<P, R>(world, entity, call));
        world.finish(panics);
        result.expect("there was no panic")
    }

    /// Calls a hook in the middle of a change. Its commands and failures wait, as an observer's do.
    pub fn hook<P: Sources + 'static, R: SystemOutput>(
        &self,
        Midway(world): Midway<'_>,
        entity: Entity,
        _types: impl FnOnce() -> P,
        call: impl FnOnce(P::Item<'_>) -> R,
    ) {
        let failure = match self.call::<P, R>(world, entity, call).map(SystemOutput::failure) {
            Ok(message) => {
                message.map(|message| Error::SystemFailed { system: self.name, entity: Some(entity), message })
            }
            Err(error) => Some(error),
        };
        world.failures.extend(failure);
    }

    fn start<P: Sources>(&self, world: &mut World) -> Result<Box<dyn Any + Send>, Error> {
        let rows = QueryType::of::<P::Row, ()>();
        let params =
            Params { names: self.param_names, needs: P::NEEDS, rows: rows.term, filter: None, parallel: false };
        let access = match P::NEEDS.iter().any(|need| matches!(need, Need::World(Mode::Write))) {
            true => Err("a behaviour cannot take `&mut World`; take `Commands`".to_owned()),
            false => params.access(),
        };
        let access = access.map_err(|reason| Error::InvalidSystem { system: self.name, reason })?;
        let state = State {
            params: P::init(world),
            plan: Plan::new(rows),
            since: world.bookmarks.claim(self.name, access.reads_stamps()),
        };
        // A parameter may have started to track a family, in the middle of a change.
        world.watch_every_table();
        Ok(Box::new(state))
    }

    fn call<P: Sources + 'static, R>(
        &self,
        world: &mut World,
        entity: Entity,
        call: impl FnOnce(P::Item<'_>) -> R,
    ) -> Result<R, Error> {
        let (at, owner) = (world.locate(entity)?, (self.owner)());
        if !world.viewed.storage.table_has(at.table, owner.id()) {
            return Err(Error::MissingComponent { entity, component: owner.name() });
        }
        let key = (owner.id(), self.name, TypeId::of::<P>());
        let mut kept = match world.methods.remove(&key) {
            Some(kept) => kept.into_inner().unwrap_or_else(PoisonError::into_inner),
            None => self.start::<P>(world)?,
        };
        let State { params, plan, since }: &mut State<P::State> = kept.downcast_mut().expect("the key has the type");
        P::refresh(params, world);
        plan.refresh(&world.viewed.storage);
        assert!(plan.admits_any_row_of(at.table), "a method's parameters ask nothing of its entity");

        let (time, queue) = (world.resource::<Time>().copied().unwrap_or_default(), RefCell::new(Queue::default()));
        let (frame, mut panics) = (Frame::new(world, &time, Workers::global(), &()), Panics::default());
        // SAFETY: `&mut World` grants the needs, which do not conflict. The state is this world's
        // and is refreshed, and the row is in use in a table that matches.
        let result = panics.catch(|| unsafe {
            let mut held = P::hold(params, Context { frame, queue: &queue, since: since.get() })?;
            let rows = at.row as usize..at.row as usize + 1;
            let columns =
                P::Row::columns(plan.state::<P::Row>(&frame.world().viewed.storage), at.table, &rows, Mode::Write);
            Ok(call(P::lend(&mut held, (&columns, 0))))
        });
        since.set(|| world.viewed.storage.marks.advance_mut());
        world.methods.insert(key, Mutex::new(kept));
        world.observers.last_run = self.name;
        world.cascade.queue.append_signed(&mut queue.into_inner(), self.name);
        panics.resume();
        result
            .expect("there was no panic")
            .map_err(|error| Error::InSystem { system: self.name, error: Box::new(error) })
    }
}

/// A world in the middle of a change, which only [`Method::hook`] can open.
pub struct Midway<'w>(&'w mut World);

/// Calls `on_added` or `on_removed`.
pub type Hook = fn(Midway<'_>, Entity);

/// What `#[behaviour]` leaves for every world to find.
pub struct Hooks {
    /// The behaviour.
    pub owner: fn() -> &'static ComponentInfo,
    /// `on_added`, and `on_removed`.
    pub hooks: [Option<Hook>; 2],
}

inventory::collect!(Hooks);

#[derive(Clone, Copy)]
pub(crate) enum Moment {
    Added,
    Removed,
}

impl Hooks {
    #[inline]
    pub(crate) fn of(component: &ComponentInfo) -> Option<&'static Self> {
        static ALL: OnceLock<HashMap<ComponentId, &Hooks>> = OnceLock::new();
        let all = ALL.get_or_init(|| inventory::iter::<Self>().map(|hooks| ((hooks.owner)().id(), hooks)).collect());
        all.get(&component.id()).copied()
    }
}

impl World {
    pub(crate) fn run_hook(&mut self, component: &ComponentInfo, moment: Moment, entity: Entity, panics: &mut Panics) {
        if let Some(hook) = Hooks::of(component).and_then(|hooks| hooks.hooks[moment as usize]) {
            panics.catch(|| hook(Midway(self), entity));
        }
    }
}
