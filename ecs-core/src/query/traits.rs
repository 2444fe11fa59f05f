//! Which implementors of a trait each table has, which a plan works out once.

use crate::check::term::Mode;
use crate::component::info::ComponentId;
use crate::component::traits::Implementors;
use crate::entity::location::TableId;
use crate::storage::store::Storage;

/// One implementor.
#[derive(Clone, Copy)]
pub(super) struct TraitColumn {
    pub(super) id: ComponentId,
    /// Its place among the implementors.
    pub(super) place: usize,
    pub(super) is_tracked: bool,
}

#[derive(Clone)]
pub struct TraitColumns {
    pub(super) all: &'static Implementors,
    mode: Mode,
    by_table: Vec<Box<[TraitColumn]>>,
}

impl TraitColumns {
    pub(super) fn new(all: &'static Implementors, mode: Mode) -> Self {
        Self { all, mode, by_table: Vec::new() }
    }

    pub(super) fn clear(&mut self) {
        self.by_table.clear();
    }

    /// Tables are added in order.
    pub(super) fn add_table(&mut self, storage: &Storage, table: TableId) {
        let present = self.all.reached(self.mode.writes()).filter(|(_, info)| storage.table_has(table, info.id()));
        let columns =
            present.map(|(place, info)| TraitColumn { id: info.id(), place, is_tracked: info.declaration.tracked });
        self.by_table.push(columns.collect());
    }

    /// In order of name.
    #[inline(always)]
    pub(super) fn of(&self, table: TableId) -> &[TraitColumn] {
        &self.by_table[table.index()]
    }
}
