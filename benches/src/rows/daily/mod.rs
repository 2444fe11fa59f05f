//! Everyday work with events, links, families and commands, written as each library's users would.
//!
//! Where a peer has a faster way beside the usual one, it enters with both, and its best counts.

mod changed;
mod disabled;
mod down;
mod events;
mod family;
mod link_timer;
mod marker;
mod rearranged;
mod reparent;
mod rollback;
mod spawn;
mod tree;
mod via;

use super::each;
use crate::race::Row;
use crate::target::Rivals::{Bevy, ByHand, Unlinked};

pub static ROWS: &[Row] = &[
    Row { unit: "ns an event", ..each("daily_events", events::EVENTS, 20, events::entrants) }.aim(1.0, Bevy),
    each("daily_link_timer", link_timer::TURRETS, 10, link_timer::entrants).aim(0.7, Bevy),
    each("daily_family", family::FIGHTERS, 10, family::entrants).aim(1.0, Bevy),
    each("daily_disabled", disabled::MOVERS, 10, disabled::entrants).aim(0.9, Bevy),
    each("daily_tree", tree::NODES, 3, tree::entrants).aim(1.2, Bevy),
    each("daily_down", tree::NODES, 3, down::still).aim(4.0, Bevy),
    each("daily_down_reparented", tree::NODES, 1, down::reparented).aim(2.0, Bevy),
    each("daily_down_scattered", tree::NODES, 1, down::scattered),
    each("daily_via", via::TURRETS, 5, via::against_bevy).aim(1.5, Bevy),
    each("daily_via_or_get", via::TURRETS, 5, via::against_get).aim(1.0, ByHand),
    Row { unit: "ns a pair", ..each("daily_pairs", rearranged::PAIRS, 5, rearranged::pairs) }.aim(1.0, Bevy),
    each("daily_sorted", rearranged::SPRITES, 10, rearranged::sorted).aim(1.0, Bevy),
    each("daily_changed", changed::TANKS, 20, changed::entrants).aim(1.2, Bevy),
    each("daily_observed_spawn", spawn::MOVERS, 5, spawn::observed).aim(1.3, Bevy),
    each("daily_reparent", reparent::LEAVES, 5, reparent::entrants).aim(1.2, Bevy),
    each("daily_spawn", spawn::MOVERS, 5, spawn::unobserved).aim(1.5, Bevy),
    each("daily_marker", marker::MOVERS, 5, marker::entrants).aim(1.4, Bevy),
    each("daily_rollback", rollback::MOVERS, 20, rollback::entrants).aim(0.25, Unlinked),
];

/// The parent of a node in a tree with four children to a parent, whose nodes are numbered level by level from 0.
fn parent_of(node: usize) -> usize {
    (node - 1) / 4
}
