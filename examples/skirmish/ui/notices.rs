//! What is laid over the game: messages, the outcome, and mistakes in the templates.

use ecs_core::{Error, Mistake};
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::prelude::*;
use ratatui::widgets::{Block, Clear, Paragraph, Wrap};

use super::app::App;
use super::theme;
use crate::battle::Phase;

pub fn map_border(app: &App) -> Block<'static> {
    let border = match app.game.phase() {
        _ if app.is_paused => theme::pane("Paused: give orders, then press space").border_style(theme::WARNING),
        Phase::Lull => theme::pane("Something stirs in the east"),
        Phase::Assault => theme::pane("Under attack"),
        Phase::Ceasefire { .. } | Phase::Won | Phase::Lost => theme::pane("Silence"),
    };
    match (&app.message, &app.game.explorer) {
        (Some((text, _)), _) => border.title_bottom(format!(" {text} ").fg(theme::WARNING)),
        (None, Some(explorer)) => border.title_bottom(format!("{} ", explorer.address())),
        (None, None) => border,
    }
}

pub fn outcome(app: &App, field: Rect, buffer: &mut Buffer) {
    let (word, colour) = match app.game.phase() {
        Phase::Won => ("V I C T O R Y", theme::GOOD),
        Phase::Lost => ("D E F E A T", theme::BAD),
        _ => return,
    };
    let tally = format!("{} standing, {} killed", app.squad().len(), app.game.battle().kills);
    let lines = vec![word.fg(colour).bold().into(), tally.into(), "n new battle  r rewind".fg(theme::DIM).into()];
    let text = Paragraph::new::<Vec<Line>>(lines).centered().block(Block::bordered().border_style(colour));
    overlay(text, field.centered(Length(30), Length(5)), buffer);
}

pub fn mistakes(app: &App, body: Rect, buffer: &mut Buffer) {
    let Some(errors) = &app.catalogue.mistakes else { return };
    let lines: Vec<Line> = errors.iter().map(|error| shorten(error).into()).collect();
    // A quarter more, for what breaking between words wastes.
    let rows: usize = lines.iter().map(|line| (line.width() * 5 / 4).div_ceil(usize::from(body.width - 2))).sum();
    let height = (rows + 2).min(usize::from(body.height) * 2 / 3) as u16;
    let [_, area] = Layout::vertical([Fill(1), Length(height)]).areas(body);
    let title = format!("Mistakes in the templates: {}. The last good set is in play", lines.len());
    let text = Paragraph::new(lines).wrap(Wrap { trim: true }).block(theme::pane(&title).border_style(theme::BAD));
    overlay(text, area, buffer);
}

/// Leaves out the folder, which would fill the line.
fn shorten(error: &Error) -> String {
    let Error::InFile { mistake, .. } = error else { return error.to_string() };
    let mut mistake = Mistake::clone(mistake);
    mistake.file = mistake.file.and_then(|path| path.file_name().map(Into::into));
    mistake.to_string()
}

fn overlay(text: Paragraph, area: Rect, buffer: &mut Buffer) {
    Clear.render(area, buffer);
    text.fg(theme::TEXT).bg(theme::BACKGROUND).render(area, buffer);
}
