//! State that a system keeps for itself.

use std::cell::UnsafeCell;

use super::resource::deref_to_value;
use super::source::{At, Context, Reader, Source, Standalone, SystemParam};
use crate::identity::checks::term::Need;
use crate::identity::error::Error;
use crate::view::query::data::Sealed;
use crate::world::state::World;

/// A system parameter that keeps a value from run to run. It starts as `T::default()`.
pub struct Local<'w, T>(&'w mut T);

deref_to_value!(mut Local);

impl<T> Sealed for Local<'_, T> {}

// SAFETY: it reaches only its state, and `Need::Private` keeps that on one thread.
unsafe impl<T: Default + Send + 'static> Source for Local<'_, T> {
    const NEED: Need = Need::Private;
    type Row = ();
    type State = UnsafeCell<T>;
    type Held<'w> = Local<'w, T>;
    type Item<'a> = Local<'a, T>;

    fn init(_: &mut World) -> UnsafeCell<T> {
        UnsafeCell::default()
    }

    #[inline(always)]
    unsafe fn hold<'w>(state: &'w UnsafeCell<T>, _: Context<'w>) -> Result<Local<'w, T>, Error> {
        // SAFETY: the need is the caller's, so this is the only hold on the state.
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

#[diagnostic::do_not_recommend]
impl<T: Default + Send + 'static> Standalone for Local<'_, T> {}

// SAFETY: it does not touch the world.
#[diagnostic::do_not_recommend]
unsafe impl<T: Default + Send + 'static> Reader for Local<'_, T> {}
