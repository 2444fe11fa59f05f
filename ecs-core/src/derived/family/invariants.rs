//! Checks a tracked family against the values, by testing every entity.

use super::tracked::TrackedFamily;
use crate::entity::location::{Location, TableId};
use crate::storage::store::Storage;

impl TrackedFamily {
    /// Describes the first entity that has not been written and is wrongly in the family or out of it.
    pub(in crate::derived) fn check_invariants(&self, storage: &Storage) -> Result<(), String> {
        let written = self.membership.unread_slots(storage);
        self.membership.peek(|membership| {
            let mut members = 0;
            for (index, rows) in storage.tables().iter().enumerate() {
                let (table, members_before) = (TableId::new(index), members);
                for (&entity, row) in rows.entities().iter().zip(0..) {
                    let (slot, is_member) = (entity.slot(), membership.slots.contains(entity.slot()));
                    let bits = membership.words(table, row as usize / 64).first().unwrap_or(&0);
                    if (bits >> (row % 64) & 1 == 1) != is_member {
                        return Err(format!("the row and the slot of entity {entity} disagree"));
                    }
                    if !written.contains(slot)
                        && self.matcher.test(storage, entity, Location { table, row }) != is_member
                    {
                        return Err(format!("entity {entity} is wrongly in it or out of it"));
                    }
                    if self.announced.contains(slot) != is_member && !membership.flipped.contains(slot) {
                        return Err(format!("observers will never be told of entity {entity}"));
                    }
                    members += usize::from(is_member);
                }
                if membership.words(table, 0).iter().map(|bits| bits.count_ones() as usize).sum::<usize>()
                    != members - members_before
                {
                    return Err("it has a row that is not in use".to_owned());
                }
            }
            if membership.slots.iter().count() == members { Ok(()) } else { Err("it has a dead member".to_owned()) }
        })
    }
}
