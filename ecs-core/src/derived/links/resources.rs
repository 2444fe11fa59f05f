//! The links that resources hold. They are emptied like a component's, and announce nothing.

use std::any::TypeId;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::HashSet;

use crate::component::link_fields::OnDead;
use crate::component::resource::Resource;
use crate::entity::id::Entity;
use crate::storage::resources::Resources;
use crate::storage::store::Storage;
use crate::util::panics::Panics;

/// Sets the targets of one resource.
type Refresh = fn(&mut Resources, &mut Storage, &mut HashSet<Entity>);

struct Holder {
    resource: TypeId,
    is_transient: bool,
    sweep: Refresh,
    list: Refresh,
    /// What it named when it was last swept, so that other deaths cost it one lookup.
    targets: HashSet<Entity>,
    needs_sweep: AtomicBool,
}

#[derive(Default)]
pub(crate) struct ResourceLinks {
    holders: Vec<Holder>,
    lost_a_target: bool,
}

fn list<R: Resource>(resources: &mut Resources, _: &mut Storage, targets: &mut HashSet<Entity>) {
    targets.clear();
    resources
        .get::<R>()
        .into_iter()
        .for_each(|resource| resource.for_each_link(&mut |_, target| _ = targets.insert(target)));
}

/// Empties `R`'s links to the dead, or removes it, and lists those that are left.
fn sweep<R: Resource>(resources: &mut Resources, storage: &mut Storage, targets: &mut HashSet<Entity>) {
    targets.clear();
    let Some(resource) = resources.get_mut::<R>() else { return };
    let (mut stays, mut panics) = (true, Panics::default());
    for (field, on_dead) in (0..).zip(R::LINKS).filter_map(|(field, link)| Some((field, link.on_dead?))) {
        let mut lost = false;
        let emptied = panics.catch(|| {
            resource.update_field(field, &mut |target| {
                let exists = storage.locate(target).is_some() || storage.is_pending(target);
                targets.extend(exists.then_some(target));
                lost |= !exists;
                exists.then_some(target)
            })
        });
        stays &= emptied == Some(true) && (!lost || on_dead == OnDead::Clear);
    }
    if !stays {
        panics.catch(|| drop(resources.remove::<R>()));
    }
    panics.resume();
}

impl ResourceLinks {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.holders.is_empty()
    }

    /// Starts to follow a resource that has just been inserted.
    pub(crate) fn follow<R: Resource>(&mut self, resources: &mut Resources, storage: &mut Storage) {
        let index = self.holder::<R>();
        sweep::<R>(resources, storage, &mut self.holders[index].targets);
    }

    /// After new contents: a transient resource loses its dead links now, and another at the next sync, as it would have.
    pub(crate) fn after_swap(&mut self, resources: &mut Resources, storage: &mut Storage, panics: &mut Panics) {
        self.lost_a_target = false;
        for holder in &mut self.holders {
            let refresh = if holder.is_transient { holder.sweep } else { holder.list };
            panics.catch(|| refresh(resources, storage, &mut holder.targets));
            *holder.needs_sweep.get_mut() = true;
            storage.changes.note_other();
        }
    }

    /// The place of `R`'s holder, which is made if there is none.
    pub(crate) fn holder<R: Resource>(&mut self) -> usize {
        let resource = TypeId::of::<R>();
        self.holders.iter().position(|holder| holder.resource == resource).unwrap_or_else(|| {
            self.holders.push(Holder {
                resource,
                is_transient: R::SAVE_OPTIONS.transient,
                sweep: sweep::<R>,
                list: list::<R>,
                targets: HashSet::default(),
                needs_sweep: false.into(),
            });
            self.holders.len() - 1
        })
    }

    /// Notes that `R` is being handed out mutably.
    #[inline]
    pub(crate) fn note_write<R: Resource>(&self, storage: &Storage) {
        if !R::LINKS.is_empty() {
            self.note(storage, |holder| holder.resource == TypeId::of::<R>());
        }
    }

    #[inline]
    pub(crate) fn note_death(&mut self, storage: &Storage, dead: Entity) {
        self.lost_a_target |= self.note(storage, |holder| holder.targets.contains(&dead));
    }

    /// Whether a resource names an entity that has died since the last sync.
    #[inline]
    pub(crate) fn has_lost_a_target(&self) -> bool {
        self.lost_a_target
    }

    #[inline]
    fn note(&self, storage: &Storage, is_concerned: impl Fn(&Holder) -> bool) -> bool {
        let mut any = false;
        for holder in self.holders.iter().filter(|holder| is_concerned(holder)) {
            holder.needs_sweep.store(true, Relaxed);
            storage.changes.note_other();
            any = true;
        }
        any
    }

    pub(crate) fn sync(&mut self, resources: &mut Resources, storage: &mut Storage, panics: &mut Panics) {
        self.lost_a_target = false;
        for holder in &mut self.holders {
            if std::mem::take(holder.needs_sweep.get_mut()) {
                panics.catch(|| (holder.sweep)(resources, storage, &mut holder.targets));
            }
        }
    }
}
