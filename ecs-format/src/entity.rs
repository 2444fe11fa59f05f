//! What the encodings know of entities: how to recognise one, and which text must not be taken for one.
//!
//! An entity's visitor takes a string, since that is how text spells it. Where serde buffers a value, that visitor is
//! also offered strings that were written as strings, and it cannot ask the reader. So the readers note, by address,
//! the text that they know to be *literal*, and the visitor asks [`is_literal_text`]. Serde's buffer keeps a borrowed
//! string's address.

use std::cell::RefCell;
use std::collections::BTreeMap;

/// The name of the newtype struct, around a `u64`, as which an entity is serialised.
///
/// The binary encoding gives such a value a tag of its own, and text spells it as a string. Its visitor must take
/// both a `u64` and a string. Such a string is `DANGLING`, or starts with a digit, `+` or `@`.
pub const ENTITY: &str = "EcsCoreEntity";

/// The name of a dummy entity.
pub(crate) const DANGLING: &str = "DANGLING";

pub(crate) fn may_spell_entity(text: &str) -> bool {
    text == DANGLING || text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '@'))
}

thread_local! {
    /// The end of each stretch of literal text, by its start.
    static LITERAL: RefCell<BTreeMap<usize, usize>> = const { RefCell::new(BTreeMap::new()) };
}

/// Whether the value that is being read has this very string as text, and so not as an entity.
pub fn is_literal_text(text: &str) -> bool {
    let address = text.as_ptr().addr();
    LITERAL.with_borrow(|literal| literal.range(..=address).next_back().is_some_and(|(_, &end)| address < end))
}

/// Notes literal text, until the innermost [`LiteralScope`] ends. `bytes` must live that long.
pub(crate) fn note_literal_text(bytes: &[u8]) {
    let range = bytes.as_ptr_range();
    LITERAL.with_borrow_mut(|literal| literal.insert(range.start.addr(), range.end.addr()));
}

/// Lasts while one value or one column is read. It holds the notes of any read that encloses this one.
pub(crate) struct LiteralScope(BTreeMap<usize, usize>);

impl LiteralScope {
    pub(crate) fn enter() -> Self {
        Self(LITERAL.take())
    }
}

impl Drop for LiteralScope {
    fn drop(&mut self) {
        LITERAL.set(std::mem::take(&mut self.0));
    }
}
