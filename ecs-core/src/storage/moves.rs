//! Spawning, moving and despawning rows.
//!
//! User code runs at two points only. Defaults are made in the target's spare row before anything
//! has changed. Old values are dropped with their panics held, and the move then finishes.
#![allow(unsafe_code)]

use std::any::TypeId;
use std::slice;

use super::column::Column;
use super::loose::Loose;
use super::table::Table;
use super::tables::Storage;
use super::transition::{Transition, TransitionId};
use crate::base::panics::Panics;
use crate::identity::allocator::{Location, TableId};
use crate::identity::bundle::{Bundle, Sink, Source};
use crate::identity::component::Component;
use crate::identity::entities::Entities;
use crate::identity::entity::Entity;

/// A batch's size hint is believed up to this many rows at a time, since it may be a lie.
const BELIEVED_ROWS: usize = 1 << 24;

/// Walks one row of a table in the order of a bundle.
struct Cursor<'a> {
    columns: &'a [Column],
    order: slice::Iter<'a, usize>,
    row: usize,
}

impl<'a> Cursor<'a> {
    /// # Safety
    /// Only the bundle whose columns are `order` may get the cursor. The table has room for `row`;
    /// for reading, the row has values, which the caller gives up.
    #[inline(always)]
    unsafe fn new(table: &'a Table, order: &'a [usize], row: usize) -> Self {
        Self { columns: &table.columns, order: order.iter(), row }
    }

    #[inline(always)]
    fn next<T>(&mut self) -> *mut T {
        // SAFETY: by the contract of `new`, `order` has an entry for this value, which is the index
        // of a column of `T`s with room for the row.
        unsafe {
            let column = self.columns.get_unchecked(*self.order.next().unwrap_unchecked());
            column.start().cast::<T>().as_ptr().add(self.row)
        }
    }
}

impl Sink for Cursor<'_> {
    #[inline(always)]
    fn put<T: Component>(&mut self, value: T) {
        // SAFETY: `next` gives a place for a `T`.
        unsafe { self.next::<T>().write(value) };
    }
}

impl Source for Cursor<'_> {
    #[inline(always)]
    fn take<T: Component>(&mut self) -> T {
        // SAFETY: `next` gives a `T` that the maker of the cursor has given up.
        unsafe { self.next::<T>().read() }
    }
}

impl Transition {
    #[inline(always)]
    fn assert_is_for<Removed: Bundle, Given: Bundle>(&self, source: Option<TableId>) {
        assert!(self.bundles == Some(TypeId::of::<(Removed, Given)>()) && self.source == source);
    }

    /// Makes the defaults in `row`. If one panics, those before it are dropped.
    ///
    /// # Safety
    /// `target` is this transition's, and has room for `row`, which is not in use.
    #[inline(always)]
    unsafe fn make_defaults(&self, target: &Table, row: usize) {
        if !self.defaults.is_empty() {
            // SAFETY: the same contract.
            unsafe { self.make_each_default(target, row) };
        }
    }

    unsafe fn make_each_default(&self, target: &Table, row: usize) {
        let mut panics = Panics::default();
        for (done, &(column, rule)) in self.defaults.iter().enumerate() {
            let default = rule.default.as_ref().expect("only a rule with a default is listed");
            // SAFETY: the column is of the rule's type, and has room.
            if panics.catch(|| unsafe { default.write(target.columns[column].at(row)) }).is_none() {
                for &(made, _) in &self.defaults[..done] {
                    // SAFETY: it was written above, and the row stays out of use.
                    unsafe { target.columns[made].drop_row(row, &mut panics) };
                }
                break;
            }
        }
        panics.resume();
    }
}

impl Storage {
    /// Makes the defaults in the target's spare row. The caller goes on to write the given values.
    #[inline]
    fn open_row(&mut self, id: TransitionId) -> (&Transition, &Table) {
        let Transition { source, target, .. } = *self.transitions.get(id);
        if source != Some(target) {
            self.make_room(target, 1);
        }
        let (transition, table) = (self.transitions.get(id), self.table(target));
        assert!(source != Some(target) || table.len() > 0);
        // SAFETY: a table that has room or a row has a spare row.
        unsafe { transition.make_defaults(table, table.len()) };
        (transition, table)
    }

    /// Makes the spare row of `table` count, as `pending` or else as a new entity.
    ///
    /// # Safety
    /// The spare row has a value in every column, and there is room for another.
    #[inline]
    unsafe fn admit(&mut self, table: TableId, pending: Option<Entity>) -> Entity {
        let entity = pending.unwrap_or_else(|| self.allocator.take());
        let entities = &mut self.tables[table.index()].entities;
        self.allocator.place(entity, Location { table, row: entities.len() as u32 });
        entities.push(entity);
        entity
    }

    /// Spawns `bundle`, as the entity `pending` if there is one.
    #[inline]
    pub(crate) fn spawn<B: Bundle>(&mut self, id: TransitionId, bundle: B, pending: Option<Entity>) -> Entity {
        self.transitions.get(id).assert_is_for::<(), B>(None);
        assert!(pending.is_none_or(|entity| self.is_pending(entity)));
        let (transition, table) = self.open_row(id);
        let target = transition.target;
        // SAFETY: the transition is `B`'s. With the defaults, its values fill the spare row.
        unsafe {
            bundle.put(&mut Cursor::new(table, &transition.given, table.len()));
            self.admit(target, pending)
        }
    }

