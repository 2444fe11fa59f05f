//! Keeps one component type's graph in step with its values, and says what changed.
//!
//! The graph holds only links to entities that were alive or pending when they were made. It is
//! told of a death at once, and of plain writes through the change log.
#![allow(unsafe_code)]

use super::graph::{FieldTarget, Graph, Link};
use super::ops::LinkOps;
use super::overlay::Overlay;
use crate::component::info::ComponentInfo;
use crate::entity::id::Entity;
use crate::storage::change_log::Subscription;
use crate::storage::store::Storage;
use crate::util::bit_set::BitSet;
use crate::util::catch_up::CatchUpCell;
use crate::util::panics::Panics;

/// What happened to a link. See [`OnLink`](crate::OnLink).
///
/// Each link that is established, or changed to, is ended exactly once: by `Changed`, `TargetDead`
/// or `Killed`. A collection that names an entity twice has one link to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LinkChange {
    /// A field or an element has come to name a living entity.
    Established {
        /// That entity.
        target: Entity,
    },
    /// A field that names one entity has gone from one to another. Collections never report this.
    Changed {
        /// The entity that it named.
        old: Entity,
        /// The entity that it names now.
        new: Entity,
    },
    /// The target has died, or was dead when the link was made. Under `on_dead = clear` the field
    /// has been emptied; otherwise the removal or the despawn follows.
    TargetDead {
        /// The dead entity.
        target: Entity,
    },
    /// The link has ended while its target lives: it was emptied by hand or displaced, or its
    /// component or entity is going.
    Killed {
        /// The entity that it named.
        target: Entity,
    },
}

/// Something that the world must announce or act on.
#[derive(Clone, Copy)]
pub(crate) enum LinkOutcome {
    Changed(u16, LinkChange),
    /// The field still names this dead entity, and the graph no longer does.
    Dangling(FieldTarget),
    /// An exclusive field has taken this target.
    Claimed(FieldTarget),
    /// Reading the value panicked, so its links cannot be followed.
    Unreadable,
}

#[derive(Default)]
struct Unsynced {
    /// Sources that have been handed out mutably since they were last reconciled.
    sources: BitSet,
    /// Those of them that the overlay has not looked at since.
    unread: BitSet,
    overlay: Overlay,
    scratch: BitSet,
}

impl Unsynced {
    fn collect(&mut self, storage: &Storage, subscription: Subscription) {
        storage.take_changes(subscription, &mut self.scratch);
        self.sources.add_all(&self.scratch);
        self.unread.add_all(&self.scratch);
        self.scratch.clear();
    }
}

pub(crate) struct LinkStore {
    pub(crate) ops: &'static LinkOps,
    pub(crate) graph: Graph,
    subscription: Subscription,
    unsynced: CatchUpCell<Unsynced>,
    /// The log's version when `collect` last read it.
    collected: u64,
    named: Vec<FieldTarget>,
    links: Vec<Link>,
    ended: Vec<Link>,
}

impl LinkStore {
    pub(crate) fn new(info: &'static ComponentInfo, ops: &'static LinkOps, storage: &mut Storage) -> Self {
        Self {
            ops,
            graph: Graph::default(),
            subscription: storage.changes.subscribe(info.id()),
            unsynced: CatchUpCell::default(),
            collected: 0,
            named: Vec::new(),
            links: Vec::new(),
            ended: Vec::new(),
        }
    }

    /// Forgets every link.
    pub(crate) fn clear(&mut self) {
        (self.graph, *self.unsynced.get_mut()) = Default::default();
    }

