//! An event queue that stands on its own.

use std::any::{Any, TypeId};
use std::fmt;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use foldhash::HashMap;

use super::definition::Event;
use super::queue::{EventHost, EventQueue, deliver};
use crate::component::link_fields::LinkFields;
use crate::component::optional_traits::SaveOptions;
use crate::component::resource::{Resource, ResourceInfo};
use crate::component::type_set::key::{Key, hash};
use crate::error::kinds::Error;
use crate::util::panics::Panics;
use crate::world::state::World;

/// Names a subscriber of a [`Mediator`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SubscriptionId(u64);

struct Listener {
    id: SubscriptionId,
    /// Set when it is removed, for the deliveries that have it in their list already.
    is_removed: AtomicBool,
    /// The [`thread_mark`] of the thread that is inside it, or 0.
    thread: AtomicUsize,
    call: Mutex<Box<Callback>>,
}

type Callback = dyn FnMut(&dyn Any) + Send;

/// Those of one type of event, in the order of subscribing. A delivery shares the list, and a change then copies it.
type Listeners = Arc<Vec<Arc<Listener>>>;

/// A number other than 0 that no other running thread has.
fn thread_mark() -> usize {
    thread_local!(static MARK: u8 = const { 0 });
    MARK.with(|mark| std::ptr::from_ref(mark).addr())
}

impl Listener {
    fn tell(&self, event: &dyn Any, panics: &mut Panics) {
        if self.is_removed.load(Relaxed) {
            return;
        }
        let thread = thread_mark();
        if self.thread.load(Relaxed) == thread {
            panics.catch(|| panic!("a subscriber has set itself off again; use `queue` in place of `trigger`"));
            return;
        }
        let mut call = self.call.lock().unwrap_or_else(PoisonError::into_inner);
        self.thread.store(thread, Relaxed);
        panics.catch(|| call(event));
        self.thread.store(0, Relaxed);
    }
}

#[derive(Default)]
struct Shared {
    queue: EventQueue,
    subscribers: HashMap<TypeId, Listeners>,
}

/// An event queue with subscribers, which needs no world. It is also a transient [`Resource`](trait@Resource).
///
/// A clone is another handle to the same mediator, which is how a subscriber queues a reply. Such a
/// subscriber keeps the mediator alive until it is unsubscribed.
///
/// ```
/// # use ecs_core::prelude::*;
/// #[derive(Event)]
/// struct Ping(u32);
///
/// let mut mediator = Mediator::new();
/// let (sender, heard) = std::sync::mpsc::channel();
/// mediator.subscribe(move |ping: &Ping| sender.send(ping.0).unwrap());
///
/// mediator.queue(Ping(1));
/// mediator.trigger(Ping(2));
/// mediator.tick();
/// assert!(heard.try_iter().eq([2, 1]));
/// ```
#[derive(Clone, Default)]
pub struct Mediator(Arc<Mutex<Shared>>);

impl LinkFields<ResourceInfo> for Mediator {}

impl Resource for Mediator {
    const TYPE_KEY: Key = Key::new(hash("ecs_core::Mediator"), "Mediator");
    // Its clones share one queue, so no copy could hold its state.
    const SAVE_OPTIONS: SaveOptions = SaveOptions { transient: true, ..SaveOptions::named("Mediator") };
}

/// A mediator that is delivering its events.
struct Ticking<'a> {
    mediator: &'a Mediator,
    world: Option<&'a mut World>,
    /// Those of the event that is next.
    subscribers: Option<Listeners>,
    panics: Panics,
}