    /// [`spawn`](Self::spawn) for a transition that was made from the list of `values`.
    pub(crate) fn spawn_loose(&mut self, id: TransitionId, values: Vec<Loose>, pending: Option<Entity>) -> Entity {
        assert!(pending.is_none_or(|entity| self.is_pending(entity)));
        let Transition { source, target, ref given, .. } = *self.transitions.get(id);
        let types = given.iter().map(|&column| self.table(target).columns[column].info);
        assert!(source.is_none() && types.eq(values.iter().map(Loose::info)));

        let (transition, table) = self.open_row(id);
        for (value, &column) in values.into_iter().zip(&transition.given) {
            // SAFETY: the types were compared above, and the row is the spare one.
            unsafe { value.move_to(&table.columns[column], table.len()) };
        }
        // SAFETY: with the defaults, the values fill the spare row.
        unsafe { self.admit(target, pending) }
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
        self.transitions.get(id).assert_is_for::<(), B>(None);
        let target = self.transitions.get(id).target;
        loop {
            self.make_room(target, bundles.size_hint().0.min(BELIEVED_ROWS) + 1);
            let mut batch = Batch { storage: self, list, target, written: 0 };
            let (transition, table) = (batch.storage.transitions.get(id), batch.storage.table(target));
            let (start, room) = (table.len(), table.room());
            let mut write = |bundle: B| {
                let row = start + batch.written;
                // SAFETY: the transition is `B`'s, and at most `room` rows are written.
                unsafe {
                    transition.make_defaults(table, row);
                    bundle.put(&mut Cursor::new(table, &transition.given, row));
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

    /// Takes `Removed` from the entity at `location`, and gives it `given`.
    #[inline]
    pub(crate) fn exchange<Removed: Bundle, Given: Bundle>(
        &mut self,
        id: TransitionId,
        location: Location,
        given: Given,
    ) -> (Removed, Panics) {
        self.transitions.get(id).assert_is_for::<Removed, Given>(Some(location.table));
        assert!((location.row as usize) < self.table(location.table).len());
        self.open_row(id);
        let transition = self.transitions.get(id);
        let (source, target) = (self.table(location.table), self.table(transition.target));
        // SAFETY: the transition is for these bundles and this table. `finish_move` gets the spare
        // row that it needs, and forgets the removed values.
        unsafe {
            given.put(&mut Cursor::new(target, &transition.given, target.len()));
            let removed = Removed::take(&mut Cursor::new(source, &transition.removed, location.row as usize));
            let mut panics = Panics::default();
            self.finish_move(id, location, &mut panics);
            (removed, panics)
        }
    }

    /// Follows a transition that gives nothing, and drops what it removes.
    pub(crate) fn discard(&mut self, id: TransitionId, location: Location) -> Panics {
        let transition = self.transitions.get(id);
        assert!(transition.source == Some(location.table) && transition.given.is_empty());
        assert!((location.row as usize) < self.table(location.table).len());
        self.open_row(id);
        let mut panics = Panics::default();
        // SAFETY: the row is in use, and `finish_move` forgets the removed values.
        unsafe {
            for &column in &self.transitions.get(id).removed {
                self.table(location.table).columns[column].drop_row(location.row as usize, &mut panics);
            }
            self.finish_move(id, location, &mut panics);
        }
        panics
    }

    /// # Safety
    /// `location` is a row of the transition's source, whose removed values are gone. The target's
    /// spare row has the given values and the defaults, and there is room for another.
    unsafe fn finish_move(&mut self, id: TransitionId, location: Location, panics: &mut Panics) {
        let transition = self.transitions.get(id);
        let (source, target) = (self.table(location.table), self.table(transition.target));
        let (row, spare) = (location.row as usize, target.len());
        for &column in &transition.replaced {
            // SAFETY: the value is there, and its place is overwritten or closed below.
            unsafe { source.columns[column].drop_row(row, panics) };
        }
        if transition.target == location.table {
            for &column in transition.given.iter().chain(transition.defaults.iter().map(|(column, _)| column)) {
                let column = &target.columns[column];
                // SAFETY: the spare row has this value, and the old one is gone.
                unsafe { column.write(row, column.at(spare)) };
            }
            return;
        }
        for &(from, to) in &transition.kept {
            // SAFETY: the columns are of one type, and `close` forgets the original.
            unsafe { target.columns[to].write(spare, source.columns[from].at(row)) };
        }
        let (entity, table) = (source.entities[row], transition.target);
        self.tables[table.index()].entities.push(entity);
        self.allocator.relocate(entity, Location { table, row: spare as u32 });
        self.close(location);
    }

    /// Drops the entity at `location` and its values.
    #[inline]
    pub(crate) fn despawn(&mut self, location: Location) -> Panics {
        let table = &mut self.tables[location.table.index()];
        let entity = table.entities[location.row as usize];
        let mut panics = Panics::default();
        // SAFETY: the row is in use, as the line above shows, and is closed next.
        unsafe { table.drop_row(location.row as usize, &mut panics) };
        self.close(location);
        self.allocator.kill(entity);
        panics
    }

    /// Ends the entity at `location`, and gives its values.
    pub(crate) fn take(&mut self, location: Location) -> Vec<Loose> {
        let (table, row) = (self.table(location.table), location.row as usize);
        let entity = table.entities[row];
        // SAFETY: the row is in use, and `close` forgets its values.
        let values =
            table.columns.iter().map(|column| unsafe { Loose::take_from(column.info, column.at(row)) }).collect();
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
        self.storage.allocator.place_many(self.written, self.target, rows, self.list);
    }
}
