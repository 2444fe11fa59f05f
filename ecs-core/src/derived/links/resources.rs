//! The links that resources hold. They are emptied like a component's, but announce nothing and have no reverse side.

use std::any::TypeId;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::HashSet;

use super::link_list::trim_common_ends;
use crate::component::link_fields::{OnDead, drop_links};
use crate::component::resource::Resource;
use crate::entity::id::Entity;
use crate::storage::resources::Resources;
use crate::storage::store::Storage;
use crate::util::grow::position_or_push;
use crate::util::panics::Panics;

/// One resource type that has link fields.
struct Holder {
    resource: TypeId,
    is_transient: bool,
    /// Whether a death only empties fields, and never removes the resource.
    only_clears: bool,
    /// [`sweep`] for that type.
    sweep: fn(&mut Self, &mut Resources, &mut Storage),
    is_written: AtomicBool,
    /// What its followed fields named when they were last read, in their own order.
    named: Vec<Entity>,
    /// All that it names, so that other deaths cost it one lookup. It may have some that it no longer names.
    targets: HashSet<Entity>,
    /// Those of them that have died since the last sweep.
    dead: Vec<Entity>,
}

impl Holder {
    /// Reads the resource again, and looks up what is new in it.
    fn refresh<R: Resource>(&mut self, resource: &R, storage: &mut Storage) {
        let mut named = Vec::with_capacity(self.named.len() + 1);
        for (field, _) in followed::<R>() {
            resource.visit_field(field, &mut |target| named.push(target));
        }
        if self.targets.len() > 2 * named.len() + 64 {
            self.targets.clear();
            self.named.clear();
        }
        for &target in trim_common_ends(&self.named, &named).1 {
            if storage.is_alive_or_pending(target) {
                self.targets.insert(target);
            } else {
                self.dead.push(target);
            }
        }
        self.named = named;
    }

    /// Whether a sweep will change the resource. `dead` alone does not tell, since it may have some that are no longer named.
    fn names_the_dead<R: Resource>(&mut self, resource: &R) -> bool {
        self.dead.sort_unstable();
        !self.dead.is_empty() && followed::<R>().any(|(field, _)| names_any_of(resource, field, &self.dead))
    }

    /// Drops the links to the dead, and tells whether the resource may stay.
    fn drop_dead<R: Resource>(&mut self, resource: &mut R) -> bool {
        let mut dead = std::mem::take(&mut self.dead);
        if dead.is_empty() {
            return true;
        }
        dead.sort_unstable();
        // The next write may put a dead entity back in its old place, which must not pass for unchanged.
        self.named.clear();
        followed::<R>().all(|(field, on_dead)| {
            if on_dead == OnDead::Clear {
                return drop_links(resource, field, &dead).is_some();
            }
            !names_any_of(resource, field, &dead)
        })
    }

    /// Forgets all that it knows, so that the next sweep reads the resource whole.
    fn reset(&mut self) {
        self.named.clear();
        self.targets.clear();
        self.dead.clear();
        *self.is_written.get_mut() = true;
    }
}

/// `entities` are sorted.
fn names_any_of<R: Resource>(resource: &R, field: u16, entities: &[Entity]) -> bool {
    let mut is_found = false;
    resource.visit_field(field, &mut |target| is_found |= entities.binary_search(&target).is_ok());
    is_found
}

fn followed<R: Resource>() -> impl Iterator<Item = (u16, OnDead)> {
    (0..).zip(R::LINKS).filter_map(|(field, link)| Some((field, link.on_dead?)))
}

/// Empties `R`'s links to the dead, or removes it. A panic in the user's code removes it too.
fn sweep<R: Resource>(holder: &mut Holder, resources: &mut Resources, storage: &mut Storage) {
    let (is_written, mut panics) = (std::mem::take(holder.is_written.get_mut()), Panics::default());
    let Some(resource) = resources.get_mut::<R>() else { return holder.dead.clear() };
    let mut has_dead = false;
    let stays = panics.catch(|| {
        if is_written {
            holder.refresh(resource, storage);
        }
        has_dead = R::TYPE_KEY.tracked && holder.names_the_dead(resource);
        holder.drop_dead(resource)
    });
    if has_dead {
        resources.stamp_changed::<R>(storage.metadata.now());
    }
    if stays != Some(true) {
        panics.catch(|| drop(resources.remove::<R>()));
    }
    panics.resume();
}

