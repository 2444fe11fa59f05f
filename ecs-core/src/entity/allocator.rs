//! Hands out entities, and records where each one is stored.
//!
//! Each entity has a slot, which is an index into `slots`. A slot is in one of four states:
//!
//! ```text
//!           reserve             place
//!   free ------------> pending -------> alive
//!    ^ |                  |              ^ |
//!    | '------------------|-- take, -----' |
//!    |        release     |   place        | kill
//!    '--------------------'----------------'      (retired, in place of free, if its generations have run out)
//! ```
//!
//! `Commands::spawn` must give an id through `&self`, so `reserve` only counts, and works out from the count which
//! id `take` would give. With `free = [7v2, 4v3]` and ten slots, three calls give `4v3`, `7v2` and `10v1`. The next
//! call that has `&mut self` takes those three for real and marks them as pending.
//!
//! The ids that it hands out depend only on the order of the calls.

#![allow(unsafe_code)]

use std::num::NonZeroU32;
use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::HashSet;

use super::first_generations::FirstGenerations;
use super::id::Entity;
use super::list::Entities;
use super::location::{Location, TableId};
use super::slot::{LARGEST_TAG, Locator, Slot};
use crate::util::buffers::{Buffers, flat};
use crate::util::grow::get_or_grow;

#[derive(Default)]
pub(crate) struct Allocator {
    slots: Vec<Slot>,
    /// By slot, the generations of living entities that are too large for a tag, and otherwise 0.
    large_generations: Vec<u32>,
    /// The next entity of each free slot. The last is used first.
    free: Vec<Entity>,
    first_generations: FirstGenerations,
    /// How many entities `reserve` has promised that `free` and `slots` do not show yet.
    reserved: AtomicUsize,
    alive: usize,
    retired: usize,
}

impl Allocator {
    pub(crate) fn len(&self) -> usize {
        self.alive
    }

    /// Whether every slot is in exactly one state, and the counts agree with the slots.
    pub(crate) fn is_consistent(&self) -> bool {
        let pending = self.slots.iter().filter_map(|slot| slot.pending_generation()).count();
        let alive = (0..self.slots.len() as u32).filter(|&slot| self.occupant(slot).is_some()).count();
        let free: HashSet<u32> = self.free.iter().map(|entity| entity.slot()).collect();
        alive == self.alive
            && free.len() == self.free.len()
            && alive + pending + free.len() + self.retired == self.slots.len()
            && free
                .iter()
                .all(|&slot| self.occupant(slot).is_none() && self.slots[slot as usize].pending_generation().is_none())
    }

    #[inline(always)]
    pub(crate) fn locate(&self, entity: Entity) -> Option<Location> {
        let (index, slot) = (entity.slot() as usize, self.slots.get(entity.slot() as usize)?);
        if slot.tag() != entity.generation() {
            std::hint::cold_path();
            self.large_generations.get(index).filter(|&&generation| generation == entity.generation())?;
        }
        Some(slot.location())
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, entity: Entity) {
        crate::util::cpu::prefetch(self.slots.get(entity.slot() as usize));
    }

    pub(crate) fn slot_count(&self) -> usize {
        self.slots.len()
    }

