//! `Workers` without the `parallel` feature: every loop runs as one piece, on the calling thread.

use std::ops::Range;

pub(crate) struct Workers;

impl Workers {
    pub(crate) fn global() -> &'static Self {
        &Self
    }

    pub(crate) fn new(_threads: Option<usize>) -> Result<Self, String> {
        Ok(Self)
    }

    pub(crate) fn threads(&self) -> usize {
        1
    }

    pub(crate) fn split(&self, rows: usize, piece: &(dyn Fn(Range<usize>) + Sync)) {
        piece(0..rows);
    }
}
