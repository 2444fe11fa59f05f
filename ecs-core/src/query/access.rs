//! What a query, a parameter or a system borrows, by real type. Memory safety rests on this.

use std::sync::Arc;

use super::constraints::Constraints;
use crate::check::term::{Mode, Need, Term};
use crate::component::info::ComponentInfo;
use crate::component::resource::ResourceInfo;

/// Why `term` cannot be borrowed even by itself.
pub(crate) fn flaw_in(term: &Term<'_>) -> Option<String> {
    let mut earlier: Vec<(&ComponentInfo, Mode)> = Vec::new();
    let mut flaw = None;
    term.for_each_leaf(&mut |leaf| {
        let Term::Borrow(named, mode) = *leaf else { return };
        let info = (named.info)();
        if earlier.iter().any(|&(other, its)| other == info && its.clashes_with(mode)) {
            flaw.get_or_insert(format!("borrows `{}` twice, once mutably; remove one", info.name()));
        } else if mode.writes() && named.key.immutable {
            flaw.get_or_insert(format!("writes the immutable `{}`; replace it with `insert`", info.name()));
        }
        earlier.push((info, mode));
    });
    flaw
}

enum Claim {
    /// The component, on the entities of a shape.
    Component(&'static ComponentInfo, Mode, Arc<Constraints>),
    Resource(&'static ResourceInfo, Mode),
    World(Mode),
    MainThread,
    Stamps,
    Queue,
    Ids,
}

impl Claim {
    /// The name of what this writes, if `other` can reach it too.
    fn writes_under(&self, other: &Self) -> Option<&'static str> {
        match (self, other) {
            (Self::World(Mode::Write), _) => Some("World"),
            (Self::Component(info, Mode::Write, _), Self::World(_)) => Some(info.name()),
            (Self::Component(info, Mode::Write, shape), Self::Component(its, _, its_shape)) => {
                (info == its && shape.overlaps(its_shape)).then(|| info.name())
            }
            (Self::Resource(info, Mode::Write), Self::World(_)) => Some(&info.name),
            (Self::Resource(info, Mode::Write), Self::Resource(its, _)) => (info == its).then_some(&info.name),
            _ => None,
        }
    }
}

#[derive(Default)]
pub(crate) struct Access(Vec<Claim>);

impl Access {
    /// What `need` borrows. `rows` is the shape that its system's loop visits.
    pub(crate) fn of(need: &Need, rows: &Arc<Constraints>) -> Self {
        let mut access = Self::default();
        access.add(need, rows);
        access
    }

    fn add(&mut self, need: &Need, rows: &Arc<Constraints>) {
        match need {
            Need::Row(term) => self.add_borrows(term, rows),
            Need::Query(term) => self.add_borrows(term, &Arc::new(Constraints::of(term))),
            Need::Resource(resource, mode) => self.0.push(Claim::Resource((resource.info)(), *mode)),
            Need::World(mode) => self.0.push(Claim::World(*mode)),
            Need::Commands => self.0.extend([Claim::Queue, Claim::Ids]),
            Need::Deferred => self.0.push(Claim::Queue),
            Need::OneOf(members) => members.iter().for_each(|member| self.add(member, rows)),
            Need::MainThread => self.0.push(Claim::MainThread),
            Need::Private | Need::Refused(_) => {}
        }
    }

    fn add_borrows(&mut self, term: &Term<'_>, shape: &Arc<Constraints>) {
        let anywhere = |info| Claim::Component(info, Mode::Read, Arc::new(Constraints::of(&Term::ALWAYS)));
        term.for_each_leaf(&mut |leaf| match *leaf {
            Term::Borrow(named, mode) => self.0.push(Claim::Component((named.info)(), mode, shape.clone())),
            // A row's stamp may be read before another test rules the row out.
            Term::Since(named, _) => self
                .0
                .extend([Claim::Component((named.info)(), Mode::Read, Arc::new(shape.whole_tables())), Claim::Stamps]),
            Term::Consult(named) => self.0.push(anywhere((named.info)())),
            Term::Member(family) => self.0.extend(family.0().reads().iter().copied().map(anywhere)),
            _ => {}
        });
    }

    /// Whether it asks what has changed since it last ran.
    pub(crate) fn reads_stamps(&self) -> bool {
        self.0.iter().any(|claim| matches!(claim, Claim::Stamps))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// The name of something that this writes and `other` also borrows.
    pub(crate) fn writes_under(&self, other: &Self) -> Option<&'static str> {
        self.0.iter().find_map(|own| other.0.iter().find_map(|its| own.writes_under(its)))
    }

    /// Whether two systems must not overlap, for safety or for a result that depends on their order.
    pub(crate) fn conflicts_with(&self, other: &Self) -> bool {
        let takes_ids = |access: &Self| access.0.iter().any(|claim| matches!(claim, Claim::Ids));
        self.world() == Some(Mode::Write)
            || other.world() == Some(Mode::Write)
            || (takes_ids(self) && takes_ids(other))
            || self.writes_under(other).or_else(|| other.writes_under(self)).is_some()
    }

    pub(crate) fn needs_main_thread(&self) -> bool {
        self.0.iter().any(|claim| matches!(claim, Claim::MainThread))
    }

    pub(crate) fn issues_commands(&self) -> bool {
        self.0.iter().any(|claim| matches!(claim, Claim::Queue))
    }

    /// How it borrows the world as a whole, if it does.
    pub(crate) fn world(&self) -> Option<Mode> {
        let modes = self.0.iter().filter_map(|claim| if let Claim::World(mode) = claim { Some(*mode) } else { None });
        modes.max_by_key(|mode| mode.writes())
    }
}
