//! Reading links: who names an entity, and the walks down and up. All are loops, whatever the depth.

use std::collections::{VecDeque, btree_set};
use std::fmt;
use std::iter::FusedIterator;
use std::slice;

use foldhash::HashSet;

use super::graph::FieldTarget;
use super::incoming::SourceEntry;
use super::overlay::Overlay;
use super::store::LinkStore;
use crate::component::link_fields::LinkField;
use crate::entity::id::Entity;
use crate::storage::store::Storage;
use crate::util::erased::ErasedSlice;

/// One component's links as they are now, through all its followed fields or those of one name.
#[derive(Clone, Copy)]
pub(crate) struct LinkReader<'w> {
    store: &'w LinkStore,
    storage: &'w Storage,
    overlay: &'w Overlay,
    field: Option<&'w str>,
    /// Variants of an enum may give one name to fields with different options.
    option: fn(&LinkField) -> bool,
    /// Whether the graph's lists are the answer as they stand: there is one field, and nothing has been written.
    is_plain: bool,
}

impl<'w> LinkReader<'w> {
    #[inline]
    pub(crate) fn new(store: &'w LinkStore, storage: &'w Storage, field: Option<&'w str>) -> Self {
        let overlay = store.overlay(storage);
        let is_plain = overlay.is_empty() && store.ops.fields.len() == 1;
        Self { store, storage, overlay, field, option: |_| true, is_plain }
    }

    /// Leaves out the fields that lack an option.
    pub(crate) fn only(self, option: fn(&LinkField) -> bool) -> Self {
        Self { option, is_plain: self.is_plain && option(self.store.ops.field(0)), ..self }
    }

    pub(crate) fn follows(self, field: u16) -> bool {
        let field = self.store.ops.field(field);
        field.on_dead.is_some() && self.field.is_none_or(|name| name == field.name) && (self.option)(field)
    }

    /// Whether a walk can meet no entity twice, so that it need not remember those it has visited.
    fn is_forest(self) -> bool {
        matches!(self.store.ops.fields, [field] if field.single && field.acyclic)
    }

    /// Whether a link from `source` to `target` would close a loop.
    ///
    /// It walks up from the target and down from the source by turns, and so takes as long as the
    /// shorter of the two: a long chain can be built from either end.
    pub(crate) fn would_loop(self, source: Entity, target: Entity) -> bool {
        if source == target {
            return true;
        }
        let (mut down, mut up) = (Descendants::new(Some(self), source), Ancestors::new(Some(self), target));
        loop {
            match (down.next(), up.next()) {
                (Some(below), _) if below == target => return true,
                (_, Some(above)) if above == source => return true,
                // The walk up gives only the living, so it would miss a pending source.
                (Some(_), None) if self.storage.locate(source).is_none() => {}
                (None, _) | (_, None) => return false,
                _ => {}
            }
        }
    }
}

/// The entities that link to one target, oldest link first. See [`World::sources`](crate::World::sources).
#[derive(Clone, Default)]
#[must_use]
pub struct Sources<'w> {
    synced: slice::Iter<'w, SourceEntry>,
    /// Boxed, since most walks need none and a deep one keeps many of these.
    corrections: Option<Box<Corrections<'w>>>,
}

/// What it takes to get from a target's list in the graph to its sources.
#[derive(Clone)]
struct Corrections<'w> {
    reader: LinkReader<'w>,
    target: Entity,
    /// The links that plain writes have made.
    made: btree_set::Range<'w, (Entity, Entity, u16)>,
    /// Only for a component with several fields, through which a source could come twice.
    seen: Option<HashSet<Entity>>,
}

impl<'w> Sources<'w> {
    #[inline(always)]
    pub(crate) fn new(reader: Option<LinkReader<'w>>, target: Entity) -> Self {
        match reader {
            Some(reader) if reader.is_plain => {
                Self { synced: reader.store.graph.incoming().sources_of(target).iter(), corrections: None }
            }
            Some(reader) => {
                // Taken apart and put together again, so that the usual answer need not share this one's place in
                // memory.
                let Self { synced, corrections } = Self::corrected(reader, target);
                Self { synced: synced.as_slice().iter(), corrections }
            }
            None => Self::default(),
        }
    }

    fn corrected(reader: LinkReader<'w>, target: Entity) -> Self {
        let synced = reader.overlay.entries(&reader.store.graph, target);
        let made = reader.overlay.made.range((target, Entity::first_in(0), 0)..=(target, Entity::DANGLING, u16::MAX));
        if synced.is_empty() && made.clone().next().is_none() {
            return Self::default();
        }
        let seen = (reader.store.ops.fields.len() > 1).then(HashSet::default);
        Self { synced: synced.iter(), corrections: Some(Box::new(Corrections { reader, target, made, seen })) }
    }

    /// Whether it certainly has nothing more to give.
    #[inline(always)]
    fn is_finished(&self) -> bool {
        self.synced.len() == 0
            && self.corrections.as_ref().is_none_or(|corrections| corrections.made.clone().next().is_none())
    }
}

