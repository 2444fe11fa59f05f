//! Lists the parts in which the trees of two values differ.
//!
//! It goes by what a checksum does: all NaNs are alike, the order of a map's entries does not count, and that of a
//! list's items does. The trees must have [`Precision::Numbers`](crate::Precision::Numbers).

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Write;

use super::node::{Entry, Kind, Node};
use super::path::{key_text, push_key};

/// A part in which two values differ.
#[derive(Debug)]
pub struct PartDifference {
    /// Its [steps](crate::parse_steps) from the whole value.
    pub path: String,
    /// Its JSON in each value. `None` if that value has no such part.
    pub sides: [Option<String>; 2],
}

/// The smallest parts that differ, in the order of fields, items and sorted keys. A side is `None` if it has no value.
pub fn differences(sides: [Option<&Node>; 2]) -> Vec<PartDifference> {
    let mut search = Search { path: String::new(), found: Vec::new() };
    search.compare(sides);
    search.found
}

struct Search {
    path: String,
    found: Vec<PartDifference>,
}

impl Search {
    fn compare(&mut self, sides: [Option<&Node>; 2]) {
        let [Some(left), Some(right)] = sides else { return self.report(sides) };
        match (&left.kind, &right.kind) {
            (Kind::Exact(a, left), Kind::Exact(b, right)) if a == b => self.compare([Some(left), Some(right)]),
            (Kind::Some(left), Kind::Some(right)) => self.compare([Some(left), Some(right)]),
            (Kind::Number(a), Kind::Number(b)) if a.contains("NaN") && b.contains("NaN") => {}
            (Kind::Named(a, left), Kind::Named(b, right)) if a == b => {
                self.compare_part(|path| push_key(path, &Node::text(a)), [Some(left), Some(right)]);
            }
            (Kind::List(a), Kind::List(b)) | (Kind::Tuple(a), Kind::Tuple(b)) => {
                for index in 0..a.len().max(b.len()) {
                    self.compare_part(|path| _ = write!(path, ".{index}"), [a.get(index), b.get(index)]);
                }
            }
            (Kind::Struct(a), Kind::Struct(b)) => self.compare_fields(a, b),
            _ if let (Kind::Map(a), Kind::Map(b)) = (&left.plain().kind, &right.plain().kind) => {
                self.compare_maps(a, b)
            }
            _ if left == right => {}
            _ => self.report(sides),
        }
    }

    fn compare_part(&mut self, push_step: impl FnOnce(&mut String), sides: [Option<&Node>; 2]) {
        let len = self.path.len();
        push_step(&mut self.path);
        self.compare(sides);
        self.path.truncate(len);
    }

    fn compare_fields(&mut self, left: &[Entry], right: &[Entry]) {
        let only_right = right.iter().filter(|(key, _)| left.iter().all(|(other, _)| other != key));
        for (key, _) in left.iter().chain(only_right) {
            let sides = [left, right].map(|fields| fields.iter().find(|(its, _)| its == key).map(|(_, value)| value));
            self.compare_part(|path| push_key(path, key), sides);
        }
    }

    fn compare_maps(&mut self, left: &[Entry], right: &[Entry]) {
        let mut by_key: BTreeMap<Cow<'_, str>, (&Node, [Option<&Node>; 2])> = BTreeMap::new();
        for (side, entries) in [left, right].into_iter().enumerate() {
            for (key, value) in entries {
                by_key.entry(key_text(key)).or_insert((key, [None, None])).1[side] = Some(value);
            }
        }
        for (key, sides) in by_key.into_values() {
            self.compare_part(|path| push_key(path, key), sides);
        }
    }

    fn report(&mut self, sides: [Option<&Node>; 2]) {
        let mut texts = sides.map(|side| side.map(Node::plain_json));
        if texts[0] == texts[1] {
            // Only their types differ, as those of two variants of an untagged enum may.
            texts = sides.map(|side| side.map(Node::one_line_of_json));
        }
        self.found.push(PartDifference { path: self.path.clone(), sides: texts });
    }
}
