//! A spatial grid over a sky whose edges join.
//!
//! It holds copies of the birds, so that a parallel loop can read its neighbours while it writes the originals.

use ecs_core::prelude::*;
use glam::{IVec2, Vec2, ivec2};

#[derive(Clone, Copy)]
pub struct Sighting {
    pub position: Vec2,
    pub velocity: Vec2,
}

#[derive(Resource)]
pub struct Grid {
    size: Vec2,
    shape: IVec2,
    cells: Vec<Vec<Sighting>>,
}

impl Grid {
    /// Cells are at least `reach` wide, so whatever is within reach is in the nine round a point.
    pub fn new(size: Vec2, reach: f32) -> Self {
        let shape = (size / reach).as_ivec2().max(IVec2::ONE);
        Self { size, shape, cells: vec![Vec::new(); (shape.x * shape.y) as usize] }
    }

    /// The cells keep their memory from frame to frame.
    pub fn refill(&mut self, birds: impl Iterator<Item = Sighting>) {
        self.cells.iter_mut().for_each(Vec::clear);
        for bird in birds {
            let index = self.index(self.cell_of(bird.position));
            self.cells[index].push(bird);
        }
    }

    /// Visits the birds of the nine cells, with positions relative to `centre`.
    #[inline]
    pub fn for_each_near(&self, centre: Vec2, mut visit: impl FnMut(Sighting)) {
        let home = self.cell_of(centre);
        for y in -1..=1 {
            for x in -1..=1 {
                let cell = home + ivec2(x, y);
                let laps = cell.div_euclid(self.shape);
                let shift = laps.as_vec2() * self.size - centre;
                for bird in &self.cells[self.index(cell - laps * self.shape)] {
                    visit(Sighting { position: bird.position + shift, ..*bird });
                }
            }
        }
    }

    fn cell_of(&self, position: Vec2) -> IVec2 {
        (position / self.size * self.shape.as_vec2()).as_ivec2().clamp(IVec2::ZERO, self.shape - 1)
    }

    fn index(&self, cell: IVec2) -> usize {
        (cell.y * self.shape.x + cell.x) as usize
    }
}
