//! `#[entity_link]` on the fields of components and resources, and `#[derive(EntityLinks)]`.
//!
//! A link is an `Entity` in a field that the library knows of, so that it can act when the target dies. In a component
//! or a resource, a field that holds an entity must be marked as a link or as skipped. In a type that derives
//! `EntityLinks`, a field whose type implements that trait needs no mark, unless the type is generic.

mod const_checks;
mod containers;
mod expand;
mod named;
mod parse;
mod shapes;

use proc_macro2::TokenStream;
use syn::DeriveInput;

pub(crate) use self::const_checks::Uniqueness;
pub(crate) use self::named::named_link_types;
pub(crate) use self::parse::{Links, OwnerKind};
use crate::common::errors::Errors;
use crate::common::library::Library;

pub(crate) fn derive(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let library = Library::from_attribute("entity_links", input, errors);
    Links::parse(input, OwnerKind::EntityLinks, errors).entity_links_impl(&library)
}
