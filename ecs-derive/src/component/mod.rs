//! `#[derive(Component)]`.

mod check;
mod expand;
mod parse;

use proc_macro2::TokenStream;
use syn::DeriveInput;

use crate::old_common::mistakes::Mistakes;

pub(crate) fn derive(input: &DeriveInput, mistakes: &mut Mistakes) -> TokenStream {
    let mut component = parse::Component::parse(input, mistakes);
    check::check(&mut component, mistakes);
    expand::expand(&component)
}
