//! The families that a world keeps up to date.
//!
//! What readers see of a family catches up with plain writes when it is read. What observers have been told moves only
//! at a structural change or a sync, so reading changes no event.

use std::any::TypeId;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::HashMap;

use super::matcher::Matcher;
use super::membership::{Membership, Standing};
use super::name::FamilyName;
use super::named::FamilyType;
use crate::check::term::NamedFamily;
use crate::entity::id::Entity;
use crate::entity::location::{Location, TableId};
use crate::error::kinds::Error;
use crate::query::source::Memberships;
use crate::storage::change_log::log::Aspect;
use crate::storage::store::Storage;
use crate::storage::subscriber::Subscriber;
use crate::util::bit_set::BitSet;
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

impl FamilyId {
    /// Whether `families`, which are in the order added, include it.
    #[inline]
    pub(crate) fn is_among(self, families: &[Self]) -> bool {
        families.binary_search_by_key(&self.serial, |family| family.serial).is_ok()
    }
}

pub(crate) struct TrackedFamily {
    pub(crate) id: FamilyId,
    pub(crate) name: FamilyName,
    pub(crate) matcher: Matcher,
    pub(super) membership: Subscriber<Membership>,
}

impl TrackedFamily {
    /// Who is in it now. A filter's panic goes on from here, once the family has caught up.
    #[inline]
    pub(crate) fn membership<'a>(&'a self, storage: &'a Storage) -> &'a Membership {
        let mut panics = Panics::default();
        let membership =
            self.membership.read(storage, |it, written| it.catch_up(&self.matcher, storage, written, &mut panics));
        panics.resume();
        membership
    }

    /// The members' slots.
    #[inline]
    pub(crate) fn members<'a>(&'a self, storage: &'a Storage) -> &'a BitSet {
        self.membership(storage).slots(storage)
    }

    /// Follows an entity out of a row that has been closed, to `to` if it is now in a table that the family admits.
    /// Tells whether observers have yet to be told that it has left.
    #[inline]
    pub(crate) fn follow(&mut self, storage: &Storage, entity: Entity, from: Location, to: Option<Location>) -> bool {
        let membership = self.membership.get_mut();
        let standing = membership.close_row(storage, from);
        match to {
            Some(to) => _ = membership.replace(to, standing),
            None => membership.list(entity, false),
        }
        to.is_none() && standing.is_announced
    }

    /// Tests an entity whose structure has changed. Gives whether it is a member, if observers have yet to be told
    /// that.
    #[inline]
    pub(crate) fn review(
        &mut self,
        storage: &Storage,
        entity: Entity,
        at: Location,
        panics: &mut Panics,
    ) -> Option<bool> {
        let is_member = panics.catch(|| self.matcher.test(storage, entity, at)) == Some(true);
        let membership = self.membership.get_mut();
        let old = membership.replace(at, Standing { is_member, is_announced: is_member });
        membership.list(entity, is_member);
        (old.is_announced != is_member).then_some(is_member)
    }

    /// Counts the entity at `at` as having left, ahead of the change, and tells whether observers have yet to be told.
    #[inline]
    pub(crate) fn announce_exit(&mut self, at: Location) -> bool {
        let membership = self.membership.get_mut();
        let standing = membership.standing(at);
        membership.replace(at, Standing { is_announced: false, ..standing });
        standing.is_announced
    }

    /// Catches up with plain writes, which then count as announced. If it `is_observed`, gives each entity that they
    /// have brought in or taken out, in order, with whether it is a member.
    #[inline]
    pub(crate) fn sync(&mut self, storage: &Storage, is_observed: bool, panics: &mut Panics) -> Vec<(Entity, bool)> {
        let matcher = &self.matcher;
        let membership = self.membership.update(storage, |it, written| it.catch_up(matcher, storage, written, panics));
        let changes = if is_observed { membership.unannounced(storage) } else { Vec::new() };
        membership.mark_announced();
        changes
    }

    /// Starts again after a restore or a load, from a copy of its membership if there is one.
    fn restore(&mut self, storage: &Storage, copy: Option<&Membership>, panics: &mut Panics) {
        self.membership.forget_notes();
        let membership = self.membership.get_mut();
        match copy {
            Some(copy) => membership.copy_from(copy),
            None => membership.rebuild(&self.matcher, storage, panics),
        }
    }

    /// Makes the next sync announce the crossings that still hold.
    fn owe(&mut self, storage: &Storage, crossings: &[Crossing]) {
        let membership = self.membership.get_mut();
        for &(entity, has_entered) in crossings {
            let Some(at) = storage.locate(entity).filter(|at| self.matcher.admits(storage, at.table)) else { continue };
            let is_member = membership.standing(at).is_member;
            if has_entered.is_none_or(|has_entered| has_entered == is_member) {
                membership.replace(at, Standing { is_member, is_announced: !is_member });
                storage.changes.request_sync();
            }
        }
    }
}

/// An entity that has entered a family (`true`) or left it since the last sync. Save format 1 does not say which.
pub(crate) type Crossing = (Entity, Option<bool>);

/// By a family's label, the crossings of which observers have yet to be told.
pub(crate) type Unannounced = Vec<(String, Vec<Crossing>)>;

#[derive(Default)]
pub(crate) struct Families {
    /// By [`FamilyId::index`]. `None` is a place that is free.
    all: Vec<Option<TrackedFamily>>,
    /// In the order added, which is the order of their events.
    pub(crate) order: Vec<FamilyId>,
    pub(crate) by_type: HashMap<TypeId, FamilyId>,
    /// What the last restore or load had for families that are not tracked yet.
    unclaimed: Unannounced,
}

