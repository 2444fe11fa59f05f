//! One number for a world, to find out whether two have drifted apart.
//!
//! Each value is hashed with its entity, and the hashes of one type are added. So the sum does not
//! depend on the order of rows or tables, which a transient component on one side only would change.

use std::collections::BTreeMap;

use ecs_format::hash_value;
use xxhash_rust::xxh3::xxh3_64_with_seed as hash;

use super::labels::{ComponentLabels, Labels};
use super::resources::{PersistentResource, ResourceRegistration, persistent_resources};
use crate::entity::id::Entity;
use crate::error::kinds::{Error, MissingTraits};
use crate::world::by_id::TableView;
use crate::world::state::World;

/// The name of the sum that covers the ids and the pending removals.
const ENTITIES: &str = "(entities)";

/// The seeds of the four parts of that sum.
const LIVING_SEED: u64 = 0;
const FREE_LIST_SEED: u64 = 1;
const REMOVALS_SEED: u64 = 2;
const DISABLED_SEED: u64 = 3;

struct Sums {
    by_type: BTreeMap<&'static str, u64>,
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
            let name = self.components.of_component(info);
            let encoder = info.registration()?.traits.encode.ok_or_else(|| not_serializable(name))?;
            let sum = encoder.hash_rows(values, table.entities()).map_err(|fault| Error::cannot_write(name, fault))?;
            self.add(name, sum);
            if table.has_disabled() {
                let disabled = table.entities().iter().enumerate().filter(|&(row, _)| table.is_disabled(info, row));
                self.add(
                    name,
                    disabled.map(|(_, &entity)| hash_entity(DISABLED_SEED, entity)).fold(0, u64::wrapping_add),
                );
            }
        }
        Ok(())
    }

    fn add_resource(&mut self, resource: PersistentResource<'_>) -> Result<(), Error> {
        let name = self.resources.of(resource.registration);
        let encoder = resource.registration.traits.encode.ok_or_else(|| not_serializable(name))?;
        let value = encoder.hash(resource.value).map_err(|fault| Error::cannot_write(name, fault))?;
        self.add(name, hash(&value.to_le_bytes(), resource.is_next_state.into()));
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
    hash_value(seed, &entity.to_bits()).expect("a number can be serialised")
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
