//! Rollback multiplayer for an [`ecs_core`] world, on [GGRS](ggrs).
//!
//! Build a GGRS session as usual. In each frame, give it the local input, and call [`Rollback::advance`] in place of
//! `Schedule::run`.
//!
//! | For | Use |
//! |---|---|
//! | The players' inputs, in a system | [`Inputs`] |
//! | Sounds, and all else that a rollback cannot take back | [`Rollback::effects`], [`Rollback::confirmed_effects`] |
//! | Finding where two peers have parted | [`Rollback::find_desync`], [`Rollback::world_at`] |
//! | A session's types, and its UDP socket | [`Config`] and [`Socket`], or any of your own |
//!
//! `docs/multiplayer.md` in the repository is the manual, and opens with a whole program.
#![forbid(unsafe_code)]

mod error;
mod inputs;
mod session;
mod socket;

// What is kept of the frames that have been played.
mod desync;
mod effects;
mod history;

mod rollback;

pub use desync::{Checksums, Desync};
pub use effects::Effects;
pub use error::Error;
/// The release of GGRS that this crate is built on.
pub use ggrs;
pub use inputs::Inputs;
pub use rollback::{Advance, Rollback};
pub use session::{Config, Session};
pub use socket::Socket;
