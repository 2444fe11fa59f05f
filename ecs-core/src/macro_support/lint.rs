//! Warnings at compile time. A macro writes a call that reaches a deprecated function only if the program has the mistake.

/// Whether a function that runs for each entity takes an `EventReader`.
pub struct ReaderInLoop<const IS_SO: bool>;

impl ReaderInLoop<false> {
    /// Does nothing.
    #[inline(always)]
    pub const fn event_reader() {}
}

impl ReaderInLoop<true> {
    /// Does nothing, with a warning.
    #[deprecated = "this runs for each entity, and the first would read all the events: take `Inbox<E>`, which gives them to each. If there is only one entity, add `#[allow(deprecated)]` to the function"]
    #[inline(always)]
    pub const fn event_reader() {}
}
