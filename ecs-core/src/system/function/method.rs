//! Calling a behaviour's hook or action on one entity.
//!
//! A method's parameters have state, as a system's do. It is made at the first call on a world, and is kept in that
//! world between calls.

use std::any::{Any, TypeId};

use foldhash::HashMap;

use super::entity_call::EntityCall;
use super::output::SystemOutput;
use crate::component::info::{ComponentId, ComponentInfo};
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::system::param::source::ParamList;
use crate::util::panics::Panics;
use crate::util::unshared::Unshared;
use crate::world::hooks::MidChange;
use crate::world::state::World;

/// A method of a behaviour.
pub struct Method {
    /// The behaviour.
    pub owner: fn() -> &'static ComponentInfo,
    /// Such as `Lift::nudge`.
    pub name: &'static str,
    /// The names of its parameters.
    pub param_names: &'static [&'static str],
}

/// Identifies a method by its behaviour, its name and the types of its parameters.
type MethodKey = (ComponentId, &'static str, TypeId);

/// The state of each method that has run on a world.
#[derive(Default)]
struct MethodStates(HashMap<MethodKey, Unshared<Box<dyn Any + Send>>>);

impl Method {
    /// Calls an action, and applies its commands. `_types` is never called: it only says what `P` is.
    ///
    /// # Errors
    /// If the entity is dead or lacks the behaviour, or a resource is missing.
    pub fn act<P: ParamList + 'static, R>(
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

    /// Calls a hook in the middle of a change. Its commands and failures are left with the world, as an observer's are.
    pub fn hook<P: ParamList + 'static, R: SystemOutput>(
        &self,
        MidChange(world): MidChange<'_>,
        entity: Entity,
        _types: impl FnOnce() -> P,
        call: impl FnOnce(P::Item<'_>) -> R,
    ) {
        let failure = match self.call::<P, R>(world, entity, call).map(SystemOutput::failure) {
            Ok(None) => return,
            Ok(Some(message)) => Error::SystemFailed { system: self.name, entity: Some(entity), message },
            Err(error) => error,
        };
        world.failures().push(failure);
    }

    fn call<P: ParamList + 'static, R>(
        &self,
        world: &mut World,
        entity: Entity,
        call: impl FnOnce(P::Item<'_>) -> R,
    ) -> Result<R, Error> {
        let owner = (self.owner)();
        // Fails if the entity is dead or lacks the behaviour.
        world.read_by_id(entity, owner)?;
        // The state is taken out of the world while the method runs, so that the two can be borrowed together.
        let key = (owner.id(), self.name, TypeId::of::<P>());
        let mut state = match world.attachment_mut::<MethodStates>().0.remove(&key) {
            Some(state) => state.into_inner(),
            None => Box::new(EntityCall::<P>::new(self.name, owner.names.module, self.param_names, world)?),
        };
        let caller: &mut EntityCall<P> = state.downcast_mut().expect("the key has the type");
        let mut panics = Panics::default();
        let result = caller.call(world, entity, call, &mut panics);
        world.attachment_mut::<MethodStates>().0.insert(key, Unshared::new(state));
        panics.resume();
        result.expect("there was no panic").map_err(|error| error.in_system(self.name))
    }
}
