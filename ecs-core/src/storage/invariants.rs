//! Checks what the `unsafe` code of this layer rests on, by looking at every row.

use super::store::Storage;
use crate::component::rules;
use crate::entity::location::{Location, TableId};

impl Storage {
    /// Describes the first invariant that does not hold.
    pub(crate) fn check_invariants(&self) -> Result<(), String> {
        if !self.allocator.is_consistent() {
            return Err("the allocator's counts or its free list disagree with its slots".to_owned());
        }
        if self.tables.iter().map(|table| table.len()).sum::<usize>() != self.len() {
            return Err("there are not as many rows as living entities".to_owned());
        }
        (0..self.tables.len()).try_for_each(|index| self.check_table(TableId::new(index)))
    }

    fn check_table(&self, id: TableId) -> Result<(), String> {
        let table = self.table(id);
        let components: Vec<_> = table.components().collect();
        rules::check(&components, &[], &[], None).map_err(|error| format!("a table breaks a rule: {error}"))?;
        for (&entity, row) in table.entities().iter().zip(0..) {
            if self.locate(entity) != Some(Location { table: id, row }) {
                return Err(format!("entity {entity} is not where the allocator says"));
            }
        }
        for column in &table.columns {
            let info = column.info;
            if self.starts(info.id()).get(id) != Some(column.start()) {
                return Err(format!("the recorded start of a column of `{info:?}` is out of date"));
            }
            if !self.metadata.fits(info, id, table.len()) {
                return Err(format!("the stamps or flags of a column of `{info:?}` do not fit its rows"));
            }
            let is_disabled = |row| self.metadata.is_disabled(info.id(), Location { table: id, row });
            if !table.has_disabled() && (0..table.len() as u32).any(is_disabled) {
                return Err(format!("a table does not know that it has a disabled `{info:?}`"));
            }
        }
        Ok(())
    }
}
