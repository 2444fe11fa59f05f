//! The parameters that make a system run once for each entity.

use std::marker::PhantomData;

use super::source::{At, Context, Source, SystemParam};
use crate::identity::checks::term::Need;
use crate::identity::component::Component;
use crate::identity::entity::Entity;
use crate::identity::error::Error;
use crate::view::query::data::{Has, Item, QueryData, Sealed};
use crate::view::query::fetch::Fetch;
use crate::world::state::World;

/// Lends the item of the query data `D`.
pub struct Row<D>(PhantomData<D>);

/// Lends the `bool` of a `Has<T>` as a `Has<T>`, which is what the function declares.
pub struct HasRow<T>(PhantomData<T>);

macro_rules! row_source {
    ($Source:ident<$T:ident: $Bound:ident>, $Data:ty, $Item:ty) => {
        impl<$T> Sealed for $Source<$T> {}

        // SAFETY: the need is the term of the fetch that gives the item.
        unsafe impl<$T: $Bound> Source for $Source<$T> {
            const NEED: Need = Need::Row(&Self::Row::TERM);
            type Row = <$Data as QueryData>::Fetch;
            type State = ();
            type Held<'w> = ();
            type Item<'a> = $Item;

            fn init(_: &mut World) {}

            #[inline(always)]
            unsafe fn hold(_: &(), _: Context<'_>) -> Result<(), Error> {
                Ok(())
            }

            #[inline(always)]
            unsafe fn lend<'a>(_: &'a mut (), (columns, row): At<Self::Row>) -> Self::Item<'a> {
                // SAFETY: the same contract.
                unsafe { Self::Row::item::<'a>(columns, row) }.into()
            }
        }
    };
}
row_source!(Row<D: QueryData>, D, Item<'a, D>);
row_source!(HasRow<T: Component>, Has<T>, Has<T>);

impl SystemParam for Entity {
    type Source = Row<Self>;
}

impl<T: Component> SystemParam for Has<T> {
    type Source = HasRow<T>;
}

macro_rules! component_params {
    ($($Param:ty),*) => {$(
        impl<T: Component> SystemParam for $Param {
            type Source = Row<Self>;
        }
    )*};
}
component_params!(&T, &mut T, Option<&T>, Option<&mut T>);