#[derive(Default)]
pub(crate) struct ResourceLinks {
    holders: Vec<Holder>,
    /// Whether a sync has left dead links for [`Self::sweep_postponed`].
    has_postponed: bool,
}

impl ResourceLinks {
    pub(crate) fn shrink_to_fit(&mut self) {
        for holder in &mut self.holders {
            holder.named.shrink_to_fit();
            holder.targets.shrink_to_fit();
            holder.dead.shrink_to_fit();
        }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.holders.is_empty()
    }

    /// The place of `R`'s holder, which is made if there is none.
    pub(crate) fn holder<R: Resource>(&mut self) -> usize {
        let resource = TypeId::of::<R>();
        let make = || Holder {
            resource,
            is_transient: R::SAVE_OPTIONS.transient,
            only_clears: followed::<R>().all(|(_, on_dead)| on_dead == OnDead::Clear),
            sweep: sweep::<R>,
            is_written: false.into(),
            named: Vec::new(),
            targets: HashSet::default(),
            dead: Vec::new(),
        };
        position_or_push(&mut self.holders, |holder| holder.resource == resource, make)
    }

    /// Starts to follow a resource that has just been inserted.
    pub(crate) fn follow<R: Resource>(&mut self, resources: &mut Resources, storage: &mut Storage) {
        let index = self.holder::<R>();
        self.holders[index].reset();
        sweep::<R>(&mut self.holders[index], resources, storage);
    }

    /// After a restore or a load, a transient resource loses its dead links now, and another at the next sync, as it
    /// would have in the original.
    pub(crate) fn after_import(&mut self, resources: &mut Resources, storage: &mut Storage, panics: &mut Panics) {
        self.has_postponed = false;
        for holder in &mut self.holders {
            holder.reset();
            if holder.is_transient {
                panics.catch(|| (holder.sweep)(holder, resources, storage));
            } else {
                storage.changes.request_sync();
            }
        }
    }

    /// Notes that `R` is being handed out mutably.
    #[inline]
    pub(crate) fn note_write<R: Resource>(&self, storage: &Storage) {
        if !R::LINKS.is_empty()
            && let Some(holder) = self.holders.iter().find(|holder| holder.resource == TypeId::of::<R>())
        {
            holder.is_written.store(true, Relaxed);
            storage.changes.request_sync();
        }
    }

    /// Tells whether a resource may name it.
    #[inline]
    pub(crate) fn note_death(&mut self, storage: &Storage, dead: Entity) -> bool {
        let mut is_named = false;
        for holder in &mut self.holders {
            if holder.targets.remove(&dead) {
                holder.dead.push(dead);
                storage.changes.request_sync();
                is_named = true;
            }
        }
        is_named
    }

    /// Deals with the writes, and with the deaths that may remove a resource. Mere emptying is postponed, so that the
    /// deaths of several commands can share it.
    pub(crate) fn sync(&mut self, resources: &mut Resources, storage: &mut Storage, panics: &mut Panics) {
        for holder in &mut self.holders {
            if *holder.is_written.get_mut() || !(holder.dead.is_empty() || holder.only_clears) {
                panics.catch(|| (holder.sweep)(holder, resources, storage));
            }
            self.has_postponed |= !holder.dead.is_empty();
        }
    }

    #[inline(always)]
    pub(crate) fn has_postponed(&self) -> bool {
        self.has_postponed
    }

    pub(crate) fn sweep_postponed(&mut self, resources: &mut Resources, storage: &mut Storage, panics: &mut Panics) {
        if std::mem::take(&mut self.has_postponed) {
            for holder in self.holders.iter_mut().filter(|holder| !holder.dead.is_empty()) {
                panics.catch(|| (holder.sweep)(holder, resources, storage));
            }
        }
    }
}
