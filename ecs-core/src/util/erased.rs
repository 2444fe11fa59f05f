//! Values whose type only some of the code that handles them knows.
#![allow(unsafe_code)]
#![cfg_attr(
    not(feature = "serde"),
    expect(dead_code, reason = "only what is read from a file is moved out of `ErasedVec`")
)]

use std::any::{Any, TypeId};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::slice;

use super::cpu::prefetch_ahead;

/// A `&'a [T]` that has forgotten its `T`.
#[derive(Clone, Copy)]
pub struct ErasedSlice<'a> {
    start: *const u8,
    len: usize,
    stride: usize,
    kind: TypeId,
    borrow: PhantomData<&'a ()>,
}

impl<'a> ErasedSlice<'a> {
    pub(crate) fn of<T: 'static>(values: &'a [T]) -> Self {
        // SAFETY: all four come from the slice.
        unsafe { Self::from_parts(values.as_ptr().cast(), values.len(), size_of::<T>(), TypeId::of::<T>()) }
    }

    pub(crate) fn one<T: 'static>(value: &'a T) -> Self {
        Self::of(slice::from_ref(value))
    }

    /// # Safety
    /// `start` leads to `len` values of the type `kind`, whose size is `stride`, that may be read for `'a`.
    pub(crate) unsafe fn from_parts(start: *const u8, len: usize, stride: usize, kind: TypeId) -> Self {
        Self { start, len, stride, kind, borrow: PhantomData }
    }

    pub(crate) fn len(self) -> usize {
        self.len
    }

    pub(crate) fn stride(self) -> usize {
        self.stride
    }

    pub(crate) fn kind(self) -> TypeId {
        self.kind
    }

    pub(crate) fn start(self) -> *const u8 {
        self.start
    }

    /// The one value at `index`.
    pub(crate) fn row(self, index: usize) -> Self {
        assert!(index < self.len);
        Self { start: self.start.wrapping_add(index * self.stride), len: 1, ..self }
    }

    /// # Panics
    /// If the values are of another type.
    #[inline]
    pub(crate) fn typed<T: 'static>(self) -> &'a [T] {
        assert!(self.kind == TypeId::of::<T>());
        // SAFETY: the contract of `from_parts`, and the type is the one that it names.
        unsafe { slice::from_raw_parts(self.start.cast(), self.len) }
    }
}

trait AnyVec: Any + Send + Sync {
    fn slice(&self) -> ErasedSlice<'_>;
    fn clear(&mut self);
    fn forget(&mut self);
}

impl<T: Send + Sync + 'static> AnyVec for Vec<T> {
    fn slice(&self) -> ErasedSlice<'_> {
        ErasedSlice::of(self)
    }

    fn clear(&mut self) {
        Vec::clear(self);
    }

    fn forget(&mut self) {
        self.drain(..).for_each(std::mem::forget);
    }
}

/// A `Vec<T>` that has forgotten its `T`, or has yet to get one.
#[derive(Default)]
pub struct ErasedVec(Option<Box<dyn AnyVec>>);

impl ErasedVec {
    /// The vector. ErasedVec of another type are dropped first.
    pub(crate) fn typed<T: Send + Sync + 'static>(&mut self) -> &mut Vec<T> {
        self.0.take_if(|values| values.slice().kind != TypeId::of::<T>());
        let values: &mut dyn Any = &mut **self.0.get_or_insert_with(|| Box::new(Vec::<T>::new()));
        values.downcast_mut().expect("the type was checked above")
    }

    pub(crate) fn slice(&self) -> ErasedSlice<'_> {
        self.0.as_ref().map_or(ErasedSlice::of::<()>(&[]), |values| values.slice())
    }

    /// Drops the values, and keeps the buffer.
    pub(crate) fn clear(&mut self) {
        self.0.iter_mut().for_each(|values| values.clear());
    }

    /// Empties it without dropping the values, for a caller that has moved them.
    pub(crate) fn forget(&mut self) {
        self.0.iter_mut().for_each(|values| values.forget());
    }
}

/// Adds clones of the slice's values.
pub type CloneToVec = fn(ErasedSlice<'_>, &mut ErasedVec);

pub(crate) fn clone_to_vec<T: Clone + Send + Sync + 'static>(source: ErasedSlice<'_>, values: &mut ErasedVec) {
    values.typed::<T>().extend_from_slice(source.typed());
}

