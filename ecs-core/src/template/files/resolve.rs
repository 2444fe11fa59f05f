//! Makes templates of definitions: adds what each inherits, and deserialises its values.
//!
//! A definition is resolved after those that it uses. A component's value is deserialised by each template that changes
//! it, from that template's layers and the inherited ones, and is shared by those that do not. A small file can inherit
//! a great deal, so the work has limits.

use std::rc::Rc;
use std::sync::Arc;

use ecs_format::{Cause, Dialect, Fault, Node, Place, Precision, advice, clipped};
use foldhash::HashMap;

use super::definition::{ComponentDefinition, Definition, MAX_ADVISED, path_of};
use super::meta::merge_meta;
use super::order::Definitions;
use super::resolved::{ResolvedComponent, ResolvedTemplate};
use super::version::hint_at_version;
use crate::component::codec::Codec;
use crate::component::info::{ComponentId, ComponentInfo};
use crate::component::round_trip::{EntitySpelling, RoundTrip};
use crate::entity::mapping::EntityMapping;
use crate::error::report::Report;
use crate::template::instance::MAX_ENTITIES;
use crate::template::recipe::{Template, TemplateComponent};
use crate::template::value::TemplateValue;
use crate::util::erased::ErasedVec;
use crate::world::by_id::ErasedValue;

/// How long a chain of parents and children may be.
const MAX_DEPTH: usize = 1_000;
/// How many components and children a whole set may have, counting each once for every template that inherits it.
const MAX_ITEMS: usize = 10_000_000;
/// How many bytes of inherited values a whole set may read again, for the templates that change a part of them.
const MAX_REREAD_BYTES: usize = 1 << 30;

struct Resolver<'a, 'r> {
    definitions: &'r Definitions<'a>,
    /// By the number of a file.
    dialects: &'r [Dialect],
    /// By the index of its definition, each template that has been resolved.
    resolved: Vec<Option<Rc<ResolvedTemplate<'a>>>>,
    /// The tree of each component's `Default`, if it has one.
    default_trees: HashMap<ComponentId, Option<Node>>,
    item_count: usize,
    reread_bytes: usize,
    report: &'r mut Report,
}

/// The result for each definition, in their order. It must not be used if a mistake has been reported.
pub(super) fn resolve<'a>(
    definitions: &Definitions<'a>,
    dialects: &[Dialect],
    report: &mut Report,
) -> Vec<Rc<ResolvedTemplate<'a>>> {
    let order = definitions.in_order(report);
    let mut resolver = Resolver {
        definitions,
        dialects,
        resolved: vec![None; order.len()],
        default_trees: HashMap::default(),
        item_count: 0,
        reread_bytes: 0,
        report,
    };
    for index in order {
        let definition = &definitions.all[index];
        let resolved = resolver.resolve(definition, None, None);
        if let Some(message) = resolver.exceeded_set_limit() {
            resolver.mistake(definition.place, &clipped(definition.name), message);
            break;
        }
        if definition.is_abstract != Some(true) {
            resolved.report_mistakes(definition, resolver.report);
        }
        resolver.resolved[index] = Some(Rc::new(resolved));
    }
    resolver.resolved.into_iter().flatten().collect()
}

