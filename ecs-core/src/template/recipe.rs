//! `Template`: what it holds, and how it inherits.
//!
//! A template is flat: taking a parent shares the parent's values there and then, so spawning walks no chain. Clones
//! of a template share its data until one is edited, and every edit discards the cached spawn plans.

use std::fmt;
use std::sync::{Arc, OnceLock};

use foldhash::HashSet;

use super::cloneable::CloneBundle;
use super::named_list::NamedList;
use super::value::{TemplateValue, erase_bundle};
use crate::component::bundle::{Bundle, Unpack};
use crate::component::info::{Component, ComponentInfo};
use crate::world::group::SpawnPlan;

/// A kind of entity that is made at run time. Every entity gets its own copy of the components.
///
/// What a template is given itself wins over what it inherits, in whatever order the calls come. It is
/// cheap to clone, and changing it later changes no template that has inherited from it.
///
/// ```
/// # use ecs_core::prelude::*;
/// #[derive(Component, Clone, Debug, PartialEq)]
/// struct Health(u32);
/// #[derive(Component, Clone)]
/// struct Human;
///
/// let unit = Template::new().with((Health(50), Human));
/// let alien = Template::new().parent(&unit).with(Health(100)).without::<Human>();
///
/// let mut world = World::new();
/// let grey = alien.spawn(&mut world)?;
/// assert_eq!((world.get(grey), world.has::<Human>(grey)), (Some(&Health(100)), false));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Template(pub(super) Arc<TemplateData>);

#[derive(Clone, Default)]
pub(super) struct TemplateData {
    pub(super) components: Vec<TemplateComponent>,
    /// The components that it does not inherit.
    without: Vec<&'static ComponentInfo>,
    /// The components that a spawn must be given. It has none of them.
    pub(super) arguments: Vec<&'static ComponentInfo>,
    /// Changed only by this file, which keeps `descendant_count` in step.
    pub(super) children: NamedList<ChildTemplate>,
    /// The names of the children that it does not inherit.
    without_children: HashSet<Arc<str>>,
    /// Its name, if a file has made it `abstract`.
    pub(super) abstract_name: Option<Arc<str>>,
    /// The sum of its children's entity counts. It is too wide to overflow, so a child's count can be subtracted again.
    descendant_count: u128,
    pub(super) plans: CachedPlans,
}

#[derive(Clone)]
pub(super) struct TemplateComponent {
    pub(super) info: &'static ComponentInfo,
    /// `None` if an abstract template gives only some of its fields.
    pub(super) value: Option<Arc<TemplateValue>>,
    /// `false` if it is inherited, so that a later parent replaces it.
    pub(super) is_own: bool,
}

#[derive(Clone)]
pub(super) struct ChildTemplate {
    pub(super) template: Template,
    /// `false` if it is inherited, so that a later parent replaces it.
    is_own: bool,
}

/// How to spawn a template's components as a root and as a child. Each plan is made when it is first needed.
#[derive(Default)]
pub(super) struct CachedPlans {
    pub(super) root: OnceLock<Box<SpawnPlan>>,
    pub(super) child: OnceLock<Box<SpawnPlan>>,
}

/// A clone is empty, since a template's data is cloned only to be edited.
impl Clone for CachedPlans {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Drops the descendants in a loop, since they may nest deeper than the stack allows.
impl Drop for TemplateData {
    fn drop(&mut self) {
        let mut descendants: Vec<_> = self.children.take_all().collect();
        while let Some(child) = descendants.pop() {
            if let Some(mut unshared) = Arc::into_inner(child.template.0) {
                descendants.extend(unshared.children.take_all());
            }
        }
    }
}

impl ChildTemplate {
    fn entity_count(&self) -> u128 {
        self.template.0.entity_count() as u128
    }
}

impl TemplateData {
    /// How many entities an instance has, or `usize::MAX` if there are more.
    pub(super) fn entity_count(&self) -> usize {
        usize::try_from(self.descendant_count + 1).unwrap_or(usize::MAX)
    }

    /// Puts the parent's components first, in the parent's order. Where it has its own of a type, that value stays.
    fn inherit_components(&mut self, parent: &Self) {
        let mut others = std::mem::take(&mut self.components);
        for inherited in parent.components.iter().filter(|component| !self.without.contains(&component.info)) {
            let index = others.iter().position(|other| other.info == inherited.info);
            self.components.push(match index.map(|index| others.remove(index)) {
                Some(own) if own.is_own => own,
                _ => TemplateComponent { is_own: false, ..inherited.clone() },
            });
        }
        self.components.append(&mut others);
    }

    /// Takes over the parent's arguments, in place of inherited values, unless it has its own value or is without one.
    /// The parent's components must have been inherited, and they stand in for earlier arguments.
    fn inherit_arguments(&mut self, parent: &Self) {
        self.components.retain(|component| component.is_own || !parent.arguments.contains(&component.info));
        for &info in &parent.arguments {
            if !self.arguments.contains(&info) && !self.without.contains(&info) {
                self.arguments.push(info);
            }
        }
        self.arguments.retain(|&info| self.components.iter().all(|component| component.info != info));
    }

    /// Puts the parent's children first, in the parent's order. Where it has its own of a name, that child stays.
    fn inherit_children(&mut self, parent: &Self) {
        for (name, inherited) in parent.children.iter().rev() {
            if self.without_children.contains(name) {
                continue;
            }
            let child = match self.remove_child(name) {
                Some(own) if own.is_own => own,
                _ => ChildTemplate { is_own: false, ..inherited.clone() },
            };
            self.descendant_count += child.entity_count();
            self.children.push_front(name.clone(), child);
        }
    }

