//! The keys at the top of a text save. They are part of the format, and never change.

use crate::component::codec::{Codec, Decoder, Encoder};
use crate::persist::header::Header;

pub(super) const VERSION_KEY: &str = "ecs_core_save";
pub(super) const RESOURCES_KEY: &str = "resources";
pub(super) const NEXT_STATES_KEY: &str = "next_states";
pub(super) const ENTITIES_KEY: &str = "entities";
pub(super) const EVENTS_KEY: &str = "events";
/// Its value is the [`Header`].
pub(super) const HEADER_KEY: &str = "ledger";

/// In the order in which they are written.
pub(super) const KEYS: [&str; 6] = [VERSION_KEY, RESOURCES_KEY, NEXT_STATES_KEY, ENTITIES_KEY, EVENTS_KEY, HEADER_KEY];

pub(super) const HEADER_CODEC: Codec =
    Codec { encoder: Encoder::of::<Header>(), decoder: Decoder::of::<Header, Header>(), same_variant: None };
