//! Who cares about the entities of each table, worked out once and not for each change.
//!
//! A table is *quiet* if no observer, hook, link, index or family cares about it. A change there is only the move.

use crate::component::info::ComponentInfo;
use crate::derived::family::tracked::FamilyId;
use crate::entity::location::TableId;

/// What observers and hooks want to hear of the entities of a table.
#[derive(Clone, Copy, Default)]
pub(crate) struct Observed {
    /// Spawns, and components that are added or replaced.
    pub(crate) arrivals: bool,
    /// Despawns, and values that are removed or replaced, with their links.
    pub(crate) departures: bool,
}

pub(crate) struct Watch {
    /// Its components that have links or an index.
    pub(crate) derived: Vec<&'static ComponentInfo>,
    /// The families that its entities can be in, in the order added.
    pub(crate) families: Vec<FamilyId>,
    pub(crate) has_hooks: bool,
    observed: Observed,
    /// The `version` as of which that is known.
    observed_in: u64,
}

pub(crate) struct Watches {
    /// By table, for as many as have been looked at.
    tables: Vec<Watch>,
    /// By table, the last `version` in which it was found to be quiet.
    quiet_in: Vec<u64>,
    /// Moves when an observer or a family comes or goes. Each table is looked at again when it is next changed.
    version: u64,
}

impl Default for Watches {
    fn default() -> Self {
        Self { tables: Vec::new(), quiet_in: Vec::new(), version: 1 }
    }
}

impl Watches {
    /// How many tables have been looked at.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.tables.len()
    }

    /// Adds the watch of the next table.
    pub(crate) fn push(&mut self, derived: Vec<&'static ComponentInfo>, families: Vec<FamilyId>, has_hooks: bool) {
        self.tables.push(Watch { derived, families, has_hooks, observed: Observed::default(), observed_in: 0 });
        self.quiet_in.push(0);
    }

    /// Whether the table is known to be quiet. [`Self::observed`] is what finds that out.
    #[inline(always)]
    pub(crate) fn is_quiet(&self, table: TableId) -> bool {
        self.quiet_in.get(table.index()) == Some(&self.version)
    }

    /// Whether the table has been looked at since observers or families last changed.
    #[inline(always)]
    pub(crate) fn is_current(&self, table: TableId) -> bool {
        self.tables.get(table.index()).is_some_and(|watch| watch.observed_in == self.version)
    }

    #[inline]
    pub(crate) fn of(&self, table: TableId) -> &Watch {
        &self.tables[table.index()]
    }

    /// What hooks and observers want to hear of the table. `ask_observers` is called if they may have changed.
    #[inline(always)]
    pub(crate) fn observed(&mut self, table: TableId, ask_observers: impl FnOnce() -> Observed) -> Observed {
        let watch = &mut self.tables[table.index()];
        if watch.observed_in != self.version {
            std::hint::cold_path();
            let observed =
                if watch.has_hooks { Observed { arrivals: true, departures: true } } else { ask_observers() };
            (watch.observed, watch.observed_in) = (observed, self.version);
            if !observed.arrivals && !observed.departures && watch.derived.is_empty() && watch.families.is_empty() {
                self.quiet_in[table.index()] = self.version;
            }
        }
        watch.observed
    }

    pub(crate) fn observers_changed(&mut self) {
        self.version += 1;
    }

    pub(crate) fn add_family(&mut self, family: FamilyId, admits: impl Fn(TableId) -> bool) {
        self.version += 1;
        for (index, watch) in self.tables.iter_mut().enumerate() {
            if admits(TableId::new(index)) {
                watch.families.push(family);
            }
        }
    }

    pub(crate) fn remove_family(&mut self, family: FamilyId) {
        self.version += 1;
        for watch in &mut self.tables {
            watch.families.retain(|other| *other != family);
        }
    }
}
