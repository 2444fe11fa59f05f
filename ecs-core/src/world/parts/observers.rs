//! A world's observers, by topic, each topic's in the order added.

use std::any::TypeId;
use std::mem;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::HashMap;

use super::topic::{Notice, Topic};
use crate::component::info::ComponentInfo;
use crate::util::grow::get_or_grow;
use crate::util::panics::Panics;
use crate::util::unshared::Unshared;

/// Names an observer of a world, for [`World::unobserve`](crate::World::unobserve).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObserverId(u64);

/// Runs an observer. It holds any panic, and leaves its commands with the world.
pub(crate) type Callback<W> = Box<dyn FnMut(&mut W, Notice<'_>, &mut Panics) + Send>;

/// Which notices of its topic an observer wants.
#[derive(Default)]
pub(crate) struct Interest {
    /// Only those about this link field.
    pub(crate) field: Option<&'static str>,
    /// Only those about these components.
    pub(crate) components: Option<Vec<&'static ComponentInfo>>,
    /// Whether it is told of every component when a restore or a load replaces them.
    pub(crate) restores: bool,
}

impl Interest {
    fn includes(&self, component: &ComponentInfo) -> bool {
        self.components.as_ref().is_none_or(|components| components.contains(&component))
    }
}

pub(crate) struct InstalledObserver<W> {
    /// The type that names it, unless it is a closure.
    pub(crate) name: Option<TypeId>,
    pub(crate) interest: Interest,
    pub(crate) callback: Unshared<Callback<W>>,
}

impl<W> InstalledObserver<W> {
    /// Runs it, if the notice is one that it wants.
    #[inline]
    pub(crate) fn notify(&mut self, world: &mut W, notice: Notice<'_>, panics: &mut Panics) {
        let is_wanted = match notice {
            Notice::Link(_, field, _) => self.interest.field.is_none_or(|wanted| wanted == field),
            Notice::Component(_, component) => self.interest.includes(component),
            Notice::Entity(_) | Notice::Custom(_) => true,
        };
        if is_wanted {
            self.callback.get_mut()(world, notice, panics);
        }
    }
}

/// Ordered by id. One that has been removed leaves a gap, until half are gaps.
pub(crate) type ObserverEntries<W> = Vec<(ObserverId, Option<InstalledObserver<W>>)>;

struct TopicList<W> {
    /// Empty while they are running.
    entries: ObserverEntries<W>,
    /// How many there are, running or not.
    count: usize,
}

impl<W> Default for TopicList<W> {
    fn default() -> Self {
        Self { entries: Vec::new(), count: 0 }
    }
}

pub(crate) struct Observers<W> {
    /// The topics that every structural change asks about, at [`Topic::dense_index`].
    dense: Vec<TopicList<W>>,
    /// Those of families and of users' events.
    hashed: HashMap<Topic, TopicList<W>>,
    topics: HashMap<ObserverId, Topic>,
    by_name: HashMap<TypeId, ObserverId>,
    /// While it is set, no topic seems to have an observer.
    pub(in crate::world) is_muted: bool,
}

impl<W> Default for Observers<W> {
    fn default() -> Self {
        Self {
            dense: Vec::new(),
            hashed: HashMap::default(),
            topics: HashMap::default(),
            by_name: HashMap::default(),
            is_muted: false,
        }
    }
}

impl<W> Observers<W> {
    pub(crate) fn len(&self) -> usize {
        self.topics.len()
    }

    /// The topic's list, unless it has no observer.
    #[inline(always)]
    fn list(&self, topic: Topic) -> Option<&TopicList<W>> {
        let list = match topic.dense_index() {
            Some(index) => self.dense.get(index),
            None => self.hashed.get(&topic),
        };
        list.filter(|list| list.count > 0)
    }

    #[inline]
    fn list_mut(&mut self, topic: Topic) -> &mut TopicList<W> {
        match topic.dense_index() {
            Some(index) => get_or_grow(&mut self.dense, index),
            None => self.hashed.entry(topic).or_default(),
        }
    }

    /// Whether a notice of the topic would reach anyone.
    #[inline(always)]
    pub(crate) fn has(&self, topic: Topic) -> bool {
        self.list(topic).is_some() && !self.is_muted
    }

    /// Whether any wants to hear of an entity that has these components.
    pub(crate) fn care_about(&self, mut components: impl Iterator<Item = &'static ComponentInfo>) -> bool {
        let is_observed = |topic| self.list(topic).is_some();
        // Those that are running are out of their list, and count as wanting everything.
        let wants = |list: &TopicList<W>, info| {
            let mut observers = list.entries.iter().filter_map(|(_, observer)| observer.as_ref());
            list.entries.is_empty() || observers.any(|observer| observer.interest.includes(info))
        };
        let cares_about = |info: &'static ComponentInfo| {
            [Topic::Add, Topic::Replace, Topic::Remove, Topic::Link].iter().any(|topic| is_observed(topic(info.id())))
                || [Topic::AnyAdd, Topic::AnyRemove]
                    .iter()
                    .any(|&topic| self.list(topic).is_some_and(|list| wants(list, info)))
        };
        is_observed(Topic::Spawn) || is_observed(Topic::Despawn) || components.any(cares_about)
    }

    pub(crate) fn find(&self, name: TypeId) -> Option<ObserverId> {
        self.by_name.get(&name).copied()
    }

    pub(crate) fn add(&mut self, topic: Topic, observer: InstalledObserver<W>) -> ObserverId {
        // One count for the process, so that another world's id fits nothing here.
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let id = ObserverId(NEXT.fetch_add(1, Relaxed));
        self.topics.insert(id, topic);
        if let Some(name) = observer.name {
            self.by_name.insert(name, id);
        }
        let list = self.list_mut(topic);
        list.entries.push((id, Some(observer)));
        list.count += 1;
        id
    }

    pub(crate) fn remove(&mut self, id: ObserverId) -> Option<InstalledObserver<W>> {
        let topic = self.topics.remove(&id)?;
        let list = self.list_mut(topic);
        let position = list.entries.binary_search_by_key(&id.0, |(its, _)| its.0).ok()?;
        let observer = list.entries[position].1.take()?;
        list.count -= 1;
        if list.count * 2 < list.entries.len() {
            list.entries.retain(|(_, observer)| observer.is_some());
        }
        if list.count == 0 {
            self.hashed.remove(&topic);
        }
        if let Some(name) = observer.name {
            self.by_name.remove(&name);
        }
        Some(observer)
    }

    /// Removes every observer of the topic.
    pub(crate) fn remove_topic(&mut self, topic: Topic) -> Vec<InstalledObserver<W>> {
        let ids: Vec<_> = self.list(topic).iter().flat_map(|list| &list.entries).map(|(id, _)| *id).collect();
        ids.into_iter().filter_map(|id| self.remove(id)).collect()
    }

    /// Takes the topic's observers out, so that they can borrow the world. [`Self::put_back`] follows.
    #[inline]
    pub(crate) fn take(&mut self, topic: Topic) -> ObserverEntries<W> {
        mem::take(&mut self.list_mut(topic).entries)
    }

    #[inline]
    pub(crate) fn put_back(&mut self, topic: Topic, entries: ObserverEntries<W>) {
        self.list_mut(topic).entries = entries;
    }
}
