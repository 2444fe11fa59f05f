//! Draws the match and reads the keys, at 60 frames a second.

use std::io::{self, Write, stdout};
use std::time::{Duration, Instant};

use crossterm::event::{self, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::style::{Color, Print, ResetColor, SetForegroundColor};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, queue};
use ecs_core::prelude::*;

use crate::Failure;
use crate::game::{Body, Drone, FRAME, FULL_HULL, HEIGHT, Input, Score, Ship, Shot, Sound, Star, WIDTH, Wrecked};
use crate::peer::{Ending, Peer};

const COLUMNS: usize = WIDTH as usize;
const ROWS: usize = HEIGHT as usize;
const COLORS: [Color; 2] = [Color::Cyan, Color::Yellow];
const KEYS: &str = "Up, Down: steer   Space: bolt   M: missile   Q: quit";

/// Takes over the terminal, and gives it back however the game ends.
struct Screen;

impl Screen {
    fn open() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let screen = Self;
        execute!(stdout(), EnterAlternateScreen, cursor::Hide)?;
        // Otherwise a panic's message would go with the screen.
        let print_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            Self::close();
            print_panic(panic);
        }));
        Ok(screen)
    }

    fn close() {
        _ = execute!(stdout(), ResetColor, cursor::Show, LeaveAlternateScreen);
        _ = terminal::disable_raw_mode();
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            Self::close();
        }
    }
}

/// A line of text that shows for a while.
#[derive(Default)]
struct Caption {
    text: String,
    until_frame: i32,
}

impl Caption {
    fn at(&self, frame: i32) -> &str {
        if frame < self.until_frame { &self.text } else { "" }
    }
}

pub fn play(peer: &mut Peer) -> Result<Ending, Failure> {
    let _screen = Screen::open()?;
    let mut sounds = peer.rollback.effects::<Sound>(&mut peer.world);
    let mut wrecks = peer.rollback.confirmed_effects::<Wrecked>(&mut peer.world);
    let (mut noises, mut news) = (<[Caption; 2]>::default(), Caption::default());
    let (mut keys, mut due, mut sampled_frame) = (Keys::default(), Instant::now(), None);
    let mut input = Input::default();
    loop {
        // A peer that is ahead would do all the rolling back, so it slows down a little.
        let length = if peer.session.frames_ahead() > 0 { FRAME.mul_f32(1.1) } else { FRAME };
        due = Instant::now().max(due + length);
        keys.read_until(due)?;
        if keys.quit {
            return Ok(peer.quit());
        }

        // GGRS keeps the first input that it gets for a frame. While it waits, the keys are saved for the next.
        let frame = peer.session.current_frame();
        if sampled_frame.replace(frame) != Some(frame) {
            input = keys.take_input();
        }
        if let Some(ending) = peer.tick(input)? {
            return Ok(ending);
        }

        for sound in sounds.take() {
            let (player, text) = match sound {
                Sound::Fired { player } => (player, "pew"),
                Sound::Struck { player } => (player, "CLANG"),
            };
            noises[player] = Caption { text: text.to_owned(), until_frame: frame + 8 };
        }
        for Wrecked { player, .. } in wrecks.take() {
            let text = if player == peer.player { "You are wrecked." } else { "A point to you!" };
            news = Caption { text: text.to_owned(), until_frame: frame + 90 };
        }
        let news = if peer.is_interrupted || frame == 0 { "Waiting for the other player..." } else { news.at(frame) };
        draw(peer, [noises[0].at(frame), noises[1].at(frame)], news)?;
    }
}

/// A terminal does not tell when a key is let go, so each press of an arrow steers for a few frames.
#[derive(Default)]
struct Keys {
    input: Input,
    frames_to_steer: u8,
    quit: bool,
}

impl Keys {
    fn read_until(&mut self, deadline: Instant) -> io::Result<()> {
        // At least once, even if the frame is late.
        while event::poll(deadline.saturating_duration_since(Instant::now()).max(Duration::from_micros(1)))? {
            let Some(key) = event::read()?.as_key_event().filter(|key| key.kind != KeyEventKind::Release) else {
                continue;
            };
            match key.code {
                KeyCode::Up | KeyCode::Char('w' | 'W') => (self.input.steer, self.frames_to_steer) = (-1, 8),
                KeyCode::Down | KeyCode::Char('s' | 'S') => (self.input.steer, self.frames_to_steer) = (1, 8),
                KeyCode::Char(' ') => self.input.bolt = true,
                KeyCode::Char('m' | 'M') => self.input.missile = true,
                KeyCode::Char('q' | 'Q') | KeyCode::Esc => self.quit = true,
                KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => self.quit = true,
                _ => {}
            }
        }
        Ok(())
    }

