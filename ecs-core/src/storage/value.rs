//! A component value outside any table, whose type is known only at run time.
#![allow(unsafe_code)]

use std::mem;

use super::column::Column;
use crate::component::declaration::Requirement;
use crate::component::info::{Component, ComponentId, ComponentInfo};
use crate::util::erased::{Cloner, ErasedSlice};
use crate::util::panics::Panics;

pub(crate) struct ErasedValue {
    /// A column of one row, which has a value while `full`.
    place: Column,
    full: bool,
}

impl ErasedValue {
    pub(crate) fn new<T: Component>(value: T) -> Self {
        let value = mem::ManuallyDrop::new(value);
        // SAFETY: it is a `T`, and is not dropped here.
        unsafe { Self::take_from(ComponentInfo::of::<T>(), (&raw const value).cast()) }
    }

    /// A clone of the one value in `original`.
    pub(crate) fn cloned(info: &'static ComponentInfo, original: ErasedSlice<'_>, cloner: Cloner) -> Self {
        assert!(original.kind() == info.kind);
        let place = Column::new(info, 1);
        // SAFETY: the place is new, and is for one value of that type.
        unsafe { cloner.write(original, place.at(0), 1) };
        Self { place, full: true }
    }

    /// The default that `rule` supplies.
    pub(super) fn default_of(rule: &Requirement) -> Self {
        let place = Column::new(rule.component(), 1);
        // SAFETY: the place is new, and is for one value of the rule's type.
        unsafe { rule.default.as_ref().expect("only a rule with a default is listed").write(place.at(0)) };
        Self { place, full: true }
    }

    #[cfg(feature = "serde")]
    pub(crate) fn each_of(info: &'static ComponentInfo, mut values: crate::util::erased::ErasedVec) -> Vec<Self> {
        let slice = values.slice();
        assert!(slice.len() == 0 || slice.kind() == info.kind);
        // SAFETY: the values are of that type, and are forgotten below.
        let each = (0..slice.len()).map(|row| unsafe { Self::take_from(info, slice.row(row).start()) }).collect();
        values.forget();
        each
    }

    pub(crate) fn slice(&self) -> ErasedSlice<'_> {
        // SAFETY: a `ErasedValue` that can be reached is full, and `&self` keeps writers out.
        unsafe { self.place.slice(0, 1) }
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
        self.is::<T>().then(|| &self.slice().typed()[0])
    }

    pub(crate) fn get_mut<T: Component>(&mut self) -> Option<&mut T> {
        // SAFETY: the type matches, and a `ErasedValue` that can be reached is full.
        self.is::<T>().then(|| unsafe { self.place.start().cast().as_mut() })
    }

    pub(crate) fn into_value<T: Component>(mut self) -> Option<T> {
        self.is::<T>().then(|| {
            self.full = false;
            // SAFETY: as in `get_mut`; the value is given up above.
            unsafe { self.place.start().cast().read() }
        })
    }
}

impl Drop for ErasedValue {
    fn drop(&mut self) {
        if self.full {
            let mut panics = Panics::default();
            // SAFETY: it has a value, and is not used again.
            unsafe { self.place.drop_row(0, &mut panics) };
            panics.resume_in_drop();
        }
    }
}
