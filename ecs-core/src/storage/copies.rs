//! Spawning many copies of some values, a column at a time.
#![allow(unsafe_code)]

use super::tables::Storage;
use super::transition::TransitionId;
use crate::base::erased::{Cloner, Slice};
use crate::base::panics::Panics;
use crate::identity::entities::Entities;

impl Storage {
    /// Spawns `count` entities with clones of `originals`, which are the transition's given components
    /// in order. If a clone or a default panics, none is spawned.
    pub(crate) fn spawn_copies<'a>(
        &mut self,
        id: TransitionId,
        mut originals: impl Iterator<Item = (Slice<'a>, Cloner)>,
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
        self.allocator.place_many(count, target, &mut self.tables[target.index()].entities, list);
        self.mark_spawned(target, first);
    }
}
