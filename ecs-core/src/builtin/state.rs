//! The modes that a game is in, such as a menu or a level.
//!
//! The current state is a resource. `set_state` only records the next one, at most one for each type, and the next
//! `update` makes the change and triggers its two events. `in_state` is a `run_if` condition on the resource.

use ecs_derive::Component;

use crate::component::info::Component;
use crate::component::resource::{Resource, ResourceInfo};
use crate::entity::id::Entity;
use crate::query::even_disabled::EvenDisabled;
use crate::system::command::deferred::Deferred;
use crate::system::event::definition::Event;
use crate::system::function::condition::{AllowedStates, Condition, IntoCondition};
use crate::system::param::resource::Res;
use crate::system::update::{StateChange, StateChanges};
use crate::util::erased::{ErasedSlice, ErasedVec};
use crate::world::state::World;

/// A resource that says which mode the game is in. Implement it with [`#[derive(State)]`](macro@crate::State).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a state: add `#[derive(State, Clone, PartialEq)]` to it",
    label = "not a state"
)]
pub trait State: Resource + Clone + PartialEq {}

/// The game is leaving a state. The resource still has it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OnStateExit<S> {
    /// The state that it is leaving.
    pub state: S,
}

/// The game has entered a state.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OnStateEnter<S> {
    /// The new state.
    pub state: S,
}

impl<S: State> Event for OnStateExit<S> {
    const IS_BUILT_IN: bool = true;
}

impl<S: State> Event for OnStateEnter<S> {
    const IS_BUILT_IN: bool = true;
}

/// Despawns its entity when the game leaves this state, after [`OnStateExit`].
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(crate = crate)]
pub struct DespawnOnExit<S>(pub S);

/// Despawns its entity when the game enters this state, before [`OnStateEnter`].
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(crate = crate)]
pub struct DespawnOnEnter<S>(pub S);

impl World {
    /// Moves to `state` at the next [`update`](Self::update), with [`OnStateExit`] and then
    /// [`OnStateEnter`]. Of several calls before that, the last counts. Moving to the present state
    /// does nothing, and moving to the first has no exit. If several states change, all the exits come before the entries.
    pub fn set_state<S: State>(&mut self, state: S) {
        let info = ResourceInfo::of::<S>();
        let mut next = ErasedVec::default();
        next.typed().push(state);
        let change = StateChange {
            info,
            state: next,
            exit: |world, next| world.exit_for(&next.typed::<S>()[0]),
            install: |world, next| world.insert_resource(next.typed::<S>()[0].clone()),
            clear_for_entry: |world, next| world.despawn_marked(&DespawnOnEnter(next.typed::<S>()[0].clone())),
            announce_entry: |world, mut next| {
                if let Some(state) = next.typed::<S>().pop() {
                    world.trigger(OnStateEnter { state });
                }
            },
        };
        self.attachment_mut::<StateChanges>().0.retain(|change| change.info != info);
        self.attachment_mut::<StateChanges>().0.push(change);
    }

    /// Leaves the present state, if there is one and it is not `next`. Tells whether `next` is to be entered.
    fn exit_for<S: State>(&mut self, next: &S) -> bool {
        let Some(old) = self.resource::<S>().cloned() else { return true };
        if old == *next {
            return false;
        }
        self.trigger(OnStateExit { state: old.clone() });
        self.despawn_marked(&DespawnOnExit(old));
        true
    }

    /// Despawns the entities that have this value, enabled or not.
    fn despawn_marked<Marker: Component + PartialEq>(&mut self, marker: &Marker) {
        let holders = self.query::<(Entity, EvenDisabled<&Marker>)>().into_iter();
        let marked: Vec<_> = holders.filter(|(_, its)| *its == marker).map(|(entity, _)| entity).collect();
        for entity in marked {
            // It may have died already, with one that was despawned before it.
            _ = self.despawn(entity);
        }
    }
}

impl Deferred<'_> {
    /// Queues [`World::set_state`].
    pub fn set_state<S: State>(&mut self, state: S) {
        self.queue(|world| world.set_state(state));
    }
}

/// The condition of `in_state`: the world is in one of `states`.
pub fn in_state<S: State, const N: usize>(states: [S; N]) -> InState<S> {
    InState(states.into())
}

/// What [`in_state`] gives.
#[derive(Clone)]
pub struct InState<S>(pub(crate) Vec<S>);

#[diagnostic::do_not_recommend]
impl<S: State> IntoCondition<()> for InState<S> {
    fn into_condition(self) -> Condition {
        let mut values = ErasedVec::default();
        values.typed().extend(self.0.clone());
        let have_one_in_common = |lists: &[ErasedSlice<'_>]| {
            lists[0].typed::<S>().iter().any(|state| lists.iter().all(|list| list.typed::<S>().contains(state)))
        };
        let passes = move |current: Option<Res<S>>| current.is_some_and(|current| self.0.contains(&current));
        let mut condition = IntoCondition::<(Option<Res<S>>,)>::into_condition(passes);
        condition.states = Some(AllowedStates { info: ResourceInfo::of::<S>(), values, have_one_in_common });
        condition
    }
}
