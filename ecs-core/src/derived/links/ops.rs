//! Reading and emptying a component's link fields without knowing its type.

use std::any::TypeId;

use super::graph::{FieldTarget, Graph, SourceEntry};
use crate::component::info::{Component, ComponentId, ComponentInfo};
use crate::component::link_fields::{LinkField, OnDead};
use crate::entity::id::Entity;
use crate::storage::store::Storage;
use crate::util::cpu::prefetch;
use crate::util::erased::ErasedSlice;

/// How many of a dead target's sources are fetched into the cache before the first is dealt with.
const FORESEEN: usize = 32;

/// The link fields of one component type, and the ways to reach them.
pub struct LinkOps {
    kind: TypeId,
    pub(crate) fields: &'static [LinkField],
    find: fn(&Storage, Option<Entity>) -> Option<ErasedSlice<'_>>,
    read: fn(ErasedSlice<'_>, &mut Vec<FieldTarget>),
    empty: fn(&mut Storage, Entity, u16, Option<Entity>) -> bool,
    cut: fn(&mut Storage, &mut Graph, &mut &[SourceEntry], Entity),
    /// What a death does, if that is the same for every field that is followed.
    pub(crate) only_action: Option<OnDead>,
}

impl LinkOps {
    /// Those of `C`.
    pub fn of<C: Component>() -> Self {
        let mut actions = C::LINKS.iter().filter_map(|field| field.on_dead);
        Self {
            kind: TypeId::of::<C>(),
            fields: C::LINKS,
            find: |storage, source| {
                source.map_or_else(
                    || storage.staged(ComponentId::of::<C>()),
                    |source| storage.get::<C>(source).map(ErasedSlice::one),
                )
            },
            read: |value, named| value.typed::<C>()[0].for_each_link(&mut |field, target| named.push((field, target))),
            empty: empty_field::<C>,
            cut: cut::<C>,
            only_action: actions.next().filter(|first| actions.all(|action| action == *first)),
        }
    }

    pub(crate) fn find(component: &'static ComponentInfo) -> Option<&'static Self> {
        // Those of another type would read what a system has not claimed.
        component.declaration.extra().filter(|ops: &&Self| ops.kind == component.kind)
    }

    /// Sets `named` to what the source's value names, or with no source, the staged value: each
    /// pair once, and in order, so that the order within a hashed container decides nothing.
    pub(crate) fn read(&self, storage: &Storage, source: Option<Entity>, named: &mut Vec<FieldTarget>) {
        named.clear();
        (self.find)(storage, source).into_iter().for_each(|value| self.read_value(value, named));
    }

    /// [`read`](Self::read) for a value that is anywhere.
    pub(crate) fn read_value(&self, value: ErasedSlice<'_>, named: &mut Vec<FieldTarget>) {
        named.clear();
        (self.read)(value, named);
        named.sort_unstable();
        named.dedup();
    }

    /// Drops the field's links to `target`, or with `None` all of them. Tells whether it could.
    #[inline]
    pub(crate) fn empty(&self, storage: &mut Storage, source: Entity, field: u16, target: Option<Entity>) -> bool {
        (self.empty)(storage, source, field, target)
    }

    /// Drops the entries' links to `dead` from their values and from the graph, up to the first that needs
    /// more than that. `entries` is left with the rest, after a panic too.
    #[inline]
    pub(crate) fn cut(&self, storage: &mut Storage, graph: &mut Graph, entries: &mut &[SourceEntry], dead: Entity) {
        (self.cut)(storage, graph, entries, dead);
    }

    #[inline]
    pub(crate) fn field(&self, field: u16) -> &'static LinkField {
        &self.fields[usize::from(field)]
    }

    /// The fields whose targets are followed.
    #[inline]
    pub(crate) fn followed(&self) -> impl Iterator<Item = u16> {
        (0..self.fields.len() as u16).filter(|&field| self.is_followed(field, None))
    }

    /// Whether the field's targets are followed, and it has this name if one is given.
    pub(crate) fn is_followed(&self, field: u16, name: Option<&str>) -> bool {
        self.field(field).on_dead.is_some() && name.is_none_or(|name| self.field(field).name == name)
    }
}

fn cut<C: Component>(storage: &mut Storage, graph: &mut Graph, entries: &mut &[SourceEntry], dead: Entity) {
    if let ([LinkField { single: true, .. }], Some(mut values)) = (C::LINKS, storage.unlogged::<C>()) {
        // The usual link, in loops so short that the cache misses of all their turns overlap.
        for &(source, _) in entries.iter().take(FORESEEN).flatten() {
            graph.prefetch_link(source);
            prefetch(values.get_mut(source).map(|value| &*value));
        }
        let mut keep = |named| (named != dead).then_some(named);
        cut_while(entries, |source, _| {
            let emptied = values.get_mut(source).is_some_and(|value| value.update_field(0, &mut keep));
            if emptied {
                graph.take_only_link(source, (0, dead));
            }
            emptied
        });
    }
    cut_while(entries, |source, field| {
        let emptied = empty_field::<C>(storage, source, field, Some(dead));
        if emptied {
            graph.take_link(source, (field, dead));
        }
        emptied
    });
}

#[inline(always)]
fn cut_while(entries: &mut &[SourceEntry], mut cut: impl FnMut(Entity, u16) -> bool) {
    while let [entry, rest @ ..] = *entries
        && entry.is_none_or(|(source, field)| cut(source, field))
    {
        *entries = rest;
    }
}

#[inline]
fn empty_field<C: Component>(storage: &mut Storage, source: Entity, field: u16, target: Option<Entity>) -> bool {
    let Some(value) = storage.get_mut_as_subscriber::<C>(source) else { return true };
    let mut keep = |named| target.is_some_and(|target| target != named).then_some(named);
    if C::LINKS[usize::from(field)].single {
        return value.update_field(field, &mut keep);
    }
    let others = |value: &C| {
        let mut count = 0_usize;
        value.for_each_link(&mut |its, named| count += usize::from(its == field && Some(named) != target));
        count
    };
    let before = others(value);
    let emptied = value.update_field(field, &mut keep);
    // An element that is dropped whole takes its other links along. That counts as a plain write.
    if others(value) != before {
        storage.get_mut::<C>(source);
    }
    emptied
}