    fn insert_child(&mut self, name: &str, child: ChildTemplate) {
        self.descendant_count += child.entity_count();
        if let Some(replaced) = self.children.insert(name.into(), child) {
            self.descendant_count -= replaced.entity_count();
        }
    }

    fn remove_child(&mut self, name: &str) -> Option<ChildTemplate> {
        let child = self.children.remove(name)?;
        self.descendant_count -= child.entity_count();
        Some(child)
    }

    /// Each value replaces the component of its type where that stands, or else is added at the end.
    fn insert_values(&mut self, values: impl IntoIterator<Item = TemplateValue>) {
        let mut inserted = Vec::new();
        for value in values {
            let info = value.erased.info();
            let component = TemplateComponent { info, value: Some(Arc::new(value)), is_own: true };
            match self.components.iter().position(|other| other.info == info) {
                Some(index) if !inserted.contains(&info) => {
                    self.components.retain(|other| other.info != info);
                    self.components.insert(index, component);
                }
                // A type that one bundle has twice stays twice, and is refused when it is spawned.
                _ => self.components.push(component),
            }
            inserted.push(info);
            self.arguments.retain(|&argument| argument != info);
        }
    }
}

impl Template {
    /// A template of an entity with no components.
    pub fn new() -> Self {
        Self::default()
    }

    /// A template that has all these as its own. The children's names must differ.
    #[cfg(feature = "serde")]
    pub(super) fn from_parts(
        components: Vec<TemplateComponent>,
        arguments: Vec<&'static ComponentInfo>,
        children: impl Iterator<Item = (Arc<str>, Template)>,
        abstract_name: Option<Arc<str>>,
    ) -> Self {
        Self::new().edit(|data| {
            let children = children.map(|(name, template)| (name, ChildTemplate { template, is_own: true }));
            data.children = NamedList::from_distinct(children);
            data.descendant_count = data.children.iter().map(|(_, child)| child.entity_count()).sum();
            data.components = components;
            data.arguments = arguments;
            data.abstract_name = abstract_name;
        })
    }

    fn edit(mut self, change: impl FnOnce(&mut TemplateData)) -> Self {
        let data = Arc::make_mut(&mut self.0);
        data.plans = CachedPlans::default();
        change(data);
        self
    }

    /// Inherits the components and children of `parent`. Of several parents, the last wins.
    pub fn parent(self, parent: &Template) -> Self {
        self.edit(|data| {
            data.inherit_components(&parent.0);
            data.inherit_arguments(&parent.0);
            data.inherit_children(&parent.0);
        })
    }

    /// Gives it a component, a bundle or an archetype, in place of those of their types that it has.
    pub fn with<B: CloneBundle>(self, bundle: B) -> Self {
        let mut cloners = Vec::new();
        B::cloners(&mut cloners);
        self.with_values(erase_bundle(bundle).into_iter().map(|value| {
            let listed = cloners.iter().find(|(info, _)| *info == value.info());
            let &(_, cloner) = listed.expect("the bundle lists each of its types");
            TemplateValue::new(value, cloner)
        }))
    }

    pub(super) fn with_values(self, values: impl IntoIterator<Item = TemplateValue>) -> Self {
        self.edit(|data| data.insert_values(values))
    }

    /// [`with`](Self::with) the `Default` of a component or a bundle.
    pub fn with_default<B: CloneBundle + Default>(self) -> Self {
        self.with(B::default())
    }

    /// Takes these components away, and keeps it from inheriting them.
    pub fn without<B: Bundle>(self) -> Self {
        self.edit(|data| {
            let mut removed = Vec::new();
            B::list(&mut removed);
            data.components.retain(|component| !removed.contains(&component.info));
            data.arguments.retain(|argument| !removed.contains(argument));
            data.without.append(&mut removed);
        })
    }

    /// Gives each entity a child, which has a [`ChildOf`](crate::ChildOf). It replaces any of this name.
    pub fn child(self, name: &str, template: &Template) -> Self {
        let child = ChildTemplate { template: template.clone(), is_own: true };
        self.edit(|data| data.insert_child(name, child))
    }

    /// Takes the child of this name away, and keeps it from inheriting one.
    pub fn without_child(self, name: &str) -> Self {
        self.edit(|data| {
            data.remove_child(name);
            data.without_children.insert(name.into());
        })
    }

    /// Its `T`, whether its own or inherited. An `@` name stands there as an entity that is never alive.
    pub fn get<T: Component>(&self) -> Option<&T> {
        self.0.components.iter().find_map(|component| component.value.as_ref()?.erased.get())
    }

    /// Whether it has a `T`. A default that `#[required]` will add does not count.
    pub fn has<T: Component>(&self) -> bool {
        self.components().any(|info| info == ComponentInfo::of::<T>())
    }

    /// The types of its components, the inherited ones first.
    pub fn components(&self) -> impl Iterator<Item = &'static ComponentInfo> {
        self.0.components.iter().map(|component| component.info)
    }

    /// The components that each spawn must be given, since a file has listed them under `arguments`.
    pub fn arguments(&self) -> impl Iterator<Item = &'static ComponentInfo> {
        self.0.arguments.iter().copied()
    }

    /// Its children with their names, in the order in which they spawn.
    pub fn children(&self) -> impl Iterator<Item = (&str, &Template)> {
        self.0.children.iter().map(|(name, child)| (&**name, &child.template))
    }

    /// Whether a file has made it `abstract`, so that it can only be inherited from.
    pub fn is_abstract(&self) -> bool {
        self.0.abstract_name.is_some()
    }
}

impl fmt::Debug for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let components: Vec<_> = self.components().collect();
        let children: Vec<_> = self.children().map(|(name, _)| name).collect();
        f.debug_struct("Template").field("components", &components).field("children", &children).finish()
    }
}
