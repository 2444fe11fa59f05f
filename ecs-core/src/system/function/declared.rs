//! Empty values that stand for the types in a function's signature and in its `filter` option.
//!
//! A macro gets each from a probe, and names the type nowhere else. For a wrong type the probe reports the mistake and
//! gives a stand-in, with which the rest compiles. So one mistake gives one error.

use std::marker::PhantomData;

use super::description::{Description, Identity};
use super::ordered::{describe_ordered, order_option};
use super::output::SystemOutput;
use crate::check::term::{NamedLink, Need, Term};
use crate::component::link_fields::LinkField;
use crate::component::single_link::SingleLink;
use crate::query::filter::QueryFilter;
use crate::system::event::definition::{Event, Trigger};
use crate::system::param::own::{EventRef, StandIn};
use crate::system::param::row::Injected;
use crate::system::param::source::{ParamList, ParamSource};
use crate::util::tuples::for_each_tuple;

/// One parameter of a function.
pub trait DeclaredParam: 'static {
    /// What supplies it.
    type Source: ParamSource + 'static;
    /// What the compiler's checks take it to need.
    const NEED: Need = Self::Source::NEED;
    /// The event, if it is an observer's first parameter.
    const TRIGGER: Option<Trigger> = None;
}

/// A parameter that the source `S` supplies.
pub struct Param<S>(pub(crate) PhantomData<S>);

impl<S> Param<S> {
    /// The same, as one that follows `self` in a behaviour's method.
    pub const fn injected(self) -> InjectedParam<S> {
        InjectedParam(PhantomData)
    }

    /// Gives the argument to the function's body. See [`NotAParam::pass`].
    #[inline(always)]
    pub const fn pass<T>(self, argument: T) -> T {
        argument
    }
}

impl<S: ParamSource + 'static> DeclaredParam for Param<S> {
    type Source = S;
}

/// See [`Param::injected`].
pub struct InjectedParam<S>(PhantomData<S>);

impl<S: ParamSource + 'static> DeclaredParam for InjectedParam<S> {
    type Source = Injected<S>;
}

/// Stands in for a `T` that is not a system parameter, or not a reference to an event.
pub struct NotAParam<T: ?Sized>(pub(crate) PhantomData<T>);

impl<T> NotAParam<T> {
    /// As [`Param::injected`].
    pub const fn injected(self) -> Self {
        self
    }

    /// Gives the function's body a value whose type the compiler cannot tell. It has reported an error in that body
    /// already, so it says nothing of what is done with the value, such as a loop over a query that is no query.
    pub fn pass<Unknown>(self, _argument: T) -> Unknown {
        unreachable!("the program has not compiled")
    }
}

impl<T: 'static> DeclaredParam for NotAParam<T> {
    type Source = StandIn<T>;
}

/// The type of an observer's first parameter.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a reference to an event: an observer's first parameter is `&E`, for a built-in event or a `#[derive(Event)]` type",
    label = "not a reference to an event"
)]
pub trait EventParam {
    /// The event.
    type Event: Event;
    /// The link fields that it is about.
    const LINKS: &'static [LinkField] = Self::Event::LINKS;
}

impl<E: Event> EventParam for &E {
    type Event = E;
}

/// An observer's first parameter, for the event `E`.
pub struct Observed<E>(pub(crate) PhantomData<E>);

impl<E: Event> DeclaredParam for Observed<E> {
    type Source = EventRef<E>;
    const TRIGGER: Option<Trigger> = Some(Trigger::of::<E>());
}

/// A tuple of all the parameters of a function.
pub trait DeclaredParams {
    /// The source of each.
    type Sources: ParamList + 'static;
    /// The need of each, for the compiler's checks.
    const NEEDS: &'static [Need];
    /// That of the first.
    const TRIGGER: Option<Trigger>;
}

macro_rules! first_trigger {
    () => {
        None
    };
    ($First:ident $($Rest:ident)*) => {
        $First::TRIGGER
    };
}

macro_rules! declared_params {
    ($($T:ident $t:ident),*) => {
        impl<$($T: DeclaredParam),*> DeclaredParams for ($($T,)*) {
            type Sources = ($($T::Source,)*);
            const NEEDS: &'static [Need] = &[$($T::NEED),*];
            const TRIGGER: Option<Trigger> = first_trigger!($($T)*);
        }
    };
}
for_each_tuple!(declared_params);

/// The options that a system's loop is compiled for: `()`, a [`WithFilter`], or [`Parallel`] or [`AlongLink`] of either.
pub trait LoopOptions {
    /// The `filter` option, or `()`.
    type Filter: QueryFilter;
    /// Its term, if there is one.
    const FILTER: Option<&'static Term<'static>>;
    /// The `parallel` option.
    const PARALLEL: bool = false;
    /// The `down` or `up` option.
    const ORDER: Option<(&'static str, &'static NamedLink)> = None;

    /// [`Description::new`], with these options.
    fn describe<P: ParamList + 'static, R: SystemOutput + 'static>(
        identity: Identity,
        param_names: &'static [&'static str],
        call: impl Fn(P::Item<'_>) -> R + Send + Sync + 'static,
    ) -> Description {
        Description::new::<false, P, Self::Filter, R>(identity, param_names, call)
    }
}

impl LoopOptions for () {
    type Filter = ();
    const FILTER: Option<&'static Term<'static>> = None;
}

/// The option `filter = F`.
pub struct WithFilter<F>(pub(crate) PhantomData<F>);

impl<F: QueryFilter> LoopOptions for WithFilter<F> {
    type Filter = F;
    const FILTER: Option<&'static Term<'static>> = Some(&F::TERM);
}

/// The options `L`, and `parallel`.
pub struct Parallel<L>(pub L);

impl<L: LoopOptions> LoopOptions for Parallel<L> {
    type Filter = L::Filter;
    const FILTER: Option<&'static Term<'static>> = L::FILTER;
    const PARALLEL: bool = true;

    fn describe<P: ParamList + 'static, R: SystemOutput + 'static>(
        identity: Identity,
        param_names: &'static [&'static str],
        call: impl Fn(P::Item<'_>) -> R + Send + Sync + 'static,
    ) -> Description {
        Description::new::<true, P, L::Filter, R>(identity, param_names, call)
    }
}

/// The options `O`, and `down = L`, or with `UP`, `up = L`.
pub struct AlongLink<O, L, const UP: bool>(pub(crate) O, pub(crate) PhantomData<L>);

impl<O: LoopOptions, L: SingleLink, const UP: bool> LoopOptions for AlongLink<O, L, UP> {
    type Filter = O::Filter;
    const FILTER: Option<&'static Term<'static>> = O::FILTER;
    const ORDER: Option<(&'static str, &'static NamedLink)> = Some(order_option::<L, UP>());

    fn describe<P: ParamList + 'static, R: SystemOutput + 'static>(
        identity: Identity,
        param_names: &'static [&'static str],
        call: impl Fn(P::Item<'_>) -> R + Send + Sync + 'static,
    ) -> Description {
        describe_ordered::<L, UP, P, O::Filter, R>(identity, param_names, call)
    }
}
