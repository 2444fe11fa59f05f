//! What a hash tells apart, and what it takes as alike.

use std::collections::{BTreeMap, HashSet};

use ecs_format::hash_value;
use serde::{Serialize, Serializer};

use crate::support::*;

fn hash(value: impl Serialize) -> u64 {
    hash_value(0, &value).unwrap()
}

/// A map with its entries in this order.
struct Entries(Vec<(u8, u8)>);

impl Serialize for Entries {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}

#[test]
fn all_nans_are_alike() {
    assert_eq!(hash(f32::from_bits(0xffc0_1234)), hash(f32::NAN));
    assert_eq!(hash(f64::from_bits(0xfff8_0000_0000_1234)), hash(f64::NAN));
}

#[test]
fn the_order_of_a_map_does_not_count_but_its_pairing_does() {
    assert_eq!(hash(Entries(vec![(1, 2), (3, 4)])), hash(Entries(vec![(3, 4), (1, 2)])));
    assert_ne!(hash(Entries(vec![(1, 2), (3, 4)])), hash(Entries(vec![(1, 4), (3, 2)])));
}

#[test]
fn values_that_differ_only_in_their_form_are_told_apart() {
    #[derive(Serialize, Default)]
    struct Other {
        x: u8,
        z: u8,
    }
    let (empty, zero) = (Vec::<u8>::new(), vec![0_u8]);
    let hashes = [
        [hash(()), hash(None::<()>), hash(Some(())), hash(Some(None::<()>)), hash(false), hash('\0')],
        [hash(0_u8), hash(0_u64), hash(0_i64), hash(0_u128), hash(Entity(0)), hash(0.0_f32)],
        [hash(-0.0_f32), hash(0.0_f64), hash(""), hash("\0"), hash(["\0", ""]), hash(["", "\0"])],
        [hash(&empty), hash(&zero), hash([0_u8]), hash((&empty, &zero)), hash((&zero, &empty)), hash(u128::MAX << 64)],
        [hash(Ok::<(), ()>(())), hash(Err::<(), ()>(())), hash(Order::Idle), hash("Idle"), hash(-1_i8), hash(255_u8)],
        [
            hash(Point::default()),
            hash(Other::default()),
            hash([0_u8, 0]),
            hash(Entries(vec![])),
            hash(Entries(vec![(0, 0)])),
            hash(BTreeMap::from([("x", 0_u8), ("y", 0)])),
        ],
    ];
    let all = hashes.as_flattened();
    assert_eq!(all.iter().collect::<HashSet<_>>().len(), all.len());
}

#[test]
fn each_bit_of_a_value_or_a_seed_changes_about_half_of_the_hash() {
    let hash_of = |[seed, first, last]: [u64; 3]| hash_value(seed, &(first, last)).unwrap();
    for (word, bit) in (0..3).flat_map(|word| (0..64).map(move |bit| (word, bit))) {
        let changed_bits = |small: u64| {
            let mut other = [small; 3];
            other[word] ^= 1 << bit;
            (hash_of([small; 3]) ^ hash_of(other)).count_ones()
        };
        let average = (0..200).map(changed_bits).sum::<u32>() / 200;
        assert!((28..36).contains(&average), "bit {bit} of word {word} changes {average}");
    }
}

/// A checksum adds hashes up, so one entity's gain must not hide another's loss.
#[test]
fn sums_of_the_hashes_of_small_numbers_do_not_meet() {
    let sum = |a: u32, b: u32| hash_value(1, &a).unwrap().wrapping_add(hash_value(2, &b).unwrap());
    // With only the low half of each sum, about one pair in 65,536 sums should meet by chance.
    let sums: HashSet<u32> = (0..256).flat_map(|a| (0..256).map(move |b| sum(a, b) as u32)).collect();
    assert!(sums.len() > 65_530, "{} differ", sums.len());
}

#[test]
fn a_value_too_deep_to_save_is_refused() {
    assert!(hash_value(0, &nested(100)).is_ok());
    assert_eq!(hash_value(0, &nested(101)).unwrap_err().to_string(), "it is nested more than 100 deep");
}

/// The Thue-Morse sequence and its complement have one hash under any polynomial modulo 2^64.
#[test]
fn long_lists_of_variants_in_opposite_patterns_differ() {
    let pattern =
        |parity| (0..4096_u32).map(move |index| if index.count_ones() % 2 == parity { Ok(()) } else { Err(()) });
    assert_ne!(hash(Vec::from_iter(pattern(0))), hash(Vec::from_iter(pattern(1))));
}
