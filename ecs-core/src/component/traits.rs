//! Which components implement a trait, as `#[component(implements(..))]` has registered.
#![allow(unsafe_code)]

use std::any::{Any, TypeId};
use std::ptr::NonNull;

use super::info::{Component, ComponentInfo};
use crate::util::type_cache::TypeCache;

/// Makes the trait object `T` of a `C`. The derive implements it, for every type with the trait, on a type of its own.
pub trait Coerce<C, T: ?Sized> {
    /// The value as the trait object.
    fn shared(value: &C) -> &T;
    /// The same, mutably.
    fn mutable(value: &mut C) -> &mut T;
}

/// What the derive leaves to be found, for one component and one trait.
pub struct Implementation {
    object: fn() -> TypeId,
    component: fn() -> &'static ComponentInfo,
    /// Pushes onto a `Vec<Casts<T>>`.
    push_casts: fn(&mut dyn Any),
}

inventory::collect!(Implementation);

impl Implementation {
    /// That `C` implements `T`.
    pub const fn of<C: Component, T: ?Sized + 'static, Way: Coerce<C, T>>() -> Self {
        Self {
            object: TypeId::of::<T>,
            component: ComponentInfo::of::<C>,
            push_casts: |casts| {
                let casts: &mut Vec<Casts<T>> = casts.downcast_mut().expect("it is listed under this trait");
                casts.push(Casts { shared: shared::<C, T, Way>, mutable: mutable::<C, T, Way> });
            },
        }
    }
}

/// Turn the start of one component's column, and a row, into a trait object.
pub struct Casts<T: ?Sized> {
    pub(crate) shared: unsafe fn(NonNull<u8>, usize) -> NonNull<T>,
    pub(crate) mutable: unsafe fn(NonNull<u8>, usize) -> NonNull<T>,
}

/// # Safety
/// The row of the column has a `C`, which the caller may read. The result is valid for as long as that holds.
unsafe fn shared<C, T: ?Sized, Way: Coerce<C, T>>(column: NonNull<u8>, row: usize) -> NonNull<T> {
    // SAFETY: the row has a `C`, which may be read.
    NonNull::from(Way::shared(unsafe { column.cast::<C>().add(row).as_ref() }))
}

/// # Safety
/// The row of the column has a `C`, which is the caller's alone. The result is valid for as long as that holds.
unsafe fn mutable<C, T: ?Sized, Way: Coerce<C, T>>(column: NonNull<u8>, row: usize) -> NonNull<T> {
    // SAFETY: the row has a `C`, which nothing else borrows.
    NonNull::from(Way::mutable(unsafe { column.cast::<C>().add(row).as_mut() }))
}

/// All the components that implement one trait, each once, in order of name.
pub struct Implementors {
    components: Vec<&'static ComponentInfo>,
    /// A `Vec<Casts<T>>`, in the same order.
    casts: Box<dyn Any + Send + Sync>,
}

impl Implementors {
    pub(crate) fn of<T: ?Sized + 'static>() -> &'static Self {
        static ALL: TypeCache<Implementors> = TypeCache::new();
        ALL.get(TypeId::of::<T>(), |_| {
            let all = inventory::iter::<Implementation>().filter(|found| (found.object)() == TypeId::of::<T>());
            let mut all: Vec<_> = all.map(|found| ((found.component)(), found.push_casts)).collect();
            all.sort_by(|(a, _), (b, _)| a.name().cmp(b.name()).then_with(|| a.stable_order(b)));
            all.dedup_by_key(|(component, _)| component.id());
            let mut casts = Vec::<Casts<T>>::new();
            all.iter().for_each(|(_, push_casts)| push_casts(&mut casts));
            Self { components: all.into_iter().map(|(component, _)| component).collect(), casts: Box::new(casts) }
        })
    }

    /// Each with its place in [`casts`](Self::casts). A writer passes over the immutable ones.
    pub(crate) fn reached(&self, writes: bool) -> impl Iterator<Item = (usize, &'static ComponentInfo)> {
        self.components.iter().copied().enumerate().filter(move |(_, info)| !(writes && info.declaration.immutable))
    }

    #[inline]
    pub(crate) fn casts<T: ?Sized + 'static>(&self) -> &[Casts<T>] {
        self.casts.downcast_ref::<Vec<Casts<T>>>().expect("these are the implementors of `T`")
    }
}
