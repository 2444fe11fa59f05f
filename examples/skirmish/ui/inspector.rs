//! Shows what `World::inspect` finds. A component that you add appears here by itself.

use ecs_core::{Entity, InspectedLink, World};
use ratatui::prelude::*;
use ratatui::widgets::{Paragraph, Wrap};

use super::app::App;
use super::theme;
use crate::battle::units::Name;

pub fn draw(app: &App, area: Rect, buffer: &mut Buffer) {
    let world = &app.game.world;
    let Some(mut found) = app.selected.and_then(|entity| world.inspect(entity).ok()) else {
        return theme::pane("Inspector").render(area, buffer);
    };
    found.components.sort_by_key(|component| component.info.name());

    let families = found.families.iter().map(|name| format!("in {name}").fg(theme::WARNING).into());
    let values = found.components.iter().map(|component| {
        let (name, value) = (component.info.name(), component.value.as_deref().unwrap_or_default());
        // `Debug` repeats the name, and the pane has no room for brackets.
        let value = value.strip_prefix(name).unwrap_or(value).replace(": ", "=");
        let value = value.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).unwrap_or(&value);
        Line::from(vec![name.fg(theme::ACCENT), format!(" {}", value.trim_matches([' ', '{', '}'])).into()])
    });
    let links = by_field(world, "→", &found.links).chain(by_field(world, "←", &found.linked_from));
    let lines = Text::from_iter(families.chain(values).chain(links).skip(app.scroll));

    let pane = theme::pane(&format!("{} {}", name_of(world, found.entity), found.entity));
    let pane = pane.title_bottom(Line::from(" PgUp PgDn ".fg(theme::DIM)).right_aligned());
    Paragraph::new(lines).wrap(Wrap { trim: true }).block(pane).render(area, buffer);
}

fn by_field<'a>(world: &'a World, arrow: &'a str, links: &'a [InspectedLink]) -> impl Iterator<Item = Line<'a>> {
    links.chunk_by(|a, b| (a.component, a.field) == (b.component, b.field)).map(move |links| {
        let others: Vec<_> = links.iter().map(|link| name_of(world, link.other)).collect();
        let field = format!("{arrow} {}.{} ", links[0].component.name(), links[0].field);
        Line::from(vec![field.fg(theme::GOOD), others.join(", ").into()])
    })
}

fn name_of(world: &World, entity: Entity) -> &str {
    world.get::<Name>(entity).map_or("entity", |name| &name.0)
}
