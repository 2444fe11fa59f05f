//! A check of the whole world, for tests.

use super::state::World;

impl World {
    /// Looks at every entity, and describes the first of the library's own invariants that does not hold: locations,
    /// rules, links both ways, indexes and families. It changes nothing, not even what has caught up.
    ///
    /// It runs the user's filters, `Hash`, `Eq` and `EntityLinks`, and is meant to be called between other calls.
    #[doc(hidden)]
    pub fn __check_invariants(&self) -> Result<(), String> {
        self.storage.check_invariants()?;
        if !self.dead_targets.is_empty() || !self.unswept.fields.is_empty() || !self.cascade.queue.is_empty() {
            return Err("a death or a command has been left half dealt with".to_owned());
        }
        self.derived.check_invariants(&self.storage)
    }
}
