//! Components, rules and events as plain data. The reference world knows nothing else.

use ecs_core::{Entity, Error};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Tag,
    Wide,
    Text,
    Mass,
    Car,
    Driver,
    Wreck,
    Eyes,
    Leash,
    Collar,
    Spouse,
    Seat,
    ChildOf,
    Clan,
    Name,
    StableId,
    Tenant,
    Outlaw,
    Lamp,
    Glow,
    Beam,
}

use Kind::*;

pub const KINDS: [Kind; 21] = [
    Tag, Wide, Text, Mass, Car, Driver, Wreck, Eyes, Leash, Collar, Spouse, Seat, ChildOf, Clan, Name, StableId,
    Tenant, Outlaw, Lamp, Glow, Beam,
];
pub const LINKING: [Kind; 6] = [Eyes, Leash, Spouse, Seat, ChildOf, Beam];
pub const TRACKED: [Kind; 2] = [Mass, Eyes];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Target,
    Seen,
    Host,
    /// Announced, but not followed.
    Last,
    /// Not a link.
    Maker,
    Anchor,
    Only,
}

impl Field {
    pub const ANNOUNCED: [Field; 6] =
        [Field::Target, Field::Seen, Field::Host, Field::Last, Field::Anchor, Field::Only];

    pub fn name(self) -> &'static str {
        ["target", "seen", "host", "last", "maker", "anchor", "0"][self as usize]
    }

    pub fn is_followed(self) -> bool {
        !matches!(self, Field::Last | Field::Maker)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum OnDead {
    Clear,
    Remove,
    Despawn,
}

impl Kind {
    /// Each with the number of its default, if it has one.
    pub fn requires(self) -> &'static [(Kind, Option<i32>)] {
        match self {
            Car => &[(Mass, None), (Wide, Some(0))],
            Driver => &[(Car, Some(0)), (Wide, Some(7)), (Text, Some(9))],
            Collar => &[(Leash, None), (Tag, Some(0))],
            Lamp => &[(Glow, Some(2))],
            Beam => &[(Mass, None)],
            _ => &[],
        }
    }

    pub fn excludes(self, other: Kind) -> bool {
        matches!((self, other), (Car, Wreck) | (Beam, Clan))
    }

    pub fn on_dead(self, field: Field) -> OnDead {
        match (self, field) {
            (ChildOf, _) | (_, Field::Host) => OnDead::Despawn,
            (Leash | Seat, _) | (_, Field::Anchor) => OnDead::Remove,
            _ => OnDead::Clear,
        }
    }

    pub fn is_unique(self) -> bool {
        matches!(self, Name | StableId)
    }

    pub fn is_counted(self) -> bool {
        matches!(self, Tag | Text | Beam)
    }

    pub fn is_transient(self) -> bool {
        matches!(self, Glow | Beam)
    }

    /// Whether it has a bare `Entity`, which cannot be emptied.
    pub fn is_bare(self) -> bool {
        matches!(self, Leash | Seat | ChildOf | Beam)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    pub kind: Kind,
    pub number: i32,
    /// In the order of the fields.
    pub links: Vec<(Field, Entity)>,
}

impl Value {
    pub fn plain(kind: Kind, number: i32) -> Self {
        Self { kind, number, links: Vec::new() }
    }

    pub fn all(&self, field: Field) -> impl Iterator<Item = Entity> {
        self.links.iter().filter(move |link| link.0 == field).map(|link| link.1)
    }

    pub fn one(&self, field: Field) -> Option<Entity> {
        self.all(field).next()
    }

    /// The followed links, each once.
    pub fn named(&self) -> impl Iterator<Item = (Field, Entity)> {
        let is_first = |&(place, link): &(usize, &_)| !self.links[..place].contains(link);
        self.links.iter().enumerate().filter(is_first).map(|(_, link)| *link).filter(|link| link.0.is_followed())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    pub source: Entity,
    pub kind: Kind,
    pub field: Field,
    pub target: Entity,
}

/// The families.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Circle {
    Spent,
    Idle,
    Free,
    Lit,
}

impl Circle {
    pub const ALL: [Circle; 4] = [Circle::Spent, Circle::Idle, Circle::Free, Circle::Lit];

    pub fn reads(self) -> &'static [Kind] {
        match self {
            Circle::Spent => &[Wreck, Mass],
            Circle::Idle => &[Clan, Tag, Eyes],
            Circle::Free => &[Mass, Collar, Spouse],
            Circle::Lit => &[Glow, Beam],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Told {
    Spawn(Entity),
    Despawn(Entity),
    Add(Entity, Kind),
    Replace(Entity, Kind),
    Remove(Entity, Kind),
    Insert(Entity, Kind),
    Discard(Entity, Kind),
    Established(Link),
    /// The old link, and the new target.
    Changed(Link, Entity),
    TargetDead(Link),
    Killed(Link),
    Enter(Entity, Circle),
    Exit(Entity, Circle),
    Bell(i32),
    LeaveMode(i32),
    EnterMode(i32),
    Restore,
}

impl Told {
    /// Whether the manual fixes its place among the others of this sort.
    pub fn is_ordered(&self) -> bool {
        matches!(self, Told::Bell(_) | Told::LeaveMode(_) | Told::EnterMode(_))
    }

    pub fn is_structural(&self) -> bool {
        matches!(self, Told::Spawn(_) | Told::Despawn(_) | Told::Add(..) | Told::Replace(..) | Told::Remove(..))
            || matches!(self, Told::Insert(..) | Told::Discard(..))
    }
}

/// Those who ask what is new, each since its own last time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Asker {
    /// A query outside any system.
    Outside,
    /// Run by `run_system`.
    Alone,
    EveryFrame,
    /// Has a `rate`.
    Slow,
    /// Runs only in mode 1.
    InMode,
}

/// What is new to an asker: the `Added` and the `Changed`, in order, the bells, and the score if it has changed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct News {
    pub added: Vec<(Entity, Kind)>,
    pub changed: Vec<(Entity, Kind)>,
    pub bells: Vec<i32>,
    pub score: Option<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    Dead,
    Absent,
    Unmet,
    StillRequired,
    Excluded,
    Cycle,
    Duplicate,
}

impl Refusal {
    pub fn of(error: &Error) -> Self {
        match error {
            Error::DeadEntity { .. } => Self::Dead,
            Error::MissingComponent { .. } => Self::Absent,
            Error::MissingRequirement { .. } => Self::Unmet,
            Error::StillRequired { .. } => Self::StillRequired,
            Error::Excluded { .. } => Self::Excluded,
            Error::LinkCycle { .. } => Self::Cycle,
            Error::DuplicateValue { .. } => Self::Duplicate,
            other => panic!("no call here should fail with: {other}"),
        }
    }
}

/// A refusal lists every rule that the call breaks, since the world may name any of them.
pub type Verdict<T> = Result<T, Vec<Refusal>>;
