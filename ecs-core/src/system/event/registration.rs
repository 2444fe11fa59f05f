//! Event types by name and by number, with the ways to copy and to save each.
//!
//! The derive registers each event type that is not generic.

use std::sync::OnceLock;

use super::definition::Event;
use super::queue::EventType;
use crate::component::codec::{Decoder, Encoder};
use crate::component::name_table::{NameTable, NamedType};
use crate::component::optional_traits::OptionalTraits;
use crate::component::type_names::TypeNames;
use crate::error::kinds::{Error, MissingTraits};
use crate::util::erased::CloneToVec;

/// What `#[derive(Event)]` leaves for snapshots and saves to find.
pub struct EventRegistration {
    pub(crate) event: &'static EventType,
    pub(crate) traits: OptionalTraits,
}

inventory::collect!(EventRegistration);

impl EventRegistration {
    /// That of `E`, with its `Clone`, `Serialize` and `Deserialize`.
    pub const fn new<E: Event>(
        clone_to_vec: Option<CloneToVec>,
        encode: Option<Encoder>,
        decode: Option<Decoder>,
    ) -> Self {
        let traits = OptionalTraits { clone: None, clone_to_vec, debug: false, default: None, encode, decode };
        Self { event: EventType::of::<E>(), traits }
    }

    pub(crate) fn all() -> &'static NameTable<Self> {
        static ALL: OnceLock<NameTable<EventRegistration>> = OnceLock::new();
        ALL.get_or_init(|| NameTable::new(inventory::iter::<Self>().collect()))
    }
}

impl NamedType for EventRegistration {
    fn number(&self) -> usize {
        (self.event.info)().number
    }

    fn names(&self) -> &'static TypeNames {
        &(self.event.info)().names
    }
}

impl EventType {
    pub(crate) fn name(&self) -> &'static str {
        &(self.info)().names.short
    }

    /// An instance of a generic type has one only if it was registered by hand.
    pub(crate) fn registration(&self) -> Option<&'static EventRegistration> {
        EventRegistration::all().numbered((self.info)().number)
    }

    /// How to clone events of this type, or why there is no way.
    pub(super) fn clone_to_vec(&self) -> Result<CloneToVec, Error> {
        let registration = self.registration().ok_or(Error::NotRegistered { name: self.name(), kind: "event" })?;
        registration.traits.clone_to_vec.ok_or(Error::missing_traits(self.name(), MissingTraits::CLONE))
    }
}
