//! Taking a component's links out of a world and putting them in another: as a copy of the graph, which is quick, or
//! as a flat list, which any world can give and which saves hold.

use super::comparison::Comparison;
use super::graph::Graph;
use super::store::{LinkStore, Unsynced};
use crate::entity::id::Entity;
use crate::storage::change_log::log::Aspect;
use crate::storage::store::Storage;
use crate::util::bit_set::BitSet;
use crate::util::buffers::Buffers;

/// A source, its field, and a target.
pub(crate) type LinkRecord = (Entity, u16, Entity);

/// A copy of a store.
#[derive(Default)]
pub(crate) struct LinksCopy {
    graph: Graph,
    suspects: BitSet,
}

impl LinkStore {
    /// Whether a copy would be right in a world where nothing is pending and no death is half dealt with.
    pub(crate) fn can_be_copied(&self) -> bool {
        self.graph.is_settled()
    }

    pub(crate) fn copy_into(&self, storage: &Storage, copy: &mut LinksCopy) {
        copy.suspects.copy_from(&self.read(storage).suspects);
        copy.graph.copy_from(&self.graph);
    }

    /// `storage` has the values that the copy was made with.
    pub(crate) fn restore(&mut self, storage: &mut Storage, copy: &LinksCopy) {
        self.forget_writes();
        self.graph.copy_from(&copy.graph);
        for slot in copy.suspects.iter() {
            if let Some((source, _)) = storage.occupant(slot) {
                storage.changes.note_entity(self.info.id(), &[Aspect::Links], source);
            }
        }
    }

    fn forget_writes(&mut self) {
        self.unsynced.forget_notes();
        self.unsynced.get_mut().clear();
    }

    /// The links as of the last sync. Those of one target are oldest first.
    pub(crate) fn records(&self, storage: &Storage) -> Vec<LinkRecord> {
        let (incoming, mut records) = (self.graph.incoming(), Vec::new());
        for target in incoming.targets().filter(|&target| storage.locate(target).is_some()) {
            let sources = incoming.sources_of(target).iter().filter_map(|entry| entry.get());
            records.extend(sources.map(|(source, field)| (source, field, target)));
        }
        // The rest are not followed, or name an entity that is pending or has just died.
        for source in storage.entities_with(self.info) {
            for (field, link) in self.graph.links_of(source) {
                if self.ops.field(field).on_dead.is_none() || storage.locate(link.target).is_none() {
                    records.push((source, field, link.target));
                }
            }
        }
        records
    }

    /// Builds the graph anew at the size that it needs, as a load does. Plain writes still wait for the next sync.
    pub(crate) fn shrink_to_fit(&mut self, storage: &mut Storage) {
        if self.can_be_copied() {
            let records = self.records(storage);
            *self.unsynced.get_mut() = Unsynced::default();
            self.rebuild(storage, &records);
            self.comparison = Comparison::default();
        }
        self.unsynced.shrink_to_fit();
        self.spare_targets = Vec::new();
    }

    /// Starts again from `records`, which are distinct. Where a value says otherwise, that counts as a plain write.
    pub(crate) fn rebuild(&mut self, storage: &mut Storage, records: &[LinkRecord]) {
        self.forget_writes();
        // A followed link to the dead is left out, so that the next sync finds it dangling.
        let holds = |&&(source, field, target): &&LinkRecord| {
            storage.value(source, self.info).is_some()
                && (self.ops.field(field).on_dead.is_none() || storage.locate(target).is_some())
        };
        self.graph = Graph::from_records(self.ops.fields, records.iter().filter(holds).copied());
        storage.note_column(self.info.id(), Aspect::Links);
    }
}

impl Buffers for LinksCopy {
    fn buffer_bytes(&self) -> usize {
        self.graph.buffer_bytes() + self.suspects.buffer_bytes()
    }
}
