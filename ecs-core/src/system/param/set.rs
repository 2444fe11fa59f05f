//! Parameters that would conflict, lent one at a time.
//!
//! A set claims all that its members need, but does not keep any of them held. Each of `p0`, `p1` and so on holds one
//! member for as long as it borrows the set mutably, so no two are held at once.
#![allow(unsafe_code)]

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;

use super::source::{At, ParamContext, ParamList, ParamSource, Standalone, SystemParam};
use crate::check::term::Need;
use crate::error::kinds::Error;
use crate::util::sealed::Sealed;
use crate::world::cell::WorldCell;
use crate::world::state::World;

/// A system parameter that holds up to eight parameters which conflict with each other, and lends
/// one at a time through `p0`, `p1` and so on.
///
/// ```
/// # use ecs_core::prelude::*;
/// #[derive(Component)]
/// struct Height(f32);
///
/// #[system]
/// fn level(mut heights: ParamSet<(Query<&Height>, Query<&mut Height>)>) {
///     let highest = heights.p0().iter().fold(0.0, |most, height| height.0.max(most));
///     heights.p1().for_each(|height| height.0 = highest);
/// }
///
/// let mut world = World::new();
/// let low = world.spawn(Height(1.0));
/// world.spawn(Height(5.0));
/// world.run_system::<level>()?;
/// assert_eq!(world.get::<Height>(low).unwrap().0, 5.0);
/// # Ok::<(), Error>(())
/// ```
pub struct ParamSet<'w, Params> {
    /// The members' states. Looking them up by type keeps the struct free of bounds, so that a
    /// mistake in a member is reported once.
    states: &'w dyn Any,
    context: ParamContext<'w>,
    params: PhantomData<fn() -> Params>,
}

impl<Params> Sealed for ParamSet<'_, Params> {}

impl<Params> fmt::Debug for ParamSet<'_, Params> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ParamSet").finish_non_exhaustive()
    }
}

macro_rules! param_set {
    ($($T:ident $method:ident $index:tt),*) => {
        param_set!(@ ($($T::Source,)*), $($T $method $index),*);
    };
    (@ $ParamList:ty, $($T:ident $method:ident $index:tt),*) => {
        impl<$($T: SystemParam<Source: Standalone>),*> SystemParam for ParamSet<'_, ($($T,)*)> {
            type Source = Self;
        }

        // SAFETY: the need lists that of every member, and the set reaches nothing but its members, one at a time.
        // Threads can share it only if they can share each member.
        unsafe impl<$($T: SystemParam<Source: Standalone>),*> ParamSource for ParamSet<'_, ($($T,)*)> {
            const NEED: Need = Need::Each(<$ParamList>::NEEDS);
            type Row = ();
            type State = <$ParamList as ParamSource>::State;
            type Held<'w> = (&'w dyn Any, ParamContext<'w>);
            type Item<'a> = ParamSet<'a, ($($T,)*)>;

            fn init(world: &mut World) -> Self::State {
                <$ParamList>::init(world)
            }

            fn refresh(states: &mut Self::State, world: WorldCell<'_>) {
                <$ParamList>::refresh(states, world);
            }

            unsafe fn hold<'w>(states: &'w Self::State, context: ParamContext<'w>) -> Result<Self::Held<'w>, Error> {
                // Each member is held once now, so that a missing resource is reported before the function runs.
                // SAFETY: the states are refreshed and are for this world, and the set's need, which the caller has
                // claimed, includes each member's. Each member is dropped before the next is held.
                $(unsafe { $T::Source::hold(&states.$index, context)? };)*
                Ok((states, context))
            }

            unsafe fn skip(states: &Self::State, context: ParamContext<'_>) {
                // SAFETY: the states are for this world, and the set's need, which the caller has claimed, includes
                // each member's. Each member's `skip` returns before the next begins.
                unsafe { <$ParamList>::skip(states, context) };
            }

            fn finish(states: &Self::State) {
                <$ParamList>::finish(states);
            }

            unsafe fn lend<'a>(&mut (states, context): &'a mut Self::Held<'_>, _: At<'_, ()>) -> Self::Item<'a> {
                ParamSet { states, context, params: PhantomData }
            }
        }

        impl<$($T: SystemParam<Source: Standalone>),*> ParamSet<'_, ($($T,)*)> {$(
            #[doc = concat!("Lends the member at index ", $index, ".")]
            pub fn $method(&mut self) -> <$T::Source as ParamSource>::Item<'_> {
                let states: &<$ParamList as ParamSource>::State = self.states.downcast_ref().expect("the set was coerced");
                // SAFETY: the state and the context are those that the set's `hold` was given, and the downcast shows
                // that the state is this member's. The set's need includes the member's, and the result borrows `self`
                // mutably, so no other member is held meanwhile.
                let held = unsafe { $T::Source::hold(&states.$index, self.context) };
                $T::Source::into_item(held.expect("it was held when the system started"))
            }
        )*}
    };
}

param_set!(A p0 0);
param_set!(A p0 0, B p1 1);
param_set!(A p0 0, B p1 1, C p2 2);
param_set!(A p0 0, B p1 1, C p2 2, D p3 3);
param_set!(A p0 0, B p1 1, C p2 2, D p3 3, E p4 4);
param_set!(A p0 0, B p1 1, C p2 2, D p3 3, E p4 4, F p5 5);
param_set!(A p0 0, B p1 1, C p2 2, D p3 3, E p4 4, F p5 5, G p6 6);
param_set!(A p0 0, B p1 1, C p2 2, D p3 3, E p4 4, F p5 5, G p6 6, H p7 7);
