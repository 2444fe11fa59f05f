//! A world's observers, and telling them.

use std::any::TypeId;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;

use super::topic::{Deliver, Notice, Topic};
use crate::base::panics::Panics;
use crate::base::slot_map::entry;
use crate::identity::component::{ComponentId, ComponentInfo};
use crate::world::state::World;
use crate::world::system::instance::Instance;
use crate::world::time::view::Time;

/// Names an observer of a world, for [`World::unobserve`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObserverId(u64);

pub(super) struct Entry {
    pub(super) id: ObserverId,
    /// The type that names it, unless it is a closure.
    pub(super) named: Option<TypeId>,
    field: Option<&'static str>,
    deliver: Deliver,
    /// The lock only makes it `Sync`.
    system: Mutex<Instance>,
}

impl Entry {
    pub(super) fn new(named: Option<TypeId>, field: Option<&'static str>, deliver: Deliver, system: Instance) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { id: ObserverId(NEXT.fetch_add(1, Ordering::Relaxed)), named, field, deliver, system: Mutex::new(system) }
    }
}

#[derive(Default)]
pub(crate) struct Observers {
    /// In the order added. No list is empty, but while its observers are running.
    by_topic: HashMap<Topic, Vec<Entry>>,
    /// By component, whether its links have an observer, for the paths that cannot afford a lookup.
    link_topics: Vec<bool>,
    pub(crate) last_run: &'static str,
}

impl Observers {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.by_topic.is_empty()
    }

    #[inline]
    pub(crate) fn want_links_of(&self, component: ComponentId) -> bool {
        self.link_topics.get(component.index()).is_some_and(|&wanted| wanted)
    }

    /// Whether any wants to hear of an entity that has these components.
    pub(crate) fn care_about(&self, components: &[&ComponentInfo]) -> bool {
        let general = [Topic::Spawn, Topic::Despawn, Topic::AnyAdd, Topic::AnyRemove];
        let specific = components
            .iter()
            .flat_map(|info| [Topic::Add, Topic::Replace, Topic::Remove, Topic::Link].map(|of| of(info.id())));
        !self.is_empty() && general.into_iter().chain(specific).any(|topic| self.by_topic.contains_key(&topic))
    }

    pub(super) fn find(&self, named: TypeId) -> Option<ObserverId> {
        self.by_topic.values().flatten().find(|entry| entry.named == Some(named)).map(|entry| entry.id)
    }

    pub(super) fn add(&mut self, topic: Topic, observer: Entry) {
        self.by_topic.entry(topic).or_default().push(observer);
        self.flag(topic, true);
    }

    /// Takes out those that `is_leaving`.
    pub(super) fn remove(&mut self, is_leaving: impl Fn(Topic, &Entry) -> bool) -> Vec<Entry> {
        let mut removed = Vec::new();
        let emptied = self.by_topic.extract_if(|&topic, list| {
            removed.extend(list.extract_if(.., |entry| is_leaving(topic, entry)));
            list.is_empty()
        });
        for (topic, _) in emptied.collect::<Vec<_>>() {
            self.flag(topic, false);
        }
        removed.sort_by_key(|entry| entry.id.0);
        removed
    }

    fn flag(&mut self, topic: Topic, observed: bool) {
        if let Topic::Link(component) = topic {
            *entry(&mut self.link_topics, component.index()) = observed;
        }
    }
}

impl World {
    /// Runs the topic's observers. Their commands join the cascade.
    #[inline]
    pub(crate) fn notify(&mut self, topic: Topic, notice: Notice, panics: &mut Panics) {
        if !self.observers.is_empty() {
            self.run_observers(topic, notice, panics);
        }
    }

    fn run_observers(&mut self, topic: Topic, notice: Notice, panics: &mut Panics) {
        // Out of the world while they borrow it. None of them can add or remove an observer.
        let Some(mut list) = self.observers.by_topic.get_mut(&topic).map(std::mem::take) else { return };
        let time = self.resource::<Time>().copied().unwrap_or_default();
        let is_wanted = |entry: &&mut Entry| !matches!((entry.field, notice), (Some(wanted), Notice::Link(_, field, _)) if wanted != field);
        for entry in list.iter_mut().filter(is_wanted) {
            let system = entry.system.get_mut().unwrap_or_else(PoisonError::into_inner);
            self.observers.last_run = system.name;
            panics.catch(|| (entry.deliver)(notice, &mut |event| system.run_on_event(self, &time, event)));
            system.hand_over(&mut self.cascade.queue, &mut self.failures);
        }
        self.observers.by_topic.insert(topic, list);
    }
}
