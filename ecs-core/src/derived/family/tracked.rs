//! The families that a world keeps up to date.
//!
//! Each has two sets. `current` is what readers see, and catches up with plain writes when it is
//! read. `announced` is what observers have been told, and moves only at a structural change or a
//! sync, so reading changes no event.
#![allow(unsafe_code)]

use std::any::TypeId;
use std::sync::atomic::{AtomicU64, Ordering};

use foldhash::HashMap;

use super::matcher::{Matcher, MemberTest};
use super::named::FamilyType;
use crate::check::term::NamedFamily;
use crate::entity::id::Entity;
use crate::entity::location::{Location, TableId};
use crate::error::kinds::Error;
use crate::query::source::Memberships;
use crate::storage::change_log::Subscription;
use crate::storage::store::Storage;
use crate::util::bit_set::BitSet;
use crate::util::catch_up::CatchUpCell;
use crate::util::grow::get_or_grow;
use crate::util::names::numbered;
use crate::util::panics::Panics;

/// Names a family that [`World::add_family`](crate::World::add_family) has added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FamilyId {
    index: usize,
    /// Unique in the process, so that the id of a removed family, or of another world's, fits nothing.
    serial: u64,
}

#[derive(Default)]
struct Membership {
    current: BitSet,
    /// Those that have entered or left `current` by a plain write since the last sync.
    flipped: BitSet,
    written: BitSet,
}

pub(crate) struct TrackedFamily {
    pub(crate) id: FamilyId,
    pub(crate) name: String,
    pub(crate) matcher: Matcher,
    subscriptions: Vec<Subscription>,
    membership: CatchUpCell<Membership>,
    announced: BitSet,
}

impl TrackedFamily {
    fn caught_up<'a>(&'a self, storage: &'a Storage, panics: &mut Panics) -> &'a BitSet {
        let version = self.subscriptions.iter().map(|&subscription| storage.changes.version(subscription)).sum();
        let catch_up = |Membership { current, flipped, written }: &mut Membership| {
            self.subscriptions.iter().for_each(|&subscription| storage.take_changes(subscription, written));
            let mut judge = MemberTest::new(&self.matcher, storage);
            written.drain(|slot| {
                if current.set(slot, panics.catch(|| judge.is_member(slot)) == Some(true)) {
                    flipped.insert(slot);
                }
            });
        };
        // SAFETY: the version moves only when a component that the filters read is handed out
        // mutably. Those who keep the result may read those components, so that cannot happen.
        &unsafe { self.membership.get(version, catch_up) }.current
    }

    /// The members' slots. The caller may read what the filters read, on every entity.
    pub(crate) fn members<'a>(&'a self, storage: &'a Storage) -> &'a BitSet {
        let mut panics = Panics::default();
        let members = self.caught_up(storage, &mut panics);
        panics.resume();
        members
    }

    /// Whether the entity was a member when [`members`](Self::members) was last called.
    ///
    /// # Safety
    /// The caller has called that, and has been the only one to write what the filters read since.
    #[inline]
    pub(crate) unsafe fn was_member(&self, entity: Entity) -> bool {
        // SAFETY: only a write makes anyone catch up, and nobody else may read after the caller's.
        unsafe { self.membership.as_last_read() }.current.contains(entity.slot())
    }

    /// Looks at an entity whose structure has changed, or that has died. Gives `Some` of whether it
    /// is a member, if that is news.
    pub(crate) fn review(&mut self, storage: &Storage, entity: Entity, panics: &mut Panics) -> Option<bool> {
        let member =
            storage.locate(entity).and_then(|at| panics.catch(|| self.matcher.test(storage, entity, at))) == Some(true);
        self.membership.get_mut().current.set(entity.slot(), member);
        self.announced.set(entity.slot(), member).then_some(member)
    }

    /// Counts the entity as having left, ahead of the change, and tells whether that is news.
    pub(crate) fn announce_exit(&mut self, entity: Entity) -> bool {
        self.announced.remove(entity.slot())
    }

    /// Calls `news` for each entity that plain writes have brought in or taken out, in order.
    pub(crate) fn sync(&mut self, storage: &Storage, panics: &mut Panics, mut news: impl FnMut(Entity, bool)) {
        self.caught_up(storage, panics);
        let Membership { current, flipped, .. } = self.membership.get_mut();
        flipped.drain(|slot| {
            if self.announced.set(slot, current.contains(slot))
                && let Some((entity, _)) = storage.occupant(slot)
            {
                news(entity, current.contains(slot));
            }
        });
    }
}

#[derive(Default)]
pub(crate) struct Families {
    slots: Vec<Option<TrackedFamily>>,
    /// In the order added, which is the order of their events.
    pub(crate) order: Vec<FamilyId>,
    pub(crate) by_type: HashMap<TypeId, FamilyId>,
}

