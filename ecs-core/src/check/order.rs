//! Finds a cycle of `after`s, or of `before`s, in constant evaluation.
//!
//! A system cannot see who names it, so a cycle that mixes the two is left to `build`.
#![allow(unsafe_code)]

use std::any::TypeId;

use super::message::{Finding, Message};
use crate::util::const_for::const_for;

/// The most systems that one search visits. Longer cycles are left to `build`.
const SEARCH_LIMIT: usize = 256;

/// Something that `before`, `after` and `configure` can name: a system, a behaviour, a handler or a set.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system: `before` and `after` name a `#[system]`, a `#[behaviour]`, a `#[handler]` or a `#[derive(SystemSet)]` type",
    label = "not a system"
)]
pub trait Ordered: 'static {
    #[doc(hidden)]
    const SYSTEM_NAME: &'static str;

    /// Only one that names others can be in a cycle, and has a node.
    #[doc(hidden)]
    const NODE: Option<NodeRef> = None;
}

/// A system, with the systems that its attribute names.
pub struct Node {
    /// The function's name.
    pub name: &'static str,
    /// Its line and a hash of its path: unique, and mostly in source order.
    pub rank: (u32, u64),
    /// What `after` names, and what `before` names.
    pub edges: [&'static [Edge]; 2],
}

/// A `&'static Node`. The compiler follows references when it checks a static, and would refuse
/// those that form a cycle with an error of its own.
#[derive(Clone, Copy)]
pub struct NodeRef(*const Node);

// SAFETY: it stands for a `&'static Node`, and nothing in a `Node` can change.
unsafe impl Sync for NodeRef {}

impl NodeRef {
    /// Refers to `node`.
    pub const fn new(node: &'static Node) -> Self {
        Self(node)
    }

    const fn get(self) -> &'static Node {
        // SAFETY: `new` made the pointer from a `&'static Node`.
        unsafe { &*self.0 }
    }
}

/// One name in a `before` or an `after`.
#[derive(Clone, Copy)]
pub struct Edge {
    node: Option<NodeRef>,
    pub(crate) target: TypeId,
}

impl Edge {
    /// An edge to `S`.
    pub const fn to<S: Ordered>() -> Self {
        Self { node: S::NODE, target: TypeId::of::<S>() }
    }
}

impl Node {
    /// A cycle through this system. Its place is 0 for `after`s and 1 for `before`s.
    pub const fn check(&'static self) -> Finding {
        Finding(match (self.cycle(0, "` after `"), self.cycle(1, "` before `")) {
            (Some(text), _) => Some((0, text)),
            (_, Some(text)) => Some((1, text)),
            _ => None,
        })
    }

    /// Searches only through systems of a higher rank, so that just one member reports each cycle.
    const fn cycle(&'static self, direction: usize, joint: &str) -> Option<Message> {
        if self.edges[direction].is_empty() {
            return None;
        }
        // Breadth first: each node, with the index of the one that led to it.
        let mut found = [(self, 0); SEARCH_LIMIT];
        let (mut next, mut len) = (0, 1);
        while next < len {
            const_for!(edge in found[next].0.edges[direction] => {
                let Some(node) = edge.node else { continue };
                let node = node.get();
                if node.rank.1 == self.rank.1 {
                    return Some(describe(&found, next, joint));
                }
                if node.outranks(self) && len < SEARCH_LIMIT && !is_among(node, found.split_at(len).0) {
                    found[len] = (node, next);
                    len += 1;
                }
            });
            next += 1;
        }
        None
    }

    const fn outranks(&self, other: &Self) -> bool {
        self.rank.0 > other.rank.0 || (self.rank.0 == other.rank.0 && self.rank.1 > other.rank.1)
    }
}

const fn is_among(node: &Node, found: &[(&Node, usize)]) -> bool {
    const_for!((other, _) in found => {
        if other.rank.1 == node.rank.1 {
            return true;
        }
    });
    false
}

/// Words the path from `found[0]` to `found[last]` and back.
const fn describe(found: &[(&Node, usize); SEARCH_LIMIT], last: usize, joint: &str) -> Message {
    let mut path = [0; SEARCH_LIMIT];
    let (mut at, mut len) = (last, 0);
    while at != 0 {
        path[len] = at;
        len += 1;
        at = found[at].1;
    }
    let mut text = Message::new(&["ordering cycle: `", found[0].0.name]);
    while len > 0 {
        len -= 1;
        text.push(&[joint, found[path[len]].0.name]);
    }
    text.push(&[joint, found[0].0.name, "`; remove one of these"]);
    text
}