    fn take_input(&mut self) -> Input {
        self.frames_to_steer = self.frames_to_steer.saturating_sub(1);
        let steer = if self.frames_to_steer > 0 { self.input.steer } else { 0 };
        std::mem::replace(&mut self.input, Input { steer, ..Input::default() })
    }
}

fn field(world: &World) -> [[(char, Color); COLUMNS]; ROWS] {
    let mut cells = [[(' ', Color::DarkGrey); COLUMNS]; ROWS];
    let mut put = |body: &Body, cell| {
        if let Some(place) = cells.get_mut(body.y as usize).and_then(|row| row.get_mut(body.x as usize)) {
            *place = cell;
        }
    };
    for (star, body) in &world.query::<(&Star, &Body)>() {
        put(
            body,
            (if star.size < 3 { '.' } else { '+' }, if star.glow > 0.4 { Color::White } else { Color::DarkGrey }),
        );
    }
    for (shot, body) in &world.query::<(&Shot, &Body)>() {
        put(body, (if shot.damage > 1 { '*' } else { '-' }, COLORS[shot.player]));
    }
    for (_, ship, body) in &world.query::<(&Drone, Via<ChildOf, &Ship>, &Body)>() {
        put(body, ('o', COLORS[ship.player]));
    }
    for (ship, body) in &world.query::<(&Ship, &Body)>() {
        put(body, (['>', '<'][ship.player], COLORS[ship.player]));
    }
    cells
}

fn draw(peer: &Peer, noises: [&str; 2], news: &str) -> io::Result<()> {
    // Gathered and written at once, so that it does not flicker.
    let mut out = Vec::new();
    queue!(out, cursor::MoveTo(0, 0))?;
    let (columns, rows) = terminal::size()?;
    if usize::from(columns) <= COLUMNS || usize::from(rows) < ROWS + 5 {
        queue!(out, Clear(ClearType::All), Print(format!("The game needs {} by {}.", COLUMNS + 1, ROWS + 5)))?;
    } else {
        draw_match(&mut out, peer, noises, news)?;
    }
    stdout().write_all(&out)?;
    stdout().flush()
}

fn draw_match(out: &mut Vec<u8>, peer: &Peer, noises: [&str; 2], news: &str) -> io::Result<()> {
    let end_line = |out: &mut Vec<u8>| queue!(out, ResetColor, Clear(ClearType::UntilNewLine), Print("\r\n"));
    let points = peer.world.resource::<Score>().map_or([0; 2], |score| score.points);
    for player in 0..2 {
        let ships = peer.world.query::<&Ship>();
        let hull = ships.iter().find(|ship| ship.player == player).map_or(0, |ship| ship.hull.max(0));
        let (name, bar) = (if player == peer.player { "You" } else { "Foe" }, "#".repeat(hull as usize));
        let text = format!("{name}: {} [{bar:full$}] {}", points[player], noises[player], full = FULL_HULL as usize);
        let width = [COLUMNS - 22, 0][player];
        queue!(out, SetForegroundColor(COLORS[player]), Print(format!("{text:width$}")))?;
    }
    end_line(out)?;

    let rule = "=".repeat(COLUMNS);
    queue!(out, Print(&rule))?;
    end_line(out)?;
    for row in field(&peer.world) {
        for run in row.chunk_by(|left, right| left.1 == right.1) {
            queue!(out, SetForegroundColor(run[0].1), Print(run.iter().map(|cell| cell.0).collect::<String>()))?;
        }
        end_line(out)?;
    }
    queue!(out, Print(&rule))?;
    end_line(out)?;

    let seconds = (peer.frames - peer.session.current_frame()).max(0) / 60;
    queue!(out, Print(format!("{seconds} s left   {} rollbacks   {news}", peer.rollbacks)))?;
    end_line(out)?;
    queue!(out, Print(KEYS), Clear(ClearType::FromCursorDown))
}
