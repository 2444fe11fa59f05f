//! A definition with all that it inherits, and what keeps it from being spawned.
//!
//! A *flaw* is a missing field or a broken rule. Flaws and unknown placeholders are found for every template and child,
//! but are mistakes only in a template that is not abstract, since one that inherits from it may mend them.

use std::rc::Rc;
use std::sync::Arc;

use ecs_format::{Fault, Node, Place, advice, clipped};
use foldhash::HashSet;

use super::definition::{BUILT_IN_PLACEHOLDERS, Definition, MAX_ADVISED, path_of};
use crate::builtin::components::ChildOf;
use crate::component::info::ComponentInfo;
use crate::component::rules;
use crate::error::report::Report;
use crate::template::recipe::Template;
use crate::template::value::TemplateValue;

/// How many descendants of a template have their flaws reported, and how many children of each. Children that share a
/// template can expand to very many.
const MAX_REPORTED_DESCENDANTS: usize = 2_000;
const MAX_REPORTED_CHILDREN: usize = 100;
/// How many children's names an unknown placeholder is compared with, for a "did you mean".
const MAX_COMPARED_CHILDREN: usize = 1_000;

/// One component of a template. Templates that inherit it unchanged share it.
pub(super) struct ResolvedComponent<'a> {
    pub(super) info: &'static ComponentInfo,
    pub(super) place: Place,
    /// What the definition that last changed it says, the last file group's first.
    pub(super) layers: Vec<&'a Node>,
    /// The component as that definition inherited it.
    pub(super) inherited: Option<Rc<Self>>,
    /// About how many bytes all its layers stand for, the inherited ones too.
    pub(super) layer_bytes: usize,
    /// It has dummies in place of any missing fields. `None` if no value could be made.
    pub(super) value: Option<Arc<TemplateValue>>,
    /// A fault for each field that no layer gives.
    pub(super) missing_fields: Vec<Fault>,
    /// If a mod has patched it, the places of the keys that were merged into the value, and not overridden as a whole.
    pub(super) merged_keys: Option<HashSet<Place>>,
}

impl<'a> ResolvedComponent<'a> {
    /// Its own layers and then the inherited ones, so that each overrides those after it.
    pub(super) fn all_layers(&self) -> impl Iterator<Item = &'a Node> {
        let chain = std::iter::successors(Some(self), |component| component.inherited.as_deref());
        chain.flat_map(|component| component.layers.iter().copied())
    }

    fn placeholders(&self) -> &[Box<str>] {
        self.value.as_ref().map_or(&[], |value| &value.placeholders)
    }
}

struct Flaw {
    fault: Fault,
    component: &'static ComponentInfo,
}

/// A placeholder that names no child so far, and one component that uses it.
struct UnknownPlaceholder<'a> {
    name: Box<str>,
    component: Rc<ResolvedComponent<'a>>,
}

#[derive(Default)]
pub(super) struct ResolvedTemplate<'a> {
    pub(super) template: Template,
    pub(super) components: Vec<Rc<ResolvedComponent<'a>>>,
    /// The components that the spawner must give. None of them is among `components`.
    pub(super) arguments: Vec<&'static ComponentInfo>,
    /// Its own over what it inherits. Templates that inherit it unchanged share it.
    pub(super) meta: Option<Arc<Node>>,
    pub(super) children: Vec<(&'a str, Rc<Self>)>,
    /// As [`Definition::intended`], with those that it inherits.
    pub(super) intended: Vec<&'static ComponentInfo>,
    /// Whether a mistake hides part of it, of a parent or of a child, so that its flaws are not worth reporting.
    pub(super) is_incomplete: bool,
    /// The length of the longest chain of parents and children that starts at it.
    pub(super) depth: usize,
    flaws: Vec<Flaw>,
    /// Whether it or a descendant has a flaw.
    is_flawed: bool,
    /// Those of it and of its descendants. An owner further up may still have such a child.
    unknown_placeholders: Vec<UnknownPlaceholder<'a>>,
}

impl<'a> ResolvedTemplate<'a> {
    /// An empty one, to stand in for a template that has been refused.
    pub(super) fn incomplete() -> Self {
        Self { is_incomplete: true, ..Self::default() }
    }

    /// How many items a template that inherits it must copy.
    pub(super) fn item_count(&self) -> usize {
        self.components.len() + self.arguments.len() + self.children.len() + self.unknown_placeholders.len()
    }

    /// Finds its flaws and unknown placeholders. It must have all its components and children.
    pub(super) fn check(&mut self, definition: &Definition<'a>, is_child: bool) {
        if !self.is_incomplete {
            self.find_missing_fields(definition);
            self.find_broken_rules(definition, is_child);
            self.find_unknown_placeholders();
            if is_child {
                self.find_arguments_of_child(definition);
            }
        }
        self.is_flawed = !self.flaws.is_empty() || self.children.iter().any(|(_, child)| child.is_flawed);
    }

