//! Decides whether a set of components keeps `#[required]` and `#[excludes]`, and which defaults it needs.
//!
//! Apart from the empty set, only [`check`] makes a [`ValidSet`], and a table can be made only from one. So every
//! entity keeps the rules. Queries count on that: if `Lift` requires `Position`, then `With<Lift>` and
//! `Without<Position>` never match the same entity.

use std::sync::Arc;

use super::declaration::Requirement;
use super::info::ComponentInfo;
use crate::entity::id::Entity;
use crate::error::kinds::Error;

/// Distinct components that keep each other's rules, in their stable order.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct ValidSet(Arc<[&'static ComponentInfo]>);

impl ValidSet {
    pub(crate) fn components(&self) -> &[&'static ComponentInfo] {
        &self.0
    }
}

/// A change that the rules accept.
pub(crate) struct Accepted {
    /// What the entity has afterwards.
    pub(crate) components: ValidSet,
    /// The rules whose defaults supply the components that were neither given nor there before.
    pub(crate) defaults: Vec<&'static Requirement>,
}

/// Checks a new entity that is given these components.
pub(crate) fn check_new(given: &[&'static ComponentInfo]) -> Result<Accepted, Error> {
    check(&[], &[], given, None)
}

/// Checks the result of taking `removed` from an entity that has `before`, and adding `given`. `entity` is named in the
/// error, and is `None` for a spawn.
pub(crate) fn check(
    before: &[&'static ComponentInfo],
    removed: &[&'static ComponentInfo],
    given: &[&'static ComponentInfo],
    entity: Option<Entity>,
) -> Result<Accepted, Error> {
    if let Some(twice) = repeated(removed).or(repeated(given)).or(repeated(before)) {
        return Err(Error::RepeatedComponent { entity, component: twice.name() });
    }
    if let Some(entity) = entity
        && let Some(absent) = removed.iter().find(|info| !before.contains(info))
    {
        return Err(Error::MissingComponent { entity, component: absent.name() });
    }
    let kept: Vec<_> = before.iter().copied().filter(|info| !removed.contains(info) && !given.contains(info)).collect();
    let mut after = given.to_vec();
    let defaults = add_defaults(&kept, &mut after);
    after.extend(&kept);

    for &component in &after {
        if let Some(absent) = component.required().find(|info| !after.contains(info)) {
            return Err(match entity {
                Some(entity) if kept.contains(&component) => {
                    Error::StillRequired { entity, component: absent.name(), required_by: component.name() }
                }
                _ => Error::MissingRequirement { entity, component: component.name(), required: absent.name() },
            });
        }
        if let Some(excluded) = component.excluded().find(|info| after.contains(info)) {
            return Err(Error::Excluded { entity, component: component.name(), excluded: excluded.name() });
        }
    }
    after.sort_by(|a, b| a.stable_order(b));
    Ok(Accepted { components: ValidSet(after.into()), defaults })
}

/// Adds to `arriving` the components that it requires with a default and that are not in `kept`, and gives the rules
/// that supply them. It goes breadth first, so of several defaults the nearest requirer's wins, and then the first
/// declared.
pub(crate) fn add_defaults(
    kept: &[&'static ComponentInfo],
    arriving: &mut Vec<&'static ComponentInfo>,
) -> Vec<&'static Requirement> {
    let mut defaults = Vec::new();
    let mut next = 0;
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

/// The first component that is in the list twice.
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
