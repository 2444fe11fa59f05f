//! Lays out text for people and for `diff`: on one line what fits there, and otherwise a part on each.
//!
//! Each value is first tried on one line. If that gets too long, it is taken back and printed over several lines,
//! and each of its parts is tried in turn. The text that was there before is never changed.

use super::MAX_NESTING;
use crate::format::Format;
use crate::tree::node::Node;

/// A value stays on one line if that line is then shorter than this, in bytes.
const WIDTH: usize = 120;

/// How many bytes [`Printer::drain_lines`] waits for.
const DRAINED_AT_ONCE: usize = 1 << 16;

/// Prints trees as JSON or RON.
///
/// [`value`](Self::value) prints a whole tree. A large object can be printed without building its tree: call
/// [`open_object`](Self::open_object), then [`key`](Self::key) and a value for each entry, then [`close`](Self::close).
pub struct Printer {
    /// What has been printed.
    pub text: String,
    /// Whether it has printed an exact spelling, which a reader must [resolve](Node::resolve_exact_spellings).
    pub has_exact_spellings: bool,
    /// Whether it has nested brackets deeper than the parser allows.
    pub is_too_deep: bool,
    pub(crate) is_ron: bool,
    /// How many brackets are open, those around a single value too.
    depth: usize,
    /// Outermost first.
    open_brackets: Vec<OpenBracket>,
    /// While a value is being tried on one line, the length of `text` at which it no longer fits.
    limit: Option<usize>,
    /// Where the last line starts in `text`.
    line_start: usize,
}

struct OpenBracket {
    closing: char,
    /// Whether a part has been started inside it.
    has_parts: bool,
    /// Whether each part gets a line of its own.
    is_multiline: bool,
}

impl Printer {
    /// A printer with no text. It prints RON for [`Format::Ron`], and otherwise JSON.
    pub fn new(format: Format) -> Self {
        let is_ron = format == Format::Ron;
        Self {
            text: String::new(),
            has_exact_spellings: false,
            is_too_deep: false,
            is_ron,
            depth: 0,
            open_brackets: Vec::new(),
            limit: None,
            line_start: 0,
        }
    }

    /// Starts an object whose entries come one at a time, each on a line.
    pub fn open_object(&mut self) {
        self.open_bracket("{}");
    }

    /// Starts a list whose items come one at a time, each on a line and after [`next_part`](Self::next_part).
    pub fn open_list(&mut self) {
        self.open_bracket("[]");
    }

    /// Removes the complete lines from [`text`](Self::text) once there are many, and gives them to `write`.
    pub fn drain_lines<E>(&mut self, write: impl FnOnce(&str) -> Result<(), E>) -> Result<(), E> {
        if self.line_start >= DRAINED_AT_ONCE {
            write(&self.text[..self.line_start])?;
            self.text.drain(..self.line_start);
            self.line_start = 0;
        }
        Ok(())
    }

    /// Prints text that opens a bracket.
    pub(crate) fn enter(&mut self, opening: &str) {
        self.text.push_str(opening);
        self.depth += 1;
        self.is_too_deep |= self.depth > MAX_NESTING;
    }

    /// Prints text that closes what [`enter`](Self::enter) has opened.
    pub(crate) fn leave(&mut self, closing: &str) {
        self.text.push_str(closing);
        self.depth -= 1;
    }

    /// `pair` is the opening and the closing bracket. Each part must follow a [`next_part`](Self::next_part).
    pub(crate) fn open_bracket(&mut self, pair: &str) {
        self.enter(&pair[..1]);
        let closing = pair.as_bytes()[1].into();
        self.open_brackets.push(OpenBracket { closing, has_parts: false, is_multiline: self.limit.is_none() });
    }

    /// Ends the innermost open object. The outermost is followed by a line feed.
    ///
    /// # Panics
    ///
    /// If no object is open.
    pub fn close(&mut self) {
        let bracket = self.open_brackets.pop().expect("a bracket is open");
        if bracket.has_parts && bracket.is_multiline {
            if self.is_ron {
                self.text.push(',');
            }
            self.new_line();
        }
        self.leave(bracket.closing.encode_utf8(&mut [0; 4]));
        if self.open_brackets.is_empty() && bracket.is_multiline {
            self.text.push('\n');
        }
    }

    fn new_line(&mut self) {
        self.text.push('\n');
        self.line_start = self.text.len();
        for _ in &self.open_brackets {
            self.text.push_str("  ");
        }
    }

    /// Grows a long text by a quarter before it is full. Left to itself it would double, and could stay half unused.
    fn reserve(&mut self) {
        const MARGIN: usize = 1 << 12;
        let len = self.text.len();
        if len >= 4 * MARGIN && self.text.capacity() - len < MARGIN {
            self.text.reserve_exact(len / 4);
        }
    }

    /// Prints what goes before a part of the innermost bracket: a comma, a space or a new line.
    ///
    /// # Panics
    ///
    /// If no bracket is open.
    pub fn next_part(&mut self) {
        self.reserve();
        let bracket = self.open_brackets.last_mut().expect("a bracket is open");
        let is_first = !bracket.has_parts;
        bracket.has_parts = true;
        if bracket.is_multiline {
            if !is_first {
                self.text.push(',');
            }
            self.new_line();
        } else if !is_first {
            self.text.push_str(", ");
        }
    }

    /// Starts the next entry of the open object. Its value, or another object, must follow.
    ///
    /// # Panics
    ///
    /// If no object is open.
    pub fn key(&mut self, key: &str) {
        self.next_part();
        self.quoted(key, '"');
        self.text.push_str(": ");
    }

    /// Prints a tree: on one line if it fits there, and otherwise with a line for each part.
    pub fn value(&mut self, node: &Node) {
        let is_within_one_line = self.limit.is_some();
        if is_within_one_line || !self.try_on_one_line(node) {
            self.spell(node);
        }
    }

    /// Prints a tree on one line, however long.
    pub(crate) fn one_line(&mut self, node: &Node) {
        self.limit = Some(usize::MAX);
        self.spell(node);
        self.limit = None;
    }

    /// Prints `node` only if it fits on the current line, and tells whether it did.
    fn try_on_one_line(&mut self, node: &Node) -> bool {
        let start = self.text.len();
        let limit = self.line_start + WIDTH;
        self.limit = Some(limit);
        self.spell(node);
        self.limit = None;
        let fits = self.text.len() < limit;
        if !fits {
            self.text.truncate(start);
        }
        fits
    }

    /// Calls `print` for each part, between a pair of brackets. It gives up as soon as a try at one line has failed.
    pub(super) fn parts<T>(&mut self, pair: &str, parts: &[T], print: impl Fn(&mut Self, &T)) {
        self.open_bracket(pair);
        for part in parts {
            if self.limit.is_some_and(|limit| self.text.len() >= limit) {
                break;
            }
            print(self, part);
        }
        self.close();
    }
}
