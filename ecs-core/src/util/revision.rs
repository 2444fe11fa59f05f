//! Tells that two copies of some state are equal, without comparing them, so that copying can be skipped.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// Kept beside the state. Two that have the same number, other than 0, belong to equal states.
#[derive(Default)]
pub(crate) struct Revision(AtomicU64);

impl Revision {
    /// Must come with every change to the state.
    #[inline(always)]
    pub(crate) fn note_change(&mut self) {
        *self.0.get_mut() = 0;
    }

    /// Takes the revision of `source`, and tells whether the state must now be copied from there.
    pub(crate) fn follow(&mut self, source: &Self) -> bool {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        if source.0.load(Relaxed) == 0 {
            // If another thread is copying it too, either number will do.
            source.0.store(NEXT.fetch_add(1, Relaxed), Relaxed);
        }
        let number = source.0.load(Relaxed);
        std::mem::replace(self.0.get_mut(), number) != number
    }
}
