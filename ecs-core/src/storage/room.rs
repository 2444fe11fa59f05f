//! Growing tables, and taking back the room that they no longer use.

use super::store::Storage;
use crate::entity::location::TableId;

/// The size in bytes from which a table's spare room is worth taking back.
const LARGE_TABLE: usize = 64 << 10;

/// So many spare bytes are never counted as waste.
const TOLERATED_SLACK: usize = 4 << 20;

impl Storage {
    /// Makes room for `additional` rows in `table`. The columns of any table may move, and nothing may be staged.
    #[inline]
    pub(super) fn make_room(&mut self, table: TableId, additional: usize) {
        if self.table(table).room() < additional {
            self.grow(table, additional);
        }
    }

    #[cold]
    fn grow(&mut self, table: TableId, additional: usize) {
        let rows = &mut self.tables[table.index()];
        rows.grow(additional);
        let is_large = rows.bytes_for(rows.capacity()) >= LARGE_TABLE;
        self.record_starts(table);
        if is_large {
            self.shrink_other_tables(table);
        }
    }

    /// Gives back all the room that nothing uses. The columns of any table may move.
    pub(crate) fn shrink_to_fit(&mut self) {
        self.staged = None;
        for index in 0..self.tables.len() {
            if self.tables[index].room() > 0 {
                self.tables[index].shrink();
                self.record_starts(TableId::new(index));
            }
        }
        self.allocator.shrink_to_fit();
        self.metadata.shrink_to_fit();
        self.changes.shrink_to_fit(&self.tables);
    }

    /// Takes back the room that entities have left behind, as when they gain one component after another.
    ///
    /// A table that has filled up again after shrinking is likely to go on doing so. It keeps its room, unless the
    /// tables have much more of that than they have values.
    fn shrink_other_tables(&mut self, growing: TableId) {
        let used: usize = self.tables.iter().map(|table| table.bytes_for(table.len())).sum();
        let allocated: usize = self.tables.iter().map(|table| table.bytes_for(table.capacity())).sum();
        let is_wasteful = allocated > 4 * used + TOLERATED_SLACK;
        for index in (0..self.tables.len()).filter(|&index| index != growing.index()) {
            let table = &mut self.tables[index];
            let is_half_empty = table.len() <= table.capacity() / 2 && table.bytes_for(table.capacity()) >= LARGE_TABLE;
            if is_half_empty && (is_wasteful || !table.has_regrown()) {
                table.shrink();
                self.record_starts(TableId::new(index));
            }
        }
    }
}
