//! Builds an error message in constant evaluation, where there is no `format!`, and stops the build with it.
//!
//! A check returns a [`Finding`]: at most one message, with the position of the tokens that it concerns. The macro that
//! runs the check decides which of the user's tokens each position stands for.

use crate::util::const_for::const_for;

const CAPACITY: usize = 768;

/// A message of bounded length. A part that does not fit is left out whole.
pub struct Message {
    bytes: [u8; CAPACITY],
    len: usize,
}

impl Message {
    pub(crate) const fn new(parts: &[&str]) -> Self {
        let mut message = Self { bytes: [0; CAPACITY], len: 0 };
        message.push(parts);
        message
    }

    pub(crate) const fn push(&mut self, parts: &[&str]) {
        const_for!(part in parts => {
            let (_, free) = self.bytes.split_at_mut(self.len);
            if let Some((destination, _)) = free.split_at_mut_checked(part.len()) {
                destination.copy_from_slice(part.as_bytes());
                self.len += part.len();
            }
        });
    }

    pub(crate) const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => text,
            // Only whole `str`s are ever pushed.
            Err(_) => unreachable!(),
        }
    }
}

/// The mistake that a check found, if any: the position of the user's tokens that it concerns, and its message.
pub struct Finding(pub(crate) Option<(usize, Message)>);

impl Finding {
    /// Stops the build if the finding concerns `position`. The macro calls this once for each position, under the span
    /// of the tokens there, so that the error points at them.
    #[track_caller]
    pub const fn report(&self, position: usize) -> &Self {
        if let Some((found_at, message)) = &self.0
            && *found_at == position
        {
            panic!("{}", message.as_str());
        }
        self
    }
}

/// Stops the build if `mistaken`, pointing at the caller.
#[track_caller]
pub const fn refuse_if(mistaken: bool, message: &str) {
    assert!(!mistaken, "{}", message);
}
