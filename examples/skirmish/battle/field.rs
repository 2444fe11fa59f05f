//! A grid of the cover, kept by a handler, for questions about sight and shelter.

use ecs_core::prelude::*;

use super::position::{Position, TILES};
use super::terrain::Cover;

/// Transient, so no save holds it: after a load or a rewind the handler is told of each piece again.
#[derive(Resource)]
#[resource(transient)]
pub struct Field {
    #[entity_link(skip)]
    tiles: Vec<Option<(Entity, Cover)>>,
}

#[handler(listens(Cover))]
impl Field {
    fn register(&mut self, event: &OnAnyAdd, pieces: Query<(&Position, &Cover)>) -> Result<(), Error> {
        let (position, &cover) = pieces.get(event.entity)?;
        if let Some(index) = position.index() {
            self.tiles[index] = Some((event.entity, cover));
        }
        Ok(())
    }

    fn unregister(&mut self, event: &OnAnyRemove) {
        for tile in &mut self.tiles {
            tile.take_if(|(piece, _)| *piece == event.entity);
        }
    }
}

impl Default for Field {
    fn default() -> Self {
        Self { tiles: vec![None; TILES] }
    }
}

impl Field {
    fn cover(&self, tile: Position) -> Option<(Entity, Cover)> {
        self.tiles[tile.index()?]
    }

    pub fn is_open(&self, tile: Position) -> bool {
        tile.index().is_some_and(|index| self.tiles[index].is_none())
    }

    pub fn has_sight(&self, from: Position, to: Position) -> bool {
        !from.between(to).any(|tile| matches!(self.cover(tile), Some((_, Cover::High))))
    }

    /// The piece beside `tile` that faces `threat`, and where it is. Nothing shelters from a neighbour.
    pub fn shelter(&self, tile: Position, threat: Position) -> Option<(Entity, Position)> {
        let (x, y) = (threat.x - tile.x, threat.y - tile.y);
        let beside = |along: i32, across: i32, side: Position| {
            let faces = along.abs() > 1 && 2 * along.abs() >= across.abs();
            self.cover(side).filter(|_| faces).map(|(piece, _)| (piece, side))
        };
        beside(x, y, tile.offset(x.signum(), 0)).or_else(|| beside(y, x, tile.offset(0, y.signum())))
    }
}
