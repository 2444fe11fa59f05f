//! A definition with all that it inherits, and what keeps it from being spawned.

use std::rc::Rc;
use std::sync::Arc;

use ecs_format::{Fault, Node, Place, advice, clipped};

use super::definition::{Definition, MAX_ADVISED, path_of};
use crate::builtin::components::ChildOf;
use crate::component::info::ComponentInfo;
use crate::component::rules;
use crate::error::report::Report;
use crate::template::original::Original;
use crate::template::recipe::Template;

/// One component of a template.
pub(super) struct Held<'a> {
    pub(super) info: &'static ComponentInfo,
    pub(super) place: Place,
    /// What its own definition says, nearest first.
    pub(super) layers: Vec<&'a Node>,
    pub(super) inherited: Option<Rc<Self>>,
    /// Of all its layers, the inherited ones too.
    pub(super) bulk: usize,
    /// It has blanks if there are gaps.
    pub(super) original: Option<Arc<Original>>,
    /// The fields that nothing gives.
    pub(super) gaps: Vec<Fault>,
    /// If a mod has patched it, the keys of the earlier layers that still count, among others.
    pub(super) merged: Option<foldhash::HashSet<Place>>,
}

impl<'a> Held<'a> {
    pub(super) fn all_layers(&self) -> impl Iterator<Item = &'a Node> {
        std::iter::successors(Some(self), |held| held.inherited.as_deref()).flat_map(|held| held.layers.iter().copied())
    }
}

/// What an abstract template may have, and no other.
struct Flaw {
    fault: Fault,
    component: &'static ComponentInfo,
}

#[derive(Default)]
pub(super) struct Resolved<'a> {
    pub(super) template: Template,
    pub(super) components: Vec<Rc<Held<'a>>>,
    pub(super) children: Vec<(&'a str, Rc<Self>)>,
    pub(super) assumed: Vec<&'static ComponentInfo>,
    pub(super) is_doubtful: bool,
    /// The longest way down through parents and children.
    pub(super) depth: usize,
    flaws: Vec<Flaw>,
    /// Whether it or a descendant has one.
    is_flawed: bool,
    /// The `@` names in it and its descendants that none of them answers to, each with a user.
    unanswered: Vec<(Box<str>, Rc<Held<'a>>)>,
}

impl<'a> Resolved<'a> {
    /// How much of it a template that inherits it must copy.
    pub(super) fn weight(&self) -> usize {
        self.components.len() + self.children.len() + self.unanswered.len()
    }

    pub(super) fn find_flaws(&mut self, definition: &Definition<'a>, is_child: bool) {
        let place_of = |info| definition.components.iter().find(|given| given.info == info).map(|given| given.place);
        let mut flaws = Vec::new();
        for held in &self.components {
            for gap in &held.gaps {
                let mut fault =
                    Fault::new(format_args!("{}; give it here or in a parent, or derive `Default`", gap.message));
                fault.path.clone_from(&gap.path);
                flaws.push(Flaw {
                    fault: fault.at(place_of(held.info).unwrap_or(definition.place)),
                    component: held.info,
                });
            }
        }
        let mut present: Vec<_> = self.components.iter().map(|held| held.info).collect();
        present.extend(is_child.then(ComponentInfo::of::<ChildOf>));
        let given = present.len();
        present.extend(&self.assumed);
        rules::add_defaults(&[], &mut present);
        for (index, &component) in
            present.iter().enumerate().filter(|(index, _)| !(given..given + self.assumed.len()).contains(index))
        {
            let mut add = |place: Option<Place>, message| {
                flaws.push(Flaw { fault: Fault::new(message).at(place.unwrap_or(definition.place)), component })
            };
            for absent in component.required().filter(|info| !present.contains(info)) {
                add(
                    place_of(component),
                    format!("`{component:?}` requires `{absent:?}`; add that, or make the template abstract"),
                );
            }
            let is_told = |other: &&'static ComponentInfo| {
                present[..index].contains(other) && other.excluded().any(|its| its == component)
            };
            for other in component.excluded().filter(|info| present.contains(info) && !is_told(info)) {
                add(
                    place_of(other).or(place_of(component)),
                    format!("`{component:?}` excludes `{other:?}`; remove one, or list it in `without`"),
                );
            }
        }
        self.flaws = if self.is_doubtful { Vec::new() } else { flaws };
        self.is_flawed = !self.flaws.is_empty() || self.children.iter().any(|(_, child)| child.is_flawed);
        self.find_unanswered();
    }

    fn find_unanswered(&mut self) {
        let own = self.components.iter().flat_map(|held| {
            held.original.iter().flat_map(|original| &original.placeholders).map(move |placeholder| (placeholder, held))
        });
        let below = self
            .children
            .iter()
            .flat_map(|(_, child)| &child.unanswered)
            .map(|(placeholder, held)| (placeholder, held));
        let mut placeholders =
            own.chain(below).filter(|(placeholder, _)| !["owner", "root"].contains(&&***placeholder)).peekable();
        if placeholders.peek().is_some() && !self.is_doubtful {
            let mut settled: foldhash::HashSet<_> = self.children.iter().map(|(name, _)| *name).collect();
            self.unanswered = placeholders
                .filter(|(placeholder, _)| settled.insert(placeholder))
                .map(|(placeholder, held)| (placeholder.clone(), held.clone()))
                .collect();
        }
    }

    /// Reports what keeps a template that is not abstract from being spawned.
    pub(super) fn report_flaws(&self, definition: &Definition<'a>, report: &mut Report) {
        for (placeholder, held) in self.unanswered.iter().take(MAX_ADVISED) {
            let names = ["owner", "root"].into_iter().chain(self.children.iter().map(|(name, _)| *name).take(1_000));
            let mut fault = Fault::new(format_args!(
                "no child of `{}` is named `{}`{}",
                clipped(definition.name),
                clipped(placeholder),
                advice(placeholder, names)
            ));
            let place = held
                .all_layers()
                .find_map(|layer| {
                    layer.find(
                        &|node| node.word().and_then(|word| word.strip_prefix('@')) == Some(placeholder),
                        &mut fault.path,
                    )
                })
                .map(|node| node.place);
            report.add(&fault, place.unwrap_or(held.place), Some(&clipped(definition.name)), Some(held.info.name()));
        }
        // Shared children can stand for very many, so this is bounded.
        let mut waiting = Vec::from_iter(self.is_flawed.then(|| (path_of(None, definition.name), self)));
        for _ in 0..2_000 {
            let Some((path, resolved)) = waiting.pop() else { return };
            for Flaw { fault, component } in &resolved.flaws {
                report.add(fault, definition.place, Some(&path), Some(component.name()));
            }
            let flawed = resolved.children.iter().filter(|(_, child)| child.is_flawed).take(100);
            waiting.extend(flawed.map(|(name, child)| (path_of(Some(&path), name), &**child)));
        }
    }
}
