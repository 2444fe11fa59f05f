//! Adding, listing and removing watches.

use serde::Deserialize;
use serde_json::json;

use super::{Game, Id};
use crate::message::{Answer, Input, Refusal};
use crate::watches::shown;

pub(super) fn list(game: &mut Game<'_>, _: &Input) -> Answer {
    let watches = game.player.watches.all.iter().map(|watch| {
        let log = watch.log.iter().rev();
        let log = log.map(|it| json!({ "frame": it.frame, "system": it.system, "old": it.old, "new": it.new }));
        json!({
            "id": watch.id,
            "entity": watch.entity.map(|entity| entity.to_string()),
            "path": watch.path,
            "pause": watch.pauses,
            "value": shown(watch.value.as_ref()),
            "samples": watch.samples,
            "log": log.collect::<Vec<_>>(),
        })
    });
    Ok(json!({ "watches": watches.collect::<Vec<_>>() }))
}

pub(super) fn add(game: &mut Game<'_>, input: &Input) -> Answer {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Params {
        entity: Option<Id>,
        path: String,
        #[serde(default)]
        pause: bool,
    }
    let Params { entity, path, pause } = input.parse()?;
    let watch = game.player.watches.add(game.world, entity.map(|id| id.0), path)?;
    watch.pauses = pause;
    Ok(json!({ "id": watch.id }))
}

pub(super) fn remove(game: &mut Game<'_>, input: &Input) -> Answer {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Params {
        id: u64,
    }
    let (Params { id }, watches) = (input.parse()?, &mut game.player.watches.all);
    let index = watches.iter().position(|watch| watch.id == id);
    watches.remove(index.ok_or_else(|| Refusal::cannot(format!("there is no watch {id}")))?);
    Ok(json!({}))
}
