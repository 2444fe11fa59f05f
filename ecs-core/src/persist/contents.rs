//! What a save of a world will hold, in any format.
//!
//! It borrows the world's values. Gathering it checks that every type has serde's traits, and that a load could give
//! each entity the transient components that it requires.

use std::ops::Range;

use ecs_format::Fault;

use super::events::{RoundTrip, SavedEvents, event_labels, gather_events};
use super::header::Header;
use super::labels::{ComponentLabels, Labels};
use super::resources::{PersistentResource, ResourceRegistration, persistent_resources};
use crate::component::codec::Codec;
use crate::component::optional_traits::SaveOptions;
use crate::component::transients::RestoredComponents;
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::util::erased::ErasedSlice;
use crate::world::by_id::TableView;
use crate::world::state::World;

/// Values of one type, under the name that the save gives it. There is at least one.
#[derive(Clone, Copy)]
pub(super) struct SavedColumn<'a> {
    pub(super) name: &'static str,
    pub(super) codec: Codec,
    pub(super) values: ErasedSlice<'a>,
}

impl SavedColumn<'_> {
    pub(super) fn cannot_write(&self, fault: Fault) -> Error {
        Error::cannot_write(self.name, fault)
    }
}

pub(super) struct SavedTable<'a> {
    pub(super) entities: &'a [Entity],
    /// Sorted by name. A table with no entities has no columns.
    pub(super) columns: Vec<SavedColumn<'a>>,
    /// The rows that are saved.
    runs: Vec<Range<usize>>,
}

impl SavedTable<'_> {
    pub(super) fn rows(&self) -> impl Iterator<Item = usize> {
        self.runs.iter().cloned().flatten()
    }

    pub(super) fn row_count(&self) -> usize {
        self.runs.iter().map(Range::len).sum()
    }

    /// The bits of each entity that is saved.
    pub(super) fn entity_bits(&self) -> Vec<[u8; 8]> {
        let mut bits = Vec::with_capacity(self.row_count());
        for run in &self.runs {
            bits.extend(self.entities[run.clone()].iter().map(|entity| entity.to_bits().to_le_bytes()));
        }
        bits
    }
}

pub(super) struct SaveContents<'a> {
    pub(super) header: Header,
    /// One for each of the header's tables.
    pub(super) tables: Vec<SavedTable<'a>>,
    /// Sorted by name, each with one value.
    pub(super) resources: Vec<SavedColumn<'a>>,
    /// The states that are about to be entered, each with one value.
    pub(super) next_states: Vec<SavedColumn<'a>>,
    pub(super) events: Vec<SavedEvents<'a>>,
}

impl<'a> SaveContents<'a> {
    /// `round_trip` decides which events are kept.
    pub(super) fn of(world: &'a World, round_trip: RoundTrip<'_>) -> Result<Self, Error> {
        let in_tables = world.tables().flat_map(|table| table.columns()).map(|(info, _)| info);
        let in_removals = world.pending_removals().iter().filter_map(|removal| removal.component);
        let components = Labels::of_components(in_tables.chain(in_removals));
        let present = persistent_resources(world).flatten().map(|resource| resource.registration);
        let resources = Labels::new(ResourceRegistration::all(), present);
        let events = event_labels(world);

        let mut header = Header::of(world, &components, &resources, &events);
        header.paths.components = components.paths();
        header.paths.resources = resources.paths();
        let events = gather_events(world, &events, &mut header, round_trip);
        let mut contents = Self::new(header, events);
        for table in world.tables() {
            if !table.entities().is_empty() || load_restores_transients(table) {
                let all_rows = 0..table.entities().len();
                contents.add_table(table, vec![all_rows], &components)?;
            }
        }
        for resource in persistent_resources(world) {
            contents.add_resource(resource?, &resources)?;
        }
        contents.resources.sort_by_key(|column| column.name);
        Ok(contents)
    }

    pub(super) fn new(header: Header, events: Vec<SavedEvents<'a>>) -> Self {
        Self { header, tables: Vec::new(), resources: Vec::new(), next_states: Vec::new(), events }
    }

    pub(super) fn add_table(
        &mut self,
        table: TableView<'a>,
        runs: Vec<Range<usize>>,
        labels: &ComponentLabels,
    ) -> Result<(), Error> {
        let mut persistent: Vec<_> = table.columns().filter(|(info, _)| !info.is_transient()).collect();
        persistent.sort_by_key(|(info, _)| labels.of_component(info));
        self.header.tables.push(persistent.iter().map(|(info, _)| labels.of_component(info).to_owned()).collect());

        let mut columns = Vec::new();
        if !table.entities().is_empty() {
            let types: Vec<_> = persistent.iter().map(|(info, _)| *info).collect();
            RestoredComponents::of(&types, &[])?;
            for (info, values) in persistent {
                let version = info.declaration.save_options.version;
                if version != 1 {
                    self.header.versions.insert(labels.of_component(info).to_owned(), version);
                }
                columns.push(SavedColumn { name: labels.of_component(info), codec: info.codec()?, values });
            }
        }
        self.tables.push(SavedTable { entities: table.entities(), columns, runs });
        Ok(())
    }

    fn add_resource(
        &mut self,
        resource: PersistentResource<'a>,
        labels: &Labels<ResourceRegistration>,
    ) -> Result<(), Error> {
        let PersistentResource { registration, is_next_state, value } = resource;
        let name = labels.of(registration);
        let SaveOptions { version, same_variant, .. } = (registration.info)().save_options;
        if version != 1 {
            self.header.resource_versions.insert(name.to_owned(), version);
        }
        let section = if is_next_state { &mut self.next_states } else { &mut self.resources };
        let codec = Codec { same_variant, ..registration.traits.codec(name)? };
        section.push(SavedColumn { name, codec, values: value });
        Ok(())
    }

    /// The columns of the tables, then the resources, then the next states, each with the rows of it that are saved.
    pub(super) fn columns(&self) -> impl Iterator<Item = (&SavedColumn<'a>, &[Range<usize>])> {
        const ONLY_ROW: &[Range<usize>] = std::slice::from_ref(&(0..1));
        let of_tables =
            self.tables.iter().flat_map(|table| table.columns.iter().map(|column| (column, &table.runs[..])));
        of_tables.chain(self.resources.iter().chain(&self.next_states).map(|column| (column, ONLY_ROW)))
    }
}

/// Whether a load would give the table all its transient components again, as defaults. If not, it would be taken for
/// another table, and change that one's place in the order of iteration.
fn load_restores_transients(table: TableView<'_>) -> bool {
    let persistent: Vec<_> = table.columns().map(|(info, _)| info).filter(|info| !info.is_transient()).collect();
    let transient_count = table.columns().count() - persistent.len();
    transient_count == 0
        || RestoredComponents::of(&persistent, &[]).is_ok_and(|restored| restored.defaults.len() == transient_count)
}
