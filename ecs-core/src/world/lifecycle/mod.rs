//! What surrounds a structural change when anyone cares about it: check, write, reindex, notify, drain.
//!
//! A table that nobody watches skips all of this. Observers change structure only through commands,
//! so an entity stays where it is while it is being announced. User code's panics are held until the
//! call has finished its work.

mod change;
pub(crate) mod death;
mod links;
pub(crate) mod notify;
pub(crate) mod sync;
