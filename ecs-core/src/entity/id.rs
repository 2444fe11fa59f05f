//! The handle by which everything else names an entity.
//!
//! The slot is in the high 32 bits, and the generation in the low 32. A generation is never zero, which leaves the
//! value zero for `None`.

use std::fmt;
use std::num::{NonZeroU32, NonZeroU64};

/// Names one entity of one [`World`](crate::World).
///
/// It is a slot and a generation. A slot is reused under a new generation, so a handle never comes
/// to name another entity. Handles are 8 bytes, as is `Option<Entity>`, and are ordered by slot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity(NonZeroU64);

impl Entity {
    /// A handle that is never alive in any world.
    pub const DANGLING: Self = Self(NonZeroU64::MAX);

    #[inline]
    pub(crate) const fn new(slot: u32, generation: NonZeroU32) -> Self {
        Self(NonZeroU64::new((slot as u64) << 32 | generation.get() as u64).unwrap())
    }

    /// The first entity to have `slot`.
    #[inline]
    pub(crate) const fn first_in(slot: u32) -> Self {
        Self::new(slot, NonZeroU32::MIN)
    }

    /// The next entity in this slot, unless its generations have run out.
    #[inline]
    pub(crate) fn successor(self) -> Option<Self> {
        NonZeroU32::new(self.generation().wrapping_add(1)).map(|next| Self::new(self.slot(), next))
    }

    /// The slot: a small number that no two living entities share.
    #[inline]
    pub const fn slot(self) -> u32 {
        (self.0.get() >> 32) as u32
    }

    /// How many entities have had this slot, this one included.
    #[inline]
    pub const fn generation(self) -> u32 {
        self.0.get() as u32
    }

    /// The handle as a number, for [`from_bits`](Self::from_bits).
    #[inline]
    pub const fn to_bits(self) -> u64 {
        self.0.get()
    }

    /// The handle that gave `bits`, or `None` if no handle gives them.
    #[inline]
    pub const fn from_bits(bits: u64) -> Option<Self> {
        match NonZeroU32::new(bits as u32) {
            Some(generation) => Some(Self::new((bits >> 32) as u32, generation)),
            None => None,
        }
    }
}

/// Prints the slot and the generation, as `3v1`.
impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::DANGLING => f.pad("DANGLING"),
            _ => f.pad(&format!("{}v{}", self.slot(), self.generation())),
        }
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
