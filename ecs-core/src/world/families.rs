//! The world's calls for families.

use super::parts::topic::Topic;
use super::state::World;
use crate::check::term::Term;
use crate::derived::family::matcher::Matcher;
use crate::derived::family::members::MemberIter;
use crate::derived::family::name::FamilyName;
use crate::derived::family::named::{Family, FamilyType};
use crate::derived::family::tracked::{FamilyId, TrackedFamily};
use crate::entity::id::Entity;
use crate::error::kinds::Error;

impl Matcher {
    /// Whether `entity` is alive and matches.
    pub fn matches(&self, world: &World, entity: Entity) -> bool {
        let storage = &world.storage;
        storage.locate(entity).is_some_and(|at| self.test(storage, entity, at))
    }

    /// The entities that match now, in [`Entity`] order. It is a scan of the tables that can hold one.
    pub fn entities<'w>(&self, world: &'w World) -> MemberIter<'w> {
        MemberIter::scanned(self, &world.storage)
    }
}

impl World {
    /// The members of a family now, in [`Entity`] order.
    ///
    /// For a tracked family this costs time for the members, and for what has been handed out mutably
    /// since the last look. For any other it is a scan.
    pub fn members<F: Family>(&self) -> MemberIter<'_> {
        match self.derived.families.of_type(std::any::TypeId::of::<F>()) {
            Some(family) => self.iterate(family),
            None => MemberIter::scanned(&FamilyType::of::<F>().matcher, &self.storage),
        }
    }

    /// [`members`](Self::members) for a run-time family. One that has been removed has none.
    pub fn members_of(&self, family: FamilyId) -> MemberIter<'_> {
        self.try_members_of(family).unwrap_or_else(|_| MemberIter::empty())
    }

    /// [`members_of`](Self::members_of) that tells an unknown family from an empty one.
    ///
    /// # Errors
    /// If it has been removed, or is of another world.
    pub fn try_members_of(&self, family: FamilyId) -> Result<MemberIter<'_>, Error> {
        Ok(self.iterate(self.derived.families.get(family)?))
    }

    /// Checks that the family has been added to this world, and not removed.
    pub(crate) fn check_family(&self, family: FamilyId) -> Result<(), Error> {
        self.derived.families.get(family).map(drop)
    }

    fn iterate<'w>(&'w self, family: &'w TrackedFamily) -> MemberIter<'w> {
        MemberIter::tracked(family.members(&self.storage), &self.storage)
    }

    /// Keeps the family up to date from now on. Naming it in a system or an observer does so too.
    pub fn track_family<F: Family>(&mut self) -> FamilyId {
        self.track(FamilyType::of::<F>())
    }

    fn track(&mut self, family: &FamilyType) -> FamilyId {
        self.derived.families.by_type.get(&family.id).copied().unwrap_or_else(|| {
            let id = self.add_named_family(family.name.clone(), family.matcher.clone());
            self.derived.families.by_type.insert(family.id, id);
            id
        })
    }

    pub(crate) fn track_families_in(&mut self, term: &Term<'_>) {
        term.for_each_leaf(&mut |leaf| match leaf {
            Term::Member(family) => _ = self.track(FamilyType::named_by(*family)),
            Term::Follow(hop) => self.track_families_in(hop.target),
            _ => {}
        });
    }

    /// Adds a family that is defined at run time. Those who are already in it get no `OnEnter`.
    pub fn add_family(&mut self, matcher: Matcher) -> FamilyId {
        self.add_named_family(FamilyName::of_matcher(&matcher), matcher)
    }

    fn add_named_family(&mut self, name: FamilyName, matcher: Matcher) -> FamilyId {
        let id = self.derived.families.add(name, matcher.clone(), &mut self.storage);
        self.watches.add_family(id, |table| matcher.admits(&self.storage, table));
        id
    }

    /// Removes a run-time family and its observers, with no `OnExit`.
    ///
    /// # Errors
    /// If it has been removed already, or is a derived family, which systems may be counting on.
    pub fn remove_family(&mut self, family: FamilyId) -> Result<(), Error> {
        if self.derived.families.by_type.values().any(|derived| *derived == family) {
            let reason = "a derived family stays tracked; add its `matcher()` for one that can be removed".into();
            return Err(Error::InvalidSetting { setting: "remove_family", reason });
        }
        // Dropped last, when a panic in the user's closures can no longer leave the job half done.
        let _matcher = self.derived.families.remove(family, &mut self.storage)?;
        self.watches.remove_family(family);
        let _observers = [Topic::Enter(family), Topic::Exit(family)].map(|topic| self.observers.remove_topic(topic));
        Ok(())
    }
}
