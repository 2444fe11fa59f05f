//! The parameters that make a system run once for each entity.

use std::marker::PhantomData;

use super::source::{At, Context, Source, SystemParam};
use crate::identity::checks::term::Need;
use crate::identity::component::Component;
use crate::identity::entity::Entity;
use crate::identity::error::Error;
use crate::view::query::data::{Has, Item, QueryData, Sealed};
use crate::view::query::fetch::Fetch;
use crate::view::query::write::Mut;
use crate::world::state::World;

/// Query data that a system's function can take.
pub trait RowData: QueryData {
    /// The type as the function declares it, with the lifetime of one call.
    type Argument<'a>;

    /// Makes the argument from the query's item.
    fn argument<'a>(item: Item<'a, Self>) -> Self::Argument<'a>;
}

/// Lends the item of the query data `D`.
pub struct Row<D>(PhantomData<D>);

impl<D> Sealed for Row<D> {}

// SAFETY: the need is the term of the fetch that gives the item.
unsafe impl<D: RowData> Source for Row<D> {
    const NEED: Need = Need::Row(&D::Fetch::TERM);
    type Row = D::Fetch;
    type State = ();
    type Held<'w> = ();
    type Item<'a> = D::Argument<'a>;

    fn init(_: &mut World) {}

    #[inline(always)]
    unsafe fn hold(_: &(), _: Context<'_>) -> Result<(), Error> {
        Ok(())
    }

    #[inline(always)]
    unsafe fn lend<'a>(_: &'a mut (), (columns, row): At<'_, Self::Row>) -> Self::Item<'a> {
        // SAFETY: the same contract.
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
}

impl<D: RowData> RowData for Option<D> {
    type Argument<'a> = Option<D::Argument<'a>>;

    #[inline(always)]
    fn argument<'a>(item: Item<'a, Self>) -> Self::Argument<'a> {
        item.map(D::argument)
    }
}

/// A parameter that can be taken as an `Option`.
#[diagnostic::on_unimplemented(
    message = "`Option<{Self}>` is not a system parameter: only per-entity data and resources can be optional",
    label = "cannot be optional"
)]
pub trait Optional {
    /// The source of the `Option`.
    type Source: Source;
}

impl<D: RowData> Optional for Row<D> {
    type Source = Row<Option<D>>;
}

impl<P: SystemParam<Source: Optional>> SystemParam for Option<P> {
    type Source = <P::Source as Optional>::Source;
}
