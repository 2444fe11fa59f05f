//! What can go wrong.

use std::fmt;

use ecs_core::Difference;
use ggrs::{Frame, GgrsError};

/// Why a call on a [`Rollback`](crate::Rollback) has failed.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// GGRS has refused to advance, as it does when a local player has no input. Nothing has changed.
    Session(GgrsError),
    /// A snapshot, a restore or a checksum has failed. If that was in `advance`, the session cannot go on.
    World(ecs_core::Error),
    /// Systems or their commands have failed. Every frame was played to its end, so the session can go on.
    #[non_exhaustive]
    Systems {
        /// What `Schedule::run` gave, with each frame for which it gave an error.
        failures: Vec<(Frame, ecs_core::Error)>,
    },
    /// A `SyncTestSession` has played the same frames twice, with different results.
    #[non_exhaustive]
    Mismatch {
        /// The first frame at whose start the world differed.
        frame: Frame,
        /// How it differed. The earlier play is on the left.
        differences: Vec<Difference>,
    },
    /// The session has asked for other frames than this `Rollback` has played.
    #[non_exhaustive]
    OutOfStep {},
    /// There is no confirmed snapshot of this frame.
    #[non_exhaustive]
    NotKept {
        /// The frame that was asked for.
        frame: Frame,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Session(error) => write!(f, "GGRS cannot advance: {error}"),
            Self::World(error) => error.fmt(f),
            Self::Systems { failures } => {
                let lines: Vec<_> = failures.iter().map(|(frame, error)| format!("frame {frame}: {error}")).collect();
                f.write_str(&lines.join("\n"))
            }
            Self::Mismatch { frame, differences } => {
                write!(f, "the world differed at the start of frame {frame} when it was played again")?;
                if let Some((first, rest)) = differences.split_first() {
                    write!(f, ": {first}")?;
                    if !rest.is_empty() {
                        write!(f, ", and {} more", rest.len())?;
                    }
                }
                f.write_str("; `Schedule::verify` names the system")
            }
            Self::OutOfStep {} => f.write_str(
                "the session and the `Rollback` are out of step: make a new `Rollback` for each session, leave \
                 `advance_frame` to it, and end the session if a snapshot fails or a system panics",
            ),
            Self::NotKept { frame } => {
                write!(f, "there is no snapshot of frame {frame}: it is too old, or is not confirmed yet")
            }
        }
    }
}

impl std::error::Error for Error {}

impl From<ecs_core::Error> for Error {
    fn from(error: ecs_core::Error) -> Self {
        Self::World(error)
    }
}
