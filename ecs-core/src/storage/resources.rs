//! One value of each resource type.
#![allow(unsafe_code)]

use std::any::Any;
use std::cell::UnsafeCell;
use std::ptr::NonNull;

use crate::component::resource::{Resource, ResourceInfo};
use crate::util::erased::ErasedSlice;
use crate::util::grow::get_or_grow;
use crate::util::panics::Panics;

/// Lets a system write a resource while others share the world.
struct ResourceCell<R>(UnsafeCell<R>);

// SAFETY: writing through a shared `ResourceCell` takes `unsafe`, whose author rules out other borrows.
unsafe impl<R: Resource> Sync for ResourceCell<R> {}

type Read = fn(&Resources) -> Option<ErasedSlice<'_>>;

#[derive(Default)]
pub(crate) struct Resources {
    /// In order of insertion, which is the order in which they are dropped.
    values: Vec<Box<dyn Any + Send + Sync>>,
    /// For each of those, its type and the way to read it without that.
    kinds: Vec<(&'static ResourceInfo, Read)>,
    /// By resource number, the index in `values`.
    places: Vec<Option<usize>>,
}

impl Resources {
    /// Gives the value that it replaces.
    pub(crate) fn insert<R: Resource>(&mut self, value: R) -> Option<R> {
        if let Some(old) = self.get_mut() {
            return Some(std::mem::replace(old, value));
        }
        *get_or_grow(&mut self.places, ResourceInfo::index_of::<R>()) = Some(self.values.len());
        self.values.push(Box::new(ResourceCell(UnsafeCell::new(value))));
        self.kinds.push((ResourceInfo::of::<R>(), |all| all.get::<R>().map(ErasedSlice::one)));
        None
    }

    pub(crate) fn remove<R: Resource>(&mut self) -> Option<R> {
        let slot = self.remove_at(ResourceInfo::index_of::<R>())?.downcast::<ResourceCell<R>>().ok()?;
        Some(slot.0.into_inner())
    }

    fn remove_at(&mut self, number: usize) -> Option<Box<dyn Any + Send + Sync>> {
        let removed = self.places.get_mut(number)?.take()?;
        for place in self.places.iter_mut().flatten().filter(|place| **place > removed) {
            *place -= 1;
        }
        self.kinds.remove(removed);
        Some(self.values.remove(removed))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&'static ResourceInfo, ErasedSlice<'_>)> {
        self.kinds.iter().filter_map(|(info, read)| Some((*info, read(self)?)))
    }

    pub(crate) fn retain(&mut self, stays: impl Fn(&ResourceInfo) -> bool, panics: &mut Panics) {
        while let Some(&(info, _)) = self.kinds.iter().find(|(info, _)| !stays(info)) {
            let removed = self.remove_at(info.index());
            panics.catch(|| drop(removed));
        }
    }

    /// The resource's address, which may be written through if nothing else is borrowing it.
    #[inline]
    pub(crate) fn find<R: Resource>(&self) -> Option<NonNull<R>> {
        let place = (*self.places.get(ResourceInfo::index_of::<R>())?)?;
        NonNull::new(self.values[place].downcast_ref::<ResourceCell<R>>()?.0.get())
    }

    #[inline]
    pub(crate) fn get<R: Resource>(&self) -> Option<&R> {
        // SAFETY: whoever writes through `find` rules out readers.
        self.find().map(|value| unsafe { value.as_ref() })
    }

    #[inline]
    pub(crate) fn get_mut<R: Resource>(&mut self) -> Option<&mut R> {
        let place = (*self.places.get(ResourceInfo::index_of::<R>())?)?;
        Some(self.values[place].downcast_mut::<ResourceCell<R>>()?.0.get_mut())
    }
}

impl Drop for Resources {
    fn drop(&mut self) {
        let mut panics = Panics::default();
        for value in self.values.drain(..) {
            panics.catch(|| drop(value));
        }
        panics.resume_in_drop();
    }
}
