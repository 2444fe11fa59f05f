//! The outcome of checking a bundle, and the messages with which the compiler reports it.
//!
//! A check first computes one verdict, as a type, and then requires one bound of it: [`Accepts`]. So a mistake gives a
//! single error, and the compiler's notes show none of the search that found it.

use std::marker::PhantomData;

use super::set::Identified;

/// Nothing is wrong.
pub struct Valid;
/// `By` requires `C`, which is absent.
pub struct Lacking<By, C>(PhantomData<(By, C)>);
/// `By` excludes `C`, which is present.
pub struct Clash<By, C>(PhantomData<(By, C)>);
/// `C` is present twice.
pub struct Repeated<C>(PhantomData<C>);

/// [`Valid`], or what is wrong.
pub trait Verdict {
    /// This verdict, or if it is `Valid`, the next.
    type And<Next: Verdict>: Verdict;
}

impl Verdict for Valid {
    type And<Next: Verdict> = Next;
}

impl<By, C> Verdict for Lacking<By, C> {
    type And<Next: Verdict> = Self;
}

impl<By, C> Verdict for Clash<By, C> {
    type And<Next: Verdict> = Self;
}

impl<C> Verdict for Repeated<C> {
    type And<Next: Verdict> = Self;
}

/// Something to ask of each component in a set.
pub trait Question {
    /// The verdict on `C`.
    type Of<C: Identified>: Verdict;
}

/// Holds for `Valid` alone. Each other verdict leads to a trait that nothing implements, whose
/// message can name the components.
#[diagnostic::on_unimplemented(
    message = "the components of this bundle are not known here, so its rules cannot be checked",
    label = "depends on a generic parameter",
    note = "bound the whole bundle by `Spawnable`, or use `try_spawn` to check it at run time"
)]
pub trait Accepts<V> {}

impl Accepts<Valid> for () {}
impl<By: Known, C> Accepts<Lacking<By, C>> for () where By::Unit: RequirementMet<By, C> {}
impl<By: Known, C> Accepts<Clash<By, C>> for () where By::Unit: ExclusionKept<By, C> {}
impl<C: Known> Accepts<Repeated<C>> for () where C::Unit: GivenOnce<C> {}

/// Gives `()`, but only once the solver knows the type, which delays the choice of an [`Accepts`] impl. A derived
/// bundle's verdict is worked out late. Without the delay the solver would pick `Valid` first, and report a mismatch of
/// types.
pub trait Known {
    /// `()`.
    type Unit;
}

impl<T> Known for T {
    type Unit = ();
}

/// Carries the message for [`Lacking`]. Nothing implements it.
#[diagnostic::on_unimplemented(message = "`{By}` requires `{C}`", label = "add `{C}` to this bundle")]
pub trait RequirementMet<By, C> {}

/// Carries the message for [`Clash`]. Nothing implements it.
#[diagnostic::on_unimplemented(message = "`{By}` excludes `{C}`", label = "this bundle has both; leave one out")]
pub trait ExclusionKept<By, C> {}

/// Carries the message for [`Repeated`]. Nothing implements it.
#[diagnostic::on_unimplemented(message = "`{C}` appears twice in this bundle", label = "remove one `{C}`")]
pub trait GivenOnce<C> {}