impl<'a> Resolver<'a, '_> {
    fn mistake(&mut self, place: Place, path: &str, message: String) {
        self.report.add(&Fault::new(message), place, Some(path), None);
    }

    /// The message for a limit that the whole set has passed, if any.
    fn exceeded_set_limit(&self) -> Option<String> {
        if self.item_count > MAX_ITEMS {
            Some(format!("the templates have over {MAX_ITEMS} components and children, with those that they inherit"))
        } else if self.reread_bytes > MAX_REREAD_BYTES {
            Some(format!(
                "the templates change parts of over {} GiB of inherited values; give a large value a component of its own",
                MAX_REREAD_BYTES >> 30
            ))
        } else {
            None
        }
    }

    /// The parent that the template at `path` names at `place`. `None` if it is unknown, or closes a cycle.
    fn find_parent(&mut self, name: &str, place: Place, path: &str) -> Option<Rc<ResolvedTemplate<'a>>> {
        if let Some(&index) = self.definitions.by_name.get(name) {
            return self.resolved[index].clone();
        }
        if !self.definitions.has_unreadable_file {
            let known = self.definitions.all.iter().map(|definition| definition.name).filter(|&other| other != path);
            let advice = if self.report.len() < MAX_ADVISED { advice(name, known) } else { String::new() };
            self.mistake(place, path, format!("no template is named `{}`{advice}", clipped(name)));
        }
        None
    }

    /// For a child, `owner` is its owner's path, and `inherited` is the child of its name that the owner inherits. That
    /// is its parent unless it says otherwise.
    fn resolve(
        &mut self,
        definition: &Definition<'a>,
        owner: Option<&str>,
        inherited: Option<Rc<ResolvedTemplate<'a>>>,
    ) -> ResolvedTemplate<'a> {
        let path = path_of(owner, definition.name);
        let parent = match definition.parent {
            None => inherited,
            Some(None) => None,
            Some(Some((name, place))) => self.find_parent(name, place, &path),
        };
        let lacks_named_parent = parent.is_none() && definition.parent.flatten().is_some();

        let mut resolved = ResolvedTemplate::default();
        resolved.is_incomplete = definition.is_incomplete || lacks_named_parent;
        resolved.intended.clone_from(&definition.intended);
        if let Some(parent) = parent
            && self.exceeded_set_limit().is_none()
        {
            inherit(&mut resolved, definition, &parent);
        }
        self.resolve_components(definition, &path, &mut resolved);
        resolve_arguments(definition, &mut resolved);
        self.resolve_meta(definition, &mut resolved);
        self.resolve_children(definition, &path, &mut resolved);
        resolved.check(definition, owner.is_some());
        resolved.template = template_of(definition, &resolved);
        self.item_count += resolved.item_count();

        let Some(message) = exceeded_template_limit(&resolved) else { return resolved };
        if !resolved.is_incomplete {
            self.mistake(definition.place, &path, message);
        }
        ResolvedTemplate::incomplete()
    }

    /// Each of the definition's components changes the inherited one where that stands, or is added at the end.
    fn resolve_components(&mut self, definition: &Definition<'a>, path: &str, resolved: &mut ResolvedTemplate<'a>) {
        let components = &mut resolved.components;
        for own in &definition.components {
            match components.iter_mut().find(|inherited| inherited.info == own.info) {
                Some(inherited) => *inherited = Rc::new(self.resolve_component(own, Some(inherited.clone()), path)),
                None => components.push(Rc::new(self.resolve_component(own, None, path))),
            }
        }
    }

    fn resolve_meta(&mut self, definition: &Definition<'a>, resolved: &mut ResolvedTemplate<'a>) {
        if definition.meta.is_empty() {
            return;
        }
        let inherited = resolved.meta.take();
        // The copy is a tree, which takes several times what the value does.
        let copied_bytes = inherited.as_ref().map_or(0, |inherited| 8 * inherited.bulk());
        self.reread_bytes = self.reread_bytes.saturating_add(copied_bytes);
        let layers: Vec<_> = definition.meta.iter().copied().chain(inherited.as_deref()).collect();
        resolved.meta = Some(merge_meta(&layers)).filter(|meta| !meta.is_null()).map(Arc::new);
    }

    /// Each of the definition's children changes or removes the inherited one, or is added at the end.
    fn resolve_children(&mut self, definition: &Definition<'a>, path: &str, resolved: &mut ResolvedTemplate<'a>) {
        if definition.children.is_empty() {
            return;
        }
        let indices: HashMap<_, _> =
            resolved.children.iter().enumerate().map(|(index, (name, _))| (*name, index)).collect();
        let mut children: Vec<_> = resolved.children.drain(..).map(|(name, child)| (name, Some(child))).collect();
        for own in &definition.children {
            let index = indices.get(own.name).copied().unwrap_or(children.len());
            if index == children.len() {
                children.push((own.name, None));
            }
            let (_, slot) = &mut children[index];
            let inherited = slot.take();
            if !own.is_removed {
                let child = self.resolve(own, Some(path), inherited);
                resolved.depth = resolved.depth.max(child.depth + 1);
                resolved.is_incomplete |= child.is_incomplete;
                *slot = Some(Rc::new(child));
            }
        }
        resolved.children.extend(children.into_iter().filter_map(|(name, child)| Some((name, child?))));
    }

    fn resolve_component(
        &mut self,
        own: &ComponentDefinition<'a>,
        inherited: Option<Rc<ResolvedComponent<'a>>>,
        path: &str,
    ) -> ResolvedComponent<'a> {
        let inherited_bytes = inherited.as_ref().map_or(0, |inherited| inherited.layer_bytes);
        self.reread_bytes = self.reread_bytes.saturating_add(inherited_bytes);
        let mut component = ResolvedComponent {
            info: own.info,
            place: own.place,
            layers: own.layers.clone(),
            inherited,
            layer_bytes: inherited_bytes + own.layers.iter().map(|layer| layer.bulk()).sum::<usize>(),
            value: None,
            missing_fields: Vec::new(),
            merged_keys: None,
        };
        self.deserialize(&mut component, path);
        component
    }

    /// Makes the component's value from its layers, over its type's `Default` if that has one.
    fn deserialize(&mut self, component: &mut ResolvedComponent<'a>, path: &str) {
        let info = component.info;
        let (Ok(codec), Ok(cloner)) = (info.codec(), info.cloner()) else {
            unreachable!("the definition has checked its traits")
        };
        let share = |values, placeholders| {
            let erased = ErasedValue::each_of(info, values).pop()?;
            Some(Arc::new(TemplateValue { placeholders, ..TemplateValue::new(erased, cloner) }))
        };
        let default_tree = self.default_trees.entry(info.id()).or_insert_with(|| default_tree(info, codec));

        // `{}` changes nothing, whatever the type.
        let mut layers: Vec<_> = component.all_layers().filter(|layer| !layer.is_empty()).collect();
        let gives_nothing = layers.is_empty();
        if gives_nothing {
            if let Some(default) = default_value(info) {
                component.value = share(default, Vec::new());
                return;
            }
            // A type with no fields can be read from `{}`.
            layers.push(component.layers[0]);
        } else if let Some(default_tree) = default_tree {
            layers.push(default_tree);
        }

        let mut mapping = placeholder_mapping();
        let mut values = ErasedVec::default();
        let mut faults = mapping.apply(|| ecs_format::read_layers(codec, &layers, self.dialects, &mut values));
        if let Some(first) = faults.first_mut() {
            hint_at_version(first, &component.layers);
        }
        for mut fault in faults {
            if matches!(fault.cause, Cause::Missing(_)) {
                component.missing_fields.push(fault);
            } else if gives_nothing {
                fault.message = "its value is missing".to_owned();
                component.missing_fields.push(fault);
            } else {
                self.report.add(&fault, component.place, Some(path), Some(info.name()));
            }
        }
        let is_patched = component.layers.len() > 1;
        if is_patched {
            component.merged_keys =
                placeholder_mapping().apply(|| ecs_format::merged_keys(codec, &layers, self.dialects));
        }
        component.value = share(values, mapping.into_placeholders());
    }
}

