//! GGRS's three kinds of session, behind one trait.

use std::fmt::Debug;
use std::hash::Hash;
use std::marker::PhantomData;
use std::net::SocketAddr;

use ggrs::{DesyncDetection, Frame, GgrsError, GgrsRequest, P2PSession, SpectatorSession, SyncTestSession};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The types of a session whose players give an `I` in each frame, at addresses of type `A`. It predicts that a player
/// goes on as before.
///
/// Any other `ggrs::Config` works too. Its `State` is not used, since the [`Rollback`](crate::Rollback) holds the snapshots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Config<I, A = SocketAddr>(PhantomData<fn() -> (I, A)>);

impl<I, A> ggrs::Config for Config<I, A>
where
    I: Copy + PartialEq + Default + Serialize + DeserializeOwned + Send + Sync + 'static,
    A: Clone + Eq + Hash + Debug + Send + Sync + 'static,
{
    type Input = I;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = ();
    type Address = A;
}

/// A `P2PSession`, a `SpectatorSession` or a `SyncTestSession`. No other type can implement it.
pub trait Session: Sealed {}

impl<S: Sealed> Session for S {}

/// What decides which snapshots and checksums a session needs.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Settings {
    /// The furthest that it rolls back.
    pub window: usize,
    pub checks: Checks,
}

/// Which checksums a session compares.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Checks {
    #[default]
    None,
    /// Those of the frames that are multiples of `interval`, with the other peers'.
    WithPeers { interval: u32 },
    /// Those of each frame, with those of its replays.
    WithReplays,
}

pub trait Sealed {
    type Config: ggrs::Config<Input: Send + Sync>;

    fn settings(&self) -> Settings;

    /// `advance_frame`.
    fn requests(&mut self) -> Result<Vec<GgrsRequest<Self::Config>>, GgrsError>;

    /// How many frames it has asked for, without the replays.
    fn frames(&self) -> Frame;

    /// How many of those have had every player's real input. That holds only straight after `requests`: a poll can bring
    /// an input that has yet to cause its rollback.
    fn confirmed_frames(&self) -> Frame {
        self.frames()
    }
}

impl<T: ggrs::Config<Input: Send + Sync>> Sealed for P2PSession<T> {
    type Config = T;

    fn settings(&self) -> Settings {
        let checks = match self.desync_detection() {
            DesyncDetection::On { interval } => Checks::WithPeers { interval },
            DesyncDetection::Off => Checks::None,
        };
        Settings { window: self.max_prediction(), checks }
    }

    fn requests(&mut self) -> Result<Vec<GgrsRequest<T>>, GgrsError> {
        self.advance_frame()
    }

    fn frames(&self) -> Frame {
        self.current_frame()
    }

    fn confirmed_frames(&self) -> Frame {
        self.current_frame().min(self.confirmed_frame() + 1)
    }
}

impl<T: ggrs::Config<Input: Send + Sync>> Sealed for SyncTestSession<T> {
    type Config = T;

    fn settings(&self) -> Settings {
        Settings { window: self.max_prediction(), checks: Checks::WithReplays }
    }

    fn requests(&mut self) -> Result<Vec<GgrsRequest<T>>, GgrsError> {
        self.advance_frame()
    }

    fn frames(&self) -> Frame {
        self.current_frame()
    }
}

impl<T: ggrs::Config<Input: Send + Sync>> Sealed for SpectatorSession<T> {
    type Config = T;

    fn settings(&self) -> Settings {
        Settings::default()
    }

    fn requests(&mut self) -> Result<Vec<GgrsRequest<T>>, GgrsError> {
        self.advance_frame()
    }

    fn frames(&self) -> Frame {
        // Unlike the others, it counts the last frame that it has played, and not the next.
        self.current_frame() + 1
    }
}
