//! A query's entities in another order than its own: in pairs, sorted, from a list, and in groups.
#![allow(unsafe_code)]

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::iter::FusedIterator;
use std::ops::Deref;
use std::vec;

use super::data::{Item, SharedItem};
use super::fetch::{Fetch, Open, QueryData, open_row};
use super::filter::QueryFilter;
use super::handle::Query;
use super::iter::{ChunkCursor, shared_item};
use super::plan_cache::QueryType;
use crate::check::term::{NamedLink, Term};
use crate::component::info::ComponentInfo;
use crate::component::single_link::{SingleLink, target_of};
use crate::entity::id::Entity;
use crate::util::cpu;

type Columns<D> = <<D as QueryData>::Fetch as Fetch>::Columns;

impl<'w, D: QueryData, F: QueryFilter> Query<'w, D, F> {
    /// Calls `visit` once for each unordered pair of entities. The first of a pair is the earlier in the query's order.
    ///
    /// ```
    /// # use ecs_core::prelude::*;
    /// #[derive(Component)]
    /// struct Handshakes(u32);
    ///
    /// let mut world = World::new();
    /// world.spawn_batch((0..4).map(|_| Handshakes(0)));
    /// let mut guests = world.query_mut::<&mut Handshakes>();
    /// guests.for_each_pair(|a, b| (a.0, b.0) = (a.0 + 1, b.0 + 1));
    /// assert!(guests.iter().all(|guest| guest.0 == 3));
    /// ```
    #[inline]
    pub fn for_each_pair(&mut self, mut visit: impl FnMut(Item<'_, D>, Item<'_, D>)) {
        let runs = self.open_runs();
        cpu::dispatch(
            #[inline(always)]
            move || {
                for (index, &(first, len)) in runs.iter().enumerate() {
                    for row in 0..len {
                        let mut later = row + 1;
                        for &(second, len) in &runs[index..] {
                            for other in std::mem::take(&mut later)..len {
                                // SAFETY: `&mut self` has the borrows, and the two rows differ. Neither item outlives the
                                // call, and what they reach through links is only read.
                                unsafe { visit(D::Fetch::item(first, row), D::Fetch::item(second, other)) };
                            }
                        }
                    }
                }
            },
        );
    }

    /// Opens for writing each run of neighbours that can be taken from the same columns, and gives those with its length.
    fn open_runs(&mut self) -> Vec<(Columns<D>, usize)> {
        let mut runs = Vec::new();
        if const { D::Fetch::FOLLOWS_LINKS } {
            self.for_each_row(Open::Write, |_, columns| runs.push((columns, 1)));
        } else {
            let mut chunks = ChunkCursor::new(self.iter_mut().0);
            runs.extend(std::iter::from_fn(|| chunks.next(Open::Write)));
        }
        runs
    }

