//! Groups of components that are added or removed together.
#![allow(unsafe_code)]

use crate::base::tuples::for_each_tuple;
use crate::identity::checks::set::{Both, Empty, Set, SpawnVerdict};
use crate::identity::checks::verdict::Accepts;
use crate::identity::component::{Component, ComponentInfo};

/// A component, a tuple of up to 16 bundles, or a struct with [`#[derive(Bundle)]`](macro@crate::Bundle).
///
/// Each component has an impl of its own, so that the compiler can point into a tuple at the type
/// that is not one.
///
/// # Safety
/// Do not implement it by hand. Its hidden methods must visit the same types in the same order.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component: add `#[derive(Component)]` to it, or `#[derive(Bundle)]` for a group",
    label = "not a component or a bundle"
)]
pub unsafe trait Bundle: Send + Sync + Sized + 'static {
    #[doc(hidden)]
    type Set: Set;

    #[doc(hidden)]
    fn list(components: &mut Vec<&'static ComponentInfo>);

    #[doc(hidden)]
    fn put(self, sink: &mut impl Sink);

    #[doc(hidden)]
    fn take(source: &mut impl Source) -> Self;
}

/// A [`Bundle`] that makes a valid entity by itself: it lacks no requirement, holds no component
/// twice, and has no two that exclude each other.
///
/// A generic function that spawns its argument takes this bound in place of `Bundle`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component: add `#[derive(Component)]` to it, or `#[derive(Bundle)]` for a group",
    label = "not a component or a bundle"
)]
pub trait Spawnable: Bundle + sealed::Sealed {}

impl<B: Bundle> Spawnable for B where (): Accepts<SpawnVerdict<B::Set>> {}

mod sealed {
    pub trait Sealed {}
    impl<B: super::Bundle> Sealed for B {}
}

/// Receives a bundle's values.
pub trait Sink {
    /// Takes the next one.
    fn put<T: Component>(&mut self, value: T);
}

/// Supplies a bundle's values.
pub trait Source {
    /// Gives the next one.
    fn take<T: Component>(&mut self) -> T;
}

/// Joins sets pairwise, into a tree of the least depth.
macro_rules! union {
    ([]) => { Empty };
    ([$only:ty,]) => { $only };
    ([] $only:ty,) => { $only };
    ([$($paired:ty,)*] $a:ty, $b:ty, $($rest:ty,)*) => { union!([$($paired,)* Both<$a, $b>,] $($rest,)*) };
    ([$($paired:ty,)*] $($odd:ty,)?) => { union!([] $($paired,)* $($odd,)?) };
}

macro_rules! tuple_bundle {
    ($($T:ident $t:ident),*) => {
        // SAFETY: each method visits the elements from left to right.
        #[allow(unused_variables, clippy::unused_unit)]
        unsafe impl<$($T: Bundle),*> Bundle for ($($T,)*) {
            type Set = union!([] $($T::Set,)*);

            fn list(components: &mut Vec<&'static ComponentInfo>) {
                $($T::list(components);)*
            }

            #[inline(always)]
            fn put(self, sink: &mut impl Sink) {
                let ($($t,)*) = self;
                $($t.put(sink);)*
            }

            #[inline(always)]
            fn take(source: &mut impl Source) -> Self {
                ($($T::take(source),)*)
            }
        }
    };
}
for_each_tuple!(tuple_bundle);
