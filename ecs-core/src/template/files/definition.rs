//! What the files say of one template, before anything is inherited.

use ecs_format::{Entry, Fault, Kind, Node, Place, advice, clipped, nearest};
use foldhash::HashMap;

use crate::component::info::ComponentInfo;
use crate::component::registry::{Registration, Registry};
use crate::error::kinds::{Error, MissingTraits};
use crate::error::report::Report;

const KEYS: [&str; 5] = ["abstract", "parent", "without", "components", "children"];

/// Suggestions compare with every name, so a file that is all mistakes gets them for its first few.
pub(super) const MAX_ADVISED: usize = 200;

pub(super) struct Given<'a> {
    pub(super) info: &'static ComponentInfo,
    pub(super) place: Place,
    /// The last mod's first.
    pub(super) layers: Vec<&'a Node>,
}

pub(super) struct Definition<'a> {
    pub(super) name: &'a str,
    pub(super) place: Place,
    /// `Some(None)` if it says that it has none, as a mod may.
    pub(super) parent: Option<Option<(&'a str, Place)>>,
    pub(super) is_abstract: Option<bool>,
    pub(super) without: Vec<&'static ComponentInfo>,
    pub(super) components: Vec<Given<'a>>,
    pub(super) children: Vec<Self>,
    /// A child that is `null`.
    pub(super) is_removed: bool,
    /// Whether a mistake hides part of it, so that what it seems to lack is not worth reporting.
    pub(super) is_doubtful: bool,
    /// What its unknown components were probably meant to be.
    pub(super) assumed: Vec<&'static ComponentInfo>,
}

/// A definition that is being read.
struct Draft<'a, 'r> {
    definition: Definition<'a>,
    path: &'r str,
    report: &'r mut Report,
}

/// Looks through RON's `Some(..)`.
fn present(node: &Node) -> Option<&Node> {
    match &node.kind {
        Kind::Null => None,
        Kind::Some(inner) => Some(inner),
        _ => Some(node),
    }
}

fn name_in(node: &Node) -> Option<&str> {
    node.word().filter(|name| !name.is_empty() && !matches!(node.kind, Kind::Bool(_)))
}

impl<'a> Definition<'a> {
    /// `owner` is the path of the template whose child it is.
    pub(super) fn read((key, body): &'a Entry, owner: Option<&str>, report: &mut Report) -> Self {
        let name = name_in(key).unwrap_or("?");
        let definition = Self {
            name,
            place: key.place,
            parent: None,
            is_abstract: None,
            without: Vec::new(),
            components: Vec::new(),
            children: Vec::new(),
            is_removed: owner.is_some() && body.kind == Kind::Null,
            is_doubtful: false,
            assumed: Vec::new(),
        };
        let mut draft = Draft { definition, path: &path_of(owner, name), report };
        if name_in(key).is_none() {
            draft.mistake(key, None, "a template needs a name");
        } else if owner.is_some() && ["owner", "root"].contains(&name) {
            draft.mistake(key, None, format_args!("`@{name}` has a meaning of its own; give this child another name"));
        }
        let example = match body.kind {
            Kind::Str(_) if owner.is_some() => "a child, as in `{\"parent\": \"rifle\"}`",
            Kind::Str(_) => "a template, as in `{\"components\": {..}}`; a comment starts with `//`",
            _ => "a template, as in `{\"components\": {..}}`",
        };
        let body = if let Kind::Named(_, data) = &body.kind { data } else { body };
        if !draft.definition.is_removed {
            for entry in draft.object(present(body).unwrap_or(body), example) {
                draft.read_key(entry, owner.is_some());
            }
        }
        draft.definition
    }

    /// Lays a mod's definition over it.
    pub(super) fn patch(&mut self, patch: Self) {
        if self.is_removed || patch.is_removed {
            *self = patch;
            return;
        }
        (self.parent, self.is_abstract) = (patch.parent.or(self.parent), patch.is_abstract.or(self.is_abstract));
        self.is_doubtful |= patch.is_doubtful;
        self.assumed.extend(patch.assumed);
        self.components.retain(|given| !patch.without.contains(&given.info));
        self.without.retain(|info| !patch.without.contains(info));
        self.without.extend(patch.without);
        for mut given in patch.components {
            match self.components.iter_mut().find(|own| own.info == given.info) {
                Some(own) => {
                    given.layers.append(&mut own.layers);
                    *own = given;
                }
                None => self.components.push(given),
            }
        }
        let places: HashMap<_, _> =
            self.children.iter().enumerate().map(|(place, child)| (child.name, place)).collect();
        for child in patch.children {
            match places.get(child.name) {
                Some(&place) => self.children[place].patch(child),
                None => self.children.push(child),
            }
        }
    }
}

