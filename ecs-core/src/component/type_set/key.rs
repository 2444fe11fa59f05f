//! A type's identity in constant evaluation, where types themselves cannot be compared.
//!
//! A [`Key`] stands for a type by a hash. All instances of a generic type share one, so equal hashes are taken for
//! equal types only if the type is not generic.

use std::panic::Location;

use crate::util::const_for::const_for;

/// A type's identity in constant evaluation.
#[derive(Clone, Copy)]
pub struct Key {
    /// Equal for equal types, and for all instances of a generic one.
    pub hash: u64,
    /// The low bytes of `hash`, for a derive to spell as a type.
    pub bytes: (u8, u8, u8, u8),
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
    /// What tells its crate from another release of that crate in one program, such as `0.3`. It may be empty.
    pub release: &'static str,
    /// Its doc comment, for the registry.
    pub doc: &'static str,
}

impl Key {
    /// For a type that the compiler's checks cannot tell from any other, and so leave to the world.
    pub(crate) const UNKNOWN: Self = Self { generic: true, ..Self::new(0, "_") };

    /// For a type that has no generic arguments and no options.
    pub const fn new(hash: u64, name: &'static str) -> Self {
        let [a, b, c, d, ..] = hash.to_le_bytes();
        Self {
            hash,
            bytes: (a, b, c, d),
            generic: false,
            immutable: false,
            tracked: false,
            name,
            module: "",
            release: "",
            doc: "",
        }
    }

    /// For the type that the caller defines, with the arguments of [`hash_here`] and its `release`.
    #[track_caller]
    pub const fn here(module: &'static str, name: &'static str, position: u64, release: &'static str) -> Self {
        Self { module, release, ..Self::new(hash_here(module, name, position), name) }
    }

    /// Whether the two are known to be one type. `false` also means that it cannot be told.
    pub(crate) const fn certainly_is(&self, other: &Key) -> bool {
        self.hash == other.hash && !self.generic
    }
}

const BASIS: u64 = 0xcbf2_9ce4_8422_2325;

/// FNV-1a, from the state `hash`.
const fn mix(mut hash: u64, bytes: &[u8]) -> u64 {
    const_for!(byte in bytes => {
        hash = (hash ^ *byte as u64).wrapping_mul(0x0100_0000_01b3);
    });
    hash
}

pub(crate) const fn hash(text: &str) -> u64 {
    mix(BASIS, text.as_bytes())
}

/// Hashes an item's path and its place in the source. The caller's location is that of the outermost macro call, so
/// `position`, which is that of the name itself, tells apart the items that one call of a `macro_rules!` writes.
#[track_caller]
pub const fn hash_here(module: &str, name: &str, position: u64) -> u64 {
    let site = Location::caller();
    let path = mix(mix(mix(hash(site.file()), module.as_bytes()), b"::"), name.as_bytes());
    let path = mix(path, &position.to_le_bytes());
    let hash = mix(mix(path, &site.line().to_le_bytes()), &site.column().to_le_bytes());
    // `Hashed` takes the low 32 bits, which FNV mixes poorly, so the high bits are folded into them.
    hash ^ (hash >> 32)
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
