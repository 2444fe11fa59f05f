//! Reading, comparing and emptying a component's link fields, for code that does not know its type.

use std::any::TypeId;
use std::ops::Range;

use super::graph::{FieldTarget, Graph};
use crate::component::info::{Component, ComponentInfo};
use crate::component::link_fields::{LinkField, drop_links, single_link};
use crate::component::rules;
use crate::entity::id::Entity;
use crate::entity::location::TableId;
use crate::storage::change_log::log::Aspect;
use crate::storage::store::Storage;
use crate::storage::value::ErasedValue;
use crate::util::bit_set::BitSet;
use crate::util::erased::{ErasedMut, ErasedSlice};
use crate::util::panics::Panics;

/// The link fields of one component type, and the typed code that reaches them.
pub struct LinkOps {
    kind: TypeId,
    pub(crate) fields: &'static [LinkField],
    read: fn(&ErasedSlice<'_>, u16, &mut Vec<Entity>),
    compare: fn(&Storage, &Graph, TableId, Range<usize>, &mut BitSet),
    drop_links: fn(&mut Storage, Entity, u16, &[Entity]) -> bool,
    /// If a death only ever empties this type's links, each by itself.
    pub(super) clear_sources: Option<ClearSources>,
    update: fn(ErasedMut<'_>, u16, &mut Update<'_>) -> bool,
}

type ClearSources = fn(&mut Storage, &mut Graph, Entity, &mut Range<usize>) -> bool;

/// Gives the entity that takes the place of one in a link, or `None` to drop the link.
type Update<'a> = dyn FnMut(Entity) -> Option<Entity> + 'a;

impl LinkOps {
    /// Those of `C`.
    pub fn of<C: Component>() -> Self {
        Self {
            kind: TypeId::of::<C>(),
            fields: C::LINKS,
            read: |value, field, named| {
                // Through a local, whose length can stay in a register.
                let mut local = std::mem::take(named);
                value.typed::<C>()[0].visit_field(field, &mut |target| local.push(target));
                *named = local;
            },
            compare: compare::<C>,
            drop_links: drop_from_component::<C>,
            clear_sources: const { if LinkField::are_only_cleared(C::LINKS) { Some(clear_sources::<C>) } else { None } },
            update: |value, field, mut update| value.typed::<C>().update_field(field, &mut update),
        }
    }

    pub(crate) fn find(component: &'static ComponentInfo) -> Option<&'static Self> {
        // Those of another type would read what a system has not claimed.
        component.declaration.extra().filter(|ops: &&Self| ops.kind == component.kind)
    }

    /// Sets `named` to what one field names, in its own order. With no value, that is nothing.
    #[inline]
    pub(crate) fn read_field(&self, value: Option<&ErasedSlice<'_>>, field: u16, named: &mut Vec<Entity>) {
        named.clear();
        if let Some(value) = value {
            (self.read)(value, field, named);
        }
    }

    /// Sets `named` to what all the fields name: each pair once, and in order, so that the order within a hashed
    /// container decides nothing.
    pub(crate) fn read_value(&self, value: ErasedSlice<'_>, named: &mut Vec<FieldTarget>) {
        named.clear();
        let mut targets = Vec::new();
        for field in 0..self.fields.len() as u16 {
            self.read_field(Some(&value), field, &mut targets);
            named.extend(targets.iter().map(|&target| (field, target)));
        }
        named.sort_unstable();
        named.dedup();
    }

    /// Adds to `sources` the slots of the rows whose followed fields may differ from the graph.
    pub(super) fn compare(
        &self,
        storage: &Storage,
        graph: &Graph,
        table: TableId,
        rows: Range<usize>,
        sources: &mut BitSet,
    ) {
        (self.compare)(storage, graph, table, rows, sources);
    }

    /// Drops the field's links to `targets`, which are in order, and tells whether it could.
    #[inline]
    pub(crate) fn drop_links(&self, storage: &mut Storage, source: Entity, field: u16, targets: &[Entity]) -> bool {
        (self.drop_links)(storage, source, field, targets)
    }

    /// Gives each link of a value that is in no world the target that `new_id` gives. If there is none, a followed link
    /// is dropped, and any other stays as it is. Tells whether it could drop them all.
    pub(crate) fn translate(&self, value: &mut ErasedValue, new_id: &dyn Fn(Entity) -> Option<Entity>) -> bool {
        let mut is_whole = true;
        for (number, field) in (0..).zip(self.fields) {
            let mut update = |target| new_id(target).or(field.on_dead.is_none().then_some(target));
            is_whole &= (self.update)(value.as_mut(), number, &mut update);
        }
        is_whole
    }

    #[inline(always)]
    pub(crate) fn field(&self, field: u16) -> &'static LinkField {
        &self.fields[usize::from(field)]
    }

