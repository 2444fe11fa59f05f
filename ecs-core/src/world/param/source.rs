//! The protocol between a system and its parameters.
//!
//! A parameter has `State` for the life of its system, is `Held` for one run, and lends an `Item`
//! to each call of the function: one call, or one for each row.

use std::any::Any;
use std::cell::RefCell;
use std::marker::PhantomData;
use std::ptr::NonNull;

use crate::base::tuples::for_each_tuple;
use crate::base::workers::Workers;
use crate::identity::checks::term::Need;
use crate::identity::error::Error;
use crate::storage::marks::Tick;
use crate::view::query::data::Sealed;
use crate::view::query::fetch::Fetch;
use crate::world::command::queue::Queue;
use crate::world::state::World;
use crate::world::time::view::Time;

/// A type that a [`#[system]`](macro@crate::system) function can take.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system parameter: take a `#[derive(Component)]` type as `&T`, or a `#[derive(Resource)]` type as `Res<T>`",
    label = "not a system parameter",
    note = "if it is a tuple, write its parts as parameters of their own"
)]
pub trait SystemParam {
    #[doc(hidden)]
    type Source: Source;
}

/// What a system runs in. Having one gives no right to borrow anything.
#[derive(Clone, Copy)]
pub struct Frame<'w> {
    world: NonNull<World>,
    pub(crate) time: &'w Time,
    pub(crate) workers: &'w Workers,
    /// What the caller brings besides the world: an observer's event, or a schedule's `NonSend` values.
    pub(super) guest: &'w (dyn Any + Sync),
    borrow: PhantomData<&'w mut World>,
}

// SAFETY: it stands for references to things that are `Send + Sync`.
unsafe impl Send for Frame<'_> {}
// SAFETY: as above.
unsafe impl Sync for Frame<'_> {}

impl<'w> Frame<'w> {
    #[inline]
    pub(crate) fn new(world: &'w mut World, time: &'w Time, workers: &'w Workers, guest: &'w (dyn Any + Sync)) -> Self {
        Self { world: NonNull::from(world), time, workers, guest, borrow: PhantomData }
    }

    /// The same frame, showing another time.
    #[cfg(feature = "parallel")]
    pub(crate) fn at(self, time: &'w Time) -> Self {
        Self { time, ..self }
    }

    /// # Safety
    /// Nobody has `world_mut` meanwhile. The caller reads only components and resources that it
    /// has claimed.
    #[inline(always)]
    pub(crate) unsafe fn world(self) -> &'w World {
        // SAFETY: `new` borrowed it for `'w`, and the caller rules out a mutable reference.
        unsafe { self.world.as_ref() }
    }

    /// # Safety
    /// Nothing else borrows the world meanwhile.
    pub(super) unsafe fn world_mut(mut self) -> &'w mut World {
        // SAFETY: `new` borrowed it mutably for `'w`, and the caller rules out other references.
        unsafe { self.world.as_mut() }
    }
}

/// A frame, with the queue of the system or the piece of a loop that is running.
#[derive(Clone, Copy)]
pub struct Context<'w> {
    pub(crate) frame: Frame<'w>,
    pub(crate) queue: &'w RefCell<Queue>,
    /// When the function last ran, for `Added` and `Changed`.
    pub(crate) since: Tick,
}

/// The row that a loop has reached, for the fetch `F`. A debug build copies it at each call, hence the reference.
pub type At<'c, F> = (&'c <F as Fetch>::Columns, usize);

/// The machinery behind [`SystemParam`]. It cannot be implemented outside this crate.
///
/// # Safety
/// `NEED` covers all that an item can reach. If `NEED` says that threads can share the parameter,
/// several may call `hold` on one state at once. Standalone sources with different needs have
/// different `State` types, by which a `ParamSet` tells them apart.
pub unsafe trait Source: Sealed {
    /// What it borrows.
    const NEED: Need;
    /// What it takes from the entity that the system is visiting: `()`, unless `NEED` is a row.
    type Row: Fetch;
    /// What lasts from run to run.
    type State: Send + 'static;
    /// What lasts for one run.
    type Held<'w>;
    /// What the function is given.
    type Item<'a>;

