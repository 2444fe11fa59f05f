//! Rows as bits, 64 to a word: bit `n` of word `w` stands for row `64 * w + n`.

use std::ops::Range;

/// The bits of word number `word` that stand for `rows`.
#[inline]
pub(crate) fn word_of_range(rows: &Range<usize>, word: usize) -> u64 {
    let below = |row: usize| match row.saturating_sub(word * 64) {
        count @ ..64 => (1 << count) - 1,
        _ => u64::MAX,
    };
    below(rows.end) & !below(rows.start)
}

/// Calls `visit` with the position of each set bit, from the lowest.
#[inline(always)]
pub(crate) fn for_each_bit(mut word: u64, mut visit: impl FnMut(usize)) {
    while word != 0 {
        visit(word.trailing_zeros() as usize % 64);
        word &= word - 1;
    }
}

/// Those bits of `word` whose position `passes`. It is asked about no other.
#[inline(always)]
pub(crate) fn retain_bits(word: u64, mut passes: impl FnMut(usize) -> bool) -> u64 {
    let mut passing = 0;
    for_each_bit(
        word,
        #[inline(always)]
        |bit| passing |= u64::from(passes(bit)) << bit,
    );
    passing
}

/// [`retain_bits`] for a word that has all 64, as a loop that vectorises.
#[inline(always)]
pub(crate) fn word_where(mut passes: impl FnMut(usize) -> bool) -> u64 {
    let mut flags = [false; 64];
    for (bit, flag) in flags.iter_mut().enumerate() {
        *flag = passes(bit);
    }
    super::cpu::pack_flags(&flags)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_gives_its_rows_in_each_word() {
        assert_eq!([0, 1, 2, 3].map(|word| word_of_range(&(62..130), word)), [0b11 << 62, u64::MAX, 0b11, 0]);
    }

    #[test]
    fn flags_are_packed_lowest_first() {
        let pattern = 0x8123_4567_89ab_cdef_u64;
        assert_eq!(word_where(|bit| pattern >> bit & 1 == 1), pattern);
        assert_eq!(retain_bits(0xff00, |bit| pattern >> bit & 1 == 1), 0xcd00);
    }
}
