//! Values by small number, for when only some of the numbers have one.

use super::grow::get_or_grow;

const PAGE: usize = 256;

/// An array in pages, which are made when they are first written.
#[derive(Default)]
pub(crate) struct PagedVec<T>(Vec<Option<Box<[T; PAGE]>>>);

impl<T: Default> PagedVec<T> {
    /// `None` stands for the default value.
    #[inline]
    pub(crate) fn get(&self, slot: u32) -> Option<&T> {
        Some(&self.0.get(slot as usize / PAGE)?.as_ref()?[slot as usize % PAGE])
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, slot: u32) -> Option<&mut T> {
        Some(&mut self.0.get_mut(slot as usize / PAGE)?.as_mut()?[slot as usize % PAGE])
    }

    #[inline]
    pub(crate) fn reset(&mut self, slot: u32) {
        if let Some(value) = self.get_mut(slot) {
            *value = T::default();
        }
    }

    /// In order, with defaults among them.
    pub(crate) fn values(&self) -> impl Iterator<Item = &T> {
        self.0.iter().flatten().flat_map(|page| &**page)
    }

    #[inline]
    pub(crate) fn entry(&mut self, slot: u32) -> &mut T {
        let page = get_or_grow(&mut self.0, slot as usize / PAGE);
        &mut page.get_or_insert_with(|| Box::new(std::array::from_fn(|_| T::default())))[slot as usize % PAGE]
    }
}
