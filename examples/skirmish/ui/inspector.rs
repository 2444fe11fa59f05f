//! Shows what `World::inspect` finds. A component that you add appears here by itself.

use ecs_core::{InspectedLink, World};
use ratatui::prelude::*;
use ratatui::widgets::{Paragraph, Wrap};

use super::app::App;
use super::theme;
use crate::battle::units::Name;

pub fn draw(app: &App, area: Rect, buffer: &mut Buffer) {
    let world = &app.game.world;
    let Some(found) = app.selected.and_then(|entity| world.inspect(entity).ok()) else {
        return theme::pane("Inspector").render(area, buffer);
    };
    let mut lines: Vec<Line> =
        found.families.iter().map(|name| format!("in {name}").fg(theme::WARNING).into()).collect();
    lines.extend(found.links.iter().map(|link| describe(world, "→", link)));
    lines.extend(found.linked_from.iter().map(|link| describe(world, "←", link)));
    lines.extend(found.components.iter().map(|component| {
        let (name, value) = (component.info.name(), component.value.as_deref().unwrap_or_default());
        // `Debug` repeats the name, and the pane has no room for brackets.
        let value = value.strip_prefix(name).unwrap_or(value).replace(": ", "=");
        let value = value.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).unwrap_or(&value);
        Line::from(vec![name.fg(theme::ACCENT), format!(" {}", value.trim_matches([' ', '{', '}'])).into()])
    }));

    let name = world.get::<Name>(found.entity).map_or("entity", |name| &name.0);
    let pane = theme::pane(&format!("{name} {}", found.entity));
    Paragraph::new(lines).wrap(Wrap { trim: true }).block(pane).render(area, buffer);
}

fn describe(world: &World, arrow: &str, link: &InspectedLink) -> Line<'static> {
    let other = world.get::<Name>(link.other).map_or_else(|| link.other.to_string(), |name| name.0.clone());
    let by = format!(" {}.{}", link.component.name(), link.field);
    Line::from(vec![format!("{arrow} ").fg(theme::GOOD), other.into(), by.fg(theme::DIM)])
}
