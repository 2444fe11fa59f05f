//! A template as plain data: how the dice choose it, how a file spells it, and what it should come to.

use std::collections::BTreeMap;

use ecs_core::prelude::*;
use serde_json::json;

use super::cast::*;
use super::edits::path_of;
use super::ops::Chooser;
use super::terms::{Field, Kind, Value};

#[derive(Clone, Debug)]
pub struct Recipe {
    pub inherited: Vec<Value>,
    pub own: Vec<Value>,
    pub without: Option<Kind>,
    pub child: Option<Vec<Value>>,
    /// Or else it is made in code.
    pub file: Option<File>,
    pub setting: Option<Setting>,
    /// The override of `spawn_with`, or else a batch.
    pub mass: Option<i32>,
    pub count: usize,
}

#[derive(Clone, Debug)]
pub struct File {
    /// What a mod lays over the parent.
    pub patch: Vec<Value>,
    /// The format in which the set is written out and read again.
    pub rewritten: Option<Format>,
}

/// A call of `Template::set`.
#[derive(Clone, Copy, Debug)]
pub enum Setting {
    WholeMass(i32),
    FirstOfText(i32),
    /// By the bare name `target`, which `Eyes` and `Beam` both have.
    NoTarget,
    NoneSeen,
}

/// In a file's values, stands for the entity that a link names by `@`.
pub fn stand_in(name: &str) -> Entity {
    let place = STAND_INS.iter().position(|&known| known == name).unwrap();
    Entity::from_bits(1 << 32 | 1 << 29 | place as u64).unwrap()
}

const STAND_INS: [&str; 3] = ["@root", "@owner", "@child"];

impl Chooser {
    pub fn recipe(&mut self) -> Recipe {
        // Which of these two supplies a default depends on an order that templates do not promise.
        let mut barred = vec![self.dice.pick(&[Kind::Car, Kind::Driver])];
        let (is_file, has_child) = (self.dice.one_in(2), self.dice.one_in(3));
        barred.extend(is_file.then_some(Kind::ChildOf));
        let mut layer = |names: &[&str], barred: &[Kind]| {
            // These two share the name of a field.
            let has_both = self.has_transients && self.dice.one_in(12);
            let mut values =
                if has_both { self.values(&[Kind::Eyes, Kind::Beam, Kind::Mass]) } else { self.assortment(3, barred) };
            for link in values.iter_mut().flat_map(|value| &mut value.links).filter(|_| is_file) {
                link.1 = stand_in(self.dice.pick(names));
            }
            values
        };
        let names = &["@root", "@child"][..1 + usize::from(has_child)];
        let [inherited, own, patch] = [(); 3].map(|()| layer(names, &barred));
        let child = has_child.then(|| layer(&["@root", "@owner"], &[barred[0], Kind::ChildOf]));
        let number = self.dice.below(3) as i32;
        let settings = [Setting::WholeMass(number), Setting::FirstOfText(number), Setting::NoTarget, Setting::NoneSeen];
        Recipe {
            inherited,
            own,
            without: self.dice.one_in(3).then(|| self.dice.pick(&[Kind::Mass, Kind::Eyes])),
            child,
            file: is_file
                .then(|| File { patch, rewritten: self.dice.pick(&[None, Some(Format::Json), Some(Format::Ron)]) }),
            setting: self.dice.one_in(2).then(|| self.dice.pick(&settings)),
            mass: self.dice.one_in(2).then(|| self.dice.below(3) as i32),
            count: self.dice.below(4),
        }
    }
}

/// An `Eyes` names only its fields that are not empty, so that the others come from further up.
fn spell(value: &Value) -> String {
    let mut text = typed!(value.kind, T => serde_json::to_string(&T::make(value)).unwrap());
    if value.kind == Kind::Eyes {
        let mut fields: serde_json::Map<_, _> = serde_json::from_str(&text).unwrap();
        fields.retain(|name, _| value.links.iter().any(|link| link.0.name() == name));
        text = json!(fields).to_string();
    } else if text == "null" && value.kind != Kind::Spouse {
        text = "{}".into();
    }
    let named = |text: String, name| text.replace(&json!(stand_in(name)).to_string(), &json!(name).to_string());
    format!("{:?}: {}", path_of(value.kind), STAND_INS.into_iter().fold(text, named))
}

fn components(values: &[Value]) -> String {
    format!(r#""components": {{ {} }}"#, values.iter().map(spell).collect::<Vec<_>>().join(", "))
}

impl Recipe {
    /// The file, in which `unit` stands before its parent and inherits the child.
    pub fn to_json(&self) -> String {
        let (own, inherited) = (components(&self.own), components(&self.inherited));
        let without: Vec<_> = self.without.into_iter().map(path_of).collect();
        let child =
            self.child.as_ref().map(|child| format!(r#""child": {{ {} }}"#, components(child))).unwrap_or_default();
        format!(
            r#"{{ "unit": {{ "parent": "upper", "without": {without:?}, {own} }},
                  "upper": {{ "abstract": true, {inherited}, "children": {{ {child} }} }} }}"#
        )
    }

    /// The root's values, with `patch` laid over the parent.
    pub fn root(&self, patch: &[Value]) -> BTreeMap<Kind, Value> {
        let mut root = BTreeMap::<Kind, Value>::new();
        let from_above = self.inherited.iter().chain(patch).filter(|value| Some(value.kind) != self.without);
        // In code, `without` comes last and takes the template's own value too.
        let own = self.own.iter().filter(|value| self.file.is_some() || Some(value.kind) != self.without);
        for value in from_above.chain(own) {
            let mut merged = value.clone();
            if let Some(above) = root.get(&value.kind).filter(|_| self.file.is_some() && value.kind == Kind::Eyes) {
                merged.links.extend(above.links.iter().filter(|link| value.one(link.0).is_none()));
                merged.links.sort_by_key(|link| link.0);
            }
            root.insert(value.kind, merged);
        }
        root
    }
}

impl File {
    pub fn patch_json(&self) -> String {
        format!(r#"{{ "upper": {{ {} }} }}"#, components(&self.patch))
    }
}

impl Setting {
    pub fn call(self, template: Template) -> Result<Template, Error> {
        match self {
            Self::WholeMass(number) => template.set(path_of(Kind::Mass), number),
            Self::FirstOfText(number) => template.set(&format!("{}.0", path_of(Kind::Text)), number.to_string()),
            Self::NoTarget => template.set("target", None::<Entity>),
            Self::NoneSeen => template.set("seen", Vec::<Entity>::new()),
        }
    }

    /// Gives `None` unless exactly one component has the field.
    pub fn predict(self, root: &mut BTreeMap<Kind, Value>) -> Option<()> {
        let (kind, field) = match self {
            Self::WholeMass(number) => return root.get_mut(&Kind::Mass).map(|mass| mass.number = number),
            Self::FirstOfText(number) => return root.get_mut(&Kind::Text).map(|text| text.number = number),
            Self::NoTarget if !root.contains_key(&Kind::Beam) => (Kind::Eyes, Field::Target),
            Self::NoTarget if !root.contains_key(&Kind::Eyes) => (Kind::Beam, Field::Target),
            Self::NoTarget => return None,
            Self::NoneSeen => (Kind::Eyes, Field::Seen),
        };
        root.get_mut(&kind).map(|value| value.links.retain(|link| link.0 != field))
    }
}