impl Corrections<'_> {
    fn next(&mut self, synced: &mut slice::Iter<'_, SourceEntry>) -> Option<Entity> {
        let ended = &self.reader.overlay.ended;
        let has_not_ended =
            |&(source, field): &(Entity, u16)| ended.is_empty() || !ended.contains(&(self.target, source, field));
        loop {
            let synced = synced.find_map(|entry| entry.get().filter(has_not_ended));
            let (source, field) = synced.or_else(|| self.made.next().map(|&(_, source, field)| (source, field)))?;
            if self.reader.follows(field) && self.seen.as_mut().is_none_or(|seen| seen.insert(source)) {
                return Some(source);
            }
        }
    }
}

impl Iterator for Sources<'_> {
    type Item = Entity;

    #[inline(always)]
    fn next(&mut self) -> Option<Entity> {
        match &mut self.corrections {
            None => self.synced.find_map(|entry| Some(entry.get()?.0)),
            Some(corrections) => corrections.next(&mut self.synced),
        }
    }
}

/// Those that a walk has visited, unless it cannot meet one twice.
#[derive(Clone)]
struct Visited(Option<HashSet<Entity>>);

impl Visited {
    fn new(reader: Option<LinkReader<'_>>, start: Entity) -> Self {
        Self(reader.filter(|reader| !reader.is_forest()).map(|_| HashSet::from_iter([start])))
    }

    #[inline(always)]
    fn is_new(&mut self, entity: Entity) -> bool {
        self.0.as_mut().is_none_or(|visited| visited.insert(entity))
    }
}

/// Everything that links to an entity, directly or not. See [`World::descendants`](crate::World::descendants).
#[derive(Clone)]
#[must_use]
pub struct Descendants<'w> {
    reader: Option<LinkReader<'w>>,
    siblings: Sources<'w>,
    /// The siblings that are left at each level above.
    above: Vec<Sources<'w>>,
    visited: Visited,
}

impl<'w> Descendants<'w> {
    pub(crate) fn new(reader: Option<LinkReader<'w>>, root: Entity) -> Self {
        Self { reader, siblings: Sources::new(reader, root), above: Vec::new(), visited: Visited::new(reader, root) }
    }
}

impl Iterator for Descendants<'_> {
    type Item = Entity;

    #[inline]
    fn next(&mut self) -> Option<Entity> {
        let entity = loop {
            match self.siblings.next() {
                Some(entity) if self.visited.is_new(entity) => break entity,
                Some(_) => {}
                None => self.siblings = self.above.pop()?,
            }
        };
        let children = Sources::new(self.reader, entity);
        if !children.is_finished() {
            let rest = std::mem::replace(&mut self.siblings, children);
            // A chain leaves nothing behind, and so is walked in constant memory.
            if !rest.is_finished() {
                self.above.push(rest);
            }
        }
        Some(entity)
    }
}

/// Everything that an entity links to, directly or not. See [`World::ancestors`](crate::World::ancestors).
#[derive(Clone)]
#[must_use]
pub struct Ancestors<'w> {
    reader: Option<LinkReader<'w>>,
    /// The entity given last, whose targets are not yet in `waiting`.
    last: Option<Entity>,
    waiting: VecDeque<Entity>,
    named: Vec<FieldTarget>,
    visited: Visited,
}

impl<'w> Ancestors<'w> {
    pub(crate) fn new(reader: Option<LinkReader<'w>>, start: Entity) -> Self {
        Self {
            reader,
            last: Some(start),
            waiting: VecDeque::new(),
            named: Vec::new(),
            visited: Visited::new(reader, start),
        }
    }
}

impl Iterator for Ancestors<'_> {
    type Item = Entity;

    fn next(&mut self) -> Option<Entity> {
        let reader @ LinkReader { store, storage, .. } = self.reader?;
        self.named.clear();
        if let Some(value) = storage.value(self.last?, store.info) {
            store.ops.read_value(value, &mut self.named);
        }
        let targets = self.named.iter().filter(|(field, _)| reader.follows(*field)).map(|(_, target)| *target);
        self.waiting.extend(targets.filter(|&target| storage.locate(target).is_some() && self.visited.is_new(target)));
        self.last = self.waiting.pop_front();
        self.last
    }
}

impl FusedIterator for Sources<'_> {}
impl FusedIterator for Descendants<'_> {}
impl FusedIterator for Ancestors<'_> {}

impl fmt::Debug for Sources<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

impl fmt::Debug for Descendants<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

impl fmt::Debug for Ancestors<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

impl LinkStore {
    /// A target of an `acyclic` field of `value` that would close a loop, if `source` were given that value.
    #[inline]
    pub(crate) fn find_loop(
        &mut self,
        storage: &Storage,
        source: Entity,
        value: Option<&ErasedSlice<'_>>,
    ) -> Option<Entity> {
        let mut targets = std::mem::take(&mut self.spare_targets);
        let found = (0..).zip(self.ops.fields).filter(|(_, options)| options.acyclic).find_map(|(field, options)| {
            self.ops.read_field(value, field, &mut targets);
            // Nothing leads to a leaf, so only a link to itself can close a loop.
            if self.graph.incoming().sources_of(source).is_empty() && self.overlay(storage).made.is_empty() {
                return targets.contains(&source).then_some(source);
            }

            let reader = LinkReader::new(self, storage, Some(options.name)).only(|field| field.acyclic);
            // The lowest, so that the order within a hashed container decides nothing.
            targets.iter().copied().filter(|&target| reader.would_loop(source, target)).min()
        });
        self.spare_targets = targets;
        found
    }
}