/// Clones values of one type into raw memory.
#[derive(Clone, Copy)]
pub struct Cloner(unsafe fn(ErasedSlice<'_>, *mut u8, usize));

impl Cloner {
    pub(crate) const fn of<T: Clone + 'static>() -> Self {
        Self(|source, place, count| {
            // SAFETY: the contract of `write`.
            clone_each::<T>(source.typed(), unsafe { slice::from_raw_parts_mut(place.cast(), count) });
        })
    }

    /// Writes `count` values: a clone of each in `source`, or that many of its only one. If a clone
    /// panics, those before it are dropped.
    ///
    /// # Safety
    /// `place` is aligned and writable for `count` values of the source's type, and nothing borrows it.
    pub(crate) unsafe fn write(self, source: ErasedSlice<'_>, place: *mut u8, count: usize) {
        assert!(source.len == count || source.len == 1);
        // SAFETY: the same contract.
        unsafe { self.0(source, place, count) };
    }
}

/// A function of its own, so that the optimiser knows that the two slices are apart.
#[inline(never)]
fn clone_each<T: Clone>(source: &[T], places: &mut [MaybeUninit<T>]) {
    struct Written<'a, T>(&'a mut [MaybeUninit<T>], usize);

    impl<T> Drop for Written<'_, T> {
        fn drop(&mut self) {
            // SAFETY: that many have been written, and the caller counts none of them after a panic.
            unsafe { self.0[..self.1].assume_init_drop() };
        }
    }

    let [only] = source else {
        places.write_clone_of_slice(source);
        return;
    };
    let mut written = Written(places, 0);
    // In blocks of a few cache lines, since a prefetch for each value would keep the loop from vectorising.
    for block in written.0.chunks_mut((256 / size_of::<T>().max(1)).max(1)) {
        (0..size_of_val(block)).step_by(64).for_each(|line| prefetch_ahead(block.as_ptr().wrapping_byte_add(line)));
        for place in block {
            place.write(only.clone());
            written.1 += 1;
        }
    }
    std::mem::forget(written);
}

/// Drops the value at the pointer, which must be a valid one of the function's type.
pub(crate) type DropFn = unsafe fn(*mut u8);

/// `None` if dropping a `T` does nothing.
pub(crate) fn drop_fn<T>() -> Option<DropFn> {
    // SAFETY: the caller of a `DropFn` passes a valid `T`.
    std::mem::needs_drop::<T>().then_some(|value| unsafe { value.cast::<T>().drop_in_place() })
}

/// Makes values of one type in raw memory.
pub(crate) struct Constructor(Box<dyn Fn(*mut u8) + Send + Sync>);

impl Constructor {
    pub(crate) fn of<T: 'static>(make: fn() -> T) -> Self {
        // SAFETY: only `write` calls the closure, and its caller supplies a place for a `T`.
        Self(Box::new(move |place| unsafe { place.cast::<T>().write(make()) }))
    }

    /// Runs the user's function. If that panics, nothing is written.
    ///
    /// # Safety
    /// `place` is aligned and writable for the constructor's type.
    pub(crate) unsafe fn write(&self, place: *mut u8) {
        self.0(place);
    }
}

/// A `&'a mut T` that has forgotten its `T`.
pub struct ErasedMut<'a> {
    value: *mut u8,
    kind: TypeId,
    borrow: PhantomData<&'a mut ()>,
}

impl<'a> ErasedMut<'a> {
    /// # Safety
    /// `value` leads to a value of the type `kind`, which nothing else borrows for `'a`.
    #[inline]
    pub(crate) unsafe fn from_parts(value: *mut u8, kind: TypeId) -> Self {
        Self { value, kind, borrow: PhantomData }
    }

    /// # Panics
    /// If the value is of another type.
    #[inline]

    pub(crate) fn typed<T: 'static>(self) -> &'a mut T {
        assert!(self.kind == TypeId::of::<T>());
        // SAFETY: `from_parts` was given sole access to a value of the type `kind`, which is `T`.
        unsafe { &mut *self.value.cast() }
    }
}
