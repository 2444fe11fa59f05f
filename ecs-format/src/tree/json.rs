//! Trees for a type that holds any JSON, such as `serde_json::Value`.
//!
//! Such a value has no infinities, options, newtypes or 128-bit numbers, and only text for keys. So it is given what a
//! JSON save would hold, with spellings such as `{"$float": "inf"}` as ordinary objects, and those are resolved when it
//! comes back. A number that needs more than 64 bits is the one addition: it is `{"$u128": "digits"}`.

use super::exact::ExactType;
use super::node::{Entry, Kind, Node, Place};
use crate::format::Format;
use crate::text::number::{is_finite, normalise};
use crate::text::print::Printer;
use crate::text::spell::{MapForm, looks_like_none, map_form};
use crate::text::{FLOAT_KEY, SOME_KEY};

fn single_entry(key: &str, value: Node) -> Kind {
    Kind::Map(vec![(Node::text(key), value)])
}

fn json_pairs(entries: &[Entry]) -> Kind {
    let pair = |(key, value): &Entry| Node::new(Kind::List(vec![key.as_json(), value.as_json()]));
    Kind::List(entries.iter().map(pair).collect())
}

fn json_map(entries: &[Entry]) -> Kind {
    let entry = |(key, value): &Entry| (Node::text(key.inner().word().unwrap_or_default()), value.as_json());
    match map_form(entries, false) {
        MapForm::Object => Kind::Map(entries.iter().map(entry).collect()),
        MapForm::Pairs => json_pairs(entries),
        MapForm::Exact => single_entry(ExactType::Map.key(), Node::new(json_pairs(entries))),
    }
}

fn is_beyond_64_bits(number: &str) -> bool {
    !number.contains(['.', 'e']) && number.parse::<u64>().is_err() && number.parse::<i64>().is_err()
}

impl Node {
    /// The tree that has only JSON's kinds of value, and prints as this one does in JSON.
    pub(super) fn as_json(&self) -> Self {
        Self::new(match &self.kind {
            Kind::Blank | Kind::Unit | Kind::Null | Kind::None => Kind::Null,
            Kind::Number(number) if !is_finite(number) => single_entry(FLOAT_KEY, Self::text(number)),
            Kind::Number(number) if is_beyond_64_bits(number) => {
                let exact_type = if number.starts_with('-') { ExactType::I128 } else { ExactType::U128 };
                single_entry(exact_type.key(), Self::text(number))
            }
            kind @ (Kind::Bool(_) | Kind::Number(_)) => kind.clone(),
            Kind::Str(text) | Kind::Char(text) | Kind::Name(text) => Kind::Str(text.clone()),
            Kind::Bytes(bytes) => Kind::List(bytes.iter().map(Self::number).collect()),
            Kind::Some(inner) if looks_like_none(inner) => single_entry(SOME_KEY, inner.as_json()),
            Kind::Some(inner) | Kind::Range(_, inner) => return inner.as_json(),
            Kind::Tuple(items) if items.len() == 1 => return items[0].as_json(),
            Kind::List(items) | Kind::Tuple(items) | Kind::ShortTuple(items) => {
                Kind::List(items.iter().map(Self::as_json).collect())
            }
            Kind::Named(name, data) => json_map(&[(Self::text(name), (**data).clone())]),
            Kind::Map(entries) | Kind::Struct(entries) => json_map(entries),
            Kind::Exact(exact_type, value) => match &value.kind {
                Kind::Some(inner) => single_entry(SOME_KEY, inner.as_json()),
                Kind::Map(entries) => single_entry(exact_type.key(), Self::new(json_pairs(entries))),
                Kind::Number(number) if is_finite(number) && is_beyond_64_bits(number) => {
                    single_entry(exact_type.key(), Self::text(number))
                }
                _ => single_entry(exact_type.key(), value.as_json()),
            },
        })
    }

    /// Its JSON for a person to read: on one line, and without the types that it states.
    pub(crate) fn plain_json(&self) -> String {
        let mut plain = self.clone();
        plain.visit_mut(&mut |node| node.drop_exact_type());
        plain.one_line_of_json()
    }

    pub(crate) fn one_line_of_json(&self) -> String {
        let mut printer = Printer::new(Format::Json);
        printer.one_line(self);
        printer.text
    }

    /// Makes the tree of a value that a program gives mean what its JSON would in a save. Text may then be an entity,
    /// a unit may be `None`, and objects such as `{"$float": "inf"}` are what they stand for.
    ///
    /// Each key gets a place, so that it is a mistake if the type has no such field.
    pub fn resolve_as_saved(&mut self) {
        let mut offset = Place::ON_PATH.offset;
        self.visit_mut(&mut |node| {
            let is_text = |(key, _): &Entry| matches!(key.kind, Kind::Str(_));
            match &node.kind {
                Kind::Unit => node.kind = Kind::Null,
                Kind::Exact(ExactType::Text, _) => node.drop_exact_type(),
                Kind::Exact(ExactType::Map, map) if map.entries().is_some_and(|all| all.iter().all(is_text)) => {
                    node.drop_exact_type();
                }
                _ => {}
            }
            node.resolve_json_spelling();
            offset = offset.saturating_add(1);
            node.place = Place { offset, ..Place::ON_PATH };
        });
        self.resolve_exact_spellings();
    }

    /// Resolves the spellings that the parser does, and reads the digits of a 128-bit number.
    fn resolve_json_spelling(&mut self) {
        let Kind::Map(entries) = &mut self.kind else { return };
        let [(key, value)] = &mut entries[..] else { return };
        let number = || value.word().and_then(normalise);
        match key.word() {
            Some(SOME_KEY) => self.kind = Kind::Some(Box::new(entries.remove(0).1)),
            Some(FLOAT_KEY) if let Some(number) = number().filter(|number| !is_finite(number)) => {
                self.kind = Kind::Number(number.into());
            }
            Some(key)
                if matches!(ExactType::of_key(key), Some(ExactType::U128 | ExactType::I128))
                    && let Some(number) = number() =>
            {
                value.kind = Kind::Number(number.into());
            }
            _ => {}
        }
    }

    fn drop_exact_type(&mut self) {
        if let Kind::Exact(_, value) = &mut self.kind {
            self.kind = std::mem::replace(&mut value.kind, Kind::Null);
        }
    }

    /// Calls `visit` with each node in the tree, after that node's parts.
    fn visit_mut(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        match &mut self.kind {
            Kind::Map(entries) | Kind::Struct(entries) => {
                for (key, value) in entries {
                    key.visit_mut(visit);
                    value.visit_mut(visit);
                }
            }
            Kind::List(items) | Kind::Tuple(items) | Kind::ShortTuple(items) => {
                items.iter_mut().for_each(|item| item.visit_mut(visit));
            }
            Kind::Some(inner) | Kind::Named(_, inner) | Kind::Range(_, inner) | Kind::Exact(_, inner) => {
                inner.visit_mut(visit);
            }
            _ => {}
        }
        visit(self);
    }
}
