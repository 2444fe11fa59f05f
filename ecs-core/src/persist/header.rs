//! The part of a save that is the library's own: all that decides how a world goes on, other than its values.
//!
//! A later format may add to its shape, and nothing in it ever changes meaning. A text save has it under the key
//! `ledger`. It may have been edited, so reading it ignores the names that the program lacks, and clamps each tick to what
//! a world can have.

use std::ops::Range;

use foldhash::HashSet;

use super::labels::{ComponentLabels, Labels, Paths};
use super::names::{TypeNotes, saved_component, saved_resource};
use super::progress::{Clock, LAST_TICK, RecordReader, SavedSchedule, SavedSystem};
use super::resources::ResourceRegistration;
use super::sparse::{ByName, sparse};
use crate::component::info::{ComponentId, ComponentInfo};
use crate::component::link_fields::LinkField;
use crate::entity::allocator::Vacancies;
use crate::entity::first_generations::FirstGenerations;
use crate::entity::id::Entity;
use crate::system::event::registration::EventRegistration;
use crate::system::progress::copy::Progress;
use crate::system::progress::format_1::Format1Ticks;
use crate::system::progress::roster::OwnerKind;
use crate::util::grow::get_or_grow;
use crate::util::names::numbered;
use crate::world::by_id::TableView;
use crate::world::parts::pending::Removal;
use crate::world::state::World;
use crate::world::transfer::{Bookkeeping, LinkRecord, LinkRecords, Tick};

pub(super) const FORMAT_VERSION: u32 = 2;

/// A link's source, the name of its field, and its target.
type SavedLink = (Entity, String, Entity);