    /// Iterates in the order of a key, without changing anything. Entities with equal keys keep the query's order.
    ///
    /// ```
    /// # use ecs_core::prelude::*;
    /// #[derive(Component)]
    /// struct Layer(i32);
    ///
    /// let mut world = World::new();
    /// world.spawn_batch([Layer(2), Layer(-1), Layer(0)]);
    /// let layers: Vec<_> = world.query::<&Layer>().iter_sorted_by_key(|layer| layer.0).map(|layer| layer.0).collect();
    /// assert_eq!(layers, [-1, 0, 2]);
    /// ```
    pub fn iter_sorted_by_key<'a, K: Ord>(
        &'a self,
        key: impl FnMut(&SharedItem<'w, 'a, D>) -> K,
    ) -> vec::IntoIter<SharedItem<'w, 'a, D>> {
        let mut items: Vec<_> = self.iter().collect();
        items.sort_by_cached_key(key);
        items.into_iter()
    }

    /// [`iter_sorted_by_key`](Self::iter_sorted_by_key) with a comparison, as for floats.
    pub fn iter_sorted_by<'a>(
        &'a self,
        compare: impl FnMut(&SharedItem<'w, 'a, D>, &SharedItem<'w, 'a, D>) -> Ordering,
    ) -> vec::IntoIter<SharedItem<'w, 'a, D>> {
        let mut items: Vec<_> = self.iter().collect();
        items.sort_by(compare);
        items.into_iter()
    }

    /// [`iter_sorted_by_key`](Self::iter_sorted_by_key), with mutable references where `D` has them. Only the entities
    /// that it reaches count as changed.
    pub fn iter_sorted_by_key_mut<K: Ord>(
        &mut self,
        mut key: impl FnMut(&SharedItem<'w, '_, D>) -> K,
    ) -> impl DoubleEndedIterator<Item = Item<'_, D>> + ExactSizeIterator {
        let mut rows = self.views();
        rows.sort_by_cached_key(|(_, view)| key(view));
        let entities = rows.into_iter().map(|(entity, _)| entity).collect();
        // SAFETY: the entities are distinct, and the views have ended.
        unsafe { self.lend_each(entities) }
    }

    /// [`iter_sorted_by`](Self::iter_sorted_by), with mutable references where `D` has them.
    pub fn iter_sorted_by_mut(
        &mut self,
        mut compare: impl FnMut(&SharedItem<'w, '_, D>, &SharedItem<'w, '_, D>) -> Ordering,
    ) -> impl DoubleEndedIterator<Item = Item<'_, D>> + ExactSizeIterator {
        let mut rows = self.views();
        rows.sort_by(|(_, a), (_, b)| compare(a, b));
        let entities = rows.into_iter().map(|(entity, _)| entity).collect();
        // SAFETY: the entities are distinct, and the views have ended.
        unsafe { self.lend_each(entities) }
    }

    /// Each entity that matches, with its data.
    fn views(&self) -> Vec<(Entity, SharedItem<'w, '_, D>)> {
        let (storage, mut views) = (self.finder.source.storage, Vec::with_capacity(self.iter().size_hint().0));
        self.for_each_row(Open::Read, |at, columns| {
            // SAFETY: while `self` is shared nothing writes, and read-only data never does.
            views.push((storage.table(at.table).entities()[at.row as usize], unsafe { shared_item::<D>(columns, 0) }));
        });
        views
    }

    /// Lends the entities in turn. They are not tested again, since a write may change who is in a family.
    ///
    /// # Safety
    /// They are distinct, and have just been found to match.
    unsafe fn lend_each(
        &mut self,
        entities: Vec<Entity>,
    ) -> impl DoubleEndedIterator<Item = Item<'_, D>> + ExactSizeIterator {
        let (storage, state) = (self.finder.source.storage, self.state());
        entities.into_iter().map(move |entity| {
            // SAFETY: the entity matches, so `&mut self` has the borrows on its row, which is lent once.
            unsafe {
                let columns = storage.locate(entity).and_then(|at| open_row::<D::Fetch>(state, at, Open::Write));
                D::Fetch::item(columns.expect("its links are as they were"), 0)
            }
        })
    }

    /// The data of those of `entities` that match, in their order, without changing anything.
    #[inline]
    pub fn iter_many(
        &self,
        entities: impl IntoIterator<Item: Borrow<Entity>>,
    ) -> impl Iterator<Item = SharedItem<'w, '_, D>> {
        entities.into_iter().filter_map(|entity| self.get(*entity.borrow()).ok())
    }

    /// Calls `visit` for those of `entities` that match, in their order, with mutable references where `D` has them. An
    /// entity that is listed twice is visited twice.
    #[inline]
    pub fn for_each_many(
        &mut self,
        entities: impl IntoIterator<Item: Borrow<Entity>>,
        mut visit: impl FnMut(Item<'_, D>),
    ) {
        for entity in entities {
            if let Ok(item) = self.get_mut(*entity.borrow()) {
                visit(item);
            }
        }
    }

    /// The entities by the target of their link `L`, with the targets in [`Entity`] order. It leaves out those whose
    /// link is missing, disabled or empty.
    ///
    /// ```
    /// # use ecs_core::prelude::*;
    /// #[derive(Component)]
    /// struct Weight(u32);
    ///
    /// let mut world = World::new();
    /// let bag = world.spawn(());
    /// world.spawn_batch([(Weight(2), ChildOf(bag)), (Weight(3), ChildOf(bag))]);
    /// for (holder, items) in world.query::<&Weight>().groups::<ChildOf>() {
    ///     assert_eq!((holder, items.map(|weight| weight.0).sum()), (bag, 5));
    /// }
    /// ```
    ///
    /// # Panics
    /// If the link can name several entities. In a system, also if its component can be written and the query's data does
    /// not have it, since the schedule must know that it is read.
    #[track_caller]
    pub fn groups<L: SingleLink>(&self) -> impl Iterator<Item = (Entity, LinkGroup<SharedItem<'w, '_, D>>)> {
        let holder = ComponentInfo::of::<L::Holder>();
        if let Err(reason) = NamedLink::of::<L>().check("groups", false) {
            panic!("{reason}");
        }
        if self.system.is_some() && !holder.declaration.immutable && !reads(QueryType::of::<D::Fetch, F>().term, holder)
        {
            panic!("`groups` reads `{0}`, so add `&{0}` to the data of the system's query", holder.name());
        }
        let (storage, mut members) = (self.finder.source.storage, Vec::new());
        self.for_each_row(Open::Read, |at, columns| {
            if let Some(target) = storage.get_enabled(at).and_then(target_of::<L>) {
                // SAFETY: while `self` is shared nothing writes, and read-only data never does.
                members.push((target, unsafe { shared_item::<D>(columns, 0) }));
            }
        });
        members.sort_by_key(|(target, _)| *target);
        let mut members = members.into_iter();
        std::iter::from_fn(move || {
            let target = members.as_slice().first()?.0;
            let len = members.as_slice().iter().take_while(|(its, _)| *its == target).count();
            Some((target, LinkGroup(Vec::from_iter(members.by_ref().take(len).map(|(_, item)| item)).into_iter())))
        })
    }
}

/// Whether the term claims the component on the entities that match.
fn reads(term: &Term<'_>, component: &ComponentInfo) -> bool {
    let mut is_read = false;
    term.for_each_leaf(&mut |leaf| match leaf {
        Term::Borrow(named, _) => is_read |= named.id() == component.id(),
        Term::Follow(hop) => is_read |= hop.link.holder.id() == component.id(),
        _ => {}
    });
    is_read
}

/// The data of the entities that link to one target, from [`Query::groups`]. It iterates them in the query's order, and
/// dereferences to a slice of those that are left.
#[derive(Clone, Debug)]
pub struct LinkGroup<T>(vec::IntoIter<T>);

impl<T> Iterator for LinkGroup<T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<T> DoubleEndedIterator for LinkGroup<T> {
    #[inline]
    fn next_back(&mut self) -> Option<T> {
        self.0.next_back()
    }
}

impl<T> ExactSizeIterator for LinkGroup<T> {}
impl<T> FusedIterator for LinkGroup<T> {}

impl<T> Deref for LinkGroup<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0.as_slice()
    }
}
