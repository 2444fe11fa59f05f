//! The routes that change the world. Each is one call of the library, whose refusal is passed on in its own words.

use ecs_core::{Error, World};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Game, Id};
use crate::message::{Answer, Input, Refusal};

fn edit<R>(game: &mut Game<'_>, change: impl FnOnce(&mut World) -> Result<R, Error>) -> Result<R, Refusal> {
    let result = change(game.world)?;
    game.player.note_edit(game.world);
    Ok(result)
}

fn done((): ()) -> Value {
    json!({})
}

pub(super) fn set(game: &mut Game<'_>, input: &Input) -> Answer {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Params {
        entity: Option<Id>,
        path: String,
        value: Value,
    }
    let Params { entity, path, value } = input.parse()?;
    let change = |world: &mut World| match entity {
        Some(Id(entity)) => world.set_by_name(entity, &path, value),
        None => world.set_resource_by_name(&path, value),
    };
    edit(game, change).map(done)
}

pub(super) fn insert(game: &mut Game<'_>, input: &Input) -> Answer {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Params {
        entity: Id,
        component: String,
        value: Option<Value>,
    }
    let Params { entity: Id(entity), component, value } = input.parse()?;
    let change = |world: &mut World| match value {
        Some(value) => world.insert_by_name(entity, &component, value),
        None => world.insert_by_name(entity, &component, ()),
    };
    edit(game, change).map(done)
}

pub(super) fn remove(game: &mut Game<'_>, input: &Input) -> Answer {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Params {
        entity: Id,
        component: String,
    }
    let Params { entity: Id(entity), component } = input.parse()?;
    edit(game, |world| world.remove_by_name(entity, &component)).map(done)
}

pub(super) fn enable(game: &mut Game<'_>, input: &Input) -> Answer {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Params {
        entity: Id,
        component: Option<String>,
        enabled: bool,
    }
    let Params { entity: Id(entity), component, enabled } = input.parse()?;
    let change = |world: &mut World| match component {
        Some(component) => world.set_enabled_by_name(entity, &component, enabled),
        None if enabled => world.enable_entity(entity),
        None => world.disable_entity(entity),
    };
    edit(game, change).map(done)
}

pub(super) fn spawn(game: &mut Game<'_>, input: &Input) -> Answer {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Params {
        template: Option<String>,
    }
    let Params { template } = input.parse()?;
    let entity = edit(game, |world| match template {
        Some(template) => world.spawn_named(&template, ()),
        None => world.try_spawn(()),
    })?;
    Ok(json!({ "entity": entity.to_string() }))
}

pub(super) fn despawn(game: &mut Game<'_>, input: &Input) -> Answer {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Params {
        entity: Id,
    }
    let Params { entity: Id(entity) } = input.parse()?;
    edit(game, |world| world.despawn(entity)).map(done)
}
