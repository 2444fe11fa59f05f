//! A struct that derives `SystemParam`. It is supplied as the tuple of its fields is, and built from that for each call.
#![allow(unsafe_code)]

use std::marker::PhantomData;

use super::optional::Optional;
use super::source::{At, ParamContext, ParamList, ParamSource, ReadOnlySource, Standalone};
use crate::check::term::{FieldNeeds, Need};
use crate::error::kinds::Error;
use crate::query::fetch::Fetch;
use crate::util::sealed::Sealed;
use crate::world::cell::WorldCell;
use crate::world::state::World;

/// The struct, for any lifetime.
pub trait AnyLifetime {
    /// It, with the lifetime of one call.
    type Item<'a>;
}

/// Describes the fields of the struct `T`. It is safe code, which is given only what their sources lend.
pub trait ParamFields<T: AnyLifetime> {
    /// The source of each.
    type Sources: ParamList;
    /// The name of each, for messages.
    const NAMES: &'static [&'static str];

    /// Moves the values into the struct.
    fn item<'a>(fields: <Self::Sources as ParamSource>::Item<'a>) -> T::Item<'a>;
}

/// Leads from the struct to its description, which is a private type, since its fields may be.
pub trait DerivedParam: AnyLifetime + Sized {
    /// That description.
    type Fields: ParamFields<Self>;
}

/// The source of the struct `T`.
pub struct Derived<T>(PhantomData<fn(T) -> T>);

type Sources<T> = <<T as DerivedParam>::Fields as ParamFields<T>>::Sources;

impl<T> Sealed for Derived<T> {}

// SAFETY: it has the state of the tuple of its fields, reaches what that does, and has the same need under other names.
// Each method passes on its own contract.
unsafe impl<T: DerivedParam> ParamSource for Derived<T> {
    const NEED: Need =
        Need::Fields(&FieldNeeds { names: T::Fields::NAMES, needs: Sources::<T>::NEEDS, row: &Self::Row::TERM });
    type Row = <Sources<T> as ParamSource>::Row;
    type State = <Sources<T> as ParamSource>::State;
    type Held<'w> = <Sources<T> as ParamSource>::Held<'w>;
    type Item<'a> = T::Item<'a>;

    fn init(world: &mut World) -> Self::State {
        Sources::<T>::init(world)
    }

    #[inline(always)]
    fn refresh(state: &mut Self::State, world: WorldCell<'_>) {
        Sources::<T>::refresh(state, world);
    }

    #[inline(always)]
    unsafe fn hold<'w>(state: &'w Self::State, context: ParamContext<'w>) -> Result<Self::Held<'w>, Error> {
        // SAFETY: the state is the tuple's, and the need that the caller has claimed lists its elements' needs.
        unsafe { Sources::<T>::hold(state, context) }
    }

    unsafe fn skip(state: &Self::State, context: ParamContext<'_>) {
        // SAFETY: the state is the tuple's, and the need that the caller has claimed lists its elements' needs.
        unsafe { Sources::<T>::skip(state, context) };
    }

    #[inline(always)]
    fn finish(state: &Self::State) {
        Sources::<T>::finish(state);
    }

    #[inline(always)]
    unsafe fn lend<'a>(held: &'a mut Self::Held<'_>, at: At<'_, Self::Row>) -> Self::Item<'a> {
        // SAFETY: `Row` is the tuple's, so the row is within its columns and its borrows are claimed.
        T::Fields::item(unsafe { Sources::<T>::lend(held, at) })
    }
}

#[diagnostic::do_not_recommend]
impl<T: DerivedParam<Fields: ParamFields<T, Sources: Standalone>>> Standalone for Derived<T> {
    #[inline(always)]
    fn into_item<'w>(held: Self::Held<'w>) -> Self::Item<'w> {
        T::Fields::item(Sources::<T>::into_item(held))
    }
}

// SAFETY: it has the needs of the tuple, which is read-only.
#[diagnostic::do_not_recommend]
unsafe impl<T: DerivedParam<Fields: ParamFields<T, Sources: ReadOnlySource>>> ReadOnlySource for Derived<T> {}

impl<T: DerivedParam<Fields: ParamFields<T, Sources: Standalone>>> Optional for Derived<T> {
    type Source = Option<Self>;
}
