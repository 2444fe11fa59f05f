//! What a query reads from: a storage, and the members of its families.

use crate::check::term::NamedFamily;
use crate::entity::location::TableId;
use crate::storage::store::Storage;

/// Tells a query which rows are in a family. The layer that keeps families implements it.
pub(crate) trait Memberships: Sync {
    /// Brings the family up to every write so far. It reads what the family's filters read, on any entity.
    fn catch_up(&self, family: NamedFamily, storage: &Storage);

    /// Clears the bits of the rows that were not members at the last [`catch_up`](Self::catch_up). `words` stand for
    /// rows of the table, from word number `first_word` on.
    fn retain_members(
        &self,
        family: NamedFamily,
        storage: &Storage,
        table: TableId,
        first_word: usize,
        words: &mut [u64],
    );
}

/// The parts of a world that decide which rows a query matches.
#[derive(Clone, Copy)]
pub(crate) struct QuerySource<'w> {
    pub(crate) storage: &'w Storage,
    pub(crate) families: &'w dyn Memberships,
}
