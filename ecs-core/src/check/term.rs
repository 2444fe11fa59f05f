//! What queries and system parameters ask for, as constants.
//!
//! A query is described by a [`Term`], and a parameter by a [`Need`]. Each type in them has both a [`Key`], which the
//! compiler's checks compare, and a function that gives its run-time description, which the world compares. So both
//! checks work from the same constants.

use std::any::Any;
use std::fmt::Display;

use crate::component::info::{Component, ComponentId, ComponentInfo};
use crate::component::link_fields::{LinkField, LinkFields};
use crate::component::resource::{Resource, ResourceInfo};
use crate::component::single_link::SingleLink;
use crate::component::traits::Implementors;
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

/// A link field that a term, or a system's `down` or `up`, names.
pub struct NamedLink {
    pub(crate) holder: &'static NamedComponent,
    pub(crate) number: u16,
    pub(crate) field: &'static LinkField,
}

impl NamedLink {
    pub(crate) const fn of<L: SingleLink>() -> &'static Self {
        const {
            let field = &<L::Holder as LinkFields<ComponentInfo>>::LINKS[L::LINK_NUMBER as usize];
            &Self { holder: NamedComponent::of::<L::Holder>(), number: L::LINK_NUMBER, field }
        }
    }

    /// The [`flaw`](Self::flaw) as a message about `follower`, such as a parameter, for the checks at run time.
    pub(crate) fn check(&self, follower: impl Display, climbs: bool) -> Result<(), String> {
        match self.flaw(climbs) {
            Some(flaw) => Err(format!("`{follower}` follows `{}{flaw}", (self.holder.info)().name())),
            None => Ok(()),
        }
    }

    /// Why a query cannot follow it, or if it `climbs`, go all the way along it. The text follows the holder's name.
    pub(crate) const fn flaw(&self, climbs: bool) -> Option<&'static str> {
        if !self.field.single {
            Some("`, whose link can name several entities; it must be an `Entity` or an `Option<Entity>`")
        } else if climbs && !self.field.acyclic {
            Some("`, whose link may form a loop; make it `#[entity_link(acyclic)]`")
        } else {
            None
        }
    }
}

/// A step from an entity to another, along a link.
pub struct Hop {
    pub(crate) link: &'static NamedLink,
    /// Whether it goes on along the link until an entity matches.
    pub(crate) climbs: bool,
    /// What the other entity must match, and what is borrowed of it.
    pub(crate) target: &'static Term<'static>,
    /// That as a query, which is what it conflicts as.
    pub(crate) need: Need,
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
    /// The entity has a link's holder enabled, and the link leads to an entity that matches.
    Follow(&'static Hop),
    /// The entity has, enabled, one or more of the components that implement a trait, and those are borrowed.
    Implements(fn() -> &'static Implementors, Mode),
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

    /// The hop that comes after `skip` others, not counting hops from hops. Each that it passes is taken from `skip`.
    pub(crate) const fn hop(&self, skip: &mut usize) -> Option<&'static Hop> {
        match *self {
            Self::Follow(hop) if *skip == 0 => return Some(hop),
            Self::Follow(_) => *skip -= 1,
            Self::Optional(inner) | Self::EvenDisabled(inner) => return inner.hop(skip),
            Self::All(terms) => const_for!(term in terms => {
                if let Some(hop) = term.hop(skip) {
                    return Some(hop);
                }
            }),
            _ => {}
        }
        None
    }

    /// Whether it borrows anything mutably, of any entity.
    pub(crate) const fn writes(&self) -> bool {
        match *self {
            Self::Borrow(_, mode) | Self::Implements(_, mode) => mode.writes(),
            Self::Follow(hop) => hop.target.writes(),
            Self::Optional(inner) | Self::EvenDisabled(inner) => inner.writes(),
            Self::All(terms) | Self::Any(terms) => {
                const_for!(term in terms => {
                    if term.writes() {
                        return true;
                    }
                });
                false
            }
            _ => false,
        }
    }

    /// Calls `visit` with each component that it borrows of the entity itself.
    pub(crate) fn for_each_borrow(&self, visit: &mut dyn FnMut(&'static ComponentInfo, Mode)) {
        self.for_each_leaf(&mut |leaf| match *leaf {
            Term::Borrow(named, mode) => visit((named.info)(), mode),
            Term::Implements(all, mode) => all().reached(mode.writes()).for_each(|(_, info)| visit(info, mode)),
            _ => {}
        });
    }

    /// Calls `visit` with each term that contains no other term of the same entity, from left to right.
    pub(crate) fn for_each_leaf(&self, visit: &mut dyn FnMut(&Term<'_>)) {
        match self {
            Self::Optional(inner) | Self::EvenDisabled(inner) => inner.for_each_leaf(visit),
            Self::All(terms) | Self::Any(terms) => terms.iter().for_each(|term| term.for_each_leaf(visit)),
            leaf => visit(leaf),
        }
    }

    /// Whether it has an `Each` or an `EachMut`, other than through a link.
    pub(crate) const fn names_a_trait(&self) -> bool {
        match self {
            Self::Implements(..) => true,
            Self::Optional(inner) | Self::EvenDisabled(inner) => inner.names_a_trait(),
            Self::All(terms) => {
                const_for!(term in terms => {
                    if term.names_a_trait() {
                        return true;
                    }
                });
                false
            }
            _ => false,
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