    /// The state for a system that will run on `world`.
    fn init(world: &mut World) -> Self::State;

    /// Brings the state up to date before a run. It reads no component or resource.
    #[inline(always)]
    fn refresh(_state: &mut Self::State, _world: &World) {}

    /// # Errors
    /// If something that it needs is not in the world.
    ///
    /// # Safety
    /// `state` is for this world and has just been refreshed. `NEED` is the caller's for `'w`.
    unsafe fn hold<'w>(state: &'w Self::State, context: Context<'w>) -> Result<Self::Held<'w>, Error>;

    /// Notes that a condition has held the system off.
    ///
    /// # Safety
    /// `state` is for this world, and `NEED` is the caller's.
    unsafe fn skip(_state: &Self::State, _context: Context<'_>) {}

    /// # Safety
    /// As [`Fetch::item`], for `Row`.
    unsafe fn lend<'a>(held: &'a mut Self::Held<'_>, at: At<'_, Self::Row>) -> Self::Item<'a>;
}

/// A source that takes nothing from a row, leaves the world's structure alone, and holds what it lends.
#[diagnostic::on_unimplemented(
    message = "a `ParamSet` holds queries, resources and the like, not per-entity data or `&mut World`",
    label = "take that as a parameter of its own"
)]
pub trait Standalone: Source<Row = ()> {}

/// A source that changes nothing in the world.
///
/// # Safety
/// Its `NEED` writes nothing, and queues no command.
#[diagnostic::on_unimplemented(
    message = "a `run_if` function takes only read-only parameters: `Res`, a `Query` with no `&mut`, `Local` or `&World`",
    label = "has a parameter that is not one of these"
)]
pub unsafe trait Reader: Source<Row = ()> {}

/// All the parameters of a function.
///
/// # Safety
/// `NEEDS` has the need of each, in order. Together they take the place of `NEED`.
pub unsafe trait Sources: Source {
    /// What each borrows.
    const NEEDS: &'static [Need];
}

macro_rules! tuple_source {
    ($($T:ident $t:ident),*) => {
        // SAFETY: it lists each element's need.
        unsafe impl<$($T: Source),*> Sources for ($($T,)*) {
            const NEEDS: &'static [Need] = &[$($T::NEED),*];
        }

        // SAFETY: it reaches what its elements do. It has no `NEED`, so a program in which it is a
        // parameter of its own, with its elements unchecked against each other, does not build.
        #[allow(unused_variables, unused_unsafe, non_snake_case, clippy::unused_unit)]
        unsafe impl<$($T: Source),*> Source for ($($T,)*) {
            const NEED: Need = panic!("a tuple is not a system parameter");
            type Row = ($($T::Row,)*);
            type State = ($($T::State,)*);
            type Held<'w> = ($($T::Held<'w>,)*);
            type Item<'a> = ($($T::Item<'a>,)*);

            fn init(world: &mut World) -> Self::State {
                ($($T::init(world),)*)
            }

            #[inline(always)]
            fn refresh(($($t,)*): &mut Self::State, world: &World) {
                $($T::refresh($t, world);)*
            }

            #[inline(always)]
            unsafe fn hold<'w>(($($t,)*): &'w Self::State, context: Context<'w>) -> Result<Self::Held<'w>, Error> {
                // SAFETY: the same contract, which covers every element.
                unsafe { Ok(($($T::hold($t, context)?,)*)) }
            }

            unsafe fn skip(($($t,)*): &Self::State, context: Context<'_>) {
                // SAFETY: the same contract, which covers every element.
                unsafe { $($T::skip($t, context);)* }
            }

            #[inline(always)]
            unsafe fn lend<'a>(($($t,)*): &'a mut Self::Held<'_>, (($($T,)*), row): At<'_, Self::Row>) -> Self::Item<'a> {
                // SAFETY: the same contract, which covers every element.
                unsafe { ($($T::lend($t, ($T, row)),)*) }
            }
        }
    };
}
for_each_tuple!(tuple_source);
