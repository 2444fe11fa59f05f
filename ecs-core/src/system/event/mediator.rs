//! An event queue that stands on its own.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::definition::Event;
use super::queue::{EventQueue, Host, deliver};
use crate::component::link_fields::LinkFields;
use crate::component::optional_traits::SaveOptions;
use crate::component::resource::{Resource, ResourceInfo};
use crate::component::type_set::key::Key;
use crate::component::type_set::type_hash::hash;
use crate::error::kinds::Error;
use crate::util::panics::Panics;
use crate::world::state::World;

/// Names a subscriber of a [`Mediator`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SubscriptionId(u64);

type Listener = Arc<Mutex<dyn FnMut(&dyn Any) + Send>>;

#[derive(Default)]
struct Shared {
    queue: EventQueue,
    /// In the order of subscribing, and so of their ids.
    subscribers: Vec<(SubscriptionId, TypeId, Listener)>,
}

thread_local! {
    /// The subscribers that this thread is inside.
    static RUNNING: RefCell<Vec<SubscriptionId>> = const { RefCell::new(Vec::new()) };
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

struct Ticking<'a> {
    mediator: &'a Mediator,
    world: Option<&'a mut World>,
    panics: Panics,
}

impl Host for Ticking<'_> {
    fn with_queue(&mut self, visit: &mut dyn FnMut(&mut EventQueue)) {
        visit(&mut self.mediator.lock().queue);
    }

    fn receive(&mut self, kind: TypeId, event: &(dyn Any + Sync)) {
        self.mediator.tell(kind, event, &mut self.panics);
        if let Some(world) = &mut self.world {
            self.panics.catch(|| world.trigger_any(kind, event));
        }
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
        let listener =
            Arc::new(Mutex::new(move |event: &dyn Any| event.downcast_ref().into_iter().for_each(&mut subscriber)));
        let mut shared = self.lock();
        let id = SubscriptionId(NEXT.fetch_add(1, Ordering::Relaxed));
        shared.subscribers.push((id, TypeId::of::<E>(), listener));
        id
    }

    /// Removes a subscriber. It hears nothing more, even of an event that is being delivered.
    ///
    /// # Errors
    /// If it has been removed already, or is of another mediator.
    pub fn unsubscribe(&mut self, subscription: SubscriptionId) -> Result<(), Error> {
        let removed = self.lock().subscribers.extract_if(.., |(id, ..)| *id == subscription).next();
        removed.map(drop).ok_or(Error::UnknownObserver)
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
        self.tell(TypeId::of::<E>(), &event, &mut panics);
        panics.resume();
    }

    fn tell(&self, kind: TypeId, event: &dyn Any, panics: &mut Panics) {
        let listeners: Vec<_> = self.lock().subscribers.iter().filter(|(_, its, _)| *its == kind).cloned().collect();
        for (id, _, listener) in listeners {
            if self.lock().subscribers.binary_search_by_key(&id.0, |(id, ..)| id.0).is_err() {
                continue;
            }
            let is_inside = RUNNING.with_borrow(|running| running.contains(&id));
            RUNNING.with_borrow_mut(|running| running.push(id));
            panics.catch(|| {
                assert!(!is_inside, "a subscriber has set itself off again; use `queue` in place of `trigger`");
                listener.lock().unwrap_or_else(PoisonError::into_inner)(event);
            });
            RUNNING.with_borrow_mut(Vec::pop);
        }
    }

    fn run(&self, world: Option<&mut World>, mut go_on: impl FnMut() -> bool) {
        let mut host = Ticking { mediator: self, world, panics: Panics::default() };
        deliver(&mut host, |_| go_on());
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
