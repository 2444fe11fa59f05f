//! The parameters that make a system run once for each entity.
//!
//! They have no state and hold nothing. The system's loop opens the columns that they fetch, and each call of `lend`
//! makes an argument from one row of those.
#![allow(unsafe_code)]

use std::marker::PhantomData;

use super::source::{At, ParamContext, ParamSource, SystemParam};
use crate::check::term::Need;
use crate::component::info::Component;
use crate::component::single_link::SingleLink;
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::query::data::Item;
use crate::query::each::{Each, EachMut};
use crate::query::even_disabled::{EvenDisabled, IgnoreDisabled};
use crate::query::fetch::{Fetch, QueryData};
use crate::query::filter::QueryFilter;
use crate::query::has::Has;
use crate::query::via::{Nearest, Via};
use crate::query::write::Mut;
use crate::util::sealed::Sealed;
use crate::util::tuples::for_each_tuple;
use crate::world::cell::WorldCell;
use crate::world::state::World;

/// Query data that a system's function can take.
#[diagnostic::on_unimplemented(
    message = "a system cannot take `{Self}` from an entity: borrow a component as `&T` or `&mut T`",
    label = "not per-entity data"
)]
pub trait RowData: QueryData {
    /// The type as the function declares it, with the lifetime of one call.
    type Argument<'a>;

    /// Makes the argument from the query's item.
    fn argument<'a>(item: Item<'a, Self>) -> Self::Argument<'a>;
}

/// Lends the item of the query data `D`.
pub struct Row<D>(PhantomData<D>);

impl<D> Sealed for Row<D> {}

// SAFETY: the need is the term of the fetch that gives the item, so it covers all that the item borrows. There is no
// state for threads to race on.
unsafe impl<D: RowData> ParamSource for Row<D> {
    const NEED: Need = Need::Row(&D::Fetch::TERM);
    type Row = D::Fetch;
    type State = ();
    type Held<'w> = ();
    type Item<'a> = D::Argument<'a>;

    fn init(_: &mut World) {}

    #[inline(always)]
    unsafe fn hold(_: &(), _: ParamContext<'_>) -> Result<(), Error> {
        Ok(())
    }

    #[inline(always)]
    unsafe fn lend<'a>(_: &'a mut (), (columns, row): At<'_, Self::Row>) -> Self::Item<'a> {
        // SAFETY: `Row` is `D::Fetch`, and `lend` requires that the row is within the span and that its borrows are
        // claimed for `'a`.
        D::argument(unsafe { D::Fetch::item(*columns, row) })
    }
}

macro_rules! row_params {
    ($([$($generics:tt)*] $Param:ty => $Argument:ty $(, $convert:ident)?;)*) => {$(
        impl<$($generics)*> RowData for $Param {
            type Argument<'a> = $Argument;

            #[inline(always)]
            fn argument<'a>(item: Item<'a, Self>) -> Self::Argument<'a> {
                item$(.$convert())?
            }
        }

        impl<$($generics)*> SystemParam for $Param {
            type Source = Row<Self>;
        }
    )*};
}

row_params! {
    [] Entity => Entity;
    [T: Component] &T => &'a T;
    [T: Component] &mut T => &'a mut T;
    [T: Component] Mut<'_, T> => Mut<'a, T>;
    [T: Component] Has<T> => Has<T>, into;
    [T: ?Sized + 'static] Each<'_, T> => Each<'a, T>;
    [T: ?Sized + 'static] EachMut<'_, T> => EachMut<'a, T>;
}

impl<D: RowData> RowData for Option<D> {
    type Argument<'a> = Option<D::Argument<'a>>;

    #[inline(always)]
    fn argument<'a>(item: Item<'a, Self>) -> Self::Argument<'a> {
        item.map(D::argument)
    }
}

impl<D: RowData> RowData for EvenDisabled<D> {
    type Argument<'a> = EvenDisabled<D::Argument<'a>>;

    #[inline(always)]
    fn argument<'a>(item: Item<'a, Self>) -> Self::Argument<'a> {
        D::argument(item).into()
    }
}

impl<D: RowData> SystemParam for EvenDisabled<D> {
    type Source = Row<Self>;
}

macro_rules! linked_params {
    ($($Wrapper:ident),*) => {$(
        impl<L: SingleLink, D: RowData, F: QueryFilter> RowData for $Wrapper<L, D, F> {
            type Argument<'a> = $Wrapper<L, D::Argument<'a>, F>;

            #[inline(always)]
            fn argument<'a>(item: Item<'a, Self>) -> Self::Argument<'a> {
                D::argument(item.into_inner()).into()
            }
        }

        impl<L: SingleLink, D: RowData, F: QueryFilter> SystemParam for $Wrapper<L, D, F> {
            type Source = Row<Self>;
        }
    )*};
}
linked_params!(Via, Nearest);

macro_rules! tuple_row_data {
    ($($T:ident $t:ident),*) => {
        impl<$($T: RowData),*> RowData for ($($T,)*) {
            type Argument<'a> = ($($T::Argument<'a>,)*);

            #[inline(always)]
            #[allow(clippy::unused_unit)]
            fn argument<'a>(($($t,)*): Item<'a, Self>) -> Self::Argument<'a> {
                ($($T::argument($t),)*)
            }
        }
    };
}
for_each_tuple!(tuple_row_data);

/// Like the source `S`, but per-entity data is given even while it is disabled. The methods of behaviours use it.
pub struct Injected<S>(PhantomData<S>);

impl<S> Injected<S> {
    /// Lets a macro name this type from a value of the wrapped one. It is never called.
    pub fn of(_: S) -> Self {
        Self(PhantomData)
    }
}

impl<S> Sealed for Injected<S> {}

// SAFETY: it reaches what `S` does, and its need is `S`'s. A per-entity need is claimed on the rows that `Row`
// matches, and those include the rows where the data is disabled.
unsafe impl<S: ParamSource> ParamSource for Injected<S> {
    const NEED: Need = S::NEED;
    type Row = IgnoreDisabled<S::Row, false>;
    type State = S::State;
    type Held<'w> = S::Held<'w>;
    type Item<'a> = S::Item<'a>;

    fn init(world: &mut World) -> S::State {
        S::init(world)
    }

    #[inline(always)]
    fn refresh(state: &mut S::State, world: WorldCell<'_>) {
        S::refresh(state, world);
    }

    #[inline(always)]
    unsafe fn hold<'w>(state: &'w S::State, context: ParamContext<'w>) -> Result<S::Held<'w>, Error> {
        // SAFETY: the state is `S`'s own, refreshed and for this world, and the need that the caller has claimed covers
        // `S`'s.
        unsafe { S::hold(state, context) }
    }

    unsafe fn skip(state: &S::State, context: ParamContext<'_>) {
        // SAFETY: the state is `S`'s own and is for this world, and the need that the caller has claimed covers `S`'s.
        unsafe { S::skip(state, context) };
    }

    #[inline(always)]
    fn finish(state: &S::State) {
        S::finish(state);
    }

    #[inline(always)]
    unsafe fn lend<'a>(held: &'a mut S::Held<'_>, at: At<'_, Self::Row>) -> S::Item<'a> {
        // SAFETY: `IgnoreDisabled` has the same columns as `S::Row`, and borrows the same components. So the row is
        // within the span, and what `S` takes from it is claimed.
        unsafe { S::lend(held, at) }
    }
}