    /// Whether a comparison covers the field. One that does not follow its targets is read only with `all_fields`.
    #[inline(always)]
    pub(super) fn is_compared(&self, field: u16, all_fields: bool) -> bool {
        all_fields || self.field(field).on_dead.is_some()
    }

    /// The fields whose targets are followed.
    #[inline]
    pub(crate) fn followed(&self) -> impl Iterator<Item = u16> + use<> {
        (0..).zip(self.fields).filter(|(_, field)| field.on_dead.is_some()).map(|(number, _)| number)
    }
}

/// [`LinkOps::translate`] for each value of one entity. A value that cannot drop a link is dropped, with those that
/// require it.
pub(crate) fn translate_links(
    values: &mut Vec<ErasedValue>,
    new_id: &dyn Fn(Entity) -> Option<Entity>,
    panics: &mut Panics,
) {
    let mut still_linked = Vec::new();
    for value in values.iter_mut().filter(|value| !value.info().declaration.links.is_empty()) {
        if let Some(ops) = LinkOps::find(value.info())
            && panics.catch(|| ops.translate(value, new_id)) != Some(true)
        {
            still_linked.push(value.info());
        }
    }
    if still_linked.is_empty() {
        return;
    }
    let dropped = rules::dependents(values.iter().map(ErasedValue::info), &still_linked);
    for value in values.extract_if(.., |value| dropped.contains(&value.info())) {
        panics.catch(|| drop(value));
    }
}

fn drop_from_component<C: Component>(storage: &mut Storage, source: Entity, field: u16, targets: &[Entity]) -> bool {
    // The link store needs no note of its own write.
    let Some(value) = storage.get_mut_noting::<C>(source, &[Aspect::Value]) else { return true };
    if !C::LINKS[usize::from(field)].is_sequence() {
        return drop_links(value, field, targets).is_some();
    }
    let count_links = |value: &C| {
        let mut count = 0_usize;
        value.visit_field(field, &mut |_| count += 1);
        count
    };
    let before = count_links(value);
    let Some(dropped) = drop_links(value, field, targets) else { return false };
    // An element that is dropped whole takes its other links along, which counts as a plain write.
    if count_links(value) + dropped != before {
        storage.get_mut_noting::<C>(source, &[Aspect::Links]);
    }
    true
}

/// Cuts and empties the links to `dead` at these `entries` of its detached list. Tells whether it could empty them all. If
/// not, or if the user's code panics, the last entry that it has taken is at fault.
fn clear_sources<C: Component>(
    storage: &mut Storage,
    graph: &mut Graph,
    dead: Entity,
    entries: &mut Range<usize>,
) -> bool {
    for index in entries {
        if let Some((source, field)) = graph.incoming().entry(index).get()
            && graph.cut(source, (field, dead))
            && let Some(value) = storage.get_mut_noting::<C>(source, &[Aspect::Value])
            && drop_links(value, field, &[dead]).is_none()
        {
            return false;
        }
    }
    true
}

fn compare<C: Component>(storage: &Storage, graph: &Graph, table: TableId, rows: Range<usize>, sources: &mut BitSet) {
    let Some(values) = storage.column::<C>(table, rows.clone()) else { return };
    let entities = &storage.table(table).entities()[rows];
    for (field, link) in (0..).zip(C::LINKS).filter(|(_, link)| link.on_dead.is_some()) {
        let outgoing = graph.outgoing(field);
        for (value, &source) in values.iter().zip(entities) {
            let is_same = if link.single {
                single_link(value, field).is_some_and(|bits| outgoing.names_only(source, bits))
            } else {
                outgoing.named(source, &mut None).is_some_and(|named| names_in_order(value, field, named))
            };
            if !is_same {
                std::hint::cold_path();
                sources.insert(source.slot());
            }
        }
    }
}

#[inline(always)]
fn names_in_order<C: Component>(value: &C, field: u16, expected: &[Entity]) -> bool {
    let (mut expected, mut is_same) = (expected.iter(), true);
    value.visit_field(field, &mut |target| is_same &= expected.next() == Some(&target));
    is_same && expected.next().is_none()
}
