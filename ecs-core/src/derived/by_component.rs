//! An array that is indexed by component type.

use crate::component::info::ComponentId;
use crate::util::grow::get_or_grow;

/// A value for each of some component types.
pub(crate) struct ByComponent<T>(Vec<Option<Box<T>>>);

impl<T> Default for ByComponent<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> ByComponent<T> {
    #[inline]
    pub(crate) fn get(&self, component: ComponentId) -> Option<&T> {
        self.0.get(component.index())?.as_deref()
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, component: ComponentId) -> Option<&mut T> {
        self.0.get_mut(component.index())?.as_deref_mut()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().flatten().map(|value| &**value)
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().flatten().map(|value| &mut **value)
    }

    pub(super) fn ensure(&mut self, component: ComponentId, make: impl FnOnce() -> T) {
        get_or_grow(&mut self.0, component.index()).get_or_insert_with(|| Box::new(make()));
    }
}
