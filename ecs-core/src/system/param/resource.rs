//! The parameters that borrow a resource.
//!
//! The resource is looked up once for each run. `Res<Time>` is the exception: it gives the system's own time, which for
//! a system with a `rate` differs from the world's resource.
#![allow(unsafe_code)]

use std::any::Any;
use std::marker::PhantomData;

use super::row::Optional;
use super::setup::Setup;
use super::source::{At, ParamContext, ParamSource, ReadOnlySource, Standalone, SystemParam};
use crate::check::term::{Mode, NamedResource, Need};
use crate::component::resource::Resource;
use crate::error::kinds::Error;
use crate::util::sealed::Sealed;
use crate::world::cell::WorldCell;
use crate::world::resources::missing;
use crate::world::state::World;

/// A system parameter that reads a resource.
///
/// If the world lacks it, and it has no `#[resource(default)]`, the system is skipped and that is reported.
/// `Option<Res<R>>` runs anyway.
pub struct Res<'w, R>(&'w R);

/// A system parameter that writes a resource. See [`Res`].
pub struct ResMut<'w, R>(&'w mut R);

/// Makes a wrapper of a reference act like the value behind it.
macro_rules! deref_to_value {
    ($Wrapper:ident) => {
        impl<T> std::ops::Deref for $Wrapper<'_, T> {
            type Target = T;

            #[inline(always)]
            fn deref(&self) -> &T {
                self.0
            }
        }

        impl<T: std::fmt::Debug> std::fmt::Debug for $Wrapper<'_, T> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }
    };
    (mut $Wrapper:ident) => {
        deref_to_value!($Wrapper);

        impl<T> std::ops::DerefMut for $Wrapper<'_, T> {
            #[inline(always)]
            fn deref_mut(&mut self) -> &mut T {
                self.0
            }
        }

        impl<T> $Wrapper<'_, T> {
            /// The same borrow for a shorter time, to pass to a function that takes one by value.
            #[inline(always)]
            pub fn reborrow(&mut self) -> $Wrapper<'_, T> {
                $Wrapper(self.0)
            }
        }
    };
}
pub(super) use deref_to_value;

deref_to_value!(Res);
deref_to_value!(mut ResMut);

impl<R> Clone for Res<'_, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R> Copy for Res<'_, R> {}

impl<R> Sealed for Res<'_, R> {}
impl<R> Sealed for ResMut<'_, R> {}

// SAFETY: it only reads `R`, which the need claims, or the system's own `Time`. The state has no data for threads to
// race on, and its type names `R` and differs from `ResMut`'s.
unsafe impl<R: Resource> ParamSource for Res<'_, R> {
    const NEED: Need = Need::Resource(NamedResource::of::<R>(), Mode::Read);
    type Row = ();
    type State = PhantomData<R>;
    type Held<'w> = Res<'w, R>;
    type Item<'a> = Res<'a, R>;

    fn init(world: &mut World) -> PhantomData<R> {
        Setup::ask_for::<R>(world);
        PhantomData
    }

    #[inline(always)]
    unsafe fn hold<'w>(_: &'w Self::State, context: ParamContext<'w>) -> Result<Res<'w, R>, Error> {
        let time: &dyn Any = context.env.time;
        // SAFETY: `hold` requires that the caller has claimed the need, which is `R` for reading, for `'w`.
        time.downcast_ref().or_else(|| unsafe { context.env.world.resource() }).map(Res).ok_or_else(missing::<R>)
    }

    #[inline(always)]
    unsafe fn lend<'a>(held: &'a mut Res<'_, R>, _: At<'_, ()>) -> Res<'a, R> {
        *held
    }
}

// SAFETY: it reaches only `R`, which the need claims for writing, so threads cannot share it. The state's type names
// `R` and differs from `Res`'s.
unsafe impl<R: Resource> ParamSource for ResMut<'_, R> {
    const NEED: Need = Need::Resource(NamedResource::of::<R>(), Mode::Write);
    type Row = ();
    // Only to differ from the state of `Res`, since a `ParamSet` finds states by their type.
    type State = PhantomData<fn(R)>;
    type Held<'w> = ResMut<'w, R>;
    type Item<'a> = ResMut<'a, R>;

    fn init(world: &mut World) -> PhantomData<fn(R)> {
        Setup::ask_for::<R>(world);
        PhantomData
    }

    #[inline(always)]
    unsafe fn hold<'w>(_: &'w Self::State, context: ParamContext<'w>) -> Result<ResMut<'w, R>, Error> {
        // SAFETY: `hold` requires that the caller has claimed the need, which is `R` for writing, so nothing else
        // borrows it for `'w`.
        unsafe { context.env.world.resource_mut() }.map(ResMut).ok_or_else(missing::<R>)
    }

    #[inline(always)]
    unsafe fn lend<'a>(held: &'a mut ResMut<'_, R>, _: At<'_, ()>) -> ResMut<'a, R> {
        held.reborrow()
    }
}

// SAFETY: it has the need and the state of `S`, and reaches either what `S` does or nothing.
unsafe impl<S: Standalone> ParamSource for Option<S> {
    const NEED: Need = S::NEED;
    type Row = ();
    type State = S::State;
    type Held<'w> = Option<S::Held<'w>>;
    type Item<'a> = Option<S::Item<'a>>;

    fn init(world: &mut World) -> S::State {
        // An optional resource asks for no default.
        let (state, mut setup) = Setup::of(world, S::init);
        world.attachment_mut::<Setup>().marks.append(&mut setup.marks);
        state
    }

    fn refresh(state: &mut S::State, world: WorldCell<'_>) {
        S::refresh(state, world);
    }

    #[inline(always)]
    unsafe fn hold<'w>(state: &'w S::State, context: ParamContext<'w>) -> Result<Self::Held<'w>, Error> {
        // SAFETY: the state and the need are `S`'s own, and the caller has refreshed the one and claimed the other.
        Ok(unsafe { S::hold(state, context) }.ok())
    }

    #[inline(always)]
    unsafe fn lend<'a>(held: &'a mut Self::Held<'_>, at: At<'_, ()>) -> Self::Item<'a> {
        // SAFETY: a `Standalone` source takes nothing from a row, so its `lend` requires nothing of `at`.
        held.as_mut().map(|held| unsafe { S::lend(held, at) })
    }
}

macro_rules! resource_params {
    ($($Param:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<R: Resource> Standalone for $Param {}

        #[diagnostic::do_not_recommend]
        impl<R: Resource> Standalone for Option<$Param> {}

        impl<R: Resource> SystemParam for $Param {
            type Source = Self;
        }

        impl<R: Resource> Optional for $Param {
            type Source = Option<Self>;
        }
    )*};
}
resource_params!(Res<'_, R>, ResMut<'_, R>);

// SAFETY: its need is `R` for reading, which writes nothing and queues no command.
#[diagnostic::do_not_recommend]
unsafe impl<R: Resource> ReadOnlySource for Res<'_, R> {}
// SAFETY: it has the need of `Res`, which writes nothing and queues no command.
#[diagnostic::do_not_recommend]
unsafe impl<R: Resource> ReadOnlySource for Option<Res<'_, R>> {}
