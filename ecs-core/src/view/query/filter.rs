//! Conditions that narrow a query without fetching anything.

use std::marker::PhantomData;

use super::data::Sealed;
use crate::base::tuples::for_each_tuple;
use crate::identity::checks::term::{Named, Term};
use crate::identity::component::Component;

/// Narrows a query: [`With`], [`Without`], [`Or`], or a tuple of filters, all of which must hold.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query filter: use `With<T>`, `Without<T>`, `Or<(..)>` or a tuple of them",
    label = "not a filter"
)]
pub trait QueryFilter: Sealed + 'static {
    #[doc(hidden)]
    const TERM: Term<'static>;

    /// This filter and `G`, which for no filter is just `G`.
    #[doc(hidden)]
    type And<G: QueryFilter>: QueryFilter;
}

/// Matches entities that have a `T`.
pub struct With<T>(PhantomData<fn(T) -> T>);

/// Matches entities that have no `T`.
pub struct Without<T>(PhantomData<fn(T) -> T>);

/// Matches entities that pass any filter of a tuple: `Or<(With<Soldier>, With<Alien>)>`.
pub struct Or<Filters>(PhantomData<fn(Filters) -> Filters>);

impl<T> Sealed for With<T> {}
impl<T> Sealed for Without<T> {}
impl<T> Sealed for Or<T> {}

impl<T: Component> QueryFilter for With<T> {
    const TERM: Term<'static> = Term::With(Named::of::<T>());
    type And<G: QueryFilter> = (Self, G);
}

impl<T: Component> QueryFilter for Without<T> {
    const TERM: Term<'static> = Term::Without(Named::of::<T>());
    type And<G: QueryFilter> = (Self, G);
}

#[diagnostic::on_unimplemented(
    message = "`Or` takes a tuple of filters, such as `Or<(With<A>, With<B>)>`, not `{Self}`",
    label = "not a tuple of filters"
)]
pub trait Alternatives: Sealed + 'static {
    const TERMS: &'static [Term<'static>];
}

impl<Filters: Alternatives> QueryFilter for Or<Filters> {
    const TERM: Term<'static> = Term::Any(Filters::TERMS);
    type And<G: QueryFilter> = (Self, G);
}

macro_rules! tuple_and {
    ($G:ident;) => {
        $G
    };
    ($G:ident; $($T:ident)+) => {
        (Self, $G)
    };
}

macro_rules! tuple_filter {
    ($($T:ident $t:ident),*) => {
        impl<$($T: QueryFilter),*> Alternatives for ($($T,)*) {
            const TERMS: &'static [Term<'static>] = &[$($T::TERM),*];
        }

        impl<$($T: QueryFilter),*> QueryFilter for ($($T,)*) {
            const TERM: Term<'static> = Term::All(Self::TERMS);
            type And<G: QueryFilter> = tuple_and!(G; $($T)*);
        }
    };
}
for_each_tuple!(tuple_filter);
