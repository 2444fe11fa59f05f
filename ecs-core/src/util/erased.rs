//! Slices, vectors and functions whose value type is known only at run time.
//!
//! Each container records the `TypeId` of its values, and checks it before it gives them out as a `T`. So reading one
//! is safe. Making one from a raw pointer, and writing to raw memory, are `unsafe`.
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

/// A `&'a [T]` whose `T` is known only at run time.
#[derive(Clone, Copy)]
pub struct ErasedSlice<'a> {
    start: *const u8,
    len: usize,
    /// The size of one value.
    stride: usize,
    kind: TypeId,
    borrow: PhantomData<&'a ()>,
}

impl<'a> ErasedSlice<'a> {
    pub(crate) fn of<T: 'static>(values: &'a [T]) -> Self {
        // SAFETY: the pointer and the length are those of a slice of `T`s that is borrowed for `'a`, and the stride and
        // the type id are `T`'s.
        unsafe { Self::from_parts(values.as_ptr().cast(), values.len(), size_of::<T>(), TypeId::of::<T>()) }
    }

    pub(crate) fn one<T: 'static>(value: &'a T) -> Self {
        Self::of(slice::from_ref(value))
    }

    /// # Safety
    /// `start` is aligned, and points to `len` initialised values that nothing writes for `'a`. Their type has the id
    /// `kind` and the size `stride`.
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

    /// The values in `range`.
    #[cfg(feature = "serde")]
    pub(crate) fn rows(self, range: std::ops::Range<usize>) -> Self {
        assert!(range.start <= range.end && range.end <= self.len);
        Self { start: self.start.wrapping_add(range.start * self.stride), len: range.len(), ..self }
    }

    /// # Panics
    /// If the values are of another type.
    #[inline]
    pub(crate) fn typed<T: 'static>(self) -> &'a [T] {
        assert!(self.kind == TypeId::of::<T>());
        // SAFETY: `from_parts` requires `len` aligned, initialised values of the type `kind` that nothing writes for
        // `'a`, and the assertion shows that this type is `T`.
        unsafe { slice::from_raw_parts(self.start.cast(), self.len) }
    }
}

/// What [`ErasedVec`] can do with its `Vec<T>` without knowing `T`.
trait AnyVec: Any + Send + Sync {
    fn slice(&self) -> ErasedSlice<'_>;
    fn clear(&mut self);
    fn forget(&mut self);
    /// `other` is a vector of the same type.
    #[cfg(feature = "serde")]
    fn append(&mut self, other: &mut dyn Any);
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

    #[cfg(feature = "serde")]
    fn append(&mut self, other: &mut dyn Any) {
        Vec::append(self, other.downcast_mut().expect("the two are of one type"));
    }
}

/// A `Vec<T>` whose `T` is known only at run time. It has no type until the first call of `typed`.
#[derive(Default)]
pub struct ErasedVec(Option<Box<dyn AnyVec>>);

impl ErasedVec {
    /// The values as a `Vec<T>`. If it holds values of another type, those are dropped, and the vector starts empty.
    pub(crate) fn typed<T: Send + Sync + 'static>(&mut self) -> &mut Vec<T> {
        self.0.take_if(|values| values.slice().kind != TypeId::of::<T>());
        let values: &mut dyn Any = &mut **self.0.get_or_insert_with(|| Box::new(Vec::<T>::new()));
        values.downcast_mut().expect("the type was checked above")
    }

    pub(crate) fn slice(&self) -> ErasedSlice<'_> {
        self.0.as_ref().map_or(ErasedSlice::of::<()>(&[]), |values| values.slice())
    }

    /// Adds the values of `other`, which are of the same type.
    #[cfg(feature = "serde")]
    pub(crate) fn append(&mut self, other: Self) {
        match (&mut self.0, other.0) {
            (Some(own), Some(mut other)) => own.append(&mut *other),
            (own @ None, other) => *own = other,
            (Some(_), None) => {}
        }
    }

    /// Drops the values, and keeps the buffer.
    pub(crate) fn clear(&mut self) {
        if let Some(values) = &mut self.0 {
            values.clear();
        }
    }

    /// Empties it without dropping the values, for a caller that has moved them out by pointer.
    pub(crate) fn forget(&mut self) {
        if let Some(values) = &mut self.0 {
            values.forget();
        }
    }
}

/// Appends a clone of each of the slice's values to the vector.
pub type CloneToVec = fn(ErasedSlice<'_>, &mut ErasedVec);

pub(crate) fn clone_to_vec<T: Clone + Send + Sync + 'static>(source: ErasedSlice<'_>, values: &mut ErasedVec) {
    values.typed::<T>().extend_from_slice(source.typed());
}

