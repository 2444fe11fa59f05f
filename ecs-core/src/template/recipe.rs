//! `Template`: what it holds, and how it inherits.
//!
//! A template is flat. Taking a parent shares the parent's values there and then, so spawning walks no chain.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::cloneable::CloneBundle;
use super::original::{Original, loose};
use crate::component::bundle::{Bundle, Unpack};
use crate::component::info::{Component, ComponentInfo};
use crate::world::by_id::TransitionRequest;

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
pub struct Template(pub(super) Arc<Recipe>);

#[derive(Default)]
pub(super) struct Recipe {
    pub(super) parts: Vec<Part>,
    /// What it does not inherit.
    without: Vec<&'static ComponentInfo>,
    pub(super) children: Vec<Child>,
    without_children: Vec<Arc<str>>,
    /// Its name, if a file has made it `abstract`.
    pub(super) abstract_name: Option<Arc<str>>,
    /// How many entities its children expand to, at most `usize::MAX`.
    pub(super) descendants: usize,
    /// What spawning its parts asks of a world.
    pub(super) change: OnceLock<TransitionRequest>,
}

#[derive(Clone)]
pub(super) struct Part {
    pub(super) info: &'static ComponentInfo,
    /// `None` if an abstract template gives only some of its fields.
    pub(super) original: Option<Arc<Original>>,
    pub(super) is_own: bool,
}

#[derive(Clone)]
pub(super) struct Child {
    pub(super) name: Arc<str>,
    pub(super) template: Template,
    pub(super) is_own: bool,
}

impl Clone for Recipe {
    fn clone(&self) -> Self {
        Self {
            parts: self.parts.clone(),
            without: self.without.clone(),
            children: self.children.clone(),
            without_children: self.without_children.clone(),
            abstract_name: self.abstract_name.clone(),
            descendants: self.descendants,
            change: OnceLock::new(),
        }
    }
}

/// As a loop, since children may nest to any depth.
impl Drop for Recipe {
    fn drop(&mut self) {
        while let Some(child) = self.children.pop() {
            Arc::into_inner(child.template.0)
                .into_iter()
                .for_each(|mut recipe| self.children.append(&mut recipe.children));
        }
    }
}

/// Lays `own` over `inherited`. An item that is in both keeps the inherited one's place.
fn inherit<T>(
    own: &mut Vec<T>,
    inherited: impl Iterator<Item = T>,
    is_same: fn(&T, &T) -> bool,
    is_own: fn(&T) -> bool,
) {
    let mut rest = std::mem::take(own);
    for item in inherited {
        let earlier = rest.iter().position(|other| is_same(other, &item)).map(|index| rest.remove(index));
        own.push(earlier.filter(is_own).unwrap_or(item));
    }
    own.append(&mut rest);
}

impl Template {
    /// A template of an entity with no components.
    pub fn new() -> Self {
        Self::default()
    }

    pub(super) fn edit(mut self, change: impl FnOnce(&mut Recipe)) -> Self {
        let recipe = Arc::make_mut(&mut self.0);
        change(recipe);
        recipe.change.take();
        recipe.descendants = recipe.children.iter().map(|child| child.template.0.size()).fold(0, usize::saturating_add);
        self
    }

    /// Inherits the components and children of `parent`. Of several parents, the last wins.
    pub fn parent(self, parent: &Template) -> Self {
        self.edit(|Recipe { parts, without, children, without_children, .. }| {
            let inherited = parent.0.parts.iter().filter(|part| !without.contains(&part.info));
            let inherited = inherited.map(|part| Part { is_own: false, ..part.clone() });
            inherit(parts, inherited, |a, b| a.info == b.info, |part| part.is_own);
            let inherited = parent.0.children.iter().filter(|child| !without_children.contains(&child.name));
            let inherited = inherited.map(|child| Child { is_own: false, ..child.clone() });
            inherit(children, inherited, |a, b| a.name == b.name, |child| child.is_own);
        })
    }

