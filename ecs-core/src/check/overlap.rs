//! Answers two questions about query terms in constant evaluation: what a term writes, and whether any entity can match
//! it.
//!
//! Two queries are disjoint if no entity can match both, so the second question also tells whether their borrows can
//! overlap. It is answered by a search that tries each branch of each `Or`, and that knows the components'
//! `#[required]` and `#[excludes]`.

use super::term::{Mode, NamedComponent, Term};
use crate::component::type_set::key::{Key, KeySet};
use crate::util::const_for::const_for;

/// How a term can use a component.
#[derive(Clone, Copy)]
pub(crate) enum Use {
    /// Borrows it.
    Borrow,
    /// Borrows it, or reads its stamps, on the entities that match.
    OnOwnRows,
    /// Reads a link in it, on the entities that match.
    AsLink,
    /// Reads it on any entity.
    Anywhere,
}

/// How many times `term` uses `key` in this way.
const fn uses(term: &Term<'_>, key: &Key, how: Use) -> usize {
    match term {
        Term::Borrow(named, _) if matches!(how, Use::Borrow | Use::OnOwnRows) => named.key.certainly_is(key) as usize,
        Term::Since(named, _) if matches!(how, Use::OnOwnRows) => named.key.certainly_is(key) as usize,
        Term::Follow(hop) if matches!(how, Use::AsLink) => hop.link.holder.key.certainly_is(key) as usize,
        Term::Consult(named) if matches!(how, Use::Anywhere) => named.key.certainly_is(key) as usize,
        Term::Optional(inner) | Term::EvenDisabled(inner) => uses(inner, key, how),
        Term::All(terms) | Term::Any(terms) => {
            let mut count = 0;
            const_for!(term in terms => { count += uses(term, key, how) });
            count
        }
        _ => 0,
    }
}

/// Which of a term's mutable borrows to look for.
#[derive(Clone, Copy)]
pub(crate) enum WriteFilter<'a> {
    Any,
    /// One of an `immutable` component.
    Immutable,
    /// One of a component that the given term uses in the given way, at least the given number of times.
    UsedBy(&'a Term<'a>, Use, usize),
}

/// The first component that `term` borrows mutably and that passes `wanted`.
pub(crate) const fn find_written(term: &Term<'_>, wanted: WriteFilter<'_>) -> Option<&'static Key> {
    match term {
        Term::Borrow(named, Mode::Write) => {
            let found = match wanted {
                WriteFilter::Any => true,
                WriteFilter::Immutable => named.key.immutable,
                WriteFilter::UsedBy(other, how, times) => uses(other, &named.key, how) >= times,
            };
            if found { Some(&named.key) } else { None }
        }
        Term::Optional(inner) | Term::EvenDisabled(inner) => find_written(inner, wanted),
        Term::All(terms) | Term::Any(terms) => {
            const_for!(term in terms => {
                if let Some(key) = find_written(term, wanted) {
                    return Some(key);
                }
            });
            None
        }
        _ => None,
    }
}

/// Why no entity can match: one term rules a component out, and another asks for it.
#[derive(Clone, Copy)]
pub(crate) struct Contradiction {
    /// The component that is ruled out.
    pub(crate) lacks: &'static Key,
    /// Whether it is ruled out by a `Disabled`, and so only in its enabled form.
    pub(crate) only_disabled: bool,
    /// The component whose `#[excludes]` rules it out, unless a `Without` or a `Disabled` does.
    pub(crate) excluded_by: Option<&'static Key>,
    /// The component that is asked for, which is `lacks` or requires it.
    pub(crate) asked: &'static Key,
}

/// Whether two instances of one generic type are taken to be the same type.
#[derive(Clone, Copy)]
pub(crate) enum Generics {
    MayBeSame,
    MayDiffer,
}

/// The terms that are taken to hold: the whole term, and the branches chosen so far. It is a linked list on the stack,
/// since constant evaluation cannot allocate.
struct Assumed<'a> {
    term: &'a Term<'a>,
    earlier: Option<&'a Assumed<'a>>,
}

/// A reason why no entity matches `term`, if there is one for every choice among its `Or`s.
pub(crate) const fn contradiction(term: &Term<'_>, generics: Generics) -> Option<Contradiction> {
    refute(&Assumed { term, earlier: None }, 0, generics)
}

/// Looks for a contradiction among the terms outside any `Or`. If there is none, it tries each branch of the next `Or`,
/// and all of them must lead to one. The first `chosen` of the `Or`s already have a branch in `assumed`.
const fn refute(assumed: &Assumed<'_>, chosen: usize, generics: Generics) -> Option<Contradiction> {
    let mut link = Some(assumed);
    while let Some(Assumed { term, earlier }) = link {
        if let Some(found) = denied(term, assumed, generics) {
            return Some(found);
        }
        link = *earlier;
    }
    let mut skip = chosen;
    let Some(branches) = next_choice(assumed, &mut skip) else { return None };
    let mut reason = None;
    const_for!(term in branches => {
        reason = refute(&Assumed { term, earlier: Some(assumed) }, chosen + 1, generics);
        if reason.is_none() {
            return None;
        }
    });
    reason
}

