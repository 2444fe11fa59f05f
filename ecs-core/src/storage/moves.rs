//! Spawning, moving and despawning rows.
//!
//! Old values are dropped with their panics held, so a move that has begun always finishes.
#![allow(unsafe_code)]

use super::staging::{RowCursor, RowWriter};
use super::store::Storage;
use super::transition::TransitionId;
use super::value::ErasedValue;
use crate::component::bundle::{Bundle, Unpack};
use crate::entity::id::Entity;
use crate::entity::list::Entities;
use crate::entity::location::{Location, TableId};
use crate::util::erased::{Cloner, ErasedSlice};
use crate::util::panics::Panics;

/// A batch's size hint is believed up to this many rows at a time, since it may be a lie.
const MAX_HINTED_ROWS: usize = 1 << 24;

impl Storage {
    /// Makes what is staged an entity: `pending`, or else a new one.
    #[inline]
    pub(crate) fn spawn_staged(&mut self, pending: Option<Entity>) -> Entity {
        assert!(pending.is_none_or(|entity| self.is_pending(entity)));
        let id = self.claim_staged(None);
        // SAFETY: `claim_staged` has shown that the values of a spawn, with its defaults, are in the spare row. Staging them
        // made room for another.
        unsafe { self.commit_spare_row(self.target_of(id), pending) }
    }

    /// Stages and spawns in one step, for when nobody needs to look in between.
    #[inline(always)]
    pub(crate) fn spawn<B: Bundle>(&mut self, id: TransitionId, bundle: B) -> Entity {
        let transition = self.transitions.get(id);
        transition.assert_is_for::<(), B>();
        assert!(transition.source.is_none());
        let target = transition.target;
        self.staged = None;
        self.make_room(target, 1);
        let (transition, table) = (self.transitions.get(id), self.table(target));
        // SAFETY: the assertions show that the transition is that of a spawn of `B`, so its values and the defaults fill
        // the spare row. That row is not in use, and room has been made for another.
        unsafe {
            transition.make_defaults(table, table.len());
            bundle.put(&mut RowCursor::new(table, &transition.given, table.len()));
            self.commit_spare_row(target, None)
        }
    }

    /// Makes the spare row of `table` count, as `pending` or else as a new entity.
    ///
    /// # Safety
    /// The spare row has a value in every column, and there is room for another.
    #[inline(always)]
    unsafe fn commit_spare_row(&mut self, table: TableId, pending: Option<Entity>) -> Entity {
        let entity = pending.unwrap_or_else(|| self.allocator.take());
        let rows = &mut self.tables[table.index()];
        let row = rows.len();
        // SAFETY: the caller has filled this row, and the entity is listed in it next.
        unsafe { self.allocator.place(entity, Location { table, row: row as u32 }) };
        rows.entities.push(entity);
        if rows.tracked {
            self.stamp_spawned(table, row);
        }
        entity
    }

    /// Spawns `first` and then every bundle. If the iterator or a default panics, those before it stay spawned.
    #[inline]
    pub(crate) fn spawn_batch<B: Bundle>(
        &mut self,
        id: TransitionId,
        mut first: B,
        mut bundles: impl Iterator<Item = B>,
        list: &mut Entities,
    ) {
        self.transitions.get(id).assert_is_for::<(), B>();
        assert!(self.transitions.get(id).source.is_none());
        self.staged = None;
        let target = self.transitions.get(id).target;
        loop {
            self.make_room(target, bundles.size_hint().0.min(MAX_HINTED_ROWS) + 1);
            let mut batch = Batch { storage: self, list, target, written: 0 };
            let (transition, table) = (batch.storage.transitions.get(id), batch.storage.table(target));
            let (start, room) = (table.len(), table.room());
            let (writer, has_defaults) = (RowWriter::new(table, &transition.given), !transition.defaults.is_empty());
            let mut write = |bundle: B| {
                let row = start + batch.written;
                // SAFETY: the transition is that of a spawn of `B`, and `table` is its target. At most `room` rows are
                // written, each past the table's end and each once.
                unsafe {
                    if has_defaults {
                        transition.make_defaults(table, row);
                    }
                    writer.write(row, bundle);
                }
                batch.written += 1;
            };
            write(first);
            for _ in 1..room {
                match bundles.next() {
                    Some(bundle) => write(bundle),
                    None => return,
                }
            }
            let Some(next) = bundles.next() else { return };
            first = next;
        }
    }

    /// Gives the staged values to the entity at `location`, and takes `Removed` from it.
    #[inline]
    pub(crate) fn exchange_staged<Removed: Bundle, Given: Bundle>(
        &mut self,
        location: Location,
        panics: &mut Panics,
    ) -> Removed {
        let id = self.claim_staged(Some(location.table));
        let (transition, source) = (self.transitions.get(id), self.table(location.table));
        transition.assert_is_for::<Removed, Given>();
        assert!((location.row as usize) < source.len());
        // SAFETY: the assertions show that the transition is `Removed`'s and that the row is in use. `claim_staged` has
        // shown that the row's table is the source, and that the spare row is filled. `finish_move` forgets the removed values.
        unsafe {
            let removed = Removed::take(&mut RowCursor::new(source, &transition.removed, location.row as usize));
            self.finish_move(id, location, panics);
            removed
        }
    }

