//! A set of small numbers, kept in order, whose operations cost time for its members and not for its largest one.
//!
//! There are three levels of bits: one for each number, one for each word of those that is not zero, and one for each
//! block of 64 words that is not empty.

use super::buffers::{Buffers, flat};
use super::words::word_where;

/// A bit for each of 4,096 numbers.
#[derive(Clone, Copy)]
struct Block {
    /// A bit for each word that is not zero.
    occupied: u64,
    words: [u64; 64],
}

impl Block {
    const EMPTY: Self = Self { occupied: 0, words: [0; 64] };
}

#[derive(Clone, Default)]
pub(crate) struct BitSet {
    blocks: Vec<Block>,
    /// A bit for each block that is not empty.
    occupied: Vec<u64>,
}

impl BitSet {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.occupied.iter().all(|&blocks| blocks == 0)
    }

    #[inline(always)]
    pub(crate) fn contains(&self, number: u32) -> bool {
        self.blocks
            .get(number as usize / 4096)
            .is_some_and(|block| block.words[number as usize / 64 % 64] >> (number % 64) & 1 == 1)
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, number: u32) {
        self.add_word(number as usize / 64, 1 << (number % 64));
    }

    #[inline(always)]
    fn add_word(&mut self, index: usize, bits: u64) {
        let block = match self.blocks.get_mut(index / 64) {
            Some(block) if block.occupied != 0 => block,
            _ => self.occupy_block(index / 64),
        };
        block.words[index % 64] |= bits;
        block.occupied |= 1 << (index % 64);
    }

    #[cold]
    fn occupy_block(&mut self, block: usize) -> &mut Block {
        if block >= self.blocks.len() {
            self.blocks.resize(block + 1, Block::EMPTY);
            self.occupied.resize(block / 64 + 1, 0);
        }
        self.occupied[block / 64] |= 1 << (block % 64);
        &mut self.blocks[block]
    }

    /// Tells whether it was there.
    #[inline]
    pub(crate) fn remove(&mut self, number: u32) -> bool {
        if !self.contains(number) {
            return false;
        }
        let (index, word) = (number as usize / 4096, number as usize / 64 % 64);
        let block = &mut self.blocks[index];
        block.words[word] &= !(1 << (number % 64));
        block.occupied &= !(u64::from(block.words[word] == 0) << word);
        if block.occupied == 0 {
            self.occupied[index / 64] &= !(1 << (index % 64));
        }
        true
    }

    /// Tells whether that changed the set.
    #[inline(always)]
    pub(crate) fn set(&mut self, number: u32, member: bool) -> bool {
        let changes = self.contains(number) != member;
        if changes && member {
            self.insert(number);
        } else if changes {
            self.remove(number);
        }
        changes
    }

    /// Flips the numbers that `words` have a bit for, from word number `first_word` on. No branch depends on one word.
    pub(crate) fn flip_words(&mut self, mut first_word: usize, mut words: &[u64]) {
        while let Some(flips) =
            words.split_off(..words.len().min(64 - first_word % 64)).filter(|flips| !flips.is_empty())
        {
            if flips.iter().fold(0, |any, flips| any | flips) != 0 {
                let index = first_word / 64;
                let block = self.occupy_block(index);
                block.words[first_word % 64..].iter_mut().zip(flips).for_each(|(word, flips)| *word ^= flips);
                block.occupied = word_where(|word| block.words[word] != 0);
                if block.occupied == 0 {
                    self.occupied[index / 64] &= !(1 << (index % 64));
                }
            }
            first_word += flips.len();
        }
    }

    pub(crate) fn add_all(&mut self, other: &Self) {
        let mut words = other.words();
        while let Some(word) = words.next(other) {
            self.add_word(word.first / 64, word.word);
        }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        let old = std::mem::take(self);
        self.add_all(&old);
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.blocks.clone_from(&source.blocks);
        self.occupied.clone_from(&source.occupied);
    }

    /// Empties the set, calling `visit` with each member in order. `visit` must not panic.
    #[inline]
    pub(crate) fn drain(&mut self, mut visit: impl FnMut(u32)) {
        for (group, occupied) in self.occupied.iter_mut().enumerate() {
            for index in bits(std::mem::take(occupied), group) {
                let block = &mut self.blocks[index];
                for word in bits(std::mem::take(&mut block.occupied), index) {
                    bits(std::mem::take(&mut block.words[word % 64]), word).for_each(|number| visit(number as u32));
                }
            }
        }
    }

    pub(crate) fn clear(&mut self) {
        for (group, occupied) in self.occupied.iter_mut().enumerate() {
            bits(std::mem::take(occupied), group).for_each(|index| self.blocks[index] = Block::EMPTY);
        }
    }

    fn words(&self) -> Words {
        Words { next_group: 0, blocks: bits(0, 0), words: bits(0, 0) }
    }

    /// The members, in order.
    pub(crate) fn iter(&self) -> BitSetIter<'_> {
        BitSetIter { set: self, words: self.words(), numbers: bits(0, 0) }
    }
}

