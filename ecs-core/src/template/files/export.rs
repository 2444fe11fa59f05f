//! Writes definitions out again, with their mods worked in.
//!
//! Each definition still gives only the fields that its files gave, so the text inherits as the files do. A value is
//! spelled from its deserialised form where there is one, since a file's own spelling may suit only its own format.

use ecs_format::{Entry, ExactType, Format, Kind, Node, Place};
use foldhash::{HashMap, HashSet};

use super::definition::{ComponentDefinition, Definition};
use super::meta::merge_meta;
use super::resolved::ResolvedTemplate;
use crate::error::kinds::Error;

/// A component's [`merged_keys`](super::resolved::ResolvedComponent::merged_keys). With `None`, every key counts.
type MergedKeys<'a> = Option<&'a HashSet<Place>>;

pub(super) fn definition_to_tree(
    definition: &Definition<'_>,
    resolved: &ResolvedTemplate<'_>,
    format: Format,
) -> Result<Node, Error> {
    let mut fields = Vec::new();
    let mut add = |key, kind| fields.push((Node::text(key), Node::new(kind)));
    if definition.is_abstract == Some(true) {
        add("abstract", Kind::Bool(true));
    }
    match definition.parent {
        Some(Some((name, _))) => add("parent", Kind::Str(name.into())),
        Some(None) => add("parent", Kind::Null),
        None => {}
    }
    if !definition.without.is_empty() {
        add("without", Kind::List(definition.without.iter().map(|info| Node::text(info.label())).collect()));
    }
    if !definition.arguments.is_empty() {
        add("arguments", Kind::List(definition.arguments.iter().map(|(info, _)| Node::text(info.label())).collect()));
    }
    if !definition.meta.is_empty() {
        add("meta", merge_meta(&definition.meta).kind);
    }
    if !definition.components.is_empty() {
        let entries = definition.components.iter().map(|component| component_entry(component, resolved, format));
        add("components", Kind::Map(entries.collect::<Result<_, _>>()?));
    }
    if !definition.children.is_empty() {
        add("children", Kind::Map(child_entries(definition, resolved, format)?));
    }
    Ok(Node::new(Kind::Struct(fields)))
}

fn child_entries(
    definition: &Definition<'_>,
    resolved: &ResolvedTemplate<'_>,
    format: Format,
) -> Result<Vec<Entry>, Error> {
    let by_name: HashMap<_, _> = resolved.children.iter().map(|(name, child)| (*name, child)).collect();
    let mut entries = Vec::new();
    for child in &definition.children {
        let body = match by_name.get(child.name) {
            Some(resolved_child) => definition_to_tree(child, resolved_child, format)?,
            // The definition removes this child.
            None => Node::new(Kind::Null),
        };
        entries.push((Node::text(child.name), body));
    }
    Ok(entries)
}

fn component_entry(
    own: &ComponentDefinition<'_>,
    resolved: &ResolvedTemplate<'_>,
    format: Format,
) -> Result<Entry, Error> {
    let layers: Vec<_> = own.layers.iter().copied().filter(|layer| !layer.is_empty()).collect();
    let component = resolved.components.iter().find(|component| component.info == own.info);
    let merged_keys = component.and_then(|component| component.merged_keys.as_ref());
    let tree = if layers.is_empty() {
        Node::new(Kind::Struct(Vec::new()))
    } else if let Some(value) = component.and_then(|component| component.value.as_ref()) {
        trim_component(value.to_tree(Some(format))?, &layers, merged_keys)
    } else {
        merge_layers(&layers, merged_keys)
    };
    Ok((Node::text(own.info.label()), tree))
}

/// [`keep_given_fields`] for a whole component, where `{}` would be read as "no change". So an empty map becomes `[]`,
/// and `Some` of an empty object is spelled out.
fn trim_component(tree: Node, layers: &[&Node], merged_keys: MergedKeys<'_>) -> Node {
    if matches!(&tree.inner().kind, Kind::Map(entries) if entries.is_empty()) {
        return Node::new(Kind::List(Vec::new()));
    }
    let trimmed = keep_given_fields(tree, layers, merged_keys);
    match &trimmed.inner().kind {
        Kind::Some(inner) if inner.inner().is_empty() => trimmed.inner().clone().stating(ExactType::Some),
        _ => trimmed,
    }
}

