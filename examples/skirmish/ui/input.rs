//! What the keys and the mouse do.

use crossterm::event::{Event, KeyCode, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind};
use ecs_core::{ChildOf, Entity, Error};

use super::app::App;
use crate::battle::clock;
use crate::battle::targeting::Order;
use crate::battle::units::Side;
use crate::battle::weapons::Equipment;

pub const LEGEND: [(&str, &str); 14] = [
    ("q", "quit"),
    ("space", "pause"),
    ("1-9", "soldier"),
    ("←↑↓→", "aim"),
    ("enter", "go/attack"),
    ("g", "grenade"),
    ("f", "free"),
    ("i", "inspect"),
    ("e", "gear"),
    ("r", "rewind"),
    ("s", "save"),
    ("l", "load"),
    ("n", "new"),
    ("+-", "speed"),
];

pub fn handle(app: &mut App, event: Event) -> Result<(), Error> {
    match event {
        Event::Key(key) if key.modifiers == KeyModifiers::CONTROL => app.has_quit |= key.code == KeyCode::Char('c'),
        Event::Key(key) if key.kind != KeyEventKind::Release => press(app, key.code)?,
        Event::Mouse(mouse) => {
            let Some(tile) = app.viewport.tile_at(mouse.column, mouse.row) else { return Ok(()) };
            app.cursor = tile;
            match mouse.kind {
                MouseEventKind::Down(MouseButton::Left) => press(app, KeyCode::Enter)?,
                MouseEventKind::Down(MouseButton::Right) => press(app, KeyCode::Char('i'))?,
                _ => {}
            }
        }
        _ => {}
    }
    Ok(())
}

fn press(app: &mut App, key: KeyCode) -> Result<(), Error> {
    match key {
        KeyCode::Left => aim(app, -1, 0),
        KeyCode::Right => aim(app, 1, 0),
        KeyCode::Up => aim(app, 0, -1),
        KeyCode::Down => aim(app, 0, 1),
        KeyCode::Char(digit @ '1'..='9') => select(app, app.squad().get(digit as usize - '1' as usize).copied()),
        KeyCode::Tab => select(app, next_of(&app.squad(), app.selected)),
        KeyCode::Char('i') => select(app, app.under_cursor()),
        KeyCode::Char('e') => select(app, next_gear(app)),
        KeyCode::Enter if side_of(app, app.under_cursor()) == Some(Side::Squad) => select(app, app.under_cursor()),
        KeyCode::Enter | KeyCode::Char('g' | 'f') => command(app, key)?,
        KeyCode::PageUp => app.scroll = app.scroll.saturating_sub(3),
        KeyCode::PageDown => app.scroll = (app.scroll + 3).min(18),
        KeyCode::Char(' ') => app.is_paused = !app.is_paused,
        KeyCode::Char('+' | '=') => app.speed = (app.speed * 2).min(8),
        KeyCode::Char('-') => app.speed = (app.speed / 2).max(1),
        KeyCode::Char('r') => {
            app.game.rewind()?;
            app.say(format!("Back to {}.", clock(app.game.battle().frame)));
            app.is_paused = true;
        }
        KeyCode::Char('s') => {
            app.game.world.save_file(&app.save_file)?;
            app.say(format!("Saved to {}.", app.save_file.display()));
        }
        KeyCode::Char('l') => {
            app.game.load(&app.save_file)?;
            app.is_paused = true;
            app.say(format!("Loaded {}.", app.save_file.display()));
        }
        KeyCode::Char('n') => {
            app.game.begin_next()?;
            app.is_paused = false;
        }
        KeyCode::Char('q') => app.has_quit = true,
        _ => {}
    }
    Ok(())
}

fn command(app: &mut App, key: KeyCode) -> Result<(), Error> {
    let Some(soldier) = app.selected.filter(|_| side_of(app, app.selected) == Some(Side::Squad)) else {
        app.say("Choose a soldier first.");
        return Ok(());
    };
    let enemy = app.under_cursor().filter(|&thing| side_of(app, Some(thing)) == Some(Side::Aliens));
    let world = &mut app.game.world;
    match key {
        KeyCode::Char('g') => {
            let thrown = Equipment::throw_on(world, soldier, app.cursor)?;
            app.say(thrown.err().unwrap_or("Grenade!"));
        }
        KeyCode::Char('f') if world.has::<Order>(soldier) => _ = world.remove::<Order>(soldier)?,
        KeyCode::Enter => world.insert(soldier, enemy.map_or(Order::Hold(app.cursor), Order::Attack))?,
        _ => {}
    }
    Ok(())
}

fn aim(app: &mut App, x: i32, y: i32) {
    if app.cursor.offset(x, y).index().is_some() {
        app.cursor = app.cursor.offset(x, y);
    }
}

fn select(app: &mut App, entity: Option<Entity>) {
    app.selected = entity.or(app.selected);
    app.scroll = 0;
}

fn side_of(app: &App, entity: Option<Entity>) -> Option<Side> {
    app.game.world.get(entity?).copied()
}

/// Goes round a unit and the things that it carries.
fn next_gear(app: &App) -> Option<Entity> {
    let (world, selected) = (&app.game.world, app.selected?);
    let owner = world.get::<ChildOf>(selected).map_or(selected, |child| child.0);
    let round: Vec<_> = [owner].into_iter().chain(world.sources::<ChildOf>(owner)).collect();
    next_of(&round, app.selected)
}

fn next_of(round: &[Entity], present: Option<Entity>) -> Option<Entity> {
    round.iter().skip_while(|&&entity| Some(entity) != present).nth(1).or(round.first()).copied()
}
