//! Groups of components that are added or removed together.
//!
//! A bundle lists its component types, gives its values to a [`Sink`], and is rebuilt from a [`ValueSource`]. Storage
//! picks the columns from the list and then trusts the values to follow it, so all three must use one order. That is
//! the contract of the `unsafe` trait [`Parts`].
#![allow(unsafe_code)]

use super::info::{Component, ComponentInfo};
use super::type_set::set::{Both, Empty, One, Set, SpawnVerdict};
use super::type_set::verdict::Accepts;
use crate::util::tuples::for_each_tuple;

/// A component, a tuple of up to 16 bundles, or a struct with [`#[derive(Bundle)]`](macro@crate::Bundle).
///
/// Each component has an impl of its own, so that the compiler can point into a tuple at the type
/// that is not one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component: add `#[derive(Component)]` to it, or `#[derive(Bundle)]` for a group",
    label = "not a component or a bundle"
)]
pub trait Bundle: Send + Sync + Sized + 'static {
    #[doc(hidden)]
    type Parts: Parts<Self>;
}

/// A bundle's [`Parts`] as methods. On `Bundle` itself they would hide a component's own `put` or `take`.
pub(crate) trait Unpack: Bundle {
    fn list(components: &mut Vec<&'static ComponentInfo>) {
        Self::Parts::list(components);
    }

    #[inline(always)]
    fn put(self, sink: &mut impl Sink) {
        Self::Parts::put(self, sink);
    }

    #[inline(always)]
    fn take(source: &mut impl ValueSource) -> Self {
        Self::Parts::take(source)
    }
}

impl<B: Bundle> Unpack for B {}

/// How the bundle `B` comes apart. It is a trait of its own so that one impl, [`Single`]'s, serves every component, and
/// their derive needs no `unsafe`.
///
/// # Safety
/// `list`, `put` and `take` visit the same component types, the same number of times, in the same order.
pub unsafe trait Parts<B> {
    /// The components, for the compiler's checks.
    type Set: Set;

    /// Adds each component.
    fn list(components: &mut Vec<&'static ComponentInfo>);

    /// Moves each value into `sink`.
    fn put(bundle: B, sink: &mut impl Sink);

    /// Builds the bundle from the values in `source`.
    fn take(source: &mut impl ValueSource) -> B;
}

pub(crate) type SetOf<B> = <<B as Bundle>::Parts as Parts<B>>::Set;

/// The [`Parts`] of a single component.
pub struct Single;

// SAFETY: each method visits `T` once.
unsafe impl<T: Component> Parts<T> for Single {
    type Set = One<T>;

    fn list(components: &mut Vec<&'static ComponentInfo>) {
        components.push(ComponentInfo::of::<T>());
    }

    #[inline(always)]
    fn put(component: T, sink: &mut impl Sink) {
        sink.put(component);
    }

    #[inline(always)]
    fn take(source: &mut impl ValueSource) -> T {
        source.take()
    }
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

impl<B: Bundle> Spawnable for B where (): Accepts<SpawnVerdict<SetOf<B>>> {}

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
pub trait ValueSource {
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
        impl<$($T: Bundle),*> Bundle for ($($T,)*) {
            type Parts = Self;
        }

        // SAFETY: each method visits the elements once, from left to right, and each element's own `Parts` keeps one
        // order within it.
        #[allow(unused_variables, clippy::unused_unit)]
        unsafe impl<$($T: Bundle),*> Parts<Self> for ($($T,)*) {
            type Set = union!([] $(SetOf<$T>,)*);

            fn list(components: &mut Vec<&'static ComponentInfo>) {
                $($T::Parts::list(components);)*
            }

            #[inline(always)]
            fn put(($($t,)*): Self, sink: &mut impl Sink) {
                $($T::Parts::put($t, sink);)*
            }

            #[inline(always)]
            fn take(source: &mut impl ValueSource) -> Self {
                ($($T::Parts::take(source),)*)
            }
        }
    };
}
for_each_tuple!(tuple_bundle);
