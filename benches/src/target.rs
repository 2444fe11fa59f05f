//! What a row has to reach, and against whom.

use std::fmt;

use crate::race::Library::*;
use crate::table::Figure;

/// How an entrant works, where a target tells one way from another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Usual,
    /// A table library that keeps this component outside its tables.
    SparseSet,
    /// Hears of each write, and so needs no scan.
    Observer,
    /// A view in a row of calls on the world. It is there for the target alone.
    View,
    /// Writes a leaner encoding than ours.
    Untagged,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rivals {
    Peers,
    TablePeers,
    Scans,
    Views,
    Hecs,
    SameEncoding,
    Bevy,
    /// Our own run on one thread, which stands in the "Plain" column.
    OneThread,
    /// Likewise, our own template that was made in code.
    InCode,
    /// Likewise, a copy of the components' bytes.
    Copying,
    /// Likewise, our own world with no link in it.
    Unlinked,
    /// Likewise, the same work on ecs-core without the feature that the row times.
    ByHand,
    /// Likewise, our own world that has never been larger.
    Fresh,
}

impl Rivals {
    pub fn include(self, &Figure { library, method, .. }: &Figure) -> bool {
        let is_peer = !matches!(library, Ours | Plain);
        match self {
            Self::Peers => is_peer && method != Method::View,
            Self::TablePeers => matches!(library, Hecs | Bevy | Flecs) && method != Method::SparseSet,
            Self::Scans => is_peer && method != Method::Observer,
            Self::Views => is_peer && method == Method::View,
            Self::Hecs => library == Hecs,
            Self::SameEncoding => is_peer && method != Method::Untagged,
            Self::Bevy => library == Bevy && method != Method::View,
            Self::OneThread | Self::InCode | Self::Copying | Self::Unlinked | Self::ByHand | Self::Fresh => {
                library == Plain
            }
        }
    }
}

/// A target below this is easier to read as our time over theirs.
pub const SMALL_RATIO: f64 = 0.1;

#[derive(Clone, Copy)]
pub enum Target {
    /// Our speed over that of the best of the rivals.
    Times(f64, Rivals),
    /// A cost, in the row's unit.
    AtMost(f64),
}

impl Target {
    /// A debug build is only held to iterating as fast as bevy_ecs.
    pub fn in_debug(row: &str) -> Option<Self> {
        (row.starts_with("iter") && row != "iter_behaviour").then_some(Self::Times(1.0, Rivals::Bevy))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::AtMost(cost) => write!(f, "at most {cost}"),
            Self::Times(ratio, rivals) => {
                let whom = match rivals {
                    Rivals::Peers => "",
                    Rivals::TablePeers => " the table peers",
                    Rivals::Scans => " the scans",
                    Rivals::Views => " the best view",
                    Rivals::Hecs => " hecs",
                    Rivals::SameEncoding => " hecs in our encoding",
                    Rivals::Bevy => " bevy_ecs",
                    Rivals::OneThread => " one thread",
                    Rivals::InCode => " one from code",
                    Rivals::Copying => " a plain copy",
                    Rivals::Unlinked => " a world with no link",
                    Rivals::ByHand => " by hand",
                    Rivals::Fresh => " a fresh world",
                };
                if ratio < SMALL_RATIO {
                    write!(f, "at most {:.0} times the time of{whom}", 1.0 / ratio)
                } else {
                    write!(f, "{ratio}×{whom}")
                }
            }
        }
    }
}
