//! Adding up the memory that a structure holds, for `Snapshot::bytes`.

/// Something that owns buffers.
pub(crate) trait Buffers {
    /// Their capacity in bytes, without the size of `self`.
    fn buffer_bytes(&self) -> usize;
}

/// The bytes of a vector whose items own nothing that is counted.
pub(crate) fn flat<T>(items: &Vec<T>) -> usize {
    items.capacity() * size_of::<T>()
}

/// The bytes of a vector, and of what each item owns.
pub(crate) fn nested<T>(items: &Vec<T>, bytes_of: impl Fn(&T) -> usize) -> usize {
    flat(items) + items.iter().map(bytes_of).sum::<usize>()
}
