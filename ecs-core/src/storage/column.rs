//! One component type's values in one table: a bare, aligned allocation.
//!
//! A column does not know which rows hold values. Its table does.
#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::ptr::{self, NonNull};

use crate::component::info::ComponentInfo;
use crate::util::erased::{DropFn, ErasedSlice};
use crate::util::panics::Panics;

/// A cache line: no vector load from the start of a column straddles two.
const ALIGNMENT: usize = 64;

pub(crate) struct Column {
    data: NonNull<u8>,
    // Copied from `info`, which would be one more load for each value moved.
    size: usize,
    drop: Option<DropFn>,
    allocated: Layout,
    pub(crate) info: &'static ComponentInfo,
}

// SAFETY: a column owns components, which are `Send + Sync`.
unsafe impl Send for Column {}
// SAFETY: as above.
unsafe impl Sync for Column {}

impl Column {
    /// A column with room for `rows` values.
    pub(crate) fn new(info: &'static ComponentInfo, rows: usize) -> Self {
        let allocated = Self::layout(info, rows).expect("a column outgrew the address space");
        let data = if allocated.size() == 0 {
            ptr::without_provenance_mut(allocated.align())
        } else {
            // SAFETY: the size is not zero.
            unsafe { alloc::alloc(allocated) }
        };
        let data = NonNull::new(data).unwrap_or_else(|| alloc::handle_alloc_error(allocated));
        Self { data, size: info.layout.size(), drop: info.drop, allocated, info }
    }

    fn layout(info: &ComponentInfo, rows: usize) -> Option<Layout> {
        Layout::from_size_align(info.layout.size().checked_mul(rows)?, info.layout.align().max(ALIGNMENT)).ok()
    }

    /// Whether `new` would accept `rows`.
    pub(crate) fn could_hold(&self, rows: usize) -> bool {
        Self::layout(self.info, rows).is_some()
    }

    /// Moves to an allocation with room for `rows` values, and keeps the first `used`.
    pub(crate) fn grow(&mut self, used: usize, rows: usize) {
        let larger = Self::new(self.info, rows);
        let bytes = used * self.size;
        assert!(bytes <= self.allocated.size() && used <= rows);
        // SAFETY: the allocations are distinct, and both hold `bytes`.
        unsafe { ptr::copy_nonoverlapping(self.data.as_ptr(), larger.data.as_ptr(), bytes) };
        *self = larger;
    }

    #[inline(always)]
    pub(crate) fn start(&self) -> NonNull<u8> {
        self.data
    }

    /// The address of `row`, which may be used only if the column has room for that row.
    #[inline(always)]
    pub(crate) fn at(&self, row: usize) -> *mut u8 {
        self.data.as_ptr().wrapping_add(row * self.size)
    }

    /// The `len` values from `row` on.
    ///
    /// # Safety
    /// Those rows have values, and nothing writes them while the result is in use.
    #[inline]
    pub(crate) unsafe fn slice(&self, row: usize, len: usize) -> ErasedSlice<'_> {
        // SAFETY: the same contract, and the rest is the column's own type.
        unsafe { ErasedSlice::from_parts(self.at(row), len, self.size, self.info.kind) }
    }

    /// Copies a value into `row`, without dropping what was there.
    ///
    /// # Safety
    /// `source` holds a value of this type, and is not `row` itself. There is room for `row`.
    #[inline(always)]
    pub(crate) unsafe fn write(&self, row: usize, source: *const u8) {
        /// Copies `N..=2 * N` bytes as two blocks that may overlap, which beats a call to `memcpy`.
        #[inline(always)]
        unsafe fn ends<const N: usize>(source: *const u8, place: *mut u8, size: usize) {
            // SAFETY: both blocks lie within the `size` bytes that the caller vouches for.
            unsafe {
                ptr::copy_nonoverlapping(source, place, N);
                ptr::copy_nonoverlapping(source.add(size - N), place.add(size - N), N);
            }
        }
        let (place, size) = (self.at(row), self.size);
        // SAFETY: the caller vouches for `size` distinct bytes at each address.
        unsafe {
            if size > 16 {
                match size {
                    ..=32 => ends::<16>(source, place, size),
                    33..=64 => ends::<32>(source, place, size),
                    _ => ptr::copy_nonoverlapping(source, place, size),
                }
            } else if size >= 8 {
                ends::<8>(source, place, size);
            } else if size >= 4 {
                ends::<4>(source, place, size);
            } else if size > 0 {
                ptr::copy_nonoverlapping(source, place, size);
            }
        }
    }

    pub(crate) fn needs_drop(&self) -> bool {
        self.drop.is_some()
    }

    /// Drops the value in `row`. A panic is held in `panics`, so the caller can finish its work.
    ///
    /// # Safety
    /// `row` holds a value that nothing borrows, and the caller treats it as empty afterwards.
    #[inline]
    pub(crate) unsafe fn drop_row(&self, row: usize, panics: &mut Panics) {
        if let Some(drop) = self.drop {
            // SAFETY: `drop` is this type's, and the caller vouches for the value.
            panics.catch(|| unsafe { drop(self.at(row)) });
        }
    }
}

impl Drop for Column {
    fn drop(&mut self) {
        if self.allocated.size() != 0 {
            // SAFETY: `new` allocated `data` with this layout.
            unsafe { alloc::dealloc(self.data.as_ptr(), self.allocated) };
        }
    }
}
