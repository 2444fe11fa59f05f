//! What one link field named on each source, as of the last sync.
//!
//! Most sources name at most one entity, which is kept in flat arrays by slot. A source that names more has a list.

use super::link_list::{Difference, Link, LinkList, ListedLink, remove_all};
use crate::entity::id::Entity;
use crate::util::buffers::{Buffers, flat, nested};
use crate::util::cpu::prefetch;
use crate::util::grow::get_or_grow;
use crate::util::paged::PagedVec;

/// No entity has these bits, since its generation would be 0.
const NO_TARGET: u64 = 0;
const HAS_LIST: u64 = 1 << 32;

#[derive(Default)]
pub(super) struct Outgoing {
    /// By slot, the bits of the only target, or one of the two marks above. They are apart from the details so that
    /// comparing a column with them reads as little as it can.
    targets: PagedVec<u64>,
    /// By slot, [`Link::detail`], or the index of the source's list.
    details: PagedVec<u32>,
    lists: Vec<LinkList>,
    unused_lists: Vec<u32>,
}

impl Outgoing {
    #[inline]
    fn list(&self, source: Entity) -> Option<&LinkList> {
        (self.targets.get(source.slot()) == HAS_LIST).then(|| &self.lists[self.details.get(source.slot()) as usize])
    }

    #[inline]
    fn list_mut(&mut self, source: Entity) -> Option<&mut LinkList> {
        (self.targets.get(source.slot()) == HAS_LIST).then(|| &mut self.lists[self.details.get(source.slot()) as usize])
    }

    /// The source's link, if it has one and no list.
    #[inline]
    pub(super) fn only(&self, source: Entity) -> Option<Link> {
        Some(Link::unpack(Entity::from_bits(self.targets.get(source.slot()))?, self.details.get(source.slot())))
    }

    /// Whether the source has no link through this field, and no list.
    #[inline(always)]
    pub(super) fn is_empty(&self, source: Entity) -> bool {
        self.targets.get(source.slot()) == NO_TARGET
    }

    /// Whether the source names just the entity that has these bits, or with 0, none.
    #[inline(always)]
    pub(super) fn names_only(&self, source: Entity, bits: u64) -> bool {
        self.targets.get(source.slot()) == bits
    }

    /// What the field named, in its own order. `None` if that would take work to tell.
    #[inline(always)]
    pub(super) fn named<'a>(&'a self, source: Entity, only: &'a mut Option<Entity>) -> Option<&'a [Entity]> {
        match self.list(source) {
            Some(list) => list.cut.is_empty().then_some(&list.in_order),
            None => {
                *only = Entity::from_bits(self.targets.get(source.slot()));
                Some(only.as_slice())
            }
        }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, source: Entity) {
        prefetch(self.targets.find(source.slot()));
    }

    /// The source's links in the order of their targets, each with how many times the field names that.
    pub(super) fn links(&self, source: Entity) -> impl Iterator<Item = (Link, u32)> {
        let listed = self.list(source).into_iter().flat_map(|list| &list.links).filter(|link| link.count > 0);
        let listed = listed.map(|link| (Link::unpack(link.target, link.detail), link.count));
        self.only(source).map(|link| (link, 1)).into_iter().chain(listed)
    }

    #[inline]
    pub(super) fn find(&self, source: Entity, target: Entity) -> Option<Link> {
        match self.list(source) {
            Some(list) => list.position(target).map(|index| Link::unpack(target, list.links[index].detail)),
            None => self.only(source).filter(|link| link.target == target),
        }
    }

    /// Changes the position or the announcement of a link that the source has.
    #[inline]
    pub(super) fn replace(&mut self, source: Entity, link: Link) {
        match self.list_mut(source) {
            Some(list) => {
                let index = list.position(link.target).expect("the source has the link");
                list.links[index].detail = link.detail();
            }
            None => *self.details.get_mut(source.slot()) = link.detail(),
        }
    }

    /// Takes out the link to a target that has died, and tells whether there was one. A list remembers the target
    /// until [`Self::take_cut`] or the next update.
    #[inline(always)]
    pub(super) fn cut(&mut self, source: Entity, dead: Entity) -> bool {
        #[inline(never)]
        fn cut_from(list: &mut LinkList, dead: Entity) -> bool {
            list.remove(dead).inspect(|_| list.cut.push(dead)).is_some()
        }
        match self.targets.find_mut(source.slot()) {
            Some(target) if *target == dead.to_bits() => {
                *target = NO_TARGET;
                true
            }
            Some(&mut HAS_LIST) => self.list_mut(source).is_some_and(|list| cut_from(list, dead)),
            _ => false,
        }
    }

    /// How many targets the source's list remembers as cut. `None` if it has no list.
    #[inline]
    pub(super) fn cut_count(&self, source: Entity) -> Option<usize> {
        self.list(source).map(|list| list.cut.len())
    }

