//! What passes between the server's thread and the game's.

use std::panic::{AssertUnwindSafe, catch_unwind};

use hyper::StatusCode;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::sync::oneshot;

/// A request that has passed the server's checks, and waits for the game.
pub(crate) struct Request {
    /// The part of the path after `api/`.
    pub(crate) route: String,
    pub(crate) input: Input,
    /// It is closed once the client has gone, or has been told that the game did not answer.
    pub(crate) reply: oneshot::Sender<Answer>,
}

/// A request's parameters.
pub(crate) enum Input {
    /// The query of a `GET`.
    Query(String),
    /// The JSON body of a `POST`.
    Body(Vec<u8>),
}

impl Input {
    pub(crate) fn parse<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        let parsed = match self {
            Self::Query(query) => serde_urlencoded::from_str(query).map_err(|error| error.to_string()),
            Self::Body(body) => serde_json::from_slice(body).map_err(|error| error.to_string()),
        };
        parsed.map_err(|reason| Refusal::new(StatusCode::BAD_REQUEST, format!("cannot read the request: {reason}")))
    }
}

pub(crate) type Answer = Result<Value, Refusal>;

/// Why a request has not been carried out.
pub(crate) struct Refusal {
    pub(crate) status: StatusCode,
    pub(crate) message: String,
}

impl Refusal {
    pub(crate) fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    /// The request is well formed, and the game as it is now cannot meet it.
    pub(crate) fn cannot(message: impl Into<String>) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, message)
    }
}

impl From<ecs_core::Error> for Refusal {
    fn from(error: ecs_core::Error) -> Self {
        Self::cannot(error.to_string())
    }
}

/// Turns a panic into a message. The explorer calls `Clone`, `Debug`, serde and observers where the game alone would not,
/// and that must not end the game. The library keeps a world whole through any panic.
pub(crate) fn without_panic<R>(work: impl FnOnce() -> R) -> Result<R, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        format!("the game's code panicked: {}", text.unwrap_or("no message"))
    })
}

/// The text, cut to `limit` characters with an ellipsis if it is longer.
pub(crate) fn clipped(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
