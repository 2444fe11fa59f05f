//! A small map from a type to one value of that type. Values are never removed.

use std::any::{Any, TypeId};

/// At most one value of each type. It is searched in order, so it suits a handful of types.
#[derive(Default)]
pub(crate) struct TypeMap(Vec<(TypeId, Box<dyn Any + Send + Sync>)>);

impl TypeMap {
    #[inline]
    fn position<T: Any>(&self) -> Option<usize> {
        self.0.iter().position(|(id, _)| *id == TypeId::of::<T>())
    }

    #[inline]
    pub(crate) fn get<T: Any>(&self) -> Option<&T> {
        self.0[self.position::<T>()?].1.downcast_ref()
    }

    /// The `T`, which is inserted as its default if there is none.
    #[inline]
    pub(crate) fn get_or_default<T: Any + Default + Send + Sync>(&mut self) -> &mut T {
        let position = self.position::<T>().unwrap_or_else(|| self.add::<T>());
        self.0[position].1.downcast_mut().expect("a value is stored under its own type")
    }

    #[cold]
    fn add<T: Any + Default + Send + Sync>(&mut self) -> usize {
        self.0.push((TypeId::of::<T>(), Box::new(T::default())));
        self.0.len() - 1
    }
}
