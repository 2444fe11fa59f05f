//! The JSON routes, which run on the game's thread. docs/explorer.md is their contract.
//!
//! Every list in an answer has a limit, so what is sent does not grow with the world.

mod edits;
mod entities;
mod fields;
mod program;
mod time;
mod watching;

use ecs_core::{Entity, Schedule, World};
use hyper::StatusCode;
use serde::Deserialize;
use serde_json::Value;

use crate::message::{Answer, Input, Refusal, without_panic};
use crate::player::Player;

pub(crate) use time::status;

pub(crate) struct Game<'a> {
    pub(crate) schedule: &'a mut Schedule,
    pub(crate) world: &'a mut World,
    pub(crate) player: &'a mut Player,
    pub(crate) run_id: &'a str,
}

type Route = fn(&mut Game<'_>, &Input) -> Answer;

const GETS: &[(&str, Route)] = &[
    ("status", |game, _| Ok(status(game))),
    ("entities", entities::list),
    ("entity", entities::inspect),
    ("value", fields::value),
    ("resources", program::resources),
    ("resource", program::resource),
    ("schedule", program::schedule),
    ("types", program::types),
    ("changes", time::changes),
    ("watches", watching::list),
];

const POSTS: &[(&str, Route)] = &[
    ("set", edits::set),
    ("insert", edits::insert),
    ("remove", edits::remove),
    ("enable", edits::enable),
    ("spawn", edits::spawn),
    ("despawn", edits::despawn),
    ("system", program::set_system),
    ("pause", time::pause),
    ("resume", time::resume),
    ("step", time::step),
    ("rewind", time::rewind),
    ("history", time::set_history),
    ("watch", watching::add),
    ("unwatch", watching::remove),
];

pub(crate) fn answer(game: &mut Game<'_>, name: &str, input: &Input) -> Answer {
    let (routes, others, other_method) = match input {
        Input::Query(_) => (GETS, POSTS, "POST"),
        Input::Body(_) => (POSTS, GETS, "GET"),
    };
    let Some((_, route)) = routes.iter().find(|(route, _)| *route == name) else {
        return Err(if others.iter().any(|(route, _)| *route == name) {
            Refusal::new(StatusCode::METHOD_NOT_ALLOWED, format!("`{name}` takes {other_method}"))
        } else {
            Refusal::new(StatusCode::NOT_FOUND, format!("there is no route `{name}`"))
        });
    };
    without_panic(|| route(game, input)).map_err(|message| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, message))?
}

/// An entity in a request, spelled as `3v1`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
struct Id(Entity);

impl TryFrom<String> for Id {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let entity = Entity::deserialize(Value::String(text.clone())).ok().filter(|entity| entity.to_string() == text);
        entity.map(Self).ok_or_else(|| format!("`{text}` is not an entity, such as `3v1`"))
    }
}

const USUAL_PAGE: usize = 100;
const MAX_PAGE: usize = 500;

/// How many rows a page has, for the `limit` in a request.
fn page_size(limit: Option<usize>) -> Result<usize, Refusal> {
    match limit.unwrap_or(USUAL_PAGE) {
        size @ ..=MAX_PAGE => Ok(size),
        _ => Err(Refusal::new(StatusCode::BAD_REQUEST, format!("`limit` is at most {MAX_PAGE}"))),
    }
}
