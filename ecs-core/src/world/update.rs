//! The work that waits for the next `update`.

use foldhash::HashSet;

use super::state::World;
use crate::base::erased::Values;
use crate::base::panics::Panics;
use crate::identity::component::{Component, ComponentInfo};
use crate::identity::entity::Entity;
use crate::identity::error::Error;
use crate::identity::resource::ResourceInfo;

/// A change of state.
pub(crate) struct Transition {
    pub(crate) info: &'static ResourceInfo,
    pub(crate) state: Values,
    pub(crate) apply: fn(&mut World, Values),
}

#[derive(Clone, Copy)]
pub(crate) struct Removal {
    pub(crate) entity: Entity,
    /// `None` for the entity itself.
    pub(crate) component: Option<&'static ComponentInfo>,
}

impl Removal {
    #[cfg(feature = "serde")]
    pub(crate) fn is_lasting(&self) -> bool {
        !self.component.is_some_and(ComponentInfo::is_transient)
    }
}

impl World {
    /// Despawns the entity at the next [`update`](Self::update), if it is alive then.
    pub fn despawn_later(&mut self, entity: Entity) {
        self.removals.push(Removal { entity, component: None });
    }

    /// Removes the entity's `T` at the next [`update`](Self::update), if it has one then.
    pub fn remove_later<T: Component>(&mut self, entity: Entity) {
        self.removals.push(Removal { entity, component: Some(ComponentInfo::of::<T>()) });
    }

    /// Carries out the pending removals in order, syncs, changes state, and delivers the queued events.
    /// [`Schedule::run`](crate::Schedule::run) starts with it.
    ///
    /// # Errors
    /// After finishing, it reports each component that stayed because another requires it, and all
    /// that has failed in observers and their commands since the last report.
    pub fn update(&mut self) -> Result<(), Error> {
        self.update_collecting();
        Error::report(std::mem::take(&mut self.failures))
    }

    /// [`update`](Self::update) that leaves its failures with the world's.
    #[inline]
    pub(crate) fn update_collecting(&mut self) {
        self.viewed.last_update = self.viewed.storage.marks.advance_mut();
        let mut panics = Panics::default();
        if !self.removals.is_empty() {
            self.remove_pending(&mut panics);
        }
        if !self.transitions.is_empty() || !self.events.is_unused() {
            panics.catch(|| self.settle(Panics::default()));
            for Transition { state, apply, .. } in std::mem::take(&mut self.transitions) {
                panics.catch(|| apply(self, state));
            }
            self.deliver_events(&mut panics);
        }
        self.settle(panics);
    }

    fn remove_pending(&mut self, panics: &mut Panics) {
        let (world, mut refused) = ((self.id, self.swaps), HashSet::default());
        for Removal { entity, component } in std::mem::take(&mut self.removals) {
            panics.catch(|| match component {
                // An observer's command has replaced the world or its contents.
                _ if (self.id, self.swaps) != world => {}
                None => _ = self.despawn(entity),
                Some(component) if self.has_id(entity, component.id()) => {
                    let refusal = self.discard(entity, component).err();
                    self.failures.extend(refusal.filter(|_| refused.insert((entity, component.id()))));
                }
                Some(_) => {}
            });
        }
    }
}
