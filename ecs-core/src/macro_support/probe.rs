//! Lets the macros ask whether a type has a trait, without failing if it has not.
//!
//! `Probe::<T>::NAME` is the inherent item where its impl's bound holds, and otherwise the item of
//! the same name in [`Fallback`]. The macros use that to find optional traits, and to carry on with
//! a stand-in after reporting a mistake, so that it is not reported again.

use std::fmt::Debug;
use std::marker::PhantomData;

use crate::builtin::state::State;
use crate::component::bundle::{Bundle, SetOf};
use crate::component::codec::{Decoder, Encoder};
use crate::component::declaration::Show;
use crate::component::info::Component;
use crate::component::link_fields::LinkField;
use crate::component::registry::Registration;
use crate::component::type_set::key::hash;
use crate::component::type_set::set::{Identified, One, Unknown};
use crate::entity::id::Entity;
use crate::entity::links::EntityLinks;
use crate::persist::resources::{Put, put_next};
use crate::query::fetch::QueryData;
use crate::system::param::own::StandIn;
use crate::system::param::source::{ParamSource, SystemParam};
use crate::util::const_for::const_for;
use crate::util::erased::{CloneToVec, Cloner, ErasedVec, clone_to_vec};

/// Asks about `T`.
pub struct Probe<T: ?Sized>(PhantomData<T>);

