//! Makes templates of definitions. Each value is read once, by the template that changes it.

use std::rc::Rc;
use std::sync::Arc;

use ecs_format::{Cause, Fault, Node, Place, advice, clipped};
use foldhash::HashMap;

use super::definition::{Definition, Given, MAX_ADVISED, path_of};
use super::order::Definitions;
use super::resolved::{Held, Resolved};
use crate::component::info::{ComponentId, ComponentInfo};
use crate::entity::id::Entity;
use crate::entity::mapping::EntityMapping;
use crate::error::report::Report;
use crate::template::original::Original;
use crate::template::recipe::{Child, Part, Template};
use crate::template::spawn::MAX_ENTITIES;
use crate::util::erased::ErasedVec;
use crate::world::by_id::ErasedValue;

/// How long a chain of parents and children may be.
const MAX_DEPTH: usize = 1_000;
/// How many components and children a whole set may have, counting each once for every template that inherits it.
const MAX_WEIGHT: usize = 10_000_000;
/// How many bytes of inherited values a whole set may read again, for the templates that change a part of them.
const MAX_REREAD: usize = 1 << 30;

struct Resolver<'a, 'r> {
    definitions: &'r Definitions<'a>,
    done: Vec<Option<Rc<Resolved<'a>>>>,
    defaults: HashMap<ComponentId, Option<Node>>,
    weight: usize,
    reread: usize,
    report: &'r mut Report,
}

/// The result for each definition, in their order. It is worth nothing if a mistake has been reported.
pub(super) fn resolve<'a>(definitions: &Definitions<'a>, report: &mut Report) -> Vec<Rc<Resolved<'a>>> {
    let order = definitions.in_order(report);
    let mut resolver = Resolver {
        definitions,
        done: vec![None; order.len()],
        defaults: HashMap::default(),
        weight: 0,
        reread: 0,
        report,
    };
    for index in order {
        let definition = &definitions.all[index];
        let resolved = resolver.resolve(definition, None, None);
        if let Some(message) = resolver.excess() {
            resolver.mistake(definition.place, &clipped(definition.name), message);
            break;
        }
        if definition.is_abstract != Some(true) {
            resolved.report_flaws(definition, resolver.report);
        }
        resolver.done[index] = Some(Rc::new(resolved));
    }
    resolver.done.into_iter().flatten().collect()
}

