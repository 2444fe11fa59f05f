//! Checks a link store against the values, by looking at every link.

use super::store::LinkStore;
use crate::storage::store::Storage;

impl LinkStore {
    /// Describes the first way in which the graph is not whole, or differs from a value that has not been written.
    pub(in crate::derived) fn check_invariants(&self, storage: &Storage) -> Result<(), String> {
        let mut followed = 0;
        let written = self.unsynced.unread_slots(storage);
        for source in storage.entities_with(self.info) {
            let mut links = Vec::new();
            for (field, link) in
                self.graph.links_of(source).filter(|(field, _)| self.ops.field(*field).on_dead.is_some())
            {
                let entry = self
                    .graph
                    .incoming()
                    .sources_from(link.target, link.position)
                    .and_then(|entries| entries.first()?.get());
                if entry != Some((source, field)) {
                    return Err(format!("entity {} does not list its source {source}", link.target));
                }
                if storage.locate(link.target).is_some() != link.announced {
                    return Err(format!("entity {source} has a link to {} that is dead or unannounced", link.target));
                }
                links.push((field, link.target));
            }
            followed += links.len();

            let mut named = Vec::new();
            self.ops.read_value(storage.value(source, self.info).expect("it has the component"), &mut named);
            named.retain(|(field, _)| self.ops.field(*field).on_dead.is_some());
            let is_written =
                written.contains(source.slot()) || self.unsynced.peek(|it| it.suspects.contains(source.slot()));
            if named != links && !is_written {
                return Err(format!("entity {source} names {named:?}, and the graph has {links:?}"));
            }
        }
        let incoming = self.graph.incoming();
        let listed = incoming.targets().flat_map(|target| incoming.sources_of(target)).filter_map(|entry| entry.get());
        if listed.count() == followed {
            Ok(())
        } else {
            Err("a target lists a source that has no link to it".to_owned())
        }
    }
}