impl Families {
    /// Starts to keep a family. Observers are not told of those already in it, unless a restore or a load says that they
    /// are owed that. If a filter panics, nothing changes.
    pub(crate) fn add(&mut self, name: FamilyName, matcher: Matcher, storage: &mut Storage) -> FamilyId {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let (mut membership, mut panics) = (Membership::default(), Panics::default());
        membership.rebuild(&matcher, storage, &mut panics);
        panics.resume();

        let membership = Subscriber::new(storage, &matcher.reads, Aspect::Value, membership);

        let index = self.all.iter().position(Option::is_none).unwrap_or(self.all.len());
        let id = FamilyId { index, serial: SERIAL.fetch_add(1, Relaxed) };
        *get_or_grow(&mut self.all, index) = Some(TrackedFamily { id, name, matcher, membership });
        self.order.push(id);
        self.claim_unannounced(self.order.len() - 1, storage);
        id
    }

    pub(crate) fn remove(&mut self, id: FamilyId, storage: &mut Storage) -> Result<Matcher, Error> {
        let family = self.all.get_mut(id.index).and_then(|place| place.take_if(|family| family.id == id));
        let family = family.ok_or(Error::UnknownFamily)?;
        family.membership.unsubscribe(storage);
        self.order.retain(|other| *other != id);
        Ok(family.matcher)
    }

    #[inline]
    pub(crate) fn get(&self, id: FamilyId) -> Result<&TrackedFamily, Error> {
        self.all.get(id.index).and_then(Option::as_ref).filter(|family| family.id == id).ok_or(Error::UnknownFamily)
    }

    /// In the order added.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &TrackedFamily> {
        self.order.iter().filter_map(|&id| self.get(id).ok())
    }

    /// For an id from `order`.
    #[inline]
    pub(crate) fn get_mut(&mut self, id: FamilyId) -> &mut TrackedFamily {
        self.all[id.index].as_mut().expect("a listed family exists")
    }

    #[inline]
    pub(crate) fn of_type(&self, family: TypeId) -> Option<&TrackedFamily> {
        self.get(*self.by_type.get(&family)?).ok()
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        for family in self.all.iter_mut().flatten() {
            family.membership.shrink_to_fit();
            family.membership.get_mut().shrink_to_fit();
        }
    }

    /// Those that an entity of this table can be in.
    pub(crate) fn admitting(&self, storage: &Storage, table: TableId) -> Vec<FamilyId> {
        self.iter().filter(|family| family.matcher.admits(storage, table)).map(|family| family.id).collect()
    }

    /// The label of the family at this place in `order`, by one of its names. The second of a name is `name#2`.
    fn label(&self, place: usize, spelling: fn(&FamilyName) -> &str) -> String {
        let name = |id: &FamilyId| self.get(*id).map_or("", |family| spelling(&family.name));
        numbered(name(&self.order[place]), self.order[..place].iter().map(name))
    }

    pub(crate) fn unannounced(&self, storage: &Storage) -> Unannounced {
        let mut all = Unannounced::new();
        for (place, family) in self.iter().enumerate() {
            let changes = family.membership(storage).unannounced(storage);
            if !changes.is_empty() {
                let crossings = changes.into_iter().map(|(entity, is_member)| (entity, Some(is_member)));
                all.push((self.label(place, |name| &name.current), crossings.collect()));
            }
        }
        for (label, crossings) in &self.unclaimed {
            let living: Vec<_> =
                crossings.iter().copied().filter(|&(entity, _)| storage.locate(entity).is_some()).collect();
            if !living.is_empty() {
                all.push((label.clone(), living));
            }
        }
        all
    }

    /// Hands the family at this place in `order` what waits under its label.
    fn claim_unannounced(&mut self, place: usize, storage: &Storage) {
        if self.unclaimed.is_empty() {
            return;
        }
        let labels = [self.label(place, |name| &name.current), self.label(place, |name| &name.short)];
        let claimed: Vec<_> = self.unclaimed.extract_if(.., |(label, _)| labels.contains(label)).collect();
        for (_, crossings) in claimed {
            self.get_mut(self.order[place]).owe(storage, &crossings);
        }
    }

    /// Starts each family again after a restore or a load. One that is not among the `copies` is tested anew. Observers
    /// count as having been told of all but the `unannounced`.
    pub(crate) fn restore(
        &mut self,
        storage: &Storage,
        copies: &[(FamilyId, Membership)],
        unannounced: &Unannounced,
        panics: &mut Panics,
    ) {
        self.unclaimed.clone_from(unannounced);
        for place in 0..self.order.len() {
            let id = self.order[place];
            let copy =
                copies.binary_search_by_key(&id.serial, |(its, _)| its.serial).ok().map(|found| &copies[found].1);
            self.get_mut(id).restore(storage, copy, panics);
            self.claim_unannounced(place, storage);
        }
    }
}

impl Memberships for Families {
    fn catch_up(&self, family: NamedFamily, storage: &Storage) {
        if let Some(family) = self.of_type(FamilyType::named_by(family).id) {
            family.membership(storage);
        }
    }

    fn retain_members(
        &self,
        family: NamedFamily,
        storage: &Storage,
        table: TableId,
        first_word: usize,
        words: &mut [u64],
    ) {
        let family = FamilyType::named_by(family);
        let Some(tracked) = self.of_type(family.id) else {
            return family.matcher.retain(storage, table, first_word, words);
        };
        tracked.membership.peek(|membership| {
            let members = membership.words(table, first_word).iter().chain(std::iter::repeat(&0));
            words.iter_mut().zip(members).for_each(|(bits, members)| *bits &= members);
        });
    }
}
