//! Values that must stay on one thread, and the parameters that borrow them.
//!
//! A world is `Send + Sync`, so such values are kept by the schedule. Each records the thread that inserted it, and is
//! used or dropped only there. On any other thread it counts as missing.
#![allow(unsafe_code)]

use std::any::{Any, TypeId};
use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::thread::{self, ThreadId};

use super::source::{At, ParamContext, ParamSource, SystemParam, standalone};
use super::wrapper::deref_to_value;
use crate::check::term::{Mode, NamedResource, Need};
use crate::component::link_fields::LinkFields;
use crate::component::resource::{Resource, ResourceInfo};
use crate::component::type_set::key::Key;
use crate::error::kinds::Error;
use crate::util::names::short_name_of;
use crate::util::sealed::Sealed;
use crate::world::state::World;

/// A value that only the thread which inserted it may touch.
struct ThreadBound {
    kind: TypeId,
    thread: ThreadId,
    /// An `UnsafeCell` of the type `kind`.
    value: ManuallyDrop<Box<dyn Any>>,
}

// SAFETY: `value` is touched only by `drop` and `NonSends::find`, and each first checks that it is on `thread`. Moving
// the box does not touch what is in it.
unsafe impl Send for ThreadBound {}
// SAFETY: through a shared reference, another thread reads only `kind` and `thread`, since `NonSends::find` checks the
// thread before it touches `value`.
unsafe impl Sync for ThreadBound {}

impl Drop for ThreadBound {
    fn drop(&mut self) {
        // On any other thread it is leaked.
        if self.thread == thread::current().id() {
            // SAFETY: this is the only place that drops `value`, and `self` is not used afterwards.
            unsafe { ManuallyDrop::drop(&mut self.value) };
        }
    }
}

/// A schedule's thread-bound values, at most one of each type.
#[derive(Default)]
pub(crate) struct NonSends(Vec<ThreadBound>);

impl NonSends {
    pub(crate) fn insert<T: 'static>(&mut self, value: T) {
        let kind = TypeId::of::<T>();
        let value = ManuallyDrop::new(Box::new(UnsafeCell::new(value)) as Box<dyn Any>);
        self.0.retain(|bound| bound.kind != kind);
        self.0.push(ThreadBound { kind, thread: thread::current().id(), value });
    }

    /// The address of the `T`, if there is one that was inserted on this thread.
    fn find<T: 'static>(&self) -> Option<*mut T> {
        let bound =
            self.0.iter().find(|bound| bound.kind == TypeId::of::<T>() && bound.thread == thread::current().id())?;
        bound.value.downcast_ref().map(UnsafeCell::get)
    }

    pub(crate) fn get_mut<T: 'static>(&mut self) -> Option<&mut T> {
        // SAFETY: `find` gives the address of a live `T` of this thread, and `&mut self` rules out other borrows.
        self.find().map(|value| unsafe { &mut *value })
    }
}

/// The resource type under which a `T` is claimed, so that its borrows are checked as a resource's are.
struct NonSendValue<T>(PhantomData<fn() -> T>);

impl<T> LinkFields<ResourceInfo> for NonSendValue<T> {}

impl<T: 'static> Resource for NonSendValue<T> {
    const TYPE_KEY: Key = Key::UNKNOWN;
}

macro_rules! non_send_param {
    ($(#[$doc:meta])* $Param:ident, [$($mut:tt)?], $mode:expr) => {
        $(#[$doc])*
        pub struct $Param<'w, T>(&'w $($mut)? T);

        deref_to_value!($($mut)? $Param);

        impl<T> Sealed for $Param<'_, T> {}

        // SAFETY: it reaches only the `T`, which the need claims in the same mode. `Need::MainThread` cannot be shared,
        // and `find` checks the thread. The state's type names the parameter, so it differs for each need.
        unsafe impl<T: 'static> ParamSource for $Param<'_, T> {
            const NEED: Need = Need::Each(&[Need::Resource(NamedResource::of::<NonSendValue<T>>(), $mode), Need::MainThread]);
            type Row = ();
            type State = PhantomData<fn() -> $Param<'static, T>>;
            type Held<'w> = $Param<'w, T>;
            type Item<'a> = $Param<'a, T>;

            fn init(_: &mut World) -> Self::State {
                PhantomData
            }

            unsafe fn hold<'w>(_: &'w Self::State, context: ParamContext<'w>) -> Result<Self::Held<'w>, Error> {
                let input: &dyn Any = context.env.input;
                let value = input.downcast_ref().and_then(NonSends::find::<T>);
                let value = value.ok_or_else(|| Error::MissingNonSend { value: short_name_of::<T>() })?;
                // SAFETY: `find` gives the address of a `T` of this thread, which lives for `'w`. The caller has
                // claimed it for `'w`, in the mode of this borrow.
                Ok($Param(unsafe { &$($mut)? *value }))
            }

            unsafe fn lend<'a>(held: &'a mut Self::Held<'_>, _: At<'_, ()>) -> Self::Item<'a> {
                $Param(held.0)
            }
        }

        impl<T: 'static> SystemParam for $Param<'_, T> {
            type Source = Self;
        }

        standalone!([T: 'static] $Param<'_, T>);
    };
}

non_send_param!(
    /// A system parameter that reads a value from [`Schedule::insert_non_send`](crate::Schedule::insert_non_send).
    /// Its system runs on the thread that runs the schedule.
    NonSend, [], Mode::Read
);
non_send_param!(
    /// [`NonSend`], for writing.
    NonSendMut, [mut], Mode::Write
);
