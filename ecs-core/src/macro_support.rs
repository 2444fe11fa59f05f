//! What the macros' output names. None of it is public API, and any release may change it.

pub use inventory;

pub use crate::builtin::state::in_state;
pub use crate::format::codec::Decoder;
#[cfg(feature = "serde")]
pub use crate::format::tape::bare::BareTape;
pub use crate::identity::abilities::{Abilities, Saving};
pub use crate::identity::bundle::{Parts, Single, Sink, Source};
pub use crate::identity::checks::order::{Edge, Node, NodeRef, Ordered};
pub use crate::identity::checks::set::{Both, Empty, Identified, Is, NoRules, Rules, Set};
pub use crate::identity::checks::signature::{Signature, check_family};
pub use crate::identity::checks::term::{Key, Term};
pub use crate::identity::checks::text::{Finding, refuse_if};
pub use crate::identity::checks::type_hash::{Exact, Generic, Hashed, hash_here};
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

/// What the macros import, by a glob, which is never called unused. These are the names that they write for
/// every component and system, where full paths would add much to the user's build.
pub mod names {
    pub use std::option::Option as __Option;
    pub use std::vec::Vec as __Vec;

    pub use super::{
        Declaration as __Declaration, Description as __Description, Discoverable as __Discoverable, Exact as __Exact,
        Hashed as __Hashed, IdCell as __IdCell, Identified as __Identified, Key as __Key, LinkFields as __LinkFields,
        Needs as __Needs, NoRules as __NoRules, Ordered as __Ordered, Probe as __Probe, Signature as __Signature,
        Single as __Single, hash_here as __hash_here, refuse_if as __refuse_if,
    };
    pub use crate::probe::Fallback as _;
    pub use crate::{ComponentInfo as __ComponentInfo, Registration as __Registration};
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
            use $crate::__private::names::*;
            __Registration::new::<$Component>(
                __Probe::<$Component>::CLONE,
                __Probe::<$Component>::IS_DEBUG,
                __Probe::<$Component>::DEFAULT,
                __Probe::<$Component>::ENCODE,
                __Probe::<$Component>::DECODE,
            )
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
            use $crate::__private::names::*;
            $crate::__private::ResourceRegistration::new::<$Resource>(
                $crate::__private::Abilities {
                    clone: ::core::option::Option::None,
                    refill: __Probe::<$Resource>::REFILL,
                    debug: false,
                    default: ::core::option::Option::None,
                    encode: __Probe::<$Resource>::ENCODE,
                    decode: __Probe::<$Resource>::DECODE,
                },
                __Probe::<$Resource>::PUT_NEXT,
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
            use $crate::__private::names::*;
            $crate::__private::EventRegistration {
                kind: ::core::any::TypeId::of::<$Event>(),
                refill: __Probe::<$Event>::REFILL,
            }
        }}
    )+};
}