impl<'a> Resolver<'a, '_> {
    fn mistake(&mut self, place: Place, path: &str, message: String) {
        self.report.add(&Fault::new(message), place, Some(path), None);
    }

    /// Says which limit the set has passed, if any.
    fn excess(&self) -> Option<String> {
        if self.weight > MAX_WEIGHT {
            Some(format!("the templates have over {MAX_WEIGHT} components and children, with those that they inherit"))
        } else {
            (self.reread > MAX_REREAD).then(|| {
                format!("the templates change parts of over {} GiB of inherited values; give a large value a component of its own", MAX_REREAD >> 30)
            })
        }
    }

    /// `None` after a mistake.
    fn parent(&mut self, (name, place): (&str, Place), path: &str) -> Option<Rc<Resolved<'a>>> {
        let found = self.definitions.by_name.get(name);
        if found.is_none() && !self.definitions.is_partial {
            let known = self.definitions.all.iter().map(|definition| definition.name).filter(|&other| other != path);
            let advice = if self.report.len() < MAX_ADVISED { advice(name, known) } else { String::new() };
            self.mistake(place, path, format!("no template is named `{}`{advice}", clipped(name)));
        }
        self.done[*found?].clone()
    }

    /// A child with no parent of its own extends `inherited`, the child of its name that its owner inherits.
    fn resolve(
        &mut self,
        definition: &Definition<'a>,
        owner: Option<&str>,
        inherited: Option<Rc<Resolved<'a>>>,
    ) -> Resolved<'a> {
        let (path, mut resolved) = (path_of(owner, definition.name), Resolved::default());
        let parent = definition.parent.map_or(inherited, |parent| self.parent(parent?, &path));
        resolved.is_doubtful = definition.is_doubtful || (parent.is_none() && definition.parent.flatten().is_some());
        resolved.assumed.clone_from(&definition.assumed);
        if let Some(parent) = parent.filter(|_| self.excess().is_none()) {
            resolved
                .components
                .extend(parent.components.iter().filter(|held| !definition.without.contains(&held.info)).cloned());
            resolved.children.clone_from(&parent.children);
            resolved.assumed.extend(
                parent
                    .assumed
                    .iter()
                    .filter(|info| !definition.assumed.contains(info) && !definition.without.contains(info)),
            );
            (resolved.is_doubtful, resolved.depth) = (resolved.is_doubtful || parent.is_doubtful, parent.depth + 1);
        }
        for given in &definition.components {
            let place = resolved.components.iter().position(|held| held.info == given.info);
            let held = Rc::new(self.read(given, place.map(|place| resolved.components[place].clone()), &path));
            match place {
                Some(place) => resolved.components[place] = held,
                None => resolved.components.push(held),
            }
        }
        self.resolve_children(definition, &path, &mut resolved);
        resolved.find_flaws(definition, owner.is_some());
        resolved.template = template_of(definition, &resolved);
        self.weight += resolved.weight();

        let excess = match (resolved.depth > MAX_DEPTH, resolved.template.0.size() > MAX_ENTITIES) {
            (true, _) => format!("its parents and children are more than {MAX_DEPTH} deep"),
            (_, true) => format!("it expands to over {MAX_ENTITIES} entities"),
            _ => return resolved,
        };
        if !resolved.is_doubtful {
            self.mistake(definition.place, &path, excess);
        }
        let mut stump = Resolved::default();
        stump.is_doubtful = true;
        stump
    }

    fn resolve_children(&mut self, definition: &Definition<'a>, path: &str, resolved: &mut Resolved<'a>) {
        if definition.children.is_empty() {
            return;
        }
        let places: HashMap<_, _> =
            resolved.children.iter().enumerate().map(|(place, (name, _))| (*name, place)).collect();
        let mut children: Vec<_> = resolved.children.drain(..).map(|(name, child)| (name, Some(child))).collect();
        for child in &definition.children {
            let place = places.get(child.name).copied().unwrap_or_else(|| {
                children.push((child.name, None));
                children.len() - 1
            });
            let inherited = children[place].1.take();
            if !child.is_removed {
                let child = self.resolve(child, Some(path), inherited);
                (resolved.depth, resolved.is_doubtful) =
                    (resolved.depth.max(child.depth + 1), resolved.is_doubtful || child.is_doubtful);
                children[place].1 = Some(Rc::new(child));
            }
        }
        resolved.children.extend(children.into_iter().filter_map(|(name, child)| Some((name, child?))));
    }

    fn read(&mut self, given: &Given<'a>, inherited: Option<Rc<Held<'a>>>, path: &str) -> Held<'a> {
        let Given { info, place, .. } = *given;
        let below = inherited.as_ref().map_or(0, |held| held.bulk);
        let bulk = below + given.layers.iter().map(|layer| layer.bulk()).sum::<usize>();
        self.reread = self.reread.saturating_add(below);
        let mut held = Held {
            info,
            place,
            layers: given.layers.clone(),
            inherited,
            bulk,
            original: None,
            gaps: Vec::new(),
            merged: None,
        };
        let (Ok(codec), Ok(cloner)) = (info.codec(), info.cloner()) else {
            unreachable!("the definition has checked its traits")
        };
        let default = self.defaults.entry(info.id()).or_insert_with(|| {
            default_of(info).and_then(|value| codec.encoder.tree(value.slice(), &Entity::spell).ok())
        });

        // `{}` changes nothing, whatever the type.
        let mut layers: Vec<_> = held.all_layers().filter(|layer| !layer.is_empty()).collect();
        let (mut mapping, is_bare) =
            (EntityMapping::Placeholders { names: Vec::new(), takes_ids: false }, layers.is_empty());
        let mut values = is_bare.then(|| default_of(info)).flatten().unwrap_or_default();
        if values.slice().len() == 0 {
            layers.extend(if is_bare { Some(given.layers[0]) } else { default.as_ref() });
            for mut fault in mapping.apply(|| ecs_format::read_layers(codec, &layers, &mut values)) {
                if is_bare && !matches!(fault.cause, Cause::Missing(_)) {
                    (fault.message, fault.cause) = ("its value is missing".to_owned(), Cause::Missing(""));
                }
                match fault.cause {
                    Cause::Missing(_) => held.gaps.push(fault),
                    _ => self.report.add(&fault, place, Some(path), Some(info.name())),
                }
            }
            if given.layers.len() > 1 {
                held.merged = EntityMapping::Placeholders { names: Vec::new(), takes_ids: false }
                    .apply(|| ecs_format::merged_keys(codec, &layers));
            }
        }
        let value = ErasedValue::each_of(info, values).pop();
        held.original = value.map(|value| {
            Arc::new(Original { placeholders: mapping.into_placeholders(), ..Original::new(value, cloner) })
        });
        held
    }
}

fn default_of(info: &'static ComponentInfo) -> Option<ErasedVec> {
    let mut values = ErasedVec::default();
    info.registration().ok()?.traits.default?(&mut values);
    Some(values)
}

fn template_of(definition: &Definition<'_>, resolved: &Resolved<'_>) -> Template {
    Template::new().edit(|recipe| {
        recipe.abstract_name = (definition.is_abstract == Some(true)).then(|| definition.name.into());
        let part = |held: &Rc<Held<'_>>| Part {
            info: held.info,
            original: held.original.clone().filter(|_| held.gaps.is_empty()),
            is_own: true,
        };
        recipe.parts = resolved.components.iter().map(part).collect();
        let child = |(name, child): &(&str, Rc<Resolved<'_>>)| Child {
            name: (*name).into(),
            template: child.template.clone(),
            is_own: true,
        };
        recipe.children = resolved.children.iter().map(child).collect();
    })
}
