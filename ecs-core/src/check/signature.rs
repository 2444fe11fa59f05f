//! Checks a system's parameters against each other and against its options, in constant evaluation.
//!
//! `#[system]` builds a [`Signature`] and reports its first mistake. Each parameter is checked alone, then against each
//! earlier one, then against the filter. The options come last.

use super::message::{Finding, Message};
use super::overlap::{Contradiction, Generics, Use, WriteFilter, contradiction, find_unrequired, find_written};
use super::param::Param;
use super::term::{Mode, NamedLink, Need, Term};
use crate::component::type_set::key::Key;
use crate::util::const_for::const_for;

/// The longest tuple, and so the most parameters.
const MAX_PARAMS: usize = 16;

/// A system as the compiler sees it.
#[derive(Clone, Copy)]
pub struct Signature {
    /// The function's name.
    pub system: &'static str,
    /// Each parameter's name.
    pub names: &'static [&'static str],
    /// Each parameter's need.
    pub needs: &'static [Need],
    /// The `filter` option.
    pub filter: Option<&'static Term<'static>>,
    /// Whether the first parameter is a behaviour, which must require the components that follow.
    pub behaviour: bool,
    /// Whether it is an observer.
    pub observer: bool,
    /// The `parallel` option.
    pub parallel: bool,
    /// The `down` or `up` option, with that word.
    pub order: Option<(&'static str, &'static NamedLink)>,
    /// The `rate` option.
    pub rate: Option<f64>,
}

// Parts of messages that the run-time check uses too, for the mistakes that the compiler cannot see.
pub(crate) const NOT_A_LOOP: &str = "` applies to a system that runs for each entity; add a `&T`, `&mut T` or \
    `Entity` parameter, or remove the option";
pub(crate) const NOT_SHARED: &str = "` cannot be shared by the threads of a `parallel` loop; take `Res`, a \
    read-only `Query` or `Deferred` instead, or remove `parallel`";
pub(crate) const NOT_ALONE: &str = "` is `&mut World`, which must be the only parameter, but there is also `";
pub(crate) const NOT_IN_A_QUERY: &str = "` writes through a link, which a query cannot do, since two entities may \
    link to one; make the `Via` a parameter of its own, or take `Via<L, Entity>` and call `get_mut` on a second query";
pub(crate) const NOT_FROM_THREADS: &str = "` writes through a link, which a `parallel` loop cannot do, since two \
    entities may link to one; remove `parallel`";
pub(crate) const NOT_FOR_OBSERVERS: &str = " is per-entity data or `&mut World`, which an observer cannot take; \
    reach the event's entity through a `Query`, and change structure through `Commands`";
pub(crate) const BAD_RATE: &str = "`rate` must be a number of runs a second, from 0.000001 to 1000000000";

pub(crate) const fn is_valid_rate(rate: f64) -> bool {
    rate >= 1e-6 && rate <= 1e9
}

