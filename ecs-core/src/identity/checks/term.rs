//! What queries and system parameters ask for, as constants.
//!
//! The compiler's checks read the keys in them. The world reads the same constants for the types.

use std::any::Any;

use super::set::{Excludes, Implied, Set};
use crate::identity::component::{Component, ComponentId, ComponentInfo};
use crate::identity::resource::{Resource, ResourceInfo};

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
}

impl Key {
    /// For a type that the compiler's checks cannot tell from any other, and so leave to the world.
    pub(crate) const UNKNOWN: Self = Self { generic: true, ..Self::new(0, "_") };

    /// For a type that has no generic arguments and no options.
    pub const fn new(hash: u64, name: &'static str) -> Self {
        Self { hash, generic: false, immutable: false, tracked: false, name }
    }

    pub(crate) const fn certainly_is(&self, other: &Key) -> bool {
        self.hash == other.hash && !self.generic
    }
}

/// How something is borrowed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Shared.
    Read,
    /// Exclusively.
    Write,
}

impl Mode {
    pub(crate) const fn writes(self) -> bool {
        matches!(self, Self::Write)
    }

    pub(crate) const fn clashes_with(self, other: Self) -> bool {
        self.writes() || other.writes()
    }
}

/// What is recorded of a `tracked` value.
#[derive(Clone, Copy)]
pub enum Stamp {
    /// When the entity got the component.
    Added,
    /// When it was last added, replaced or handed out mutably.
    Changed,
}

/// A component type that a term names.
pub struct Named {
    pub(crate) key: Key,
    pub(crate) info: fn() -> &'static ComponentInfo,
    /// That an entity has it and all that it requires.
    pub(crate) implied: Term<'static>,
    /// That an entity has those that it excludes, which is never so.
    pub(crate) excluded: Term<'static>,
}

impl Named {
    pub(crate) fn id(&self) -> ComponentId {
        (self.info)().id()
    }

    pub(crate) const fn of<T: Component>() -> &'static Self {
        const {
            &Self {
                key: T::TYPE_KEY,
                info: ComponentInfo::of::<T>,
                implied: Implied::<T>::PRESENT,
                excluded: <Excludes<T> as Set>::PRESENT,
            }
        }
    }
}

/// A family that a term names. Only this crate makes one, so it gives the same family each time.
#[derive(Clone, Copy)]
pub struct NamedFamily(pub(crate) fn() -> &'static dyn Any);

/// Part of a query: a condition on an entity's components, and which of them it borrows.
#[derive(Clone, Copy)]
pub enum Term<'a> {
    /// The entity has the component enabled, and it is borrowed.
    Borrow(&'static Named, Mode),
    /// No condition: the query only asks whether the entity has it.
    Peek(&'static Named),
    /// The entity has it enabled.
    With(&'static Named),
    /// The entity lacks it.
    Without(&'static Named),
    /// The entity has it, and it is disabled.
    Disabled(&'static Named),
    /// The entity has it, with a stamp that is newer than the system's last run.
    Since(&'static Named, Stamp),
    /// No condition, but derived state reads the component on any entity.
    Consult(&'static Named),
    /// The entity is in a family, which an upper layer describes.
    Member(NamedFamily),
    /// The entity has it, as a consequence. Found only in `Named`.
    Implied(&'static Key),
    /// No condition, but the borrows count.
    Optional(&'a Term<'a>),
    /// Every one holds.
    All(&'a [Term<'a>]),
    /// At least one holds.
    Any(&'a [Term<'a>]),
}

impl Term<'_> {
    /// Holds for every entity.
    pub const ALWAYS: Self = Self::All(&[]);

    /// Calls `visit` with each term that holds no other, from left to right.
    pub(crate) fn for_each_leaf(&self, visit: &mut dyn FnMut(&Term<'_>)) {
        match self {
            Self::Optional(inner) => inner.for_each_leaf(visit),
            Self::All(terms) | Self::Any(terms) => terms.iter().for_each(|term| term.for_each_leaf(visit)),
            leaf => visit(leaf),
        }
    }
}

/// A resource type that a parameter names.
pub struct NamedResource {
    pub(crate) key: Key,
    pub(crate) info: fn() -> &'static ResourceInfo,
}

impl NamedResource {
    pub(crate) const fn of<R: Resource>() -> &'static Self {
        const { &Self { key: R::TYPE_KEY, info: ResourceInfo::of::<R> } }
    }
}

/// What a system parameter needs.
#[derive(Clone, Copy)]
pub enum Need {
    /// Data of the entity that the system is visiting.
    Row(&'static Term<'static>),
    /// Data of any entity that matches.
    Query(&'static Term<'static>),
    /// A resource.
    Resource(&'static NamedResource, Mode),
    /// The whole world.
    World(Mode),
    /// To queue commands, and to be the only one that hands out entity ids.
    Commands,
    /// To queue commands.
    Deferred,
    /// To run on the thread that runs the schedule.
    MainThread,
    /// State of the system's own, which two threads cannot share.
    Private,
    /// What no system can have. The text follows the parameter's name.
    Refused(&'static str),
    /// Several things that need not be checked against each other.
    OneOf(&'static [Need]),
}
