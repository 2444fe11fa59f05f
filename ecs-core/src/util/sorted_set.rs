//! An ordered set that is as quick as a sorted `Vec` while it is small, and copies without allocating.

use std::iter::Flatten;
use std::slice;

use super::buffers::{Buffers, flat, nested};
use super::grow::get_or_grow;

/// Adding or removing a member moves at most this many others.
const MAX_BLOCK: usize = 256;

/// Sorted blocks, in order. The only block may be empty, which keeps its buffer; no other is.
pub(crate) struct SortedSet<T> {
    blocks: Vec<Vec<T>>,
    len: usize,
}

pub(crate) type SortedIter<'a, T> = Flatten<slice::Iter<'a, Vec<T>>>;

impl<T> Default for SortedSet<T> {
    fn default() -> Self {
        Self { blocks: Vec::new(), len: 0 }
    }
}

impl<T: Copy + Ord> SortedSet<T> {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn iter(&self) -> SortedIter<'_, T> {
        self.blocks.iter().flatten()
    }

    /// The block where `member` is or belongs.
    #[inline]
    fn block_for(&self, member: T) -> usize {
        self.blocks.get(1..).map_or(0, |later| later.partition_point(|block| block[0] <= member))
    }

    /// `member` must not be in the set.
    pub(crate) fn insert(&mut self, member: T) {
        let index = self.block_for(member);
        let block = get_or_grow(&mut self.blocks, index);
        block.insert(block.partition_point(|other| *other < member), member);
        self.len += 1;
        if block.len() > MAX_BLOCK {
            let upper = block.split_off(MAX_BLOCK / 2);
            self.blocks.insert(index + 1, upper);
        }
    }

    /// Tells whether it was there.
    pub(crate) fn remove(&mut self, member: T) -> bool {
        let index = self.block_for(member);
        let Some(Ok(position)) = self.blocks.get(index).map(|block| block.binary_search(&member)) else { return false };
        self.blocks[index].remove(position);
        self.len -= 1;
        if self.blocks[index].is_empty() && self.blocks.len() > 1 {
            self.blocks.remove(index);
        }
        true
    }

    pub(crate) fn pop_first(&mut self) -> Option<T> {
        let first = *self.iter().next()?;
        self.remove(first);
        Some(first)
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.blocks.clone_from(&source.blocks);
        self.len = source.len;
    }
}

impl<T> Buffers for SortedSet<T> {
    fn buffer_bytes(&self) -> usize {
        nested(&self.blocks, flat)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn it_agrees_with_a_tree_as_blocks_split_and_empty() {
        let (mut set, mut model) = (SortedSet::default(), BTreeSet::new());
        for step in 0..20_000_u32 {
            let member = step.wrapping_mul(0x9e37_79b1) % 3_001;
            if step % 3 == 0 {
                assert_eq!(set.remove(member), model.remove(&member));
            } else if model.insert(member) {
                set.insert(member);
            }
        }
        assert!(set.len() > 4 * MAX_BLOCK && set.len() == model.len() && set.iter().eq(&model));
        assert!(std::iter::from_fn(|| set.pop_first()).eq(model));
    }
}
