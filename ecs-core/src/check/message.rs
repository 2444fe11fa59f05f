//! Building a message in constant evaluation, where there is no `format!`.

use crate::util::const_for::const_for;

const CAPACITY: usize = 768;

/// A message of bounded length. A part that does not fit is left out whole.
pub struct Message {
    bytes: [u8; CAPACITY],
    len: usize,
}

impl Message {
    pub(crate) const fn new(parts: &[&str]) -> Self {
        let mut text = Self { bytes: [0; CAPACITY], len: 0 };
        text.push(parts);
        text
    }

    pub(crate) const fn push(&mut self, parts: &[&str]) {
        const_for!(part in parts => {
            let (_, free) = self.bytes.split_at_mut(self.len);
            if let Some((place, _)) = free.split_at_mut_checked(part.len()) {
                place.copy_from_slice(part.as_bytes());
                self.len += part.len();
            }
        });
    }

    pub(crate) const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => text,
            Err(_) => unreachable!(),
        }
    }
}

/// What a check found, if anything, and which of the user's tokens it concerns.
pub struct Finding(pub(crate) Option<(usize, Message)>);

impl Finding {
    /// Stops the build if the finding concerns `place`. The macro calls this once for each place,
    /// under that place's span, so that the error points at it.
    #[track_caller]
    pub const fn report(&self, place: usize) -> &Self {
        if let Some((found_at, text)) = &self.0
            && *found_at == place
        {
            panic!("{}", text.as_str());
        }
        self
    }
}

/// Stops the build if `mistaken`, pointing at the caller.
#[track_caller]
pub const fn refuse_if(mistaken: bool, message: &str) {
    assert!(!mistaken, "{}", message);
}
