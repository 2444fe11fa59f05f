//! A world's observers, by topic, each topic's in the order added.

use std::any::TypeId;
use std::mem;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::HashMap;

use super::topic::{Notice, Topic};
use super::watches::Observed;
use crate::component::info::ComponentInfo;
use crate::storage::table::Table;
use crate::util::grow::get_or_grow;
use crate::util::panics::Panics;
use crate::util::unshared::Unshared;

/// Names an observer of a world, for [`World::unobserve`](crate::World::unobserve).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObserverId(u64);

impl ObserverId {
    pub(super) fn next() -> Self {
        // One count for the process, so that another world's id fits nothing here.
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

/// Runs an observer. It holds any panic, and leaves its commands with the world.
pub(crate) type Callback<W> = Box<dyn FnMut(&mut W, &Notice<'_>, &mut Panics) + Send>;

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
    pub(crate) fn notify(&mut self, world: &mut W, notice: &Notice<'_>, panics: &mut Panics) {
        let is_wanted = match *notice {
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

/// The place of a topic's list, for as long as the topic has an observer.
#[derive(Clone, Copy)]
pub(crate) struct ListId(usize);

pub(crate) struct Observers<W> {
    lists: Vec<TopicList<W>>,
    unused_lists: Vec<ListId>,
    /// The topics that every structural change asks about, at [`Topic::dense_index`].
    dense: Vec<Option<ListId>>,
    /// Those of families and of users' events.
    hashed: HashMap<Topic, ListId>,
    topics: HashMap<ObserverId, Topic>,
    by_name: HashMap<TypeId, ObserverId>,
    /// While it is set, no topic seems to have an observer.
    pub(in crate::world) is_muted: bool,
}

impl<W> Default for Observers<W> {
    fn default() -> Self {
        Self {
            lists: Vec::new(),
            unused_lists: Vec::new(),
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

    /// The topic's list, if it has an observer.
    #[inline(always)]
    pub(crate) fn list_of(&self, topic: Topic) -> Option<ListId> {
        match topic.dense_index() {
            Some(index) => *self.dense.get(index)?,
            None => self.hashed.get(&topic).copied(),
        }
    }

    fn set_list(&mut self, topic: Topic, list: Option<ListId>) {
        match (topic.dense_index(), list) {
            (Some(index), _) => *get_or_grow(&mut self.dense, index) = list,
            (None, Some(list)) => _ = self.hashed.insert(topic, list),
            (None, None) => _ = self.hashed.remove(&topic),
        }
    }

    /// The list of those whom a notice of the topic would reach, if there are any.
    #[inline(always)]
    pub(crate) fn listening_to(&self, topic: Topic) -> Option<ListId> {
        self.list_of(topic).filter(|_| !self.is_muted)
    }

    /// Whether a notice of the topic would reach anyone.
    #[inline(always)]
    pub(crate) fn has(&self, topic: Topic) -> bool {
        self.listening_to(topic).is_some()
    }

    /// What they want to hear of the entities of a table.
    #[cold]
    pub(crate) fn interest_in(&self, table: &Table) -> Observed {
        let is_observed = |topic| self.list_of(topic).is_some();
        let is_wanted = |topic, info| {
            self.list_of(topic).is_some_and(|ListId(list)| {
                let entries = &self.lists[list].entries;
                let mut observers = entries.iter().filter_map(|(_, observer)| observer.as_ref());
                // Those that are running are out of their list, and count as wanting everything.
                entries.is_empty() || observers.any(|observer| observer.interest.includes(info))
            })
        };
        let mut observed = Observed { arrivals: is_observed(Topic::Spawn), departures: is_observed(Topic::Despawn) };
        for info in table.components() {
            let id = info.id();
            observed.arrivals |= [Topic::Add(id), Topic::Replace(id), Topic::Insert(id)].into_iter().any(is_observed)
                || is_wanted(Topic::AnyAdd, info);
            observed.departures |=
                [Topic::Remove(id), Topic::Discard(id), Topic::Link(id)].into_iter().any(is_observed)
                    || is_wanted(Topic::AnyRemove, info);
        }
        observed
    }

    pub(crate) fn find(&self, name: TypeId) -> Option<ObserverId> {
        self.by_name.get(&name).copied()
    }

    pub(crate) fn add(&mut self, topic: Topic, observer: InstalledObserver<W>) -> ObserverId {
        let id = ObserverId::next();
        self.topics.insert(id, topic);
        if let Some(name) = observer.name {
            self.by_name.insert(name, id);
        }
        let list = self.list_of(topic).or_else(|| self.unused_lists.pop()).unwrap_or_else(|| {
            self.lists.push(TopicList { entries: Vec::new(), count: 0 });
            ListId(self.lists.len() - 1)
        });
        self.set_list(topic, Some(list));
        let list = &mut self.lists[list.0];
        list.entries.push((id, Some(observer)));
        list.count += 1;
        id
    }

    pub(crate) fn remove(&mut self, id: ObserverId) -> Option<InstalledObserver<W>> {
        let topic = self.topics.remove(&id)?;
        let place = self.list_of(topic)?;
        let list = &mut self.lists[place.0];
        let position = list.entries.binary_search_by_key(&id.0, |(its, _)| its.0).ok()?;
        let observer = list.entries[position].1.take()?;
        list.count -= 1;
        if list.count * 2 < list.entries.len() {
            list.entries.retain(|(_, observer)| observer.is_some());
        }
        if list.count == 0 {
            self.set_list(topic, None);
            self.unused_lists.push(place);
        }
        if let Some(name) = observer.name {
            self.by_name.remove(&name);
        }
        Some(observer)
    }

    /// Removes every observer of the topic.
    pub(crate) fn remove_topic(&mut self, topic: Topic) -> Vec<InstalledObserver<W>> {
        let ids: Vec<_> =
            self.list_of(topic).iter().flat_map(|list| &self.lists[list.0].entries).map(|(id, _)| *id).collect();
        ids.into_iter().filter_map(|id| self.remove(id)).collect()
    }

    /// Takes a list's observers out, so that they can borrow the world. [`Self::put_back`] follows.
    #[inline]
    pub(crate) fn take(&mut self, list: ListId) -> ObserverEntries<W> {
        mem::take(&mut self.lists[list.0].entries)
    }

    #[inline]
    pub(crate) fn put_back(&mut self, list: ListId, entries: ObserverEntries<W>) {
        self.lists[list.0].entries = entries;
    }
}
