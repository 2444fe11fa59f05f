//! The game in a terminal.

mod app;
mod input;
mod inspector;
mod map;
mod notices;
mod panes;
mod screen;
mod terminal;
mod theme;
mod viewport;

use std::time::{Duration, Instant};

use crossterm::event;

use crate::Failure;
use crate::battle::FRAME;
use crate::options::Options;
use app::App;

const WATCH_EVERY: Duration = Duration::from_millis(300);

pub fn play(options: &Options) -> Result<(), Failure> {
    let mut app = App::new(options)?;
    let mut terminal = terminal::Borrowed::new()?;
    let (mut next_frame, mut next_watch) = (Instant::now(), Instant::now());

    while !app.has_quit {
        if Instant::now() >= next_watch {
            next_watch = Instant::now() + WATCH_EVERY;
            app.watch_templates()?;
        }
        if Instant::now() >= next_frame {
            // A slow terminal slows the game, rather than making it race to catch up.
            next_frame = (next_frame + FRAME).max(Instant::now());
            app.advance();
            terminal.0.draw(|frame| screen::draw(frame, &mut app))?;
        }
        let mut patience = next_frame.saturating_duration_since(Instant::now());
        while event::poll(std::mem::take(&mut patience))? {
            if let Err(error) = input::handle(&mut app, event::read()?) {
                app.say(error);
            }
        }
    }
    Ok(())
}
