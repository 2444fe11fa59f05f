//! Lets the macros ask whether a type has a trait, without failing if it has not.
//!
//! `Probe::<T>::NAME` is the inherent item where its impl's bound holds, and otherwise the item of
//! the same name in [`Fallback`]. The macros use that to find optional traits, and to carry on with
//! a stand-in after reporting a mistake, so that it is not reported again.
#![allow(unsafe_code)]

use std::fmt::Debug;
use std::marker::PhantomData;

use crate::identity::bundle::Bundle;
use crate::identity::checks::set::{Identified, One, Unknown};
use crate::identity::checks::term::Need;
use crate::identity::error::Error;
use crate::view::query::data::{QueryData, Sealed};
use crate::view::query::filter::QueryFilter;
use crate::world::param::source::{At, Context, Source, SystemParam};
use crate::world::state::World;

/// Asks about `T`.
pub struct Probe<T>(PhantomData<T>);

macro_rules! probes {
    ($($(#[$cfg:meta])* $NAME:ident: $Trait:path;)*) => {
        /// The answers for a type that lacks the trait.
        pub trait Fallback<T> {
            $(
                #[doc = concat!("Whether `T` implements `", stringify!($Trait), "`.")]
                const $NAME: bool = false;
            )*

            /// Has the type of the parameter's source. It is never called.
            fn source() -> StandIn<T> {
                StandIn(PhantomData)
            }

            /// Has the type of the filter. It is never called.
            fn filter() {}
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
    IS_CLONE: Clone;
    IS_DEBUG: Debug;
    IS_DEFAULT: Default;
    #[cfg(feature = "serde")]
    IS_SERIALIZE: serde::Serialize;
    #[cfg(feature = "serde")]
    IS_DESERIALIZE: serde::de::DeserializeOwned;
}

impl<T> Fallback<T> for Probe<T> {}

const NEVER_CALLED: &str = "the macros use only the type of this function";

impl<T: SystemParam> Probe<T> {
    /// See [`Fallback::source`].
    pub fn source() -> T::Source {
        unreachable!("{NEVER_CALLED}")
    }
}

impl<T: QueryFilter> Probe<T> {
    /// See [`Fallback::filter`].
    pub fn filter() -> T {
        unreachable!("{NEVER_CALLED}")
    }
}

/// The source of a parameter that has none, in a program that will not compile.
pub struct StandIn<T>(PhantomData<T>);

impl<T> Sealed for StandIn<T> {}

// SAFETY: it never gives an item.
unsafe impl<T> Source for StandIn<T> {
    const NEED: Need = Need::Private;
    type Row = ();
    type State = ();
    type Held<'w> = ();
    type Item<'a> = T;

    fn init(_: &mut World) {}

    unsafe fn hold(_: &(), _: Context<'_>) -> Result<(), Error> {
        Ok(())
    }

    unsafe fn lend(_: &mut (), _: At<()>) -> T {
        unreachable!("{NEVER_CALLED}")
    }
}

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
or_stand_in!(AsComponent, T: Identified => One<T>, Unknown);
or_stand_in!(AsBundle, T: Bundle => T::Set, Unknown);
or_stand_in!(AsQueryData, T: QueryData => T::Fetch, ());

impl<T> Checked<T, true> {
    /// Makes a field of a derived struct from its item.
    #[inline(always)]
    pub fn field<Item, Field: From<Item>>(item: Item) -> Field {
        item.into()
    }
}

impl<T> Checked<T, false> {
    /// Stands in for that.
    pub fn field<Item, Field>(_: Item) -> Field {
        unreachable!("{NEVER_CALLED}")
    }
}

/// The need of the parameter `P`, for `(P,)`. Asked of `&T` itself, the compiler would say that it is
/// not a parameter, when the news is that `T` is not a component.
pub trait Needs {
    /// What it borrows.
    const NEED: Need;
}

impl<P: SystemParam> Needs for (P,) {
    const NEED: Need = P::Source::NEED;
}

/// Fails to compile unless `D` is query data.
#[inline(always)]
pub const fn expect_query_data<D: QueryData>() {}
