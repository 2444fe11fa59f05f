//! Reaching an element of a `Vec` that grows on demand.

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

/// The position of the first element that `is_sought`. If there is none, the result of `make` is pushed for it.
pub(crate) fn position_or_push<T>(
    list: &mut Vec<T>,
    is_sought: impl Fn(&T) -> bool,
    make: impl FnOnce() -> T,
) -> usize {
    list.iter().position(is_sought).unwrap_or_else(|| {
        list.push(make());
        list.len() - 1
    })
}
