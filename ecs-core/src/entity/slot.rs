//! The allocator's record of one slot, which both checks a handle and finds its row.

use std::num::NonZeroU32;

use super::id::Entity;
use super::location::{Location, TABLE_BITS, TableId};

/// The largest generation that fits in a slot. The allocator keeps larger ones in a list of their own.
pub(super) const LARGEST_TAG: u32 = u32::MAX >> TABLE_BITS;

/// Eight bytes, so that one load both checks a handle and finds its row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Slot {
    /// A tag above the table. The tag is a living entity's generation if that fits, and otherwise 0.
    key: u32,
    /// The row; for a pending entity, its generation.
    row: u32,
}

impl Slot {
    pub(super) const FREE: Self = Self { key: 0, row: 0 };
    /// The key of a pending entity: no tag, and a table that cannot exist. It has all the bits of a table.
    const PENDING: u32 = TableId::LIMIT as u32;

    #[inline]
    pub(super) fn pending(entity: Entity) -> Self {
        Self { key: Self::PENDING, row: entity.generation() }
    }

    /// The generation of its entity, if that is pending.
    pub(super) fn pending_generation(self) -> Option<NonZeroU32> {
        NonZeroU32::new(self.row).filter(|_| self.key == Self::PENDING)
    }

    #[inline]
    pub(super) fn alive(entity: Entity, location: Location) -> Self {
        let tag = if entity.generation() <= LARGEST_TAG { entity.generation() } else { 0 };
        Self { key: tag << TABLE_BITS | location.table.0, row: location.row }
    }

    #[inline(always)]
    pub(super) fn tag(self) -> u32 {
        self.key >> TABLE_BITS
    }

    #[inline(always)]
    pub(super) fn location(self) -> Location {
        Location { table: TableId(self.key & Self::PENDING), row: self.row }
    }
}

/// Just enough of an allocator to find nearly every entity.
#[derive(Clone, Copy)]
pub(crate) struct Locator<'a>(pub(super) &'a [Slot]);

impl Locator<'_> {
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
