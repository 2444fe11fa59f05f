//! The only source of chance. It is a resource, so a rewound battle rolls the same numbers again.

use std::ops::Range;

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// SplitMix64, which gives unrelated rolls for neighbouring seeds.
    pub fn roll(&mut self, range: Range<i32>) -> i32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        range.start + ((bits ^ (bits >> 31)) % range.len() as u64) as i32
    }

    pub fn chance(&mut self, percent: u8) -> bool {
        self.roll(0..100) < percent.into()
    }
}