    /// How the values differ from the graph. The caller may read the component on every entity.
    pub(super) fn overlay<'a>(&'a self, storage: &'a Storage) -> &'a Overlay {
        let catch_up = |unsynced: &mut Unsynced| {
            unsynced.collect(storage, self.subscription);
            let mut named = Vec::new();
            // After a panic they are all still unread, and the next reader starts again.
            for (source, _) in unsynced.unread.iter().filter_map(|slot| storage.occupant(slot)) {
                self.ops.read(storage, Some(source), &mut named);
                unsynced.overlay.record(source, self.graph.links_of(source), &named);
            }
            unsynced.unread.clear();
            unsynced.overlay.pass_ended(&self.graph);
        };
        // SAFETY: the version moves only when the component is handed out mutably, which cannot
        // happen while the caller may read it.
        let unsynced = unsafe { self.unsynced.get(storage.changes.version(self.subscription), catch_up) };
        &unsynced.overlay
    }

    /// The sources that have been handed out mutably since they were last reconciled.
    #[inline]
    pub(crate) fn unsynced(&mut self, storage: &Storage) -> &mut BitSet {
        let version = storage.changes.version(self.subscription);
        if std::mem::replace(&mut self.collected, version) != version {
            self.unsynced.get_mut().collect(storage, self.subscription);
        }
        &mut self.unsynced.get_mut().sources
    }

    /// The unsynced sources whose links differ from their values. The others count as synced from now on,
    /// as they would after a restore, which cannot know that they were handed out.
    pub(crate) fn sources_with_news(&mut self, storage: &Storage, panics: &mut Panics) -> Vec<Entity> {
        let mut sources = Vec::new();
        for slot in self.unsynced(storage).iter().collect::<Vec<_>>() {
            match storage.occupant(slot) {
                Some((source, _)) if panics.catch(|| self.is_in_step(storage, source)) != Some(true) => {
                    sources.push(source)
                }
                Some((source, _)) => self.mark_synced(storage, source),
                None => self.forget_slot(slot),
            }
        }
        sources
    }

    /// Whether the source's followed fields name the living, and just those that the graph has.
    fn is_in_step(&mut self, storage: &Storage, source: Entity) -> bool {
        self.ops.read(storage, Some(source), &mut self.named);
        let is_followed = |&(field, _): &FieldTarget| self.ops.is_followed(field, None);
        let mut named = self.named.iter().copied().filter(is_followed);
        self.graph.links_of(source).iter().map(Link::named).filter(is_followed).eq(named.clone())
            && named.all(|(_, target)| storage.locate(target).is_some())
    }

    /// The graph and the source's value agree again, or are about to.
    #[inline]
    fn mark_synced(&mut self, storage: &Storage, source: Entity) {
        // A note that was left in the log would count later, unless a reader happened to fetch it.
        self.unsynced(storage);
        self.forget_slot(source.slot());
        self.unsynced.get_mut().overlay.forget(source);
    }

    #[inline]
    fn forget_slot(&mut self, slot: u32) {
        let unsynced = self.unsynced.get_mut();
        if unsynced.sources.remove(slot) {
            unsynced.unread.remove(slot);
        }
    }

