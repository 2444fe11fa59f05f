//! The part of a save that is the library's own: all that decides how a world goes on, other than its values.
//!
//! Its shape is format version 1, and never changes. A text save has it under the key `ledger`. It may have been
//! edited, so reading it ignores the names that the program lacks, and clamps each tick to what a world can have.

use std::collections::BTreeMap;
use std::time::Duration;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::names::saved_component;
use crate::component::info::ComponentInfo;
use crate::component::link_fields::LinkField;
use crate::entity::id::Entity;
use crate::system::progress::Progress;
use crate::system::time::resource::Time;
use crate::util::names::numbered;
use crate::world::by_id::TableView;
use crate::world::parts::pending::Removal;
use crate::world::state::World;
use crate::world::transfer::{Bookkeeping, LinkRecord, Tick};

pub(super) const FORMAT_VERSION: u32 = 1;

/// No world counts this far, and counting on from here cannot overflow.
const LAST_TICK: Tick = Tick::MAX / 2;

type ByName<T> = BTreeMap<String, T>;

/// A link's source, the name of its field, and its target.
type SavedLink = (Entity, String, Entity);

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Defines structs whose fields are left out of a file while they are empty.
macro_rules! sparse {
    ($($(#[$doc:meta])* $Name:ident { $($(#[$field_doc:meta])* $vis:vis $field:ident: $Field:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub(super) struct $Name {
            $($(#[$field_doc])* #[serde(skip_serializing_if = "is_default")] $vis $field: $Field,)*
        }
    )*};
}

sparse! {
    Header {
        /// The version of each component that is not at version 1.
        pub(super) versions: ByName<u32>,
        /// The same for resources.
        pub(super) resource_versions: ByName<u32>,
        /// How many entity slots the world has, whether living, free or retired.
        pub(super) slots: u32,
        /// The free list. The next id to be given out is the last.
        pub(super) free: Vec<Entity>,
        /// The components of each table, empty ones too, in the order in which queries visit them.
        pub(super) tables: Vec<Vec<String>>,
        /// By component, the entities on which it is disabled.
        disabled: ByName<Vec<Entity>>,
        /// By component, its links. Those of one target are oldest first.
        links: ByName<Vec<SavedLink>>,
        /// By family, the entities that have entered or left it since its observers were last told.
        unannounced: ByName<Vec<Entity>>,
        /// The components that wait to be removed. An entry with no name is for a despawn.
        removals: Vec<(Entity, Option<String>)>,
        time: Option<Clock>,
        clocks: Vec<Option<Clock>>,
        changes: Changes,
    }

    Clock {
        frame: u64,
        elapsed: Duration,
        delta: Duration,
    }

    /// What `Added` and `Changed` go by.
    Changes {
        now: Tick,
        last_update: Tick,
        /// When each system last ran.
        systems: Vec<(String, Tick)>,
        /// By component, the values that some reader has yet to see: when each was added, and when it changed.
        values: ByName<Vec<(Entity, Tick, Tick)>>,
    }
}

impl Clock {
    fn of(time: Time) -> Self {
        Self { frame: time.frame(), elapsed: time.elapsed(), delta: time.delta() }
    }

    fn time(&self) -> Time {
        Time::of_frame(self.frame.min(LAST_TICK), self.elapsed, self.delta)
    }
}

/// Variants may share a field's name. The second of a name is `name#2`.
fn field_names(fields: &[LinkField]) -> Vec<String> {
    let names = || fields.iter().map(|field| field.name);
    names().enumerate().map(|(index, name)| numbered(name, names().take(index))).collect()
}

fn links_to_save(info: &ComponentInfo, records: &[LinkRecord]) -> Vec<SavedLink> {
    let names = field_names(info.declaration.links);
    records.iter().map(|&(source, field, target)| (source, names[usize::from(field)].clone(), target)).collect()
}

/// Leaves out the links that are repeated, or whose field the component lacks.
fn links_from_save(info: &ComponentInfo, links: &[SavedLink]) -> Vec<LinkRecord> {
    let names = field_names(info.declaration.links);
    let mut seen = HashSet::default();
    let mut records = Vec::new();
    for (source, field, target) in links {
        let Some(field) = names.iter().position(|name| name == field) else { continue };
        let record = (*source, field as u16, *target);
        if seen.insert(record) {
            records.push(record);
        }
    }
    records
}

fn first_item<T: Clone>(list: &[T]) -> Vec<T> {
    list.iter().take(1).cloned().collect()
}

fn first_items<T: Clone>(lists: &ByName<Vec<T>>) -> ByName<Vec<T>> {
    lists.iter().map(|(name, list)| (name.clone(), first_item(list))).collect()
}

/// Saving.
impl Header {
    /// Has all but the versions and the tables.
    pub(super) fn of(world: &World) -> Self {
        let (slots, free) = world.vacancies();
        let mut header = Self { slots, free, ..Self::default() };
        header.changes.now = world.tick();
        header.record_bookkeeping(world);
        header.record_progress(world);
        let oldest_read = header.oldest_read();
        for table in world.tables() {
            for (info, _) in table.columns().filter(|(info, _)| !info.is_transient()) {
                header.record_disabled(table, info);
                header.record_stamps(table, info, oldest_read);
            }
        }
        header.disabled.retain(|_, entities| !entities.is_empty());
        header.changes.values.retain(|_, stamps| !stamps.is_empty());
        header
    }

    fn record_bookkeeping(&mut self, world: &World) {
        let mut bookkeeping = Bookkeeping::default();
        world.export_bookkeeping(&mut bookkeeping);
        for (info, records) in &bookkeeping.links {
            self.links.insert(info.label().to_owned(), links_to_save(info, records));
        }
        self.unannounced = bookkeeping.unannounced.into_iter().collect();
        for removal in bookkeeping.removals.iter().filter(|removal| removal.is_lasting()) {
            self.removals.push((removal.entity, removal.component.map(|info| info.label().to_owned())));
        }
        self.changes.last_update = bookkeeping.last_update;
    }

    fn record_progress(&mut self, world: &World) {
        let mut progress = Progress::default();
        progress.export_from(world);
        self.time = progress.time.map(Clock::of);
        self.clocks = progress.clocks.iter().map(|clock| clock.map(Clock::of)).collect();
        self.changes.systems = progress.last_runs.into_iter().map(|(name, tick)| (name.into_owned(), tick)).collect();
    }

    /// The earliest tick at which a reader of changes last ran. One that has never run sees every value as new, so it
    /// does not count.
    fn oldest_read(&self) -> Tick {
        let reads = self.changes.systems.iter().map(|(_, tick)| *tick).chain([self.changes.last_update]);
        reads.filter(|&tick| tick > 0).min().unwrap_or(Tick::MAX)
    }

    fn record_disabled(&mut self, table: TableView<'_>, info: &'static ComponentInfo) {
        if !table.has_disabled() {
            return;
        }
        let disabled = self.disabled.entry(info.label().to_owned()).or_default();
        for (row, &entity) in table.entities().iter().enumerate() {
            if table.is_disabled(info, row) {
                disabled.push(entity);
            }
        }
    }

    /// A value that has not changed since `oldest_read` is new to no reader, and needs no stamps.
    fn record_stamps(&mut self, table: TableView<'_>, info: &'static ComponentInfo, oldest_read: Tick) {
        if !info.declaration.tracked {
            return;
        }
        let stamps = self.changes.values.entry(info.label().to_owned()).or_default();
        for (row, &entity) in table.entities().iter().enumerate() {
            if let Some([added, changed]) = table.stamps(info, row)
                && changed > oldest_read
            {
                stamps.push((entity, added, changed));
            }
        }
    }

    /// A copy with only the first item of each list that grows with the number of entities. The items of such a list
    /// differ only in ids, ticks and strings, any of which can be read back.
    pub(super) fn sample(&self) -> Self {
        Self {
            versions: self.versions.clone(),
            resource_versions: self.resource_versions.clone(),
            slots: self.slots,
            free: first_item(&self.free),
            tables: self.tables.clone(),
            disabled: first_items(&self.disabled),
            links: first_items(&self.links),
            unannounced: first_items(&self.unannounced),
            removals: first_item(&self.removals),
            time: self.time.clone(),
            clocks: self.clocks.clone(),
            changes: Changes {
                systems: self.changes.systems.clone(),
                values: first_items(&self.changes.values),
                ..self.changes
            },
        }
    }
}

/// Loading.
impl Header {
    pub(super) fn now(&self) -> Tick {
        self.changes.now.clamp(1, LAST_TICK)
    }

    pub(super) fn disabled(&self) -> impl Iterator<Item = (&'static ComponentInfo, Entity)> {
        let known = self.disabled.iter().filter_map(|(name, entities)| Some((saved_component(name)?, entities)));
        known.flat_map(|(info, entities)| entities.iter().map(move |&entity| (info, entity)))
    }

    pub(super) fn stamps(&self) -> impl Iterator<Item = (&'static ComponentInfo, Entity, [Tick; 2])> {
        let known = self.changes.values.iter().filter_map(|(name, values)| Some((saved_component(name)?, values)));
        known.flat_map(|(info, values)| {
            values.iter().map(move |&(entity, added, changed)| (info, entity, [added.max(1), changed.max(1)]))
        })
    }

    pub(super) fn progress(&self) -> Progress {
        let systems = self.changes.systems.iter();
        Progress {
            time: self.time.as_ref().map(Clock::time),
            clocks: self.clocks.iter().map(|clock| clock.as_ref().map(Clock::time)).collect(),
            last_runs: systems.map(|(name, tick)| (name.clone().into(), (*tick).min(self.now() - 1))).collect(),
        }
    }

    pub(super) fn bookkeeping(&self) -> Bookkeeping {
        let links = self.links.iter().filter_map(|(name, links)| {
            let info = saved_component(name)?;
            Some((info, links_from_save(info, links)))
        });
        let removal = |(entity, name): &(Entity, Option<String>)| match name {
            Some(name) => saved_component(name).map(|info| Removal { entity: *entity, component: Some(info) }),
            None => Some(Removal { entity: *entity, component: None }),
        };
        Bookkeeping {
            links: links.collect(),
            unannounced: self.unannounced.clone().into_iter().collect(),
            removals: self.removals.iter().filter_map(removal).collect(),
            last_update: self.changes.last_update.min(self.now() - 1),
        }
    }
}
