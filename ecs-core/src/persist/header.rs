//! The part of a save that is the library's own. Its shape is format version 1, and never changes.

use std::collections::BTreeMap;
use std::time::Duration;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::names::component;
use crate::component::info::ComponentInfo;
use crate::component::link_fields::LinkField;
use crate::entity::id::Entity;
use crate::system::progress::Progress;
use crate::system::time::resource::Time;
use crate::util::names::numbered;
use crate::world::parts::pending::Removal;
use crate::world::state::World;
use crate::world::transfer::{Bookkeeping, Tick};

pub(super) const FORMAT_VERSION: u32 = 1;

/// No world counts this far, and counting on from here cannot overflow.
const LAST_TICK: Tick = Tick::MAX / 2;

type ByName<T> = BTreeMap<String, T>;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Defines structs whose fields are left out of a file while they are empty.
macro_rules! sparse {
    ($($(#[$doc:meta])* $Name:ident { $($(#[$field_doc:meta])* $vis:vis $field:ident: $Field:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub(super) struct $Name {
            $($(#[$field_doc])* #[serde(skip_serializing_if = "is_default")] $vis $field: $Field,)*
        }
    )*};
}

sparse! {
    Header {
        /// Of the components and of the resources that are not at version 1.
        pub(super) versions: ByName<u32>,
        pub(super) resource_versions: ByName<u32>,
        pub(super) slots: u32,
        /// The next id is the last.
        pub(super) free: Vec<Entity>,
        /// The components of each table, empty ones too, in the order in which queries visit them.
        pub(super) tables: Vec<Vec<String>>,
        disabled: ByName<Vec<Entity>>,
        /// By component: source, field and target, with the links of a target oldest first.
        links: ByName<Vec<(Entity, String, Entity)>>,
        unannounced: ByName<Vec<Entity>>,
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
        systems: Vec<(String, Tick)>,
        /// By component, the values that are new to someone: when each was added, and when it changed.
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

impl Header {
    /// Has all but the versions and the tables.
    pub(super) fn of(world: &World) -> Self {
        let (mut bookkeeping, mut progress) = (Bookkeeping::default(), Progress::default());
        world.export_bookkeeping(&mut bookkeeping);
        progress.export_from(world);
        let links = bookkeeping.links.iter().map(|(info, links)| {
            let names = field_names(info.declaration.links);
            let links =
                links.iter().map(|&(source, field, target)| (source, names[usize::from(field)].clone(), target));
            (info.label().to_owned(), links.collect())
        });
        let removals = bookkeeping.removals.iter().filter(|removal| removal.is_lasting());
        let (slots, free) = world.vacancies();
        let mut header = Self {
            slots,
            free,
            links: links.collect(),
            unannounced: bookkeeping.unannounced.into_iter().collect(),
            removals: removals
                .map(|removal| (removal.entity, removal.component.map(|info| info.label().to_owned())))
                .collect(),
            time: progress.time.map(Clock::of),
            clocks: progress.clocks.iter().map(|clock| clock.map(Clock::of)).collect(),
            changes: Changes {
                now: world.tick(),
                last_update: bookkeeping.last_update,
                systems: progress.last_runs.into_iter().map(|(name, tick)| (name.into_owned(), tick)).collect(),
                values: ByName::new(),
            },
            ..Self::default()
        };
        header.note_metadata(world);
        header
    }

    fn note_metadata(&mut self, world: &World) {
        // A value that is older than every reader needs no stamps, and a reader that has never run sees all.
        let readers = self.changes.systems.iter().map(|(_, tick)| *tick).chain([self.changes.last_update]);
        let oldest = readers.filter(|&tick| tick > 0).min().unwrap_or(Tick::MAX);
        for table in world.tables() {
            let rows = || table.entities().iter().copied().enumerate();
            for (info, _) in table.columns().filter(|(info, _)| !info.is_transient()) {
                if table.has_disabled() {
                    let disabled = rows().filter(|&(row, _)| table.is_disabled(info, row)).map(|(_, entity)| entity);
                    self.disabled.entry(info.label().to_owned()).or_default().extend(disabled);
                }
                if info.declaration.tracked {
                    let stamped = rows().filter_map(|(row, entity)| {
                        table.stamps(info, row).map(|[added, changed]| (entity, added, changed))
                    });
                    let recent = stamped.filter(|&(_, _, changed)| changed > oldest);
                    self.changes.values.entry(info.label().to_owned()).or_default().extend(recent);
                }
            }
        }
        self.disabled.retain(|_, entities| !entities.is_empty());
        self.changes.values.retain(|_, stamps| !stamps.is_empty());
    }

    pub(super) fn now(&self) -> Tick {
        self.changes.now.clamp(1, LAST_TICK)
    }

    pub(super) fn disabled(&self) -> impl Iterator<Item = (&'static ComponentInfo, Entity)> {
        let known = self.disabled.iter().filter_map(|(name, entities)| Some((component(name)?, entities)));
        known.flat_map(|(info, entities)| entities.iter().map(move |&entity| (info, entity)))
    }

    pub(super) fn stamps(&self) -> impl Iterator<Item = (&'static ComponentInfo, Entity, [Tick; 2])> {
        let known = self.changes.values.iter().filter_map(|(name, values)| Some((component(name)?, values)));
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
            let info = component(name)?;
            let (names, mut seen) = (field_names(info.declaration.links), HashSet::default());
            let records = links.iter().filter_map(|(source, field, target)| {
                Some((*source, names.iter().position(|name| name == field)? as u16, *target))
            });
            Some((info, records.filter(|record| seen.insert(*record)).collect()))
        });
        let removal = |(entity, name): &(Entity, Option<String>)| match name {
            Some(name) => component(name).map(|info| Removal { entity: *entity, component: Some(info) }),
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
