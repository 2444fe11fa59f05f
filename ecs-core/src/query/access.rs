//! What a query, a parameter or a system borrows, by real type.
//!
//! An [`Access`] is a list of *claims*, made from the [`Need`]s of parameters. Memory safety rests on it: two
//! parameters are held at once, and two systems run side by side, only if neither writes what the other claims. So an
//! access may claim more than is used, but never less.

use std::sync::Arc;

use super::constraints::Constraints;
use crate::check::term::{Mode, Need, Term};
use crate::component::info::ComponentInfo;
use crate::component::resource::ResourceInfo;

/// Why `term` is refused for what it borrows of one entity: a component twice, once mutably, or an immutable one mutably.
pub(crate) fn flaw_in(term: &Term<'_>) -> Option<String> {
    let mut earlier: Vec<(&ComponentInfo, Mode)> = Vec::new();
    let mut flaw = None;
    term.for_each_borrow(&mut |info, mode| {
        if earlier.iter().any(|&(other, other_mode)| other == info && other_mode.clashes_with(mode)) {
            flaw.get_or_insert(format!("borrows `{}` twice, once mutably; remove one", info.name()));
        } else if mode.writes() && info.declaration.immutable {
            flaw.get_or_insert(format!("writes the immutable `{}`; replace it with `insert`", info.name()));
        }
        earlier.push((info, mode));
    });
    flaw
}

/// How much of what a term reaches is claimed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    /// What it reads on any entity, through derived state.
    Derived,
    /// Also what it borrows of its own entities.
    Borrows,
    /// Also the links that it reads on those.
    Links,
    /// Also what it reaches along those links.
    Everything,
}

enum Claim {
    /// The component, on the entities that meet the constraints.
    Component(&'static ComponentInfo, Mode, Arc<Constraints>),
    Resource(&'static ResourceInfo, Mode),
    World(Mode),
    /// It runs on the thread that runs the schedule.
    MainThread,
    /// It asks what has changed since it last ran.
    Stamps,
    /// It queues commands.
    Commands,
    /// It reserves entity ids, which would depend on timing if two systems did so at once.
    EntityIds,
    /// It moves an event cursor or a change mark of its own, which a snapshot or a save would hold.
    Marks,
}

impl Claim {
    /// The name of what this writes, if `other` can reach it too.
    fn conflicting_write(&self, other: &Self) -> Option<&'static str> {
        match (self, other) {
            (Self::World(Mode::Write), _) => Some("World"),
            (Self::Component(info, Mode::Write, _), Self::World(_)) => Some(info.name()),
            (Self::Component(info, Mode::Write, entities), Self::Component(other_info, _, other_entities)) => {
                (info == other_info && entities.overlaps(other_entities)).then(|| info.name())
            }
            (Self::Resource(info, Mode::Write), Self::World(_)) => Some(info.name()),
            (Self::Resource(info, Mode::Write), Self::Resource(other_info, _)) => {
                (info == other_info).then_some(info.name())
            }
            _ => None,
        }
    }
}

fn anywhere(component: &'static ComponentInfo) -> Claim {
    Claim::Component(component, Mode::Read, Arc::new(Constraints::of(&Term::ALWAYS)))
}

#[derive(Default)]
pub(crate) struct Access(Vec<Claim>);

impl Access {
    /// What `need` borrows. `rows` describes the entities that its system's loop visits.
    pub(crate) fn of(need: &Need, rows: &Arc<Constraints>) -> Self {
        Self::within(need, rows, Reach::Everything)
    }

    /// A part of that.
    pub(super) fn within(need: &Need, rows: &Arc<Constraints>, reach: Reach) -> Self {
        let mut access = Self::default();
        access.add(need, rows, reach);
        access
    }

    fn add(&mut self, need: &Need, rows: &Arc<Constraints>, reach: Reach) {
        match need {
            Need::Row(term) => self.add_borrows(term, rows, reach),
            Need::Query(term) => self.add_borrows(term, &Arc::new(Constraints::of(term)), reach),
            Need::Resource(resource, mode) => {
                self.0.push(Claim::Resource((resource.info)(), *mode));
                self.0.extend(resource.key.tracked.then_some(Claim::Stamps));
            }
            Need::World(mode) => self.0.push(Claim::World(*mode)),
            Need::Commands => self.0.extend([Claim::Commands, Claim::EntityIds]),
            Need::Deferred => self.0.push(Claim::Commands),
            Need::Each(_) | Need::Fields(_) => need.parts().iter().for_each(|part| self.add(part, rows, reach)),
            Need::MainThread => self.0.push(Claim::MainThread),
            Need::Private | Need::Cursor | Need::Refused(_) => {}
        }
    }

