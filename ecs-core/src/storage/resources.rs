//! A world's resources: at most one value of each resource type.
//!
//! Each value is in an `UnsafeCell`, so that a system can write it while others share the world. Such a write goes
//! through the pointer from [`Resources::find`], and takes `unsafe`. Whoever makes it must rule out every other borrow
//! of that resource, those from the safe methods here included.
#![allow(unsafe_code)]

use std::any::Any;
use std::cell::UnsafeCell;
use std::ptr::NonNull;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::metadata::Tick;
use crate::component::resource::{Resource, ResourceInfo};
use crate::util::erased::ErasedSlice;
use crate::util::grow::get_or_grow;
use crate::util::panics::Panics;

/// Lets a system write a resource while others share the world.
struct ResourceCell<R>(UnsafeCell<R>);

// SAFETY: resources are `Send + Sync`. Writing through a shared `ResourceCell` takes `unsafe`, whose author rules out
// other borrows.
unsafe impl<R: Resource> Sync for ResourceCell<R> {}

/// Reads the resource of one type, for a caller that does not know the type.
type ReadFn = fn(&Resources) -> Option<ErasedSlice<'_>>;

#[derive(Default)]
pub(crate) struct Resources {
    /// In order of insertion, which is the order in which they are dropped.
    values: Vec<Box<dyn Any + Send + Sync>>,
    /// For each of `values`, its type and the function that reads it.
    kinds: Vec<(&'static ResourceInfo, ReadFn)>,
    /// For each of `values`, when it last changed, if it is `tracked`. The stamp belongs to whoever borrows the value.
    stamps: Vec<AtomicU64>,
    /// By resource number, the position in the three lists.
    positions: Vec<Option<usize>>,
}

impl Resources {
    /// Inserts `value`, and gives back the one that it replaces.
    pub(crate) fn insert<R: Resource>(&mut self, value: R) -> Option<R> {
        if let Some(old) = self.get_mut() {
            return Some(std::mem::replace(old, value));
        }
        *get_or_grow(&mut self.positions, ResourceInfo::index_of::<R>()) = Some(self.values.len());
        self.values.push(Box::new(ResourceCell(UnsafeCell::new(value))));
        self.stamps.push(AtomicU64::new(1));
        self.kinds.push((ResourceInfo::of::<R>(), |all| all.get::<R>().map(ErasedSlice::one)));
        None
    }

    pub(crate) fn remove<R: Resource>(&mut self) -> Option<R> {
        let cell = self.remove_at(ResourceInfo::index_of::<R>())?.downcast::<ResourceCell<R>>().ok()?;
        Some(cell.0.into_inner())
    }

    fn remove_at(&mut self, number: usize) -> Option<Box<dyn Any + Send + Sync>> {
        let removed = self.positions.get_mut(number)?.take()?;
        for position in self.positions.iter_mut().flatten().filter(|position| **position > removed) {
            *position -= 1;
        }
        self.kinds.remove(removed);
        self.stamps.remove(removed);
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

    /// The stamp of the resource with this number.
    #[inline]
    pub(crate) fn stamp(&self, number: usize) -> Option<&AtomicU64> {
        Some(&self.stamps[(*self.positions.get(number)?)?])
    }

    /// Notes that `R` has changed, if it is tracked.
    #[inline]
    pub(crate) fn stamp_changed<R: Resource>(&mut self, now: Tick) {
        if const { R::TYPE_KEY.tracked }
            && let Some(stamp) = self.stamp(ResourceInfo::index_of::<R>())
        {
            stamp.store(now, Relaxed);
        }
    }

    /// Each tracked resource, with when it last changed.
    pub(crate) fn stamps(&self) -> impl Iterator<Item = (&'static ResourceInfo, Tick)> {
        let all = self.kinds.iter().zip(&self.stamps).map(|((info, _), stamp)| (*info, stamp.load(Relaxed)));
        all.filter(|(info, _)| info.is_tracked)
    }

    /// For after an import. A resource that is not listed is older than any system, unless it is transient.
    pub(crate) fn restore_stamps(&mut self, stamps: &[(&'static ResourceInfo, Tick)], now: Tick) {
        for ((info, _), stamp) in self.kinds.iter().zip(&mut self.stamps).filter(|((info, _), _)| info.is_tracked) {
            let listed = stamps.iter().find(|(its, _)| its == info).map_or(1, |&(_, tick)| tick);
            let stamp = stamp.get_mut();
            *stamp = if info.save_options.transient { *stamp } else { listed }.clamp(1, now);
        }
    }

    /// The resource's address, which may be written through if nothing else is borrowing it.
    #[inline]
    pub(crate) fn find<R: Resource>(&self) -> Option<NonNull<R>> {
        let position = (*self.positions.get(ResourceInfo::index_of::<R>())?)?;
        NonNull::new(self.values[position].downcast_ref::<ResourceCell<R>>()?.0.get())
    }

    #[inline]
    pub(crate) fn get<R: Resource>(&self) -> Option<&R> {
        // SAFETY: the pointer is to a boxed `R`, which `&self` keeps alive. The only writes through `&self` use the
        // pointer from `find`, and their author rules out readers.
        self.find().map(|value| unsafe { value.as_ref() })
    }

    #[inline]
    pub(crate) fn get_mut<R: Resource>(&mut self) -> Option<&mut R> {
        let position = (*self.positions.get(ResourceInfo::index_of::<R>())?)?;
        Some(self.values[position].downcast_mut::<ResourceCell<R>>()?.0.get_mut())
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
