//! One component type's links as of the last sync, from both sides.
//!
//! A target's sources stand in one array, oldest first, so that its death reads them without a
//! chain of cache misses. A source that leaves makes a gap, and gaps are closed once they are half.

use std::slice;

use crate::base::cpu::prefetch;
use crate::base::slot_map::SlotMap;
use crate::identity::entity::Entity;

/// A field, and an entity that it names.
pub(crate) type Named = (u16, Entity);

/// A source and its field, or `None` for a gap in a list of them.
pub(crate) type Entry = Option<(Entity, u16)>;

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
    pub(crate) fn named(&self) -> Named {
        (self.field, self.target)
    }
}

/// A source's links, ordered by field and target. Most sources have one.
#[derive(Default)]
enum Outgoing {
    #[default]
    None,
    One(Link),
    #[expect(clippy::box_collection, reason = "keeps the common case small")]
    Many(Box<Vec<Link>>),
}

impl Outgoing {
    #[inline]
    fn links(&self) -> &[Link] {
        match self {
            Self::None => &[],
            Self::One(link) => slice::from_ref(link),
            Self::Many(links) => links,
        }
    }

    fn find_mut(&mut self, named: Named) -> Option<&mut Link> {
        let index = self.links().binary_search_by_key(&named, Link::named).ok()?;
        match self {
            Self::None => None,
            Self::One(link) => Some(link),
            Self::Many(links) => Some(&mut links[index]),
        }
    }
}

#[derive(Default)]
struct Incoming {
    /// Whose they are: a dead target's slot can be reused before its sources are dealt with.
    target: Option<Entity>,
    entries: Vec<Entry>,
    /// Every entry before this is a gap.
    first: u32,
    gaps: u32,
}

/// Both are by slot.
#[derive(Default)]
pub(crate) struct Graph {
    outgoing: SlotMap<Outgoing>,
    incoming: SlotMap<Incoming>,
}

impl Graph {
    /// The links of a living source.
    #[inline]
    pub(crate) fn links_of(&self, source: Entity) -> &[Link] {
        self.outgoing.get(source.slot()).map_or(&[], Outgoing::links)
    }

    pub(crate) fn link_mut(&mut self, source: Entity, named: Named) -> Option<&mut Link> {
        self.outgoing.get_mut(source.slot())?.find_mut(named)
    }

    /// Replaces the source's links with `links`, which are in order.
    #[inline]
    pub(crate) fn set_links(&mut self, source: Entity, links: &[Link]) {
        match (links, self.outgoing.entry(source.slot())) {
            ([], outgoing) => *outgoing = Outgoing::None,
            ([link], outgoing) => *outgoing = Outgoing::One(*link),
            (_, Outgoing::Many(old)) => links.clone_into(old),
            (_, outgoing) => *outgoing = Outgoing::Many(Box::new(links.to_vec())),
        }
    }

    /// Takes one of the source's links, whose target no longer lists it.
    #[inline(always)]
    pub(crate) fn take_link(&mut self, source: Entity, named: Named) -> bool {
        #[inline(never)]
        fn take_from(links: &mut Vec<Link>, named: Named) -> bool {
            links.binary_search_by_key(&named, Link::named).map(|at| links.remove(at)).is_ok()
        }
        match self.outgoing.get_mut(source.slot()) {
            Some(Outgoing::Many(links)) => take_from(links, named),
            Some(outgoing) if matches!(&*outgoing, Outgoing::One(link) if link.named() == named) => {
                *outgoing = Outgoing::None;
                true
            }
            _ => false,
        }
    }

    #[inline]
    pub(crate) fn sources_of(&self, target: Entity) -> &[Entry] {
        let incoming = self.incoming.get(target.slot()).filter(|incoming| incoming.target == Some(target));
        incoming.map_or(&[], |incoming| &incoming.entries[incoming.first as usize..])
    }

    /// The part of [`Self::sources_of`] that follows one entry, if the target still has that entry.
    pub(crate) fn sources_after(&self, target: Entity, (source, field): (Entity, u16)) -> Option<&[Entry]> {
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
    pub(crate) fn take_sources(&mut self, target: Entity) -> Option<Vec<Entry>> {
        let incoming = self.incoming.get_mut(target.slot()).filter(|incoming| incoming.target == Some(target))?;
        Some(std::mem::take(incoming).entries)
    }

    /// Keeps a dead target's small list for the next entity in its slot. Freeing it would cost more
    /// than emptying all its sources did.
    #[inline]
    pub(crate) fn recycle(&mut self, dead: Entity, mut entries: Vec<Entry>) {
        if let Some(incoming) = self.incoming.get_mut(dead.slot())
            && incoming.entries.capacity() == 0
            && entries.capacity() <= RECYCLED_ENTRIES
        {
            entries.clear();
            incoming.entries = entries;
        }
    }

    /// A new link, as the newest of its target if it is `listed`. The target is alive or pending.
    pub(crate) fn connect(&mut self, source: Entity, (field, target): Named, listed: bool, announced: bool) -> Link {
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
    #[cfg(feature = "serde")]
    pub(crate) fn renew(&mut self, source: Entity, named @ (field, target): Named) {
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
            let link = self.outgoing.get_mut(source.slot()).and_then(|outgoing| outgoing.find_mut((field, target)));
            link.expect("a listed source has the link").position = position as u32;
        }
        incoming.target = incoming.target.filter(|_| !incoming.entries.is_empty());
    }
}
