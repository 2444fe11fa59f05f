//! Checks a tracked family against the values, by testing every entity.

use super::tracked::TrackedFamily;
use crate::entity::location::{Location, TableId};
use crate::storage::store::Storage;

impl TrackedFamily {
    /// Describes the first entity that has not been written and is wrongly in the family or out of it.
    pub(in crate::derived) fn check_invariants(&self, storage: &Storage) -> Result<(), String> {
        let written = self.membership.unread_slots(storage);
        self.membership.peek(|membership| {
            let (mut members, mut bits, mut unannounced) = (Vec::new(), 0, 0);
            for table in (0..storage.tables().len()).map(TableId::new) {
                bits += membership.words(table, 0).iter().map(|word| word.count_ones() as usize).sum::<usize>();
                for (&entity, row) in storage.table(table).entities().iter().zip(0..) {
                    let at = Location { table, row };
                    let standing = membership.standing(at);
                    if !written.contains(entity.slot()) && self.matcher.test(storage, entity, at) != standing.is_member
                    {
                        return Err(format!("entity {entity} is wrongly in it or out of it"));
                    }
                    members.extend(standing.is_member.then_some(entity.slot()));
                    unannounced += usize::from(standing.is_member != standing.is_announced);
                }
            }
            members.sort_unstable();
            if bits != members.len() {
                Err("it has a row that is not in use".to_owned())
            } else if membership.slots_if_kept().is_some_and(|slots| !slots.iter().eq(members)) {
                Err("its rows and its slots disagree".to_owned())
            } else if membership.unannounced(storage).len() != unannounced {
                Err("observers will never be told of some entity".to_owned())
            } else {
                Ok(())
            }
        })
    }
}