    /// [`exchange_staged`](Self::exchange_staged) that drops what it removes.
    pub(crate) fn discard_staged(&mut self, location: Location, panics: &mut Panics) {
        let id = self.claim_staged(Some(location.table));
        assert!((location.row as usize) < self.table(location.table).len());
        // SAFETY: the row is in use. `claim_staged` has shown that its table is the source, and that the spare row is
        // filled. `finish_move` forgets the removed values.
        unsafe {
            for &column in &self.transitions.get(id).removed {
                self.table(location.table).columns[column].drop_row(location.row as usize, panics);
            }
            self.finish_move(id, location, panics);
        }
    }

    /// # Safety
    /// `location` is a row of the transition's source, whose removed values are gone. The target's
    /// spare row has the given values and the defaults. If the target is another table, it has room for one more.
    unsafe fn finish_move(&mut self, id: TransitionId, location: Location, panics: &mut Panics) {
        let transition = self.transitions.get(id);
        let (source, target) = (self.table(location.table), self.table(transition.target));
        let (row, spare) = (location.row as usize, target.len());
        for &column in &transition.replaced {
            // SAFETY: the value is there, and its place is overwritten or closed below.
            unsafe { source.columns[column].drop_row(row, panics) };
        }
        let stays = transition.target == location.table;
        let to = if stays { location } else { Location { table: transition.target, row: spare as u32 } };
        if stays {
            for &column in transition.given.iter().chain(transition.defaults.iter().map(|(column, _)| column)) {
                let column = &target.columns[column];
                // SAFETY: the spare row has this value, and the old one is gone.
                unsafe { column.write(row, column.at(spare)) };
            }
        } else {
            for &(old, new) in &transition.kept {
                // SAFETY: the columns are of one type, and `close` forgets the original.
                unsafe { target.columns[new].write(spare, source.columns[old].at(row)) };
            }
        }
        let entity = source.entities[row];
        if source.has_metadata() || target.tracked {
            self.metadata.carry(&mut self.tables, location, to, &transition.changes);
        }
        if !stays {
            self.tables[to.table.index()].entities.push(entity);
            // SAFETY: the spare row has been filled above, and is now the entity's.
            unsafe { self.allocator.relocate(entity, to) };
            self.close(location);
        }
    }

    /// Drops the entity at `location` and its values.
    #[inline(always)]
    pub(crate) fn despawn(&mut self, location: Location, panics: &mut Panics) {
        let table = &mut self.tables[location.table.index()];
        let entity = table.entities[location.row as usize];
        // SAFETY: the row is in use, as the line above shows, and is closed next.
        unsafe { table.drop_row(location.row as usize, panics) };
        self.close(location);
        self.allocator.kill(entity);
    }

    /// Ends the entity at `location`, and gives its values.
    pub(crate) fn take(&mut self, location: Location) -> Vec<ErasedValue> {
        let (table, row) = (self.table(location.table), location.row as usize);
        let entity = table.entities[row];
        // SAFETY: the row is in use, and `close` forgets its values.
        let values =
            table.columns.iter().map(|column| unsafe { ErasedValue::take_from(column.info, column.at(row)) }).collect();
        self.close(location);
        self.allocator.kill(entity);
        values
    }
}

/// Rows that a batch has written past the end of its table. Dropping it makes them entities.
struct Batch<'a> {
    storage: &'a mut Storage,
    list: &'a mut Entities,
    target: TableId,
    written: usize,
}

impl Drop for Batch<'_> {
    #[inline]
    fn drop(&mut self) {
        let rows = &mut self.storage.tables[self.target.index()].entities;
        let first = rows.len();
        // SAFETY: `written` counts only rows that have been written whole.
        unsafe { self.storage.allocator.place_many(self.written, self.target, rows, self.list) };
        self.storage.stamp_spawned(self.target, first);
    }
}

impl Storage {
    /// Spawns `count` entities with clones of `originals`, which are the transition's given components
    /// in order. If a clone or a default panics, none is spawned.
    pub(crate) fn spawn_copies<'a>(
        &mut self,
        id: TransitionId,
        mut originals: impl Iterator<Item = (ErasedSlice<'a>, Cloner)>,
        count: usize,
        list: &mut Entities,
    ) {
        let target = self.target_of(id);
        self.staged = None;
        self.make_room(target, count);
        let (transition, table) = (self.transitions.get(id), self.table(target));
        assert!(transition.source.is_none());
        let (first, mut panics, mut columns, mut rows) = (table.len(), Panics::default(), 0, 0);
        let filled = panics.catch(|| {
            for column in transition.given.iter().map(|&column| &table.columns[column]) {
                let (original, cloner) = originals.next().expect("each given component has an original");
                assert!(original.kind() == column.info.kind);
                // SAFETY: the type is the column's, and room was made for the rows, which are not in use.
                unsafe { cloner.write(original, column.at(first), count) };
                columns += 1;
            }
            while rows < count && !transition.defaults.is_empty() {
                // SAFETY: the table is the target, and the row is one of those.
                unsafe { transition.make_defaults(table, first + rows) };
                rows += 1;
            }
        });
        if filled.is_none() {
            let given = transition.given[..columns].iter().map(|&column| (column, count));
            for (column, written) in given.chain(transition.defaults.iter().map(|&(column, _)| (column, rows))) {
                // SAFETY: these were written above, and the rows stay out of use.
                (first..first + written).for_each(|row| unsafe { table.columns[column].drop_row(row, &mut panics) });
            }
            return panics.resume();
        }
        // SAFETY: there was no panic, so every column has a value in each of the `count` rows.
        unsafe { self.allocator.place_many(count, target, &mut self.tables[target.index()].entities, list) };
        self.stamp_spawned(target, first);
    }
}
