//! What is kept from one attempt at reading a value to the next.
//!
//! Serde stops at the first fault. To find the next, the value is read again with a [`Workaround`] that gets past the
//! first. Workarounds know their nodes by address, so a [`ReadState`] is valid only for the trees that it began with.
//!
//! An attempt has the state by shared reference, and notes what it finds in cells.

use std::cell::{Cell, RefCell};
use std::ptr;
use std::sync::LazyLock;

use foldhash::HashSet;

use super::coercion::Coercions;
use super::node::{Kind, Node, Place};
use crate::fault::{Cause, Fault};

/// Each fault costs another attempt at the value, so only this many are worked around in one.
pub(super) const MAX_FAULTS: usize = 100;

pub(super) static BLANK: Node = Node::new(Kind::Blank);

/// Fits no ordinary type, so an attempt that succeeds with it has not looked at it.
static INVALID: LazyLock<Node> = LazyLock::new(|| {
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

/// A change in how one node is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Workaround {
    pub(super) node: NodeId,
    pub(super) action: Action,
}

impl Workaround {
    pub(super) fn new(node: &Node, action: Action) -> Self {
        Self { node: NodeId::of(node), action }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    /// Reads [`BLANK`] in place of the node.
    ReadAsBlank,
    /// Reads [`INVALID`] in place of the node, to find out whether the type ignores it.
    ReadAsInvalid,
    /// Leaves out the field whose key is the node.
    SkipField,
    /// Gives the struct that is the node this field, with a blank value.
    AddBlankField(&'static str),
}

/// A `Name(a: b)` that serde was given as a variant, for want of the type. It may really be a struct with its name.
pub(super) struct AssumedVariant {
    pub(super) name: String,
    pub(super) place: Place,
    /// The `(a: b)`.
    pub(super) data: NodeId,
    pub(super) fields: Vec<String>,
}

pub(super) struct ReadState {
    /// [`ValueType::entity_bits`](crate::ValueType::entity_bits).
    pub(super) entity_bits: fn(&str) -> Option<u64>,
    /// Whether a field that the type lacks is left to the type, which by default ignores it.
    pub(super) allows_unknown_fields: bool,
    pub(super) workarounds: Vec<Workaround>,
    /// `Some` only for a tree that a program wrote: the unknown fields so far. They are left out by name, wherever
    /// they stand, so that a field which a long list repeats costs only one attempt.
    pub(super) skipped_names: Option<Vec<String>>,
    pub(super) coercions: Coercions,
    /// Whether serde has taken an object without saying which fields it wants.
    pub(super) met_untyped_object: Cell<bool>,
    /// `Some` only if they are to be collected: the places of the keys that have been read as fields.
    pub(super) merged_keys: Option<RefCell<HashSet<Place>>>,
    /// The first of each name.
    pub(super) assumed_variants: RefCell<Vec<AssumedVariant>>,
}

impl ReadState {
    pub(super) fn new(entity_bits: fn(&str) -> Option<u64>) -> Self {
        Self {
            entity_bits,
            allows_unknown_fields: false,
            workarounds: Vec::new(),
            skipped_names: None,
            coercions: Coercions::default(),
            met_untyped_object: Cell::new(false),
            merged_keys: None,
            assumed_variants: RefCell::default(),
        }
    }

    /// What the workarounds ask for at `node`, oldest first.
    pub(super) fn actions_for(&self, node: &Node) -> impl Iterator<Item = Action> {
        let id = NodeId::of(node);
        self.workarounds.iter().filter(move |workaround| workaround.node == id).map(|workaround| workaround.action)
    }

    /// What to read in place of `node`, which is usually `node` itself.
    pub(super) fn substitute<'a>(&self, node: &'a Node) -> &'a Node {
        let mut substitute = node;
        for action in self.actions_for(node) {
            match action {
                Action::ReadAsBlank => substitute = &BLANK,
                Action::ReadAsInvalid => substitute = &INVALID,
                Action::SkipField | Action::AddBlankField(_) => {}
            }
        }
        substitute
    }

    /// Adopts the workaround of `fault`, and tells whether another attempt can get further. It cannot if the fault has
    /// no workaround, if that is in use already, or if there are too many.
    pub(super) fn work_around(&mut self, fault: &Fault) -> bool {
        let Some(workaround) = fault.workaround else { return false };
        if workaround.action == Action::SkipField
            && let Cause::Unknown(name, _) = &fault.cause
            && let Some(skipped_names) = &mut self.skipped_names
        {
            return push_if_new(skipped_names, name.clone());
        }
        push_if_new(&mut self.workarounds, workaround)
    }

    /// Whether a workaround leaves out the field that has this key.
    pub(super) fn skips_key(&self, key: &Node) -> bool {
        self.actions_for(key).any(|action| action == Action::SkipField)
    }

    /// Whether every unknown field of this name is left out.
    pub(super) fn skips_name(&self, name: &str) -> bool {
        self.skipped_names.as_ref().is_some_and(|names| names.iter().any(|skipped| skipped == name))
    }

    /// Notes that `key` is read as a field.
    pub(super) fn note_merged_key(&self, key: &Node) {
        if let Some(keys) = &self.merged_keys {
            keys.borrow_mut().insert(key.place);
        }
    }

    /// Notes that `data` goes to serde as the data of the variant `name`.
    pub(super) fn note_assumed_variant(&self, name: &str, place: Place, data: &Node) {
        let mut all = self.assumed_variants.borrow_mut();
        if let Kind::Struct(entries) = &data.kind
            && all.len() < MAX_FAULTS
            && all.iter().all(|other| other.name != name)
        {
            let fields = entries.iter().filter_map(|(key, _)| key.word().map(str::to_owned)).collect();
            all.push(AssumedVariant { name: name.to_owned(), place, data: NodeId::of(data), fields });
        }
    }
}

/// Adds `item` unless the list has it or is full, and tells whether it did.
fn push_if_new<T: PartialEq>(list: &mut Vec<T>, item: T) -> bool {
    if list.contains(&item) || list.len() >= MAX_FAULTS {
        return false;
    }
    list.push(item);
    true
}
