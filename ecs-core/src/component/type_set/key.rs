//! A type's identity in constant evaluation, where types themselves cannot be compared.
//!
//! A [`Key`] stands for a type by a hash. All instances of a generic type share one, so equal hashes are taken for
//! equal types only if the type is not generic.

/// A type's identity in constant evaluation.
#[derive(Clone, Copy)]
pub struct Key {
    /// Equal for equal types, and for all instances of a generic one.
    pub hash: u64,
    /// Whether it has generic arguments, which `hash` leaves out.
    pub generic: bool,
    /// Whether borrowing it mutably is refused.
    pub immutable: bool,
    /// Whether its changes are stamped.
    pub tracked: bool,
    /// Its name in the source.
    pub name: &'static str,
    /// The module that defines it. It is empty if no derive has said.
    pub module: &'static str,
}

impl Key {
    /// For a type that the compiler's checks cannot tell from any other, and so leave to the world.
    pub(crate) const UNKNOWN: Self = Self { generic: true, ..Self::new(0, "_") };

    /// For a type that has no generic arguments and no options.
    pub const fn new(hash: u64, name: &'static str) -> Self {
        Self::in_module(hash, name, "")
    }

    /// [`new`](Self::new), with the module that defines the type.
    pub const fn in_module(hash: u64, name: &'static str, module: &'static str) -> Self {
        Self { hash, generic: false, immutable: false, tracked: false, name, module }
    }

    /// Whether the two are known to be one type. `false` also means that it cannot be told.
    pub(crate) const fn certainly_is(&self, other: &Key) -> bool {
        self.hash == other.hash && !self.generic
    }
}

/// A set of types. It is a tree, since a constant can join two trees but not two slices.
#[derive(Clone, Copy)]
pub enum KeySet {
    /// No type.
    Empty,
    /// One type.
    One(&'static Key),
    /// The types of two sets.
    Both(&'static KeySet, &'static KeySet),
}
