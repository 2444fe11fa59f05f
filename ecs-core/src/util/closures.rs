//! Closures of any type, packed one after another in a buffer that is used again and again.
//!
//! An entry is a `&'static VTable` followed by the closure. Both are written and read unaligned, and a closure is
//! moved out to an aligned place before it is called or dropped.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::mem::{self, MaybeUninit};

use super::panics::Panics;

struct VTable<Target, Output> {
    size: usize,
    /// Moves the closure out of the address, and calls it with the target or, with none, drops it.
    consume: unsafe fn(*const MaybeUninit<u8>, Option<&mut Target>) -> Option<Output>,
}

const HEADER: usize = size_of::<&()>();

/// Holds no value of either type, and is invariant in `Target`.
type Signature<Target, Output> = fn(&mut Target) -> (Target, Output);

/// A list of `FnOnce(&mut Target) -> Output` that allocates nothing for each.
pub(crate) struct Closures<Target: 'static, Output: 'static> {
    /// Holds `len` whole entries.
    bytes: Vec<MaybeUninit<u8>>,
    len: usize,
    signature: PhantomData<Signature<Target, Output>>,
}

/// A closure that has left the list. Dropping this leaks the closure.
pub(crate) struct Closure<'a, Target: 'static, Output: 'static> {
    vtable: &'static VTable<Target, Output>,
    place: &'a [MaybeUninit<u8>],
}

impl<Target, Output> Closure<'_, Target, Output> {
    /// Calls it with the target or, with none, drops it.
    #[inline]
    pub(crate) fn consume(self, target: Option<&mut Target>) -> Option<Output> {
        // SAFETY: `drain` makes one `Closure` for each entry, with that entry's table, and this uses it up.
        unsafe { (self.vtable.consume)(self.place.as_ptr(), target) }
    }
}

impl<Target, Output> Default for Closures<Target, Output> {
    fn default() -> Self {
        Self { bytes: Vec::new(), len: 0, signature: PhantomData }
    }
}

impl<Target, Output> Closures<Target, Output> {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The closure need not be `Sync`, since nothing reaches it through a shared reference.
    #[inline]
    pub(crate) fn push<F: FnOnce(&mut Target) -> Output + Send + 'static>(&mut self, closure: F) {
        let vtable: &'static VTable<Target, Output> = const {
            &VTable {
                size: size_of::<F>(),
                consume: |place, target| {
                    // SAFETY: this table is stored only in front of an `F`, which is consumed once.
                    let closure = unsafe { place.cast::<F>().read_unaligned() };
                    target.map(closure)
                },
            }
        };
        let position = self.bytes.len();
        self.bytes.reserve(HEADER + size_of::<F>());
        // SAFETY: both writes are within the room just reserved, and `MaybeUninit` needs no initial value.
        unsafe {
            let place = self.bytes.as_mut_ptr().add(position);
            place.cast::<&VTable<Target, Output>>().write_unaligned(vtable);
            place.add(HEADER).cast::<F>().write_unaligned(closure);
            self.bytes.set_len(position + HEADER + size_of::<F>());
        }
        self.len += 1;
    }

    /// Moves the closures of `later` behind these.
    pub(crate) fn append(&mut self, later: &mut Self) {
        self.bytes.append(&mut later.bytes);
        self.len += mem::take(&mut later.len);
    }

    /// Empties the list, giving `each` every closure with its position. A panic does not stop it.
    #[inline]
    pub(crate) fn drain(&mut self, panics: &mut Panics, mut each: impl FnMut(usize, Closure<'_, Target, Output>)) {
        // Taken out of `self` first, so that no closure can be seen twice.
        let mut bytes = mem::take(&mut self.bytes);
        let mut rest = &bytes[..];
        for position in 0..mem::take(&mut self.len) {
            // SAFETY: `rest` starts at an entry, and `push` starts each with a reference to its table.
            let vtable = unsafe { rest.as_ptr().cast::<&'static VTable<Target, Output>>().read_unaligned() };
            let place;
            (place, rest) = rest[HEADER..].split_at(vtable.size);
            panics.catch(|| each(position, Closure { vtable, place }));
        }
        bytes.clear();
        self.bytes = bytes;
    }

    /// Drops every closure.
    pub(crate) fn clear(&mut self, panics: &mut Panics) {
        self.drain(panics, |_, closure| drop(closure.consume(None)));
    }
}

impl<Target, Output> Drop for Closures<Target, Output> {
    fn drop(&mut self) {
        let mut panics = Panics::default();
        self.clear(&mut panics);
        panics.resume_in_drop();
    }
}