impl Signature {
    /// A system with no options.
    pub(crate) const fn new(system: &'static str, names: &'static [&'static str], needs: &'static [Need]) -> Self {
        Self {
            system,
            names,
            needs,
            filter: None,
            behaviour: false,
            observer: false,
            parallel: false,
            order: None,
            rate: None,
        }
    }

    /// The first mistake. The finding's positions are each parameter, then `filter` or `parallel`, then `rate`,
    /// then `down` or `up`.
    pub const fn check(&self) -> Finding {
        // What an entity must match to be visited: the term of each per-entity parameter, and the filter.
        let mut rows = [Term::ALWAYS; MAX_PARAMS + 1];
        let mut count = 0;
        const_for!(need in self.needs => {
            if let Some(term) = need.row() {
                rows[count] = *term;
                count += 1;
            }
        });
        let is_loop = count > 0;
        if let Some(filter) = self.filter {
            rows[count] = *filter;
            count += 1;
        }
        let rows = Term::All(rows.split_at(count).0);

        if let Some(message) = self.check_order(is_loop) {
            return Finding(Some((self.needs.len() + 2, message)));
        }
        let mut index = 0;
        while index < self.needs.len() {
            if let Some(message) = self.check_param(index, is_loop, &rows) {
                return Finding(Some((index, message)));
            }
            index += 1;
        }
        if let Some(message) = self.check_options(is_loop, &rows) {
            return Finding(Some((self.needs.len(), message)));
        }
        if let Some(rate) = self.rate
            && !is_valid_rate(rate)
        {
            let message = Message::new(&["system `", self.system, "`: ", BAD_RATE]);
            return Finding(Some((self.needs.len() + 1, message)));
        }
        Finding(None)
    }

    /// Checks the parameter at `index` alone, against those before it, and against the filter.
    const fn check_param(&self, index: usize, is_loop: bool, rows: &Term<'_>) -> Option<Message> {
        let param = Param::new(self.names[index], &self.needs[index]);
        if let Some(message) = self.check_alone(&param, is_loop, rows) {
            return Some(message);
        }
        let mut earlier = 0;
        while earlier < index {
            if let Some(message) = self.check_pair(&Param::new(self.names[earlier], &self.needs[earlier]), &param, rows)
            {
                return Some(message);
            }
            earlier += 1;
        }
        match self.filter {
            Some(filter) if is_loop => self.check_pair(&Param::new("filter", &Need::Row(filter)), &param, rows),
            _ => None,
        }
    }

    /// A message that starts with the function's name and the parameter's, and goes on with `parts`.
    const fn refuse(&self, param: &Param<'_>, parts: &[&str]) -> Message {
        let mut message = Message::new(&[if self.observer { "observer `" } else { "system `" }, self.system, "`: `"]);
        param.write_name(&mut message);
        message.push(parts);
        message
    }

    const fn check_order(&self, is_loop: bool) -> Option<Message> {
        let Some((option, link)) = self.order else { return None };
        let option = &Param::new(option, &Need::Private);
        match link.flaw(true) {
            Some(flaw) => Some(self.refuse(option, &["` follows `", link.holder.key.name, flaw])),
            None if !is_loop => Some(self.refuse(option, &[NOT_A_LOOP])),
            None => None,
        }
    }

    const fn check_options(&self, is_loop: bool, rows: &Term<'_>) -> Option<Message> {
        if !is_loop && (self.parallel || self.filter.is_some()) {
            let option = if self.parallel { "parallel" } else { "filter" };
            return Some(self.refuse(&Param::new(option, &Need::Private), &[NOT_A_LOOP]));
        }
        if self.filter.is_some() { self.check_matches(&Param::new("filter", &Need::Private), rows) } else { None }
    }

    /// Checks that some entity could match `term`.
    const fn check_matches(&self, param: &Param<'_>, term: &Term<'_>) -> Option<Message> {
        let Some(found) = contradiction(term, Generics::MayDiffer) else { return None };
        let open = if found.only_disabled { "Disabled<" } else { "Without<" };
        Some(explain(self.refuse(param, &["` can never match: `"]), open, ">", found))
    }

    const fn check_alone(&self, param: &Param<'_>, is_loop: bool, rows: &Term<'_>) -> Option<Message> {
        let need = param.need;
        if let Some(hop) = param.hop
            && let Some(flaw) = hop.link.flaw(hop.climbs)
        {
            return Some(self.refuse(param, &["` follows `", hop.link.holder.key.name, flaw]));
        }
        if param.writes_through_a_query() {
            return Some(self.refuse(param, &[NOT_IN_A_QUERY]));
        }
        if param.has_parts() {
            return self.check_parts(param, is_loop, rows);
        }
        if self.behaviour
            && let ([Need::Row(Term::Borrow(owner, _)), ..], Need::Row(term)) = (self.needs, need)
            && let Some(key) = find_unrequired(term, owner)
        {
            let (owner, name) = (owner.key.name, key.name);
            let remedy = "`: add it to `#[required]`, or take it as an `Option`";
            return Some(Message::new(&["`", owner, "` does not require `", name, remedy]));
        }
        if self.observer && !suits_an_observer(need) {
            return Some(self.refuse(param, &["`", NOT_FOR_OBSERVERS]));
        }
        if self.parallel && is_loop && !can_be_shared(need) {
            return Some(self.refuse(param, &[if param.hop.is_some() { NOT_FROM_THREADS } else { NOT_SHARED }]));
        }
        match need {
            Need::Row(term) | Need::Query(term) => {
                if let Some(key) = find_written(term, WriteFilter::UsedBy(term, Use::Borrow, 2)) {
                    return Some(self.refuse(param, &["` borrows `", key.name, "` twice, once mutably; remove one"]));
                }
                if let Some(key) = find_written(term, WriteFilter::Immutable) {
                    let remedy = "`; replace it with `insert`, or remove `#[component(immutable)]` and the options that imply it";
                    return Some(self.refuse(param, &["` writes the immutable `", key.name, remedy]));
                }
                self.check_matches(param, term)
            }
            Need::Resource(resource, Mode::Write) if resource.key.immutable => {
                Some(self.refuse(param, &["` writes `", resource.key.name, "`, which is read-only; take `Res`"]))
            }
            Need::Refused(reason) => Some(self.refuse(param, &["` ", reason])),
            _ => None,
        }
    }

    /// Checks each part of a parameter alone, and if they are held together, against each other.
    const fn check_parts(&self, param: &Param<'_>, is_loop: bool, rows: &Term<'_>) -> Option<Message> {
        let mut index = 0;
        while let Some(part) = param.part(index) {
            if let Some(message) = self.check_alone(&part, is_loop, rows) {
                return Some(message);
            }
            let mut earlier = 0;
            while earlier < index && param.holds_parts_together() {
                if let Some(other) = param.part(earlier)
                    && let Some(message) = self.check_pair(&other, &part, rows)
                {
                    return Some(message);
                }
                earlier += 1;
            }
            index += 1;
        }
        None
    }

    /// Checks that two parameters can be held at once.
    const fn check_pair(&self, a: &Param<'_>, b: &Param<'_>, rows: &Term<'_>) -> Option<Message> {
        match self.check_writes(a, b, rows) {
            None => self.check_writes(b, a, rows),
            found => found,
        }
    }

    /// Whether the two are one hop apart, along the link that the system goes `down` or `up`.
    const fn orders_apart(&self, a: &Param<'_>, b: &Param<'_>) -> bool {
        let (Some((_, order)), Some(link)) = (self.order, a.link_between(b)) else { return false };
        order.holder.key.hash == link.holder.key.hash && order.number == link.number
    }

    /// Checks that `writer` writes nothing that `other` borrows.
    const fn check_writes(&self, writer: &Param<'_>, other: &Param<'_>, rows: &Term<'_>) -> Option<Message> {
        let mut index = 0;
        match (writer.need, other.need) {
            _ if writer.has_parts() => {
                while let Some(part) = writer.part(index) {
                    if let Some(message) = self.check_writes(&part, other, rows) {
                        return Some(message);
                    }
                    index += 1;
                }
            }
            (Need::World(Mode::Write), _) => {
                let mut message = self.refuse(writer, &[NOT_ALONE]);
                other.write_name(&mut message);
                message.push(&["`"]);
                return Some(message);
            }
            // That is reported from its own side.
            (_, Need::World(Mode::Write)) => {}
            _ if other.has_parts() => {
                while let Some(part) = other.part(index) {
                    if let Some(message) = self.check_writes(writer, &part, rows) {
                        return Some(message);
                    }
                    index += 1;
                }
            }
            _ => {
                if !self.orders_apart(writer, other)
                    && let Some(key) = written_while_borrowed(writer.need, other.need, rows)
                {
                    let mut message = self.refuse(writer, &["` writes `", key.name, "`", writer.route(), " while `"]);
                    other.write_name(&mut message);
                    message.push(&["` also borrows it", other.route(), writer.remedy(other)]);
                    return Some(message);
                }
            }
        }
        None
    }
}

/// An observer runs once, in the middle of a change, so it can neither loop over entities nor take `&mut World`.
pub(crate) const fn suits_an_observer(need: &Need) -> bool {
    const_for!(part in need.parts() => {
        if !suits_an_observer(part) {
            return false;
        }
    });
    !matches!(need, Need::Row(_) | Need::World(Mode::Write))
}

/// Whether every thread of a `parallel` loop can have the parameter at once.
pub(crate) const fn can_be_shared(need: &Need) -> bool {
    match need {
        // The hops of a row are checked as parts of their own.
        Need::Row(_) | Need::Deferred | Need::Refused(_) => true,
        Need::Query(term) => !term.writes(),
        Need::Resource(_, mode) | Need::World(mode) => !mode.writes(),
        Need::Commands | Need::Private | Need::Cursor | Need::MainThread => false,
        Need::Each(_) | Need::Fields(_) => {
            const_for!(part in need.parts() => {
                if !can_be_shared(part) {
                    return false;
                }
            });
            true
        }
    }
}

/// A type that `writer` borrows mutably and that `other` can reach at the same time.
const fn written_while_borrowed(writer: &Need, other: &Need, rows: &Term<'_>) -> Option<&'static Key> {
    match (writer, other) {
        (Need::Resource(written, Mode::Write), Need::World(_)) => return Some(&written.key),
        (Need::Resource(written, Mode::Write), Need::Resource(used, _)) if written.key.certainly_is(&used.key) => {
            return Some(&written.key);
        }
        (Need::Row(written) | Need::Query(written), Need::World(_)) => return find_written(written, WriteFilter::Any),
        (Need::Row(written), Need::Row(used)) => {
            return find_written(written, WriteFilter::UsedBy(used, Use::Borrow, 1));
        }
        (Need::Row(written) | Need::Query(written), Need::Row(used) | Need::Query(used)) => {
            if let Some(key) = find_written(written, WriteFilter::UsedBy(used, Use::Anywhere, 1)) {
                return Some(key);
            }
            // A row is visited only if all the system's row parameters and its filter match.
            let both = [*entities_reached(writer, rows), *entities_reached(other, rows)];
            let mut found = find_written(written, WriteFilter::UsedBy(used, Use::OnOwnRows, 1));
            // A loop reads its own entity's links before the function is called, but a query reads them at any time.
            if found.is_none() && matches!(other, Need::Query(_)) {
                found = find_written(written, WriteFilter::UsedBy(used, Use::AsLink, 1));
            }
            if let Some(key) = found
                && contradiction(&Term::All(&both), Generics::MayBeSame).is_none()
            {
                return Some(key);
            }
        }
        _ => {}
    }
    None
}

/// The term that an entity must match for this parameter to borrow from it.
const fn entities_reached<'a>(need: &'a Need, rows: &'a Term<'a>) -> &'a Term<'a> {
    match need {
        Need::Query(term) => term,
        _ => rows,
    }
}

/// Ends `message` with the two components that contradict each other. `open` and `close` are the user's syntax for
/// ruling a component out, such as `Without<` and `>`.
const fn explain(mut message: Message, open: &str, close: &str, found: Contradiction) -> Message {
    let Contradiction { lacks, asked, excluded_by, .. } = found;
    match excluded_by {
        Some(owner) => message.push(&[owner.name, "` excludes `", lacks.name, "`"]),
        None => message.push(&[open, lacks.name, close, "` contradicts `", asked.name, "`"]),
    }
    if asked.hash != lacks.hash {
        match excluded_by {
            Some(_) => message.push(&[", which `", asked.name, "` requires"]),
            None => message.push(&[", which requires `", lacks.name, "`"]),
        }
    }
    message
}

/// Checks that the family `name` can have a member. The finding's position is always 0.
pub const fn check_family(name: &str, term: &Term<'_>) -> Finding {
    let Some(found) = contradiction(term, Generics::MayDiffer) else { return Finding(None) };
    let message = Message::new(&["family `", name, "` can never match: `"]);
    Finding(Some((0, explain(message, "none(", ")", found))))
}
