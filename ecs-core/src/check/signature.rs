//! Checks a system's parameters against each other and against its options.

use super::message::{Finding, Message};
use super::overlap::{Contradiction, Generics, Use, Written, contradiction, find_unrequired, find_written};
use super::term::{Mode, Need, Term};
use crate::component::type_set::key::Key;
use crate::util::const_for::const_for;

/// The longest tuple, and so the most parameters.
const MAX_PARAMS: usize = 16;

/// A system as the compiler sees it.
pub struct Signature<'a> {
    /// The function's name.
    pub system: &'static str,
    /// Each parameter's name and need.
    pub params: &'a [(&'static str, Need)],
    /// The `filter` option.
    pub filter: Option<&'static Term<'static>>,
    /// For a method of a behaviour, that behaviour as a parameter. It must require what is injected.
    pub behaviour: Option<Need>,
    /// Whether it is an observer.
    pub observer: bool,
    /// The `parallel` option.
    pub parallel: bool,
    /// The `rate` option.
    pub rate: Option<f64>,
}

// The world words these refusals too, for the systems that the compiler cannot see into.
pub(crate) const NOT_A_LOOP: &str = "` applies to a system that runs for each entity; add a `&T`, `&mut T` or \
    `Entity` parameter, or remove the option";
pub(crate) const NOT_SHARED: &str = "` cannot be shared by the threads of a `parallel` loop; take `Res`, a \
    read-only `Query` or `Deferred` instead, or remove `parallel`";
pub(crate) const NOT_ALONE: &str = "` is `&mut World`, which must be the only parameter, but there is also `";
pub(crate) const SEPARATE: &str = "; take one of them, make them disjoint with `Without`, or put them in a `ParamSet`";
pub(crate) const NOT_FOR_OBSERVERS: &str = " is per-entity data or `&mut World`, which an observer cannot take; \
    reach the event's entity through a `Query`, and change structure through `Commands`";
pub(crate) const BAD_RATE: &str = "`rate` must be a number of runs a second, from 0.000001 to 1000000000";

pub(crate) const fn is_valid_rate(rate: f64) -> bool {
    rate >= 1e-6 && rate <= 1e9
}

