//! Questions about query terms, for constant evaluation.

use super::const_for;
use super::term::{Key, Mode, Term};

/// How many times `term` borrows `key` in a way that clashes with `mode`.
const fn clashes(term: &Term<'_>, key: &Key, mode: Mode) -> usize {
    match term {
        Term::Borrow(named, own) => (named.key.certainly_is(key) && own.clashes_with(mode)) as usize,
        Term::Optional(inner) => clashes(inner, key, mode),
        Term::All(terms) | Term::Any(terms) => {
            let mut count = 0;
            const_for!(term in terms => { count += clashes(term, key, mode) });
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
    /// One that this term borrows at least this many times.
    BorrowedBy(&'a Term<'a>, usize),
}

pub(crate) const fn find_written(term: &Term<'_>, wanted: Written<'_>) -> Option<&'static Key> {
    match term {
        Term::Borrow(named, Mode::Write) => {
            let found = match wanted {
                Written::Any => true,
                Written::Immutable => named.key.immutable,
                Written::BorrowedBy(other, times) => clashes(other, &named.key, Mode::Write) >= times,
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

/// Why no entity can match: it must lack `lacks` but have `asked`, which is or requires that.
#[derive(Clone, Copy)]
pub(crate) struct Contradiction {
    pub(crate) lacks: &'static Key,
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

/// A `Without` in `term` whose component something in `assumed` asks for.
const fn denied(term: &Term<'_>, assumed: &Assumed<'_>, generics: Generics) -> Option<Contradiction> {
    match term {
        Term::Without(named) => {
            let mut link = Some(assumed);
            while let Some(Assumed { term, earlier }) = link {
                if let Some(asked) = asks_for(term, &named.key, generics) {
                    return Some(Contradiction { lacks: &named.key, asked });
                }
                link = *earlier;
            }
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

/// The component in `term` that makes an entity have `key`.
const fn asks_for(term: &Term<'_>, key: &Key, generics: Generics) -> Option<&'static Key> {
    match term {
        Term::Implied(own) if own.hash == key.hash && (!key.generic || matches!(generics, Generics::MayBeSame)) => {
            return Some(own);
        }
        Term::Borrow(named, _) | Term::With(named) if asks_for(&named.implied, key, generics).is_some() => {
            return Some(&named.key);
        }
        Term::All(terms) => const_for!(term in terms => {
            if let Some(found) = asks_for(term, key, generics) {
                return Some(found);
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
