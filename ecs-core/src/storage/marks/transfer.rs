//! Copying marks, and setting them from a save.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{DisabledRows, Marks, Stamps, Tick};
use crate::identity::allocator::Location;
use crate::identity::checks::term::Stamp;
use crate::identity::component::ComponentInfo;
use crate::storage::tables::Storage;

/// Makes `lists` like `source`, keeping every buffer. What `source` lacks becomes like a default.
fn copy_nested<T: Default>(lists: &mut Vec<Vec<T>>, source: &[Vec<T>], copy: impl Fn(&mut T, &T)) {
    lists.resize_with(lists.len().max(source.len()), Vec::new);
    for (index, list) in lists.iter_mut().enumerate() {
        let (source, empty) = (source.get(index).map_or(&[][..], Vec::as_slice), T::default());
        list.resize_with(list.len().max(source.len()), T::default);
        list.iter_mut().enumerate().for_each(|(index, item)| copy(item, source.get(index).unwrap_or(&empty)));
    }
}

impl Marks {
    pub(in crate::storage) fn copy_from(&mut self, source: &Self) {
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
    pub(in crate::storage) fn continue_from(&mut self, source: &Self) {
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

    #[cfg(feature = "serde")]
    pub(in crate::storage) fn start(&mut self, tables: &[crate::storage::table::Table], now: Tick) {
        *self.advances.get_mut() = now.saturating_sub(1);
        for (index, rows) in tables.iter().enumerate() {
            let table = crate::identity::allocator::TableId::new(index);
            for info in rows.components().filter(|info| info.declaration.tracked) {
                (0..rows.len() as u32).for_each(|row| self.set_stamps(info, Location { table, row }, [1; 2]));
            }
        }
    }
}

impl Storage {
    /// Gives the value at `to` the marks that it had somewhere else, or with `None`, those of a new one.
    pub(in crate::storage) fn adopt_marks(
        &mut self,
        info: &ComponentInfo,
        origin: Option<(&Marks, Location)>,
        to: Location,
    ) {
        if origin.is_some_and(|(marks, at)| marks.is_disabled(info.id(), at)) {
            self.set_disabled(info.id(), to, true);
        }
        if info.declaration.tracked {
            self.marks.set_stamps(
                info,
                to,
                origin.and_then(|(marks, at)| marks.stamps_at(info, at)).unwrap_or([Tick::MAX; 2]),
            );
        }
    }
}
