//! Where two plays of one frame have come apart.

use std::fmt;

use crate::entity::id::Entity;

/// What `Schedule::verify` has found. `Display` prints it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Divergence {
    /// The frame of that call, from 1.
    pub frame: usize,
    /// The first system whose result differs, with its commands. `None` if only observers have run at that point.
    pub system: Option<&'static str>,
    /// The last observer or hook that has run at that point, if any has. It may be the cause, and the system innocent.
    pub observer: Option<&'static str>,
    /// The first entity that differs, unless only something else does.
    pub entity: Option<Entity>,
    /// The first field that differs, such as `Health.now`. What is no field has a name in parentheses.
    pub path: String,
    /// What differs, with both values.
    pub detail: String,
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.system, self.observer) {
            (Some(system), None) => write!(f, "system `{system}`")?,
            (Some(system), Some(observer)) => write!(f, "system `{system}`, or an observer such as `{observer}`,")?,
            (None, Some(observer)) => write!(f, "observer `{observer}`, or one before it,")?,
            (None, None) => f.write_str("a family's filter, or a type's `Clone` or `Serialize`,")?,
        }
        write!(
            f,
            " gave another result when frame {} was played again: {}; look for state in a `Local`, a `static`, a closure \
             or a `transient` type, for real time, and for the order of a `HashMap`",
            self.frame, self.detail
        )
    }
}
