//! One component type's links as of the last sync, from both sides.
//!
//! Each link of a field that follows its targets is in both halves: `outgoing` knows its position in `incoming`. The
//! one exception is a dead target, whose list is detached until each source has been cut from it. A link is made only
//! to an entity that is alive or pending.

use super::incoming::{DetachedList, Incoming, SourceEntry};
use super::link_list::Link;
use super::outgoing::Outgoing;
use crate::component::link_fields::LinkField;
use crate::entity::id::Entity;
use crate::util::buffers::{Buffers, nested};
use crate::util::revision::Revision;

/// A field, and an entity that it names.
pub(crate) type FieldTarget = (u16, Entity);

#[derive(Default)]
pub(crate) struct Graph {
    fields: &'static [LinkField],
    /// By field.
    outgoing: Vec<Outgoing>,
    incoming: Incoming,
    /// How many links wait for a pending target.
    unannounced: usize,
    revision: Revision,
}

impl Graph {
    pub(super) fn new(fields: &'static [LinkField]) -> Self {
        Self { fields, outgoing: fields.iter().map(|_| Outgoing::default()).collect(), ..Self::default() }
    }

    /// The graph of these distinct links, each a source, a field and a target. Those of one target are oldest first.
    pub(super) fn from_records(
        fields: &'static [LinkField],
        records: impl Iterator<Item = (Entity, u16, Entity)>,
    ) -> Self {
        let mut graph = Self::new(fields);
        let mut links = Vec::new();
        for (source, field, target) in records {
            let position = if graph.is_followed(field) { graph.incoming.push(target, source, field) } else { 0 };
            links.push((source, field, Link { target, position, announced: true }));
        }
        links.sort_unstable_by_key(|&(source, field, link)| (source, field, link.target));
        let mut targets = Vec::new();
        for links in links.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (source, outgoing) = (links[0].0, graph.outgoing_mut(links[0].1));
            targets.clear();
            targets.extend(links.iter().map(|(.., link)| link.target));
            outgoing.begin_update(source, links.len());
            links.iter().for_each(|&(.., link)| outgoing.add(source, link, 1));
            outgoing.end_update(source, &targets, links.len());
        }
        graph
    }

    #[inline(always)]
    pub(super) fn outgoing(&self, field: u16) -> &Outgoing {
        &self.outgoing[usize::from(field)]
    }

    /// For the steps of an update that leave every link where it is.
    #[inline(always)]
    pub(super) fn outgoing_mut(&mut self, field: u16) -> &mut Outgoing {
        self.revision.note_change();
        &mut self.outgoing[usize::from(field)]
    }

    #[inline(always)]
    pub(crate) fn incoming(&self) -> &Incoming {
        &self.incoming
    }

    #[inline]
    fn is_followed(&self, field: u16) -> bool {
        self.fields[usize::from(field)].on_dead.is_some()
    }

    /// Whether no link is waiting for its target to be spawned or to be dealt with as dead.
    pub(super) fn is_settled(&self) -> bool {
        self.unannounced == 0 && !self.incoming.has_detached()
    }

    #[inline]
    pub(super) fn has_unannounced(&self) -> bool {
        self.unannounced > 0
    }

    /// The source's links, by field and then by target.
    pub(super) fn links_of(&self, source: Entity) -> impl Iterator<Item = (u16, Link)> {
        (0..)
            .zip(&self.outgoing)
            .flat_map(move |(field, outgoing)| outgoing.links(source).map(move |(link, _)| (field, link)))
    }

    /// The target's sources after this one, if the target still has it.
    pub(super) fn sources_after(&self, target: Entity, source: Entity, field: u16) -> Option<&[SourceEntry]> {
        let link = self.outgoing(field).find(source, target)?;
        Some(self.incoming.sources_from(target, link.position)?.split_first()?.1)
    }

    /// Adds a link, as the newest of its target. The field names the target `count` times.
    #[inline]
    pub(super) fn connect(&mut self, source: Entity, (field, target): FieldTarget, count: u32, announced: bool) {
        let position = if self.is_followed(field) { self.incoming.push(target, source, field) } else { 0 };
        self.unannounced += usize::from(!announced);
        self.outgoing_mut(field).add(source, Link { target, position, announced }, count);
    }

    /// Takes out a link that the source has.
    #[inline]
    pub(super) fn disconnect(&mut self, source: Entity, (field, target): FieldTarget) -> Link {
        let link = self.outgoing_mut(field).remove(source, target);
        self.unannounced -= usize::from(!link.announced);
        if self.is_followed(field) {
            self.unlist(link);
        }
        link
    }

    #[inline]
    fn unlist(&mut self, Link { target, position, .. }: Link) {
        self.incoming.remove(target, position, |source, field, position| {
            let outgoing = &mut self.outgoing[usize::from(field)];
            let link = outgoing.find(source, target).expect("a listed source has the link");
            outgoing.replace(source, Link { position, ..link });
        });
    }

    /// Takes out all the links of a source.
    #[inline]
    pub(super) fn remove_source(&mut self, source: Entity) {
        for field in 0..self.outgoing.len() as u16 {
            if !self.outgoing(field).is_empty(source) {
                self.clear_field(source, field);
            }
        }
    }

    fn clear_field(&mut self, source: Entity, field: u16) {
        let mut only = None;
        if let Some(&[target]) = self.outgoing(field).named(source, &mut only) {
            self.disconnect(source, (field, target));
        } else {
            for (link, _) in self.outgoing(field).links(source).collect::<Vec<_>>() {
                self.disconnect(source, (field, link.target));
            }
        }
        self.outgoing_mut(field).end_update(source, &[], 0);
    }

    /// Marks a link as announced, and tells whether it was not before.
    pub(super) fn announce(&mut self, source: Entity, (field, target): FieldTarget) -> bool {
        let Some(link) = self.outgoing(field).find(source, target).filter(|link| !link.announced) else { return false };
        self.outgoing_mut(field).replace(source, Link { announced: true, ..link });
        self.unannounced -= 1;
        true
    }

    /// Makes a link the newest of its target, if there is such a link and the target lists it.
    pub(crate) fn renew(&mut self, source: Entity, (field, target): FieldTarget) {
        if let Some(link) = self.outgoing(field).find(source, target)
            && self.is_followed(field)
            && self.incoming.sources_from(target, 0).is_some()
        {
            self.unlist(link);
            let position = self.incoming.push(target, source, field);
            self.outgoing_mut(field).replace(source, Link { position, ..link });
        }
    }

    /// Takes the list of a target that has died. The caller cuts each source from it, and then releases it.
    #[inline(always)]
    pub(crate) fn detach(&mut self, dead: Entity) -> Option<DetachedList> {
        self.incoming.detach(dead).inspect(|_| self.revision.note_change())
    }

    /// Takes out a link to a dead target whose list is detached, and tells whether there was one.
    #[inline(always)]
    pub(crate) fn cut(&mut self, source: Entity, (field, dead): FieldTarget) -> bool {
        if self.unannounced > 0 {
            self.announce(source, (field, dead));
        }
        self.outgoing[usize::from(field)].cut(source, dead)
    }

    #[inline]
    pub(crate) fn release(&mut self, list: DetachedList) {
        self.revision.note_change();
        self.incoming.release(list);
    }

    /// Becomes like `source`, at no cost if neither has changed since it last did.
    pub(super) fn copy_from(&mut self, source: &Self) {
        if self.revision.follow(&source.revision) {
            (self.fields, self.unannounced) = (source.fields, source.unannounced);
            self.incoming.copy_from(&source.incoming);
            self.outgoing.resize_with(source.outgoing.len(), Outgoing::default);
            self.outgoing.iter_mut().zip(&source.outgoing).for_each(|(own, source)| own.copy_from(source));
        }
    }
}

impl Buffers for Graph {
    fn buffer_bytes(&self) -> usize {
        nested(&self.outgoing, Outgoing::buffer_bytes) + self.incoming.buffer_bytes()
    }
}