    /// Brings the source's links in the graph up to its value. Fields that do not follow their
    /// targets are looked at only when the value is `arriving`.
    pub(crate) fn reconcile(
        &mut self,
        storage: &mut Storage,
        source: Entity,
        arriving: bool,
        found: &mut Vec<LinkOutcome>,
        panics: &mut Panics,
    ) {
        self.mark_synced(storage, source);
        let Self { ops, graph, named, links, ended, .. } = self;
        if panics.catch(|| ops.read(storage, Some(source), named)).is_none() {
            named.clear();
            found.push(LinkOutcome::Unreadable);
        }
        let old = graph.links_of(source);
        if old.iter().map(Link::named).eq(named.iter().copied())
            && old.iter().all(|link| storage.locate(link.target).is_some())
        {
            return;
        }
        let is_looked_at = |field| arriving || ops.is_followed(field, None);
        links.clear();
        ended.clear();
        for link in old {
            let is_named = named.binary_search(&link.named()).is_ok();
            let is_sound = !ops.is_followed(link.field, None) || exists(storage, link.target);
            if (is_named && is_sound) || !is_looked_at(link.field) { links.push(*link) } else { ended.push(*link) }
        }
        let kept = links.len();
        ended.iter().for_each(|link| graph.disconnect(link));

        let first = found.len();
        // A dead target that is still named is reported below, with the rest that are.
        let is_reported = |link: &&Link| link.announced && named.binary_search(&link.named()).is_err();
        found.extend(
            ended.iter().filter(is_reported).map(|link| LinkOutcome::Changed(link.field, ending(ops, storage, link))),
        );
        let endings = first..found.len();

        for &(field, target) in named.iter().filter(|(field, _)| is_looked_at(*field)) {
            let (followed, alive) = (ops.is_followed(field, None), storage.locate(target).is_some());
            if links[..kept].binary_search_by_key(&(field, target), Link::named).is_ok() {
                continue;
            } else if !exists(storage, target) {
                found.extend(followed.then_some(LinkOutcome::Dangling((field, target))));
                continue;
            }
            // Nothing would tell an unfollowed link when a pending target comes alive.
            let announced = alive || !followed;
            links.push(graph.connect(source, (field, target), followed, announced));
            let replaces = followed && ops.field(field).single;
            if announced && !(replaces && turn_into_change(&mut found[endings.clone()], field, target)) {
                found.push(LinkOutcome::Changed(field, LinkChange::Established { target }));
            }
            found.extend(ops.field(field).exclusive.then_some(LinkOutcome::Claimed((field, target))));
        }
        links.sort_unstable_by_key(Link::named);
        graph.set_links(source, links);
        ended.iter().for_each(|link| graph.tidy(link.target));
    }

    /// How each announced link of the source ends, if its component goes now.
    pub(crate) fn endings(&self, storage: &Storage, source: Entity) -> Vec<(u16, LinkChange)> {
        let announced = self.graph.links_of(source).iter().filter(|link| link.announced);
        announced.map(|link| (link.field, ending(self.ops, storage, link))).collect()
    }

    /// The source and field of each link that waited for `target` to be spawned.
    pub(crate) fn establish_links_to(&mut self, target: Entity) -> Vec<(Entity, &'static str)> {
        let sources: Vec<_> = self.graph.sources_of(target).iter().flatten().copied().collect();
        let is_news = |&(source, field): &(Entity, u16)| {
            self.graph
                .link_mut(source, (field, target))
                .is_some_and(|link| !std::mem::replace(&mut link.announced, true))
        };
        sources.into_iter().filter(is_news).map(|(source, field)| (source, self.ops.field(field).name)).collect()
    }

    /// Forgets a source whose component has gone.
    #[inline]
    pub(crate) fn remove_source(&mut self, storage: &Storage, source: Entity) {
        self.mark_synced(storage, source);
        if self.graph.links_of(source).is_empty() {
            return;
        }
        self.ended.clear();
        self.ended.extend_from_slice(self.graph.links_of(source));
        self.graph.set_links(source, &[]);
        self.ended.iter().for_each(|link| self.graph.disconnect(link));
        self.ended.iter().for_each(|link| self.graph.tidy(link.target));
    }
}

fn exists(storage: &mut Storage, entity: Entity) -> bool {
    storage.locate(entity).is_some() || storage.is_pending(entity)
}

fn ending(ops: &LinkOps, storage: &Storage, &Link { target, field, .. }: &Link) -> LinkChange {
    let died = ops.is_followed(field, None) && storage.locate(target).is_none();
    if died { LinkChange::TargetDead { target } } else { LinkChange::Killed { target } }
}

/// Makes the field's `Killed`, if there is one, a `Changed` to `new`.
fn turn_into_change(endings: &mut [LinkOutcome], field: u16, new: Entity) -> bool {
    endings.iter_mut().any(|finding| match *finding {
        LinkOutcome::Changed(its, LinkChange::Killed { target: old }) if its == field => {
            *finding = LinkOutcome::Changed(field, LinkChange::Changed { old, new });
            true
        }
        _ => false,
    })
}
