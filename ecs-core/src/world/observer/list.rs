//! A world's observers, and telling them.

use std::any::TypeId;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;

use super::topic::{Deliver, Notice, Topic, Trigger};
use crate::base::panics::Panics;
use crate::base::slot_map::entry;
use crate::base::workers::Workers;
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
    listens: Option<Vec<&'static ComponentInfo>>,
    deliver: Deliver,
    hears_of_swaps: bool,
    /// The lock only makes it `Sync`.
    system: Mutex<Instance>,
}

impl Entry {
    pub(super) fn new(named: Option<TypeId>, trigger: Trigger, system: Instance) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let listens = trigger.listens.map(|list| {
            let mut components = Vec::new();
            list(&mut components);
            components
        });
        Self {
            id: ObserverId(NEXT.fetch_add(1, Ordering::Relaxed)),
            named,
            field: trigger.field,
            listens,
            deliver: trigger.deliver,
            hears_of_swaps: trigger.hears_of_swaps,
            system: Mutex::new(system),
        }
    }

    fn listens_to(&self, component: &ComponentInfo) -> bool {
        self.listens.as_ref().is_none_or(|components| components.contains(&component))
    }

    /// Runs it, if the notice is one that it wants. It must be out of the world meanwhile.
    pub(super) fn tell(&mut self, world: &mut World, notice: Notice, panics: &mut Panics) {
        match notice {
            Notice::Link(_, field, _) if self.field.is_some_and(|wanted| wanted != field) => return,
            Notice::Component(_, component) if !self.listens_to(component) => return,
            _ => {}
        }
        let time = world.resource::<Time>().copied().unwrap_or_default();
        let system = self.system.get_mut().unwrap_or_else(PoisonError::into_inner);
        world.observers.last_run = system.name;
        panics.catch(|| (self.deliver)(notice, &mut |event| _ = system.run(world, &time, Workers::global(), event)));
        system.hand_over(&mut world.cascade.queue, &mut world.failures);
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
        let general = [Topic::Spawn, Topic::Despawn];
        let mut listeners =
            [Topic::AnyAdd, Topic::AnyRemove].into_iter().filter_map(|topic| self.by_topic.get(&topic)).flatten();
        let specific = components
            .iter()
            .flat_map(|info| [Topic::Add, Topic::Replace, Topic::Remove, Topic::Link].map(|of| of(info.id())));
        general.into_iter().chain(specific).any(|topic| self.by_topic.contains_key(&topic))
            || listeners.any(|entry| components.iter().any(|info| entry.listens_to(info)))
    }

    pub(crate) fn len(&self) -> usize {
        self.by_topic.values().map(Vec::len).sum()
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
        self.for_each_observer(topic, |world, entry| entry.tell(world, notice, panics));
    }

    /// Tells the `register` or the `unregister` of each transient handler of every component that there is.
    pub(crate) fn tell_transient_handlers(&mut self, topic: Topic, panics: &mut Panics) {
        self.for_each_observer(topic, |world, entry| {
            if entry.hears_of_swaps {
                world.tell_what_exists(entry, panics);
            }
        });
    }

    /// `visit` must not panic.
    fn for_each_observer(&mut self, topic: Topic, mut visit: impl FnMut(&mut Self, &mut Entry)) {
        // Out of the world while they borrow it. None of them can add or remove an observer.
        let Some(mut list) = self.observers.by_topic.get_mut(&topic).map(std::mem::take) else { return };
        list.iter_mut().for_each(|entry| visit(self, entry));
        self.observers.by_topic.insert(topic, list);
    }
}
