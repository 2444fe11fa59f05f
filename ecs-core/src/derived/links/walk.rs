//! Reading links: who names an entity, and the walks down and up. All are loops, whatever the depth.

use std::collections::{VecDeque, btree_set};
use std::fmt;
use std::iter::FusedIterator;
use std::slice;

use foldhash::HashSet;

use super::graph::{FieldTarget, SourceEntry};
use super::overlay::Overlay;
use super::store::LinkStore;
use crate::component::link_fields::LinkField;
use crate::entity::id::Entity;
use crate::storage::store::Storage;

/// One component's links as they are now, through all its followed fields or those of one name.
#[derive(Clone, Copy)]
pub(crate) struct LinkReader<'w> {
    store: &'w LinkStore,
    storage: &'w Storage,
    overlay: &'w Overlay,
    field: Option<&'w str>,
    /// Variants of an enum may give one name to fields with different options.
    option: fn(&LinkField) -> bool,
}

impl<'w> LinkReader<'w> {
    /// The caller may read the component on every entity for `'w`.
    pub(crate) fn new(store: &'w LinkStore, storage: &'w Storage, field: Option<&'w str>) -> Self {
        Self { store, storage, overlay: store.overlay(storage), field, option: |_| true }
    }

    /// Leaves out the fields that lack an option.
    pub(crate) fn only(self, option: fn(&LinkField) -> bool) -> Self {
        Self { option, ..self }
    }

    pub(crate) fn follows(self, field: u16) -> bool {
        self.store.ops.is_followed(field, self.field) && (self.option)(self.store.ops.field(field))
    }

    /// Whether a walk can meet no entity twice, so that it need not remember those it has met.
    fn is_forest(self) -> bool {
        matches!(self.store.ops.fields, [field] if field.single && field.acyclic)
    }

    /// Whether a link from `source` to `target` would close a loop.
    ///
    /// It walks up from the target and down from the source by turns, and so takes as long as the
    /// shorter of the two: a long chain can be built from either end.
    pub(crate) fn would_loop(self, source: Entity, target: Entity) -> bool {
        if source == target || (self.store.graph.sources_of(source).is_empty() && self.overlay.made.is_empty()) {
            return source == target;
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
    reader: Option<(LinkReader<'w>, Entity)>,
    synced: slice::Iter<'w, SourceEntry>,
    made: btree_set::Range<'w, (Entity, Entity, u16)>,
    /// Only for a component with several fields, through which a source could come twice.
    seen: Option<HashSet<Entity>>,
}

impl<'w> Sources<'w> {
    pub(crate) fn new(reader: Option<LinkReader<'w>>, target: Entity) -> Self {
        reader.map_or_else(Self::default, |reader| Self {
            reader: Some((reader, target)),
            synced: reader.overlay.entries(&reader.store.graph, target).iter(),
            made: reader.overlay.made.range((target, Entity::first_in(0), 0)..=(target, Entity::DANGLING, u16::MAX)),
            seen: (reader.store.ops.fields.len() > 1).then(HashSet::default),
        })
    }
}

impl Iterator for Sources<'_> {
    type Item = Entity;

    fn next(&mut self) -> Option<Entity> {
        let (reader @ LinkReader { overlay, .. }, target) = self.reader?;
        let stands = |&(source, field): &(Entity, u16)| {
            overlay.ended.is_empty() || !overlay.ended.contains(&(target, source, field))
        };
        loop {
            let synced = self.synced.find_map(|entry| entry.filter(stands));
            let (source, field) = synced.or_else(|| self.made.next().map(|&(_, source, field)| (source, field)))?;
            if reader.follows(field) && self.seen.as_mut().is_none_or(|seen| seen.insert(source)) {
                return Some(source);
            }
        }
    }
}

/// Those that a walk has met, unless it cannot meet one twice.
#[derive(Clone)]
struct Met(Option<HashSet<Entity>>);

impl Met {
    fn new(reader: Option<LinkReader<'_>>, start: Entity) -> Self {
        Self(reader.filter(|reader| !reader.is_forest()).map(|_| HashSet::from_iter([start])))
    }

    fn is_new(&mut self, entity: Entity) -> bool {
        self.0.as_mut().is_none_or(|met| met.insert(entity))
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
    met: Met,
}

impl<'w> Descendants<'w> {
    pub(crate) fn new(reader: Option<LinkReader<'w>>, root: Entity) -> Self {
        Self { reader, siblings: Sources::new(reader, root), above: Vec::new(), met: Met::new(reader, root) }
    }
}

impl Iterator for Descendants<'_> {
    type Item = Entity;

    fn next(&mut self) -> Option<Entity> {
        loop {
            match self.siblings.next() {
                Some(entity) if self.met.is_new(entity) => {
                    let rest = std::mem::replace(&mut self.siblings, Sources::new(self.reader, entity));
                    // A chain leaves nothing behind, and so is walked in constant memory.
                    if rest.synced.len() > 0 || rest.made.clone().next().is_some() {
                        self.above.push(rest);
                    }
                    return Some(entity);
                }
                Some(_) => {}
                None => self.siblings = self.above.pop()?,
            }
        }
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
    met: Met,
}

impl<'w> Ancestors<'w> {
    pub(crate) fn new(reader: Option<LinkReader<'w>>, start: Entity) -> Self {
        Self { reader, last: Some(start), waiting: VecDeque::new(), named: Vec::new(), met: Met::new(reader, start) }
    }
}

impl Iterator for Ancestors<'_> {
    type Item = Entity;

    fn next(&mut self) -> Option<Entity> {
        let reader @ LinkReader { store, storage, .. } = self.reader?;
        store.ops.read(storage, Some(self.last?), &mut self.named);
        let targets = self.named.iter().filter(|(field, _)| reader.follows(*field)).map(|(_, target)| *target);
        self.waiting.extend(targets.filter(|&target| storage.locate(target).is_some() && self.met.is_new(target)));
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
