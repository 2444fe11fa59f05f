//! The structs of a save's header, whose empty fields are left out of the file.

use std::collections::BTreeMap;

pub(super) type ByName<T> = BTreeMap<String, T>;

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Defines such structs. A file that lacks a field has its default, so a later format can add one.
macro_rules! sparse {
    ($($(#[$doc:meta])* $Name:ident { $($(#[$field_doc:meta])* $vis:vis $field:ident: $Field:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub(super) struct $Name {
            $($(#[$field_doc])* #[serde(skip_serializing_if = "crate::persist::sparse::is_default")] $vis $field: $Field,)*
        }
    )*};
}
pub(super) use sparse;
