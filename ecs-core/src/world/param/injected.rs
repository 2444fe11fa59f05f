//! The parameters of a behaviour's methods.

use std::marker::PhantomData;

use super::source::{At, Context, Source};
use crate::identity::checks::term::Need;
use crate::identity::error::Error;
use crate::view::query::data::Sealed;
use crate::view::query::fetch::Fetch;
use crate::view::query::regardless::Regardless;
use crate::world::state::World;

/// Like the source `S`, but per-entity data is given even while it is disabled.
pub struct Injected<S>(PhantomData<S>);

impl<S> Injected<S> {
    /// Has the type of the wrapped source. It is never called.
    pub fn of(_: S) -> Self {
        Self(PhantomData)
    }
}

impl<S> Sealed for Injected<S> {}

// SAFETY: it needs what `S` does, but on rows where that is disabled too.
unsafe impl<S: Source> Source for Injected<S> {
    const NEED: Need = if matches!(S::NEED, Need::Row(_)) { Need::Row(&Self::Row::TERM) } else { S::NEED };
    type Row = Regardless<S::Row>;
    type State = S::State;
    type Held<'w> = S::Held<'w>;
    type Item<'a> = S::Item<'a>;

    fn init(world: &mut World) -> S::State {
        S::init(world)
    }

    #[inline(always)]
    fn refresh(state: &mut S::State, world: &World) {
        S::refresh(state, world);
    }

    #[inline(always)]
    unsafe fn hold<'w>(state: &'w S::State, context: Context<'w>) -> Result<S::Held<'w>, Error> {
        // SAFETY: the same contract.
        unsafe { S::hold(state, context) }
    }

    unsafe fn skip(state: &S::State, context: Context<'_>) {
        // SAFETY: the same contract.
        unsafe { S::skip(state, context) };
    }

    #[inline(always)]
    unsafe fn lend<'a>(held: &'a mut S::Held<'_>, at: At<'_, Self::Row>) -> S::Item<'a> {
        // SAFETY: the same contract.
        unsafe { S::lend(held, at) }
    }
}
