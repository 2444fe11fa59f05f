//! The macros of `ecs-core`. Use them through that crate, which documents them.
//!
//! Each macro parses its input, checks it, and expands to a description that the library acts on.
//! After a mistake it still expands as well as it can, so that the mistake gives one error.
#![forbid(unsafe_code)]
#![expect(missing_docs, reason = "each macro is documented where `ecs-core` exports it, with examples that run")]

mod bundle;
mod common;
mod component;
mod query_data;
mod resource;
mod system;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

use crate::common::mistakes::Mistakes;

fn derive(input: TokenStream, expand: fn(&DeriveInput, &mut Mistakes) -> proc_macro2::TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    Mistakes::beside(|mistakes| expand(&input, mistakes)).into()
}

#[proc_macro_derive(Component, attributes(component, required, excludes))]
pub fn component(input: TokenStream) -> TokenStream {
    derive(input, component::derive)
}

#[proc_macro_derive(Bundle, attributes(bundle))]
pub fn bundle(input: TokenStream) -> TokenStream {
    derive(input, bundle::derive)
}

#[proc_macro_derive(Resource, attributes(resource))]
pub fn resource(input: TokenStream) -> TokenStream {
    derive(input, resource::derive)
}

#[proc_macro_derive(QueryData, attributes(query_data))]
pub fn query_data(input: TokenStream) -> TokenStream {
    derive(input, query_data::derive)
}

#[proc_macro_attribute]
pub fn system(options: TokenStream, item: TokenStream) -> TokenStream {
    Mistakes::beside(|mistakes| system::attribute(options.into(), item.into(), mistakes)).into()
}
