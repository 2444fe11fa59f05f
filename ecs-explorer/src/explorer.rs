//! What a game calls.

use std::fmt;
use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use ecs_core::{Error, Schedule, World};
use tokio::sync::oneshot;

use crate::history::History;
use crate::message::{Answer, Request};
use crate::player::{Mode, Player};
use crate::routes::{self, Game};
use crate::server::Server;
use crate::token;

/// Once a call of `run` has spent this long on requests, the rest wait for the next.
const SERVING_BUDGET: Duration = Duration::from_millis(4);
/// A paused `run` waits this long for a request, so that a loop with no sleep of its own does not spin.
const PAUSED_WAIT: Duration = Duration::from_millis(1);

/// Serves a page that shows one world and its schedule. Dropping it stops the server.
pub struct Explorer {
    server: Server,
    player: Player,
    /// Tells this run of the game from the next.
    run_id: String,
    /// A step is answered once it has been taken, in the next call of `run`.
    stepping: Option<oneshot::Sender<Answer>>,
}

/// The settings of an [`Explorer`], from [`Explorer::builder`].
#[derive(Clone, Debug)]
#[must_use]
pub struct ExplorerBuilder {
    port: u16,
    has_history: bool,
    history_bytes: usize,
    starts_paused: bool,
    token_file: Option<PathBuf>,
}

impl Explorer {
    /// Starts with the usual settings, and prints its address to standard error.
    ///
    /// # Errors
    /// As [`ExplorerBuilder::open`].
    pub fn open() -> io::Result<Self> {
        let explorer = Self::builder().open()?;
        eprintln!("explorer: {}", explorer.address());
        Ok(explorer)
    }

    /// The usual settings, to change.
    pub fn builder() -> ExplorerBuilder {
        ExplorerBuilder {
            port: 7327,
            has_history: true,
            history_bytes: 64 << 20,
            starts_paused: false,
            token_file: std::env::current_exe().ok().map(|program| program.with_added_extension("explorer-token")),
        }
    }

    /// The address of the page, with the token in it. The JSON routes are under this, at `api/`.
    pub fn address(&self) -> &str {
        &self.server.address
    }

    /// Runs a frame as [`Schedule::run`] does, and then answers the page. While the page has the game paused it runs no
    /// frame and returns within a few milliseconds, so the game can go on drawing.
    ///
    /// # Errors
    /// As `Schedule::run`, from the call in which the frame ends. What the page asks for is never an error here.
    ///
    /// # Panics
    /// As `Schedule::run`.
    pub fn run(&mut self, schedule: &mut Schedule, world: &mut World, delta: Duration) -> Result<(), Error> {
        let result = self.player.advance(schedule, world, delta);
        if let Some(reply) = self.stepping.take() {
            _ = reply.send(Ok(routes::status(&self.game(schedule, world))));
        }
        let first = match self.player.mode {
            Mode::Playing => self.server.requests.try_recv().ok(),
            _ => self.server.requests.recv_timeout(PAUSED_WAIT).ok(),
        };
        let Some(first) = first else { return result };
        self.serve(first, schedule, world);
        // A call ends at most one frame, so at most one of the two is an error.
        result.and(self.player.unreported.take().map_or(Ok(()), Err))
    }

    /// Whether the game is paused, by the page, by a watch or by [`set_paused`](Self::set_paused).
    pub fn is_paused(&self) -> bool {
        self.player.mode != Mode::Playing
    }

    /// Pauses or resumes, as the page's button does. A game with a pause of its own calls this and goes on calling
    /// [`run`](Self::run), since nothing else answers the page.
    pub fn set_paused(&mut self, is_paused: bool) {
        if is_paused != self.is_paused() {
            self.player.set_mode(if is_paused { Mode::Paused } else { Mode::Playing });
        }
    }

    /// Whether the next [`run`](Self::run) will begin a frame. It does not while the game is paused, or is part of the way
    /// through one. A game that does something for each frame, such as sending its input, asks this first.
    pub fn will_begin_frame(&self) -> bool {
        self.player.mode != Mode::Paused && self.player.position.is_none()
    }

    fn game<'a>(&'a mut self, schedule: &'a mut Schedule, world: &'a mut World) -> Game<'a> {
        Game { schedule, world, player: &mut self.player, run_id: &self.run_id }
    }

    #[cold]
    fn serve(&mut self, first: Request, schedule: &mut Schedule, world: &mut World) {
        let started = Instant::now();
        self.player.profile.keep_timing(schedule);
        let mut next = Some(first);
        while let Some(Request { route, input, reply }) = next {
            // An edit that its client has given up on must not happen later.
            if !reply.is_closed() {
                let answer = routes::answer(&mut self.game(schedule, world), &route, &input);
                if matches!(self.player.mode, Mode::StepFrame | Mode::StepSystem) {
                    self.stepping = Some(reply);
                    return;
                }
                _ = reply.send(answer);
            }
            next = if started.elapsed() < SERVING_BUDGET { self.server.requests.try_recv().ok() } else { None };
        }
    }
}

/// It leaves out the address, which holds the token.
impl fmt::Debug for Explorer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Explorer").field("frame", &self.player.frame).finish_non_exhaustive()
    }
}

impl ExplorerBuilder {
    /// The port to try first, which is usually 7327. If that and the next nine are taken, or it is 0, any free one is used.
    pub fn port(self, port: u16) -> Self {
        Self { port, ..self }
    }

    /// Whether it starts by keeping a snapshot of each frame, as it usually does. The page can switch that.
    pub fn history(self, is_on: bool) -> Self {
        Self { has_history: is_on, ..self }
    }

    /// About how much memory the history may take, which is usually 64 MiB. The oldest frames go first.
    pub fn history_bytes(self, bytes: usize) -> Self {
        Self { history_bytes: bytes, ..self }
    }

    /// Whether the game waits for the page before its first frame.
    pub fn paused(self, is_paused: bool) -> Self {
        Self { starts_paused: is_paused, ..self }
    }

    /// Where the token is kept, so that an open page finds the game again after a restart. That is usually beside the
    /// program, with `.explorer-token` added to its name. With `None`, or a file that cannot be written, each run has a
    /// new token.
    pub fn token_file(self, path: Option<PathBuf>) -> Self {
        Self { token_file: path, ..self }
    }

    /// Starts the server, on loopback. It prints nothing, so show its [`address`](Explorer::address) yourself.
    ///
    /// # Errors
    /// If the system gives no port, no thread or no random numbers.
    pub fn open(self) -> io::Result<Explorer> {
        let token = self.token_file.as_deref().map_or_else(token::random, token::kept_in)?;
        let mut player = Player::new(History::new(self.has_history, self.history_bytes));
        if self.starts_paused {
            player.set_mode(Mode::Paused);
        }
        Ok(Explorer { server: Server::start(self.port, token)?, player, run_id: token::random()?, stepping: None })
    }
}