macro_rules! probes {
    ($($(#[$cfg:meta])* $NAME:ident: $Trait:path;)*) => {
        /// The answers for a type that lacks the trait.
        pub trait Fallback<T: ?Sized> {
            $(
                #[doc = concat!("Whether `T` implements `", stringify!($Trait), "`.")]
                const $NAME: bool = false;
            )*

            /// Prints a value of the component.
            const SHOW: Show = None;

            /// For the field of `OptionalTraits` that has this name.
            const CLONE: Option<Cloner> = None;
            /// Likewise.
            const CLONE_TO_VEC: Option<CloneToVec> = None;
            /// Likewise.
            const DEFAULT: Option<fn(&mut ErasedVec)> = None;
            /// Likewise.
            const ENCODE: Option<Encoder> = None;
            /// Likewise.
            const DECODE: Option<Decoder> = None;

            /// Whether the parameter is, or has, per-entity data.
            const IS_PER_ENTITY: bool = false;
            /// Whether the parameter is, or has, an `EventReader`.
            const HAS_CURSOR: bool = false;

            /// Makes a state the next.
            const PUT_NEXT: Option<Put> = None;
        }

        $(
            $(#[$cfg])*
            impl<T: $Trait> Probe<T> {
                /// It does.
                pub const $NAME: bool = true;
            }
        )*
    };
}

probes! {
    IS_COMPONENT: Identified;
    IS_BUNDLE: Bundle;
    IS_QUERY_DATA: QueryData;
    IS_PARAM: SystemParam;
    IS_LINKS: EntityLinks;
    IS_DEBUG: Debug;
    IS_THREAD_SAFE: ThreadSafe;
}

/// `Send + Sync`, as one trait.
pub trait ThreadSafe {}

impl<T: Send + Sync> ThreadSafe for T {}

impl<T: ?Sized> Fallback<T> for Probe<T> {}

impl<T: SystemParam> Probe<T> {
    /// See [`Fallback::IS_PER_ENTITY`].
    pub const IS_PER_ENTITY: bool = T::Source::NEED.row().is_some();
    /// See [`Fallback::HAS_CURSOR`].
    pub const HAS_CURSOR: bool = T::Source::NEED.has_cursor();
}

impl<T: Component + Debug> Probe<T> {
    /// See [`Fallback::SHOW`].
    pub const SHOW: Show = Some(|value| format!("{:?}", value.typed::<T>()[0]));
}

/// The registration of a derived component, without serde's traits.
pub const fn register<T: Component>(clone: Option<Cloner>, default: Option<fn(&mut ErasedVec)>) -> Registration {
    register_with_serde::<T>(clone, default, None, None)
}

/// The same with them.
pub const fn register_with_serde<T: Component>(
    clone: Option<Cloner>,
    default: Option<fn(&mut ErasedVec)>,
    encode: Option<Encoder>,
    decode: Option<Decoder>,
) -> Registration {
    Registration::new::<T>(clone, T::COMPONENT_DESCRIPTOR.show.is_some(), default, encode, decode)
}

macro_rules! traits {
    ($($(#[$cfg:meta])* $NAME:ident: $Trait:path => $Function:ty = $function:expr;)*) => {$(
        $(#[$cfg])*
        impl<T: $Trait + Send + Sync + 'static> Probe<T> {
            /// It has the trait.
            pub const $NAME: Option<$Function> = Some($function);
        }
    )*};
}

traits! {
    CLONE: Clone => Cloner = Cloner::of::<T>();
    CLONE_TO_VEC: Clone => CloneToVec = clone_to_vec::<T>;
    PUT_NEXT: State => Put = put_next::<T>;
    DEFAULT: Default => fn(&mut ErasedVec) = |values| values.typed().push(T::default());
    #[cfg(feature = "serde")]
    ENCODE: serde::Serialize => Encoder = Encoder::of::<T>();
    #[cfg(feature = "serde")]
    DECODE: serde::de::DeserializeOwned => Decoder = Decoder::of::<T, T>();
}

pub(super) const NEVER_CALLED: &str = "the macros use only the type of this function";

/// `T`, with the answer to whether it is what it should be.
pub struct Checked<T, const OK: bool>(PhantomData<T>);

macro_rules! or_stand_in {
    ($Trait:ident, T: $Bound:ident => $Real:ty, $StandIn:ty) => {
        /// Something about a checked type, or a stand-in for it if the type failed the check.
        pub trait $Trait {
            /// The one or the other.
            type Type;
        }

        impl<T: $Bound> $Trait for Checked<T, true> {
            type Type = $Real;
        }

        impl<T> $Trait for Checked<T, false> {
            type Type = $StandIn;
        }
    };
}
or_stand_in!(Passed, T: Sized => T, ());
or_stand_in!(AsComponent, T: Identified => One<T>, Unknown);
or_stand_in!(AsBundle, T: Bundle => SetOf<T>, Unknown);
or_stand_in!(AsQueryData, T: QueryData => T::Fetch, ());
or_stand_in!(AsParam, T: SystemParam => T::Source, StandIn<T>);

/// The type of a field of a struct that derives `QueryData`, for which a query gives an `Item`.
#[diagnostic::on_unimplemented(
    message = "a query gives `{Item}` for this field, not `{Self}`: write out the type, with no alias round a `Has`",
    label = "cannot be made from the query's item"
)]
pub trait FieldFrom<Item> {
    /// Makes the field.
    fn from_item(item: Item) -> Self;
}

#[diagnostic::do_not_recommend]
impl<Item, Field: From<Item>> FieldFrom<Item> for Field {
    #[inline(always)]
    fn from_item(item: Item) -> Self {
        item.into()
    }
}

impl<T> Checked<T, true> {
    /// Makes a field of a derived struct from its item.
    #[inline(always)]
    pub fn field<Item, Field: FieldFrom<Item>>(item: Item) -> Field {
        Field::from_item(item)
    }

    /// Passes on an item that is to be taken apart.
    #[inline(always)]
    pub fn item<Item>(item: Item) -> Item {
        item
    }
}

impl<T> Checked<T, false> {
    /// Stands in for that.
    pub fn field<Item, Field>(_: Item) -> Field {
        unreachable!("{NEVER_CALLED}")
    }

    /// Stands in for that.
    pub fn item<Item, Any>(item: Item) -> Any {
        Self::field(item)
    }
}

/// The links of a checked field. One that cannot hold links has none.
pub trait LinkAccess<T> {
    /// As in [`EntityLinks`].
    const SINGLE: bool = false;
    /// As in [`EntityLinks`].
    const CLEARABLE: bool = true;
    /// As in [`EntityLinks`].
    const KEYED: bool = false;
    /// Whether the field has that trait.
    const HOLDS_LINKS: bool = false;

    /// As in [`EntityLinks`].
    fn for_each_link(_field: &T, _visit: &mut dyn FnMut(Entity)) {}

    /// As in [`EntityLinks`].
    fn remove_entity_key(_field: &mut T, _key: Entity) {}

    /// As in [`EntityLinks`].
    fn update_links(_field: &mut T, _update: &mut dyn FnMut(Entity) -> Option<Entity>) -> bool {
        true
    }
}

impl<T> LinkAccess<T> for Checked<T, false> {}

impl<T: EntityLinks> LinkAccess<T> for Checked<T, true> {
    const SINGLE: bool = T::SINGLE;
    const CLEARABLE: bool = T::CLEARABLE;
    const KEYED: bool = T::KEYED_BY_ENTITY;
    const HOLDS_LINKS: bool = true;

    #[inline(always)]
    fn remove_entity_key(field: &mut T, key: Entity) {
        field.remove_entity_key(key);
    }

    #[inline(always)]
    fn for_each_link(field: &T, visit: &mut dyn FnMut(Entity)) {
        field.for_each_link(visit);
    }

    #[inline(always)]
    fn update_links(field: &mut T, update: &mut dyn FnMut(Entity) -> Option<Entity>) -> bool {
        field.update_links(update)
    }
}

/// Whether one of `links` has this name.
pub const fn has_link(links: &[LinkField], name: &str) -> bool {
    const_for!(link in links => {
        if hash(link.name) == hash(name) {
            return true;
        }
    });
    false
}
