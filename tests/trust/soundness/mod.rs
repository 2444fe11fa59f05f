//! Safe code that tries to get round what the library's `unsafe` relies on.

mod aliasing;
mod by_hand;
mod layouts;
mod lying_links;
mod namesakes;
mod subtyping;
mod worlds;

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use ecs_core::prelude::*;

const FRAME: Duration = Duration::from_millis(10);

/// Owns memory, so that a sanitizer sees a misread.
#[derive(Component, Clone, Debug, PartialEq)]
struct Text(String);

#[derive(Component, Clone, Copy, Debug, PartialEq)]
struct Number(u8);

/// The compiler's checks cannot tell its instances apart.
#[derive(Component, Resource, Clone, Debug, PartialEq)]
struct Holder<T>(T);

fn text(text: &str) -> Text {
    Text(text.to_owned())
}

fn texts(world: &World) -> Vec<&str> {
    world.query::<&Text>().iter().map(|text| text.0.as_str()).collect()
}

#[track_caller]
fn assert_panics<T>(code: impl FnOnce() -> T, words: &str) {
    let payload = catch_unwind(AssertUnwindSafe(code)).err().expect("it panics");
    let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    assert!(message.is_some_and(|message| message.contains(words)), "{message:?}");
}

#[track_caller]
fn assert_refused<T: Debug>(result: Result<T, Error>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}
