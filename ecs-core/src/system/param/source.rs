//! The protocol between a system and its parameters.
//!
//! A parameter has `State` for the life of its system, is `Held` for one run, and lends an `Item` to each call of the
//! function: one call, or one for each row.
//!
//! It declares what it borrows as a [`Need`]. To have *claimed* a need is to have made sure that nothing else uses what
//! it writes, or writes what it reads. Validation does that among the parameters of one system, and the schedule among
//! systems. `hold` relies on it, and checks nothing itself.
#![allow(unsafe_code)]

use std::any::Any;
use std::cell::RefCell;

use crate::check::term::{FieldNeeds, Need};
use crate::error::kinds::Error;
use crate::query::fetch::Fetch;
use crate::storage::metadata::Tick;
use crate::system::time::resource::Time;
use crate::util::sealed::Sealed;
use crate::util::tuples::for_each_tuple;
use crate::util::workers::Workers;
use crate::world::cell::WorldCell;
use crate::world::state::{CommandQueue, World};

/// A type that a [`#[system]`](macro@crate::system) function can take. A tuple of them is one, and so is a struct with
/// [`#[derive(SystemParam)]`](macro@crate::SystemParam).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system parameter: take a `#[derive(Component)]` type as `&T`, or a `#[derive(Resource)]` type as `Res<T>`",
    label = "not a system parameter",
    note = "if it is a struct of parameters, add `#[derive(SystemParam)]` to it"
)]
pub trait SystemParam {
    #[doc(hidden)]
    type Source: ParamSource;
}

/// What a running system is given from outside. Having one gives no right to borrow anything.
#[derive(Clone, Copy)]
pub struct SystemEnv<'w> {
    pub(crate) world: WorldCell<'w>,
    /// Systems with different rates run side by side, so each is shown a `Time` of its own.
    pub(crate) time: &'w Time,
    pub(crate) workers: &'w Workers,
    /// What the caller brings besides the world: an observer's event, or a schedule's `NonSend` values.
    pub(crate) input: &'w (dyn Any + Sync),
}

/// A [`SystemEnv`], with what belongs to the one function, or piece of a loop, that is running.
#[derive(Clone, Copy)]
pub struct ParamContext<'w> {
    pub(crate) env: SystemEnv<'w>,
    pub(crate) queue: &'w RefCell<CommandQueue>,
    /// When the function last ran, for `Added` and `Changed`.
    pub(crate) since: Tick,
}

/// The columns of the fetch `F`, and the row in them that a loop has reached. The columns are behind a reference
/// because a debug build would otherwise copy them at each call.
pub type At<'c, F> = (&'c <F as Fetch>::Columns, usize);

/// The machinery behind [`SystemParam`]. It cannot be implemented outside this crate.
///
/// # Safety
/// - `NEED` covers all that a `Held` or an `Item` can reach.
/// - If `can_be_shared` accepts `NEED`, several threads may call `hold` on one state at once.
/// - `Standalone` sources with different needs have different `State` types. A `ParamSet` finds its members' states
///   by type, and that keeps one set from being coerced to another that borrows more.
pub unsafe trait ParamSource: Sealed {
    /// What it borrows.
    const NEED: Need;
    /// What it takes from the entity that the system is visiting: nothing, unless `NEED` is or has a row.
    type Row: Fetch;
    /// What lasts from run to run.
    type State: Send + 'static;
    /// What lasts for one run.
    type Held<'w>;
    /// What the function is given.
    type Item<'a>;

    /// The state for a system that will run on `world`.
    fn init(world: &mut World) -> Self::State;

    /// Brings the state up to date before a run.
    #[inline(always)]
    fn refresh(_state: &mut Self::State, _world: WorldCell<'_>) {}

    /// Borrows what the parameter needs, for one run.
    ///
    /// # Errors
    /// If something that it needs is not in the world.
    ///
    /// # Safety
    /// `state` was made for the context's world, and has been refreshed since the tables last changed. `NEED` has
    /// passed validation, and the caller has claimed it for `'w`.
    unsafe fn hold<'w>(state: &'w Self::State, context: ParamContext<'w>) -> Result<Self::Held<'w>, Error>;

    /// Called in place of `hold` when a condition keeps the function from running.
    ///
    /// # Safety
    /// `state` was made for the context's world, and the caller has claimed `NEED` until this returns.
    unsafe fn skip(_state: &Self::State, _context: ParamContext<'_>) {}

    /// Called once after a run, if `hold` succeeded and the function did not panic.
    #[inline(always)]
    fn finish(_state: &Self::State) {}

    /// Makes the argument for one call of the function.
    ///
    /// # Safety
    /// `at` meets the requirements of [`Fetch::item`] for `Row`: the row is within the columns' span, and the caller
    /// has claimed what `Row` borrows of it for `'a`. A `Row` that fetches nothing requires nothing.
    unsafe fn lend<'a>(held: &'a mut Self::Held<'_>, at: At<'_, Self::Row>) -> Self::Item<'a>;
}

/// A source that can be in a `ParamSet`. It takes nothing from a row, and does not change the world's structure.
#[diagnostic::on_unimplemented(
    message = "a `ParamSet` holds queries, resources and the like, not per-entity data or `&mut World`",
    label = "take that as a parameter of its own"
)]
pub trait Standalone: ParamSource {
    /// Lends it for good.
    fn into_item<'w>(held: Self::Held<'w>) -> Self::Item<'w>;
}

