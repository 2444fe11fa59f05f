//! One component type's links as of the last sync, from both sides.
//!
//! A target's sources stand in one array, oldest first, so that its death reads them without a
//! chain of cache misses. A source that leaves makes a gap, and gaps are closed once they are half.

use std::slice;

use crate::entity::id::Entity;
use crate::util::cpu::prefetch;
use crate::util::paged::PagedVec;

/// A field, and an entity that it names.
pub(crate) type FieldTarget = (u16, Entity);

/// A source and its field, or `None` for a gap in a list of them.
pub(crate) type SourceEntry = Option<(Entity, u16)>;

const RECYCLED_ENTRIES: usize = 32;

#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub(crate) target: Entity,
    /// Its place among the target's sources, if it is listed there.
    position: u32,
    pub(crate) field: u16,
    /// Whether `Established` has been announced, which waits while the target is pending.
    pub(crate) announced: bool,
}

impl Link {
    pub(crate) fn named(&self) -> FieldTarget {
        (self.field, self.target)
    }
}

/// Each source's links, ordered by field and target. A source is in at most one of the two maps.
#[derive(Default)]
struct Outgoing {
    /// Most sources have one link, which is kept in place.
    one: PagedVec<Option<Link>>,
    several: PagedVec<Vec<Link>>,
}

impl Outgoing {
    #[inline]
    fn of(&self, source: Entity) -> &[Link] {
        match self.one.get(source.slot()) {
            Some(Some(link)) => slice::from_ref(link),
            _ => self.several.get(source.slot()).map_or(&[], Vec::as_slice),
        }
    }

    fn find_mut(&mut self, source: Entity, named: FieldTarget) -> Option<&mut Link> {
        let links = match self.one.get_mut(source.slot()) {
            Some(Some(link)) => slice::from_mut(link),
            _ => self.several.get_mut(source.slot())?,
        };
        let index = links.binary_search_by_key(&named, Link::named).ok()?;
        Some(&mut links[index])
    }
}

#[derive(Default)]
struct Incoming {
    /// Whose they are: a dead target's slot can be reused before its sources are dealt with.
    target: Option<Entity>,
    entries: Vec<SourceEntry>,
    /// Every entry before this is a gap.
    first: u32,
    gaps: u32,
}

#[derive(Default)]
pub(crate) struct Graph {
    outgoing: Outgoing,
    incoming: PagedVec<Incoming>,
}

impl Graph {
    /// The links of a living source.
    #[inline]
    pub(crate) fn links_of(&self, source: Entity) -> &[Link] {
        self.outgoing.of(source)
    }

    pub(crate) fn link_mut(&mut self, source: Entity, named: FieldTarget) -> Option<&mut Link> {
        self.outgoing.find_mut(source, named)
    }

    /// Replaces the source's links with `links`, which are in order.
    #[inline]
    pub(crate) fn set_links(&mut self, source: Entity, links: &[Link]) {
        let (Outgoing { one, several }, slot) = (&mut self.outgoing, source.slot());
        if let [] | [_] = links {
            *one.entry(slot) = links.first().copied();
            several.reset(slot);
        } else {
            links.clone_into(several.entry(slot));
            one.reset(slot);
        }
    }

    /// Takes one of the source's links, whose target no longer lists it.
    #[inline(always)]
    pub(crate) fn take_link(&mut self, source: Entity, named: FieldTarget) -> bool {
        #[inline(never)]
        fn take_from(links: &mut Vec<Link>, named: FieldTarget) -> bool {
            links.binary_search_by_key(&named, Link::named).map(|at| links.remove(at)).is_ok()
        }
        self.take_only_link(source, named)
            || self.outgoing.several.get_mut(source.slot()).is_some_and(|links| take_from(links, named))
    }

    /// [`Self::take_link`] for a source that cannot have several.
    #[inline(always)]
    pub(crate) fn take_only_link(&mut self, source: Entity, named: FieldTarget) -> bool {
        self.outgoing.one.get_mut(source.slot()).and_then(|link| link.take_if(|link| link.named() == named)).is_some()
    }

    /// Prepares for [`Self::take_only_link`].
    #[inline(always)]
    pub(crate) fn prefetch_link(&self, source: Entity) {
        prefetch(self.outgoing.one.get(source.slot()));
    }

    #[inline]
    pub(crate) fn sources_of(&self, target: Entity) -> &[SourceEntry] {
        let incoming = self.incoming.get(target.slot()).filter(|incoming| incoming.target == Some(target));
        incoming.map_or(&[], |incoming| &incoming.entries[incoming.first as usize..])
    }

