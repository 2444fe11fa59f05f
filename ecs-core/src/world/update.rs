//! Removals that wait for the next `update`.

use foldhash::HashSet;

use super::state::World;
use crate::base::panics::Panics;
use crate::identity::component::{Component, ComponentInfo};
use crate::identity::entity::Entity;
use crate::identity::error::Error;

pub(super) struct Removal {
    entity: Entity,
    /// `None` for the entity itself.
    component: Option<&'static ComponentInfo>,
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

    /// Carries out the pending removals, in order. [`Schedule::run`](crate::Schedule::run) starts with it.
    ///
    /// # Errors
    /// After finishing, it reports each component that stayed because another requires it.
    pub fn update(&mut self) -> Result<(), Error> {
        let mut failures = Vec::new();
        self.update_collecting(&mut failures);
        Error::report(failures)
    }

    pub(crate) fn update_collecting(&mut self, failures: &mut Vec<Error>) {
        if self.removals.is_empty() {
            return;
        }
        let mut refused = HashSet::default();
        let mut panics = Panics::default();
        for Removal { entity, component } in std::mem::take(&mut self.removals) {
            panics.catch(|| match component {
                None => _ = self.despawn(entity),
                Some(component) if self.has_id(entity, component.id()) => {
                    let refusal = self.discard(entity, component).err();
                    failures.extend(refusal.filter(|_| refused.insert((entity, component.id()))));
                }
                Some(_) => {}
            });
        }
        panics.resume();
    }
}
