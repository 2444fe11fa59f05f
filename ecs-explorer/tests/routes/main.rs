//! Drives the explorer over HTTP, as its page does.

mod editing;
mod game;
mod guards;
mod memory;
mod reading;
mod support;
mod time;
mod watching;
