//! Copying an allocator, and making one from a save.

use std::num::NonZeroU32;

use super::{Allocator, Ordering, Slot};
use crate::identity::entity::Entity;

impl Allocator {
    fn has_pending(&self) -> bool {
        self.reserved.load(Ordering::Relaxed) != 0 || self.alive + self.free.len() + self.retired != self.slots.len()
    }

    /// Becomes like `source`, with its pending entities given up: their commands are not copied.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.slots.clone_from(&source.slots);
        self.worn.clone_from(&source.worn);
        self.free.clone_from(&source.free);
        (*self.reserved.get_mut(), self.alive, self.retired) =
            (source.reserved.load(Ordering::Relaxed), source.alive, source.retired);
        if self.has_pending() {
            self.settle();
            for index in 0..self.slots.len() {
                if let (Slot::PENDING, Some(generation)) =
                    (self.slots[index].key, NonZeroU32::new(self.slots[index].row))
                {
                    self.release(Entity::new(index as u32, generation));
                }
            }
        }
    }
}

#[cfg(feature = "serde")]
impl Allocator {
    /// How many slots a save may leave unlisted. Each is retired, or is a line that someone has deleted.
    const MOST_GAPS: usize = 1 << 16;

    pub(crate) fn vacancies(&self) -> (u32, Vec<Entity>) {
        if self.has_pending() {
            let mut settled = Self::default();
            settled.copy_from(self);
            return (settled.slots.len() as u32, settled.free);
        }
        (self.slots.len() as u32, self.free.clone())
    }

    /// A slot that is neither free nor alive is retired, since its generation is not known.
    pub(crate) fn assemble(
        slots: u32,
        free: Vec<Entity>,
        living: impl Iterator<Item = (Entity, super::Location)> + Clone,
    ) -> Result<Self, String> {
        let listed = free.iter().copied().chain(living.clone().map(|(entity, _)| entity));
        let (count, end) = listed
            .fold((0, u64::from(slots)), |(count, end), entity| (count + 1, end.max(u64::from(entity.slot()) + 1)));
        if end > (2 * count as u64 + Self::MOST_GAPS as u64).min(u32::MAX.into()) {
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
            allocator.place(entity, location);
        }
        if let Some(entity) = free.iter().find(|&&entity| take(entity)) {
            let clash = if allocator.occupant(entity.slot()).is_some() { "is alive" } else { "is free twice" };
            return Err(format!("the free list has {entity}, but that slot {clash}; take it off the list"));
        }
        Ok(Self { retired: end as usize - count, free, ..allocator })
    }
}
