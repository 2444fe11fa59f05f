//! The parameters that read and send queued events.
#![allow(unsafe_code)]

use std::fmt;
use std::marker::PhantomData;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::setup::Setup;
use super::source::{At, ParamContext, ParamSource, ReadOnlySource, SystemParam, standalone};
use crate::check::term::{Mode, NamedResource, Need};
use crate::error::kinds::Error;
use crate::system::command::deferred::Deferred;
use crate::system::event::buffer::{Events, ReaderPosition};
use crate::system::event::definition::Event;
use crate::system::event::queue::{EventQueue, EventType};
use crate::system::progress::marks::{Mark, MarkKind};
use crate::util::sealed::Sealed;
use crate::world::state::World;

const PREPARED: &str = "`init` made the queue for this type";

/// The need to read the events of a type.
pub(super) const fn reading<E: Event>() -> Need {
    if E::IS_BUILT_IN {
        Need::Refused("reads a built-in event, which is never queued; take the event in an `#[observer]`")
    } else {
        Need::Resource(NamedResource::of::<Events<E>>(), Mode::Read)
    }
}

/// # Safety
/// The caller has claimed the events for reading, for `'w`.
#[inline]
pub(super) unsafe fn events_in<'w, E: Event>(context: ParamContext<'w>) -> &'w Events<E> {
    // SAFETY: only those events are reached, and no system changes which types the queue has.
    let queue = unsafe { context.env.world.attachment::<EventQueue>() };
    queue.and_then(|queue| queue.by_type.get()).expect(PREPARED)
}

/// A system parameter that sees each event of a type exactly once, in order, at any `rate`. A system that runs for each
/// entity takes an [`Inbox`](crate::Inbox) instead, since the first entity would read them all.
///
/// It waits for events from when its schedule is built until that is dropped, or in `Startup`, until
/// the stage ends. That of a named schedule waits on for the next of that name. While `run_if` or `in_state` holds its
/// system off, it skips them.
pub struct EventReader<'w, E> {
    events: &'w Events<E>,
    position: &'w AtomicU64,
}

impl<'w, E> EventReader<'w, E> {
    /// The events that it has not seen. Those that the iterator does not reach stay unread.
    pub fn read(&mut self) -> impl Iterator<Item = &'w E> {
        let next = self.position.load(Relaxed);
        Unread {
            events: self.events.readable_from(next).into_iter().flatten(),
            progress: ReadProgress { next, position: self.position },
        }
    }

    /// How many events it has not seen.
    pub fn len(&self) -> usize {
        self.events.end().saturating_sub(self.position.load(Relaxed)) as usize
    }

    /// Whether it has seen every event.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Skips the events that it has not seen.
    pub fn clear(&mut self) {
        self.position.store(self.events.end(), Relaxed);
    }
}

/// The iterator of [`EventReader::read`].
struct Unread<'a, Rest> {
    events: Rest,
    progress: ReadProgress<'a>,
}

/// How far a reader has got, which reaches its shared position at the latest when this is dropped.
struct ReadProgress<'a> {
    next: u64,
    position: &'a AtomicU64,
}

impl Drop for ReadProgress<'_> {
    #[inline]
    fn drop(&mut self) {
        self.position.store(self.next, Relaxed);
    }
}

impl<Rest: Iterator> Iterator for Unread<'_, Rest> {
    type Item = Rest::Item;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let event = self.events.next()?;
        self.progress.next += 1;
        // At once, since the iterator may be forgotten.
        self.progress.position.store(self.progress.next, Relaxed);
        Some(event)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.events.size_hint()
    }

    /// Loops over slices, which can vectorise.
    #[inline]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, start: B, mut step: F) -> B {
        let mut progress = self.progress;
        self.events.fold(start, |value, event| {
            progress.next += 1;
            step(value, event)
        })
    }
}

/// A system parameter that queues events, as [`World::send`] does. Later systems' readers see them
/// in the same frame.
pub struct EventWriter<'w, E> {
    events: &'w mut Events<E>,
    deferred: Deferred<'w>,
}

impl<E: Event> EventWriter<'_, E> {
    /// Queues an event.
    #[inline]
    pub fn send(&mut self, event: E) {
        self.events.push(event);
        // Writers of different types overlap, so the order among types is fixed in system order.
        self.deferred.repeat(order::<E>);
    }
}

