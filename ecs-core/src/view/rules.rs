//! Decides whether a change keeps `#[required]` and `#[excludes]`, and which defaults it needs.
//!
//! Every table is made here, so every table keeps the rules. Queries count on that to prove that
//! `With<Lift>` and `Without<Position>` never meet.

use crate::identity::allocator::TableId;
use crate::identity::bundle::Bundle;
use crate::identity::component::ComponentInfo;
use crate::identity::declaration::Requirement;
use crate::identity::entity::Entity;
use crate::identity::error::Error;
use crate::storage::tables::Storage;
use crate::storage::transition::{Change, TransitionId};

/// The way to take `Removed` from an entity of `source` and give it `Given`. `entity` is for errors.
#[inline]
pub(crate) fn plan<Removed: Bundle, Given: Bundle>(
    storage: &mut Storage,
    source: Option<TableId>,
    entity: Option<Entity>,
) -> Result<TransitionId, Error> {
    match storage.known_transition::<Removed, Given>(source) {
        Some(known) => Ok(known),
        None => plan_anew(storage, Change::of::<Removed, Given>, source, entity),
    }
}

#[cold]
fn plan_anew(
    storage: &mut Storage,
    change: fn(Option<TableId>) -> Change,
    source: Option<TableId>,
    entity: Option<Entity>,
) -> Result<TransitionId, Error> {
    admit(storage, &change(source), entity)
}

/// [`plan`] for components that are known only at run time.
pub(crate) fn plan_listed(
    storage: &mut Storage,
    change: &Change,
    entity: Option<Entity>,
) -> Result<TransitionId, Error> {
    storage.known_listed_transition(change).map_or_else(|| admit(storage, change, entity), Ok)
}

fn admit(storage: &mut Storage, change: &Change, entity: Option<Entity>) -> Result<TransitionId, Error> {
    let before: Vec<_> = change.source().iter().flat_map(|&table| storage.table(table).components()).collect();
    let defaults = check(&before, change.removed(), change.given(), entity)?;
    Ok(storage.add_transition(change, &defaults))
}

/// Checks the result of a change to an entity that has `before`, and gives the defaults that it needs.
pub(crate) fn check(
    before: &[&'static ComponentInfo],
    removed: &[&'static ComponentInfo],
    given: &[&'static ComponentInfo],
    entity: Option<Entity>,
) -> Result<Vec<&'static Requirement>, Error> {
    if let Some(twice) = repeated(removed).or(repeated(given)) {
        return Err(Error::RepeatedComponent { entity, component: twice.name() });
    }
    if let (Some(absent), Some(entity)) = (removed.iter().find(|info| !before.contains(info)), entity) {
        return Err(Error::MissingComponent { entity, component: absent.name() });
    }
    let kept: Vec<_> = before.iter().copied().filter(|info| !removed.contains(info) && !given.contains(info)).collect();

    let mut arriving = given.to_vec();
    let defaults = add_defaults(&kept, &mut arriving);

    let present = |info: &&ComponentInfo| arriving.contains(info) || kept.contains(info);
    for &component in arriving.iter().chain(&kept) {
        if let Some(absent) = component.required().find(|info| !present(info)) {
            return Err(match entity {
                Some(entity) if kept.contains(&component) => {
                    Error::StillRequired { entity, component: absent.name(), required_by: component.name() }
                }
                _ => Error::MissingRequirement { entity, component: component.name(), required: absent.name() },
            });
        }
        if let Some(excluded) = component.excluded().find(present) {
            return Err(Error::Excluded { entity, component: component.name(), excluded: excluded.name() });
        }
    }
    Ok(defaults)
}

/// Adds to `arriving` what it brings by default, and gives the rules that supply those. It goes breadth
/// first, so that the nearest requirer's default wins, and then the first declared.
pub(crate) fn add_defaults(
    kept: &[&'static ComponentInfo],
    arriving: &mut Vec<&'static ComponentInfo>,
) -> Vec<&'static Requirement> {
    let (mut defaults, mut next) = (Vec::new(), 0);
    while let Some(&requirer) = arriving.get(next) {
        for rule in requirer.declaration.required.iter().filter(|rule| rule.default.is_some()) {
            if !kept.contains(&rule.component()) && !arriving.contains(&rule.component()) {
                arriving.push(rule.component());
                defaults.push(rule);
            }
        }
        next += 1;
    }
    defaults
}

fn repeated(components: &[&'static ComponentInfo]) -> Option<&'static ComponentInfo> {
    components.iter().enumerate().find(|(index, info)| components[..*index].contains(info)).map(|(_, info)| *info)
}

/// Those of `present` that are in `going`, or require one that is, directly or not.
pub(crate) fn dependents(
    present: impl Iterator<Item = &'static ComponentInfo>,
    going: &[&'static ComponentInfo],
) -> Vec<&'static ComponentInfo> {
    present.filter(|info| info.implied().iter().any(|needed| going.contains(needed))).collect()
}
