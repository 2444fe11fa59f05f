//! Values that must stay on one thread, and the parameters that borrow them.
#![allow(unsafe_code)]

use std::any::{Any, TypeId};
use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::thread::{self, ThreadId};

use super::resource::deref_to_value;
use super::source::{At, ParamContext, ParamSource, Standalone, SystemParam};
use crate::check::term::{Mode, NamedResource, Need};
use crate::component::link_fields::LinkFields;
use crate::component::resource::{Resource, ResourceInfo};
use crate::component::type_set::key::Key;
use crate::error::kinds::Error;
use crate::util::names::short_name_of;
use crate::util::sealed::Sealed;
use crate::world::state::World;

/// A value, which only the thread that brought it may touch.
struct Pinned {
    kind: TypeId,
    thread: ThreadId,
    value: ManuallyDrop<Box<dyn Any>>,
}

// SAFETY: every use of `value`, dropping included, first checks the thread.
unsafe impl Send for Pinned {}
// SAFETY: as above.
unsafe impl Sync for Pinned {}

impl Drop for Pinned {
    fn drop(&mut self) {
        // On any other thread it is leaked.
        if self.thread == thread::current().id() {
            // SAFETY: it is not used again.
            unsafe { ManuallyDrop::drop(&mut self.value) };
        }
    }
}

/// A schedule's values of this kind.
#[derive(Default)]
pub(crate) struct NonSends(Vec<Pinned>);

impl NonSends {
    pub(crate) fn insert<T: 'static>(&mut self, value: T) {
        let (kind, value) = (TypeId::of::<T>(), ManuallyDrop::new(Box::new(UnsafeCell::new(value)) as Box<dyn Any>));
        self.0.retain(|pinned| pinned.kind != kind);
        self.0.push(Pinned { kind, thread: thread::current().id(), value });
    }

    fn find<T: 'static>(&self) -> Option<*mut T> {
        let pinned =
            self.0.iter().find(|pinned| pinned.kind == TypeId::of::<T>() && pinned.thread == thread::current().id())?;
        pinned.value.downcast_ref().map(UnsafeCell::get)
    }

    pub(crate) fn get_mut<T: 'static>(&mut self) -> Option<&mut T> {
        // SAFETY: `&mut self` rules out other borrows.
        self.find().map(|value| unsafe { &mut *value })
    }
}

/// Stands for a `T` among the claims, which know only of resources.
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

        // SAFETY: it borrows the `T` in the claimed way, and `find` checks the thread.
        unsafe impl<T: 'static> ParamSource for $Param<'_, T> {
            const NEED: Need = Need::OneOf(&[Need::Resource(NamedResource::of::<NonSendValue<T>>(), $mode), Need::MainThread]);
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
                // SAFETY: the caller has claimed it.
                Ok($Param(unsafe { &$($mut)? *value }))
            }

            unsafe fn lend<'a>(held: &'a mut Self::Held<'_>, _: At<'_, ()>) -> Self::Item<'a> {
                $Param(held.0)
            }
        }

        impl<T: 'static> SystemParam for $Param<'_, T> {
            type Source = Self;
        }

        #[diagnostic::do_not_recommend]
        impl<T: 'static> Standalone for $Param<'_, T> {}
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
