//! Setting a field of a template by its name.
//!
//! The component is serialised to a tree, one node of that is replaced, and the tree is deserialised. So names and
//! values mean what they do in a file, and the type's `Deserialize` checks the result.

use ecs_format::{BinaryReader, BinaryWriter, IfAbsent, Node, Precision, Purpose, Step, advice, is_same_value};
use serde::Serialize;

use super::recipe::{Template, TemplateComponent};
use super::value::TemplateValue;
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
        value.serialize(&mut writer).map_err(|fault| invalid_field(field, fault))?;
        let tree =
            |precision| BinaryReader::new(&writer.bytes, writer.shapes()).precise_node(precision, &Entity::spell);
        let [plain, exact, fingerprint] = [Precision::Plain, Precision::Kinds, Precision::Numbers]
            .map(|precision| tree(precision).map_err(|fault| invalid_field(field, fault)));
        let changed = self.changed_value(field, plain?, exact?, &fingerprint?)?;
        Ok(self.with_values([changed]))
    }

    /// The component's value with a new node for the field. That is `plain`, unless only `exact` comes through as the
    /// value whose most precise tree is `given`.
    fn changed_value(&self, field: &str, plain: Node, exact: Node, given: &Node) -> Result<TemplateValue, Error> {
        let (component, path) = self.find_field(field)?;
        let Some(old) = component.value.as_deref() else {
            let reason = format_args!("it inherits only some fields of `{}`", component.info.name());
            return Err(invalid_field(field, reason));
        };
        // Text after `@` is always a placeholder here.
        let is_placeholder = |node: &Node| node.word().is_some_and(|word| word.starts_with('@'));
        let has_choice = exact != plain && plain.find(&is_placeholder, &mut Vec::new()).is_none();
        let has_given = |changed: &TemplateValue| {
            let tree = changed.round_trip(None).map(|trip| trip.tree(changed.erased.slice(), Precision::Numbers));
            let Ok(Ok(mut tree)) = tree else { return false };
            let found = path.iter().try_fold(&mut tree, |node, name| node_named(node, name));
            found.is_some_and(|found| is_same_value(found.inner(), given.inner()))
        };
        let from_plain = with_node(old, field, &path, plain);
        if !has_choice || from_plain.as_ref().is_ok_and(has_given) {
            return from_plain;
        }
        with_node(old, field, &path, exact).ok().filter(has_given).map_or(from_plain, Ok)
    }

    /// The component that `field` is in, and the names that lead from that component to the field.
    fn find_field<'a>(&self, field: &'a str) -> Result<(&TemplateComponent, Vec<&'a str>), Error> {
        let components = &self.0.components;
        let mut path: Vec<_> = field.split('.').collect();
        let first = path[0];
        let mut found: Vec<_> = components.iter().filter(|component| is_named(component.info, first)).collect();
        if found.is_empty() {
            found.extend(components.iter().filter(|component| field_names(component).iter().any(|name| name == first)));
        } else {
            path.remove(0);
        }
        match found[..] {
            [component] => Ok((component, path)),
            [] => Err(self.unknown_field(field, first)),
            _ => Err(ambiguous_field(field, &found, &path)),
        }
    }

    /// The error for a `field` whose `first` name is neither a component's nor that of a field in one.
    fn unknown_field(&self, field: &str, first: &str) -> Error {
        let mut known = Vec::new();
        for component in &self.0.components {
            known.extend(field_names(component));
            known.push(component.info.name().to_owned());
        }
        let advice = advice(first, known.iter().map(String::as_str));
        invalid_field(field, format_args!("the template has no component or field `{first}`{advice}"))
    }
}

/// `old` with `new_node` at the end of `path`, which is that of `field`.
fn with_node(old: &TemplateValue, field: &str, path: &[&str], new_node: Node) -> Result<TemplateValue, Error> {
    let info = old.erased.info();
    let mut tree = old.to_tree(None)?;
    let mut node = &mut tree;
    for name in path {
        let missing = || invalid_field(field, format_args!("this value of `{}` has no `{name}`", info.name()));
        node = node_named(node, name).ok_or_else(missing)?;
    }
    *node = new_node;

    let (codec, mut deserialized) = (info.codec()?, ErasedVec::default());
    let mut mapping = EntityMapping::Placeholders { names: Vec::new(), takes_ids: true };
    if let Some(fault) = mapping.apply(|| ecs_format::read_layers(codec, &[&tree], &[], &mut deserialized)).first() {
        return Err(invalid_field(field, &fault.message));
    }
    let changed = TemplateValue::new(old.restore_skipped_fields(deserialized), old.cloner);
    Ok(TemplateValue { is_disabled: old.is_disabled, placeholders: mapping.into_placeholders(), ..changed })
}

fn invalid_field(field: &str, reason: impl ToString) -> Error {
    Error::InvalidField { field: field.into(), reason: reason.to_string() }
}

fn ambiguous_field(field: &str, candidates: &[&TemplateComponent], path: &[&str]) -> Error {
    let in_full = |component: &&TemplateComponent| [&[component.info.label()], path].concat().join(".");
    let choices: Vec<_> = candidates.iter().map(in_full).collect();
    invalid_field(field, format_args!("it is ambiguous; write `{}`", choices.join("` or `")))
}

fn is_named(info: &ComponentInfo, name: &str) -> bool {
    info.names.all().any(|known| known == name) || info.names.with_module() == name
}

/// The names of the fields that the value serialises. If its type declares more fields than that, the declared names
/// follow, to cover a field that is skipped or a value that cannot be serialised.
fn field_names(component: &TemplateComponent) -> Vec<String> {
    let tree = component.value.as_ref().and_then(|value| value.plain_tree().ok());
    let entries = tree.as_ref().and_then(|tree| tree.inner().entries()).unwrap_or_default();
    let mut names: Vec<_> = entries.iter().filter_map(|(key, _)| key.word()).collect();
    let declared = component.info.fields().iter().map(|field| field.name());
    let mut declared: Vec<_> = declared.filter(|name| !name.contains('.')).collect();
    if names.len() < declared.len() {
        declared.retain(|name| !names.contains(name));
        names.append(&mut declared);
    }
    names.into_iter().map(str::to_owned).collect()
}

/// The field, item or variant data in `node` that has this name or number. An object that lacks the field gains it,
/// and deserialising then decides whether the type has such a field.
fn node_named<'a>(node: &'a mut Node, name: &str) -> Option<&'a mut Node> {
    node.part(&Step::Name(name), IfAbsent::Add).ok()
}
