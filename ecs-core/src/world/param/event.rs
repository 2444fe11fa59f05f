//! An observer's first parameter.

use std::any::Any;
use std::marker::PhantomData;

use super::source::{At, Context, Source};
use crate::identity::checks::term::Need;
use crate::identity::error::Error;
use crate::view::query::data::Sealed;
use crate::world::state::World;

/// Lends the event that is being delivered.
pub struct EventRef<E>(PhantomData<E>);

impl<E> Sealed for EventRef<E> {}

// SAFETY: it reaches nothing in the world.
unsafe impl<E: Any> Source for EventRef<E> {
    const NEED: Need = Need::Private;
    type Row = ();
    type State = ();
    type Held<'w> = &'w E;
    type Item<'a> = &'a E;

    fn init(_: &mut World) {}

    unsafe fn hold<'w>(_: &'w (), context: Context<'w>) -> Result<&'w E, Error> {
        let event: &dyn Any = context.frame.guest;
        Ok(event.downcast_ref().expect("an observer runs only for its event"))
    }

    unsafe fn lend<'a>(held: &'a mut &E, _: At<'_, ()>) -> &'a E {
        held
    }
}
