//! One number for a world, to find out whether two have drifted apart.
//!
//! Each value is hashed with its entity, and the hashes are added. So the sum does not depend on the
//! tables, which a transient component on one side only would change.

use std::collections::BTreeMap;

use ecs_format::{BinaryWriter, Purpose};
use xxhash_rust::xxh3::xxh3_64_with_seed as hash;

use super::resources::{Lasting, ResourceRegistration, lasting_resources};
use crate::component::codec::Encoder;
use crate::entity::id::Entity;
use crate::error::kinds::{Error, MissingTraits};
use crate::util::erased::ErasedSlice;
use crate::world::state::World;

const ENTITIES: &str = "(entities)";

struct Sums {
    by_type: BTreeMap<&'static str, u64>,
    writer: BinaryWriter,
}

impl Sums {
    fn add(&mut self, name: &'static str, hash: u64) {
        let sum = self.by_type.entry(name).or_default();
        *sum = sum.wrapping_add(hash);
    }

    /// `about` gives what goes with each value: its entity's bits, and a flag.
    fn add_values(
        &mut self,
        name: &'static str,
        encoder: Option<Encoder>,
        values: ErasedSlice<'_>,
        about: impl Fn(usize) -> (u64, bool),
    ) -> Result<(), Error> {
        let (encoder, mut sum) = (encoder.ok_or_else(|| Error::missing_traits(name, MissingTraits::SERIALIZE))?, 0_u64);
        for row in 0..values.len() {
            let (bits, flag) = about(row);
            self.writer.bytes.clear();
            self.writer.bytes.extend(bits.to_le_bytes());
            encoder.write(values.row(row), &mut self.writer).map_err(|fault| Error::cannot_write(name, fault))?;
            sum = sum.wrapping_add(hash(&self.writer.bytes, flag.into()));
        }
        self.add(name, sum);
        Ok(())
    }
}

fn chain(earlier: u64, entity: Entity) -> u64 {
    hash(&entity.to_bits().to_le_bytes(), earlier)
}

impl World {
    /// A number that is equal for equal worlds, in any process and on any platform. It covers the entities,
    /// their components and what is disabled, the resources, the ids to come and the pending removals. It
    /// leaves out `transient` types, the clocks and the order of iteration.
    ///
    /// All NaNs count alike. A `HashMap` or a `HashSet` with a random seed makes equal worlds differ.
    ///
    /// # Errors
    /// If a component or a resource is not `Serialize`, or that fails, or it is generic and not registered.
    pub fn checksum(&self) -> Result<u64, Error> {
        Ok(self
            .checksum_by_type()?
            .into_iter()
            .fold(0, |all, (name, sum)| hash(&sum.to_le_bytes(), hash(name.as_bytes(), all))))
    }

    /// The parts of [`checksum`](Self::checksum), by the name of each component and resource, to find where
    /// two worlds differ. `"(entities)"` has the ids and the pending removals.
    ///
    /// # Errors
    /// As `checksum`.
    pub fn checksum_by_type(&self) -> Result<BTreeMap<&'static str, u64>, Error> {
        let mut sums = Sums { by_type: BTreeMap::new(), writer: BinaryWriter::new(Purpose::Sum) };
        for table in self.tables().filter(|table| !table.entities().is_empty()) {
            let entities = table.entities();
            sums.add(ENTITIES, entities.iter().map(|&entity| chain(0, entity)).fold(0, u64::wrapping_add));
            for (info, values) in table.columns().filter(|(info, _)| !info.is_transient()) {
                let about = |row: usize| (entities[row].to_bits(), table.is_disabled(info, row));
                sums.add_values(info.label(), info.registration()?.traits.encode, values, about)?;
            }
        }
        for resource in lasting_resources(self) {
            let Lasting { kind, is_next, value } = resource?;
            sums.add_values(ResourceRegistration::all().label(kind), kind.traits.encode, value, |_| (0, is_next))?;
        }
        sums.add(ENTITIES, self.vacancies().1.into_iter().fold(1, chain));
        let removals = self.pending_removals().iter().filter(|removal| removal.is_lasting());
        sums.add(
            ENTITIES,
            removals.fold(2, |all, removal| {
                hash(removal.component.map_or("", |info| info.label()).as_bytes(), chain(all, removal.entity))
            }),
        );
        Ok(sums.by_type)
    }
}
