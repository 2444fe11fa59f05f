//! One number for a world, to find out whether two have drifted apart.
//!
//! Each value's binary encoding is hashed with its entity, and the hashes of one type are added. So the sum does not
//! depend on the order of rows or tables, which a transient component on one side only would change.

use std::collections::BTreeMap;

use ecs_format::{BinaryWriter, Purpose};
use xxhash_rust::xxh3::xxh3_64_with_seed as hash;

use super::labels::{ComponentLabels, Labels};
use super::resources::{PersistentResource, ResourceRegistration, persistent_resources};
use crate::component::info::ComponentInfo;
use crate::entity::id::Entity;
use crate::error::kinds::{Error, MissingTraits};
use crate::util::erased::ErasedSlice;
use crate::world::by_id::TableView;
use crate::world::state::World;

/// The name of the sum that covers the ids and the pending removals.
const ENTITIES: &str = "(entities)";

/// The seeds of the four parts of that sum.
const LIVING_SEED: u64 = 0;
const FREE_LIST_SEED: u64 = 1;
const REMOVALS_SEED: u64 = 2;
const DISABLED_SEED: u64 = 3;

/// How many values are encoded before they are hashed. Hashing each one at once is slower, since the processor stalls
/// when it loads a word that it has only just stored in pieces.
const BATCH_ROWS: usize = 64;

struct Sums {
    by_type: BTreeMap<&'static str, u64>,
    writer: BinaryWriter,
    components: ComponentLabels,
    resources: Labels<ResourceRegistration>,
}

impl Sums {
    fn add(&mut self, name: &'static str, hash: u64) {
        let sum = self.by_type.entry(name).or_default();
        *sum = sum.wrapping_add(hash);
    }

    fn add_table(&mut self, table: TableView<'_>) -> Result<(), Error> {
        let hashes = table.entities().iter().map(|&entity| hash_entity(LIVING_SEED, entity));
        let disabled = table.disabled_entities().map(|entity| hash_entity(DISABLED_SEED, entity));
        self.add(ENTITIES, hashes.chain(disabled).fold(0, u64::wrapping_add));
        for (info, values) in table.columns().filter(|(info, _)| !info.is_transient()) {
            if table.has_disabled() {
                self.add_column(info, table.entities(), values, |row| table.is_disabled(info, row))?;
            } else {
                self.add_column(info, table.entities(), values, |_| false)?;
            }
        }
        Ok(())
    }

    /// Hashes each value after its entity's bits. The seed is 1 for a disabled value, and otherwise 0.
    fn add_column(
        &mut self,
        info: &'static ComponentInfo,
        entities: &[Entity],
        values: ErasedSlice<'_>,
        is_disabled: impl Fn(usize) -> bool,
    ) -> Result<(), Error> {
        let name = self.components.of_component(info);
        let encoder = info.registration()?.traits.encode.ok_or_else(|| not_serializable(name))?;
        let mut ends = [0; BATCH_ROWS];
        let mut sum = 0_u64;
        let mut row = 0;
        while row < entities.len() {
            self.writer.bytes.clear();
            let written = encoder
                .write_rows(values, row, entities, &mut self.writer, &mut ends)
                .map_err(|fault| Error::cannot_write(name, fault))?;
            let mut start = 0;
            for &end in &ends[..written] {
                sum = sum.wrapping_add(hash(&self.writer.bytes[start..end], is_disabled(row).into()));
                start = end;
                row += 1;
            }
        }
        self.add(name, sum);
        Ok(())
    }

    /// Hashes the value after zeros in place of an entity's bits. The seed is 1 for a next state, and otherwise 0.
    fn add_resource(&mut self, resource: PersistentResource<'_>) -> Result<(), Error> {
        let name = self.resources.of(resource.registration);
        let encoder = resource.registration.traits.encode.ok_or_else(|| not_serializable(name))?;
        self.writer.bytes.clear();
        self.writer.bytes.extend(0_u64.to_le_bytes());
        encoder.write(resource.value, &mut self.writer).map_err(|fault| Error::cannot_write(name, fault))?;
        self.add(name, hash(&self.writer.bytes, resource.is_next_state.into()));
        Ok(())
    }

    /// Hashes the ids to come and the pending removals, each in its order.
    fn add_free_list_and_removals(&mut self, world: &World) {
        let vacancies = world.vacancies();
        let free_list = vacancies.free.into_iter().fold(FREE_LIST_SEED, hash_entity);
        let first_generations = vacancies.first_generations.0.iter();
        self.add(ENTITIES, first_generations.fold(free_list, |seed, generation| hash(&generation.to_le_bytes(), seed)));

        let mut removals = REMOVALS_SEED;
        for removal in world.pending_removals().iter().filter(|removal| removal.is_lasting()) {
            let component = removal.component.map_or("", |info| info.name());
            removals = hash(component.as_bytes(), hash_entity(removals, removal.entity));
        }
        self.add(ENTITIES, removals);
    }
}

#[inline]
fn hash_entity(seed: u64, entity: Entity) -> u64 {
    hash(&entity.to_bits().to_le_bytes(), seed)
}

fn not_serializable(name: &'static str) -> Error {
    Error::missing_traits(name, MissingTraits::SERIALIZE)
}

impl World {
    /// A number that is equal for equal worlds, in any process and on any platform. It covers the entities,
    /// their components and what is disabled, the resources, the ids to come and the pending removals. It
    /// leaves out `transient` types, the clocks and the order of iteration.
    ///
    /// All NaNs count alike. The order of a map's entries does not count, but serde does not tell a set from a list, so
    /// a `HashSet` can make equal worlds differ.
    ///
    /// # Errors
    /// If a component or a resource is not `Serialize`, or that fails, or it is generic and not registered.
    pub fn checksum(&self) -> Result<u64, Error> {
        let mut checksum = 0;
        for (name, sum) in self.checksum_by_type()? {
            checksum = hash(&sum.to_le_bytes(), hash(name.as_bytes(), checksum));
        }
        Ok(checksum)
    }

    /// The parts of [`checksum`](Self::checksum), by the name of each component and resource, to find where
    /// two worlds differ. `"(entities)"` has the ids and the pending removals.
    ///
    /// # Errors
    /// As `checksum`.
    pub fn checksum_by_type(&self) -> Result<BTreeMap<&'static str, u64>, Error> {
        let tables = || self.tables().filter(|table| !table.entities().is_empty());
        let resources = persistent_resources(self).flatten().map(|resource| resource.registration);
        let mut sums = Sums {
            by_type: BTreeMap::new(),
            writer: BinaryWriter::new(Purpose::Sum),
            components: Labels::of_components(tables().flat_map(|table| table.columns()).map(|(info, _)| info)),
            resources: Labels::new(ResourceRegistration::all(), resources),
        };
        for table in tables() {
            sums.add_table(table)?;
        }
        for resource in persistent_resources(self) {
            sums.add_resource(resource?)?;
        }
        sums.add_free_list_and_removals(self);
        Ok(sums.by_type)
    }
}
