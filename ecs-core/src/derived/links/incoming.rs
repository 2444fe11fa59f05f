//! Each target's sources, oldest first.
//!
//! A target's list is one block of an arena that all the lists share, so a death reads its sources without a chain of
//! cache misses, and a snapshot copies them all at once. A source that leaves makes a gap, and the gaps are closed once
//! they outnumber the sources.

use std::num::NonZeroU32;
use std::ops::Range;

use crate::entity::id::Entity;
use crate::util::buffers::{Buffers, flat, nested};
use crate::util::cpu::prefetch;
use crate::util::grow::get_or_grow;
use crate::util::paged::PagedVec;

/// How many more gaps than sources a list may have. Closing them costs a lookup for each source.
const TOLERATED_GAPS: u32 = 3;

/// A source and the field through which it links, or a gap.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
pub(crate) struct SourceEntry {
    source: Option<Entity>,
    field: u16,
}

impl SourceEntry {
    #[inline(always)]
    pub(crate) fn get(self) -> Option<(Entity, u16)> {
        Some((self.source?, self.field))
    }
}

#[derive(Clone, Copy, Default)]
struct SourceList {
    /// That of the target, whose slot is where this is kept. 0 if there is no list.
    generation: u32,
    /// Its block in the arena. The capacity is a power of two.
    start: u32,
    capacity: u32,
    /// How many entries are in use, gaps included.
    len: u32,
    /// Every entry before this is a gap.
    first: u32,
    gaps: u32,
}

impl SourceList {
    #[inline(always)]
    fn entries(&self) -> Range<usize> {
        (self.start + self.first) as usize..(self.start + self.len) as usize
    }
}

/// The list of a target that has died. Its slot may be used again before the sources are dealt with.
pub(crate) struct DetachedList(SourceList);

impl DetachedList {
    /// For [`Incoming::entry`].
    #[inline]
    pub(crate) fn entries(&self) -> Range<usize> {
        self.0.entries()
    }
}

#[derive(Default)]
pub(crate) struct Incoming {
    /// By the target's slot.
    lists: PagedVec<SourceList>,
    arena: Vec<SourceEntry>,
    /// By the logarithm of their capacity, the starts of the blocks that are not in use.
    free: Vec<Vec<u32>>,
    free_entries: usize,
    /// How many lists have been detached and not released.
    detached: usize,
}

impl Incoming {
    #[inline(always)]
    fn list(&self, target: Entity) -> Option<&SourceList> {
        self.lists.find(target.slot()).filter(|list| list.generation == target.generation())
    }

    #[inline(always)]
    pub(crate) fn sources_of(&self, target: Entity) -> &[SourceEntry] {
        self.list(target).map_or(&[], |list| &self.arena[list.entries()])
    }

    /// The part of [`Self::sources_of`] from a position on.
    pub(super) fn sources_from(&self, target: Entity, position: u32) -> Option<&[SourceEntry]> {
        let list = self.list(target)?;
        self.arena[list.start as usize..list.entries().end].get(position as usize..)
    }

    /// Each target that has sources, in order.
    pub(super) fn targets(&self) -> impl Iterator<Item = Entity> {
        self.lists.iter().filter_map(|(slot, list)| Some(Entity::new(slot, NonZeroU32::new(list.generation)?)))
    }

    /// Adds the newest source of a target that is alive or pending, and gives its position.
    #[inline]
    pub(super) fn push(&mut self, target: Entity, source: Entity, field: u16) -> u32 {
        let mut list = self.lists.get(target.slot());
        if list.len == list.capacity {
            list = self.move_to_block(list, (list.capacity * 2).max(2));
        }
        self.arena[(list.start + list.len) as usize] = SourceEntry { source: Some(source), field };
        *self.lists.get_mut(target.slot()) = SourceList { generation: target.generation(), len: list.len + 1, ..list };
        list.len
    }

    fn move_to_block(&mut self, list: SourceList, capacity: u32) -> SourceList {
        let start = match self.free.get_mut(capacity.ilog2() as usize).and_then(Vec::pop) {
            Some(start) => {
                self.free_entries -= capacity as usize;
                start
            }
            None => {
                let start = self.arena.len();
                assert!(start + capacity as usize <= i32::MAX as usize, "one component type has too many links");
                self.arena.resize(start + capacity as usize, SourceEntry::default());
                start as u32
            }
        };
        if list.capacity > 0 {
            self.arena.copy_within(list.start as usize..list.entries().end, start as usize);
            self.free_block(list);
        }
        SourceList { start, capacity, ..list }
    }

