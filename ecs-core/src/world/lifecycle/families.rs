//! Keeping families in step with structural changes, and announcing who enters and leaves.

use crate::component::info::ComponentId;
use crate::derived::family::matcher::Matcher;
use crate::derived::family::tracked::FamilyId;
use crate::entity::id::Entity;
use crate::entity::location::{Location, TableId};
use crate::storage::store::Storage;
use crate::storage::transition::TransitionId;
use crate::util::panics::Panics;
use crate::world::parts::topic::{Notice, Topic};
use crate::world::state::World;

/// That an entity has entered a family or left it, as an observer is to be told.
pub(in crate::world) type MembershipChange = (Topic, Entity);

/// Which of an entity's components have changed. Only the families that depend on one of them test it again.
#[derive(Clone, Copy)]
pub(in crate::world) enum ChangedComponents {
    Everything,
    One(ComponentId),
    By(TransitionId),
}

impl ChangedComponents {
    fn concerns(self, matcher: &Matcher, storage: &Storage) -> bool {
        match self {
            Self::Everything => true,
            Self::One(component) => matcher.components().any(|info| info.id() == component),
            Self::By(transition) => {
                let changes = storage.changes_of(transition);
                matcher.components().any(|info| changes.arriving.contains(&info) || changes.removed.contains(&info))
            }
        }
    }
}

fn topic_of(family: FamilyId, is_member: bool) -> Topic {
    if is_member { Topic::Enter(family) } else { Topic::Exit(family) }
}

impl World {
    /// Announces that the entity is about to leave the families of its table that do not admit `target`.
    #[inline]
    pub(super) fn announce_exits(
        &mut self,
        entity: Entity,
        from: Location,
        target: Option<TableId>,
        panics: &mut Panics,
    ) {
        for index in 0..self.watches.of(from.table).families.len() {
            let family = self.watches.of(from.table).families[index];
            let may_stay = target.is_some_and(|target| family.is_among(&self.watches.of(target).families));
            if !may_stay && self.derived.families.get_mut(family).announce_exit(from) {
                self.notify(Topic::Exit(family), Notice::Entity(entity), panics);
            }
        }
    }

    /// Brings the families up to an entity that has changed or died, and that was at `from` unless it is new or has not
    /// moved.
    #[inline(always)]
    pub(in crate::world) fn review_families(
        &mut self,
        entity: Entity,
        from: Option<Location>,
        changed: ChangedComponents,
        panics: &mut Panics,
    ) -> Vec<MembershipChange> {
        if self.derived.families.order.is_empty() {
            Vec::new()
        } else {
            self.review_each_family(entity, from, changed, panics)
        }
    }

    fn review_each_family(
        &mut self,
        entity: Entity,
        from: Option<Location>,
        changed: ChangedComponents,
        panics: &mut Panics,
    ) -> Vec<MembershipChange> {
        let at = self.storage.locate(entity);
        if at.is_some() {
            self.sweep_for_filters(panics);
        }
        let (storage, families) = (&self.storage, &mut self.derived.families);
        let families_at = |at: Option<Location>| at.map_or(&[][..], |at| &self.watches.of(at.table).families);
        let vacated = from.filter(|&from| Some(from) != at);

        let mut changes = Vec::new();
        let mut note = |family, is_member: Option<bool>| {
            if let Some(topic) = is_member.map(|is_member| topic_of(family, is_member))
                && self.observers.has(topic)
            {
                changes.push((topic, entity));
            }
        };
        if let Some(vacated) = vacated {
            for &id in families_at(Some(vacated)) {
                let to = at.filter(|_| id.is_among(families_at(at)));
                note(id, families.get_mut(id).follow(storage, entity, vacated, to).then_some(false));
            }
        }
        let Some(at) = at else { return changes };
        for &id in families_at(Some(at)) {
            let family = families.get_mut(id);
            if changed.concerns(&family.matcher, storage) {
                note(id, family.review(storage, entity, at, panics));
            }
        }
        changes
    }

    /// Brings every family up to the plain writes, and announces the result.
    pub(super) fn sync_families(&mut self, panics: &mut Panics) {
        self.sweep_for_filters(panics);
        // All the changes are gathered before any is announced, so that an observer's reading cannot add to them.
        let mut changes = Vec::new();
        for index in 0..self.derived.families.order.len() {
            let id = self.derived.families.order[index];
            let is_observed = self.observers.has(Topic::Enter(id)) || self.observers.has(Topic::Exit(id));
            let entities = self.derived.families.get_mut(id).sync(&self.storage, is_observed, panics);
            changes.extend(entities.into_iter().map(|(entity, is_member)| (topic_of(id, is_member), entity)));
        }
        self.announce_memberships(changes, panics);
    }

    #[inline(always)]
    pub(in crate::world) fn announce_memberships(&mut self, changes: Vec<MembershipChange>, panics: &mut Panics) {
        if !changes.is_empty() {
            self.announce_each_membership(&changes, panics);
        }
    }

    fn announce_each_membership(&mut self, changes: &[MembershipChange], panics: &mut Panics) {
        for &(topic, entity) in changes {
            self.notify(topic, Notice::Entity(entity), panics);
        }
    }
}
