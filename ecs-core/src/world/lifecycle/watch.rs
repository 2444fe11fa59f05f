//! Who cares about the entities of each table, worked out once and not for each change.

use crate::identity::allocator::TableId;
use crate::identity::component::ComponentInfo;
use crate::view::family::tracked::FamilyId;
use crate::world::state::World;
use crate::world::system::method::Hooks;

pub(super) struct Watch {
    /// Whether an observer or a hook wants spawns, despawns, or a component of the table.
    pub(super) observed: bool,
    /// Its components that have links or an index.
    pub(super) derived: Vec<&'static ComponentInfo>,
    /// The families that its entities can be in.
    pub(super) families: Vec<FamilyId>,
    /// Whether all that it has is one component with links or an index.
    pub(super) has_one_concern: bool,
}

/// Both are by table, for as many as have been looked at.
#[derive(Default)]
pub(crate) struct Watches {
    quiet: Vec<bool>,
    all: Vec<Watch>,
}

impl Watches {
    /// Whether nobody is known to care. A table that has not been looked at is not quiet.
    #[inline(always)]
    pub(crate) fn is_quiet(&self, table: TableId) -> bool {
        self.quiet.get(table.index()).is_some_and(|&quiet| quiet)
    }

    #[inline]
    pub(super) fn of(&self, table: TableId) -> &Watch {
        &self.all[table.index()]
    }

    /// For when an observer or a family comes or goes.
    pub(crate) fn forget(&mut self) {
        *self = Self::default();
    }
}

impl World {
    /// Looks at the tables that have no watch yet. This comes before an entity enters one of them.
    #[inline]
    pub(crate) fn watch_every_table(&mut self) {
        while self.watches.all.len() < self.viewed.storage.tables().len() {
            self.watch_next_table();
        }
    }

    #[cold]
    fn watch_next_table(&mut self) {
        let (storage, derived) = (&mut self.viewed.storage, &mut self.viewed.derived);
        let table = TableId::new(self.watches.all.len());
        let mut components: Vec<_> = storage.table(table).components().collect();
        let observed =
            self.observers.care_about(&components) || components.iter().any(|info| Hooks::of(info).is_some());
        components.retain(|info| derived.provide_for(info, storage));
        let families = derived.families.admitting(storage, table);
        let has_one_concern = !observed && components.len() == 1 && families.is_empty();
        let watch = Watch { observed, derived: components, families, has_one_concern };
        self.watches.quiet.push(!observed && watch.derived.is_empty() && watch.families.is_empty());
        self.watches.all.push(watch);
    }
}