sparse! {
    Header {
        /// Whether it has only some of a world's entities.
        pub(super) part: bool,
        /// The version of each component that is not at version 1.
        pub(super) versions: ByName<u32>,
        /// The same for resources.
        pub(super) resource_versions: ByName<u32>,
        /// How many entity slots the world has, whether living, free or retired.
        slots: u32,
        /// The free list. The next id to be given out is the last.
        free: Vec<Entity>,
        /// The generation at which a new slot starts, by the number of bits in the slot's number.
        first_generations: Vec<u32>,
        /// The components of each table, empty ones too, in the order in which queries visit them.
        pub(super) tables: Vec<Vec<String>>,
        /// By component, the entities on which it is disabled.
        disabled: ByName<Vec<Entity>>,
        /// The entities that are disabled as a whole.
        pub(super) disabled_entities: Vec<Entity>,
        /// By component, its links. Those of one target are oldest first.
        links: ByName<Vec<SavedLink>>,
        /// By family, the entities that have entered it since its observers were last told.
        entered: ByName<Vec<Entity>>,
        /// The same for those that have left.
        left: ByName<Vec<Entity>>,
        /// The same for those that have done one or the other, as format 1 lists them.
        unannounced: ByName<Vec<Entity>>,
        /// The components that wait to be removed. An entry with no name is for a despawn.
        removals: Vec<(Entity, Option<String>)>,
        time: Option<Clock>,
        schedules: Vec<SavedSchedule>,
        functions: Vec<SavedSystem>,
        /// Format 1's schedules.
        clocks: Vec<Option<Clock>>,
        pub(super) events: EventNotes,
        changes: Changes,
        pub(super) paths: TypePaths,
    }

    /// What tells each type from another of its name.
    TypePaths {
        pub(super) components: Paths,
        pub(super) resources: Paths,
        pub(super) events: Paths,
    }

    /// What observers have yet to get of the save's events.
    EventNotes {
        /// By type, how many of its first events they have had already.
        pub(super) delivered: ByName<u64>,
        /// The order of the rest: so many of this type, then so many of that.
        pub(super) order: Vec<(String, u64)>,
    }

    /// What `Added` and `Changed` go by.
    Changes {
        now: Tick,
        last_update: Tick,
        /// In format 1, when each system last ran.
        systems: Vec<(String, Tick)>,
        /// By component, the values that some reader has yet to see: when each was added, and when it changed.
        values: ByName<Vec<(Entity, Tick, Tick)>>,
        /// When each tracked resource last changed.
        resources: ByName<Tick>,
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

/// Saving.
impl Header {
    /// Has all but the versions, the paths, the tables and the events.
    pub(super) fn of(
        world: &World,
        labels: &ComponentLabels,
        resources: &Labels<ResourceRegistration>,
        events: &Labels<EventRegistration>,
    ) -> Self {
        let Vacancies { slots, free, first_generations: FirstGenerations(first_generations) } = world.vacancies();
        let mut header = Self { slots, free, first_generations, ..Self::default() };
        header.changes.now = world.tick();
        header.record_bookkeeping(world, labels, resources);
        header.record_progress(world, events);
        let oldest_read = header.oldest_read();
        for table in world.tables() {
            header.disabled_entities.extend(table.disabled_entities());
            for (info, _) in table.columns().filter(|(info, _)| !info.is_transient()) {
                let label = labels.of_component(info);
                header.record_disabled(table, 0..table.entities().len(), info, label);
                header.record_stamps(table, info, label, oldest_read);
            }
        }
        header.disabled.retain(|_, entities| !entities.is_empty());
        header.changes.values.retain(|_, stamps| !stamps.is_empty());
        header
    }

    fn record_bookkeeping(
        &mut self,
        world: &World,
        labels: &ComponentLabels,
        resources: &Labels<ResourceRegistration>,
    ) {
        let mut bookkeeping = Bookkeeping::default();
        world.export_bookkeeping(&mut bookkeeping);
        for (info, records) in &bookkeeping.links {
            self.links.insert(labels.of_component(info).to_owned(), links_to_save(info, records));
        }
        for (family, crossings) in bookkeeping.unannounced {
            for (list, kind) in
                [(&mut self.entered, Some(true)), (&mut self.left, Some(false)), (&mut self.unannounced, None)]
            {
                let entities: Vec<_> =
                    crossings.iter().filter(|crossing| crossing.1 == kind).map(|crossing| crossing.0).collect();
                if !entities.is_empty() {
                    list.entry(family.clone()).or_default().extend(entities);
                }
            }
        }
        for removal in bookkeeping.removals.iter().filter(|removal| removal.is_lasting()) {
            self.removals.push((removal.entity, removal.component.map(|info| labels.of_component(info).to_owned())));
        }
        self.changes.last_update = bookkeeping.last_update;
        for (info, tick) in bookkeeping.resource_stamps {
            let registration = ResourceRegistration::all().numbered(info.index());
            self.changes
                .resources
                .extend(registration.map(|registration| (resources.of(registration).to_owned(), tick)));
        }
    }

    fn record_progress(&mut self, world: &World, events: &Labels<EventRegistration>) {
        let mut progress = Progress::default();
        progress.export_from(world);
        self.time = progress.time.map(Clock::of);
        for record in &progress.schedules {
            match record.roster.kind {
                OwnerKind::Format1 { place } => *get_or_grow(&mut self.clocks, place) = Some(Clock::of(record.time)),
                _ => self.schedules.push(SavedSchedule::of(record, events)),
            }
        }
        self.functions = progress.functions.iter().flat_map(|record| SavedSystem::each_of(record, events)).collect();
        self.changes.systems = progress.format_1_ticks.0;
    }

    /// Each reader's event type, and its position among the save's events of that type.
    pub(super) fn cursors_mut(&mut self) -> impl Iterator<Item = &mut (String, Option<u64>)> {
        let systems = self.schedules.iter_mut().flat_map(|schedule| &mut schedule.systems).chain(&mut self.functions);
        systems.flat_map(|system| &mut system.cursors)
    }

    /// The earliest tick at which a reader of changes last ran. One that has never run sees every value as new, so it
    /// does not count.
    fn oldest_read(&self) -> Tick {
        let systems = self.schedules.iter().flat_map(|schedule| &schedule.systems).chain(&self.functions);
        let format_1_reads = self.changes.systems.iter().map(|(_, tick)| tick);
        let reads = systems
            .flat_map(|system| &system.last_runs)
            .chain(format_1_reads)
            .copied()
            .chain([self.changes.last_update]);
        reads.filter(|&tick| tick > 0).min().unwrap_or(Tick::MAX)
    }

    fn record_disabled(
        &mut self,
        table: TableView<'_>,
        rows: impl Iterator<Item = usize>,
        info: &'static ComponentInfo,
        label: &str,
    ) {
        if !table.has_disabled() {
            return;
        }
        let disabled = self.disabled.entry(label.to_owned()).or_default();
        disabled.extend(rows.filter(|&row| table.is_disabled(info, row)).map(|row| table.entities()[row]));
    }

    /// A value that has not changed since `oldest_read` is new to no reader, and needs no stamps.
    fn record_stamps(&mut self, table: TableView<'_>, info: &'static ComponentInfo, label: &str, oldest_read: Tick) {
        if !info.declaration.tracked {
            return;
        }
        let stamps = self.changes.values.entry(label.to_owned()).or_default();
        for (row, &entity) in table.entities().iter().enumerate() {
            if let Some([added, changed]) = table.stamps(info, row)
                && changed > oldest_read
            {
                stamps.push((entity, added, changed));
            }
        }
    }
}

/// Saving a part.
impl Header {
    /// Has all but the versions, the paths and the tables. Each table comes with its rows that are in the part.
    pub(super) fn of_part(
        tables: &[(TableView<'_>, Vec<Range<usize>>)],
        links: &LinkRecords,
        labels: &ComponentLabels,
    ) -> Self {
        let mut header = Self { part: true, ..Self::default() };
        for (info, records) in links.iter().filter(|(info, _)| !info.is_transient()) {
            header.links.insert(labels.of_component(info).to_owned(), links_to_save(info, records));
        }
        for (table, runs) in tables {
            let disabled =
                runs.iter().cloned().flatten().filter(|&row| table.is_flagged(ComponentId::WHOLE_ENTITY, row));
            header.disabled_entities.extend(disabled.map(|row| table.entities()[row]));
            for (info, _) in table.columns().filter(|(info, _)| !info.is_transient()) {
                header.record_disabled(*table, runs.iter().cloned().flatten(), info, labels.of_component(info));
            }
        }
        header.disabled.retain(|_, entities| !entities.is_empty());
        header
    }
}

/// Loading.
impl Header {
    pub(super) fn component_notes(&self) -> TypeNotes<'_> {
        TypeNotes { versions: &self.versions, paths: &self.paths.components }
    }

    pub(super) fn resource_notes(&self) -> TypeNotes<'_> {
        TypeNotes { versions: &self.resource_versions, paths: &self.paths.resources }
    }

    pub(super) fn component(&self, name: &str) -> Option<&'static ComponentInfo> {
        saved_component(name, &self.paths.components)
    }

    pub(super) fn take_vacancies(&mut self) -> Vacancies {
        let first_generations = FirstGenerations(std::mem::take(&mut self.first_generations));
        Vacancies { slots: self.slots, free: std::mem::take(&mut self.free), first_generations }
    }

    pub(super) fn now(&self) -> Tick {
        self.changes.now.clamp(1, LAST_TICK)
    }

    pub(super) fn disabled(&self) -> impl Iterator<Item = (&'static ComponentInfo, Entity)> {
        let known = self.disabled.iter().filter_map(|(name, entities)| Some((self.component(name)?, entities)));
        known.flat_map(|(info, entities)| entities.iter().map(move |&entity| (info, entity)))
    }

    pub(super) fn stamps(&self) -> impl Iterator<Item = (&'static ComponentInfo, Entity, [Tick; 2])> {
        let known = self.changes.values.iter().filter_map(|(name, values)| Some((self.component(name)?, values)));
        known.flat_map(|(info, values)| {
            values.iter().map(move |&(entity, added, changed)| (info, entity, [added.max(1), changed.max(1)]))
        })
    }

    pub(super) fn progress(&self) -> Progress {
        let reader = RecordReader { event_paths: &self.paths.events, latest: self.now() - 1 };
        let ticks = self.changes.systems.iter().map(|(name, tick)| (name.clone(), reader.latest.min(*tick)));
        Progress {
            time: self.time.as_ref().map(Clock::time),
            schedules: reader.schedules(&self.schedules, &self.clocks),
            functions: self.functions.iter().map(|function| reader.function(function)).collect(),
            format_1_ticks: Format1Ticks(ticks.collect()),
        }
    }

    pub(super) fn bookkeeping(&self) -> Bookkeeping {
        let links = self.links.iter().filter_map(|(name, links)| {
            let info = self.component(name)?;
            Some((info, links_from_save(info, links)))
        });
        let removal = |(entity, name): &(Entity, Option<String>)| match name {
            Some(name) => self.component(name).map(|info| Removal { entity: *entity, component: Some(info) }),
            None => Some(Removal { entity: *entity, component: None }),
        };
        let mut unannounced = Vec::new();
        for (list, kind) in [(&self.entered, Some(true)), (&self.left, Some(false)), (&self.unannounced, None)] {
            for (family, entities) in list {
                unannounced.push((family.clone(), entities.iter().map(|&entity| (entity, kind)).collect()));
            }
        }
        let stamps = self.changes.resources.iter();
        Bookkeeping {
            entity_observers: Default::default(),
            links: links.collect(),
            unannounced,
            removals: self.removals.iter().filter_map(removal).collect(),
            resource_stamps: stamps
                .filter_map(|(name, &tick)| Some((saved_resource(name, &self.paths.resources)?, tick)))
                .collect(),
            last_update: self.changes.last_update.min(self.now() - 1),
        }
    }
}
