//! What can happen to a link.

use super::graph::FieldTarget;
use crate::entity::id::Entity;

/// What happened to a link. See [`OnLink`](crate::OnLink).
///
/// Each link that is established, or changed to, is ended exactly once: by `Changed`, `TargetDead`
/// or `Killed`. A collection that names an entity twice has one link to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LinkChange {
    /// A field or an element has come to name a living entity.
    Established {
        /// That entity.
        target: Entity,
    },
    /// A field that names one entity has gone from one to another. Collections never report this.
    Changed {
        /// The entity that it named.
        old: Entity,
        /// The entity that it names now.
        new: Entity,
    },
    /// The target has died, or was dead when the link was made. Under `on_dead = clear` the field
    /// has been emptied; otherwise the removal or the despawn follows.
    TargetDead {
        /// The dead entity.
        target: Entity,
    },
    /// The link has ended while its target lives: it was emptied by hand or displaced, or its
    /// component or entity is going.
    Killed {
        /// The entity that it named.
        target: Entity,
    },
}

/// What the world must announce or act on, once a source's value has been compared with the graph.
#[derive(Clone, Copy)]
pub(crate) enum LinkOutcome {
    Changed(u16, LinkChange),
    /// The field still names this dead entity, and the graph no longer does.
    Dangling(FieldTarget),
    /// An exclusive field has taken this target.
    Claimed(FieldTarget),
    /// Reading the value panicked, so its links cannot be followed.
    Unreadable,
}
