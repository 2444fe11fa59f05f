//! An array with an element for every number, of which only some are ever written.
//!
//! Elements are kept in pages, which are made when they are first written. All pages share one allocation, so copying
//! the array is two calls to `memcpy`.

use super::buffers::{Buffers, flat};

const PAGE: usize = 256;

/// The place of a page that has not been made, which is past the end of any list of pages.
const ABSENT: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct PagedVec<T> {
    /// For each page's worth of numbers, its place in `pages`.
    places: Vec<u32>,
    pages: Vec<[T; PAGE]>,
}

impl<T: Copy + Default> PagedVec<T> {
    /// `None` stands for the default.
    #[inline(always)]
    pub(crate) fn find(&self, index: u32) -> Option<&T> {
        let place = *self.places.get(index as usize / PAGE)?;
        Some(&self.pages.get(place as usize)?[index as usize % PAGE])
    }

    #[inline(always)]
    pub(crate) fn find_mut(&mut self, index: u32) -> Option<&mut T> {
        let place = *self.places.get(index as usize / PAGE)?;
        Some(&mut self.pages.get_mut(place as usize)?[index as usize % PAGE])
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: u32) -> T {
        self.find(index).copied().unwrap_or_default()
    }

    /// The element, whose page is made if there is none.
    #[inline(always)]
    pub(crate) fn get_mut(&mut self, index: u32) -> &mut T {
        let place = match self.places.get(index as usize / PAGE) {
            Some(&place) if place != ABSENT => place,
            _ => self.add_page(index as usize / PAGE),
        };
        &mut self.pages[place as usize][index as usize % PAGE]
    }

    #[cold]
    fn add_page(&mut self, page: usize) -> u32 {
        self.places.resize(self.places.len().max(page + 1), ABSENT);
        self.places[page] = self.pages.len() as u32;
        self.pages.push([T::default(); PAGE]);
        self.places[page]
    }

    /// Each element of the pages that exist, with its number, in order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        let pages =
            self.places.iter().enumerate().filter_map(|(page, &place)| Some((page, self.pages.get(place as usize)?)));
        pages.flat_map(|(page, elements)| ((page * PAGE) as u32..=u32::MAX).zip(elements))
    }

    /// The elements of the pages that exist, in no particular order.
    pub(crate) fn elements_mut(&mut self) -> &mut [T] {
        self.pages.as_flattened_mut()
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.places.clone_from(&source.places);
        self.pages.clear();
        self.pages.extend_from_slice(&source.pages);
    }
}

impl<T> Buffers for PagedVec<T> {
    fn buffer_bytes(&self) -> usize {
        flat(&self.places) + flat(&self.pages)
    }
}
