//! What is known about a value besides the value: whether it is disabled, and when it last changed.
//!
//! Marks follow their rows. A column has disabled bits only once a row of it has been disabled, and
//! stamps only if its type is `tracked`.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::table::Table;
use super::tables::Storage;
use super::transition::Delta;
use crate::base::slot_map::entry;
use crate::identity::allocator::{Location, TableId};
use crate::identity::checks::term::Stamp;
use crate::identity::component::ComponentId;

/// A reading of the world's change clock. At 64 bits it cannot wrap.
pub(crate) type Tick = u64;

#[derive(Default)]
struct DisabledRows {
    words: Vec<u64>,
    count: usize,
}

/// One kind of stamp for each row of a column.
#[derive(Default)]
pub(crate) struct Stamps {
    /// A row's stamp belongs to whoever borrows the row's value, and is written as plain memory.
    pub(crate) rows: Vec<AtomicU64>,
    /// No row is newer, so that an untouched table is passed over.
    pub(crate) newest: AtomicU64,
}

impl Stamps {
    fn set(&mut self, row: usize, tick: Tick) {
        *entry(&mut self.rows, row).get_mut() = tick;
        *self.newest.get_mut() = tick.max(*self.newest.get_mut());
    }
}

/// Both are by component and then by table.
#[derive(Default)]
pub(crate) struct Marks {
    disabled: Vec<Vec<DisabledRows>>,
    stamps: Vec<Vec<[Stamps; 2]>>,
    /// How many columns have a disabled row.
    disabled_columns: usize,
    /// How many times the clock has been advanced.
    advances: AtomicU64,
}

impl Marks {
    #[inline]
    pub(crate) fn now(&self) -> Tick {
        self.advances.load(Relaxed) + 1
    }

    /// Ends the present tick, and gives it. Whatever changes from now on is newer.
    pub(crate) fn advance(&self) -> Tick {
        self.advances.fetch_add(1, Relaxed) + 1
    }

    /// [`advance`](Self::advance) without the cost of an atomic operation.
    #[inline]
    pub(crate) fn advance_mut(&mut self) -> Tick {
        *self.advances.get_mut() += 1;
        *self.advances.get_mut()
    }

    #[inline]
    pub(crate) fn stamps(&self, component: ComponentId, table: TableId, stamp: Stamp) -> Option<&Stamps> {
        Some(&self.stamps.get(component.index())?.get(table.index())?[stamp as usize])
    }

    fn stamps_mut(&mut self, component: ComponentId, table: TableId) -> &mut [Stamps; 2] {
        entry(entry(&mut self.stamps, component.index()), table.index())
    }

    pub(super) fn stamp_changed(&mut self, component: ComponentId, at: Location) {
        let now = self.now();
        self.stamps_mut(component, at.table)[Stamp::Changed as usize].set(at.row as usize, now);
    }

    #[inline(always)]
    pub(crate) fn any_disabled(&self) -> bool {
        self.disabled_columns != 0
    }

    /// A bit for each disabled row from `64 * word` on.
    #[inline]
    pub(crate) fn disabled_word(&self, component: ComponentId, table: TableId, word: usize) -> u64 {
        let rows = self.disabled.get(component.index()).and_then(|tables| tables.get(table.index()));
        rows.and_then(|rows| rows.words.get(word).copied()).unwrap_or(0)
    }

    #[inline]
    pub(crate) fn is_disabled(&self, component: ComponentId, at: Location) -> bool {
        self.any_disabled() && self.disabled_word(component, at.table, at.row as usize / 64) >> (at.row % 64) & 1 == 1
    }

    /// `table` is the one at `at`. Tells whether that changed anything.
    #[inline(always)]
    fn set_disabled(&mut self, table: &mut Table, component: ComponentId, at: Location, disabled: bool) -> bool {
        let rows = self.disabled.get_mut(component.index()).and_then(|tables| tables.get_mut(at.table.index()));
        let Some(rows) = rows.filter(|rows| (at.row as usize / 64) < rows.words.len()) else {
            return disabled && self.disable_first(table, component, at);
        };
        let (word, bit) = (&mut rows.words[at.row as usize / 64], 1 << (at.row % 64));
        if (*word & bit != 0) == disabled {
            return false;
        }
        *word ^= bit;
        let step = if disabled { 1 } else { -1 };
        rows.count = rows.count.wrapping_add_signed(step);
        if rows.count == usize::from(disabled) {
            table.disabled_columns = table.disabled_columns.wrapping_add_signed(step);
            self.disabled_columns = self.disabled_columns.wrapping_add_signed(step);
        }
        true
    }

    #[cold]
    #[inline(never)]
    fn disable_first(&mut self, table: &mut Table, component: ComponentId, at: Location) -> bool {
        entry(&mut entry(entry(&mut self.disabled, component.index()), at.table.index()).words, at.row as usize / 64);
        self.set_disabled(table, component, at, true)
    }
}

impl Storage {
    /// Disables or enables a component, and tells whether that changed it. `None` if it is absent.
    #[inline(always)]
    pub(crate) fn toggle(&mut self, component: ComponentId, at: Location, disabled: bool) -> Option<bool> {
        self.table_has(at.table, component).then(|| self.set_disabled(component, at, disabled))
    }

    #[inline(always)]
    fn set_disabled(&mut self, component: ComponentId, at: Location, disabled: bool) -> bool {
        self.marks.set_disabled(&mut self.tables[at.table.index()], component, at, disabled)
    }

    /// Stamps the rows that a spawn has just added to `table`, from `first` on.
    pub(super) fn mark_spawned(&mut self, table: TableId, first: usize) {
        let (now, rows) = (self.marks.now(), &self.tables[table.index()]);
        for info in rows.components().filter(|info| info.declaration.tracked) {
            for stamps in self.marks.stamps_mut(info.id(), table) {
                (first..rows.len()).for_each(|row| stamps.set(row, now));
            }
        }
    }

    /// Gives the row at `to` the marks of the one at `from`, as `delta` changes them.
    pub(super) fn carry_marks(&mut self, from: Location, to: Location, delta: &Delta) {
        let now = self.marks.now();
        for column in 0..self.table(to.table).columns.len() {
            let info = self.table(to.table).columns[column].info;
            let is_new = delta.added.contains(&info);
            self.set_disabled(info.id(), to, !is_new && self.marks.is_disabled(info.id(), from));
            if info.declaration.tracked {
                for (stamp, renewed) in
                    [(Stamp::Added, is_new), (Stamp::Changed, is_new || delta.replaced.contains(&info))]
                {
                    let old = self.marks.stamps(info.id(), from.table, stamp).filter(|_| !renewed);
                    let tick = old.map_or(now, |old| old.rows[from.row as usize].load(Relaxed));
                    self.marks.stamps_mut(info.id(), to.table)[stamp as usize].set(to.row as usize, tick);
                }
            }
        }
    }

    /// Moves the last row's marks to `at`, as closing that row moves its values.
    pub(super) fn close_marks(&mut self, at: Location) {
        let last = Location { row: self.table(at.table).len() as u32 - 1, ..at };
        for column in 0..self.table(at.table).columns.len() {
            let info = self.table(at.table).columns[column].info;
            self.set_disabled(info.id(), at, self.marks.is_disabled(info.id(), last));
            self.set_disabled(info.id(), last, false);
            if info.declaration.tracked {
                for stamps in self.marks.stamps_mut(info.id(), at.table) {
                    stamps.rows.swap_remove(at.row as usize);
                }
            }
        }
    }
}
