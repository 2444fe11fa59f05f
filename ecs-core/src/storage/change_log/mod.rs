//! Records what has been handed out mutably, for the state that is derived from component values.
//!
//! Only a type that has a subscriber has a log. One row is noted by its entity's slot, and a query's rows as a range,
//! so a note costs the same for any number of rows. The exception is `Mut<T>`, which has a flag for each row. A note
//! may cover rows that were not written: subscribers go by the values, and the log only tells them where to look.

pub(crate) mod history;
pub(crate) mod log;