pub(super) fn path_of(owner: Option<&str>, name: &str) -> String {
    owner.map_or_else(|| clipped(name), |owner| format!("{}/{}", clipped(owner), clipped(name)))
}

impl<'a> Draft<'a, '_> {
    fn mistake(&mut self, node: &Node, component: Option<&str>, message: impl std::fmt::Display) {
        self.report.add(&Fault::new(message), node.place, Some(self.path), component);
    }

    fn hiding_mistake(&mut self, node: &Node, message: impl std::fmt::Display) {
        self.mistake(node, None, message);
        self.definition.is_doubtful = true;
    }

    fn object(&mut self, node: &'a Node, expected: &str) -> &'a [Entry] {
        node.entries().unwrap_or_else(|| {
            self.hiding_mistake(node, format_args!("expected {expected}"));
            &[]
        })
    }

    fn read_key(&mut self, (key, value): &'a Entry, is_child: bool) {
        match (key.word().unwrap_or("?"), present(value)) {
            ("parent", None) => self.definition.parent = Some(None),
            ("parent", Some(value)) => match name_in(value) {
                Some(parent) => self.definition.parent = Some(Some((parent, value.place))),
                None => self.hiding_mistake(value, "`parent` is the name of one template, in quotes"),
            },
            (known, None) if KEYS.contains(&known) => {}
            ("abstract", _) if is_child => self.mistake(key, None, "a child cannot be abstract; make its owner so"),
            ("abstract", Some(Node { kind: Kind::Bool(is_abstract), .. })) => {
                self.definition.is_abstract = Some(*is_abstract)
            }
            ("abstract", _) => {
                self.hiding_mistake(value, "`abstract` is `true` or `false`, in lower case and without quotes")
            }
            ("without", Some(value)) => {
                for name in value.items().unwrap_or(std::slice::from_ref(value)) {
                    match self.component(name) {
                        Ok(info) | Err(Some(info)) => self.definition.without.push(info),
                        Err(None) => {}
                    }
                }
            }
            ("components", Some(value)) => {
                for entry in self.object(value, "components by name, as in `{\"Health\": 50}`") {
                    self.read_component(entry);
                }
            }
            ("children", Some(value)) => {
                for entry in self.object(value, "children by name, as in `{\"gun\": {\"parent\": \"rifle\"}}`") {
                    self.definition.children.push(Definition::read(entry, Some(self.path), self.report));
                }
            }
            (name, _) if Registry::global().get(name).is_ok() => {
                self.hiding_mistake(key, format_args!("`{name}` is a component; put it under `components`"));
            }
            (name, _) => {
                self.hiding_mistake(key, format_args!("unknown key `{}`{}", clipped(name), advice(name, KEYS)))
            }
        }
    }

    /// The component of this name, or else after a mistake, the one that was probably meant.
    fn component(&mut self, name: &Node) -> Result<&'static ComponentInfo, Option<&'static ComponentInfo>> {
        let (registry, text) = (Registry::global(), name_in(name));
        let Some(text) = text else {
            self.mistake(name, None, "expected the name of a component");
            return Err(None);
        };
        let known = registry.names.labels().take(if self.report.len() < MAX_ADVISED { usize::MAX } else { 0 });
        let (message, meant) = match registry.get(text) {
            Ok(found) => return Ok(found.info()),
            Err(Error::UnknownComponent { .. }) => {
                let generic = if text.contains('<') { "; a generic one needs `register_component!`" } else { "" };
                (
                    format!("the program has no such component{}{generic}", advice(text, known.clone())),
                    nearest(text, known),
                )
            }
            Err(ambiguous) => (ambiguous.to_string(), None),
        };
        self.mistake(name, Some(&clipped(text)), message);
        Err(meant.and_then(|meant| registry.get(meant).ok()).map(|meant| meant.info()))
    }

    fn read_component(&mut self, (name, value): &'a Entry) {
        let info = match self.component(name) {
            Ok(info) => info,
            Err(meant) => return self.definition.assumed.extend(meant),
        };
        let found = info.registration().ok();
        let missing = MissingTraits {
            clone: !found.is_some_and(Registration::is_clone),
            serialize: !found.is_some_and(Registration::is_serialize),
            deserialize: !found.is_some_and(Registration::is_deserialize),
        };
        if missing != MissingTraits::NONE
            && let Error::MissingTrait { derive, .. } = Error::missing_traits(info.name(), missing)
        {
            self.mistake(
                name,
                Some(info.name()),
                format_args!("to be used in a file, its type needs `#[derive({derive})]`"),
            );
            self.definition.assumed.push(info);
        } else if self.definition.components.iter().any(|given| given.info == info) {
            self.mistake(name, Some(info.name()), "it is given twice, under two names; remove one");
        } else {
            self.definition.components.push(Given { info, place: name.place, layers: vec![value] });
        }
    }
}
