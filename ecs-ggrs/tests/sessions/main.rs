//! Real GGRS sessions, through the public API.

mod advancing;
mod compatibility;
mod desyncs;
mod effects;
mod memory;
mod sockets;
mod support;