impl<'a> Signature<'a> {
    /// A system with no options.
    pub const fn new(system: &'static str, params: &'a [(&'static str, Need)]) -> Self {
        Self { system, params, filter: None, behaviour: None, observer: false, parallel: false, rate: None }
    }

    /// The first mistake. The places are each parameter, then `filter` or `parallel`, then `rate`.
    pub const fn check(&self) -> Finding {
        let mut rows = [Term::ALWAYS; MAX_PARAMS + 1];
        let mut count = 0;
        const_for!((_, need) in self.params => {
            if let Need::Row(term) = need {
                rows[count] = **term;
                count += 1;
            }
        });
        let is_loop = count > 0;
        if let Some(filter) = self.filter {
            rows[count] = *filter;
            count += 1;
        }
        let rows = Term::All(rows.split_at(count).0);

        let mut index = 0;
        while index < self.params.len() {
            let (name, need) = &self.params[index];
            if let Some(text) = self.check_alone(name, need, is_loop) {
                return Finding(Some((index, text)));
            }
            const_for!((earlier_name, earlier) in self.params.split_at(index).0 => {
                if let Some(text) = self.check_pair((earlier_name, earlier), (name, need), &rows) {
                    return Finding(Some((index, text)));
                }
            });
            if let Some(filter) = self.filter
                && is_loop
                && let Some(text) = self.check_pair(("filter", &Need::Row(filter)), (name, need), &rows)
            {
                return Finding(Some((index, text)));
            }
            index += 1;
        }
        if let Some(text) = self.check_options(is_loop, &rows) {
            return Finding(Some((index, text)));
        }
        Finding(match self.rate {
            Some(rate) if !is_valid_rate(rate) => {
                Some((index + 1, Message::new(&["system `", self.system, "`: ", BAD_RATE])))
            }
            _ => None,
        })
    }

    const fn say(&self, parts: &[&str]) -> Option<Message> {
        let mut text = Message::new(&[if self.observer { "observer `" } else { "system `" }, self.system, "`: "]);
        text.push(parts);
        Some(text)
    }

    const fn check_options(&self, is_loop: bool, rows: &Term<'_>) -> Option<Message> {
        if !is_loop && (self.parallel || self.filter.is_some()) {
            return self.say(&["`", if self.parallel { "parallel" } else { "filter" }, NOT_A_LOOP]);
        }
        if self.filter.is_some() { self.check_matches("filter", rows) } else { None }
    }

    const fn check_matches(&self, name: &str, term: &Term<'_>) -> Option<Message> {
        let Some(found) = contradiction(term, Generics::MayDiffer) else { return None };
        let denial = if found.only_disabled { "Disabled<" } else { "Without<" };
        Some(explain(
            Message::new(&["system `", self.system, "`: `", name, "` can never match: `"]),
            [denial, ">"],
            found,
        ))
    }

    const fn check_alone(&self, name: &str, need: &Need, is_loop: bool) -> Option<Message> {
        if let (Some(Need::Row(Term::Borrow(owner, _))), Need::Row(term)) = (&self.behaviour, need)
            && let Some(key) = find_unrequired(term, owner)
        {
            let (owner, name) = (owner.key.name, key.name);
            let remedy = "`: add it to `#[required]`, or take it as an `Option`";
            return Some(Message::new(&["`", owner, "` does not require `", name, remedy]));
        }
        if self.observer && !suits_an_observer(need) {
            return self.say(&["`", name, "`", NOT_FOR_OBSERVERS]);
        }
        if self.parallel && is_loop && !can_be_shared(need) {
            return self.say(&["`", name, NOT_SHARED]);
        }
        match need {
            Need::Row(term) | Need::Query(term) => {
                if let Some(key) = find_written(term, Written::UsedBy(term, Use::Borrow, 2)) {
                    return self.say(&["`", name, "` borrows `", key.name, "` twice, once mutably; remove one"]);
                }
                if let Some(key) = find_written(term, Written::Immutable) {
                    let remedy = "`; replace it with `insert`, or remove `#[component(immutable)]` and the options that imply it";
                    return self.say(&["`", name, "` writes the immutable `", key.name, remedy]);
                }
                return self.check_matches(name, term);
            }
            Need::Resource(resource, Mode::Write) if resource.key.immutable => {
                return self.say(&["`", name, "` writes `", resource.key.name, "`, which is read-only; take `Res`"]);
            }
            Need::Refused(reason) => return self.say(&["`", name, "` ", reason]),
            Need::OneOf(members) => const_for!(member in members => {
                if let Some(text) = self.check_alone(name, member, is_loop) {
                    return Some(text);
                }
            }),
            _ => {}
        }
        None
    }

    const fn check_pair(&self, a: (&str, &Need), b: (&str, &Need), rows: &Term<'_>) -> Option<Message> {
        match (a.1, b.1) {
            (Need::World(Mode::Write), _) => return self.say(&["`", a.0, NOT_ALONE, b.0, "`"]),
            (_, Need::World(Mode::Write)) => return self.say(&["`", b.0, NOT_ALONE, a.0, "`"]),
            _ => {}
        }
        const_for!((writer, other) in &[(a, b), (b, a)] => {
            if let Some(key) = written_while_borrowed(writer.1, other.1, rows) {
                return self.say(&["`", writer.0, "` writes `", key.name, "` while `", other.0, "` also borrows it", SEPARATE]);
            }
        });
        None
    }
}

/// An observer runs once, in the middle of a change, so it can neither loop nor change structure.
pub(crate) const fn suits_an_observer(need: &Need) -> bool {
    !matches!(need, Need::Row(_) | Need::World(Mode::Write))
}

/// Whether every thread of a `parallel` loop can have the parameter at once.
pub(crate) const fn can_be_shared(need: &Need) -> bool {
    match need {
        Need::Row(_) | Need::Deferred | Need::Refused(_) => true,
        Need::Query(term) => find_written(term, Written::Any).is_none(),
        Need::Resource(_, mode) | Need::World(mode) => !mode.writes(),
        Need::Commands | Need::Private | Need::MainThread => false,
        Need::OneOf(members) => {
            const_for!(member in members => {
                if !can_be_shared(member) {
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
        (Need::OneOf(members), _) => const_for!(member in members => {
            if let Some(key) = written_while_borrowed(member, other, rows) {
                return Some(key);
            }
        }),
        (_, Need::OneOf(members)) => const_for!(member in members => {
            if let Some(key) = written_while_borrowed(writer, member, rows) {
                return Some(key);
            }
        }),
        (Need::Resource(written, Mode::Write), Need::World(_)) => return Some(&written.key),
        (Need::Resource(written, Mode::Write), Need::Resource(used, _)) if written.key.certainly_is(&used.key) => {
            return Some(&written.key);
        }
        (Need::Row(written) | Need::Query(written), Need::World(_)) => return find_written(written, Written::Any),
        (Need::Row(written), Need::Row(used)) => return find_written(written, Written::UsedBy(used, Use::Borrow, 1)),
        (Need::Row(written) | Need::Query(written), Need::Row(used) | Need::Query(used)) => {
            if let Some(key) = find_written(written, Written::UsedBy(used, Use::Anywhere, 1)) {
                return Some(key);
            }
            // A row is visited only if all the system's row parameters and its filter match.
            let both = [*reach(writer, rows), *reach(other, rows)];
            if let Some(key) = find_written(written, Written::UsedBy(used, Use::OnOwnRows, 1))
                && contradiction(&Term::All(&both), Generics::MayBeSame).is_none()
            {
                return Some(key);
            }
        }
        _ => {}
    }
    None
}

const fn reach<'a>(need: &'a Need, rows: &'a Term<'a>) -> &'a Term<'a> {
    match need {
        Need::Query(term) => term,
        _ => rows,
    }
}

/// Ends a message with the two that clash. The brackets are those of a term that denies a component.
const fn explain(
    mut text: Message,
    [open, close]: [&str; 2],
    Contradiction { lacks, asked, excluded_by, .. }: Contradiction,
) -> Message {
    match excluded_by {
        Some(owner) => text.push(&[owner.name, "` excludes `", lacks.name, "`"]),
        None => text.push(&[open, lacks.name, close, "` contradicts `", asked.name, "`"]),
    }
    if asked.hash != lacks.hash {
        match excluded_by {
            Some(_) => text.push(&[", which `", asked.name, "` requires"]),
            None => text.push(&[", which requires `", lacks.name, "`"]),
        }
    }
    text
}

/// Checks that the family `name` can have a member. The only place is 0.
pub const fn check_family(name: &str, term: &Term<'_>) -> Finding {
    Finding(match contradiction(term, Generics::MayDiffer) {
        Some(found) => {
            Some((0, explain(Message::new(&["family `", name, "` can never match: `"]), ["none(", ")"], found)))
        }
        None => None,
    })
}
