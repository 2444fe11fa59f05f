//! The parameters that reach nothing in the world: a system's own state, and an observer's event.
//!
//! Their need is `Need::Private`. It claims nothing in the world, but keeps them out of `parallel` loops.
#![allow(unsafe_code)]

use std::any::Any;
use std::cell::UnsafeCell;
use std::marker::PhantomData;

use super::source::{At, ParamContext, ParamSource, ReadOnlySource, SystemParam, standalone};
use super::wrapper::deref_to_value;
use crate::check::term::Need;
use crate::error::kinds::Error;
use crate::util::sealed::Sealed;
use crate::world::state::World;

/// A system parameter that keeps a value from run to run. It starts as `T::default()`.
pub struct Local<'w, T>(&'w mut T);

deref_to_value!(mut Local);

impl<T> Sealed for Local<'_, T> {}

// SAFETY: it reaches only its own state, and `Need::Private` cannot be shared, so only one thread holds it at a time.
// No other source has an `UnsafeCell` for its state.
unsafe impl<T: Default + Send + 'static> ParamSource for Local<'_, T> {
    const NEED: Need = Need::Private;
    type Row = ();
    type State = UnsafeCell<T>;
    type Held<'w> = Local<'w, T>;
    type Item<'a> = Local<'a, T>;

    fn init(_: &mut World) -> UnsafeCell<T> {
        UnsafeCell::default()
    }

    #[inline(always)]
    unsafe fn hold<'w>(state: &'w UnsafeCell<T>, _: ParamContext<'w>) -> Result<Local<'w, T>, Error> {
        // SAFETY: the caller has claimed `Need::Private` for `'w`, which cannot be shared, so nothing else holds this
        // state.
        Ok(Local(unsafe { &mut *state.get() }))
    }

    #[inline(always)]
    unsafe fn lend<'a>(held: &'a mut Local<'_, T>, _: At<'_, ()>) -> Local<'a, T> {
        held.reborrow()
    }
}

impl<T: Default + Send + 'static> SystemParam for Local<'_, T> {
    type Source = Self;
}

standalone!([T: Default + Send + 'static] Local<'_, T>);

// SAFETY: `Need::Private` writes nothing in the world, and queues no command.
#[diagnostic::do_not_recommend]
unsafe impl<T: Default + Send + 'static> ReadOnlySource for Local<'_, T> {}

/// Lends the event that is being delivered.
pub struct EventRef<E>(PhantomData<E>);

impl<E> Sealed for EventRef<E> {}

// SAFETY: it reaches only the event, by a shared reference, and nothing in the world.
unsafe impl<E: Any> ParamSource for EventRef<E> {
    const NEED: Need = Need::Private;
    type Row = ();
    type State = ();
    type Held<'w> = &'w E;
    type Item<'a> = &'a E;

    fn init(_: &mut World) {}

    unsafe fn hold<'w>(_: &'w (), context: ParamContext<'w>) -> Result<&'w E, Error> {
        let event: &dyn Any = context.env.input;
        Ok(event.downcast_ref().expect("an observer runs only for its event"))
    }

    unsafe fn lend<'a>(held: &'a mut &E, _: At<'_, ()>) -> &'a E {
        held
    }
}

/// Replaces a type that is not a system parameter. The program is refused anyway, and this keeps the compiler from
/// reporting further errors about that type.
pub struct StandIn<T: ?Sized>(pub(crate) PhantomData<T>);

impl<T> Sealed for StandIn<T> {}

// SAFETY: it reaches nothing, since `hold` gives `()` and `lend` panics.
unsafe impl<T> ParamSource for StandIn<T> {
    const NEED: Need = Need::Private;
    type Row = ();
    type State = ();
    type Held<'w> = ();
    type Item<'a> = T;

    fn init(_: &mut World) {}

    unsafe fn hold(_: &(), _: ParamContext<'_>) -> Result<(), Error> {
        Ok(())
    }

    unsafe fn lend(_: &mut (), _: At<()>) -> T {
        unreachable!("the program has not compiled")
    }
}
