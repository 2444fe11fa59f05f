//! The world's calls for components and resources whose types are known only at run time.
//!
//! Saves, templates and inspection are written on these. A component is named by its [`ComponentInfo`], and a value
//! travels as an [`ErasedSlice`] or an [`ErasedValue`]. Each change takes the same path as its typed twin.

use super::state::World;
#[cfg(feature = "serde")]
use crate::component::info::ComponentId;
use crate::component::info::ComponentInfo;
use crate::component::resource::ResourceInfo;
use crate::derived::family::matcher::Matcher;
use crate::derived::family::named::FamilyType;
use crate::derived::links::walk::{LinkReader, Sources};
use crate::entity::id::Entity;
#[cfg(feature = "serde")]
use crate::entity::location::Location;
use crate::entity::location::TableId;
use crate::error::kinds::Error;
#[cfg(feature = "serde")]
use crate::storage::metadata::Tick;
use crate::storage::store::Storage;
#[cfg(feature = "serde")]
use crate::util::erased::ErasedMut;
use crate::util::erased::ErasedSlice;
use crate::util::panics::Panics;

#[cfg(feature = "serde")]
pub(crate) use crate::derived::links::ops::translate_links;
pub(crate) use crate::derived::value_rules::is_unique;
pub(crate) use crate::storage::value::ErasedValue;

/// The entities that have one set of components, to be read.
#[derive(Clone, Copy)]
pub(crate) struct TableView<'w> {
    storage: &'w Storage,
    id: TableId,
}

impl<'w> TableView<'w> {
    #[cfg(feature = "serde")]
    pub(crate) fn entities(self) -> &'w [Entity] {
        self.storage.table(self.id).entities()
    }

    /// Each component, in its stable order, with a value for every entity.
    pub(crate) fn columns(self) -> impl Iterator<Item = (&'static ComponentInfo, ErasedSlice<'w>)> {
        self.storage.table(self.id).columns()
    }
}

#[cfg(feature = "serde")]
impl TableView<'_> {
    /// Whether any of its values is disabled.
    pub(crate) fn has_disabled(self) -> bool {
        self.storage.table(self.id).has_disabled()
    }

    #[inline]
    pub(crate) fn is_disabled(self, component: &ComponentInfo, row: usize) -> bool {
        self.is_flagged(component.id(), row)
    }

    /// The same by id, which may be `WHOLE_ENTITY`.
    #[inline]
    pub(crate) fn is_flagged(self, component: ComponentId, row: usize) -> bool {
        self.storage.metadata.is_disabled(component, Location { table: self.id, row: row as u32 })
    }

    /// Those that are disabled as a whole.
    pub(crate) fn disabled_entities(self) -> impl Iterator<Item = Entity> {
        let entities = if self.has_disabled() { self.storage.table(self.id).entities() } else { &[] };
        let is_disabled = move |row| self.is_flagged(ComponentId::WHOLE_ENTITY, row);
        (0..).zip(entities).filter(move |&(row, _)| is_disabled(row)).map(|(_, &entity)| entity)
    }

    /// When a `tracked` value was added, and when it last changed.
    pub(crate) fn stamps(self, component: &ComponentInfo, row: usize) -> Option<[Tick; 2]> {
        self.storage.metadata.stamps_at(component, Location { table: self.id, row: row as u32 })
    }
}

/// Drops the links of a value that is in no world, from each field that follows its targets and can drop them.
#[cfg(feature = "serde")]
pub(crate) fn clear_links(value: &mut ErasedValue) {
    if let Some(ops) = crate::derived::links::ops::LinkOps::find(value.info()) {
        ops.translate(value, &|_| None);
    }
}

/// Whether the component is `index` or `unique`.
#[cfg(feature = "serde")]
pub(crate) fn is_indexed(info: &'static ComponentInfo) -> bool {
    crate::derived::index::IndexOps::find(info).is_some()
}

/// The name, the module and the doc comment of each derived family that has such a comment or has been used.
pub(crate) fn known_families() -> impl Iterator<Item = [&'static str; 3]> {
    FamilyType::known().map(|family| [&*family.name.short, family.module, family.doc])
}

/// One end of a link: the component and the field that hold it, and the entity at the other end.
pub(crate) type LinkEnd = (&'static ComponentInfo, &'static str, Entity);

