//! Families that are named by a type.

use std::any::{Any, TypeId, type_name};
use std::marker::PhantomData;

use super::matcher::Matcher;
use super::name::FamilyName;
use super::value_filter::ValueFilter;
use crate::check::term::{FamilyDefinition, NamedComponent, NamedFamily, Term};
use crate::component::info::{Component, ComponentInfo};
use crate::query::filter::QueryFilter;
use crate::util::names::with_arguments;
use crate::util::sealed::Sealed;
use crate::util::type_cache::TypeCache;

/// A set of entities that is named by a type. Implement it with [`#[derive(Family)]`](macro@crate::Family).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a family: add `#[derive(Family)]` to it",
    label = "not a family"
)]
pub trait Family: 'static {
    /// Its definition, which can be narrowed further for [`World::add_family`](crate::World::add_family).
    fn matcher() -> Matcher;

    #[doc(hidden)]
    const NAME_AND_MODULE: [&'static str; 2] = ["", ""];

    #[doc(hidden)]
    const DOC_COMMENT: &'static str = "";

    /// What the compiler can know of the definition.
    #[doc(hidden)]
    const TERM: Term<'static>;
}

/// A family's matcher, built once, so that what a system claims is what its family reads.
pub(crate) struct FamilyType {
    pub(crate) id: TypeId,
    pub(crate) name: FamilyName,
    pub(crate) matcher: Matcher,
    pub(crate) module: &'static str,
    pub(crate) doc: &'static str,
}

static ALL: TypeCache<FamilyType> = TypeCache::new();

/// What the derive leaves for the registry to find, if the family has a doc comment.
pub struct DocumentedFamily(fn() -> &'static FamilyType);

inventory::collect!(DocumentedFamily);

impl DocumentedFamily {
    /// That of `F`.
    pub const fn of<F: Family>() -> Self {
        Self(FamilyType::of::<F>)
    }
}

impl FamilyType {
    pub(crate) fn of<F: Family>() -> &'static Self {
        // Built outside the cache, because one family's matcher may start from another's.
        ALL.find(TypeId::of::<F>()).unwrap_or_else(|| {
            let matcher = F::matcher();
            let [name, module] = F::NAME_AND_MODULE;
            let name = FamilyName::derived(with_arguments(name, type_name::<F>()), module);
            ALL.get(TypeId::of::<F>(), |_| Self { id: TypeId::of::<F>(), name, matcher, module, doc: F::DOC_COMMENT })
        })
    }

    /// Those that have a doc comment or have been used, in no order.
    pub(crate) fn known() -> impl Iterator<Item = &'static Self> {
        for DocumentedFamily(describe) in inventory::iter::<DocumentedFamily>() {
            describe();
        }
        ALL.values()
    }

    /// The term that an entity is in `F`.
    pub(crate) const fn term<F: Family>() -> &'static Term<'static> {
        const { &Term::All(&[F::TERM, Term::Member(NamedFamily(|| Self::of::<F>()))]) }
    }

    /// The family of a [`Term::Member`].
    pub(crate) fn named_by(NamedFamily(member): NamedFamily) -> &'static Self {
        (member() as &dyn Any).downcast_ref().expect("only `FamilyType::term` makes this term")
    }
}

/// A component that a derived family names.
pub struct Part(&'static NamedComponent);

impl Part {
    /// Names `T`.
    pub const fn of<T: Component>() -> Self {
        Self(NamedComponent::of::<T>())
    }

    /// That an entity has it.
    pub const fn with(self) -> Term<'static> {
        Term::With(self.0)
    }

    /// That an entity lacks it.
    pub const fn without(self) -> Term<'static> {
        Term::Without(self.0)
    }
}

/// A matcher with these lists.
pub fn with_parts(all: &[Part], any: &[Part], none: &[Part]) -> Matcher {
    let [all, any, none] = [all, any, none].map(|parts| parts.iter().map(|part| (part.0.info)()).collect());
    Matcher::listing(all, any, none)
}

/// A filter of a derived family. Only `new` has a bound, so that a bad one gives one error.
pub struct Filter<F> {
    filter: F,
    term: Term<'static>,
    add: fn(Matcher, F) -> Matcher,
}

impl<F> Filter<F> {
    /// Checks `filter`.
    pub const fn new<Params>(filter: F) -> Self
    where
        F: ValueFilter<Params>,
    {
        Self { filter, term: F::TERM, add: Matcher::filter }
    }

    /// What the compiler can know of it.
    pub const fn term(self) -> Term<'static> {
        let term = self.term;
        std::mem::forget(self);
        term
    }

    /// `matcher`, with this filter.
    pub fn add_to(self, matcher: Matcher) -> Matcher {
        (self.add)(matcher, self.filter)
    }
}

/// Matches the members of a family, as they are when the iteration starts.
pub struct In<F>(PhantomData<fn(F) -> F>);

impl<F> Sealed for In<F> {}

impl<F: Family> QueryFilter for In<F> {
    const TERM: Term<'static> = *FamilyType::term::<F>();
    type And<G: QueryFilter> = (Self, G);
}

impl FamilyDefinition for FamilyType {
    fn reads(&self) -> &[&'static ComponentInfo] {
        &self.matcher.reads
    }
}
