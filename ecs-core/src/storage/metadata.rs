//! What is known about a value besides the value: whether it is disabled, and when it was added and last changed.
//!
//! This metadata follows its row from table to table. A column has flags only once a row of it has been disabled,
//! and stamps only if its type is `tracked`. An entity that is disabled as a whole has a flag under
//! [`ComponentId::WHOLE_ENTITY`], as if every table had such a column.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::table::Table;
use super::transition::ComponentChanges;
use crate::check::term::Stamp;
use crate::component::info::{ComponentId, ComponentInfo};
use crate::entity::location::{Location, TableId};
use crate::util::buffers::{Buffers, flat, nested};
use crate::util::grow::get_or_grow;
use crate::util::words::retain_bits;

/// A reading of the world's change clock. At 64 bits it cannot wrap.
pub(crate) type Tick = u64;

#[derive(Default)]
struct DisabledRows {
    /// A byte for each row, in whole blocks of 64. With bits, each write to a row would wait for the write to its
    /// neighbour.
    flags: Vec<bool>,
    count: usize,
}

/// The disabled rows of one column, to be read 64 at a time.
#[derive(Clone, Copy)]
pub struct DisabledWords<'a>(&'a [[bool; 64]]);

impl DisabledWords<'_> {
    /// Clears the bits of the disabled rows. `words` stand for rows from word `first_word` on.
    #[inline(always)]
    pub(crate) fn clear_in(self, first_word: usize, words: &mut [u64]) {
        if !self.0.is_empty() {
            words.iter_mut().zip(first_word..).for_each(|(bits, word)| *bits &= !self.word(word));
        }
    }

    /// A bit for each disabled row from `64 * word` on.
    #[inline(always)]
    pub(crate) fn word(self, word: usize) -> u64 {
        self.0.get(word).map_or(0, crate::util::cpu::pack_flags)
    }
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
    /// Clears the bits of the rows that are no newer than `since`. `words` stand for rows from word `first_word` on.
    pub(crate) fn retain_newer(&self, since: Tick, first_word: usize, words: &mut [u64]) {
        for (bits, stamps) in words.iter_mut().zip(self.rows[first_word * 64..].chunks(64)) {
            *bits = match stamps.first_chunk::<64>() {
                // Ticks stay below 2⁶³, so the sign of the difference says which is newer, with no branch. The four
                // quarters do not wait for each other.
                Some(all) if *bits == u64::MAX => {
                    let sign = |stamp: &AtomicU64| since.wrapping_sub(stamp.load(Relaxed)) & 1 << 63;
                    let quarter =
                        |stamps: &[AtomicU64; 16]| stamps.iter().fold(0, |newer, stamp| newer >> 1 | sign(stamp));
                    all.as_chunks().0.iter().fold(0, |newer, stamps| newer >> 16 | quarter(stamps))
                }
                _ => retain_bits(*bits, |row| stamps[row].load(Relaxed) > since),
            };
        }
    }

    fn set(&mut self, row: usize, tick: Tick) {
        *get_or_grow(&mut self.rows, row).get_mut() = tick;
        *self.newest.get_mut() = tick.max(*self.newest.get_mut());
    }
}

/// The flags and stamps of a storage. Both are indexed by component and then by table.
#[derive(Default)]
pub(crate) struct RowMetadata {
    disabled: Vec<Vec<DisabledRows>>,
    stamps: Vec<Vec<[Stamps; 2]>>,
    /// How many columns have a disabled row.
    disabled_columns: usize,
    /// How many times the clock has been advanced.
    advances: AtomicU64,
}

impl RowMetadata {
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
        get_or_grow(get_or_grow(&mut self.stamps, component.index()), table.index())
    }

    pub(super) fn stamp_changed(&mut self, component: ComponentId, at: Location) {
        let now = self.now();
        self.stamps_mut(component, at.table)[Stamp::Changed as usize].set(at.row as usize, now);
    }

    #[inline(always)]
    pub(crate) fn any_disabled(&self) -> bool {
        self.disabled_columns != 0
    }

    /// The column's disabled rows.
    #[inline]
    pub(crate) fn disabled(&self, component: ComponentId, table: TableId) -> DisabledWords<'_> {
        DisabledWords(self.flags(component, table).as_chunks().0)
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

    /// Sets a row's flag, and tells whether that changed it. `None` if the row has no flag yet.
    #[inline(always)]
    pub(super) fn set_flag(
        &mut self,
        tables: &mut [Table],
        component: ComponentId,
        at: Location,
        disabled: bool,
    ) -> Option<bool> {
        let rows = self.disabled.get_mut(component.index())?.get_mut(at.table.index())?;
        if std::mem::replace(rows.flags.get_mut(at.row as usize)?, disabled) == disabled {
            return Some(false);
        }
        let step = if disabled { 1 } else { -1 };
        rows.count = rows.count.wrapping_add_signed(step);
        // The column's first disabled row has come, or its last has gone.
        if rows.count == usize::from(disabled) {
            std::hint::cold_path();
            for count in [&mut tables[at.table.index()].disabled_columns, &mut self.disabled_columns] {
                *count = count.wrapping_add_signed(step);
            }
        }
        Some(true)
    }
}

