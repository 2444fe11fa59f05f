//! Serde stops at the first fault. To find the next, a value is read again with that one mended.

use std::cell::{Cell, RefCell};
use std::ptr;
use std::sync::LazyLock;

use foldhash::HashSet;

use super::node::{Kind, Node, Place};
use crate::format::fault::{Cause, Fault};

/// Each fault costs another reading of the value, so only this many are looked for in one.
pub(super) const MOST_FAULTS: usize = 100;

pub(super) static BLANK: Node = Node::new(Kind::Blank);

/// Fits no ordinary type, so a reading that accepts it has not looked at it.
static POISON: LazyLock<Node> = LazyLock::new(|| {
    Node::new(Kind::List(vec![Node::new(Kind::Map(vec![(Node::text("\0"), Node::new(Kind::Null))]))]))
});

/// A node, by its address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct NodeId(usize);

impl NodeId {
    pub(super) fn of(node: &Node) -> Self {
        Self(ptr::from_ref(node).addr())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::format) struct Amend(pub(super) NodeId, pub(super) Remedy);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Remedy {
    /// Reads the value as blank.
    Blank,
    Poison,
    /// Leaves out the entry that has this key.
    Skip,
    /// Gives the struct this field, blank.
    Supply(&'static str),
}

/// What to take a value for where serde does not tell the type: under `flatten`, and in tagged and untagged enums.
#[derive(Clone, Copy, Default)]
pub(super) struct Guess {
    /// A key such as `"1"` or `"true"` is no text, since JSON quotes every key.
    pub(super) bare_keys: bool,
    /// `1.0` is an integer, which will do for a float too.
    pub(super) wholes: bool,
}

/// A variant, unless it is a struct that gives its name.
pub(super) struct Presumed {
    pub(super) name: String,
    pub(super) place: Place,
    pub(super) data: NodeId,
    pub(super) fields: Vec<String>,
}

#[derive(Default)]
pub(super) struct Amends {
    pub(super) list: Vec<Amend>,
    /// For what a program wrote: the unknown fields so far, which are left out wherever they stand.
    pub(super) unread: Option<Vec<String>>,
    pub(super) guess: Guess,
    /// Whether serde has taken an object without saying which fields it wants.
    pub(super) met_opaque: Cell<bool>,
    /// If they are wanted, the keys that have been taken for fields.
    pub(super) merged: Option<RefCell<HashSet<Place>>>,
    /// Each `Name(a: b)` that serde has been given as a variant, for want of the type. One for each name.
    pub(super) presumed: RefCell<Vec<Presumed>>,
}

impl Amends {
    pub(super) fn of(&self, node: &Node) -> impl Iterator<Item = Remedy> {
        self.list.iter().filter(|amend| amend.0 == NodeId::of(node)).map(|amend| amend.1)
    }

    /// Notes the amend that gets past `fault`. It tells whether that is new, and not one too many.
    pub(super) fn take_up(&mut self, fault: &Fault) -> bool {
        fn add<T: PartialEq>(list: &mut Vec<T>, item: T) -> bool {
            (!list.contains(&item) && list.len() < MOST_FAULTS).then(|| list.push(item)).is_some()
        }
        match (fault.amend, &fault.cause, &mut self.unread) {
            (Some(Amend(_, Remedy::Skip)), Cause::Unknown(name, _), Some(unread)) => add(unread, name.clone()),
            (amend, ..) => amend.is_some_and(|amend| add(&mut self.list, amend)),
        }
    }

    /// Notes that `data` goes to serde as that of the variant `name`.
    pub(super) fn presume(&self, name: &str, place: Place, data: &Node) {
        let mut all = self.presumed.borrow_mut();
        if let Kind::Struct(entries) = &data.kind
            && all.len() < MOST_FAULTS
            && all.iter().all(|other| other.name != name)
        {
            let fields = entries.iter().filter_map(|(key, _)| key.word().map(str::to_owned)).collect();
            all.push(Presumed { name: name.to_owned(), place, data: NodeId::of(data), fields });
        }
    }

    /// What to read in place of `node`.
    pub(super) fn value<'a>(&self, node: &'a Node) -> &'a Node {
        self.of(node).fold(node, |node, remedy| match remedy {
            Remedy::Blank => &BLANK,
            Remedy::Poison => &POISON,
            Remedy::Skip | Remedy::Supply(_) => node,
        })
    }
}
