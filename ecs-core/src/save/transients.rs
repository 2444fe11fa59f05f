//! Decides which transient components an entity keeps when contents are swapped, and which defaults it needs.

use crate::identity::component::ComponentInfo;
use crate::identity::error::Error;
use crate::storage::regroup::Gains;
use crate::view::rules;

/// A transient component stays only where that changes nothing else about the entity.
pub(super) fn gains(saved: &[&'static ComponentInfo], offered: &[&'static ComponentInfo]) -> Result<Gains, Error> {
    let mut certain = saved.to_vec();
    rules::add_defaults(&[], &mut certain);
    let clashes = |info: &'static ComponentInfo| {
        certain.iter().any(|other| other.excluded().any(|its| its == info))
            || info.excluded().any(|its| certain.contains(&its))
    };
    let fits = |info| certain.contains(&info) || (offered.contains(&info) && !clashes(info));
    let kept: Vec<_> = offered.iter().copied().filter(|info| info.implied().into_iter().all(fits)).collect();

    let is_lost = |info: &&ComponentInfo| info.is_transient() && !kept.contains(info) && !certain.contains(info);
    if let Some((component, lost)) = certain.iter().find_map(|info| Some((info, info.required().find(is_lost)?))) {
        return Err(Error::TransientRequired { component: component.name(), required: lost.name() });
    }
    Ok(Gains { defaults: rules::check(&[], &[], &[saved, &kept].concat(), None)?, kept })
}
