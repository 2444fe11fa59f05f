//! Draws the field, from the ground up.

use ecs_core::{Entity, With, World};
use ratatui::prelude::{Buffer, Color, Modifier, Style};

use super::app::App;
use super::theme;
use super::viewport::Viewport;
use crate::battle::effects::Fading;
use crate::battle::field::Field;
use crate::battle::position::Position;
use crate::battle::shots::Shot;
use crate::battle::targeting::{Order, Target};
use crate::battle::terrain::Cover;
use crate::battle::units::{Health, Look, Side};
use crate::battle::weapons::{Equipment, Weapon};

const BARS: [char; 5] = ['▁', '▂', '▃', '▄', '▅'];

pub fn draw(app: &App, buffer: &mut Buffer) {
    let (world, mut brush) = (&app.game.world, Brush { viewport: &app.viewport, buffer });

    for tile in Position::all() {
        brush.tint(tile, theme::GROUND);
        // Any scramble will do, so long as the grit stays put.
        if (tile.x * tile.x * 7 + tile.y * tile.y * 3 + tile.x * tile.y * 5 + tile.x) % 37 < 5 {
            brush.put(tile, 0, '·', theme::BORDER);
        }
    }
    app.selected.and_then(|unit| shade_range(world, unit, &mut brush));
    for (&tile, look) in world.query::<(&Position, &Look)>().filtered::<With<Fading>>() {
        brush.put(tile, 0, look.glyph, Color::Indexed(look.colour));
    }
    world.query::<&Shot>().iter().for_each(|shot| brush.streak(shot));
    for (&tile, look) in world.query::<(&Position, &Look)>().filtered::<With<Cover>>() {
        brush.fill(tile, look);
    }
    for order in world.query::<&Order>() {
        if let Order::Hold(post) = *order {
            brush.put(post, 0, '◇', theme::ACCENT);
        }
    }

    for (&tile, side) in world.query::<(&Position, &Side)>() {
        brush.fill(tile, &Look { glyph: ' ', colour: 0 });
        brush.tint(tile, if *side == Side::Squad { theme::SQUAD } else { theme::ALIEN });
    }
    app.selected.and_then(|unit| mark_selection(world, unit, &mut brush));
    for (&tile, fading) in world.query::<(&Position, &Fading)>() {
        fading.glow.into_iter().for_each(|glow| brush.tint(tile, Color::Indexed(glow)));
    }
    brush.tint(app.cursor, Color::Indexed(240));
    brush.put(app.cursor, -1, '[', theme::WARNING);
    brush.put(app.cursor, 1, ']', theme::WARNING);
    for (&tile, look, health) in world.query::<(&Position, &Look, &Health)>().filtered::<With<Side>>() {
        brush.put(tile, 0, look.glyph, Style::new().fg(Color::Indexed(look.colour)).add_modifier(Modifier::BOLD));
        if health.lost > 0 {
            brush.put(tile, 1, BARS[(health.share() * 4.9) as usize], theme::health(health.share()));
        }
    }
}

fn shade_range(world: &World, unit: Entity, brush: &mut Brush) -> Option<()> {
    let weapon = world.get::<Weapon>(world.get::<Equipment>(unit)?.weapon?)?;
    let (&from, field) = (world.get::<Position>(unit)?, world.resource::<Field>()?);
    let reached = Position::all().filter(|&tile| weapon.reaches(from, tile, field));
    reached.for_each(|tile| brush.tint(tile, theme::IN_RANGE));
    Some(())
}

fn mark_selection(world: &World, unit: Entity, brush: &mut Brush) -> Option<()> {
    brush.tint(*world.get(unit)?, theme::SELECTED);
    brush.put(*world.get(world.get::<Target>(unit)?.enemy?)?, -1, '›', theme::ACCENT);
    Some(())
}

/// Paints by tile, and leaves out what is not in view.
struct Brush<'a> {
    viewport: &'a Viewport,
    buffer: &'a mut Buffer,
}

impl Brush<'_> {
    fn tint(&mut self, tile: Position, colour: Color) {
        self.buffer.set_style(self.viewport.cells_of(tile).unwrap_or_default(), Style::new().bg(colour));
    }

    fn fill(&mut self, tile: Position, look: &Look) {
        for cell in self.viewport.cells_of(tile).unwrap_or_default().positions() {
            self.buffer[cell].set_char(look.glyph).set_fg(Color::Indexed(look.colour));
        }
    }

    /// In the middle of the tile, or beside that if the tile is wide enough.
    fn put(&mut self, tile: Position, beside: i16, glyph: char, style: impl Into<Style>) {
        let Some(cells) = self.viewport.cells_of(tile).filter(|_| !glyph.is_control()) else { return };
        let cell = ((cells.x + (cells.width - 1) / 2).wrapping_add_signed(beside), cells.y);
        if cells.contains(cell.into()) {
            self.buffer[cell].set_char(glyph).set_style(style);
        }
    }

    /// In Braille, which has eight dots to a cell.
    fn streak(&mut self, shot: &Shot) {
        const BLANK: u32 = 0x2800;
        const DOTS: [[u32; 4]; 2] = [[1, 2, 4, 64], [8, 16, 32, 128]];
        let (length, tail) = (shot.from.distance(shot.impact.at), 2.0 * shot.speed);
        for step in 0..24 {
            let flown = (shot.flown - tail * step as f32 / 24.0).max(0.0);
            let Some((x, y)) = self.viewport.point(shot.from.towards(shot.impact.at, flown / length)) else { continue };
            let cell = &mut self.buffer[(x as u16, y as u16)];
            let old = cell.symbol().chars().next().map(u32::from).filter(|old| old & !0xff == BLANK).unwrap_or(BLANK);
            let dot = DOTS[(x.fract() * 2.0) as usize][(y.fract() * 4.0) as usize];
            cell.set_char(char::from_u32(old | dot).unwrap_or(' ')).set_fg(Color::Indexed(shot.colour));
        }
    }
}