    #[inline(always)]
    pub(crate) fn locator(&self) -> Locator<'_> {
        Locator(&self.slots)
    }

    /// The living entity in `slot`.
    #[inline(always)]
    pub(crate) fn occupant(&self, slot: u32) -> Option<(Entity, Location)> {
        let found = *self.slots.get(slot as usize)?;
        let generation =
            NonZeroU32::new(found.tag()).or_else(|| NonZeroU32::new(*self.large_generations.get(slot as usize)?))?;
        Some((Entity::new(slot, generation), found.location()))
    }

    /// The first entity of a slot that is yet to be added.
    #[inline]
    fn first_in(&self, slot: usize) -> Entity {
        self.first_generations.first_in(slot_number(slot))
    }

    /// The entities that `take` would give, without end.
    pub(crate) fn upcoming(&mut self) -> impl Iterator<Item = Entity> {
        self.flush_reserved();
        self.free.iter().rev().copied().chain((self.slots.len()..).map(|slot| self.first_in(slot)))
    }

    /// Promises the entity that `take` would give next. It is pending until it is placed or released.
    pub(crate) fn reserve(&self) -> Entity {
        let earlier = self.reserved.fetch_add(1, Ordering::Relaxed);
        match earlier.checked_sub(self.free.len()) {
            None => self.free[self.free.len() - 1 - earlier],
            Some(fresh) => self.first_in(self.slots.len() + fresh),
        }
    }

    pub(crate) fn is_pending(&mut self, entity: Entity) -> bool {
        self.flush_reserved();
        self.slots.get(entity.slot() as usize) == Some(&Slot::pending(entity))
    }

    /// Records what `reserve` promised. Whatever changes `free` or adds slots calls this first.
    #[inline]
    fn flush_reserved(&mut self) {
        if *self.reserved.get_mut() != 0 {
            self.mark_reserved();
        }
    }

    #[cold]
    fn mark_reserved(&mut self) {
        for _ in 0..std::mem::take(self.reserved.get_mut()) {
            let entity = self.take();
            self.slots[entity.slot() as usize] = Slot::pending(entity);
        }
    }

    /// An unused entity, which the caller goes on to place.
    #[inline]
    pub(crate) fn take(&mut self) -> Entity {
        self.flush_reserved();
        self.free.pop().unwrap_or_else(|| {
            let entity = self.first_in(self.slots.len());
            self.slots.push(Slot::FREE);
            entity
        })
    }

    /// Brings a taken or pending entity to life.
    ///
    /// # Safety
    /// By the time that anyone looks the entity up, `location` is a row that holds its values and no other entity's.
    #[inline]
    pub(crate) unsafe fn place(&mut self, entity: Entity, location: Location) {
        self.slots[entity.slot() as usize] = Slot::alive(entity, location);
        self.alive += 1;
        if entity.generation() > LARGEST_TAG {
            self.set_large_generation(entity, entity.generation());
        }
    }

    fn set_large_generation(&mut self, entity: Entity, generation: u32) {
        *get_or_grow(&mut self.large_generations, entity.slot() as usize) = generation;
    }

    /// Takes and places `count` entities, as the next rows of `table`, whose entities are `rows`.
    ///
    /// # Safety
    /// The table has values in those rows, by the time that anyone looks the entities up.
    pub(crate) unsafe fn place_many(
        &mut self,
        count: usize,
        table: TableId,
        rows: &mut Vec<Entity>,
        list: &mut Entities,
    ) {
        self.flush_reserved();
        if count > self.free.len() && !self.first_generations.are_all_one() {
            self.add_free_slots(count - self.free.len());
        }
        let reused = count.min(self.free.len());
        let fresh = slot_number(self.slots.len())..slot_number(self.slots.len() + count - reused);

        let first = rows.len();
        rows.extend(self.free.drain(self.free.len() - reused..).rev());
        for (&entity, row) in rows[first..].iter().zip(first as u32..) {
            // SAFETY: the entity has just been listed in that row, which the caller says has values.
            unsafe { self.place(entity, Location { table, row }) };
        }
        list.extend_listed(&rows[first..]);

        let fresh_rows = rows.len() as u32..(first + count) as u32;
        self.slots.extend(fresh_rows.map(|row| Slot::alive(Entity::first_in(0), Location { table, row })));
        rows.extend(fresh.clone().map(Entity::first_in));
        self.alive += fresh.len();
        list.extend_fresh(fresh);
    }

    /// Adds slots to the free list, to be used after those that are on it.
    #[cold]
    fn add_free_slots(&mut self, count: usize) {
        let added: Vec<_> =
            (self.slots.len()..self.slots.len() + count).rev().map(|slot| self.first_in(slot)).collect();
        self.free.splice(..0, added);
        self.slots.resize(self.slots.len() + count, Slot::FREE);
    }

    /// Gives back the free slots that are above all others.
    pub(crate) fn shrink_to_fit(&mut self) {
        self.flush_reserved();
        let mut is_free = vec![false; self.slots.len()];
        self.free.iter().for_each(|next| is_free[next.slot() as usize] = true);
        let kept = is_free.iter().rposition(|is_free| !is_free).map_or(0, |highest| highest + 1);
        for next in self.free.extract_if(.., |next| next.slot() as usize >= kept) {
            self.first_generations.raise_to(next);
        }
        self.slots.truncate(kept);
        self.large_generations.truncate(kept);
        self.slots.shrink_to_fit();
        self.large_generations.shrink_to_fit();
        self.free.shrink_to_fit();
    }

    /// Records that a living entity has moved.
    ///
    /// # Safety
    /// By the time that anyone looks the entity up, `location` is a row that holds its values and no other entity's.
    /// Storage reads that row without a bounds check.
    #[inline]
    pub(crate) unsafe fn relocate(&mut self, entity: Entity, location: Location) {
        self.slots[entity.slot() as usize] = Slot::alive(entity, location);
    }

    /// Ends a living entity.
    #[inline]
    pub(crate) fn kill(&mut self, entity: Entity) {
        self.alive -= 1;
        if entity.generation() > LARGEST_TAG {
            self.set_large_generation(entity, 0);
        }
        self.release(entity);
    }

    /// Frees the slot of an entity that is not alive, or retires it if its generations have run out.
    #[inline]
    pub(crate) fn release(&mut self, entity: Entity) {
        self.flush_reserved();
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

impl Allocator {
    fn has_pending(&self) -> bool {
        self.reserved.load(Ordering::Relaxed) != 0 || self.alive + self.free.len() + self.retired != self.slots.len()
    }

    /// Becomes like `source`, with its pending entities given up: their commands are not copied.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.slots.clone_from(&source.slots);
        self.large_generations.clone_from(&source.large_generations);
        self.free.clone_from(&source.free);
        self.first_generations.0.clone_from(&source.first_generations.0);
        (*self.reserved.get_mut(), self.alive, self.retired) =
            (source.reserved.load(Ordering::Relaxed), source.alive, source.retired);
        if self.has_pending() {
            self.flush_reserved();
            for index in 0..self.slots.len() {
                if let Some(generation) = self.slots[index].pending_generation() {
                    self.release(Entity::new(index as u32, generation));
                }
            }
        }
    }
}

