//! Where the game is in time, and moving it.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Game, Id, page_size};
use crate::message::{Answer, Input, clipped};
use crate::player::Mode;

const MAX_VALUE_CHARS: usize = 200;

pub(crate) fn status(game: &Game<'_>) -> Value {
    let (player, history) = (&game.player, &game.player.history);
    json!({
        "run": game.run_id,
        "frame": player.frame,
        "paused": player.mode != Mode::Playing,
        "paused_by": player.paused_by,
        "within": player.position.as_ref().map(|at| json!({ "stage": at.stage, "after": at.after })),
        "entities": game.world.len(),
        "failures": player.profile.failure_count,
        "history": {
            "enabled": history.is_on,
            "first": history.first(),
            "last": history.last(),
            "bytes": history.bytes(),
            "max_bytes": history.max_bytes,
            "error": history.error,
        },
    })
}

fn set_mode(game: &mut Game<'_>, mode: Mode) -> Answer {
    game.player.set_mode(mode);
    Ok(status(game))
}

pub(super) fn pause(game: &mut Game<'_>, _: &Input) -> Answer {
    set_mode(game, Mode::Paused)
}

pub(super) fn resume(game: &mut Game<'_>, _: &Input) -> Answer {
    set_mode(game, Mode::Playing)
}

pub(super) fn step(game: &mut Game<'_>, input: &Input) -> Answer {
    #[derive(Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Unit {
        Frame,
        System,
    }
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Params {
        by: Unit,
    }
    match input.parse::<Params>()?.by {
        Unit::Frame => set_mode(game, Mode::StepFrame),
        Unit::System => set_mode(game, Mode::StepSystem),
    }
}

pub(super) fn rewind(game: &mut Game<'_>, input: &Input) -> Answer {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Params {
        frame: u64,
    }
    game.player.rewind(game.schedule, game.world, input.parse::<Params>()?.frame)?;
    Ok(status(game))
}

pub(super) fn set_history(game: &mut Game<'_>, input: &Input) -> Answer {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Params {
        enabled: bool,
    }
    game.player.history.set_on(input.parse::<Params>()?.enabled);
    Ok(status(game))
}

pub(super) fn changes(game: &mut Game<'_>, input: &Input) -> Answer {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Params {
        frame: u64,
        entity: Option<Id>,
        #[serde(default)]
        offset: usize,
        limit: Option<usize>,
    }
    let Params { frame, entity, offset, limit } = input.parse()?;
    let limit = page_size(limit)?;
    let all = game.player.history.changes(frame)?;
    let wanted = all.iter().filter(|change| entity.is_none_or(|Id(entity)| change.entity() == Some(entity)));
    let shown = |text: Option<&str>| text.map(|text| clipped(text, MAX_VALUE_CHARS));
    let page = wanted.clone().skip(offset).take(limit).map(|change| {
        json!({
            "entity": change.entity().map(|entity| entity.to_string()),
            "path": clipped(change.path(), MAX_VALUE_CHARS),
            "old": shown(change.left()),
            "new": shown(change.right()),
        })
    });
    Ok(json!({ "frame": frame, "total": wanted.count(), "changes": page.collect::<Vec<_>>() }))
}
