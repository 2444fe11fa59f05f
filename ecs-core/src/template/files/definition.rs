//! What the files say of one template, before anything is inherited.
//!
//! A definition borrows the parsed files, and its values are still trees. Reading one never fails: each mistake is
//! reported, and the definition keeps enough to avoid reporting that mistake's consequences too.

use ecs_format::{Entry, Fault, Kind, Node, Place, advice, clipped, nearest};
use foldhash::HashMap;

use crate::component::info::ComponentInfo;
use crate::component::registry::{Registration, Registry};
use crate::error::kinds::{Error, MissingTraits};
use crate::error::report::Report;

const KEYS: [&str; 7] = ["abstract", "parent", "without", "components", "children", "arguments", "meta"];

/// The placeholders that name no child.
pub(super) const BUILT_IN_PLACEHOLDERS: [&str; 2] = ["owner", "root"];

/// Only this many mistakes get a "did you mean", since each compares a name with every known one.
pub(super) const MAX_ADVISED: usize = 200;

/// What the files say of one component of a template.
pub(super) struct ComponentDefinition<'a> {
    pub(super) info: &'static ComponentInfo,
    pub(super) place: Place,
    /// The value that each file group gives it, the last group's first. There is at least one.
    pub(super) layers: Vec<&'a Node>,
}

pub(super) struct Definition<'a> {
    pub(super) name: &'a str,
    pub(super) place: Place,
    /// `None` if it says nothing of a parent, and `Some(None)` if it says that it has none, as a mod may.
    pub(super) parent: Option<Option<(&'a str, Place)>>,
    pub(super) is_abstract: Option<bool>,
    pub(super) without: Vec<&'static ComponentInfo>,
    pub(super) components: Vec<ComponentDefinition<'a>>,
    /// The components that the spawner must give, each with its place. None of them is among `components`.
    pub(super) arguments: Vec<(&'static ComponentInfo, Place)>,
    /// The `meta` that each file group gives it, the last group's first.
    pub(super) meta: Vec<&'a Node>,
    pub(super) children: Vec<Self>,
    /// Whether it is a child that is `null`, which removes the inherited child of its name.
    pub(super) is_removed: bool,
    /// Whether a mistake hides part of it, so that what it seems to lack is not worth reporting.
    pub(super) is_incomplete: bool,
    /// The components that it probably means to have, but whose entries were refused. They count as present.
    pub(super) intended: Vec<&'static ComponentInfo>,
}

/// Reads the keys of one definition.
struct DefinitionReader<'a, 'r> {
    definition: Definition<'a>,
    /// How mistakes name the template.
    path: &'r str,
    report: &'r mut Report,
}

/// The value inside RON's `Some(..)`, or `None` for a `null`, or else the node itself.
fn unwrap_option(node: &Node) -> Option<&Node> {
    match &node.plain().kind {
        Kind::Null | Kind::None => None,
        Kind::Some(inner) => Some(inner),
        _ => Some(node),
    }
}

/// The component that a file means by this name. Of several, it is the only one that can be read, or else the only one
/// that has all that a file needs. So a dependency's private type takes no name away.
fn component_named(name: &str) -> Result<&'static Registration, Error> {
    let registry = Registry::global();
    let only = |is_suited: fn(&Registration) -> bool| {
        let mut suited = registry.names.named(name).iter().copied().filter(|named| is_suited(named));
        suited.next().filter(|_| suited.next().is_none())
    };
    let is_complete = |named: &Registration| named.is_deserialize() && named.is_serialize() && named.is_clone();
    only(Registration::is_deserialize).or_else(|| only(is_complete)).map_or_else(|| registry.get(name), Ok)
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
            arguments: Vec::new(),
            meta: Vec::new(),
            children: Vec::new(),
            is_removed: owner.is_some() && body.is_null(),
            is_incomplete: false,
            intended: Vec::new(),
        };
        let mut reader = DefinitionReader { definition, path: &path_of(owner, name), report };
        let is_child = owner.is_some();
        reader.check_name(key, is_child);
        if !reader.definition.is_removed {
            reader.read_body(body, is_child);
        }
        reader.definition
    }

    /// Applies a mod's definition of the same template. What the mod says wins.
    pub(super) fn patch(&mut self, patch: Self) {
        if self.is_removed || patch.is_removed {
            *self = patch;
            return;
        }
        self.parent = patch.parent.or(self.parent);
        self.is_abstract = patch.is_abstract.or(self.is_abstract);
        self.is_incomplete |= patch.is_incomplete;
        self.intended.extend(&patch.intended);
        self.components.retain(|component| !patch.without.contains(&component.info) && !patch.takes(component.info));
        self.arguments
            .retain(|(info, _)| !patch.without.contains(info) && !patch.takes(info) && patch.component(info).is_none());
        self.arguments.extend(patch.arguments);
        self.meta.splice(..0, patch.meta);
        self.without.retain(|info| !patch.without.contains(info));
        self.without.extend(patch.without);
        for component in patch.components {
            self.patch_component(component);
        }
        self.patch_children(patch.children);
    }

    fn patch_component(&mut self, mut patch: ComponentDefinition<'a>) {
        match self.components.iter_mut().find(|own| own.info == patch.info) {
            Some(own) => {
                patch.layers.append(&mut own.layers);
                *own = patch;
            }
            None => self.components.push(patch),
        }
    }

    fn patch_children(&mut self, patches: Vec<Self>) {
        let indices: HashMap<_, _> =
            self.children.iter().enumerate().map(|(index, child)| (child.name, index)).collect();
        for patch in patches {
            match indices.get(patch.name) {
                Some(&index) => self.children[index].patch(patch),
                None => self.children.push(patch),
            }
        }
    }

    /// Whether it lists the component under `arguments`.
    pub(super) fn takes(&self, info: &ComponentInfo) -> bool {
        self.arguments.iter().any(|&(argument, _)| argument == info)
    }

    /// What it says of the component itself.
    pub(super) fn component(&self, info: &ComponentInfo) -> Option<&ComponentDefinition<'a>> {
        self.components.iter().find(|component| component.info == info)
    }
}