/// Implements [`Standalone`] for a source that holds what it lends.
macro_rules! standalone {
    ([$($generics:tt)*] $Source:ty) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> $crate::system::param::source::Standalone for $Source {
            #[inline(always)]
            fn into_item<'a>(held: Self::Held<'a>) -> Self::Item<'a> {
                held
            }
        }
    };
}
pub(super) use standalone;

/// A source that changes nothing in the world.
///
/// # Safety
/// Its `NEED` writes nothing, queues no command, and takes nothing from a row.
#[diagnostic::on_unimplemented(
    message = "a `run_if` function takes only read-only parameters: `Res`, a `Query` with no `&mut`, `Local` or `&World`",
    label = "has a parameter that is not one of these"
)]
pub unsafe trait ReadOnlySource: ParamSource {}

/// All the parameters of a function.
///
/// # Safety
/// `NEEDS` has the need of each, in order. Together they take the place of `NEED` in the contract of [`ParamSource`].
pub unsafe trait ParamList: ParamSource {
    /// What each borrows.
    const NEEDS: &'static [Need];
}

/// The names of a tuple's fields.
const POSITIONS: [&str; 16] = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12", "13", "14", "15"];

macro_rules! tuple_source {
    ($($T:ident $t:ident),*) => {
        // SAFETY: `NEEDS` lists each element's need, in order.
        unsafe impl<$($T: ParamSource),*> ParamList for ($($T,)*) {
            const NEEDS: &'static [Need] = &[$($T::NEED),*];
        }

        // SAFETY: each element is bounded by `ReadOnlySource`.
        unsafe impl<$($T: ReadOnlySource),*> ReadOnlyParams for ($($T,)*) {}

        // SAFETY: each element is bounded by `ReadOnlySource`.
        #[diagnostic::do_not_recommend]
        unsafe impl<$($T: ReadOnlySource),*> ReadOnlySource for ($($T,)*) {}

        #[diagnostic::do_not_recommend]
        impl<$($T: Standalone),*> Standalone for ($($T,)*) {
            #[inline(always)]
            #[allow(clippy::unused_unit)]
            fn into_item<'w>(($($t,)*): Self::Held<'w>) -> Self::Item<'w> {
                ($($T::into_item($t),)*)
            }
        }

        impl<$($T: SystemParam),*> SystemParam for ($($T,)*) {
            type Source = ($($T::Source,)*);
        }

        // SAFETY: it reaches only what its elements do, and its need lists theirs, as fields that validation checks
        // against each other. Its state's type names each of theirs.
        #[allow(unused_variables, unused_unsafe, non_snake_case, clippy::unused_unit)]
        unsafe impl<$($T: ParamSource),*> ParamSource for ($($T,)*) {
            const NEED: Need = Need::Fields(&FieldNeeds { names: &POSITIONS, needs: Self::NEEDS, row: &Self::Row::TERM });
            type Row = ($($T::Row,)*);
            type State = ($($T::State,)*);
            type Held<'w> = ($($T::Held<'w>,)*);
            type Item<'a> = ($($T::Item<'a>,)*);

            fn init(world: &mut World) -> Self::State {
                ($($T::init(world),)*)
            }

            #[inline(always)]
            fn refresh(($($t,)*): &mut Self::State, world: WorldCell<'_>) {
                $($T::refresh($t, world);)*
            }

            #[inline(always)]
            unsafe fn hold<'w>(($($t,)*): &'w Self::State, context: ParamContext<'w>) -> Result<Self::Held<'w>, Error> {
                // SAFETY: each element gets its own part of a state that is refreshed and is for this world. The caller
                // has claimed `NEEDS`, which has each element's need, and validation has shown that those do not
                // conflict.
                unsafe { Ok(($($T::hold($t, context)?,)*)) }
            }

            unsafe fn skip(($($t,)*): &Self::State, context: ParamContext<'_>) {
                // SAFETY: each element gets its own part of a state that is for this world, and the caller has claimed
                // `NEEDS`, which has each element's need.
                unsafe { $($T::skip($t, context);)* }
            }

            #[inline(always)]
            fn finish(($($t,)*): &Self::State) {
                $($T::finish($t);)*
            }

            #[inline(always)]
            unsafe fn lend<'a>(($($t,)*): &'a mut Self::Held<'_>, (($($T,)*), row): At<'_, Self::Row>) -> Self::Item<'a> {
                // SAFETY: each element gets its own columns of the same span, so the row is within them. The caller has
                // claimed what the tuple's `Row` borrows, which is what the elements' do.
                unsafe { ($($T::lend($t, ($T, row)),)*) }
            }
        }
    };
}
for_each_tuple!(tuple_source);

/// Parameters that are all read-only, and so can be held together with no further check.
///
/// # Safety
/// Each is a [`ReadOnlySource`].
pub unsafe trait ReadOnlyParams: ParamList {}
