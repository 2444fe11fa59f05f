//! The list of entities, and everything about one.

use ecs_core::{ChildOf, Entity, EvenDisabled, InspectedComponent, InspectedLink, Matcher, World};
use serde::Deserialize;
use serde_json::{Value, json};

use super::fields::form;
use super::{Game, Id, page_size};
use crate::message::{Answer, Input, clipped, without_panic};

const MAX_LINKS: usize = 100;
const MAX_NAME_CHARS: usize = 60;
const MAX_DEBUG_CHARS: usize = 2000;

/// The text of its component called `Name`, if it has one that is saved as a string.
fn name_of(world: &World, entity: Entity) -> Option<String> {
    let component = world.components(entity).ok()?.find(|info| info.name() == "Name")?;
    let name = without_panic(|| world.get_by_name::<Value>(entity, component.label())).ok()?.ok()?;
    Some(clipped(name.as_str()?, MAX_NAME_CHARS))
}

pub(super) fn list(game: &mut Game<'_>, input: &Input) -> Answer {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Params {
        #[serde(default, rename = "match")]
        text: String,
        parent: Option<Id>,
        #[serde(default)]
        roots: bool,
        #[serde(default)]
        offset: usize,
        limit: Option<usize>,
    }
    let Params { text, parent, roots, offset, limit } = input.parse()?;
    let (world, limit) = (&*game.world, page_size(limit)?);
    // No matcher matches a disabled entity, and the whole list must have those too.
    let matcher = if text.trim().is_empty() { None } else { Some(Matcher::parse(&text)?) };
    let mut found: Vec<Entity> = match (parent, &matcher) {
        (Some(_), _) if roots => Vec::new(),
        (Some(Id(parent)), _) => {
            let matches = |child: &Entity| matcher.as_ref().is_none_or(|matcher| matcher.matches(world, *child));
            world.sources::<ChildOf>(parent).filter(matches).collect()
        }
        (None, Some(matcher)) if roots => matcher.clone().none::<ChildOf>().entities(world).collect(),
        (None, Some(matcher)) => matcher.entities(world).collect(),
        (None, None) => {
            // It is the `EvenDisabled` that lets the query find disabled entities.
            let all = world.query::<(Entity, Option<EvenDisabled<&ChildOf>>)>();
            all.iter().filter(|(_, parent)| !roots || parent.is_none()).map(|(entity, _)| entity).collect()
        }
    };
    let total = found.len();
    let rows: Vec<_> = page_of(&mut found, offset, limit).iter().map(|&entity| row(world, entity)).collect();
    Ok(json!({ "total": total, "entities": rows }))
}

/// That part of them in order, without sorting the rest.
fn page_of(mut entities: &mut [Entity], offset: usize, limit: usize) -> &[Entity] {
    let end = offset.saturating_add(limit);
    if end < entities.len() {
        entities = entities.select_nth_unstable(end).0;
    }
    if offset >= entities.len() {
        return &[];
    }
    entities.select_nth_unstable(offset);
    let page = &mut entities[offset..];
    page.sort_unstable();
    page
}

fn row(world: &World, entity: Entity) -> Value {
    let components: Vec<_> = world.components(entity).into_iter().flatten().map(|info| info.label()).collect();
    json!({
        "id": entity.to_string(),
        "name": name_of(world, entity),
        "enabled": world.is_entity_enabled(entity),
        "components": components,
        "children": world.sources::<ChildOf>(entity).count(),
    })
}

pub(super) fn inspect(game: &mut Game<'_>, input: &Input) -> Answer {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Params {
        entity: Id,
    }
    let (Id(entity), world) = (input.parse::<Params>()?.entity, &*game.world);
    let found = world.inspect(entity)?;
    let components: Vec<_> = found.components.iter().map(|it| component(world, entity, it)).collect();
    Ok(json!({
        "id": entity.to_string(),
        "name": name_of(world, entity),
        "enabled": found.enabled,
        "components": components,
        "links": links(world, &found.links),
        "linked_from": links(world, &found.linked_from),
        "families": found.families,
    }))
}

fn component(world: &World, entity: Entity, component: &InspectedComponent) -> Value {
    let (info, label) = (component.info, component.info.label());
    let mut form = form(label, info.fields(), || world.get_by_name(entity, label));
    form["name"] = json!(label);
    form["doc"] = json!(info.doc());
    form["enabled"] = json!(component.enabled);
    form["debug"] = json!(component.value.as_deref().map(|text| clipped(text, MAX_DEBUG_CHARS)));
    form
}

fn links(world: &World, links: &[InspectedLink]) -> Value {
    let first = links.iter().take(MAX_LINKS).map(|link| {
        json!({
            "component": link.component.label(),
            "field": link.field,
            "entity": link.other.to_string(),
            "name": name_of(world, link.other),
        })
    });
    json!({ "total": links.len(), "first": first.collect::<Vec<_>>() })
}