impl Families {
    /// Starts to keep a family. Those already in it are not news. If a filter panics, nothing changes.
    pub(crate) fn add(&mut self, name: String, matcher: Matcher, storage: &mut Storage) -> FamilyId {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let mut announced = BitSet::default();
        matcher.scan(storage, |entity| announced.insert(entity.slot()));
        let mut membership = CatchUpCell::<Membership>::default();
        membership.get_mut().current = announced.clone();

        let subscriptions = matcher.reads.iter().map(|info| storage.changes.subscribe(info.id())).collect();
        let index = self.slots.iter().position(Option::is_none).unwrap_or(self.slots.len());
        let id = FamilyId { index, serial: SERIAL.fetch_add(1, Ordering::Relaxed) };
        *get_or_grow(&mut self.slots, index) =
            Some(TrackedFamily { id, name, matcher, subscriptions, membership, announced });
        self.order.push(id);
        id
    }

    pub(crate) fn remove(&mut self, id: FamilyId, storage: &mut Storage) -> Result<Matcher, Error> {
        let slot = self.slots.get_mut(id.index).and_then(|slot| slot.take_if(|family| family.id == id));
        let family = slot.ok_or(Error::UnknownFamily)?;
        family.subscriptions.into_iter().for_each(|subscription| storage.changes.unsubscribe(subscription));
        self.order.retain(|other| *other != id);
        Ok(family.matcher)
    }

    #[inline]
    pub(crate) fn get(&self, id: FamilyId) -> Result<&TrackedFamily, Error> {
        self.slots.get(id.index).and_then(Option::as_ref).filter(|family| family.id == id).ok_or(Error::UnknownFamily)
    }

    /// In the order added.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &TrackedFamily> {
        self.order.iter().filter_map(|&id| self.get(id).ok())
    }

    /// For an id from `order`.
    #[inline]
    pub(crate) fn get_mut(&mut self, id: FamilyId) -> &mut TrackedFamily {
        self.slots[id.index].as_mut().expect("a listed family exists")
    }

    #[inline]
    pub(crate) fn of_type(&self, family: TypeId) -> Option<&TrackedFamily> {
        self.get(*self.by_type.get(&family)?).ok()
    }

    /// The name by which a snapshot knows the family at this place in `order`. The second of a name is `name#2`.
    fn label(&self, place: usize) -> String {
        let name = |id: &FamilyId| self.get(*id).map_or("", |family| &family.name);
        numbered(name(&self.order[place]), self.order[..place].iter().map(name))
    }

    /// For each family that has any, those who have entered or left it since the last sync. The caller may read everything.
    pub(crate) fn unannounced(&self, storage: &Storage) -> impl Iterator<Item = (String, Vec<Entity>)> {
        self.order.iter().enumerate().filter_map(|(place, &id)| {
            let family = self.get(id).ok()?;
            let current = family.members(storage);
            // SAFETY: it has just caught up, and the caller keeps writers out.
            let flipped = unsafe { family.membership.as_last_read() }.flipped.iter();
            let news = flipped.filter(|&slot| current.contains(slot) != family.announced.contains(slot));
            let entities: Vec<_> = news.filter_map(|slot| Some(storage.occupant(slot)?.0)).collect();
            (!entities.is_empty()).then(|| (self.label(place), entities))
        })
    }

    /// Starts again from the entities in `storage`. Only the `unannounced` are news.
    pub(crate) fn rebuild(&mut self, storage: &Storage, unannounced: &[(String, Vec<Entity>)], panics: &mut Panics) {
        for place in 0..self.order.len() {
            let label = (!unannounced.is_empty()).then(|| self.label(place));
            let news =
                unannounced.iter().filter(|(name, _)| Some(name) == label.as_ref()).flat_map(|(_, entities)| entities);
            let TrackedFamily { matcher, membership, announced, .. } = self.get_mut(self.order[place]);
            let Membership { current, flipped, .. } = membership.get_mut();
            [&mut *current, flipped, announced].into_iter().for_each(BitSet::clear);
            matcher.for_each_candidate(storage, |entity, at| {
                if panics.catch(|| matcher.test(storage, entity, at)) == Some(true) {
                    current.insert(entity.slot());
                }
            });
            announced.add_all(current);
            for entity in
                news.filter(|&&entity| storage.locate(entity).is_some_and(|at| matcher.admits(storage, at.table)))
            {
                announced.set(entity.slot(), !current.contains(entity.slot()));
                flipped.insert(entity.slot());
                storage.changes.note_other();
            }
        }
    }

    /// Those that an entity of this table can be in.
    pub(crate) fn admitting(&self, storage: &Storage, table: TableId) -> Vec<FamilyId> {
        let admits = |id: &FamilyId| self.get(*id).is_ok_and(|family| family.matcher.admits(storage, table));
        self.order.iter().copied().filter(admits).collect()
    }
}

impl Memberships for Families {
    fn catch_up(&self, family: NamedFamily, storage: &Storage) {
        if let Some(family) = self.of_type(FamilyType::named_by(family).id) {
            family.members(storage);
        }
    }

    fn members_among(&self, family: NamedFamily, storage: &Storage, table: TableId, word: usize, among: u64) -> u64 {
        let (family, entities) = (FamilyType::named_by(family), storage.table(table).entities());
        let tracked = self.of_type(family.id);
        crate::query::row_filter::rows_where(among, |offset| {
            let row = word * 64 + offset;
            match tracked {
                // SAFETY: a query catches up first, and has claimed what the filters read.
                Some(tracked) => unsafe { tracked.was_member(entities[row]) },
                None => family.matcher.test(storage, entities[row], Location { table, row: row as u32 }),
            }
        })
    }
}