/// The tree of a deserialised value, less the fields at any depth that none of `layers` gives.
fn keep_given_fields(mut tree: Node, layers: &[&Node], merged_keys: MergedKeys<'_>) -> Node {
    match &mut tree.kind {
        Kind::Some(inner) | Kind::Exact(_, inner) => {
            **inner = keep_given_fields((**inner).clone(), layers, merged_keys)
        }
        Kind::Tuple(items) if items.len() == 1 => {
            *items = vec![keep_given_fields(items.remove(0), layers, merged_keys)];
        }
        // A layer that spells this map is taken for an option.
        Kind::Map(entries) if matches!(&entries[..], [(key, _)] if key.word() == Some("$some")) => {}
        Kind::Struct(entries) | Kind::Map(entries) => {
            let had_entries = !entries.is_empty();
            if let Some(given) = given_entries(layers, merged_keys) {
                keep_given_entries(entries, &given, merged_keys);
            }
            // RON's `()` would be a unit to a type that does not say what it wants.
            if had_entries && entries.is_empty() {
                tree.kind = Kind::Map(Vec::new());
            }
        }
        _ => {}
    }
    tree
}

/// The entries of the nearest layer, and those of the others that were merged in. A layer that is no object hides the
/// layers after it, so if the nearest is none, the result is `None`.
fn given_entries<'a>(layers: &[&'a Node], merged_keys: MergedKeys<'_>) -> Option<Vec<&'a Entry>> {
    let mut objects = layers.iter().map_while(|layer| entries_of(layer));
    let nearest = objects.next()?;
    let was_merged = |(key, _): &&Entry| merged_keys.is_none_or(|merged| merged.contains(&key.place));
    Some(nearest.iter().chain(objects.flatten().filter(was_merged)).collect())
}

/// The entries of a layer, through any wrappers. An exact map counts as no object, since its keys may be alike as words.
fn entries_of(layer: &Node) -> Option<&[Entry]> {
    if matches!(layer.inner().kind, Kind::Exact(ExactType::Map, _)) {
        return None;
    }
    match &layer.inner().plain().kind {
        Kind::Some(inner) | Kind::Named(_, inner) | Kind::Range(_, inner) => entries_of(inner),
        _ => layer.inner().entries(),
    }
}

/// Keeps those of `entries` whose key is in `given`, or is no word and so cannot be compared. Adds the rest of `given`.
fn keep_given_entries(entries: &mut Vec<Entry>, given: &[&Entry], merged_keys: MergedKeys<'_>) {
    let owned_word = |key: &Node| key.word().map(str::to_owned);
    let mut layers_by_key: HashMap<_, Vec<&Node>> = HashMap::default();
    for (key, value) in given {
        layers_by_key.entry(owned_word(key)).or_default().push(value);
    }
    // Restores the file's order, which a hashed map has lost.
    entries.sort_by_cached_key(|(key, _)| Some(layers_by_key.get(&owned_word(key.inner()))?.last()?.place));
    entries.retain_mut(|(key, value)| {
        let word = owned_word(key.inner());
        if word.is_none() {
            return true;
        }
        let Some(layers) = layers_by_key.remove(&word) else { return false };
        *value = keep_given_fields(value.clone(), &layers, merged_keys);
        true
    });
    // What is left is an alias, or a field that is not serialised when it has this value.
    for (key, _) in given {
        if let Some(word) = key.word()
            && let Some(layers) = layers_by_key.remove(&owned_word(key))
        {
            entries.push((Node::text(word), merge_layers(&layers, merged_keys)));
        }
    }
}

/// The layers as one tree in the files' own spelling, for when there is no deserialised value to go by.
fn merge_layers(layers: &[&Node], merged_keys: MergedKeys<'_>) -> Node {
    match layers[0].entries().filter(|_| entries_of(layers[0]).is_some()) {
        Some([_, ..]) => keep_given_fields(Node::new(Kind::Struct(Vec::new())), layers, merged_keys),
        Some([]) => keep_given_fields(Node::new(Kind::Map(Vec::new())), layers, merged_keys),
        None => layers[0].clone(),
    }
}
