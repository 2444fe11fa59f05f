//! Conditions that narrow a query without fetching anything.
//!
//! A filter is a type that is never instantiated. All that it contributes is a [`Term`], from which the query's plan
//! and its claims are made.

use std::marker::PhantomData;

use crate::check::term::{NamedComponent, Stamp, Term};
use crate::component::info::{Component, Tracked};
use crate::util::sealed::Sealed;
use crate::util::tuples::for_each_tuple;

/// Narrows a query: [`With`], [`Without`], [`Disabled`], [`In`](crate::In), [`Added`], [`Changed`], [`Or`],
/// or a tuple of filters, all of which must hold.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query filter: use `With<T>`, `Without<T>`, `In<F>`, `Changed<T>`, `Or<(..)>` or a tuple of them",
    label = "not a filter"
)]
pub trait QueryFilter: Sealed + 'static {
    #[doc(hidden)]
    const TERM: Term<'static>;

    /// The filter that asks for both this and `G`. For `()`, it is `G` itself.
    #[doc(hidden)]
    type And<G: QueryFilter>: QueryFilter;
}

macro_rules! filters {
    ($($(#[$doc:meta])* $Filter:ident<$T:ident: $Bound:ident> = $term:expr;)*) => {$(
        $(#[$doc])*
        pub struct $Filter<$T>(PhantomData<fn($T) -> $T>);

        impl<$T> Sealed for $Filter<$T> {}

        impl<$T: $Bound> QueryFilter for $Filter<$T> {
            const TERM: Term<'static> = $term;
            type And<G: QueryFilter> = (Self, G);
        }
    )*};
}

filters! {
    /// Matches entities that have a `T` that is enabled.
    With<T: Component> = Term::With(NamedComponent::of::<T>());
    /// Matches entities that have no `T` at all, not even a disabled one.
    Without<T: Component> = Term::Without(NamedComponent::of::<T>());
    /// Matches entities that have a `T` that is disabled.
    Disabled<T: Component> = Term::Disabled(NamedComponent::of::<T>());
    /// Matches entities that got their `T` since the system last ran, or outside a system, since the
    /// last [`World::update`](crate::World::update).
    Added<T: Tracked> = Term::Since(NamedComponent::of::<T>(), Stamp::Added);
    /// Like [`Added`], but also matches a `T` that was replaced or handed out as `&mut T`. A system
    /// does not see its own changes.
    Changed<T: Tracked> = Term::Since(NamedComponent::of::<T>(), Stamp::Changed);

    /// Matches entities that pass any filter of a tuple: `Or<(With<Soldier>, With<Alien>)>`.
    Or<Filters: Alternatives> = Term::Any(Filters::TERMS);
}

/// A tuple of filters, as the argument of [`Or`].
#[diagnostic::on_unimplemented(
    message = "`Or` takes a tuple of filters, such as `Or<(With<A>, With<B>)>`, not `{Self}`",
    label = "not a tuple of filters"
)]
pub trait Alternatives: Sealed + 'static {
    const TERMS: &'static [Term<'static>];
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
