//! A component value outside any table, whose type is known only at run time.
#![allow(unsafe_code)]

use std::mem;

use super::column::Column;
use crate::base::panics::Panics;
use crate::identity::component::{Component, ComponentId, ComponentInfo};

pub(crate) struct Loose {
    /// A column of one row, which has a value while `full`.
    place: Column,
    full: bool,
}

impl Loose {
    pub(crate) fn new<T: Component>(value: T) -> Self {
        let value = mem::ManuallyDrop::new(value);
        // SAFETY: it is a `T`, and is not dropped here.
        unsafe { Self::take_from(ComponentInfo::of::<T>(), (&raw const value).cast()) }
    }

    /// # Safety
    /// `source` holds a value of type `info`, which the caller gives up.
    pub(super) unsafe fn take_from(info: &'static ComponentInfo, source: *const u8) -> Self {
        let place = Column::new(info, 1);
        // SAFETY: the caller's promise; `place` is new and has room.
        unsafe { place.write(0, source) };
        Self { place, full: true }
    }

    /// # Safety
    /// `column` is of this value's type, and has room for `row`.
    pub(super) unsafe fn move_to(mut self, column: &Column, row: usize) {
        self.full = false;
        // SAFETY: the caller's promise; the value is given up above.
        unsafe { column.write(row, self.place.at(0)) };
    }

    pub(crate) fn info(&self) -> &'static ComponentInfo {
        self.place.info
    }

    pub(crate) fn is<T: Component>(&self) -> bool {
        self.info().id() == ComponentId::of::<T>()
    }

    pub(crate) fn get<T: Component>(&self) -> Option<&T> {
        // SAFETY: the type matches, and a `Loose` that can be reached is full.
        self.is::<T>().then(|| unsafe { self.place.start().cast().as_ref() })
    }

    pub(crate) fn get_mut<T: Component>(&mut self) -> Option<&mut T> {
        // SAFETY: as in `get`.
        self.is::<T>().then(|| unsafe { self.place.start().cast().as_mut() })
    }

    pub(crate) fn into_value<T: Component>(mut self) -> Option<T> {
        self.is::<T>().then(|| {
            self.full = false;
            // SAFETY: as in `get`; the value is given up above.
            unsafe { self.place.start().cast().read() }
        })
    }
}

impl Drop for Loose {
    fn drop(&mut self) {
        if self.full {
            let mut panics = Panics::default();
            // SAFETY: it has a value, and is not used again.
            unsafe { self.place.drop_row(0, &mut panics) };
            panics.resume_in_drop();
        }
    }
}
