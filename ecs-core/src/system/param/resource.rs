//! The parameters that borrow a resource.
//!
//! The resource is looked up once for each run. `Res<Time>` is the exception: it gives the system's own time, which for
//! a system with a `rate` differs from the world's resource.
#![allow(unsafe_code)]

use std::any::Any;
use std::marker::PhantomData;
use std::ops::DerefMut;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::optional::Optional;
use super::setup::Setup;
use super::source::{At, ParamContext, ParamSource, ReadOnlySource, SystemParam, standalone};
use super::wrapper::deref_to_value;
use crate::check::term::{Mode, NamedResource, Need};
use crate::component::resource::{Resource, TrackedResource};
use crate::error::kinds::Error;
use crate::storage::metadata::Tick;
use crate::util::sealed::Sealed;
use crate::world::resources::missing;
use crate::world::state::World;

/// A system parameter that reads a resource.
///
/// If the world lacks it, and it has no `#[resource(default)]`, the system is skipped and that is reported.
/// `Option<Res<R>>` runs anyway.
pub struct Res<'w, R>(&'w R, Tracking<'w>);

/// A system parameter that writes a resource. See [`Res`].
///
/// A `tracked` resource counts as changed once this is dereferenced mutably.
pub struct ResMut<'w, R>(&'w mut R, Tracking<'w>);

/// What a parameter knows of the changes to its resource. It is empty unless that is `tracked`.
#[derive(Clone, Copy, Default)]
struct Tracking<'w> {
    is_changed: bool,
    /// The resource's stamp, and the tick to give it at a write.
    stamp: Option<(&'w AtomicU64, Tick)>,
}

impl<'w> Tracking<'w> {
    #[inline(always)]
    fn of<R: Resource>(context: ParamContext<'w>) -> Self {
        let stamp = if const { R::TYPE_KEY.tracked } { context.env.world.resource_stamp::<R>() } else { None };
        Self { is_changed: stamp.is_some_and(|(changed, _)| changed.load(Relaxed) > context.since), stamp }
    }
}

impl<R: TrackedResource> Res<'_, R> {
    /// Whether the resource has been inserted or written since the system last ran. At its first run, it has.
    #[inline]
    pub fn is_changed(&self) -> bool {
        self.1.is_changed
    }
}

impl<R: TrackedResource> ResMut<'_, R> {
    /// As [`Res::is_changed`]. The system's own writes do not count.
    #[inline]
    pub fn is_changed(&self) -> bool {
        self.1.is_changed
    }
}

impl<R> ResMut<'_, R> {
    /// The same borrow for a shorter time, to pass to a function that takes one by value.
    #[inline(always)]
    pub fn reborrow(&mut self) -> ResMut<'_, R> {
        ResMut(self.0, self.1)
    }
}

impl<R> DerefMut for ResMut<'_, R> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut R {
        if let Some((stamp, now)) = self.1.stamp {
            stamp.store(now, Relaxed);
        }
        self.0
    }
}

deref_to_value!(Res);
deref_to_value!(ResMut);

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
        let resource = time.downcast_ref().or_else(|| unsafe { context.env.world.resource() });
        Ok(Res(resource.ok_or_else(missing::<R>)?, Tracking::of::<R>(context)))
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
        let resource = unsafe { context.env.world.resource_mut() };
        Ok(ResMut(resource.ok_or_else(missing::<R>)?, Tracking::of::<R>(context)))
    }

    #[inline(always)]
    unsafe fn lend<'a>(held: &'a mut ResMut<'_, R>, _: At<'_, ()>) -> ResMut<'a, R> {
        // A constant that the body of a loop can see, so that writing an untracked resource is a plain write.
        ResMut(held.0, if const { R::TYPE_KEY.tracked } { held.1 } else { Tracking::default() })
    }
}

macro_rules! resource_params {
    ($($Param:ty),*) => {$(
standalone!([R: Resource] $Param);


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
