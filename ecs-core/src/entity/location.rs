//! Where an entity is stored: a table, and a row of it.
//!
//! A location is a plain copy, which is out of date once the entity moves or a row of its table is removed.

/// How many bits a table's id may take, which leaves room beside it in the allocator's slots.
pub(super) const TABLE_BITS: u32 = 20;

/// A table's position in its world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TableId(pub(super) u32);

impl TableId {
    /// Every id is below this. The allocator uses `LIMIT` itself to mark a pending entity.
    pub(crate) const LIMIT: usize = (1 << TABLE_BITS) - 1;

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
    /// For the slow path of a lookup: calls `find` in a cold function that is not inlined. The result comes back packed
    /// in a `u64`. An `Option<Location>` would come back through memory, and make the caller's fast path store its own
    /// result there too.
    #[inline(always)]
    pub(crate) fn find_cold(find: impl FnOnce() -> Option<Self>) -> Option<Self> {
        #[cold]
        #[inline(never)]
        fn packed(find: impl FnOnce() -> Option<Location>) -> Option<u64> {
            find().map(|at| u64::from(at.table.0) << 32 | u64::from(at.row))
        }
        packed(find).map(|bits| Self { table: TableId((bits >> 32) as u32), row: bits as u32 })
    }
}
