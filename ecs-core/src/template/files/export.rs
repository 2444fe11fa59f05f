//! Writes definitions out again. Each still says only what it said, so the text inherits as the files do.

use ecs_format::{Entry, Kind, Node, Place, SOME_KEY};
use foldhash::{HashMap, HashSet};

use super::definition::Definition;
use super::resolved::Resolved;
use crate::error::kinds::Error;

fn object(entries: Vec<Entry>) -> Option<Node> {
    (!entries.is_empty()).then(|| Node::new(Kind::Map(entries)))
}

pub(super) fn spell(definition: &Definition<'_>, resolved: &Resolved<'_>) -> Result<Node, Error> {
    let mut components = Vec::new();
    for given in &definition.components {
        let layers: Vec<_> = given.layers.iter().copied().filter(|layer| !layer.is_empty()).collect();
        let held = resolved.components.iter().find(|held| held.info == given.info);
        // The typed value spells it rightly in either format, which the file's own words may not.
        let merged = held.and_then(|held| held.merged.as_ref());
        let value = match (held.and_then(|held| held.original.as_ref()), layers.first()) {
            (_, None) => Node::new(Kind::Map(Vec::new())),
            (Some(original), _) => not_bare(original.tree()?, |typed| as_given(typed, &layers, merged)),
            (None, Some(_)) => as_written(&layers, merged),
        };
        components.push((Node::text(given.info.label()), value));
    }
    let (named, mut children): (HashMap<_, _>, _) =
        (resolved.children.iter().map(|(name, child)| (*name, child)).collect(), Vec::new());
    for child in &definition.children {
        let body = named.get(child.name).map_or(Ok(Node::new(Kind::Null)), |resolved| spell(child, resolved))?;
        children.push((Node::text(child.name), body));
    }
    let without: Vec<_> = definition.without.iter().map(|info| Node::text(info.label())).collect();
    let keys = [
        ("abstract", definition.is_abstract.filter(|&is_abstract| is_abstract).map(|_| Node::new(Kind::Bool(true)))),
        ("parent", definition.parent.map(|parent| parent.map_or(Node::new(Kind::Null), |(name, _)| Node::text(name)))),
        ("without", (!without.is_empty()).then(|| Node::new(Kind::List(without)))),
        ("components", object(components)),
        ("children", object(children)),
    ];
    Ok(Node::new(Kind::Struct(keys.into_iter().filter_map(|(key, value)| Some((Node::text(key), value?))).collect())))
}

/// The entries of a layer, through any wrappers.
fn entries_of(layer: &Node) -> Option<&[Entry]> {
    match &layer.inner().kind {
        Kind::Some(inner) | Kind::Named(_, inner) => entries_of(inner),
        _ => layer.inner().entries(),
    }
}

/// What `trim` makes of `typed`, but never a `{}` that would mean "no change" where it should not.
fn not_bare(typed: Node, trim: impl FnOnce(Node) -> Node) -> Node {
    if matches!(&typed.inner().kind, Kind::Map(entries) if entries.is_empty()) {
        return Node::new(Kind::List(Vec::new()));
    }
    let trimmed = trim(typed);
    match &trimmed.inner().kind {
        Kind::Some(inner) if inner.inner().is_empty() => Node::new(Kind::Named(SOME_KEY.into(), inner.clone())),
        _ => trimmed,
    }
}

/// `typed`, less the fields that none of `layers` gives.
fn as_given(mut typed: Node, layers: &[&Node], merged: Option<&HashSet<Place>>) -> Node {
    let objects: Vec<_> = layers.iter().map_while(|layer| entries_of(layer)).collect();
    let counting = || {
        let counts = |(key, _): &&Entry| merged.is_none_or(|merged| merged.contains(&key.place));
        objects.iter().take(1).copied().flatten().chain(objects.iter().skip(1).copied().flatten().filter(counts))
    };
    match &mut typed.kind {
        Kind::Some(inner) => **inner = as_given((**inner).clone(), layers, merged),
        Kind::Tuple(items) if items.len() == 1 => *items = vec![as_given(items.remove(0), layers, merged)],
        Kind::Struct(entries) | Kind::Map(entries) if !objects.is_empty() => {
            let mut given: HashMap<_, Vec<_>> = HashMap::default();
            counting().for_each(|(key, value)| given.entry(key.word().map(str::to_owned)).or_default().push(value));
            // In the file's order, which a hashed map has lost.
            entries.sort_by_cached_key(|(key, _)| {
                given.get(&key.inner().word().map(str::to_owned)).map(|values| values[values.len() - 1].place)
            });
            entries.retain_mut(|(key, value)| {
                let layers =
                    given.remove(&key.inner().word().map(str::to_owned)).filter(|_| key.inner().word().is_some());
                layers.map(|layers| *value = as_given(value.clone(), &layers, merged)).is_some()
                    || key.inner().word().is_none()
            });
            // An alias, or a field that is not written when it has this value.
            for (key, _) in counting().filter(|(key, _)| key.word().is_some()) {
                entries.extend(
                    given
                        .remove(&key.word().map(str::to_owned))
                        .map(|values| (Node::text(key.word().unwrap_or_default()), as_written(&values, merged))),
                );
            }
        }
        _ => {}
    }
    typed
}

/// The layers as one, for when there is no typed value to go by.
fn as_written(layers: &[&Node], merged: Option<&HashSet<Place>>) -> Node {
    match layers[0].entries() {
        Some(_) => as_given(Node::new(Kind::Struct(Vec::new())), layers, merged),
        None => layers[0].clone(),
    }
}
