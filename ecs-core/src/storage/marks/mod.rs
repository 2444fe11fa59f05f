//! What is known about a value besides the value: whether it is disabled, and when it last changed.
//!
//! Marks follow their rows. A column has flags only once a row of it has been disabled, and
//! stamps only if its type is `tracked`.

mod transfer;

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
    /// A byte for each row, in whole blocks of 64. With bits, neighbours would wait for each other.
    flags: Vec<bool>,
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
        let Some(block) = self.flags(component, table).as_chunks::<64>().0.get(word) else { return 0 };
        block.as_chunks::<8>().0.iter().rev().fold(0, |bits, flags| {
            // The product gathers the lowest bit of each byte in its top byte.
            bits << 8 | u64::from_le_bytes(flags.map(u8::from)).wrapping_mul(0x0102_0408_1020_4080) >> 56
        })
    }

    /// Empty if no row of the column is disabled.
    #[inline]
    fn flags(&self, component: ComponentId, table: TableId) -> &[bool] {
        let rows = self.disabled.get(component.index()).and_then(|tables| tables.get(table.index()));
        rows.filter(|rows| rows.count > 0).map_or(&[], |rows| &rows.flags)
    }

    #[inline]
    pub(crate) fn is_disabled(&self, component: ComponentId, at: Location) -> bool {
        self.any_disabled() && self.flags(component, at.table).get(at.row as usize) == Some(&true)
    }

    /// Tells whether that changed anything, or gives `None` if the row has no flag yet.
    #[inline(always)]
    fn flip(&mut self, tables: &mut [Table], component: ComponentId, at: Location, disabled: bool) -> Option<bool> {
        let rows = self.disabled.get_mut(component.index())?.get_mut(at.table.index())?;
        if std::mem::replace(rows.flags.get_mut(at.row as usize)?, disabled) == disabled {
            return Some(false);
        }
        let step = if disabled { 1 } else { -1 };
        rows.count = rows.count.wrapping_add_signed(step);
        if rows.count == usize::from(disabled) {
            std::hint::cold_path();
            for count in [&mut tables[at.table.index()].disabled_columns, &mut self.disabled_columns] {
                *count = count.wrapping_add_signed(step);
            }
        }
        Some(true)
    }
}

impl Storage {
    /// [`set_disabled`](Self::set_disabled) for a row that has a flag already, and tells whether it had.
    /// Only a column that exists has flags, so this checks that too.
    #[inline(always)]
    pub(crate) fn try_flip(&mut self, component: ComponentId, at: Location, disabled: bool) -> bool {
        self.marks.flip(&mut self.tables, component, at, disabled).is_some()
    }

    /// Disables or enables a component that the row has, and tells whether that changed it.
    pub(crate) fn set_disabled(&mut self, component: ComponentId, at: Location, disabled: bool) -> bool {
        if disabled {
            entry(
                &mut entry(entry(&mut self.marks.disabled, component.index()), at.table.index()).flags,
                at.row as usize | 63,
            );
        }
        self.marks.flip(&mut self.tables, component, at, disabled) == Some(true)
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
