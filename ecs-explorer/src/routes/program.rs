//! What the program is made of: its resources, its schedule and its types.

use ecs_core::{ComponentInfo, Registry, RegistryEntry, Templates};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Game;
use super::fields::form;
use crate::message::{Answer, Input};

const MAX_TEMPLATES: usize = 2000;

fn described(entry: RegistryEntry) -> Value {
    json!({ "name": entry.label(), "module": entry.module(), "doc": entry.doc() })
}

pub(super) fn resources(game: &mut Game<'_>, _: &Input) -> Answer {
    let states: Vec<_> = Registry::global().states().collect();
    let resources = game.world.resource_entries().map(|entry| {
        let mut resource = described(entry);
        resource["state"] = json!(states.contains(&entry));
        resource
    });
    Ok(json!({ "resources": resources.collect::<Vec<_>>() }))
}

pub(super) fn resource(game: &mut Game<'_>, input: &Input) -> Answer {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Params {
        name: String,
    }
    let Params { name } = input.parse()?;
    Ok(form(&name, &[], || game.world.resource_by_name(&name)))
}

pub(super) fn schedule(game: &mut Game<'_>, _: &Input) -> Answer {
    let profile = &game.player.profile;
    let documented: Vec<_> = Registry::global().systems().collect();
    let systems = game.schedule.describe().into_iter().enumerate().map(|(index, system)| {
        let entry = documented.iter().find(|entry| entry.name() == system.name && entry.module() == system.module);
        json!({
            "name": system.name,
            "path": format!("{}::{}", system.module, system.name),
            "doc": entry.map_or("", RegistryEntry::doc),
            "stage": system.stage,
            "enabled": system.enabled,
            "reads": system.reads,
            "writes": system.writes,
            "commands": system.issues_commands,
            "nanos": profile.times_of(index).map(|time| time.as_nanos() as u64).collect::<Vec<_>>(),
        })
    });
    let failures = profile.failures.iter().rev();
    let failures = failures.map(|it| json!({ "frame": it.frame, "system": it.system, "message": it.message }));
    Ok(json!({
        "name": game.schedule.name(),
        "threads": game.schedule.threads(),
        "systems": systems.collect::<Vec<_>>(),
        "warnings": game.schedule.warnings(),
        "failures": failures.collect::<Vec<_>>(),
    }))
}

pub(super) fn set_system(game: &mut Game<'_>, input: &Input) -> Answer {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Params {
        system: String,
        enabled: bool,
    }
    let Params { system, enabled } = input.parse()?;
    game.schedule.set_enabled(&system, enabled)?;
    Ok(json!({}))
}

pub(super) fn types(game: &mut Game<'_>, _: &Input) -> Answer {
    let (registry, stats) = (Registry::global(), game.world.stats());
    let mut infos: Vec<_> = registry.components().map(|registration| registration.info()).collect();
    // An instance of a generic type may be in the world and not in the registry.
    let unregistered: Vec<_> =
        stats.components.iter().map(|&(info, _)| info).filter(|it| !infos.contains(it)).collect();
    infos.extend(unregistered);
    let components = infos.into_iter().map(|info| {
        component(info, stats.components.iter().find(|(counted, _)| *counted == info).map_or(0, |(_, count)| *count))
    });
    let templates = game.world.resource::<Templates>().into_iter().flat_map(|templates| {
        templates.names().filter(|name| templates.get(name).is_some_and(|template| !template.is_abstract()))
    });
    Ok(json!({
        "tables": stats.tables,
        "components": components.collect::<Vec<_>>(),
        "resources": registry.resources().map(described).collect::<Vec<_>>(),
        "events": registry.events().map(described).collect::<Vec<_>>(),
        "families": registry.families().map(described).collect::<Vec<_>>(),
        "templates": templates.take(MAX_TEMPLATES).collect::<Vec<_>>(),
    }))
}

fn component(info: &'static ComponentInfo, count: usize) -> Value {
    let fields = info.fields().iter().map(|field| json!({ "name": field.name(), "type": field.type_name() }));
    let links = info.links().map(|link| json!({ "field": link.field(), "on_dead": link.on_dead() }));
    json!({
        "name": info.label(),
        "path": info.path(),
        "doc": info.doc(),
        "count": count,
        "size": info.size(),
        "fields": fields.collect::<Vec<_>>(),
        "requires": info.required().map(ComponentInfo::label).collect::<Vec<_>>(),
        "excludes": info.excluded().map(ComponentInfo::label).collect::<Vec<_>>(),
        "links": links.collect::<Vec<_>>(),
    })
}