/// How mistakes name a template, as in `tank/turret` for a child.
pub(super) fn path_of(owner: Option<&str>, name: &str) -> String {
    owner.map_or_else(|| clipped(name), |owner| format!("{}/{}", clipped(owner), clipped(name)))
}

impl<'a> DefinitionReader<'a, '_> {
    fn mistake(&mut self, node: &Node, component: Option<&str>, message: impl std::fmt::Display) {
        self.report.add(&Fault::new(message), node.place, Some(self.path), component);
    }

    /// A mistake that keeps part of the definition from being read.
    fn mistake_and_skip(&mut self, node: &Node, message: impl std::fmt::Display) {
        self.mistake(node, None, message);
        self.definition.is_incomplete = true;
    }

    fn object(&mut self, node: &'a Node, expected: &str) -> &'a [Entry] {
        node.entries().unwrap_or_else(|| {
            self.mistake_and_skip(node, format_args!("expected {expected}"));
            &[]
        })
    }

    fn check_name(&mut self, key: &Node, is_child: bool) {
        match name_in(key) {
            None => self.mistake(key, None, "a template needs a name"),
            Some(name) if is_child && BUILT_IN_PLACEHOLDERS.contains(&name) => {
                self.mistake(
                    key,
                    None,
                    format_args!("`@{name}` has a meaning of its own; give this child another name"),
                );
            }
            Some(_) => {}
        }
    }

    fn read_body(&mut self, body: &'a Node, is_child: bool) {
        let expected = match body.kind {
            Kind::Str(_) if is_child => "a child, as in `{\"parent\": \"rifle\"}`",
            Kind::Str(_) => "a template, as in `{\"components\": {..}}`; a comment starts with `//`",
            _ => "a template, as in `{\"components\": {..}}`",
        };
        // RON may put a struct's name before its fields.
        let body = if let Kind::Named(_, fields) = &body.kind { fields } else { body };
        for entry in self.object(unwrap_option(body).unwrap_or(body), expected) {
            self.read_key(entry, is_child);
        }
        for (info, place) in std::mem::take(&mut self.definition.arguments) {
            if self.definition.component(info).is_some() {
                let fault = Fault::new("it is both an argument and under `components`; remove one");
                self.report.add(&fault, place, Some(self.path), Some(info.name()));
            } else if !self.definition.takes(info) {
                self.definition.arguments.push((info, place));
            }
        }
    }

    fn read_key(&mut self, (key, value): &'a Entry, is_child: bool) {
        match (key.word().unwrap_or("?"), unwrap_option(value)) {
            ("parent", None) => self.definition.parent = Some(None),
            ("parent", Some(value)) => match name_in(value) {
                Some(parent) => self.definition.parent = Some(Some((parent, value.place))),
                None => self.mistake_and_skip(value, "`parent` is the name of one template, in quotes"),
            },
            ("meta", _) if is_child => {
                self.mistake(key, None, "a child has no `meta`; put it on a template of its own")
            }
            ("meta", _) => self.definition.meta.push(value),
            (known, None) if KEYS.contains(&known) => {}
            ("abstract", _) if is_child => self.mistake(key, None, "a child cannot be abstract; make its owner so"),
            ("abstract", Some(Node { kind: Kind::Bool(is_abstract), .. })) => {
                self.definition.is_abstract = Some(*is_abstract)
            }
            ("abstract", _) => {
                self.mistake_and_skip(value, "`abstract` is `true` or `false`, in lower case and without quotes")
            }
            ("without", Some(value)) => {
                for name in value.items().unwrap_or(std::slice::from_ref(value)) {
                    if let Ok(info) | Err(Some(info)) = self.look_up_component(name) {
                        self.definition.without.push(info);
                    }
                }
            }
            ("arguments", Some(value)) => {
                for name in value.items().unwrap_or(std::slice::from_ref(value)) {
                    match self.look_up_component(name) {
                        Ok(info) => self.definition.arguments.push((info, name.place)),
                        Err(meant) => self.definition.intended.extend(meant),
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
            (name, _) if component_named(name).is_ok() => {
                self.mistake_and_skip(key, format_args!("`{name}` is a component; put it under `components`"));
            }
            (name, _) => {
                self.mistake_and_skip(key, format_args!("unknown key `{}`{}", clipped(name), advice(name, KEYS)))
            }
        }
    }

    /// The component of this name. Otherwise it reports a mistake, and the error has any that was probably meant.
    fn look_up_component(&mut self, node: &Node) -> Result<&'static ComponentInfo, Option<&'static ComponentInfo>> {
        let Some(name) = name_in(node) else {
            self.mistake(node, None, "expected the name of a component");
            return Err(None);
        };
        match component_named(name) {
            Ok(registration) => Ok(registration.info()),
            Err(Error::UnknownComponent { .. }) => Err(self.report_unknown_component(node, name)),
            Err(ambiguous) => {
                self.mistake(node, Some(&clipped(name)), ambiguous);
                Err(None)
            }
        }
    }

    /// Gives the component that was probably meant, if any.
    fn report_unknown_component(&mut self, node: &Node, name: &str) -> Option<&'static ComponentInfo> {
        let registry = Registry::global();
        let known = if self.report.len() < MAX_ADVISED { registry.names.labels().collect() } else { Vec::new() };
        let advice = advice(name, known.iter().copied());
        let generic = if name.contains('<') { "; a generic one needs `register_component!`" } else { "" };
        self.mistake(node, Some(&clipped(name)), format_args!("the program has no such component{advice}{generic}"));
        let meant = nearest(name, known.iter().copied())?;
        component_named(meant).ok().map(Registration::info)
    }

    fn read_component(&mut self, (name, value): &'a Entry) {
        let info = match self.look_up_component(name) {
            Ok(info) => info,
            Err(Some(meant)) => return self.definition.intended.push(meant),
            Err(None) => return,
        };
        let registration = info.registration().ok();
        let missing = MissingTraits {
            clone: !registration.is_some_and(Registration::is_clone),
            serialize: !registration.is_some_and(Registration::is_serialize),
            deserialize: !registration.is_some_and(Registration::is_deserialize),
        };
        if missing != MissingTraits::NONE
            && let Error::MissingTrait { derive, .. } = Error::missing_traits(info.name(), missing)
        {
            let message = format_args!("to be used in a file, its type needs `#[derive({derive})]`");
            self.mistake(name, Some(info.name()), message);
            self.definition.intended.push(info);
        } else if self.definition.component(info).is_some() {
            self.mistake(name, Some(info.name()), "it is given twice, under two names; remove one");
        } else {
            self.definition.components.push(ComponentDefinition { info, place: name.place, layers: vec![value] });
        }
    }
}
