//! Tiles, and the geometry between them.

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

pub const WIDTH: i32 = 28;
pub const HEIGHT: i32 = 16;
pub const TILES: usize = (WIDTH * HEIGHT) as usize;

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Position {
    pub x: i32,
    pub y: i32,
}

impl Position {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| Self { x, y }))
    }

    /// Its place in a list of all the tiles, if it is on the map.
    pub fn index(self) -> Option<usize> {
        (self.x >= 0 && self.x < WIDTH && self.y >= 0 && self.y < HEIGHT).then(|| (self.y * WIDTH + self.x) as usize)
    }

    pub fn offset(self, x: i32, y: i32) -> Self {
        Self { x: self.x + x, y: self.y + y }
    }

    /// The straight ones first, so that paths do not zigzag.
    pub fn neighbours(self) -> [Self; 8] {
        [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)].map(|(x, y)| self.offset(x, y))
    }

    pub fn distance(self, other: Self) -> f32 {
        let (x, y) = ((other.x - self.x) as f32, (other.y - self.y) as f32);
        (x * x + y * y).sqrt()
    }

    /// The point that is this share of the way to `other`.
    pub fn towards(self, other: Self, share: f32) -> (f32, f32) {
        (self.x as f32 + (other.x - self.x) as f32 * share, self.y as f32 + (other.y - self.y) as f32 * share)
    }

    /// The tiles on the line to `other`, without either end.
    pub fn between(self, other: Self) -> impl Iterator<Item = Self> {
        let steps = (other.x - self.x).abs().max((other.y - self.y).abs());
        (1..steps).map(move |step| {
            let (x, y) = self.towards(other, step as f32 / steps as f32);
            Self { x: x.round() as i32, y: y.round() as i32 }
        })
    }
}
