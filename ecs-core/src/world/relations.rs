//! The world's calls that find entities by their links and by value. None is ever stale.

use super::state::World;
use crate::component::info::{Component, ComponentId, ComponentInfo, Indexed};
use crate::derived::groups::Group;
use crate::derived::links::walk::{Ancestors, Descendants, LinkReader, Sources};
use crate::entity::id::Entity;
use crate::util::erased::ErasedSlice;

impl World {
    /// The links of `C`, through one field or all. `None` if no entity has ever had a `C`.
    #[track_caller]
    #[inline]
    pub(super) fn links<C: Component>(&self, field: Option<&str>) -> Option<LinkReader<'_>> {
        let followed = || C::LINKS.iter().filter(|link| link.on_dead.is_some()).map(|link| link.name);
        let Some(name) = followed().find(|&name| field.is_none_or(|field| field == name)) else {
            no_such_link(ComponentInfo::of::<C>(), field, &followed().collect::<Vec<_>>())
        };
        let store = self.derived.links.get(ComponentId::of::<C>())?;
        Some(LinkReader::new(store, &self.storage, field.and(Some(name))))
    }

    /// The entities whose `C` links to `target`, each once, oldest link first.
    ///
    /// # Panics
    /// If `C` has no `#[entity_link]` field that follows its targets.
    #[track_caller]
    pub fn sources<C: Component>(&self, target: Entity) -> Sources<'_> {
        Sources::new(self.links::<C>(None), target)
    }

    /// [`sources`](Self::sources) for one field, named as [`OnLink`](crate::OnLink) names it.
    ///
    /// # Panics
    /// If `C` has no such field that follows its targets.
    #[track_caller]
    pub fn sources_by<C: Component>(&self, target: Entity, field: &str) -> Sources<'_> {
        Sources::new(self.links::<C>(Some(field)), target)
    }

    /// The sources of `root`, and theirs, and so on: depth first, parents first, each once, and
    /// never `root` itself.
    ///
    /// # Panics
    /// As [`sources`](Self::sources).
    #[track_caller]
    pub fn descendants<C: Component>(&self, root: Entity) -> Descendants<'_> {
        Descendants::new(self.links::<C>(None), root)
    }

    /// The living targets of the entity's `C`, and theirs, and so on: nearest first, each once, and
    /// never `entity` itself.
    ///
    /// # Panics
    /// As [`sources`](Self::sources).
    #[track_caller]
    pub fn ancestors<C: Component>(&self, entity: Entity) -> Ancestors<'_> {
        Ancestors::new(self.links::<C>(None), entity)
    }

    /// The entities whose `T` equals `value`, disabled or not, in [`Entity`] order.
    pub fn lookup<T: Indexed>(&self, value: &T) -> Group<'_> {
        self.derived
            .indexes
            .get(ComponentId::of::<T>())
            .map_or_else(Group::default, |index| index.group(&self.storage, ErasedSlice::one(value)))
    }

    /// The entity whose `unique` component equals `value`. For an `index`, the first of the group.
    pub fn find<T: Indexed>(&self, value: &T) -> Option<Entity> {
        self.lookup(value).next()
    }
}

#[cold]
#[track_caller]
fn no_such_link(component: &ComponentInfo, field: Option<&str>, followed: &[&str]) -> ! {
    match (component.name(), field) {
        (name, Some(field)) if !followed.is_empty() => {
            panic!("`{name}` has no link field `{field}` that follows its targets; it has `{}`", followed.join("`, `"))
        }
        (name, _) => panic!("`{name}` has no link that follows its targets; add `#[entity_link]` to a field"),
    }
}
