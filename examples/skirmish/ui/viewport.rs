//! Which cells of the terminal show which tiles.

use ratatui::layout::Rect;

use crate::battle::position::{HEIGHT, Position, WIDTH};

#[derive(Default)]
pub struct Viewport {
    area: Rect,
    /// Columns and rows for one tile.
    zoom: (u16, u16),
    corner: Position,
}

impl Viewport {
    /// Where the whole map does not fit, it scrolls to keep `focus` in view.
    pub fn new(area: Rect, zoom: (u16, u16), focus: Position) -> Self {
        let first =
            |focus: i32, shown: u16, all: i32| (focus - i32::from(shown) / 2).min(all - i32::from(shown)).max(0);
        let (x, y) = (first(focus.x, area.width / zoom.0, WIDTH), first(focus.y, area.height / zoom.1, HEIGHT));
        Self { area, zoom, corner: Position { x, y } }
    }

    pub fn cells_of(&self, tile: Position) -> Option<Rect> {
        let (x, y) = self.point((tile.x as f32 - 0.5, tile.y as f32 - 0.5))?;
        Some(Rect::new(x as u16, y as u16, self.zoom.0, self.zoom.1).intersection(self.area))
    }

    /// In cells and fractions of one. Whole numbers of tiles are their centres.
    pub fn point(&self, (x, y): (f32, f32)) -> Option<(f32, f32)> {
        let x = (x + 0.5 - self.corner.x as f32) * f32::from(self.zoom.0);
        let y = (y + 0.5 - self.corner.y as f32) * f32::from(self.zoom.1);
        let is_shown = (0.0..self.area.width.into()).contains(&x) && (0.0..self.area.height.into()).contains(&y);
        is_shown.then(|| (x + f32::from(self.area.x), y + f32::from(self.area.y)))
    }

    pub fn tile_at(&self, column: u16, row: u16) -> Option<Position> {
        if !self.area.contains((column, row).into()) {
            return None;
        }
        let (x, y) = ((column - self.area.x) / self.zoom.0, (row - self.area.y) / self.zoom.1);
        Some(self.corner.offset(x.into(), y.into())).filter(|tile| tile.index().is_some())
    }
}