/// Keeping the metadata with its rows.
impl RowMetadata {
    /// Disables or enables a component that the row has, and tells whether that changed it.
    pub(super) fn set_disabled(
        &mut self,
        tables: &mut [Table],
        component: ComponentId,
        at: Location,
        disabled: bool,
    ) -> bool {
        if disabled {
            let rows = get_or_grow(get_or_grow(&mut self.disabled, component.index()), at.table.index());
            // To the end of the row's block of 64.
            get_or_grow(&mut rows.flags, at.row as usize | 63);
        }
        self.set_flag(tables, component, at, disabled) == Some(true)
    }

    /// Stamps the rows that a spawn has just added to a table, from `first` on.
    pub(super) fn stamp_spawned(&mut self, id: TableId, table: &Table, first: usize) {
        let now = self.now();
        for info in table.components().filter(|info| info.declaration.tracked) {
            for stamps in self.stamps_mut(info.id(), id) {
                (first..table.len()).for_each(|row| stamps.set(row, now));
            }
        }
    }

    /// Gives the row at `to` the metadata of the one at `from`, but for the components that are new to it.
    pub(super) fn carry(&mut self, tables: &mut [Table], from: Location, to: Location, changes: &ComponentChanges) {
        let now = self.now();
        self.set_disabled(tables, ComponentId::WHOLE_ENTITY, to, self.is_disabled(ComponentId::WHOLE_ENTITY, from));
        for column in 0..tables[to.table.index()].columns.len() {
            let info = tables[to.table.index()].columns[column].info;
            let is_added = changes.added.contains(&info);
            self.set_disabled(tables, info.id(), to, !is_added && self.is_disabled(info.id(), from));
            if info.declaration.tracked {
                let old = if is_added { None } else { self.stamps_at(info, from) };
                let [added, changed] = old.unwrap_or([now; 2]);
                self.set_stamps(info, to, [added, if changes.replaced.contains(&info) { now } else { changed }]);
            }
        }
    }

    /// Moves the last row's metadata to `at`, as closing that row moves its values.
    pub(super) fn close(&mut self, tables: &mut [Table], at: Location) {
        let last = Location { row: tables[at.table.index()].len() as u32 - 1, ..at };
        self.move_flag(tables, ComponentId::WHOLE_ENTITY, last, at);
        for column in 0..tables[at.table.index()].columns.len() {
            let info = tables[at.table.index()].columns[column].info;
            self.move_flag(tables, info.id(), last, at);
            if info.declaration.tracked {
                for stamps in self.stamps_mut(info.id(), at.table) {
                    stamps.rows.swap_remove(at.row as usize);
                }
            }
        }
    }

    #[inline]
    fn move_flag(&mut self, tables: &mut [Table], component: ComponentId, from: Location, to: Location) {
        self.set_disabled(tables, component, to, self.is_disabled(component, from));
        self.set_disabled(tables, component, from, false);
    }

    /// Gives the value at `to` the metadata that it had in another storage, or with `None`, that of a new value.
    pub(super) fn adopt(
        &mut self,
        tables: &mut [Table],
        info: &ComponentInfo,
        origin: Option<(&Self, Location)>,
        to: Location,
    ) {
        if origin.is_some_and(|(metadata, at)| metadata.is_disabled(info.id(), at)) {
            self.set_disabled(tables, info.id(), to, true);
        }
        if info.declaration.tracked {
            let stamps = origin.and_then(|(metadata, at)| metadata.stamps_at(info, at));
            self.set_stamps(info, to, stamps.unwrap_or([self.now(); 2]));
        }
    }

