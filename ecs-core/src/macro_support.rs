//! What the macros' output names. None of it is public API, and any release may change it.

pub use inventory;

pub use crate::builtin::state::in_state;
pub use crate::format::codec::Decoder;
#[cfg(feature = "serde")]
pub use crate::format::tape::bare::BareTape;
pub use crate::identity::abilities::{Abilities, Saving};
pub use crate::identity::bundle::{Sink, Source};
pub use crate::identity::checks::order::{Edge, Node, NodeRef, Ordered};
pub use crate::identity::checks::set::{Both, Empty, Identified, Is, One, Rules, Set};
pub use crate::identity::checks::signature::{Signature, check_family};
pub use crate::identity::checks::term::{Key, Term};
pub use crate::identity::checks::text::{Finding, refuse_if};
pub use crate::identity::checks::type_hash::{Digit, Exact, Generic, hash};
pub use crate::identity::checks::verdict::{
    Accepts, Clash, ExclusionKept, GivenOnce, Lacking, Repeated, RequirementMet,
};
pub use crate::identity::declaration::Declaration;
pub use crate::identity::links::{LinkField, LinkFields, OnDead};
pub use crate::identity::resource::ResourceInfo;
pub use crate::identity::type_cache::IdCell;
pub use crate::probe::{
    AsBundle, AsComponent, AsQueryData, Checked, EventParam, LinkAccess, Needs, Probe, expect_query_data, has_link,
};
pub use crate::save::resources::ResourceRegistration;
pub use crate::schedule::discovery::{Discoverable, discover_set};
pub use crate::template::archetype::{FieldDefault, expect_whole};
pub use crate::template::original::Unwritten;
pub use crate::view::family::derived::{Filter, Part, with_parts};
pub use crate::view::index::IndexOps;
pub use crate::view::links::ops::LinkOps;
pub use crate::view::query::derived::{Derived, Naming};
pub use crate::view::query::fetch::Fetch;
pub use crate::world::event::backlog::EventRegistration;
pub use crate::world::param::injected::Injected;
pub use crate::world::param::row::{Row, RowData};
pub use crate::world::system::description::Description;
pub use crate::world::system::method::{Hook, Hooks, Method};

/// A glob import of this is never called unused, so the macros need no `allow` that a user forbids.
pub mod fallback {
    pub use crate::probe::Fallback as _;
}

/// Adds an instance of a generic component to the [`Registry`](crate::Registry), so that it can be
/// found by name, copied and saved. Typed calls work without it.
///
/// ```
/// # use ecs_core::prelude::*;
/// #[derive(Component)]
/// struct Handle<T: Send + Sync + 'static>(T);
///
/// register_component!(Handle<u32>);
///
/// assert!(Registry::global().get("Handle<u32>").is_ok());
/// ```
#[macro_export]
macro_rules! register_component {
    ($($Component:ty),+ $(,)?) => {$(
        $crate::__private::inventory::submit! {{
            use $crate::__private::fallback::*;
            $crate::Registration::new::<$Component>($crate::__private::Abilities {
                clone: $crate::__private::Probe::<$Component>::CLONE,
                refill: ::core::option::Option::None,
                debug: $crate::__private::Probe::<$Component>::IS_DEBUG,
                default: $crate::__private::Probe::<$Component>::DEFAULT,
                encode: $crate::__private::Probe::<$Component>::ENCODE,
                decode: $crate::__private::Probe::<$Component>::DECODE,
            })
        }}
    )+};
}

/// Lets snapshots and saves hold an instance of a generic resource. Typed calls work without it.
///
/// ```
/// # use ecs_core::prelude::*;
/// #[derive(Resource, Clone)]
/// struct Best<T>(T);
///
/// register_resource!(Best<u32>);
///
/// let mut world = World::new();
/// world.insert_resource(Best(7_u32));
/// assert!(world.snapshot().is_ok());
/// ```
#[macro_export]
macro_rules! register_resource {
    ($($Resource:ty),+ $(,)?) => {$(
        $crate::__private::inventory::submit! {{
            use $crate::__private::fallback::*;
            $crate::__private::ResourceRegistration::new::<$Resource>(
                $crate::__private::Abilities {
                    clone: ::core::option::Option::None,
                    refill: $crate::__private::Probe::<$Resource>::REFILL,
                    debug: false,
                    default: ::core::option::Option::None,
                    encode: $crate::__private::Probe::<$Resource>::ENCODE,
                    decode: $crate::__private::Probe::<$Resource>::DECODE,
                },
                $crate::__private::Probe::<$Resource>::PUT_NEXT,
            )
        }}
    )+};
}

/// Lets snapshots hold unread instances of a generic event. Sending and reading work without it.
///
/// ```
/// # use ecs_core::prelude::*;
/// #[derive(Event, Clone)]
/// struct Found<T>(T);
///
/// register_event!(Found<u32>);
///
/// let mut world = World::new();
/// world.send(Found(7_u32));
/// assert!(world.snapshot().is_ok());
/// ```
#[macro_export]
macro_rules! register_event {
    ($($Event:ty),+ $(,)?) => {$(
        $crate::__private::inventory::submit! {{
            use $crate::__private::fallback::*;
            $crate::__private::EventRegistration {
                kind: ::core::any::TypeId::of::<$Event>(),
                refill: $crate::__private::Probe::<$Event>::REFILL,
            }
        }}
    )+};
}
