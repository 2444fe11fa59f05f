//! Sets of component types, as trees of types.
//!
//! A set is built from [`Empty`], [`One`] and [`Both`], and each operation on it is an associated type of [`Set`]. They
//! are trees rather than lists, because the solver's recursion limit counts depth and not size.

use std::marker::PhantomData;

use super::answer::{Answer, Maybe, No};
use super::key::{Key, KeySet};
use super::type_hash::TypeHash;
use super::verdict::{Clash, Lacking, Question, Repeated, Valid, Verdict};

/// A component type's identity at compile time.
///
/// Sets are bounded by this trait, and reach a component's rules through it. A bound of `Rules` would send the solver
/// round in a circle when two components require each other.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component: add `#[derive(Component)]` to it, in place of any `impl Component`",
    label = "not a component"
)]
pub trait Identified {
    /// [`NoRules`], or the type itself.
    type Rules: Rules;
    /// For the trait solver.
    type Hash: TypeHash;
    /// For constant evaluation.
    const TYPE_KEY: Key;
}

/// A component type's rules at compile time.
pub trait Rules {
    /// What `#[required]` names with no default.
    type Strict: Set;
    /// What `#[required]` names with a default.
    type Defaults: Set;
    /// What `#[excludes]` names.
    type Excludes: Set;
}

/// The rules of most components.
pub struct NoRules;

impl Rules for NoRules {
    type Strict = Empty;
    type Defaults = Empty;
    type Excludes = Empty;
}

type Strict<C> = <<C as Identified>::Rules as Rules>::Strict;
type Defaults<C> = <<C as Identified>::Rules as Rules>::Defaults;
pub(crate) type Excludes<C> = <<C as Identified>::Rules as Rules>::Excludes;

/// Binds a type to an impl's parameter, so that a public impl can name a private type.
pub trait Is {
    /// The type itself.
    type This;
}

impl<T> Is for T {
    type This = T;
}

/// No components.
pub struct Empty;
/// One component.
pub struct One<C>(PhantomData<C>);
/// The components of two sets.
pub struct Both<A, B>(PhantomData<(A, B)>);
/// Components that the compiler cannot see.
pub struct Unknown;

/// A set of component types. It may hold one twice.
pub trait Set {
    /// Whether `C` is in it.
    type Has<C: Identified>: Answer;
    /// `Seen`, plus these components and all that is reached from them along `E`. The walk stops at a component that is
    /// in `Seen` already, so cycles end.
    type Walk<E: Edges, Seen: Set>: Set;
    /// `Seen`, plus the defaults that these components bring, and the defaults of those in turn.
    type AddDefaults<Seen: Set>: Set;
    /// The first verdict that is not `Valid`, on asking `Q` of each component.
    type Ask<Q: Question>: Verdict;
    /// The first component that it holds twice.
    type Repeats: Verdict;
    /// The same set, for constant evaluation.
    const KEYS: KeySet;
}

macro_rules! leaf_without_components {
    ($Leaf:ty, $Has:ty) => {
        impl Set for $Leaf {
            type Has<C: Identified> = $Has;
            type Walk<E: Edges, Seen: Set> = Seen;
            type AddDefaults<Seen: Set> = Seen;
            type Ask<Q: Question> = Valid;
            type Repeats = Valid;
            const KEYS: KeySet = KeySet::Empty;
        }
    };
}
leaf_without_components!(Empty, No);
leaf_without_components!(Unknown, Maybe);

impl<T: Identified> Set for One<T> {
    type Has<C: Identified> = <T::Hash as TypeHash>::Equals<C::Hash>;
    type Walk<E: Edges, Seen: Set> = <Seen::Has<T> as Answer>::Visit<T, E, Seen>;
    type AddDefaults<Seen: Set> = <Defaults<T> as Set>::Walk<DefaultEdges, Seen>;
    type Ask<Q: Question> = Q::Of<T>;
    type Repeats = Valid;
    const KEYS: KeySet = KeySet::One(&T::TYPE_KEY);
}

impl<A: Set, B: Set> Set for Both<A, B> {
    type Has<C: Identified> = <A::Has<C> as Answer>::Or<B::Has<C>>;
    type Walk<E: Edges, Seen: Set> = B::Walk<E, A::Walk<E, Seen>>;
    type AddDefaults<Seen: Set> = B::AddDefaults<A::AddDefaults<Seen>>;
    type Ask<Q: Question> = <A::Ask<Q> as Verdict>::And<B::Ask<Q>>;
    type Repeats = <<A::Repeats as Verdict>::And<B::Repeats> as Verdict>::And<A::Ask<NotAgainIn<B>>>;
    const KEYS: KeySet = KeySet::Both(&A::KEYS, &B::KEYS);
}

/// Which requirements a walk follows.
pub trait Edges {
    /// `Seen`, with all that is reached from the requirements of `C`.
    type From<C: Identified, Seen: Set>: Set;
}

/// Requirements that have a default.
pub struct DefaultEdges;
/// All requirements.
pub struct AllEdges;

impl Edges for DefaultEdges {
    type From<C: Identified, Seen: Set> = <Defaults<C> as Set>::Walk<Self, Seen>;
}

impl Edges for AllEdges {
    type From<C: Identified, Seen: Set> = <Strict<C> as Set>::Walk<Self, <Defaults<C> as Set>::Walk<Self, Seen>>;
}

/// `C` and all that it requires, directly or not.
pub(crate) type Implied<C> = <AllEdges as Edges>::From<C, One<C>>;

/// What an entity has once it is spawned from `Given`.
type Spawned<Given> = <Given as Set>::AddDefaults<Given>;

/// The first thing that is wrong with spawning `Given`.
pub(crate) type SpawnVerdict<Given> =
    <<Given as Set>::Repeats as Verdict>::And<<Spawned<Given> as Set>::Ask<ContentIn<Spawned<Given>>>>;

/// Asks that a component is not also in `S`.
pub struct NotAgainIn<S>(PhantomData<S>);
/// Asks that a component's rules hold in `S`.
pub struct ContentIn<S>(PhantomData<S>);
/// Asks that a component which `By` requires is in `S`.
pub struct PresentIn<S, By>(PhantomData<(S, By)>);
/// Asks that a component which `By` excludes is not in `S`.
pub struct AbsentFrom<S, By>(PhantomData<(S, By)>);

impl<S: Set> Question for NotAgainIn<S> {
    type Of<C: Identified> = <S::Has<C> as Answer>::IfYes<Repeated<C>>;
}

impl<S: Set> Question for ContentIn<S> {
    type Of<C: Identified> =
        <<Strict<C> as Set>::Ask<PresentIn<S, C>> as Verdict>::And<<Excludes<C> as Set>::Ask<AbsentFrom<S, C>>>;
}

impl<S: Set, By> Question for PresentIn<S, By> {
    type Of<C: Identified> = <S::Has<C> as Answer>::IfNo<Lacking<By, C>>;
}

impl<S: Set, By> Question for AbsentFrom<S, By> {
    type Of<C: Identified> = <S::Has<C> as Answer>::IfYes<Clash<By, C>>;
}