/// The slots that no entity has, once the pending entities have been given up. They decide the ids to come.
#[cfg(feature = "serde")]
pub(crate) struct Vacancies {
    /// How many slots there are, of any state.
    pub(crate) slots: u32,
    /// The next id is the last.
    pub(crate) free: Vec<Entity>,
    pub(crate) first_generations: FirstGenerations,
}

#[cfg(feature = "serde")]
impl Allocator {
    /// How many slots a save may leave unlisted. Each is retired, or is a line that someone has deleted.
    const MAX_GAPS: usize = 1 << 16;

    pub(crate) fn vacancies(&self) -> Vacancies {
        if self.has_pending() {
            let mut copy = Self::default();
            copy.copy_from(self);
            return copy.vacancies();
        }
        let first_generations = self.first_generations.clone();
        Vacancies { slots: self.slots.len() as u32, free: self.free.clone(), first_generations }
    }

    /// The allocator of a save. A slot that is neither free nor alive is retired, since its generation is not known.
    ///
    /// # Safety
    /// As [`relocate`](Self::relocate), for each of the `living`.
    pub(crate) unsafe fn assemble(
        Vacancies { slots, free, first_generations }: Vacancies,
        living: impl Iterator<Item = (Entity, Location)> + Clone,
    ) -> Result<Self, String> {
        let listed = free.iter().copied().chain(living.clone().map(|(entity, _)| entity));
        let (count, end) = listed
            .fold((0, u64::from(slots)), |(count, end), entity| (count + 1, end.max(u64::from(entity.slot()) + 1)));
        if end > (2 * count as u64 + Self::MAX_GAPS as u64).min(u32::MAX.into()) {
            return Err(format!(
                "it has slot {}, but only {count} living and free entities; that number is too large",
                end - 1
            ));
        }
        let mut allocator = Self { slots: vec![Slot::FREE; end as usize], ..Self::default() };
        let mut is_taken = vec![false; end as usize];
        let mut take = |entity: Entity| std::mem::replace(&mut is_taken[entity.slot() as usize], true);
        for (entity, location) in living {
            if take(entity) {
                return Err(format!(
                    "entity {entity} repeats the id or the slot of another; each needs a slot of its own"
                ));
            }
            // SAFETY: the caller vouches for the location.
            unsafe { allocator.place(entity, location) };
        }
        if let Some(entity) = free.iter().find(|&&entity| take(entity)) {
            let clash = if allocator.occupant(entity.slot()).is_some() { "is alive" } else { "is free twice" };
            return Err(format!("the free list has {entity}, but that slot {clash}; take it off the list"));
        }
        Ok(Self { retired: end as usize - count, free, first_generations, ..allocator })
    }
}

impl Buffers for Allocator {
    fn buffer_bytes(&self) -> usize {
        flat(&self.slots) + flat(&self.large_generations) + flat(&self.free) + flat(&self.first_generations.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HERE: Location = Location { table: TableId(3), row: 7 };

    fn spawn(allocator: &mut Allocator) -> Entity {
        let entity = allocator.take();
        // SAFETY: no storage reads from this allocator.
        unsafe { allocator.place(entity, HERE) };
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
