//! The generation at which each new slot starts.
//!
//! That is 1, unless the slot has been used before and then given back by `shrink_to_fit`. It must then start above the
//! generations that it has had, so that a dead id stays dead. One number serves all the slots whose numbers have as many
//! bits. That takes little room, and a slot with a very high generation raises only the slots around it.

use std::num::NonZeroU32;

use super::id::Entity;
use crate::util::grow::get_or_grow;

/// By the number of bits in a slot's number. 0, or no entry, stands for 1.
#[derive(Clone, Default)]
pub(crate) struct FirstGenerations(pub(crate) Vec<u32>);

fn bits_in(slot: u32) -> usize {
    (u32::BITS - slot.leading_zeros()) as usize
}

impl FirstGenerations {
    #[inline]
    pub(super) fn are_all_one(&self) -> bool {
        self.0.is_empty()
    }

    /// The first entity of a slot that is added now.
    #[inline]
    pub(super) fn first_in(&self, slot: u32) -> Entity {
        let raised = self.0.get(bits_in(slot)).and_then(|&generation| NonZeroU32::new(generation));
        Entity::new(slot, raised.unwrap_or(NonZeroU32::MIN))
    }

    /// Notes that the slot whose next entity would be `next` is given back.
    pub(super) fn raise_to(&mut self, next: Entity) {
        let first = get_or_grow(&mut self.0, bits_in(next.slot()));
        *first = next.generation().max(*first);
    }
}
