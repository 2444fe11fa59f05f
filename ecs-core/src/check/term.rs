//! What queries and system parameters ask for, as constants.
//!
//! A query is described by a [`Term`], and a parameter by a [`Need`]. Each type in them has both a [`Key`], which the
//! compiler's checks compare, and a function that gives its run-time description, which the world compares. So both
//! checks work from the same constants.

use std::any::Any;

use crate::component::info::{Component, ComponentId, ComponentInfo};
use crate::component::resource::{Resource, ResourceInfo};
use crate::component::type_set::key::{Key, KeySet};
use crate::component::type_set::set::{Excludes, Implied, Set};
use crate::util::const_for::const_for;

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

    /// Whether two borrows of one value cannot be held at once.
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
pub struct NamedComponent {
    pub(crate) key: Key,
    pub(crate) info: fn() -> &'static ComponentInfo,
    /// It, and all that it requires, directly or not.
    pub(crate) implied: KeySet,
    /// Those that it excludes.
    pub(crate) excluded: KeySet,
}

impl NamedComponent {
    pub(crate) fn id(&self) -> ComponentId {
        (self.info)().id()
    }

    pub(crate) const fn of<T: Component>() -> &'static Self {
        const {
            &Self {
                key: T::TYPE_KEY,
                info: ComponentInfo::of::<T>,
                implied: Implied::<T>::KEYS,
                excluded: <Excludes<T> as Set>::KEYS,
            }
        }
    }
}

/// A family that a term names. Only this crate makes one, so it gives the same family each time.
#[derive(Clone, Copy)]
pub struct NamedFamily(pub(crate) fn() -> &'static dyn FamilyDefinition);

/// What a query needs to know of a family, which a higher layer defines.
pub(crate) trait FamilyDefinition: Any + Sync {
    /// The components whose values decide who is a member.
    fn reads(&self) -> &[&'static ComponentInfo];
}

/// Part of a query: a condition on an entity's components, and which of them it borrows.
#[derive(Clone, Copy)]
pub enum Term<'a> {
    /// The entity has the component enabled, and it is borrowed.
    Borrow(&'static NamedComponent, Mode),
    /// No condition: the query only asks whether the entity has it.
    Peek(&'static NamedComponent),
    /// The entity has it enabled.
    With(&'static NamedComponent),
    /// The entity lacks it.
    Without(&'static NamedComponent),
    /// The entity has it, and it is disabled.
    Disabled(&'static NamedComponent),
    /// The entity has it, with a stamp that is newer than the system's last run.
    Since(&'static NamedComponent, Stamp),
    /// No condition, but the component is read on any entity, through derived state such as links or an index.
    Consult(&'static NamedComponent),
    /// The entity is in a family, which an upper layer describes.
    Member(NamedFamily),
    /// No condition, but what the inner term borrows is borrowed wherever it is present.
    Optional(&'a Term<'a>),
    /// The inner term holds, with a disabled component counting as an enabled one.
    EvenDisabled(&'a Term<'a>),
    /// Every one holds.
    All(&'a [Term<'a>]),
    /// At least one holds.
    Any(&'a [Term<'a>]),
}

impl Term<'_> {
    /// Holds for every entity.
    pub const ALWAYS: Self = Self::All(&[]);

    /// Calls `visit` with each term that contains no other term, from left to right.
    pub(crate) fn for_each_leaf(&self, visit: &mut dyn FnMut(&Term<'_>)) {
        match self {
            Self::Optional(inner) | Self::EvenDisabled(inner) => inner.for_each_leaf(visit),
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
    /// The same, for a position among events, which moves as they are read.
    Cursor,
    /// Something that no system can have. The text says why, and follows the parameter's name in the message.
    Refused(&'static str),
    /// All of these. They are not checked against each other, since they never conflict or are used one at a time.
    Each(&'static [Need]),
    /// The fields of a struct or a tuple, which are held at once, and so are checked as parameters are.
    Fields(&'static FieldNeeds),
}

/// The needs of a parameter that is made of others.
pub struct FieldNeeds {
    pub(crate) names: &'static [&'static str],
    pub(crate) needs: &'static [Need],
    /// What its per-entity fields, if it has any, ask of an entity.
    pub(crate) row: &'static Term<'static>,
}

impl FieldNeeds {
    pub(crate) const fn name(&self, index: usize) -> &'static str {
        if index < self.names.len() { self.names[index] } else { "_" }
    }
}

impl Need {
    /// What it asks of the entity that the system is visiting, if it takes anything from that.
    pub(crate) const fn row(&self) -> Option<&'static Term<'static>> {
        match self {
            Self::Row(term) => Some(term),
            Self::Fields(fields) if is_loop(fields.needs) => Some(fields.row),
            _ => None,
        }
    }

    /// The needs that it is made of.
    pub(crate) const fn parts(&self) -> &'static [Need] {
        match self {
            Self::Each(members) => members,
            Self::Fields(fields) => fields.needs,
            _ => &[],
        }
    }

    /// Whether it is, or has, a `&mut World`.
    pub(crate) fn takes_whole_world(&self) -> bool {
        matches!(self, Self::World(Mode::Write)) || self.parts().iter().any(Self::takes_whole_world)
    }

    pub(crate) const fn has_cursor(&self) -> bool {
        const_for!(part in self.parts() => {
            if part.has_cursor() {
                return true;
            }
        });
        matches!(self, Self::Cursor)
    }
}

/// Whether a function with these needs is called for each entity.
pub(crate) const fn is_loop(needs: &[Need]) -> bool {
    const_for!(need in needs => {
        if need.row().is_some() {
            return true;
        }
    });
    false
}