    fn find_missing_fields(&mut self, definition: &Definition<'a>) {
        for component in &self.components {
            for missing in &component.missing_fields {
                let mut fault =
                    Fault::new(format_args!("{}; give it here or in a parent, or derive `Default`", missing.message));
                fault.path.clone_from(&missing.path);
                let place = definition.component(component.info).map_or(definition.place, |own| own.place);
                self.flaws.push(Flaw { fault: fault.at(place), component: component.info });
            }
        }
    }

    /// A spawn's overrides are for the root alone, and a child is given only its `ChildOf`.
    fn find_arguments_of_child(&mut self, definition: &Definition<'a>) {
        for &component in self.arguments.iter().filter(|&&info| info != ComponentInfo::of::<ChildOf>()) {
            let fault = Fault::new("it is an argument, which no spawn can give to a child; put it under `components`");
            self.flaws.push(Flaw { fault: fault.at(definition.place), component });
        }
    }

    /// Checks `#[required]` and `#[excludes]`. An argument counts as present. So does an intended component, but its
    /// rules are not checked.
    fn find_broken_rules(&mut self, definition: &Definition<'a>, is_child: bool) {
        let mut present: Vec<_> = self.components.iter().map(|component| component.info).collect();
        present.extend(&self.arguments);
        if is_child {
            present.push(ComponentInfo::of::<ChildOf>());
        }
        let intended = present.len()..present.len() + self.intended.len();
        present.extend(&self.intended);
        rules::add_defaults(&[], &mut present);

        let place_of = |info| definition.component(info).map(|own| own.place);
        for (index, &component) in present.iter().enumerate() {
            if intended.contains(&index) {
                continue;
            }
            let mut add_flaw = |place: Option<Place>, message| {
                self.flaws.push(Flaw { fault: Fault::new(message).at(place.unwrap_or(definition.place)), component });
            };
            for absent in component.required().filter(|info| !present.contains(info)) {
                let message = format!("`{component:?}` requires `{absent:?}`; add that, or make the template abstract");
                add_flaw(place_of(component), message);
            }
            for other in component.excluded().filter(|info| present.contains(info)) {
                // Two that exclude each other are one flaw, which belongs to the earlier.
                let is_reported = present[..index].contains(&other) && other.excluded().any(|its| its == component);
                if !is_reported {
                    let message = format!("`{component:?}` excludes `{other:?}`; remove one, or list it in `without`");
                    add_flaw(place_of(other).or(place_of(component)), message);
                }
            }
        }
    }

    fn find_unknown_placeholders(&mut self) {
        let own = self
            .components
            .iter()
            .flat_map(|component| component.placeholders().iter().map(move |name| (&**name, component)));
        let of_children = self.children.iter().flat_map(|(_, child)| &child.unknown_placeholders);
        let mut used = own
            .chain(of_children.map(|unknown| (&*unknown.name, &unknown.component)))
            .filter(|(name, _)| !BUILT_IN_PLACEHOLDERS.contains(name))
            .peekable();
        if used.peek().is_none() {
            return;
        }
        // The names that need no entry: those of its children, and those that have one already.
        let mut seen: HashSet<_> = self.children.iter().map(|(name, _)| *name).collect();
        for (name, component) in used {
            if seen.insert(name) {
                self.unknown_placeholders.push(UnknownPlaceholder { name: name.into(), component: component.clone() });
            }
        }
    }

    /// Reports what keeps it from being spawned, for a template that is not abstract.
    pub(super) fn report_mistakes(&self, definition: &Definition<'a>, report: &mut Report) {
        for unknown in self.unknown_placeholders.iter().take(MAX_ADVISED) {
            self.report_unknown_placeholder(unknown, &clipped(definition.name), report);
        }
        if self.is_flawed {
            self.report_flaws(definition, report);
        }
    }

    fn report_unknown_placeholder(&self, unknown: &UnknownPlaceholder<'a>, template: &str, report: &mut Report) {
        let UnknownPlaceholder { name, component } = unknown;
        let children = self.children.iter().map(|(name, _)| *name).take(MAX_COMPARED_CHILDREN);
        let advice = advice(name, BUILT_IN_PLACEHOLDERS.into_iter().chain(children));
        let mut fault = Fault::new(format_args!("no child of `{template}` is named `{}`{advice}", clipped(name)));

        let is_placeholder = |node: &Node| node.word().and_then(|word| word.strip_prefix('@')) == Some(name);
        let node = component.all_layers().find_map(|layer| layer.find(&is_placeholder, &mut fault.path));
        let place = node.map_or(component.place, |node| node.place);
        report.add(&fault, place, Some(template), Some(component.info.name()));
    }

    /// Reports its flaws, and those of its descendants.
    fn report_flaws(&self, definition: &Definition<'a>, report: &mut Report) {
        let mut stack = vec![(path_of(None, definition.name), self)];
        for _ in 0..MAX_REPORTED_DESCENDANTS {
            let Some((path, resolved)) = stack.pop() else { return };
            for Flaw { fault, component } in &resolved.flaws {
                report.add(fault, definition.place, Some(&path), Some(component.name()));
            }
            let flawed = resolved.children.iter().filter(|(_, child)| child.is_flawed).take(MAX_REPORTED_CHILDREN);
            stack.extend(flawed.map(|(name, child)| (path_of(Some(&path), name), &**child)));
        }
    }
}