    /// Adds those targets to `dead` in order, for the caller to drop from the field.
    pub(super) fn take_cut(&mut self, source: Entity, dead: &mut Vec<Entity>) {
        if let Some(list) = self.list_mut(source) {
            remove_all(&mut list.in_order, &mut list.cut);
            dead.append(&mut list.cut);
        }
    }

    /// Adds how `now`, which is what the field names in its own order, differs from the links. They come in the order
    /// of their targets.
    #[inline]
    pub(super) fn differences(&self, source: Entity, field: u16, now: &[Entity], found: &mut Vec<Difference>) {
        if let Some(list) = self.list(source) {
            return list.differences(field, now, found);
        }
        let old = Entity::from_bits(self.targets.get(source.slot()));
        if now.len() > 1 {
            return LinkList::of(self.only(source)).differences(field, now, found);
        }
        if old.as_slice() != now {
            let ended = old.map(|target| Difference { field, target, before: 1, after: 0 });
            let begun = now.first().map(|&target| Difference { field, target, before: 0, after: 1 });
            let pair = if old < now.first().copied() { [ended, begun] } else { [begun, ended] };
            found.extend(pair.into_iter().flatten());
        }
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        self.targets.copy_from(&source.targets);
        self.details.copy_from(&source.details);
        self.unused_lists.clone_from(&source.unused_lists);
        self.lists.resize_with(source.lists.len(), LinkList::default);
        for (list, source) in self.lists.iter_mut().zip(&source.lists) {
            list.links.clone_from(&source.links);
            list.in_order.clone_from(&source.in_order);
            list.cut.clone_from(&source.cut);
            list.gaps = source.gaps;
        }
    }
}

/// Updating one source. That is `begin_update`, then each `remove` and `set_count`, then each `add`, then `end_update`.
impl Outgoing {
    /// Gives the source a list, if it is to name that many entities.
    #[inline]
    pub(super) fn begin_update(&mut self, source: Entity, named: usize) {
        if named > 1 && self.targets.get(source.slot()) != HAS_LIST {
            let list = LinkList::of(self.only(source));
            let index = self.unused_lists.pop().unwrap_or(self.lists.len() as u32);
            *get_or_grow(&mut self.lists, index as usize) = list;
            *self.targets.get_mut(source.slot()) = HAS_LIST;
            *self.details.get_mut(source.slot()) = index;
        }
    }

    /// The source has the link.
    #[inline]
    pub(super) fn remove(&mut self, source: Entity, target: Entity) -> Link {
        let link = match self.list_mut(source) {
            Some(list) => list.remove(target),
            None => self.only(source).inspect(|_| *self.targets.get_mut(source.slot()) = NO_TARGET),
        };
        link.expect("the source has the link")
    }

    pub(super) fn set_count(&mut self, source: Entity, target: Entity, count: u32) {
        if let Some(list) = self.list_mut(source)
            && let Some(index) = list.position(target)
        {
            list.links[index].count = count;
        }
    }

    #[inline]
    pub(super) fn add(&mut self, source: Entity, link: Link, count: u32) {
        if let Some(list) = self.list_mut(source) {
            list.links.push(ListedLink { target: link.target, detail: link.detail(), count });
        } else {
            *self.targets.get_mut(source.slot()) = link.target.to_bits();
            *self.details.get_mut(source.slot()) = link.detail();
        }
    }

    /// `in_order` is what the field names now, less the targets that it has no link to. `added` is how many times
    /// `add` has been called.
    #[inline]
    pub(super) fn end_update(&mut self, source: Entity, in_order: &[Entity], added: usize) {
        let Some(list) = self.list_mut(source) else { return };
        if in_order.is_empty() {
            *list = LinkList::default();
            self.unused_lists.push(self.details.get(source.slot()));
            *self.targets.get_mut(source.slot()) = NO_TARGET;
            return;
        }
        list.cut.clear();
        in_order.clone_into(&mut list.in_order);
        if added == 0 {
            return;
        }
        // A gap may have the target of a new link, and would hide it from a search.
        list.close_gaps();
        if let [earlier @ .., new] = &list.links[..]
            && added == 1
        {
            let place = earlier.partition_point(|link| link.target < new.target);
            list.links[place..].rotate_right(1);
        } else {
            // A stable sort finds the two runs that are in order already, and merges them.
            list.links.sort_by_key(|link| link.target);
        }
    }
}

impl Buffers for Outgoing {
    fn buffer_bytes(&self) -> usize {
        let lists = nested(&self.lists, |list| flat(&list.links) + flat(&list.in_order) + flat(&list.cut));
        self.targets.buffer_bytes() + self.details.buffer_bytes() + lists + flat(&self.unused_lists)
    }
}
