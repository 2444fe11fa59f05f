//! Shares out the terminal. The map comes first, and the panes get what is left.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::prelude::*;
use ratatui::widgets::{Block, Paragraph, Wrap};

use super::app::App;
use super::viewport::Viewport;
use super::{inspector, map, notices, panes, theme};
use crate::battle::position::{HEIGHT, WIDTH};

/// Columns and rows for one tile, with the smallest terminal for each.
const ZOOMS: [((u16, u16), (u16, u16)); 3] = [((4, 2), (150, 46)), ((3, 1), (116, 0)), ((2, 1), (58, 0))];

pub fn draw(frame: &mut Frame, app: &mut App) {
    let (area, buffer) = (frame.area(), frame.buffer_mut());
    Block::new().fg(theme::TEXT).bg(theme::BACKGROUND).render(area, buffer);
    if area.width < 20 || area.height < 8 {
        app.viewport = Viewport::default();
        return Paragraph::new("Too small. q quits.").wrap(Wrap { trim: true }).render(area, buffer);
    }
    let fitting = ZOOMS.iter().find(|(_, (width, height))| area.width >= *width && area.height >= *height);
    let zoom = fitting.map_or((1, 1), |(zoom, _)| *zoom);

    let legend = panes::legend(area.width);
    let legend_height = (legend.len() as u16).min(area.height / 8);
    let [top, body, bottom] = Layout::vertical([Length(1), Fill(1), Length(legend_height)]).areas(area);
    let [left, right] = Layout::horizontal([Length(WIDTH as u16 * zoom.0 + 2), Fill(1)]).areas(body);
    let [field, log] = Layout::vertical([Length(HEIGHT as u16 * zoom.1 + 2), Fill(1)]).areas(left);

    panes::status(app, top, buffer);
    Text::from(legend).render(bottom, buffer);
    panes::log(app, log, buffer);
    if right.width >= 18 {
        let [squad, inspected] = Layout::vertical([Length(app.squad().len() as u16 + 2), Fill(1)]).areas(right);
        panes::squad(app, squad, buffer);
        inspector::draw(app, inspected, buffer);
    }

    let border = notices::map_border(app);
    app.viewport = Viewport::new(border.inner(field), zoom, app.cursor);
    border.render(field, buffer);
    map::draw(app, buffer);
    notices::outcome(app, field, buffer);
    notices::mistakes(app, body, buffer);
}
