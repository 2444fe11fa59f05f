//! A component value outside any table, whose type is known only at run time.
//!
//! The value is kept in a column of one row. That row is filled when the `ErasedValue` is made, and only methods that
//! consume it move the value out. So every method may count on the value being there.
#![allow(unsafe_code)]

use std::mem;

use super::column::Column;
use crate::component::declaration::Requirement;
use crate::component::info::{Component, ComponentId, ComponentInfo};
use crate::util::erased::{Cloner, ErasedMut, ErasedSlice};
use crate::util::panics::Panics;

pub(crate) struct ErasedValue {
    column: Column,
    /// Whether `drop` must drop the value. It is cleared when the value is moved out.
    owns_value: bool,
}

impl ErasedValue {
    pub(crate) fn new<T: Component>(value: T) -> Self {
        let value = mem::ManuallyDrop::new(value);
        // SAFETY: the pointer is to a `T`, since `ManuallyDrop` is transparent, and that wrapper keeps it from being
        // dropped here.
        unsafe { Self::take_from(ComponentInfo::of::<T>(), (&raw const value).cast()) }
    }

    /// A clone of the one value in `original`.
    pub(crate) fn cloned(info: &'static ComponentInfo, original: ErasedSlice<'_>, cloner: Cloner) -> Self {
        assert!(original.kind() == info.kind);
        let column = Column::new(info, 1);
        // SAFETY: the column is new, so nothing borrows it. It has room for one value of `info`'s type, which the
        // assertion shows to be the original's.
        unsafe { cloner.write(original, column.at(0), 1) };
        Self { column, owns_value: true }
    }

    /// The default that `rule` supplies.
    pub(super) fn default_of(rule: &Requirement) -> Self {
        let default = rule.default.as_ref().expect("only a rule with a default is listed");
        let column = Column::new(rule.component(), 1);
        // SAFETY: the column has room for one value of the rule's component, which is the type that its default makes.
        unsafe { default.write(column.at(0)) };
        Self { column, owns_value: true }
    }

    /// Moves each of `values`, which are of the type `info`, into an `ErasedValue` of its own.
    #[cfg(feature = "serde")]
    pub(crate) fn each_of(info: &'static ComponentInfo, mut values: crate::util::erased::ErasedVec) -> Vec<Self> {
        let slice = values.slice();
        assert!(slice.len() == 0 || slice.kind() == info.kind);
        // SAFETY: the assertion shows that the values are of `info`'s type. Each is taken once, and the vector forgets
        // them below.
        let each = (0..slice.len()).map(|row| unsafe { Self::take_from(info, slice.row(row).start()) }).collect();
        values.forget();
        each
    }

    pub(crate) fn slice(&self) -> ErasedSlice<'_> {
        // SAFETY: row 0 holds the value for as long as `self` exists, and `&self` keeps writers out.
        unsafe { self.column.slice(0, 1) }
    }

    pub(crate) fn as_mut(&mut self) -> ErasedMut<'_> {
        // SAFETY: row 0 holds a value of `info`'s type for as long as `self` exists, and `&mut self` rules out other
        // borrows.
        unsafe { ErasedMut::from_parts(self.column.at(0), self.info().kind) }
    }

    /// Moves the value at `source` into a new `ErasedValue`.
    ///
    /// # Safety
    /// `source` points to a value of the type `info`, which the caller does not use or drop afterwards.
    pub(super) unsafe fn take_from(info: &'static ComponentInfo, source: *const u8) -> Self {
        let column = Column::new(info, 1);
        // SAFETY: `source` is a value of the column's type, as this function requires. The column is new, so it does
        // not overlap `source`, and it has room for row 0.
        unsafe { column.write(0, source) };
        Self { column, owns_value: true }
    }

    /// Moves the value into `row` of `column`.
    ///
    /// # Safety
    /// `column` is of this value's type, and has room for `row`, which nothing else is using.
    pub(super) unsafe fn move_to(mut self, column: &Column, row: usize) {
        self.owns_value = false;
        // SAFETY: `column` is of the value's type and has room for the unused `row`, as this function requires. The
        // value is in an allocation of its own, so the two do not overlap.
        unsafe { column.write(row, self.column.at(0)) };
    }

    pub(crate) fn info(&self) -> &'static ComponentInfo {
        self.column.info
    }

    pub(crate) fn is<T: Component>(&self) -> bool {
        self.info().id() == ComponentId::of::<T>()
    }

    pub(crate) fn get<T: Component>(&self) -> Option<&T> {
        self.is::<T>().then(|| &self.slice().typed()[0])
    }

    pub(crate) fn get_mut<T: Component>(&mut self) -> Option<&mut T> {
        self.is::<T>().then(|| self.as_mut().typed())
    }

    pub(crate) fn into_value<T: Component>(mut self) -> Option<T> {
        if !self.is::<T>() {
            return None;
        }
        self.owns_value = false;
        // SAFETY: `is` has shown that the column holds a `T`. `owns_value` is cleared, so `drop` leaves it alone.
        Some(unsafe { self.column.start().cast().read() })
    }
}

impl Drop for ErasedValue {
    fn drop(&mut self) {
        if self.owns_value {
            let mut panics = Panics::default();
            // SAFETY: `owns_value` shows that row 0 still holds the value. Nothing borrows or uses `self` once it is
            // being dropped.
            unsafe { self.column.drop_row(0, &mut panics) };
            panics.resume_in_drop();
        }
    }
}