    pub(super) fn shrink_to_fit(&mut self) {
        for DisabledRows { flags, .. } in self.disabled.iter_mut().flatten() {
            let end = flags.iter().rposition(|&is_disabled| is_disabled).map_or(0, |last| (last | 63) + 1);
            flags.truncate(end);
            flags.shrink_to_fit();
        }
        self.stamps.iter_mut().flatten().flatten().for_each(|stamps| stamps.rows.shrink_to_fit());
    }

    /// Whether a column has a stamp for each row if it is tracked, and no flag on a row that is not in use.
    pub(super) fn fits(&self, info: &ComponentInfo, table: TableId, len: usize) -> bool {
        let stamped = |stamp| self.stamps(info.id(), table, stamp).map_or(0, |stamps| stamps.rows.len());
        let expected = if info.declaration.tracked { len } else { 0 };
        let flags = self.flags(info.id(), table);
        stamped(Stamp::Added) == expected
            && stamped(Stamp::Changed) == expected
            && !flags.iter().skip(len).any(|&flag| flag)
    }
}

/// Copying the metadata, and setting it from a save.
impl RowMetadata {
    pub(super) fn copy_from(&mut self, source: &Self) {
        copy_nested(&mut self.disabled, &source.disabled, |rows: &mut DisabledRows, source| {
            rows.flags.clone_from(&source.flags);
            rows.count = source.count;
        });
        copy_nested(&mut self.stamps, &source.stamps, |kinds: &mut [Stamps; 2], source| {
            for (stamps, source) in kinds.iter_mut().zip(source) {
                stamps.rows.clear();
                stamps.rows.extend(source.rows.iter().map(|stamp| AtomicU64::new(stamp.load(Relaxed))));
                *stamps.newest.get_mut() = source.newest.load(Relaxed);
            }
        });
        self.disabled_columns = source.disabled_columns;
        self.continue_from(source);
    }

    /// Sets the clock to that of `source`.
    pub(super) fn continue_from(&mut self, source: &Self) {
        *self.advances.get_mut() = source.advances.load(Relaxed);
    }

    /// When the row's value was added, and when it last changed.
    pub(crate) fn stamps_at(&self, info: &ComponentInfo, at: Location) -> Option<[Tick; 2]> {
        let stamp = |kind| Some(self.stamps(info.id(), at.table, kind)?.rows.get(at.row as usize)?.load(Relaxed));
        Some([stamp(Stamp::Added)?, stamp(Stamp::Changed)?])
    }

    /// Sets those, to no later than now, if the type is tracked. The row's table has the component.
    pub(crate) fn set_stamps(&mut self, info: &ComponentInfo, at: Location, ticks: [Tick; 2]) {
        if info.declaration.tracked {
            let now = self.now();
            for (stamps, tick) in self.stamps_mut(info.id(), at.table).iter_mut().zip(ticks) {
                stamps.set(at.row as usize, tick.min(now));
            }
        }
    }

    /// Sets the clock to `now`, and stamps every tracked value as older than any system.
    #[cfg(feature = "serde")]
    pub(super) fn start<'a>(&mut self, tables: impl Iterator<Item = &'a super::rows::Rows>, now: Tick) {
        *self.advances.get_mut() = now.saturating_sub(1);
        for (index, rows) in tables.enumerate() {
            let table = TableId::new(index);
            for info in rows.components().filter(|info| info.declaration.tracked) {
                (0..rows.len() as u32).for_each(|row| self.set_stamps(info, Location { table, row }, [1; 2]));
            }
        }
    }
}

/// Makes `lists` like `source`, keeping every buffer. What `source` lacks becomes like a default.
fn copy_nested<T: Default>(lists: &mut Vec<Vec<T>>, source: &[Vec<T>], copy: impl Fn(&mut T, &T)) {
    lists.resize_with(lists.len().max(source.len()), Vec::new);
    for (index, list) in lists.iter_mut().enumerate() {
        let (source, empty) = (source.get(index).map_or(&[][..], Vec::as_slice), T::default());
        list.resize_with(list.len().max(source.len()), T::default);
        list.iter_mut().enumerate().for_each(|(index, item)| copy(item, source.get(index).unwrap_or(&empty)));
    }
}

impl Buffers for RowMetadata {
    fn buffer_bytes(&self) -> usize {
        nested(&self.disabled, |tables| nested(tables, |rows| flat(&rows.flags)))
            + nested(&self.stamps, |tables| nested(tables, |[added, changed]| flat(&added.rows) + flat(&changed.rows)))
    }
}
