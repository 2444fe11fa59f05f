//! Finds a cycle of `after`s, or of `before`s, in constant evaluation.
//!
//! Each system that names others has a static [`Node`], with an edge to each of them. A node knows only its outgoing
//! edges, so a cycle that mixes `after` and `before` is left to `ScheduleBuilder::build`.

use std::any::TypeId;

use super::message::{Finding, Message};
use crate::util::const_for::const_for;
use crate::util::static_ref::StaticRef;

/// The most systems that one search visits. A cycle that lies beyond them is left to `ScheduleBuilder::build`.
const SEARCH_LIMIT: usize = 256;

/// The index of `after` in [`Node::edges`], and its position in a [`Finding`].
const AFTER: usize = 0;
/// The same for `before`.
const BEFORE: usize = 1;

/// Something that `before`, `after` and `configure` can name: a system, a behaviour, a handler or a set.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system: `before` and `after` name a `#[system]`, a `#[behaviour]`, a `#[handler]` or a `#[derive(SystemSet)]` type",
    label = "not a system"
)]
pub trait Ordered: 'static {
    #[doc(hidden)]
    const SYSTEM_NAME: &'static str;

    /// `None` if it has no `before` or `after`, since then no cycle can lead through it.
    #[doc(hidden)]
    const NODE: Option<NodeRef> = None;
}

/// A system, with the systems that its attribute names.
pub struct Node {
    /// The function's name.
    pub name: &'static str,
    /// Its line and a hash of its path. The hash identifies it, and the pair puts systems roughly in source order.
    pub rank: (u32, u64),
    /// What `after` names, and what `before` names.
    pub edges: [&'static [Edge]; 2],
}

/// Refers to a system's node.
pub type NodeRef = StaticRef<Node>;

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
    /// Looks for a cycle through this system. The finding's position is 0 for `after`s and 1 for `before`s.
    pub const fn check(&'static self) -> Finding {
        if let Some(message) = self.find_cycle(AFTER, "` after `") {
            return Finding(Some((AFTER, message)));
        }
        if let Some(message) = self.find_cycle(BEFORE, "` before `") {
            return Finding(Some((BEFORE, message)));
        }
        Finding(None)
    }

    /// Searches only through systems of a higher rank, so that each cycle is reported by just its lowest member.
    const fn find_cycle(&'static self, direction: usize, separator: &str) -> Option<Message> {
        if self.edges[direction].is_empty() {
            return None;
        }
        // The queue of a breadth-first search: each node, with the index of the one that led to it.
        let mut found = [(self, 0); SEARCH_LIMIT];
        let mut len = 1;
        let mut next = 0;
        while next < len {
            const_for!(edge in found[next].0.edges[direction] => {
                let Some(node) = edge.node else { continue };
                let node = node.get();
                if node.is(self) {
                    return Some(describe_cycle(&found, next, separator));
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

    /// Compares the hashes, since constant evaluation cannot compare addresses.
    const fn is(&self, other: &Self) -> bool {
        self.rank.1 == other.rank.1
    }

    const fn outranks(&self, other: &Self) -> bool {
        self.rank.0 > other.rank.0 || (self.rank.0 == other.rank.0 && self.rank.1 > other.rank.1)
    }
}

const fn is_among(node: &Node, found: &[(&Node, usize)]) -> bool {
    const_for!((other, _) in found => {
        if other.is(node) {
            return true;
        }
    });
    false
}

/// The message for the cycle that leads from `found[0]` to `found[last]`, and from there back to `found[0]`.
const fn describe_cycle(found: &[(&Node, usize); SEARCH_LIMIT], last: usize, separator: &str) -> Message {
    // Each node knows the one that led to it, so the path is collected backwards.
    let mut path = [0; SEARCH_LIMIT];
    let mut len = 0;
    let mut at = last;
    while at != 0 {
        path[len] = at;
        len += 1;
        at = found[at].1;
    }
    let mut message = Message::new(&["ordering cycle: `", found[0].0.name]);
    while len > 0 {
        len -= 1;
        message.push(&[separator, found[path[len]].0.name]);
    }
    message.push(&[separator, found[0].0.name, "`; remove one of these"]);
    message
}