/// Reading.
impl World {
    /// Every table, empty ones too, in the order in which queries visit them.
    pub(crate) fn tables(&self) -> impl ExactSizeIterator<Item = TableView<'_>> {
        (0..self.storage.tables().len()).map(|index| self.table_at(index))
    }

    pub(crate) fn table_at(&self, index: usize) -> TableView<'_> {
        TableView { storage: &self.storage, id: TableId::new(index) }
    }

    /// Where a living entity is: the index of its table among [`tables`](Self::tables), and its row.
    #[cfg(feature = "serde")]
    #[inline]
    pub(crate) fn table_and_row(&self, entity: Entity) -> Option<(usize, usize)> {
        self.storage.locate(entity).map(|at| (at.table.index(), at.row as usize))
    }

    /// The entity's value of the component, as a slice of one.
    ///
    /// # Errors
    /// If the entity is dead, or lacks it.
    pub(crate) fn read_by_id(
        &self,
        entity: Entity,
        component: &'static ComponentInfo,
    ) -> Result<ErasedSlice<'_>, Error> {
        self.locate(entity)?;
        self.storage.value(entity, component).ok_or(Error::MissingComponent { entity, component: component.name() })
    }

    /// Whether the entity has the component, and it is disabled.
    pub(crate) fn is_disabled_by_id(&self, entity: Entity, component: &ComponentInfo) -> bool {
        self.storage.locate(entity).is_some_and(|at| self.storage.metadata.is_disabled(component.id(), at))
    }

    /// Every resource, in the order of insertion.
    pub(crate) fn resources(&self) -> impl Iterator<Item = (&'static ResourceInfo, ErasedSlice<'_>)> {
        self.resources.iter()
    }

    /// The links that the entity's components hold.
    pub(crate) fn links_from(&self, source: Entity) -> Vec<LinkEnd> {
        let (mut links, mut named) = (Vec::new(), Vec::new());
        for (component, store) in self.derived.link_stores() {
            let Some(value) = self.storage.value(source, component) else { continue };
            store.ops.read_value(value, &mut named);
            links.extend(named.iter().map(|&(field, target)| (component, store.ops.field(field).name, target)));
        }
        links
    }

    /// The followed links that name the entity.
    pub(crate) fn links_to(&self, target: Entity) -> Vec<LinkEnd> {
        let mut links = Vec::new();
        for (component, store) in self.derived.link_stores() {
            for (index, field) in store.ops.fields.iter().enumerate() {
                // The variants of an enum may share a name, which stands for all their fields.
                if store.ops.fields[..index].iter().all(|earlier| earlier.name != field.name) {
                    let sources = Sources::new(Some(LinkReader::new(store, &self.storage, Some(field.name))), target);
                    links.extend(sources.map(|source| (component, field.name, source)));
                }
            }
        }
        links
    }

    /// The name and the definition of each tracked family, in the order added.
    pub(crate) fn tracked_families(&self) -> impl Iterator<Item = (&str, &Matcher)> {
        self.derived.families.iter().map(|family| (&*family.name.short, &family.matcher))
    }

    pub(crate) fn observer_count(&self) -> usize {
        self.observers.len()
    }
}

/// Changing.
impl World {
    /// The observer or hook that has run last since this was last called, if any has.
    #[cfg(feature = "serde")]
    pub(crate) fn take_last_observer(&mut self) -> Option<&'static str> {
        Some(std::mem::take(&mut self.cascade.last_observer)).filter(|name| !name.is_empty())
    }

    /// [`insert`](Self::insert) for these values.
    #[cfg(any(test, feature = "serde"))]
    pub(crate) fn insert_by_id(&mut self, entity: Entity, values: Vec<ErasedValue>) -> Result<(), Error> {
        self.exchange_by_id(entity, Vec::new(), values)
    }

    /// [`insert`](Self::insert) over a value that the entity has. `carry_over` is given the new value and the old, once the
    /// change has been accepted and observers have seen the old one for the last time.
    #[cfg(feature = "serde")]
    pub(crate) fn replace_by_id(
        &mut self,
        entity: Entity,
        value: ErasedValue,
        carry_over: impl FnOnce(ErasedMut<'_>, ErasedMut<'_>),
    ) -> Result<(), Error> {
        let (component, mut panics) = (value.info(), Panics::default());
        let (from, transition) = self.begin_exchange(entity, Vec::new(), vec![value], &mut panics)?;
        if let Some([new, old]) = self.storage.staged_and_replaced(entity, component) {
            panics.catch(|| carry_over(new, old));
        }
        self.end_exchange(entity, from, transition, &mut panics);
        self.finish(panics);
        Ok(())
    }

    /// [`remove`](Self::remove) that drops the value.
    pub(crate) fn remove_by_id(&mut self, entity: Entity, component: &'static ComponentInfo) -> Result<(), Error> {
        self.exchange_by_id(entity, vec![component], Vec::new())
    }

    fn exchange_by_id(
        &mut self,
        entity: Entity,
        removed: Vec<&'static ComponentInfo>,
        given: Vec<ErasedValue>,
    ) -> Result<(), Error> {
        let mut panics = Panics::default();
        self.exchange_erased(entity, removed, given, &mut panics)?;
        self.finish(panics);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::ErasedValue;
    use crate::{ChildOf, Component, ComponentInfo, Entity, Error, World};

    #[derive(Component, Debug, PartialEq)]
    #[component(tracked, crate = crate)]
    struct Aim(#[entity_link] Option<Entity>);

    #[test]
    fn a_value_inserted_by_id_is_read_linked_and_removed_like_a_typed_one() {
        let (mut world, info) = (World::new(), ComponentInfo::of::<Aim>());
        let (source, target) = (world.spawn(()), world.spawn(()));
        world.insert_by_id(source, vec![ErasedValue::new(Aim(Some(target)))]).unwrap();
        assert_eq!(world.read_by_id(source, info).unwrap().typed::<Aim>(), [Aim(Some(target))]);
        assert!(world.sources::<Aim>(target).eq([source]));

        world.remove_by_id(source, info).unwrap();
        assert!(matches!(world.read_by_id(source, info), Err(Error::MissingComponent { .. })));
        assert_eq!(world.sources::<Aim>(target).count(), 0);
    }

    #[test]
    fn an_insert_by_id_that_breaks_a_rule_changes_nothing() {
        let mut world = World::new();
        let entity = world.spawn(());
        let refusal = world.insert_by_id(entity, vec![ErasedValue::new(ChildOf(entity))]);
        assert!(matches!(refusal, Err(Error::LinkCycle { .. })) && !world.has::<ChildOf>(entity));
    }
}
