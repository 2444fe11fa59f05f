//! Hands out entities and records where each one is stored.
//!
//! A slot is free, pending (promised to a command that has yet to run), alive, or retired. The ids
//! that it hands out depend only on the order of the calls.

mod transfer;

use std::num::NonZeroU32;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::entities::Entities;
use super::entity::Entity;

/// A table's position in its world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TableId(u32);

impl TableId {
    pub(crate) const LIMIT: usize = Slot::PENDING as usize;

    pub(crate) fn new(index: usize) -> Self {
        assert!(index < Self::LIMIT, "a world holds at most {} combinations of components", Self::LIMIT);
        Self(index as u32)
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where an entity is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub(crate) table: TableId,
    pub(crate) row: u32,
}

impl Location {
    /// Calls `find` out of line. Its answer comes back in registers, which keeps the caller's usual path out of memory.
    #[inline(always)]
    pub(crate) fn seldom(find: impl FnOnce() -> Option<Self>) -> Option<Self> {
        #[cold]
        #[inline(never)]
        fn packed(find: impl FnOnce() -> Option<Location>) -> Option<u64> {
            find().map(|at| u64::from(at.table.0) << 32 | u64::from(at.row))
        }
        packed(find).map(|bits| Self { table: TableId((bits >> 32) as u32), row: bits as u32 })
    }
}

const TABLE_BITS: u32 = 20;
const LARGEST_TAG: u32 = u32::MAX >> TABLE_BITS;

/// Eight bytes, so that one load both checks a handle and finds its row.
#[derive(Clone, Copy)]
struct Slot {
    /// A tag above the table. The tag is a living entity's generation if that fits, and otherwise 0.
    key: u32,
    /// The row; for a pending entity, its generation.
    row: u32,
}

impl Slot {
    const FREE: Self = Self { key: 0, row: 0 };
    const PENDING: u32 = (1 << TABLE_BITS) - 1;

    #[inline]
    fn alive(entity: Entity, location: Location) -> Self {
        let tag = if entity.generation() <= LARGEST_TAG { entity.generation() } else { 0 };
        Self { key: tag << TABLE_BITS | location.table.0, row: location.row }
    }

    #[inline(always)]
    fn tag(self) -> u32 {
        self.key >> TABLE_BITS
    }

    #[inline(always)]
    fn location(self) -> Location {
        Location { table: TableId(self.key & Self::PENDING), row: self.row }
    }
}

/// Just enough of an allocator to find nearly every entity.
#[derive(Clone, Copy)]
pub(crate) struct Slots<'a>(&'a [Slot]);

impl Slots<'_> {
    /// Where a living entity is, and its table's entry in a list that has at most one for each table.
    /// `None` also for the few whose generation is too large for a tag.
    #[inline(always)]
    pub(crate) fn locate_in<T: Copy>(self, entity: Entity, by_table: &[T]) -> Option<(Location, T)> {
        let slot = self.0.get(entity.slot() as usize)?;
        // Another generation leaves bits above the table's, so one comparison checks both it and the bounds.
        let table = u64::from(slot.key) ^ u64::from(entity.generation()) << TABLE_BITS;
        let entry = *by_table.get(usize::try_from(table).ok()?)?;
        Some((Location { table: TableId(table as u32), row: slot.row }, entry))
    }
}

#[derive(Default)]
pub(crate) struct Allocator {
    slots: Vec<Slot>,
    /// By slot, the generations of living entities that are too large for a tag, and otherwise 0.
    worn: Vec<u32>,
    /// The next entity of each free slot. The last is used first.
    free: Vec<Entity>,
    /// How many entities `reserve` has promised that `free` and `slots` do not show yet.
    reserved: AtomicUsize,
    alive: usize,
    retired: usize,
}

impl Allocator {
    pub(crate) fn len(&self) -> usize {
        self.alive
    }

    #[inline(always)]
    pub(crate) fn locate(&self, entity: Entity) -> Option<Location> {
        let (index, slot) = (entity.slot() as usize, self.slots.get(entity.slot() as usize)?);
        if slot.tag() != entity.generation() {
            std::hint::cold_path();
            self.worn.get(index).filter(|&&generation| generation == entity.generation())?;
        }
        Some(slot.location())
    }

