//! One component type's values in one table: a bare, aligned allocation.
//!
//! A column does not know which rows hold values. Its table does. So dropping a column frees the memory and drops no
//! value, and each method that reads, writes or drops a value is `unsafe`.
#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::ptr::{self, NonNull};

use crate::component::info::ComponentInfo;
use crate::util::buffers::Buffers;
use crate::util::erased::{DropFn, ErasedSlice};
use crate::util::panics::Panics;

/// Columns start on a cache line, so that vector loads from the start onwards do not straddle two.
const ALIGNMENT: usize = 64;

pub(crate) struct Column {
    data: NonNull<u8>,
    // `size` and `drop` are copied from `info`, since reaching them there would be one more load for each value moved.
    size: usize,
    drop: Option<DropFn>,
    allocated: Layout,
    pub(crate) info: &'static ComponentInfo,
}

// SAFETY: a column is the sole owner of its allocation, and the values in it are components, which are `Send`.
unsafe impl Send for Column {}
// SAFETY: components are `Sync`. Writing through a shared column takes `unsafe`, whose caller rules out other borrows.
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
        if rows == 1 {
            // No loop runs over a lone value, and an allocation with its own alignment is far cheaper.
            return Some(info.layout);
        }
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
        // SAFETY: the allocations are distinct. The assertion shows that the old one holds `bytes`, and that the new
        // one, which has room for `rows` values, does too.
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
        // SAFETY: the rows are initialised and not being written, as this function requires. The allocation is aligned
        // for the column's type, whose size and id these are, and `&self` keeps it alive.
        unsafe { ErasedSlice::from_parts(self.at(row), len, self.size, self.info.kind) }
    }

    /// Copies a value into `row`, without dropping what was there.
    ///
    /// # Safety
    /// `source` points to a value of the column's type, and does not overlap `row`. The column has room for `row`, and
    /// nothing else is using that row.
    #[inline(always)]
    pub(crate) unsafe fn write(&self, row: usize, source: *const u8) {
        /// Copies the first `N` and the last `N` of `size` bytes. The two blocks may overlap, and cover every byte if
        /// `size <= 2 * N`. For small values that is faster than a call to `memcpy`.
        ///
        /// # Safety
        /// `N <= size`. `source` is readable and `destination` writable for `size` bytes, and they do not overlap.
        #[inline(always)]
        unsafe fn copy_ends<const N: usize>(source: *const u8, destination: *mut u8, size: usize) {
            // SAFETY: since `N <= size`, both blocks lie within the `size` bytes, which are valid at each address and
            // do not overlap.
            unsafe {
                ptr::copy_nonoverlapping(source, destination, N);
                ptr::copy_nonoverlapping(source.add(size - N), destination.add(size - N), N);
            }
        }
        let (destination, size) = (self.at(row), self.size);
        // SAFETY: `source` is one value and `row` has room for one, so each has `size` bytes, and this function
        // requires that they do not overlap. Each branch picks an `N` of at most `size`.
        unsafe {
            if size > 16 {
                match size {
                    ..=32 => copy_ends::<16>(source, destination, size),
                    33..=64 => copy_ends::<32>(source, destination, size),
                    _ => ptr::copy_nonoverlapping(source, destination, size),
                }
            } else if size >= 8 {
                copy_ends::<8>(source, destination, size);
            } else if size >= 4 {
                copy_ends::<4>(source, destination, size);
            } else if size > 0 {
                ptr::copy_nonoverlapping(source, destination, size);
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
            // SAFETY: `drop` was made for the column's type, and rows are aligned for it. This function requires that
            // the row holds a value, which is not borrowed or used again.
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

impl Buffers for Column {
    fn buffer_bytes(&self) -> usize {
        self.allocated.size()
    }
}