/// A `Without`, a `Disabled` or an exclusion in `term` whose component something in `assumed` asks for.
const fn denied(term: &Term<'_>, assumed: &Assumed<'_>, generics: Generics) -> Option<Contradiction> {
    match term {
        Term::Without(named) | Term::Disabled(named) => {
            let only_disabled = matches!(term, Term::Disabled(_));
            if let Some(asked) = any_asks_for(assumed, &named.key, only_disabled, generics) {
                return Some(Contradiction { lacks: &named.key, only_disabled, excluded_by: None, asked });
            }
        }
        Term::Borrow(named, _) | Term::With(named) | Term::Since(named, _) => {
            return excluded(&named.key, &named.excluded, assumed, generics);
        }
        Term::Follow(hop) => return denied(&Term::With(hop.link.holder), assumed, generics),
        Term::EvenDisabled(inner) => return denied(inner, assumed, generics),
        Term::All(terms) => const_for!(term in terms => {
            if let Some(found) = denied(term, assumed, generics) {
                return Some(found);
            }
        }),
        _ => {}
    }
    None
}

/// One of the components in `set`, which `owner` excludes, that something in `assumed` asks for.
const fn excluded(
    owner: &'static Key,
    set: &KeySet,
    assumed: &Assumed<'_>,
    generics: Generics,
) -> Option<Contradiction> {
    match set {
        KeySet::Empty => None,
        KeySet::One(lacks) => match any_asks_for(assumed, lacks, false, generics) {
            Some(asked) => Some(Contradiction { lacks, only_disabled: false, excluded_by: Some(owner), asked }),
            None => None,
        },
        KeySet::Both(first, second) => match excluded(owner, first, assumed, generics) {
            None => excluded(owner, second, assumed, generics),
            found => found,
        },
    }
}

const fn contains(set: &KeySet, key: &Key, generics: Generics) -> bool {
    match set {
        KeySet::Empty => false,
        KeySet::One(own) => own.hash == key.hash && (!key.generic || matches!(generics, Generics::MayBeSame)),
        KeySet::Both(first, second) => contains(first, key, generics) || contains(second, key, generics),
    }
}

/// [`asks_for`], over all the terms in `assumed`.
const fn any_asks_for(assumed: &Assumed<'_>, key: &Key, enabled: bool, generics: Generics) -> Option<&'static Key> {
    let mut link = Some(assumed);
    while let Some(Assumed { term, earlier }) = link {
        if let Some(asked) = asks_for(term, key, enabled, generics) {
            return Some(asked);
        }
        link = *earlier;
    }
    None
}

/// The component in `term` that makes an entity have `key`, or with `enabled`, have it enabled.
const fn asks_for(term: &Term<'_>, key: &Key, enabled: bool, generics: Generics) -> Option<&'static Key> {
    match term {
        Term::Follow(hop) => return asks_for(&Term::With(hop.link.holder), key, enabled, generics),
        Term::Disabled(_) | Term::EvenDisabled(_) if enabled => {}
        Term::EvenDisabled(inner) => return asks_for(inner, key, enabled, generics),
        Term::Borrow(named, _) | Term::With(named) | Term::Since(named, _) | Term::Disabled(named) => {
            // A requirement is satisfied by a disabled component too.
            let brings = if enabled { &KeySet::One(&named.key) } else { &named.implied };
            if contains(brings, key, generics) {
                return Some(&named.key);
            }
        }
        Term::All(terms) => const_for!(term in terms => {
            if let Some(found) = asks_for(term, key, enabled, generics) {
                return Some(found);
            }
        }),
        _ => {}
    }
    None
}

/// A component that `term` borrows outside any `Option`, and that `owner` does not require.
pub(crate) const fn find_unrequired(term: &Term<'_>, owner: &NamedComponent) -> Option<&'static Key> {
    match term {
        Term::Follow(hop) => return find_unrequired(&Term::Borrow(hop.link.holder, Mode::Read), owner),
        Term::Borrow(named, _) if !contains(&owner.implied, &named.key, Generics::MayBeSame) => {
            return Some(&named.key);
        }
        Term::EvenDisabled(inner) => return find_unrequired(inner, owner),
        Term::All(terms) => const_for!(term in terms => {
            if let Some(key) = find_unrequired(term, owner) {
                return Some(key);
            }
        }),
        _ => {}
    }
    None
}

/// The branches of the `Or` that follows `skip` others, counting from the oldest assumption.
const fn next_choice<'a>(assumed: &Assumed<'a>, skip: &mut usize) -> Option<&'a [Term<'a>]> {
    if let Some(earlier) = assumed.earlier
        && let Some(branches) = next_choice(earlier, skip)
    {
        return Some(branches);
    }
    choice_in(assumed.term, skip)
}

/// [`next_choice`] within one term. Each `Or` that it passes is subtracted from `skip`.
const fn choice_in<'a>(term: &Term<'a>, skip: &mut usize) -> Option<&'a [Term<'a>]> {
    match term {
        Term::Any(branches) if *skip == 0 => return Some(branches),
        Term::Any(_) => *skip -= 1,
        Term::All(terms) => const_for!(term in terms => {
            if let Some(branches) = choice_in(term, skip) {
                return Some(branches);
            }
        }),
        _ => {}
    }
    None
}
