//! `#[entity_link]` on the fields of components and resources, and `#[derive(EntityLinks)]`.

mod check;
mod expand;
mod parse;

use proc_macro2::TokenStream;
use syn::DeriveInput;

pub(crate) use self::parse::{Holder, Links};
use crate::old_common::library::Library;
use crate::old_common::mistakes::Mistakes;

pub(crate) fn derive(input: &DeriveInput, mistakes: &mut Mistakes) -> TokenStream {
    let library = Library::from_attribute("entity_links", input, mistakes);
    Links::parse(input, Holder::Container, mistakes).expand_container(&library)
}
