//! A template's `meta`: a value of the game's own, which no entity carries.
//!
//! Its type is known only when the game asks for it. So it is kept as a tree, and its layers are merged by how they
//! are spelled.

use ecs_format::{Dialect, Fault, Kind, Node, read_part};
use foldhash::HashMap;
use serde::de::DeserializeOwned;

use crate::component::codec::Codec;
use crate::entity::mapping::EntityMapping;

/// One tree from `layers`, which are nearest first. Objects merge key by key, and anything else replaces.
pub(super) fn merge_meta(layers: &[&Node]) -> Node {
    let nearest = layers[0];
    if let Kind::Named(name, _) = &nearest.kind {
        let data = layers.iter().map_while(|layer| match &layer.kind {
            Kind::Named(its_name, data) if its_name == name => Some(&**data),
            _ => None,
        });
        let kind = Kind::Named(name.clone(), Box::new(merge_meta(&data.collect::<Vec<_>>())));
        return Node { place: nearest.place, kind };
    }
    let can_merge = |layer: &&&Node| {
        layer.entries().is_some_and(|entries| entries.iter().all(|(key, _)| key.word().is_some()))
            && !layer.looks_like_variant()
    };
    let objects: Vec<_> = layers.iter().take_while(can_merge).collect();
    if objects.len() < 2 {
        return nearest.clone();
    }
    // Each key, with its values from the nearest layer on.
    let (mut keys, mut indices) = (Vec::<(&Node, Vec<&Node>)>::new(), HashMap::default());
    for (key, value) in objects.iter().flat_map(|object| object.entries().unwrap_or_default()) {
        let index = *indices.entry(key.word()).or_insert(keys.len());
        if index == keys.len() {
            keys.push((key, Vec::new()));
        }
        keys[index].1.push(value);
    }
    let entries = keys.into_iter().map(|(key, values)| (key.clone(), merge_meta(&values))).collect();
    let kind = if matches!(nearest.kind, Kind::Struct(_)) { Kind::Struct(entries) } else { Kind::Map(entries) };
    Node { place: nearest.place, kind }
}

/// Reads `meta` as a `T`, or gives all that is wrong with it.
pub(super) fn read_meta<T: DeserializeOwned>(meta: &Node, dialects: &[Dialect]) -> Result<T, Vec<Fault>> {
    EntityMapping::Unchanged.apply(|| read_part::<T, Codec>(meta, dialects))
}
