//! How far a world's schedules and functions have got.
//!
//! An *owner* is a schedule, or a function that runs outside one: an observer, a behaviour's method, or a system under
//! `run_system`. Its *marks* say which `Startup` systems have run, when each function last asked what has changed, and
//! where each event reader is. The owner and the world share each mark, and the world keeps a *record* of them, with a
//! schedule's clock.
//!
//! A snapshot or a save holds copies of the records. When it comes back, they are *stored* records, which wait until an
//! owner claims them. An owner is recognised by its *roster*, which is its name and those of its systems.

mod claim;
pub(crate) mod copy;
pub(crate) mod format_1;
pub(crate) mod marks;
pub(crate) mod record;
pub(crate) mod records;
pub(crate) mod roster;
