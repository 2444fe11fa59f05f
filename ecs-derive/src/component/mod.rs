//! `#[derive(Component)]`.
//!
//! A component is described twice: as types and constants, for the checks that the compiler evaluates (`expand`), and
//! as a value that the world reads at run time (`declaration`). Its "rules" are its `#[required]` and `#[excludes]`.

mod check;
mod declaration;
mod expand;
mod parse;

use proc_macro2::TokenStream;
use syn::DeriveInput;

use crate::common::errors::Errors;
use crate::common::generics::check_no_lifetimes;

pub(crate) fn derive(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    check_no_lifetimes(input, "a component", errors);
    let mut component = parse::Component::parse(input, errors);
    check::check(&mut component, errors);
    expand::expand(&component)
}
