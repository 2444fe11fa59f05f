//! Spawns the entities of a save in a world that already has others.
//!
//! The new ids are chosen before any value is deserialised, so the values already name them. The entities are then
//! spawned as one group, all or none.

use ecs_format::{Precision, find_repeated_key};
use foldhash::{HashMap, HashSet};

use super::decoded::{DecodedSave, invalid_save};
use super::header::Header;
use crate::component::info::ComponentId;
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::util::panics::Panics;
use crate::world::by_id::{ErasedValue, clear_links, translate_links};
use crate::world::group::NewEntity;
use crate::world::loading::LoadedTable;
use crate::world::state::World;
use crate::world::transfer::LinkRecords;

/// `ids` has each entity of the save in the order of its tables, with the id that it gets.
pub(super) fn spawn_save(world: &mut World, save: DecodedSave, ids: &[(Entity, Entity)]) -> Result<(), Error> {
    save.check_tables()?;
    let indices = index_by_old_id(ids)?;
    let mut new_entities = split_into_entities(save.tables);
    if save.header.part {
        // What such a link names was alive when the part was saved, so its holder must not die of it.
        let (inside, mut panics) = (|target| (target != Entity::DANGLING).then_some(target), Panics::default());
        new_entities.iter_mut().for_each(|new_entity| translate_links(&mut new_entity.values, &inside, &mut panics));
        panics.resume();
    }
    for (info, old_id) in save.header.disabled() {
        let Some(&index) = indices.get(&old_id) else { continue };
        let new_entity = &mut new_entities[index];
        if new_entity.values.iter().any(|value| value.info() == info) {
            new_entity.disabled.push(info.id());
        }
    }
    for &index in save.header.disabled_entities.iter().filter_map(|old_id| indices.get(old_id)) {
        new_entities[index].disabled.push(ComponentId::WHOLE_ENTITY);
    }
    let new_ids: Vec<_> = ids.iter().map(|&(_, new_id)| new_id).collect();
    // The entities are spawned table by table, which is not the order in which their links were made.
    let link_order = translated_links(&save.header, |old_id| indices.get(&old_id).map(|&index| new_ids[index]));
    world.spawn_group(&new_ids, new_entities, &link_order)
}

/// Refuses a map in which two keys would become the same, since every entity from outside the save becomes `DANGLING`.
/// `save` is under its own ids.
pub(super) fn check_keys(save: DecodedSave) -> Result<(), Error> {
    let inside: HashSet<_> = save.tables.iter().flat_map(|table| &table.entities).map(|id| id.to_bits()).collect();
    let spell = |bits| if inside.contains(&bits) { Entity::spell(bits) } else { Entity::DANGLING.to_string() };
    for LoadedTable { entities, columns } in save.tables {
        for (info, values) in columns {
            let encoder = info.codec()?.encoder;
            let find_loss = |value: &ErasedValue| {
                let tree = encoder.precise_tree(value.slice(), Precision::Numbers, &spell);
                tree.ok().as_ref().and_then(find_repeated_key)
            };
            for (entity, mut value) in entities.iter().zip(ErasedValue::each_of(info, values)) {
                // A link to an entity that is not there is dropped in any case, and its entry with it.
                clear_links(&mut value);
                if let Some(fault) = find_loss(&value) {
                    return Err(invalid_save(format_args!(
                        "in `{}` of entity {entity}, {fault}, since neither entity is in the save, and a value would \
                         be lost; remove such entries before saving, or make the field an `#[entity_link]`",
                        info.name()
                    )));
                }
            }
        }
    }
    Ok(())
}

/// Refuses an id that the save has twice.
fn index_by_old_id(ids: &[(Entity, Entity)]) -> Result<HashMap<Entity, usize>, Error> {
    let mut indices = HashMap::default();
    for (index, &(old_id, _)) in ids.iter().enumerate() {
        if indices.insert(old_id, index).is_some() {
            return Err(invalid_save(format_args!("entity {old_id} repeats the id of another")));
        }
    }
    Ok(indices)
}

/// Turns columns into rows. Each entity has its values in the components' stable order.
fn split_into_entities(tables: Vec<LoadedTable>) -> Vec<NewEntity<'static>> {
    let mut new_entities = Vec::with_capacity(tables.iter().map(|table| table.entities.len()).sum());
    for mut table in tables {
        let first = new_entities.len();
        new_entities.resize_with(first + table.entities.len(), NewEntity::default);
        table.columns.sort_by(|a, b| a.0.stable_order(b.0));
        for (info, values) in table.columns {
            for (new_entity, value) in new_entities[first..].iter_mut().zip(ErasedValue::each_of(info, values)) {
                new_entity.values.push(value);
            }
        }
    }
    new_entities
}

/// The header's links under the new ids, without those that have an end outside the save.
fn translated_links(header: &Header, new_id: impl Fn(Entity) -> Option<Entity>) -> LinkRecords {
    let mut links = header.bookkeeping().links;
    for (_, records) in &mut links {
        let translate = |&(source, field, target): &_| Some((new_id(source)?, field, new_id(target)?));
        *records = records.iter().filter_map(translate).collect();
    }
    links
}
