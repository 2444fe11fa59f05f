//! Decides which `transient` components an entity keeps through a restore or a load, and which defaults it needs.
//!
//! Snapshots and saves leave transient components out. An entity that is alive both before and after keeps one only
//! where that changes nothing else about the entity.

use super::declaration::Requirement;
use super::info::ComponentInfo;
use super::rules::{self, ValidSet};
use crate::error::kinds::Error;

/// What a restored entity has beside the components that were stored.
pub(crate) struct RestoredComponents {
    /// All its components: stored, kept and defaulted.
    pub(crate) all: ValidSet,
    /// The transient ones that it keeps.
    pub(crate) kept: Vec<&'static ComponentInfo>,
    /// The rules that supply those that are neither stored nor kept.
    pub(crate) defaults: Vec<&'static Requirement>,
}

impl RestoredComponents {
    /// For an entity that comes back with `stored`, and that has the transient components `offered` now.
    pub(crate) fn of(stored: &[&'static ComponentInfo], offered: &[&'static ComponentInfo]) -> Result<Self, Error> {
        // What it will have in any case.
        let mut certain = stored.to_vec();
        rules::add_defaults(&[], &mut certain);

        // A transient component is kept if it and all that it requires are certain, or are offered and fit beside the
        // certain ones.
        let excludes =
            |owner: &ComponentInfo, other: &ComponentInfo| owner.excluded().any(|excluded| excluded == other);
        let clashes = |info| certain.iter().any(|other| excludes(other, info) || excludes(info, other));
        let is_available = |info| certain.contains(&info) || (offered.contains(&info) && !clashes(info));
        let kept: Vec<_> =
            offered.iter().copied().filter(|info| info.implied().into_iter().all(is_available)).collect();

        let is_lost = |info: &&ComponentInfo| info.is_transient() && !kept.contains(info) && !certain.contains(info);
        for component in &certain {
            if let Some(lost) = component.required().find(is_lost) {
                return Err(Error::TransientRequired { component: component.name(), required: lost.name() });
            }
        }
        let accepted = rules::check_new(&[stored, &kept].concat())?;
        Ok(Self { all: accepted.components, kept, defaults: accepted.defaults })
    }
}
