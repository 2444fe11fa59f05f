//! Takes over the terminal, and gives it back however the game ends.

use std::io::{self, stdout};

use crossterm::cursor::Show;
use crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use crossterm::execute;
use ratatui::DefaultTerminal;

pub struct Borrowed(pub DefaultTerminal);

impl Borrowed {
    pub fn new() -> io::Result<Self> {
        // Ratatui adds a hook that leaves its screen before a panic is printed. Unwinding then drops `self`.
        let terminal = Self(ratatui::try_init()?);
        execute!(stdout(), EnableMouseCapture)?;
        Ok(terminal)
    }
}

impl Drop for Borrowed {
    fn drop(&mut self) {
        _ = execute!(stdout(), DisableMouseCapture, Show);
        // Leaving the screen a second time would move the cursor back over the panic's message.
        if !std::thread::panicking() {
            _ = ratatui::try_restore();
        }
    }
}
