//! Indexing a `Vec` that grows on demand.

/// `list[index]`, after lengthening the list if it is too short.
#[inline]
pub(crate) fn get_or_grow<T: Default>(list: &mut Vec<T>, index: usize) -> &mut T {
    #[cold]
    fn lengthen<T: Default>(list: &mut Vec<T>, len: usize) {
        list.resize_with(len, T::default);
    }
    if index >= list.len() {
        lengthen(list, index + 1);
    }
    &mut list[index]
}
