//! A value as the rows of a form.
//!
//! Each row has its JSON as text, since a browser would round a large integer that it parsed.

use ecs_core::{Error, Field};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Game, Id};
use crate::message::{Answer, Input, Refusal, without_panic};
use crate::watches::read;

const MAX_ROWS: usize = 200;
/// Of a list or a map, so that one long one does not hide the fields after it.
const MAX_PARTS: usize = 50;
const MAX_TEXT_BYTES: usize = 2048;
const MAX_VALUE_BYTES: usize = 1 << 20;

#[derive(Serialize)]
struct Row {
    /// As `set_by_name` takes it.
    path: String,
    label: String,
    depth: usize,
    /// `None` if it is too long.
    json: Option<String>,
    /// How many fields or items it has. `None` for a single value.
    parts: Option<usize>,
}

/// `fields`, or if the value cannot be read, `unreadable`. `declared` gives the order of its own fields.
pub(super) fn form(name: &str, declared: &[Field], read: impl FnOnce() -> Result<Value, Error>) -> Value {
    match without_panic(|| read().map_err(|error| error.to_string())).flatten() {
        Ok(value) => {
            let mut rows = Vec::new();
            let is_whole = add_rows(&mut rows, name.to_owned(), name.to_owned(), 0, &value, declared);
            json!({ "fields": rows, "clipped": !is_whole, "unreadable": null })
        }
        Err(reason) => json!({ "fields": [], "clipped": false, "unreadable": reason }),
    }
}

/// Tells whether every part has got a row.
fn add_rows(rows: &mut Vec<Row>, path: String, label: String, depth: usize, value: &Value, order: &[Field]) -> bool {
    // A path holds a map's keys, which can be of any length.
    if rows.len() == MAX_ROWS || path.len() > MAX_TEXT_BYTES {
        return false;
    }
    // Each with its key as JSON, and its label.
    let mut parts: Vec<(String, String, &Value)> = Vec::new();
    let count = match value {
        Value::Array(items) => {
            let first = items.iter().take(MAX_PARTS).enumerate();
            parts.extend(first.map(|(index, item)| (index.to_string(), index.to_string(), item)));
            Some(items.len())
        }
        // An object whose one key starts with `$` spells a single value that JSON lacks.
        Value::Object(fields) if fields.len() != 1 || !fields.keys().all(|key| key.starts_with('$')) => {
            let first = fields.iter().take(MAX_PARTS.max(order.len()));
            parts.extend(first.map(|(key, field)| (json!(key).to_string(), key.clone(), field)));
            parts.sort_by_key(|(_, key, _)| order.iter().position(|field| field.name() == key).unwrap_or(order.len()));
            Some(fields.len())
        }
        _ => None,
    };
    rows.push(Row { path: path.clone(), label, depth, json: short_json(value), parts: count });
    let mut is_whole = parts.len() == count.unwrap_or(0);
    for (key, label, part) in parts {
        is_whole &= add_rows(rows, format!("{path}[{key}]"), label, depth + 1, part, &[]);
    }
    is_whole
}

/// Stops at the limit, so it costs no more for a huge value.
fn short_json(value: &Value) -> Option<String> {
    let mut buffer = [0; MAX_TEXT_BYTES];
    let mut unused = &mut buffer[..];
    serde_json::to_writer(&mut unused, value).ok()?;
    let len = MAX_TEXT_BYTES - unused.len();
    String::from_utf8(buffer[..len].to_vec()).ok()
}

pub(super) fn value(game: &mut Game<'_>, input: &Input) -> Answer {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Params {
        entity: Option<Id>,
        path: String,
    }
    let Params { entity, path } = input.parse()?;
    let value = read(game.world, entity.map(|id| id.0), &path)?;
    if value.to_string().len() > MAX_VALUE_BYTES {
        return Err(Refusal::cannot(format!("`{path}` has over {MAX_VALUE_BYTES} bytes; ask for a part of it")));
    }
    Ok(json!({ "value": value }))
}