impl EventHost for Ticking<'_> {
    fn with_queue(&mut self, visit: &mut dyn FnMut(&mut EventQueue)) {
        visit(&mut self.mediator.lock().queue);
    }

    fn has_listeners(&mut self, kind: TypeId) -> bool {
        let earlier = std::mem::replace(&mut self.subscribers, self.mediator.subscribers(kind));
        // It may be the last hold on a subscriber that has been removed, whose `Drop` is user code.
        self.panics.catch(|| drop(earlier));
        // Always, so that `tick_for` counts events and not runs.
        true
    }

    fn tell_listeners(&mut self, kind: TypeId, event: &(dyn Any + Sync)) {
        for subscriber in self.subscribers.iter().flat_map(|list| list.iter()) {
            subscriber.tell(event, &mut self.panics);
        }
        if let Some(world) = &mut self.world {
            self.panics.catch(|| world.trigger_any(kind, event));
        }
    }

    fn panics(&mut self) -> &mut Panics {
        &mut self.panics
    }
}

impl Mediator {
    /// A mediator with no subscribers.
    pub fn new() -> Self {
        Self::default()
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Calls `subscriber` with each `E` that is delivered, after those who subscribed before.
    pub fn subscribe<E: Event>(&mut self, mut subscriber: impl FnMut(&E) + Send + 'static) -> SubscriptionId {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let call = move |event: &dyn Any| {
            if let Some(event) = event.downcast_ref() {
                subscriber(event);
            }
        };
        let id = SubscriptionId(NEXT.fetch_add(1, Relaxed));
        let subscriber = Listener { id, is_removed: false.into(), thread: 0.into(), call: Mutex::new(Box::new(call)) };
        Arc::make_mut(self.lock().subscribers.entry(TypeId::of::<E>()).or_default()).push(Arc::new(subscriber));
        id
    }

    /// Removes a subscriber. It hears nothing more, even of an event that is being delivered.
    ///
    /// # Errors
    /// If it has been removed already, or is of another mediator.
    pub fn unsubscribe(&mut self, subscription: SubscriptionId) -> Result<(), Error> {
        let removed = self.lock().subscribers.values_mut().find_map(|list| {
            let position = list.iter().position(|subscriber| subscriber.id == subscription)?;
            Some(Arc::make_mut(list).remove(position))
        });
        // It is dropped here, outside the lock.
        removed.ok_or(Error::UnknownObserver)?.is_removed.store(true, Relaxed);
        Ok(())
    }

    /// Queues an event for the next tick. One that is queued during a tick waits for the one after.
    pub fn queue<E: Event>(&mut self, event: E) {
        self.lock().queue.send(event);
    }

    /// Delivers an event at once.
    ///
    /// # Panics
    /// If that would call a subscriber from within itself.
    pub fn trigger<E: Event>(&mut self, event: E) {
        let mut panics = Panics::default();
        for subscriber in self.subscribers(TypeId::of::<E>()).iter().flat_map(|list| list.iter()) {
            subscriber.tell(&event, &mut panics);
        }
        panics.resume();
    }

    fn subscribers(&self, kind: TypeId) -> Option<Listeners> {
        self.lock().subscribers.get(&kind).cloned()
    }

    fn run(&self, world: Option<&mut World>, mut may_continue: impl FnMut() -> bool) {
        let mut host = Ticking { mediator: self, world, subscribers: None, panics: Panics::default() };
        deliver(&mut host, |_| may_continue());
        host.panics.resume();
    }

    /// Delivers the queued events, in order.
    pub fn tick(&mut self) {
        self.run(None, || true);
    }

    /// [`tick`](Self::tick) that also tells the observers of `world`, as [`World::trigger`] does.
    pub fn tick_into(&mut self, world: &mut World) {
        self.run(Some(world), || true);
    }

    /// [`tick`](Self::tick) that stops once `budget` of real time has passed. It delivers at least
    /// one event, and the rest keep their order.
    pub fn tick_for(&mut self, budget: Duration) {
        let started = Instant::now();
        self.run(None, || started.elapsed() < budget);
    }

    /// How many events are queued.
    pub fn len(&self) -> usize {
        self.lock().queue.waiting()
    }

    /// Whether no event is queued.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl fmt::Debug for Mediator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mediator").field("queued", &self.len()).finish_non_exhaustive()
    }
}
