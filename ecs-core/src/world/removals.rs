//! Despawns and removals that wait for the next `update`.

use foldhash::HashSet;

use super::parts::pending::Removal;
use super::state::World;
use crate::component::info::{Component, ComponentInfo};
use crate::entity::id::Entity;
use crate::util::panics::Panics;

impl World {
    /// Despawns the entity at the next [`update`](Self::update), if it is alive then.
    pub fn despawn_later(&mut self, entity: Entity) {
        self.removals.push(Removal { entity, component: None });
    }

    /// Removes the entity's `T` at the next [`update`](Self::update), if it has one then.
    pub fn remove_later<T: Component>(&mut self, entity: Entity) {
        self.removals.push(Removal { entity, component: Some(ComponentInfo::of::<T>()) });
    }

    #[inline]
    pub(crate) fn pending_removals(&self) -> &[Removal] {
        &self.removals
    }

    /// The world's own part of an [`update`](Self::update): starts a new tick, and carries out the pending removals.
    #[inline]
    pub(crate) fn begin_update(&mut self, panics: &mut Panics) {
        self.last_update = self.advance_tick();
        if !self.removals.is_empty() {
            self.remove_pending(panics);
        }
    }

    fn remove_pending(&mut self, panics: &mut Panics) {
        let (contents, mut refused) = (self.contents_id(), HashSet::default());
        for Removal { entity, component } in std::mem::take(&mut self.removals) {
            // An observer's command may replace the world or its contents, and the rest of the list with them.
            if self.contents_id() != contents {
                return;
            }
            panics.catch(|| match component {
                None => _ = self.despawn(entity),
                Some(component) if self.has_id(entity, component.id()) => {
                    // A removal that was asked for twice is reported once.
                    if let Err(error) = self.remove_by_id(entity, component)
                        && refused.insert((entity, component.id()))
                    {
                        self.failures.push(error);
                    }
                }
                Some(_) => {}
            });
        }
    }
}