    #[inline]
    fn free_block(&mut self, list: SourceList) {
        get_or_grow(&mut self.free, list.capacity.ilog2() as usize).push(list.start);
        self.free_entries += list.capacity as usize;
    }

    /// Takes out the source at `position`, unless the list has been detached. If that closes the gaps, `moved` is told
    /// the new position of each source that is left.
    #[inline]
    pub(super) fn remove(&mut self, target: Entity, position: u32, mut moved: impl FnMut(Entity, u16, u32)) {
        let Some(list) = self.lists.find_mut(target.slot()).filter(|list| list.generation == target.generation())
        else {
            return;
        };
        let entries = &mut self.arena[list.start as usize..list.entries().end];
        entries[position as usize] = SourceEntry::default();
        list.gaps += 1;
        let sources = list.len - list.gaps;
        if sources > 0 && list.gaps <= sources + TOLERATED_GAPS {
            if position == list.first {
                list.first += 1;
                while entries[list.first as usize].get().is_none() {
                    list.first += 1;
                }
            }
            return;
        }

        let mut len = 0;
        for index in list.first as usize..entries.len() {
            if let Some((source, field)) = entries[index].get() {
                entries[len as usize] = entries[index];
                moved(source, field, len);
                len += 1;
            }
        }
        *list = SourceList { len, first: 0, gaps: 0, ..*list };
        let list = *list;
        if len == 0 {
            *self.lists.get_mut(target.slot()) = SourceList::default();
            self.free_block(list);
            self.compact_if_wasteful();
        } else if len * 8 <= list.capacity {
            *self.lists.get_mut(target.slot()) = self.move_to_block(list, (len * 2).next_power_of_two());
        }
    }

    /// Takes the list of a target that has died. [`Self::release`] follows.
    #[inline(always)]
    pub(super) fn detach(&mut self, target: Entity) -> Option<DetachedList> {
        let list = self.lists.find_mut(target.slot()).filter(|list| list.generation == target.generation())?;
        self.detached += 1;
        Some(DetachedList(std::mem::take(list)))
    }

    /// Some entries of a detached list.
    #[inline(always)]
    pub(super) fn entries(&self, range: Range<usize>) -> &[SourceEntry] {
        &self.arena[range]
    }

    /// One entry of a detached list.
    #[inline(always)]
    pub(crate) fn entry(&self, index: usize) -> SourceEntry {
        self.arena[index]
    }

    #[inline]
    pub(super) fn release(&mut self, DetachedList(list): DetachedList) {
        self.detached -= 1;
        self.free_block(list);
        self.compact_if_wasteful();
    }

    /// Whether a death's sources have yet to be dealt with.
    #[inline]
    pub(super) fn has_detached(&self) -> bool {
        self.detached > 0
    }

    /// Starts to load a target's list into the cache.
    #[inline]
    pub(crate) fn prefetch(&self, target: Entity) {
        let entries = self.sources_of(target);
        // Five entries fill a cache line, and the hardware finds the rest of a long list.
        [entries.first(), entries.get(5), entries.last()].into_iter().for_each(prefetch);
    }

    /// Packs the blocks together once most of the arena is free, so that a snapshot copies only what is in use.
    #[inline]
    fn compact_if_wasteful(&mut self) {
        // Packing reads every list, so it waits until it gains at least an entry for each.
        let is_wasteful =
            self.free_entries * 4 > self.arena.len() * 3 && self.free_entries > self.lists.elements_mut().len();
        if is_wasteful && self.detached == 0 {
            self.compact();
        }
    }

    #[cold]
    fn compact(&mut self) {
        let mut arena = Vec::with_capacity(self.arena.len() - self.free_entries);
        for list in self.lists.elements_mut().iter_mut().filter(|list| list.capacity > 0) {
            let start = std::mem::replace(&mut list.start, arena.len() as u32) as usize;
            arena.extend_from_slice(&self.arena[start..start + list.capacity as usize]);
        }
        (self.arena, self.free, self.free_entries) = (arena, Vec::new(), 0);
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        self.lists.copy_from(&source.lists);
        self.arena.clear();
        self.arena.extend_from_slice(&source.arena);
        self.free.clone_from(&source.free);
        (self.free_entries, self.detached) = (source.free_entries, source.detached);
    }
}

impl Buffers for Incoming {
    fn buffer_bytes(&self) -> usize {
        self.lists.buffer_bytes() + flat(&self.arena) + nested(&self.free, flat)
    }
}