fn order<E: Event>(world: &mut World, count: usize) {
    world.attachment_mut::<EventQueue>().order::<E>(count);
}

impl<E> fmt::Debug for EventReader<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EventReader").finish_non_exhaustive()
    }
}

impl<E> fmt::Debug for EventWriter<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EventWriter").finish_non_exhaustive()
    }
}

impl<E> Sealed for EventReader<'_, E> {}
impl<E> Sealed for EventWriter<'_, E> {}

// SAFETY: it reads the events, which the need claims, and its position is its own. `Need::Cursor` cannot be shared. The
// state's type names the event.
unsafe impl<E: Event> ParamSource for EventReader<'_, E> {
    const NEED: Need = Need::Each(&[reading::<E>(), Need::Cursor]);
    type Row = ();
    type State = (ReaderPosition, PhantomData<E>);
    type Held<'w> = EventReader<'w, E>;
    type Item<'a> = EventReader<'a, E>;

    fn init(world: &mut World) -> Self::State {
        let event = EventType::of::<E>();
        let position = (event.add_reader)(world.attachment_mut());
        world.attachment_mut::<Setup>().marks.push(Mark { kind: MarkKind::Cursor(event), number: position.clone() });
        (position, PhantomData)
    }

    unsafe fn hold<'w>((position, _): &'w Self::State, context: ParamContext<'w>) -> Result<Self::Held<'w>, Error> {
        // SAFETY: the caller has claimed the events.
        let events = unsafe { events_in::<E>(context) };
        events.unpark(position);
        Ok(EventReader { events, position })
    }

    unsafe fn skip(state: &Self::State, context: ParamContext<'_>) {
        // SAFETY: the caller has the reader's need, and its state has nothing to refresh.
        if let Ok(mut reader) = unsafe { Self::hold(state, context) } {
            reader.clear();
        }
    }

    unsafe fn lend<'a>(held: &'a mut Self::Held<'_>, _: At<'_, ()>) -> Self::Item<'a> {
        EventReader { events: held.events, position: held.position }
    }
}

// SAFETY: it writes the events, which the need claims, so threads cannot share it. Besides, it reaches only its system's own
// command queue. The state's type names the parameter.
unsafe impl<E: Event> ParamSource for EventWriter<'_, E> {
    // Its commands change no structure, so nothing need wait for them.
    const NEED: Need = Need::Resource(NamedResource::of::<Events<E>>(), Mode::Write);
    type Row = ();
    type State = PhantomData<fn() -> EventWriter<'static, E>>;
    type Held<'w> = EventWriter<'w, E>;
    type Item<'a> = EventWriter<'a, E>;

    fn init(world: &mut World) -> Self::State {
        world.attachment_mut::<EventQueue>().events::<E>();
        PhantomData
    }

    unsafe fn hold<'w>(_: &'w Self::State, context: ParamContext<'w>) -> Result<Self::Held<'w>, Error> {
        // SAFETY: only the events of this type are reached, and no system changes which types the queue has.
        let queue = unsafe { context.env.world.attachment::<EventQueue>() };
        let mut events = queue.and_then(|queue| queue.by_type.find()).expect(PREPARED);
        // SAFETY: the address is that of the events, which the caller has claimed for writing, for `'w`.
        let events = unsafe { events.as_mut() };
        Ok(EventWriter { events, deferred: Deferred::new(context.queue) })
    }

    unsafe fn lend<'a>(held: &'a mut Self::Held<'_>, _: At<'_, ()>) -> Self::Item<'a> {
        EventWriter { events: held.events, deferred: held.deferred.reborrow() }
    }
}

impl<E: Event> SystemParam for EventReader<'_, E> {
    type Source = Self;
}

impl<E: Event> SystemParam for EventWriter<'_, E> {
    type Source = Self;
}

standalone!([E: Event] EventReader<'_, E>);
standalone!([E: Event] EventWriter<'_, E>);

// SAFETY: it changes only its own position.
#[diagnostic::do_not_recommend]
unsafe impl<E: Event> ReadOnlySource for EventReader<'_, E> {}
