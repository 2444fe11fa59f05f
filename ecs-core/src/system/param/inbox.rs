//! `Inbox`, which shows every call of a function the same events.
//!
//! It is an `EventReader` whose cursor stays where it is during a run, and moves once the run has finished.
#![allow(unsafe_code)]

use std::fmt;
use std::iter::FusedIterator;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::events::{EventReader, events_in, reading};
use super::source::{At, ParamContext, ParamSource, ReadOnlySource, SystemParam, standalone};
use crate::check::term::Need;
use crate::error::kinds::Error;
use crate::system::event::definition::Event;
use crate::util::sealed::Sealed;
use crate::world::state::World;

/// A system parameter with the events that were sent since the system last ran.
///
/// Each entity of a loop sees all of them, in a `parallel` one too, and they count as read once the system has run. An
/// [`EventReader`] would feed only the first entity. Otherwise the two wait for the same events.
///
/// ```
/// # use ecs_core::prelude::*;
/// #[derive(Event)]
/// struct Blast(u32);
/// #[derive(Component)]
/// struct Health(u32);
///
/// #[system]
/// fn suffer(health: &mut Health, blasts: Inbox<Blast>) {
///     blasts.iter().for_each(|blast| health.0 -= blast.0);
/// }
///
/// let mut world = World::new();
/// world.spawn_batch([Health(10), Health(10)]);
/// world.send(Blast(3));
/// world.run_system::<suffer>()?;
/// assert!(world.query::<&Health>().iter().all(|health| health.0 == 7));
/// # Ok::<(), Error>(())
/// ```
pub struct Inbox<'w, E> {
    /// The first run of events that is not empty. Usually there is no other, and then a loop over them is one plain loop.
    first: &'w [E],
    rest: Option<[&'w [E]; 3]>,
}

/// The iterator of [`Inbox::iter`].
#[must_use]
pub struct InboxIter<'w, E>(Inbox<'w, E>);

impl<'w, E> Inbox<'w, E> {
    fn new(runs: [&'w [E]; 4]) -> Self {
        let mut runs = runs.into_iter().filter(|run| !run.is_empty());
        let [first, rest @ ..]: [&[E]; 4] = std::array::from_fn(|_| runs.next().unwrap_or_default());
        Self { first, rest: (!rest[0].is_empty()).then_some(rest) }
    }

    /// The events, in the order sent.
    #[inline]
    pub fn iter(&self) -> InboxIter<'w, E> {
        InboxIter(*self)
    }

    /// How many events there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.first.len() + self.rest.iter().flatten().map(|run| run.len()).sum::<usize>()
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<'w, E> Iterator for InboxIter<'w, E> {
    type Item = &'w E;

    #[inline]
    fn next(&mut self) -> Option<&'w E> {
        if let ([], Some([second, third, fourth])) = (self.0.first, self.0.rest) {
            self.0 = Inbox::new([second, third, fourth, &[]]);
        }
        self.0.first.split_off_first()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len(), Some(self.0.len()))
    }

    #[inline]
    fn fold<B, F: FnMut(B, &'w E) -> B>(self, start: B, mut step: F) -> B {
        let so_far = self.0.first.iter().fold(start, &mut step);
        match self.0.rest {
            None => so_far,
            Some(rest) => rest.into_iter().flatten().fold(so_far, step),
        }
    }
}

impl<'w, E> DoubleEndedIterator for InboxIter<'w, E> {
    #[inline]
    fn next_back(&mut self) -> Option<&'w E> {
        let later_runs = self.0.rest.iter_mut().flatten();
        later_runs.rev().find_map(|run| run.split_off_last()).or_else(|| self.0.first.split_off_last())
    }
}

impl<E> ExactSizeIterator for InboxIter<'_, E> {}
impl<E> FusedIterator for InboxIter<'_, E> {}

impl<'w, E> IntoIterator for Inbox<'w, E> {
    type Item = &'w E;
    type IntoIter = InboxIter<'w, E>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'w, E> IntoIterator for &Inbox<'w, E> {
    type Item = &'w E;
    type IntoIter = InboxIter<'w, E>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<E> Clone for Inbox<'_, E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E> Copy for Inbox<'_, E> {}

impl<E> Clone for InboxIter<'_, E> {
    fn clone(&self) -> Self {
        Self(self.0)
    }
}

impl<E> fmt::Debug for Inbox<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inbox").field("len", &self.len()).finish_non_exhaustive()
    }
}

impl<E> fmt::Debug for InboxIter<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InboxIter").finish_non_exhaustive()
    }
}

/// That of an [`Inbox`].
pub struct InboxState<E: Event> {
    reader: <EventReader<'static, E> as ParamSource>::State,
    /// The number after the last event that this run has been shown.
    shown_until: AtomicU64,
}

impl<E> Sealed for Inbox<'_, E> {}

// SAFETY: it only reads the events. Its state is atomic, so threads can share it, and its type names the event.
unsafe impl<E: Event> ParamSource for Inbox<'_, E> {
    const NEED: Need = reading::<E>();
    type Row = ();
    type State = InboxState<E>;
    type Held<'w> = Inbox<'w, E>;
    type Item<'a> = Inbox<'a, E>;

    fn init(world: &mut World) -> InboxState<E> {
        InboxState { reader: EventReader::init(world), shown_until: AtomicU64::default() }
    }

    unsafe fn hold<'w>(state: &'w InboxState<E>, context: ParamContext<'w>) -> Result<Inbox<'w, E>, Error> {
        // SAFETY: the caller has claimed the events for reading.
        let events = unsafe { events_in::<E>(context) };
        let (position, _) = &state.reader;
        events.unpark(position);
        let first = position.load(Relaxed);
        let inbox = Inbox::new(events.readable_from(first));
        state.shown_until.store(first + inbox.len() as u64, Relaxed);
        Ok(inbox)
    }

    unsafe fn skip(state: &InboxState<E>, context: ParamContext<'_>) {
        // SAFETY: the caller has claimed the events for reading, and nothing else has the state meanwhile.
        unsafe { EventReader::skip(&state.reader, context) };
    }

    #[inline]
    fn finish(state: &InboxState<E>) {
        state.reader.0.store(state.shown_until.load(Relaxed), Relaxed);
    }

    #[inline(always)]
    unsafe fn lend<'a>(held: &'a mut Inbox<'_, E>, _: At<'_, ()>) -> Inbox<'a, E> {
        *held
    }
}

impl<E: Event> SystemParam for Inbox<'_, E> {
    type Source = Self;
}

standalone!([E: Event] Inbox<'_, E>);

// SAFETY: it changes only its own position.
#[diagnostic::do_not_recommend]
unsafe impl<E: Event> ReadOnlySource for Inbox<'_, E> {}

#[cfg(test)]
mod tests {
    use super::Inbox;

    #[test]
    fn every_way_of_reading_gives_the_runs_in_order_whichever_are_empty() {
        for present in 0..16 {
            let runs: [&[u8]; 4] = [&[1, 2], &[3], &[4, 5], &[6]];
            let runs = std::array::from_fn(|index| if present >> index & 1 == 1 { runs[index] } else { &[] });
            let (all, mut events) = (runs.concat(), Inbox::new(runs).iter());
            for read in 0..=all.len() {
                let mut rest = Vec::new();
                events.clone().for_each(|&event| rest.push(event));
                assert_eq!((&rest[..], events.size_hint().0), (&all[read..], all.len() - read));
                assert!(events.clone().rev().eq(all[read..].iter().rev()));
                assert_eq!(events.next(), all.get(read));
            }
        }
    }
}
