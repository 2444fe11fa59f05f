//! The macros of `ecs-core`. Use them through that crate, which documents them.
//!
//! Each macro parses its input, checks it, and expands to a description that the library acts on.
//! After a mistake it still expands as well as it can, so that the mistake gives one error.
#![forbid(unsafe_code)]
#![expect(missing_docs, reason = "each macro is documented where `ecs-core` exports it, with examples that run")]

mod archetype;
mod bundle;
mod common;
mod component;
mod family;
mod links;
mod markers;
mod methods;
mod old_common;
mod query_data;
mod resource;
mod system;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

use crate::common::errors::Errors;
use crate::old_common::mistakes::Mistakes;
use crate::system::AttributeKind;

fn derive(input: TokenStream, expand: fn(&DeriveInput, &mut Mistakes) -> proc_macro2::TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    Mistakes::beside(|mistakes| expand(&input, mistakes)).into()
}

#[proc_macro_derive(Component, attributes(component, required, excludes, entity_link))]
pub fn component(input: TokenStream) -> TokenStream {
    derive(input, component::derive)
}

#[proc_macro_derive(Bundle, attributes(bundle))]
pub fn bundle(input: TokenStream) -> TokenStream {
    derive(input, bundle::derive)
}

#[proc_macro_derive(Archetype, attributes(archetype))]
pub fn archetype(input: TokenStream) -> TokenStream {
    derive(input, archetype::derive)
}

#[proc_macro_derive(Resource, attributes(resource, entity_link))]
pub fn resource(input: TokenStream) -> TokenStream {
    derive(input, resource::derive)
}

#[proc_macro_derive(QueryData, attributes(query_data))]
pub fn query_data(input: TokenStream) -> TokenStream {
    derive(input, query_data::derive)
}

#[proc_macro_attribute]
pub fn system(options: TokenStream, item: TokenStream) -> TokenStream {
    Errors::collect(|errors| system::attribute(AttributeKind::System, options.into(), item.into(), errors)).into()
}

#[proc_macro_attribute]
pub fn observer(options: TokenStream, item: TokenStream) -> TokenStream {
    Errors::collect(|errors| system::attribute(AttributeKind::Observer, options.into(), item.into(), errors)).into()
}

#[proc_macro_derive(EntityLinks, attributes(entity_links, entity_link))]
pub fn entity_links(input: TokenStream) -> TokenStream {
    derive(input, links::derive)
}

#[proc_macro_derive(Family, attributes(family))]
pub fn family(input: TokenStream) -> TokenStream {
    derive(input, family::derive)
}

#[proc_macro_attribute]
pub fn behaviour(options: TokenStream, item: TokenStream) -> TokenStream {
    Errors::collect(|errors| methods::attribute(AttributeKind::Behaviour, options.into(), item.into(), errors)).into()
}

#[proc_macro_attribute]
pub fn handler(options: TokenStream, item: TokenStream) -> TokenStream {
    Errors::collect(|errors| methods::attribute(AttributeKind::Handler, options.into(), item.into(), errors)).into()
}

#[proc_macro_derive(Event, attributes(event))]
pub fn event(input: TokenStream) -> TokenStream {
    derive(input, markers::event)
}

#[proc_macro_derive(State, attributes(state, entity_link))]
pub fn state(input: TokenStream) -> TokenStream {
    derive(input, markers::state)
}

#[proc_macro_derive(SystemSet, attributes(system_set))]
pub fn system_set(input: TokenStream) -> TokenStream {
    derive(input, markers::system_set)
}
