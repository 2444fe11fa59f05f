//! What the macros' output names. Only the three `register_*!` macros are public API; any release may change the rest.

mod expect;
mod lint;
mod probe;
mod shapes;

pub use ecs_derive::followed_by;
pub use inventory;

pub use self::expect::{
    BorrowInFilter, BorrowedEntity, BorrowedParam, FilterAsData, FilterAsParam, Hint, IsEventParam, IsParam, Refusal,
};
pub use self::lint::ReaderInLoop;
pub use self::probe::{
    AsBundle, AsComponent, AsParam, AsQueryData, Checked, FieldFrom, LinkAccess, Passed, Probe, has_link, register,
    register_with_serde,
};
pub use self::shapes::{InArray, InBox, InList, InMap, InOption, InSet, InTuple, Spelled};
pub use crate::builtin::state::in_state;
pub use crate::check::message::{Finding, refuse_if};
pub use crate::check::order::{Edge, Node, NodeRef, Ordered};
pub use crate::check::signature::{Signature, check_family};
pub use crate::check::stages::{BUILT_IN_STAGES, StageNode, StageRef, check_stage};
pub use crate::check::term::Term;
pub use crate::component::bundle::{Parts, Single, Sink, ValueSource};
pub use crate::component::codec::Decoder;
pub use crate::component::declaration::{ComponentDescriptor, ComponentIdCell, Declaration};
pub use crate::component::link_fields::{LinkField, LinkFields, OnDead};
pub use crate::component::optional_traits::{OptionalTraits, SaveOptions};
pub use crate::component::resource::ResourceInfo;
pub use crate::component::traits::{Coerce, Implementation};
pub use crate::component::type_names::WrittenType;
pub use crate::component::type_set::key::{Key, hash_here};
pub use crate::component::type_set::set::{Both, Empty, Identified, Is, NoRules, Rules, Set};
pub use crate::component::type_set::type_hash::{Exact, Generic, Hashed};
pub use crate::component::type_set::verdict::{
    Accepts, Clash, ExclusionKept, GivenOnce, Lacking, Repeated, RequirementMet,
};
pub use crate::derived::family::named::{DocumentedFamily, Filter, Part, with_parts};
pub use crate::derived::index::IndexOps;
pub use crate::derived::links::ops::LinkOps;
pub use crate::persist::resources::ResourceRegistration;
pub use crate::query::fetch::Fetch;
pub use crate::query::wrappers::{DerivedFetch, NamedFields};
pub use crate::schedule::discovery::{Discoverable, discover_set};
pub use crate::system::event::definition::Bubbling;
pub use crate::system::event::registration::EventRegistration;
pub use crate::system::function::condition::{Condition, IntoCondition};
pub use crate::system::function::declared::{EventParam, Parallel};
pub use crate::system::function::description::Description;
pub use crate::system::function::descriptor::{Descriptor, descriptor, signature};
pub use crate::system::function::list::signature_of;
pub use crate::system::function::method::Method;
pub use crate::system::observer::targeted::{TargetedMethod, TargetedParam};
pub use crate::system::param::fields::{AnyLifetime, Derived, DerivedParam, ParamFields};
pub use crate::system::param::row::{Injected, Row, RowData};
pub use crate::system::param::source::ParamSource;
pub use crate::template::archetype::{FieldDefault, expect_whole};
pub use crate::template::value::SkippedFields;
pub use crate::util::type_cache::IdCell;
pub use crate::world::hooks::{Hook, Hooks};

/// Implemented for `()`, so that the compiler counts the system `S` as used, with no `allow` that a crate might forbid.
pub trait Mentioned<S> {
    /// It is never called.
    fn mention(system: S);
}

/// What most macros import. They use a glob, which is never called unused. A probe needs its traits to be in scope.
pub mod names {
    pub use std::option::Option as __Option;

    pub use super::expect::Refusal as _;
    pub use super::probe::Fallback as _;
    pub use super::{Key as __Key, Probe as __Probe};
    pub use crate::Registration as __Registration;
}

/// What `#[derive(Component)]` imports. A game has hundreds of components, and a short name takes the compiler less
/// time than a path does. Each name that is imported takes time too, so these are just the ones that all of them use.
pub mod component_names {
    pub use super::probe::Fallback as _;
    pub use super::{
        ComponentDescriptor as __Descriptor, ComponentIdCell as __IdCell, Hashed as __Hashed,
        Identified as __Identified, Key as __Key, LinkFields as __LinkFields, NoRules as __NoRules, Probe as __Probe,
        Single as __Single, register as __register,
    };
    pub use crate::{Bundle as __Bundle, ComponentInfo as __Info, Mutable as __Mutable};
}

/// The same for `#[system]` and `#[observer]`.
pub mod system_names {
    pub use std::option::Option as __Option;

    pub use super::expect::Refusal as _;
    pub use super::{
        Descriptor as __Descriptor, Discoverable as __Discoverable, Probe as __Probe, descriptor as __descriptor,
        signature_of as __signature_of,
    };
    pub use crate::{System as __System, Systems as __Systems};
}

/// Records how a `register_*!` macro's type is spelled, which becomes its name.
#[doc(hidden)]
#[macro_export]
macro_rules! __register_spelling {
    ($Type:ty) => {
        $crate::__private::inventory::submit! {
            $crate::__private::WrittenType {
                kind: ::core::any::TypeId::of::<$Type>(),
                text: ::core::stringify!($Type),
                module: ::core::module_path!(),
            }
        }
    };
}

/// Adds an instance of a generic component to the [`Registry`](crate::Registry), so that it can be
/// found by name, copied and saved. Typed calls work without it. Its name is the type as it is written here, without
/// module paths.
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
        $crate::__register_spelling!($Component);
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
    (@derived $Resource:ty) => {
        $crate::__private::inventory::submit! {{
            use $crate::__private::names::*;
            $crate::__private::ResourceRegistration::new::<$Resource>(
                $crate::__private::OptionalTraits {
                    clone: ::core::option::Option::None,
                    clone_to_vec: __Probe::<$Resource>::CLONE_TO_VEC,
                    debug: false,
                    default: __Probe::<$Resource>::DEFAULT,
                    encode: __Probe::<$Resource>::ENCODE,
                    decode: __Probe::<$Resource>::DECODE,
                },
                __Probe::<$Resource>::PUT_NEXT,
            )
        }}
    };
    ($($Resource:ty),+ $(,)?) => {$(
        $crate::__register_spelling!($Resource);
        $crate::register_resource!(@derived $Resource);
    )+};
}

/// Lets snapshots and saves hold unread instances of a generic event. Sending and reading work without it.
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
    (@derived $Event:ty) => {
        $crate::__private::inventory::submit! {{
            use $crate::__private::names::*;
            $crate::__private::EventRegistration::new::<$Event>(
                __Probe::<$Event>::CLONE_TO_VEC,
                __Probe::<$Event>::ENCODE,
                __Probe::<$Event>::DECODE,
            )
        }}
    };
    ($($Event:ty),+ $(,)?) => {$(
        $crate::__register_spelling!($Event);
        $crate::register_event!(@derived $Event);
    )+};
}
