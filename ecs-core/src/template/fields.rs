//! Setting a field of a template by its name: the component is written out, changed, and read again.

use ecs_format::{BinaryReader, BinaryWriter, Kind, Node, Place, Purpose, advice};
use serde::Serialize;

use super::original::Original;
use super::recipe::{Part, Template};
use crate::component::info::ComponentInfo;
use crate::entity::id::Entity;
use crate::entity::mapping::EntityMapping;
use crate::error::kinds::Error;
use crate::util::erased::ErasedVec;

impl Template {
    /// Sets a field by the name that files use. That is `x` if only one component has such a field, or
    /// else `Position.x`. `Body.size.x` goes deeper, `Health.0` is for a tuple struct, and `Health` is the whole.
    ///
    /// `value` is spelled as in a file, so `3` will do for a float, `"Idle"` for a variant and `"@owner"`
    /// for an entity.
    ///
    /// # Errors
    /// If no component has the field, several have, the value does not fit, or the component lacks serde's traits.
    pub fn set(self, field: &str, value: impl Serialize) -> Result<Self, Error> {
        let mut writer = BinaryWriter::new(Purpose::Text);
        let value = value
            .serialize(&mut writer)
            .and_then(|()| BinaryReader::new(&writer.bytes, writer.shapes()).node(&Entity::spell));
        self.set_node(field, value.map_err(|fault| refusal(field, fault))?)
    }

    fn set_node(self, field: &str, value: Node) -> Result<Self, Error> {
        let (part, path) = self.find_field(field)?;
        let incomplete = || refusal(field, format_args!("it inherits only some fields of `{}`", part.info.name()));
        let (codec, original) = (part.info.codec()?, part.original.as_deref().ok_or_else(incomplete)?);
        let mut tree = original.tree()?;
        let place = path.iter().try_fold(&mut tree, |node, name| member(node, name).ok_or(name));
        *place
            .map_err(|name| refusal(field, format_args!("this value of `{}` has no `{name}`", part.info.name())))? =
            value;

        let (mut mapping, mut read) =
            (EntityMapping::Placeholders { names: Vec::new(), takes_ids: true }, ErasedVec::default());
        if let Some(fault) = mapping.apply(|| ecs_format::read_layers(codec, &[&tree], &mut read)).first() {
            return Err(refusal(field, &fault.message));
        }
        let changed =
            Original { value: original.completed(read), placeholders: mapping.into_placeholders(), ..*original };
        Ok(self.with_originals([changed]))
    }

    /// The component that `field` is in, and the way down to it.
    fn find_field<'a>(&self, field: &'a str) -> Result<(&Part, Vec<&'a str>), Error> {
        let mut path: Vec<_> = field.split('.').collect();
        let first = path[0];
        let mut found: Vec<_> = self.0.parts.iter().filter(|part| is_named(part.info, first)).collect();
        if found.is_empty() {
            found.extend(self.0.parts.iter().filter(|part| field_names(part).iter().any(|name| name == first)));
        } else {
            path.remove(0);
        }
        match found[..] {
            [part] => Ok((part, path)),
            [] => {
                let names: Vec<_> = self
                    .0
                    .parts
                    .iter()
                    .flat_map(|part| [field_names(part), vec![part.info.name().to_owned()]])
                    .flatten()
                    .collect();
                let advice = advice(first, names.iter().map(String::as_str));
                Err(refusal(field, format_args!("the template has no component or field `{first}`{advice}")))
            }
            _ => {
                let whole: Vec<_> =
                    found.iter().map(|part| [&[part.info.label()], &path[..]].concat().join(".")).collect();
                Err(refusal(field, format_args!("it is ambiguous; write `{}`", whole.join("` or `"))))
            }
        }
    }
}

fn refusal(field: &str, reason: impl ToString) -> Error {
    Error::InvalidField { field: field.into(), reason: reason.to_string() }
}

fn is_named(info: &ComponentInfo, name: &str) -> bool {
    info.name() == name || info.path() == name || info.aliases().any(|alias| alias == name)
}

/// The names that it writes, and then those in the source, which cover a field that it leaves out or cannot write.
fn field_names(part: &Part) -> Vec<String> {
    let tree = part.original.as_ref().and_then(|original| original.tree().ok());
    let written = tree.iter().filter_map(|tree| tree.inner().entries()).flatten().filter_map(|(key, _)| key.word());
    let mut names: Vec<_> = written.map(str::to_owned).collect();
    let declared = part.info.fields().iter().map(|field| field.name()).filter(|name| !name.contains('.'));
    if names.len() < declared.clone().count() {
        names.extend(
            declared.filter(|name| !names.iter().any(|other| other == name)).map(str::to_owned).collect::<Vec<_>>(),
        );
    }
    names
}

/// The part of `node` that has this name or number. An object gains one, which reading then judges.
fn member<'a>(node: &'a mut Node, name: &str) -> Option<&'a mut Node> {
    match &mut node.kind {
        Kind::Map(entries) | Kind::Struct(entries) => {
            let place = entries.iter().position(|(key, _)| key.word() == Some(name)).unwrap_or_else(|| {
                entries.push((Node { place: Place { file: 0, offset: 0 }, ..Node::text(name) }, Node::new(Kind::Unit)));
                entries.len() - 1
            });
            Some(&mut entries[place].1)
        }
        Kind::Tuple(items) => match items.len() {
            1 if name != "0" => member(&mut items[0], name),
            _ => items.get_mut(name.parse::<usize>().ok()?),
        },
        Kind::List(items) => items.get_mut(name.parse::<usize>().ok()?),
        Kind::Named(variant, data) if **variant == *name => Some(data),
        Kind::Some(inner) => member(inner, name),
        _ => None,
    }
}