    /// Gives it a component, a bundle or an archetype, in place of those of their types that it has.
    pub fn with<B: CloneBundle>(self, bundle: B) -> Self {
        let mut cloners = Vec::new();
        B::cloners(&mut cloners);
        self.with_originals(loose(bundle).into_iter().map(|value| {
            let cloner =
                cloners.iter().find(|(info, _)| *info == value.info()).expect("the bundle lists each of its types").1;
            Original::new(value, cloner)
        }))
    }

    pub(super) fn with_originals(self, originals: impl IntoIterator<Item = Original>) -> Self {
        self.edit(|recipe| {
            let mut given = Vec::new();
            for original in originals {
                let info = original.value.info();
                let part = Part { info, original: Some(Arc::new(original)), is_own: true };
                // A type that the bundle has twice stays twice, and is refused when it is spawned.
                match recipe.parts.iter().position(|part| part.info == info && !given.contains(&info)) {
                    Some(place) => {
                        recipe.parts.retain(|part| part.info != info);
                        recipe.parts.insert(place, part);
                    }
                    None => recipe.parts.push(part),
                }
                given.push(info);
            }
        })
    }

    /// [`with`](Self::with) the `Default` of a component or a bundle.
    pub fn with_default<B: CloneBundle + Default>(self) -> Self {
        self.with(B::default())
    }

    /// Takes these components away, and keeps it from inheriting them.
    pub fn without<B: Bundle>(self) -> Self {
        self.edit(|recipe| {
            let mut gone = Vec::new();
            B::list(&mut gone);
            recipe.parts.retain(|part| !gone.contains(&part.info));
            recipe.without.append(&mut gone);
        })
    }

    /// Gives each entity a child, which has a [`ChildOf`](crate::ChildOf). It replaces any of this name.
    pub fn child(self, name: &str, template: &Template) -> Self {
        let child = Child { name: name.into(), template: template.clone(), is_own: true };
        self.edit(|recipe| match recipe.children.iter_mut().find(|other| other.name == child.name) {
            Some(other) => *other = child,
            None => recipe.children.push(child),
        })
    }

    /// Takes the child of this name away, and keeps it from inheriting one.
    pub fn without_child(self, name: &str) -> Self {
        self.edit(|recipe| {
            recipe.children.retain(|child| *child.name != *name);
            recipe.without_children.push(name.into());
        })
    }

    /// Its `T`, whether its own or inherited. An `@` name stands there as an entity that is never alive.
    pub fn get<T: Component>(&self) -> Option<&T> {
        self.0.parts.iter().find_map(|part| part.original.as_ref()?.value.get())
    }

    /// Whether it has a `T`. A default that `#[required]` will add does not count.
    pub fn has<T: Component>(&self) -> bool {
        self.components().any(|info| info == ComponentInfo::of::<T>())
    }

    /// The types of its components, the inherited ones first.
    pub fn components(&self) -> impl Iterator<Item = &'static ComponentInfo> {
        self.0.parts.iter().map(|part| part.info)
    }

    /// Its children with their names, in the order in which they spawn.
    pub fn children(&self) -> impl Iterator<Item = (&str, &Template)> {
        self.0.children.iter().map(|child| (&*child.name, &child.template))
    }

    /// Whether a file has made it `abstract`, so that it can only be inherited from.
    pub fn is_abstract(&self) -> bool {
        self.0.abstract_name.is_some()
    }
}

impl Recipe {
    /// How many entities it expands to.
    pub(super) fn size(&self) -> usize {
        self.descendants.saturating_add(1)
    }
}

impl fmt::Debug for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (components, children): (Vec<_>, Vec<_>) =
            (self.components().collect(), self.children().map(|child| child.0).collect());
        f.debug_struct("Template").field("components", &components).field("children", &children).finish()
    }
}
