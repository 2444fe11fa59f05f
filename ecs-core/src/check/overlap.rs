//! Questions about query terms, for constant evaluation.

use super::term::{Mode, NamedComponent, Term};
use crate::component::type_set::key::{Key, KeySet};
use crate::util::const_for::const_for;

/// How a term can use a component.
#[derive(Clone, Copy)]
pub(crate) enum Use {
    Borrow,
    /// Borrows it, or reads its stamps, on the entities that match.
    OnOwnRows,
    /// Reads it on any entity.
    Anywhere,
}

/// How many times `term` uses `key` in this way.
const fn uses(term: &Term<'_>, key: &Key, how: Use) -> usize {
    match term {
        Term::Borrow(named, _) if !matches!(how, Use::Anywhere) => named.key.certainly_is(key) as usize,
        Term::Since(named, _) if matches!(how, Use::OnOwnRows) => named.key.certainly_is(key) as usize,
        Term::Consult(named) if matches!(how, Use::Anywhere) => named.key.certainly_is(key) as usize,
        Term::Optional(inner) => uses(inner, key, how),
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
pub(crate) enum Written<'a> {
    Any,
    Immutable,
    /// One that this term uses in this way, at least this many times.
    UsedBy(&'a Term<'a>, Use, usize),
}

pub(crate) const fn find_written(term: &Term<'_>, wanted: Written<'_>) -> Option<&'static Key> {
    match term {
        Term::Borrow(named, Mode::Write) => {
            let found = match wanted {
                Written::Any => true,
                Written::Immutable => named.key.immutable,
                Written::UsedBy(other, how, times) => uses(other, &named.key, how) >= times,
            };
            if found { Some(&named.key) } else { None }
        }
        Term::Optional(inner) => find_written(inner, wanted),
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

/// Why no entity can match: it must lack `lacks`, or have it disabled, but must have `asked`, which
/// is or requires that.
#[derive(Clone, Copy)]
pub(crate) struct Contradiction {
    pub(crate) lacks: &'static Key,
    pub(crate) only_disabled: bool,
    /// The component that makes it lack that, if it is not a `Without`.
    pub(crate) excluded_by: Option<&'static Key>,
    pub(crate) asked: &'static Key,
}

/// Whether two instances of one generic type are taken to be the same type.
#[derive(Clone, Copy)]
pub(crate) enum Generics {
    MayBeSame,
    MayDiffer,
}

/// The terms that are taken to hold, as a list on the stack.
struct Assumed<'a> {
    term: &'a Term<'a>,
    earlier: Option<&'a Assumed<'a>>,
}

/// A reason why no entity matches `term`, if there is one for every choice among its `Or`s.
pub(crate) const fn contradiction(term: &Term<'_>, generics: Generics) -> Option<Contradiction> {
    refute(&Assumed { term, earlier: None }, 0, generics)
}

/// Looks for a contradiction among the plain terms, and failing that, tries each branch of the next
/// `Or`. The first `chosen` of the `Or`s already have a branch in `assumed`.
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
        Term::Disabled(_) if enabled => {}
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

/// A component that `term` must borrow, and that an entity with `owner` may lack.
pub(crate) const fn find_unrequired(term: &Term<'_>, owner: &NamedComponent) -> Option<&'static Key> {
    match term {
        Term::Borrow(named, _) if !contains(&owner.implied, &named.key, Generics::MayBeSame) => {
            return Some(&named.key);
        }
        Term::All(terms) => const_for!(term in terms => {
            if let Some(key) = find_unrequired(term, owner) {
                return Some(key);
            }
        }),
        _ => {}
    }
    None
}

/// The branches of the `Or` that follows `skip` others, oldest assumption first.
const fn next_choice<'a>(assumed: &Assumed<'a>, skip: &mut usize) -> Option<&'a [Term<'a>]> {
    if let Some(earlier) = assumed.earlier
        && let Some(branches) = next_choice(earlier, skip)
    {
        return Some(branches);
    }
    choice_in(assumed.term, skip)
}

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
