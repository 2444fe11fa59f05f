//! The probes that refuse a type which lacks a trait, and the messages for the commonest such mistakes.
//!
//! As in `probe`, the inherent function is chosen where the type has the trait. Otherwise the one in [`Refusal`] is,
//! whose `where` clause then fails and names the cause. Its result is a stand-in, so nothing else fails.
//!
//! Where a type is spelled like a known mistake, such as `&Entity`, the macros call a `suspect_` function with a
//! [`Hint`]. The spelling only chooses the words. Whether there is an error still depends on the real type.

use std::marker::PhantomData;

use super::probe::{NEVER_CALLED, Probe};
use crate::component::single_link::SingleLink;
use crate::query::fetch::QueryData;
use crate::query::filter::QueryFilter;
use crate::system::function::declared::{AlongLink, EventParam, NotAParam, Observed, Param, WithFilter};
use crate::system::function::output::SystemOutput;
use crate::system::param::own::StandIn;
use crate::system::param::source::SystemParam;

/// What [`Probe`] does for a type that is not what it should be.
#[rustfmt::skip]
pub trait Refusal<T> {
    /// Stands for a system parameter.
    fn param() -> NotAParam<T> where (T,): IsParam { NotAParam(PhantomData) }
    /// The same, with the message of `H`.
    fn suspect_param<H: Hint>() -> NotAParam<T> { NotAParam(PhantomData) }
    /// Has the type of the parameter's source, and refuses nothing. It is never called.
    fn source() -> StandIn<T> { StandIn(PhantomData) }
    /// Stands for an observer's first parameter.
    fn event_param() -> NotAParam<T> where (T,): IsEventParam { NotAParam(PhantomData) }
    /// Stands for a `filter` option.
    fn filter() where T: QueryFilter {}
    /// The same, with the message of `H`.
    fn suspect_filter<H: Hint>() {}
    /// Stands for the link of a `down` or an `up` option.
    fn link() -> NotALink where T: SingleLink { NotALink }
    /// Accepts a field of a struct that derives `QueryData`.
    fn query_data() where (T,): QueryData {}
    /// The same, with the message of `H`.
    fn suspect_query_data<H: Hint>() {}
    /// Has a method that passes on what a system returns.
    fn output() -> NotAnOutput where T: SystemOutput { NotAnOutput }
}

impl<T> Refusal<T> for Probe<T> {}

/// Holds for `(P,)` if `P` is a parameter. Asked of `&T` itself, the compiler would say that it is not a parameter,
/// when the news is that `T` is not a component.
pub trait IsParam {}

impl<P: SystemParam> IsParam for (P,) {}

/// The same for an observer's first parameter.
pub trait IsEventParam {}

impl<P: EventParam> IsEventParam for (P,) {}

/// Takes what a system returns.
pub struct Output;

impl Output {
    /// Gives it back.
    #[inline(always)]
    pub fn pass<T>(self, output: T) -> T {
        output
    }
}

/// Takes what a system cannot return.
pub struct NotAnOutput;

impl NotAnOutput {
    /// Gives what it can return.
    pub fn pass<T>(self, _output: T) {}
}

impl<T: SystemParam> Probe<T> {
    /// See [`Refusal::param`].
    #[inline(always)]
    pub const fn param() -> Param<T::Source> {
        Param(PhantomData)
    }

    /// See [`Refusal::suspect_param`].
    #[inline(always)]
    pub const fn suspect_param<H>() -> Param<T::Source> {
        Param(PhantomData)
    }

    /// See [`Refusal::source`].
    pub fn source() -> T::Source {
        unreachable!("{NEVER_CALLED}")
    }
}

impl<T: EventParam> Probe<T> {
    /// See [`Refusal::event_param`].
    pub const fn event_param() -> Observed<T::Event> {
        Observed(PhantomData)
    }
}

impl<T: QueryFilter> Probe<T> {
    /// See [`Refusal::filter`].
    pub const fn filter() -> WithFilter<T> {
        WithFilter(PhantomData)
    }

    /// See [`Refusal::suspect_filter`].
    pub const fn suspect_filter<H>() -> WithFilter<T> {
        WithFilter(PhantomData)
    }
}

impl<T: QueryData> Probe<T> {
    /// See [`Refusal::query_data`].
    #[inline(always)]
    pub fn query_data() {}

    /// See [`Refusal::suspect_query_data`].
    #[inline(always)]
    pub fn suspect_query_data<H>() {}
}

impl<T: SingleLink> Probe<T> {
    /// See [`Refusal::link`].
    pub const fn link() -> Link<T> {
        Link(PhantomData)
    }
}

/// Stands for a link.
pub struct Link<L>(PhantomData<L>);

impl<L> Link<L> {
    /// Adds `down` or `up` to a loop's other options.
    pub const fn order<const UP: bool, O>(self, options: O) -> AlongLink<O, L, UP> {
        AlongLink(options, PhantomData)
    }
}

/// Stands for a type that is not a link.
pub struct NotALink;

impl NotALink {
    /// Adds nothing.
    pub const fn order<const UP: bool, O>(self, options: O) -> O {
        options
    }
}

impl<T: SystemOutput> Probe<T> {
    /// See [`Refusal::output`].
    #[inline(always)]
    pub fn output() -> Output {
        Output
    }
}

/// A known mistake. It never holds: each impl asks for a trait that carries the message, and that nothing implements.
pub trait Hint {}

macro_rules! hints {
    ($($Hint:ident, $Carrier:ident: $message:literal, $label:literal;)*) => {$(
        #[doc = $message]
        pub struct $Hint<Part>(PhantomData<Part>);

        impl<Part: $Carrier> Hint for $Hint<Part> {}

        /// Carries that message.
        #[diagnostic::on_unimplemented(message = $message, label = $label)]
        pub trait $Carrier {}
    )*};
}

hints! {
    BorrowedEntity, EntityIsByValue:
        "an entity's id is not a component: take `Entity` by value, without `&`", "borrows `Entity`";
    BorrowedParam, ParamIsByValue:
        "`{Self}` is taken by value: remove the `&`, and put any `mut` before the name, as in `mut commands: Commands`",
        "is behind a reference";
    FilterAsParam, FilterIsAnOption:
        "`{Self}` is a filter, not a parameter: move it to `#[system(filter = ..)]`, or to the second argument of a `Query`",
        "a filter gives no value";
    FilterAsData, FilterIsAnArgument:
        "`{Self}` is a filter, not query data: move it to the query's second argument, as in `Query<&Position, With<Player>>`",
        "has a filter among its data";
    BorrowInFilter, ComponentIsNamedPlainly:
        "`{Self}` names its component by a reference: remove the `&`, as in `With<Player>`", "has a `&` too many";
}