/// Clones values of one type into raw memory.
#[derive(Clone, Copy)]
pub struct Cloner(unsafe fn(ErasedSlice<'_>, *mut u8, usize));

impl Cloner {
    pub(crate) const fn of<T: Clone + 'static>() -> Self {
        Self(|source, destination, count| {
            let source = source.typed::<T>();
            // SAFETY: only `write` calls this. It requires `destination` to be aligned, unborrowed and writable for
            // `count` values of the source's type, which `typed` has shown to be `T`. `MaybeUninit` needs no initial
            // value.
            let destination = unsafe { slice::from_raw_parts_mut(destination.cast(), count) };
            clone_each(source, destination);
        })
    }

    /// Writes `count` values: a clone of each in `source`, or, if `source` has just one, `count` clones of that. If a
    /// clone panics, those that were already written are dropped.
    ///
    /// # Safety
    /// `destination` is aligned and writable for `count` values of the source's type, and nothing borrows it.
    pub(crate) unsafe fn write(self, source: ErasedSlice<'_>, destination: *mut u8, count: usize) {
        assert!(source.len == count || source.len == 1);
        // SAFETY: the function was made by `of`. It checks the source's type itself, and needs only room for `count`
        // such values at `destination`, which this function requires too.
        unsafe { self.0(source, destination, count) };
    }
}

/// Fills `destination` with clones. It is not inlined, so that the optimiser sees two slice arguments and knows that
/// they do not overlap.
#[inline(never)]
fn clone_each<T: Clone>(source: &[T], destination: &mut [MaybeUninit<T>]) {
    /// Drops the clones that have been made so far, if a later one panics.
    struct DropGuard<'a, T> {
        values: &'a mut [MaybeUninit<T>],
        written: usize,
    }

    impl<T> Drop for DropGuard<'_, T> {
        fn drop(&mut self) {
            // SAFETY: the first `written` values are initialised. The guard is dropped only in a panic, after which the
            // caller treats all of the memory as empty, so none is dropped twice.
            unsafe { self.values[..self.written].assume_init_drop() };
        }
    }

    let [only] = source else {
        destination.write_clone_of_slice(source);
        return;
    };
    let mut guard = DropGuard { values: destination, written: 0 };
    // In blocks of a few cache lines, since a prefetch for each value would keep the loop from vectorising.
    let values_per_block = (256 / size_of::<T>().max(1)).max(1);
    for block in guard.values.chunks_mut(values_per_block) {
        (0..size_of_val(block)).step_by(64).for_each(|line| prefetch_ahead(block.as_ptr().wrapping_byte_add(line)));
        for value in block {
            value.write(only.clone());
            guard.written += 1;
        }
    }
    std::mem::forget(guard);
}

/// Drops the value at the pointer.
///
/// # Safety
/// The pointer is aligned, and points to an initialised value of the type that the function was made for. Nothing
/// borrows the value, or uses it afterwards.
pub(crate) type DropFn = unsafe fn(*mut u8);

/// The function that drops a `T`, or `None` if dropping one does nothing.
pub(crate) fn drop_fn<T>() -> Option<DropFn> {
    // SAFETY: calling a `DropFn` requires an aligned, initialised `T` that is not borrowed or used again.
    std::mem::needs_drop::<T>().then_some(|value| unsafe { value.cast::<T>().drop_in_place() })
}

/// Makes values of one type in raw memory.
pub(crate) struct Constructor(Box<dyn Fn(*mut u8) + Send + Sync>);

impl Constructor {
    pub(crate) fn of<T: 'static>(make: fn() -> T) -> Self {
        // SAFETY: only `write` calls the closure, and it requires `destination` to be aligned and writable for a `T`.
        Self(Box::new(move |destination| unsafe { destination.cast::<T>().write(make()) }))
    }

    /// Runs the user's function, and writes its result. If the function panics, nothing is written.
    ///
    /// # Safety
    /// `destination` is aligned and writable for one value of the constructor's type.
    pub(crate) unsafe fn write(&self, destination: *mut u8) {
        self.0(destination);
    }
}

/// A `&'a mut T` whose `T` is known only at run time.
pub struct ErasedMut<'a> {
    value: *mut u8,
    kind: TypeId,
    borrow: PhantomData<&'a mut ()>,
}

impl<'a> ErasedMut<'a> {
    /// # Safety
    /// `value` is aligned, and points to an initialised value of the type `kind`, which nothing else borrows for `'a`.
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