    #[inline(always)]
    pub(crate) fn slots(&self) -> Slots<'_> {
        Slots(&self.slots)
    }

    /// The living entity in `slot`.
    #[inline]
    pub(crate) fn occupant(&self, slot: u32) -> Option<(Entity, Location)> {
        let found = *self.slots.get(slot as usize)?;
        let generation = NonZeroU32::new(found.tag()).or_else(|| NonZeroU32::new(*self.worn.get(slot as usize)?))?;
        Some((Entity::new(slot, generation), found.location()))
    }

    /// The entities that `take` would give, without end.
    pub(crate) fn upcoming(&mut self) -> impl Iterator<Item = Entity> {
        self.settle();
        self.free.iter().rev().copied().chain((self.slots.len()..).map(|slot| Entity::first_in(slot_number(slot))))
    }

    /// Promises the entity that `take` would give next. It is pending until it is placed or released.
    pub(crate) fn reserve(&self) -> Entity {
        let earlier = self.reserved.fetch_add(1, Ordering::Relaxed);
        match earlier.checked_sub(self.free.len()) {
            None => self.free[self.free.len() - 1 - earlier],
            Some(fresh) => Entity::first_in(slot_number(self.slots.len() + fresh)),
        }
    }

    pub(crate) fn is_pending(&mut self, entity: Entity) -> bool {
        self.settle();
        let slot = self.slots.get(entity.slot() as usize);
        slot.is_some_and(|slot| slot.key == Slot::PENDING && slot.row == entity.generation())
    }

    /// Records what `reserve` promised. Whatever changes `free` or adds slots calls this first.
    #[inline]
    fn settle(&mut self) {
        if *self.reserved.get_mut() != 0 {
            self.mark_reserved();
        }
    }

    #[cold]
    fn mark_reserved(&mut self) {
        for _ in 0..std::mem::take(self.reserved.get_mut()) {
            let entity = self.take();
            self.slots[entity.slot() as usize] = Slot { key: Slot::PENDING, row: entity.generation() };
        }
    }

    /// An unused entity, which the caller goes on to place.
    #[inline]
    pub(crate) fn take(&mut self) -> Entity {
        self.settle();
        self.free.pop().unwrap_or_else(|| {
            let entity = Entity::first_in(slot_number(self.slots.len()));
            self.slots.push(Slot::FREE);
            entity
        })
    }

    /// Brings a taken or pending entity to life.
    #[inline]
    pub(crate) fn place(&mut self, entity: Entity, location: Location) {
        self.relocate(entity, location);
        self.alive += 1;
        if entity.generation() > LARGEST_TAG {
            self.set_worn(entity, entity.generation());
        }
    }

    fn set_worn(&mut self, entity: Entity, generation: u32) {
        let index = entity.slot() as usize;
        if index >= self.worn.len() {
            self.worn.resize(index + 1, 0);
        }
        self.worn[index] = generation;
    }

    /// Takes and places `count` entities, as the next rows of `table`, whose entities are `rows`.
    pub(crate) fn place_many(&mut self, count: usize, table: TableId, rows: &mut Vec<Entity>, list: &mut Entities) {
        self.settle();
        let reused = count.min(self.free.len());
        let fresh = slot_number(self.slots.len())..slot_number(self.slots.len() + count - reused);

        let first = rows.len();
        rows.extend(self.free.drain(self.free.len() - reused..).rev());
        for (&entity, row) in rows[first..].iter().zip(first as u32..) {
            self.place(entity, Location { table, row });
        }
        list.extend_listed(&rows[first..]);

        let fresh_rows = rows.len() as u32..(first + count) as u32;
        self.slots.extend(fresh_rows.map(|row| Slot::alive(Entity::first_in(0), Location { table, row })));
        rows.extend(fresh.clone().map(Entity::first_in));
        self.alive += fresh.len();
        list.extend_fresh(fresh);
    }

    #[inline]
    pub(crate) fn relocate(&mut self, entity: Entity, location: Location) {
        self.slots[entity.slot() as usize] = Slot::alive(entity, location);
    }

    /// Ends a living entity.
    #[inline]
    pub(crate) fn kill(&mut self, entity: Entity) {
        self.alive -= 1;
        if entity.generation() > LARGEST_TAG {
            self.set_worn(entity, 0);
        }
        self.release(entity);
    }

    /// Frees the slot of an entity that is not alive, or retires it if its generations have run out.
    #[inline]
    pub(crate) fn release(&mut self, entity: Entity) {
        self.settle();
        self.slots[entity.slot() as usize] = Slot::FREE;
        match entity.successor() {
            Some(next) => self.free.push(next),
            None => self.retired += 1,
        }
    }
}

#[inline]
fn slot_number(index: usize) -> u32 {
    // The last slot belongs to `Entity::DANGLING`.
    assert!(index < u32::MAX as usize, "the world has run out of entity slots");
    index as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    const HERE: Location = Location { table: TableId(3), row: 7 };

    fn spawn(allocator: &mut Allocator) -> Entity {
        let entity = allocator.take();
        allocator.place(entity, HERE);
        entity
    }

    #[test]
    fn a_slot_whose_generations_run_out_is_retired() {
        let mut allocator = Allocator::default();
        let first = spawn(&mut allocator);
        allocator.kill(first);
        allocator.free[0] = Entity::new(0, NonZeroU32::MAX);

        let last = spawn(&mut allocator);
        assert_eq!((last.slot(), allocator.locate(last)), (0, Some(HERE)));
        allocator.kill(last);

        assert_eq!(spawn(&mut allocator).slot(), 1);
        assert_eq!((allocator.locate(first), allocator.locate(last)), (None, None));
    }

    #[test]
    fn reserved_entities_are_pending_and_are_not_given_out_again() {
        let mut allocator = Allocator::default();
        let dead = spawn(&mut allocator);
        allocator.kill(dead);
        let reserved = [allocator.reserve(), allocator.reserve()];

        assert_eq!(spawn(&mut allocator).slot(), 2);
        for entity in reserved {
            assert!(allocator.is_pending(entity));
            assert_eq!(allocator.locate(entity), None);
        }
        assert!(!allocator.is_pending(dead));
    }
}
