//! Parameters that are taken as an `Option`.
#![allow(unsafe_code)]

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::row::{Row, RowData};
use super::setup::Setup;
use super::source::{At, ParamContext, ParamSource, ReadOnlySource, Standalone, SystemParam};
use crate::check::term::Need;
use crate::error::kinds::Error;
use crate::query::fetch::Fetch;
use crate::world::cell::WorldCell;
use crate::world::state::World;

/// A parameter that can be taken as an `Option`.
#[diagnostic::on_unimplemented(
    message = "`Option<{Self}>` is not a system parameter: only per-entity data, resources and derived parameters can be optional",
    label = "cannot be optional"
)]
pub trait Optional {
    /// The source of the `Option`.
    type Source: ParamSource;
}

impl<D: RowData> Optional for Row<D> {
    type Source = Row<Option<D>>;
}

impl<P: SystemParam<Source: Optional>> SystemParam for Option<P> {
    type Source = <P::Source as Optional>::Source;
}

// SAFETY: it has the need of `S`, and reaches either what `S` does or nothing. Its state's type names that of `S`, and
// threads can share the flag.
unsafe impl<S: Standalone> ParamSource for Option<S> {
    const NEED: Need = S::NEED;
    type Row = ();
    /// With whether `S` could be held in this run.
    type State = (S::State, AtomicBool);
    type Held<'w> = Option<S::Held<'w>>;
    type Item<'a> = Option<S::Item<'a>>;

    fn init(world: &mut World) -> Self::State {
        // An optional resource asks for no default.
        let (state, mut setup) = Setup::of(world, S::init);
        world.attachment_mut::<Setup>().marks.append(&mut setup.marks);
        (state, AtomicBool::new(false))
    }

    fn refresh((state, _): &mut Self::State, world: WorldCell<'_>) {
        S::refresh(state, world);
    }

    #[inline(always)]
    unsafe fn hold<'w>((state, is_held): &'w Self::State, context: ParamContext<'w>) -> Result<Self::Held<'w>, Error> {
        // SAFETY: the state and the need are `S`'s own, and the caller has refreshed the one and claimed the other.
        let held = unsafe { S::hold(state, context) }.ok();
        is_held.store(held.is_some(), Relaxed);
        Ok(held)
    }

    unsafe fn skip((state, _): &Self::State, context: ParamContext<'_>) {
        // SAFETY: the state and the need are `S`'s own.
        unsafe { S::skip(state, context) };
    }

    #[inline(always)]
    fn finish((state, is_held): &Self::State) {
        if is_held.load(Relaxed) {
            S::finish(state);
        }
    }

    #[inline(always)]
    unsafe fn lend<'a>(held: &'a mut Self::Held<'_>, _: At<'_, ()>) -> Self::Item<'a> {
        // SAFETY: a `Standalone` source takes nothing from a row, so its `lend` reads nothing through the empty columns.
        held.as_mut().map(|held| unsafe { S::lend(held, (&S::Row::NONE, 0)) })
    }
}

#[diagnostic::do_not_recommend]
impl<S: Standalone> Standalone for Option<S> {
    #[inline(always)]
    fn into_item<'w>(held: Self::Held<'w>) -> Self::Item<'w> {
        held.map(S::into_item)
    }
}

// SAFETY: it has the need of `S`.
#[diagnostic::do_not_recommend]
unsafe impl<S: Standalone + ReadOnlySource> ReadOnlySource for Option<S> {}