/// Each of the definition's arguments takes the place of an inherited value, and a value that of an inherited argument.
fn resolve_arguments(definition: &Definition<'_>, resolved: &mut ResolvedTemplate<'_>) {
    resolved.components.retain(|component| !definition.takes(component.info));
    resolved.arguments.retain(|info| !definition.takes(info) && definition.component(info).is_none());
    resolved.arguments.extend(definition.arguments.iter().map(|&(info, _)| info));
}

/// Gives `resolved` what `parent` has, except the components that the definition lists in `without`.
fn inherit<'a>(resolved: &mut ResolvedTemplate<'a>, definition: &Definition<'a>, parent: &ResolvedTemplate<'a>) {
    let is_wanted = |info: &&'static ComponentInfo| !definition.without.contains(info);
    resolved.components.extend(parent.components.iter().filter(|component| is_wanted(&component.info)).cloned());
    resolved.arguments.extend(parent.arguments.iter().filter(|info| is_wanted(info)));
    resolved.meta.clone_from(&parent.meta);
    resolved.children.clone_from(&parent.children);
    let intended = parent.intended.iter().filter(|info| is_wanted(info) && !definition.intended.contains(info));
    resolved.intended.extend(intended);
    resolved.is_incomplete |= parent.is_incomplete;
    resolved.depth = parent.depth + 1;
}

/// The message for a limit that one template has passed, if any.
fn exceeded_template_limit(resolved: &ResolvedTemplate<'_>) -> Option<String> {
    if resolved.depth > MAX_DEPTH {
        Some(format!("its parents and children are more than {MAX_DEPTH} deep"))
    } else if resolved.template.0.entity_count() > MAX_ENTITIES {
        Some(format!("it expands to over {MAX_ENTITIES} entities"))
    } else {
        None
    }
}

/// A file names an entity only by a placeholder, never by an id.
fn placeholder_mapping() -> EntityMapping {
    EntityMapping::Placeholders { names: Vec::new(), takes_ids: false }
}

/// A vector with the component's `Default`, if it has one.
fn default_value(info: &'static ComponentInfo) -> Option<ErasedVec> {
    info.registration().ok()?.traits.default_value()
}

fn default_tree(info: &'static ComponentInfo, codec: Codec) -> Option<Node> {
    let (default, entities) = (default_value(info)?, EntitySpelling::Placeholders { names: &[], takes_ids: false });
    let trip = RoundTrip { codec, format: None, entities };
    // A default need not be readable by itself, since it is only the last of the layers.
    trip.faithful_tree(default.slice()).or_else(|_| trip.tree(default.slice(), Precision::Plain)).ok()
}

fn template_of(definition: &Definition<'_>, resolved: &ResolvedTemplate<'_>) -> Template {
    let components = resolved.components.iter().map(|component| TemplateComponent {
        info: component.info,
        value: if component.missing_fields.is_empty() { component.value.clone() } else { None },
        is_own: true,
    });
    let children = resolved.children.iter().map(|(name, child)| (Arc::from(*name), child.template.clone()));
    let abstract_name = if definition.is_abstract == Some(true) { Some(definition.name.into()) } else { None };
    Template::from_parts(components.collect(), resolved.arguments.clone(), children, abstract_name)
}
