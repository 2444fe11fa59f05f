//! What surrounds a structural change when anyone cares about it.
//!
//! The steps are: check the values, tell observers what is about to go, move the row, bring the derived state up to
//! it, tell observers what has come, and apply their commands. A table that nobody watches skips all but the move.
//! A despawn does so only if the world also has no links, and no write waits for a sync.
//!
//! Observers change structure only through commands, so an entity stays where it is while it is being announced. A
//! panic in user code is held until the call has finished its work.

mod change;
pub(crate) mod death;
pub(crate) mod families;
mod links;
pub(crate) mod notify;
pub(crate) mod sweeps;
pub(crate) mod sync;
