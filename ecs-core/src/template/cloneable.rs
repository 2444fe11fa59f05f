//! Bundles whose components can all be cloned, whether or not the bundle itself can.
//!
//! The trait solver walks the bundle's type-level set of components, and requires `Clone` of each.

use crate::component::bundle::{Bundle, SetOf};
use crate::component::info::{Component, ComponentInfo};
use crate::component::type_set::set::{Both, Empty, One, Unknown};
use crate::util::erased::Cloner;

pub(super) type Cloners = Vec<(&'static ComponentInfo, Cloner)>;

/// A [`Bundle`] of components that are all `Clone`, as a [`Template`](crate::Template) needs.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component: add `#[derive(Component, Clone)]` to it, or `#[derive(Bundle)]` for a group",
    label = "not a component or a bundle"
)]
pub trait CloneBundle: Bundle + sealed::Sealed {
    #[doc(hidden)]
    fn cloners(cloners: &mut Cloners);
}

impl<B: Bundle> CloneBundle for B
where
    SetOf<B>: CloneSet,
{
    fn cloners(cloners: &mut Cloners) {
        SetOf::<B>::cloners(cloners);
    }
}

mod sealed {
    pub trait Sealed {}
    impl<B: super::Bundle> Sealed for B {}
}

/// A type-level set of components that are all `Clone`.
pub trait CloneSet {
    fn cloners(_: &mut Cloners) {}
}

impl CloneSet for Empty {}
impl CloneSet for Unknown {}

impl<T: Component + Copyable> CloneSet for One<T> {
    fn cloners(cloners: &mut Cloners) {
        cloners.push((ComponentInfo::of::<T>(), T::CLONER));
    }
}

impl<A: CloneSet, B: CloneSet> CloneSet for Both<A, B> {
    fn cloners(cloners: &mut Cloners) {
        A::cloners(cloners);
        B::cloners(cloners);
    }
}

/// `Clone`, under a name that has its own error.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be in a template, which copies it for each entity: add `#[derive(Clone)]` to it",
    label = "has a component that is not `Clone`"
)]
pub trait Copyable {
    const CLONER: Cloner;
}

#[diagnostic::do_not_recommend]
impl<T: Clone + 'static> Copyable for T {
    const CLONER: Cloner = Cloner::of::<T>();
}
