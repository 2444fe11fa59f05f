//! Climbing a link to the first ancestor that may match, for `Nearest`.
//!
//! A short climb reads each link on the way. A long one leaves its result for every entity that it has passed, or each of
//! the entities of a deep chain would climb the whole chain. The links are immutable and the world's structure is fixed
//! while a query is in use, so those results hold until its next use.

use super::finder::Finder;
use crate::component::single_link::{SingleLink, target_of};
use crate::entity::id::Entity;

const SHORT_CLIMB: usize = 16;

/// The entity that this one's link names, if its holder is enabled. The caller has claimed the holder on every entity.
#[inline(always)]
pub(super) fn parent_of<L: SingleLink>(finder: &Finder<'_>, entity: Entity) -> Option<Entity> {
    let storage = finder.source.storage;
    target_of::<L>(storage.get_enabled(storage.locate(entity)?)?)
}

/// The first of `entity` and its ancestors that may match. The caller has claimed the holder on every entity.
#[inline(always)]
pub(super) fn climb<L: SingleLink>(finder: &Finder<'_>, mut entity: Entity) -> Option<Entity> {
    let storage = finder.source.storage;
    for _ in 0..SHORT_CLIMB {
        let at = storage.locate(entity)?;
        if finder.plan.matches[at.table.index()]
            && (!storage.table(at.table).has_disabled() || may_match(finder, entity))
        {
            return Some(entity);
        }
        entity = target_of::<L>(storage.get_enabled(at)?)?;
    }
    climb_far(*finder, entity, parent_of::<L>)
}

/// Asks only what cannot change while the query is in use.
#[cold]
fn may_match(finder: &Finder<'_>, entity: Entity) -> bool {
    if finder.plan.rows.reads_rows() {
        finder.source.storage.locate(entity).is_some_and(|at| finder.plan.matches[at.table.index()])
    } else {
        finder.locate(entity).is_some()
    }
}

#[cold]
fn climb_far(
    finder: Finder<'_>,
    start: Entity,
    parent_of: fn(&Finder<'_>, Entity) -> Option<Entity>,
) -> Option<Entity> {
    let (mut passed, mut next) = (Vec::new(), Some(start));
    while let Some(entity) = next.filter(|&entity| !may_match(&finder, entity)) {
        // The lock is not held while the user's `EntityLinks` runs.
        let known = finder.plan.climbs.lock().get(&entity).copied();
        if let Some(known) = known {
            next = known;
            break;
        }
        passed.push(entity);
        // Only a link type that changes behind a shared reference can make a loop.
        next = parent_of(&finder, entity).filter(|_| passed.len() <= finder.source.storage.len());
    }
    finder.plan.climbs.lock().extend(passed.into_iter().map(|entity| (entity, next)));
    next
}
