//! What a function's parameters ask of whoever runs it, which they say as their state is made.

use std::any::TypeId;

use crate::component::resource::Resource;
use crate::system::progress::marks::Mark;
use crate::world::state::World;

/// A resource's type, and what inserts its default.
type DefaultResource = (TypeId, fn(&mut World));

/// The resources with `#[resource(default)]` that must be in the world before something runs, each once.
#[derive(Default)]
pub(crate) struct DefaultResources(Vec<DefaultResource>);

impl DefaultResources {
    fn add(&mut self, resource: DefaultResource) {
        if self.0.iter().all(|(kind, _)| *kind != resource.0) {
            self.0.push(resource);
        }
    }

    pub(crate) fn extend(&mut self, other: &Self) {
        other.0.iter().for_each(|&resource| self.add(resource));
    }

    /// Inserts those that the world lacks. This runs their `Default`.
    #[inline]
    pub(crate) fn insert_into(&self, world: &mut World) {
        for (_, insert) in &self.0 {
            insert(world);
        }
    }
}

fn insert_default<R: Resource>(world: &mut World) {
    if let Some(make) = R::DEFAULT_VALUE
        && world.resource::<R>().is_none()
    {
        world.insert_resource(make());
    }
}

/// The world has one as an attachment, which `ParamSource::init` adds to.
#[derive(Default)]
pub(crate) struct Setup {
    pub(crate) marks: Vec<Mark>,
    pub(crate) defaults: DefaultResources,
}

impl Setup {
    /// Asks for `R` to be inserted when it is absent, if it has a default.
    pub(super) fn ask_for<R: Resource>(world: &mut World) {
        if const { R::DEFAULT_VALUE.is_some() } {
            world.attachment_mut::<Self>().defaults.add((TypeId::of::<R>(), insert_default::<R>));
        }
    }

    /// Runs `init`, which makes the state of some parameters, and gives what they have asked for.
    pub(crate) fn of<T>(world: &mut World, init: impl FnOnce(&mut World) -> T) -> (T, Self) {
        let outer = std::mem::take(world.attachment_mut::<Self>());
        let state = init(world);
        (state, std::mem::replace(world.attachment_mut(), outer))
    }
}