    fn add_borrows(&mut self, term: &Term<'_>, entities: &Arc<Constraints>, reach: Reach) {
        if reach >= Reach::Borrows {
            term.for_each_borrow(&mut |info, mode| self.0.push(Claim::Component(info, mode, entities.clone())));
        }
        term.for_each_leaf(&mut |leaf| match *leaf {
            Term::Follow(hop) if reach >= Reach::Links => {
                let holder = (hop.link.holder.info)();
                self.0.push(if hop.climbs {
                    anywhere(holder)
                } else {
                    Claim::Component(holder, Mode::Read, entities.clone())
                });
                if reach == Reach::Everything {
                    self.add(&hop.need, entities, reach);
                }
            }
            Term::Since(named, _) if reach >= Reach::Borrows => {
                // A row's stamp may be read before another test rules the row out, so the claim covers whole tables.
                self.0.push(Claim::Component((named.info)(), Mode::Read, Arc::new(entities.whole_tables())));
                self.0.push(Claim::Stamps);
            }
            Term::Consult(named) => self.0.push(anywhere((named.info)())),
            Term::Member(family) => self.0.extend(family.0().reads().iter().copied().map(anywhere)),
            _ => {}
        });
    }

    /// Whether it asks what has changed since it last ran.
    pub(crate) fn reads_stamps(&self) -> bool {
        self.0.iter().any(|claim| matches!(claim, Claim::Stamps))
    }

    /// Claims to read the component on any entity.
    pub(crate) fn claim_everywhere(&mut self, component: &'static ComponentInfo) {
        self.0.push(anywhere(component));
    }

    pub(crate) fn claim_marks(&mut self) {
        self.0.push(Claim::Marks);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// The name of something that this writes and `other` also borrows.
    pub(crate) fn conflicting_write(&self, other: &Self) -> Option<&'static str> {
        self.0.iter().find_map(|own| other.0.iter().find_map(|theirs| own.conflicting_write(theirs)))
    }

    /// Whether two systems must not run side by side, for safety or because the result would depend on timing.
    pub(crate) fn conflicts_with(&self, other: &Self) -> bool {
        let reserves_ids = |access: &Self| access.0.iter().any(|claim| matches!(claim, Claim::EntityIds));
        // A checksum, a snapshot or a save shows the ids to come and the marks.
        let sees_progress_of = |reader: &Self, other: &Self| {
            reader.world().is_some() && other.0.iter().any(|claim| matches!(claim, Claim::EntityIds | Claim::Marks))
        };
        self.world() == Some(Mode::Write)
            || other.world() == Some(Mode::Write)
            || (reserves_ids(self) && reserves_ids(other))
            || sees_progress_of(self, other)
            || sees_progress_of(other, self)
            || self.conflicting_write(other).is_some()
            || other.conflicting_write(self).is_some()
    }

    /// The name of each thing that it borrows, as often as it is claimed.
    pub(crate) fn borrows(&self) -> impl Iterator<Item = (&'static str, Mode)> {
        self.0.iter().filter_map(|claim| match *claim {
            Claim::Component(info, mode, _) => Some((info.name(), mode)),
            Claim::Resource(info, mode) => Some((info.name(), mode)),
            Claim::World(mode) => Some(("World", mode)),
            _ => None,
        })
    }

    pub(crate) fn needs_main_thread(&self) -> bool {
        self.0.iter().any(|claim| matches!(claim, Claim::MainThread))
    }

    pub(crate) fn issues_commands(&self) -> bool {
        self.0.iter().any(|claim| matches!(claim, Claim::Commands))
    }

    /// How it borrows the world as a whole, if it does.
    pub(crate) fn world(&self) -> Option<Mode> {
        let modes = self.0.iter().filter_map(|claim| if let Claim::World(mode) = claim { Some(*mode) } else { None });
        modes.max_by_key(|mode| mode.writes())
    }
}