    /// The part of [`Self::sources_of`] that follows one entry, if the target still has that entry.
    pub(crate) fn sources_after(&self, target: Entity, (source, field): (Entity, u16)) -> Option<&[SourceEntry]> {
        let links = self.links_of(source);
        let link = links[links.binary_search_by_key(&(field, target), Link::named).ok()?];
        let incoming = self.incoming.get(target.slot()).filter(|incoming| incoming.target == Some(target))?;
        incoming.entries.get(link.position as usize..)?.strip_prefix(&[Some((source, field))])
    }

    /// Prepares for the death of `target`.
    #[inline]
    pub(crate) fn prefetch_sources(&self, target: Entity) {
        let entries = self.incoming.get(target.slot()).map_or(&[][..], |incoming| &incoming.entries);
        // Four entries fill a cache line, and the hardware finds the rest of a long list.
        [entries.first(), entries.get(4), entries.get(8), entries.last()].into_iter().for_each(prefetch);
    }

    /// Takes the list of a target that has died.
    #[inline(always)]
    pub(crate) fn take_sources(&mut self, target: Entity) -> Option<Vec<SourceEntry>> {
        let incoming = self.incoming.get_mut(target.slot()).filter(|incoming| incoming.target == Some(target))?;
        Some(std::mem::take(incoming).entries)
    }

    /// Keeps a dead target's small list for the next entity in its slot. Freeing it would cost more
    /// than emptying all its sources did.
    #[inline]
    pub(crate) fn recycle(&mut self, dead: Entity, mut entries: Vec<SourceEntry>) {
        if let Some(incoming) = self.incoming.get_mut(dead.slot())
            && incoming.entries.capacity() == 0
            && entries.capacity() <= RECYCLED_ENTRIES
        {
            entries.clear();
            incoming.entries = entries;
        }
    }

    /// A new link, as the newest of its target if it is `listed`. The target is alive or pending.
    pub(crate) fn connect(
        &mut self,
        source: Entity,
        (field, target): FieldTarget,
        listed: bool,
        announced: bool,
    ) -> Link {
        let mut position = u32::MAX;
        if listed {
            let incoming = self.incoming.entry(target.slot());
            (incoming.target, position) = (Some(target), incoming.entries.len() as u32);
            incoming.entries.push(Some((source, field)));
        }
        Link { target, position, field, announced }
    }

    /// Source, field and target of each link that its target lists, by target and then oldest first.
    pub(super) fn listed(&self) -> impl Iterator<Item = (Entity, u16, Entity)> {
        let lists = self.incoming.values().filter_map(|incoming| Some((incoming.target?, &incoming.entries)));
        lists
            .flat_map(|(target, entries)| entries.iter().flatten().map(move |&(source, field)| (source, field, target)))
    }

    /// Makes a link the newest of its target, if the target lists it.
    pub(crate) fn renew(&mut self, source: Entity, named @ (field, target): FieldTarget) {
        let is_listed = self.sources_after(target, (source, field)).is_some();
        if let Some(old) = self.link_mut(source, named).copied().filter(|_| is_listed) {
            self.disconnect(&old);
            let new = self.connect(source, named, true, old.announced);
            self.link_mut(source, named).into_iter().for_each(|link| *link = new);
            self.tidy(target);
        }
    }

    /// Takes a link off its target's list. [`Self::tidy`] follows, once the source's links are set.
    #[inline]
    pub(crate) fn disconnect(&mut self, link: &Link) {
        let incoming =
            self.incoming.get_mut(link.target.slot()).filter(|incoming| incoming.target == Some(link.target));
        if let Some(incoming) = incoming
            && let Some(entry) = incoming.entries.get_mut(link.position as usize)
        {
            *entry = None;
            incoming.gaps += 1;
            while incoming.entries.get(incoming.first as usize) == Some(&None) {
                incoming.first += 1;
            }
        }
    }

    /// Closes the gaps in a target's list, if there are enough to pay for it.
    #[inline]
    pub(crate) fn tidy(&mut self, target: Entity) {
        let Some(incoming) = self.incoming.get_mut(target.slot()) else { return };
        if incoming.target != Some(target) || incoming.gaps as usize * 2 <= incoming.entries.len() {
            return;
        }
        incoming.entries.retain(Option::is_some);
        incoming.entries.shrink_to(incoming.entries.len() * 4);
        (incoming.first, incoming.gaps) = (0, 0);
        for (position, &(source, field)) in incoming.entries.iter().flatten().enumerate() {
            self.outgoing.find_mut(source, (field, target)).expect("a listed source has the link").position =
                position as u32;
        }
        incoming.target = incoming.target.filter(|_| !incoming.entries.is_empty());
    }
}