/// The positions of the set bits of one word of a level.
#[derive(Clone)]
struct Bits {
    word: u64,
    first: usize,
}

#[inline]
fn bits(word: u64, index: usize) -> Bits {
    Bits { word, first: index * 64 }
}

impl Iterator for Bits {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let offset = (self.word != 0).then(|| self.word.trailing_zeros())?;
        self.word &= self.word - 1;
        Some(self.first + offset as usize)
    }
}

/// Walks the words that are not zero.
#[derive(Clone)]
struct Words {
    next_group: usize,
    blocks: Bits,
    words: Bits,
}

impl Words {
    #[inline]
    fn next(&mut self, set: &BitSet) -> Option<Bits> {
        loop {
            if let Some(index) = self.words.next() {
                return Some(bits(set.blocks[index / 64].words[index % 64], index));
            } else if let Some(block) = self.blocks.next() {
                self.words = bits(set.blocks[block].occupied, block);
            } else {
                self.blocks = bits(*set.occupied.get(self.next_group)?, self.next_group);
                self.next_group += 1;
            }
        }
    }
}

#[derive(Clone)]
pub(crate) struct BitSetIter<'a> {
    set: &'a BitSet,
    words: Words,
    numbers: Bits,
}

impl Iterator for BitSetIter<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        if self.numbers.word == 0 {
            self.numbers = self.words.next(self.set)?;
        }
        self.numbers.next().map(|number| number as u32)
    }

    /// Nested loops, which optimise better than calling `next` does.
    #[inline]
    fn fold<B, F: FnMut(B, u32) -> B>(self, start: B, mut step: F) -> B {
        let Self { set, words: Words { next_group, blocks, words }, numbers } = self;
        let mut over_numbers = |value, numbers: Bits| numbers.fold(value, |value, number| step(value, number as u32));
        let value = over_numbers(start, numbers);
        let mut over_words = |value, words: Bits| match set.blocks.get(words.first / 64) {
            Some(block) => words.fold(value, |value, word| over_numbers(value, bits(block.words[word % 64], word))),
            None => value,
        };
        let value = over_words(value, words);
        let later = set.occupied.iter().enumerate().skip(next_group).flat_map(|(group, &word)| bits(word, group));
        blocks.chain(later).fold(value, |value, block| over_words(value, bits(set.blocks[block].occupied, block)))
    }
}

impl Buffers for BitSet {
    fn buffer_bytes(&self) -> usize {
        flat(&self.blocks) + flat(&self.occupied)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn it_agrees_with_a_tree_across_every_level() {
        let (mut set, mut model) = (BitSet::default(), BTreeSet::new());
        for step in 0..5_000_u32 {
            let number = step.wrapping_mul(0x9e37_79b1) % 97 * [1, 63, 4_099, 262_147][step as usize % 4];
            let member = step % 3 != 0;
            assert_eq!(set.set(number, member), if member { model.insert(number) } else { model.remove(&number) });
        }
        assert!(set.iter().eq(model.iter().copied()));
        for passed in 0..=model.len() {
            let (mut rest, mut folded) = (set.iter(), Vec::new());
            (0..passed).for_each(|_| _ = rest.next());
            rest.for_each(|number| folded.push(number));
            assert!(folded.iter().eq(model.iter().skip(passed)));
        }

        let mut flipped = BitSet::default();
        for _ in 0..2 {
            assert!(flipped.iter().next().is_none());
            flipped.flip_words(63, &[1, 0, 6]);
            assert!(flipped.iter().eq([63 * 64, 65 * 64 + 1, 65 * 64 + 2]));
            flipped.flip_words(63, &[1, 0, 6]);
        }

        let (mut copy, mut drained) = (BitSet::default(), Vec::new());
        copy.add_all(&set);
        copy.drain(|number| drained.push(number));
        assert!(drained.iter().eq(&model) && copy.iter().next().is_none());
        assert!(model.iter().all(|&number| set.remove(number)) && set.iter().next().is_none());
    }
}
