//! A set of small numbers, kept in order, whose cost follows its size and not its largest member.

const LEVELS: usize = 3;

/// A bit for each number, and above each level a bit for each of its words that is not zero.
#[derive(Clone, Default)]
pub(crate) struct SlotSet {
    levels: [Vec<u64>; LEVELS],
}

impl SlotSet {
    #[inline]
    pub(crate) fn contains(&self, slot: u32) -> bool {
        self.levels[0].get(slot as usize / 64).is_some_and(|word| word >> (slot % 64) & 1 == 1)
    }

    #[inline]
    pub(crate) fn insert(&mut self, slot: u32) {
        self.add_word(slot as usize / 64, 1 << (slot % 64));
    }

    #[inline]
    fn add_word(&mut self, index: usize, bits: u64) {
        if index >= self.levels[0].len() {
            self.grow(index);
        }
        // Setting all three is faster than a branch on whether the word was empty.
        self.levels[0][index] |= bits;
        self.levels[1][index / 64] |= 1 << (index % 64);
        self.levels[2][index / 4096] |= 1 << (index / 64 % 64);
    }

    #[cold]
    fn grow(&mut self, index: usize) {
        for (height, level) in self.levels.iter_mut().enumerate() {
            level.resize((index >> (6 * height)) + 1, 0);
        }
    }

    /// Tells whether it was there.
    #[inline]
    pub(crate) fn remove(&mut self, slot: u32) -> bool {
        if !self.contains(slot) {
            return false;
        }
        let mut position = slot as usize;
        for level in &mut self.levels {
            level[position / 64] &= !(1 << (position % 64));
            position /= 64;
            if level[position] != 0 {
                break;
            }
        }
        true
    }

    /// Tells whether that changed the set.
    #[inline(always)]
    pub(crate) fn set(&mut self, slot: u32, member: bool) -> bool {
        let changes = self.contains(slot) != member;
        if changes && member {
            self.insert(slot);
        } else if changes {
            self.remove(slot);
        }
        changes
    }

    pub(crate) fn add_all(&mut self, other: &Self) {
        let mut words = other.words();
        while let Some(index) = words.next(other) {
            self.add_word(index, other.levels[0][index]);
        }
    }

    /// Empties the set, calling `visit` with each member in order. `visit` must not panic.
    #[inline]
    pub(crate) fn drain(&mut self, mut visit: impl FnMut(u32)) {
        let [low, middle, top] = &mut self.levels;
        for (group, word) in top.iter_mut().enumerate() {
            for block in bits(std::mem::take(word), group) {
                for index in bits(std::mem::take(&mut middle[block]), block) {
                    bits(std::mem::take(&mut low[index]), index).for_each(|slot| visit(slot as u32));
                }
            }
        }
    }

    pub(crate) fn clear(&mut self) {
        self.drain(|_| {});
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.levels[2].iter().all(|&word| word == 0)
    }

    fn words(&self) -> Words {
        Words { next_group: 0, blocks: bits(0, 0), words: bits(0, 0) }
    }

    /// The members, in order.
    pub(crate) fn iter(&self) -> Slots<'_> {
        Slots { set: self, words: self.words(), slots: bits(0, 0) }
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

/// Walks the indices of the lowest level's words that are not zero.
#[derive(Clone)]
struct Words {
    next_group: usize,
    blocks: Bits,
    words: Bits,
}

impl Words {
    #[inline]
    fn next(&mut self, set: &SlotSet) -> Option<usize> {
        loop {
            if let Some(index) = self.words.next() {
                return Some(index);
            } else if let Some(block) = self.blocks.next() {
                self.words = bits(set.levels[1][block], block);
            } else {
                self.blocks = bits(*set.levels[2].get(self.next_group)?, self.next_group);
                self.next_group += 1;
            }
        }
    }
}

#[derive(Clone)]
pub(crate) struct Slots<'a> {
    set: &'a SlotSet,
    words: Words,
    slots: Bits,
}

impl Iterator for Slots<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        if self.slots.word == 0 {
            let index = self.words.next(self.set)?;
            self.slots = bits(self.set.levels[0][index], index);
        }
        self.slots.next().map(|slot| slot as u32)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn it_agrees_with_a_tree_across_every_level() {
        let (mut set, mut model) = (SlotSet::default(), BTreeSet::new());
        for step in 0..5_000_u32 {
            let slot = step.wrapping_mul(0x9e37_79b1) % 97 * [1, 63, 4_099, 262_147][step as usize % 4];
            let member = step % 3 != 0;
            assert_eq!(set.set(slot, member), if member { model.insert(slot) } else { model.remove(&slot) });
        }
        assert!(set.iter().eq(model.iter().copied()));

        let (mut copy, mut drained) = (SlotSet::default(), Vec::new());
        copy.add_all(&set);
        copy.drain(|slot| drained.push(slot));
        assert!(drained.iter().eq(&model) && copy.is_empty());
        assert!(model.iter().all(|&slot| set.remove(slot)) && set.is_empty());
    }
}
