//! The functions that a matcher asks about an entity's values.

use crate::check::term::{NamedComponent, Term};
use crate::component::info::Component;
use crate::entity::id::Entity;
use crate::entity::location::Location;
use crate::storage::store::Storage;
use crate::util::tuples::for_each_tuple;

/// A parameter of a value filter. No other crate can name this trait.
pub trait FilterParam {
    /// The component that it reads, and whether the entity must have it.
    const READS: Option<(&'static NamedComponent, bool)>;
    /// The same, for the compiler's checks.
    const TERM: Term<'static>;
    /// The parameter, with the lifetime of one call.
    type Item<'a>;
    /// `None` if the entity lacks what it must have.
    fn get(storage: &Storage, entity: Entity, at: Location) -> Option<Self::Item<'_>>;
}

impl<T: Component> FilterParam for &T {
    const READS: Option<(&'static NamedComponent, bool)> = Some((NamedComponent::of::<T>(), true));
    const TERM: Term<'static> =
        Term::All(&[Term::With(NamedComponent::of::<T>()), Term::Consult(NamedComponent::of::<T>())]);
    type Item<'a> = &'a T;

    #[inline]
    fn get(storage: &Storage, _: Entity, at: Location) -> Option<&T> {
        storage.get_enabled(at)
    }
}

impl<T: Component> FilterParam for Option<&T> {
    const READS: Option<(&'static NamedComponent, bool)> = Some((NamedComponent::of::<T>(), false));
    const TERM: Term<'static> = Term::Consult(NamedComponent::of::<T>());
    type Item<'a> = Option<&'a T>;

    #[inline]
    fn get(storage: &Storage, _: Entity, at: Location) -> Option<Option<&T>> {
        Some(storage.get_enabled(at))
    }
}

impl FilterParam for Entity {
    const READS: Option<(&'static NamedComponent, bool)> = None;
    const TERM: Term<'static> = Term::ALWAYS;
    type Item<'a> = Entity;

    #[inline]
    fn get(_: &Storage, entity: Entity, _: Location) -> Option<Entity> {
        Some(entity)
    }
}

mod sealed {
    pub trait Filter<Params> {}
}

/// A function for [`Matcher::filter`](crate::Matcher::filter): it takes `&T`, `Option<&T>` and
/// [`Entity`] parameters, and returns `bool`.
#[diagnostic::on_unimplemented(
    message = "a family's filter takes `&T`, `Option<&T>` or `Entity` parameters, with their types written out, and returns `bool`",
    label = "not such a function",
    note = "each `T` needs `#[derive(Component)]`"
)]
pub trait ValueFilter<Params>: sealed::Filter<Params> + Send + Sync + 'static {
    #[doc(hidden)]
    const READS: &'static [Option<(&'static NamedComponent, bool)>];
    #[doc(hidden)]
    const TERM: Term<'static>;
    #[doc(hidden)]
    fn passes(&self, storage: &Storage, entity: Entity, at: Location) -> bool;
}

macro_rules! value_filter {
    () => {};
    ($($T:ident $t:ident),+) => {
        impl<Call: Fn($($T),+) -> bool, $($T: FilterParam),+> sealed::Filter<($($T,)+)> for Call {}

        // The first `Fn` bound finds the parameters' types, and the second is the one that is used.
        #[diagnostic::do_not_recommend]
        impl<Call, $($T: FilterParam),+> ValueFilter<($($T,)+)> for Call
        where
            Call: Fn($($T),+) -> bool + for<'a> Fn($($T::Item<'a>),+) -> bool + Send + Sync + 'static,
        {
            const READS: &'static [Option<(&'static NamedComponent, bool)>] = &[$($T::READS),+];
            const TERM: Term<'static> = Term::All(&[$($T::TERM),+]);

            #[inline]
            fn passes(&self, storage: &Storage, entity: Entity, at: Location) -> bool {
                #[allow(clippy::too_many_arguments)]
                fn call<$($T),+>(function: impl Fn($($T),+) -> bool, $($t: $T),+) -> bool {
                    function($($t),+)
                }
                $(let Some($t) = $T::get(storage, entity, at) else { return false };)+
                call(self, $($t),+)
            }
        }
    };
}
for_each_tuple!(value_filter);
