//! The text round the map.

use ratatui::prelude::*;
use ratatui::widgets::Paragraph;

use super::app::App;
use super::input::LEGEND;
use super::theme;
use crate::battle::clock;
use crate::battle::log::{Log, Tone};
use crate::battle::refit::Origin;
use crate::battle::targeting::Order;
use crate::battle::units::{Health, Look, Name, Side};
use crate::battle::waves::{DEADLINE, WAVES};
use crate::battle::weapons::Equipment;

pub fn status(app: &App, area: Rect, buffer: &mut Buffer) {
    let battle = app.game.battle();
    let facts = [
        ("wave", format!("{}/{WAVES}", battle.wave)),
        ("aliens", app.game.world.lookup(&Side::Aliens).count().to_string()),
        ("killed", battle.kills.to_string()),
        ("time left", clock(DEADLINE.saturating_sub(battle.frame))),
        ("speed", format!("{}×", app.speed)),
        ("seed", battle.seed.to_string()),
    ];
    let mut line = Line::from(" SKIRMISH ".fg(theme::BACKGROUND).bg(theme::ACCENT).bold());
    line.extend(facts.into_iter().flat_map(|(name, value)| [format!("  {name} ").fg(theme::DIM), value.bold()]));
    line.render(area, buffer);
}

/// Broken into lines between entries.
pub fn legend(width: u16) -> Vec<Line<'static>> {
    let mut lines: Vec<Line> = Vec::new();
    for (key, meaning) in LEGEND {
        let entry = Line::from(vec![format!(" {key} ").fg(theme::ACCENT), format!("{meaning} ").fg(theme::DIM)]);
        match lines.last_mut().filter(|line| line.width() + entry.width() <= width.into()) {
            Some(line) => line.extend(entry),
            None => lines.push(entry),
        }
    }
    lines
}

pub fn squad(app: &App, area: Rect, buffer: &mut Buffer) {
    let soldiers = app.game.world.query::<(&Name, &Look, &Health, &Equipment, Option<&Origin>, Option<&Order>)>();
    let bar = if area.width < 32 { 5 } else { 8 };
    let rows = (1..).zip(app.squad()).filter_map(|(key, soldier)| {
        let (name, look, health, equipment, origin, order) = soldiers.get(soldier).ok()?;
        let full = (health.share() * bar as f32).ceil() as usize;
        let doing = match order {
            Some(Order::Hold(_)) => "holds".fg(theme::ACCENT),
            Some(Order::Attack(_)) => "attacks".fg(theme::ACCENT),
            None => origin.map_or("", |origin| &origin.0).fg(theme::DIM),
        };
        let row = Line::from(vec![
            format!("{key} ").fg(theme::DIM),
            format!("{} {:6}", look.glyph, name.0).fg(Color::Indexed(look.colour)).bold(),
            "━".repeat(full).fg(theme::health(health.share())),
            "━".repeat(bar - full).fg(theme::BORDER),
            format!(" {:3}", "●".repeat(equipment.grenades.len())).fg(theme::WARNING),
            doing,
        ]);
        Some(if app.selected == Some(soldier) { row.bg(theme::SQUAD) } else { row })
    });
    Paragraph::new(Text::from_iter(rows)).block(theme::pane("Squad")).render(area, buffer);
}

pub fn log(app: &App, area: Rect, buffer: &mut Buffer) {
    let Some(Log(entries)) = app.game.world.resource() else { return };
    // A short pane has better use for its rows than a border.
    let inner = if area.height >= 5 { theme::pane("Log").inner(area) } else { area };
    if inner != area {
        theme::pane("Log").render(area, buffer);
    }
    let lines = entries.iter().skip(entries.len().saturating_sub(inner.height.into())).map(|entry| {
        let colour = match entry.tone {
            Tone::Plain => theme::TEXT,
            Tone::Good => theme::GOOD,
            Tone::Warning => theme::WARNING,
            Tone::Bad => theme::BAD,
        };
        Line::from(vec![format!(" {} ", clock(entry.frame)).fg(theme::DIM), entry.text.as_str().fg(colour)])
    });
    Text::from_iter(lines).render(inner, buffer);
}
