//! The macros of `ecs-core`. Use them through that crate, which documents them.
//!
//! This file only declares the macros. Each is implemented in one of the folders, in three steps:
//!
//! 1. **Parse** the item and its options.
//! 2. **Check** what the syntax can show. A macro cannot see types, so a rule that needs them is written into the
//!    output as a "const check": a `const` item that the compiler evaluates.
//! 3. **Expand** to impls that describe the item to the library, which is what these files call `ecs-core`.
//!
//! After an error a macro still expands as far as it can, so that the uses of the item do not give errors of their own.
#![forbid(unsafe_code)]
#![expect(missing_docs, reason = "each macro is documented where `ecs-core` exports it, with examples that run")]

mod archetype;
mod bundle;
mod common;
mod component;
mod event;
mod family;
mod links;
mod methods;
mod query_data;
mod resource;
mod stage;
mod state;
mod system;
mod system_param;
mod system_set;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

use crate::common::errors::Errors;
use crate::common::lints::expand_quietly;
use crate::system::AttributeKind;

fn derive(input: TokenStream, expand: fn(&DeriveInput, &mut Errors) -> proc_macro2::TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    Errors::collect(|errors| expand_quietly(input, |input| expand(input, errors))).into()
}

#[proc_macro_derive(Component, attributes(component, required, excludes, entity_link))]
pub fn component(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    // These must be visible beside the component, so they stay out of any block that covers the rest with `allow`s.
    let mut output = links::named_link_types(&input);
    output.extend(Errors::collect(|errors| expand_quietly(input, |input| component::derive(input, errors))));
    output.into()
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
    derive(input, event::derive)
}

#[proc_macro_derive(State, attributes(state, entity_link))]
pub fn state(input: TokenStream) -> TokenStream {
    derive(input, state::derive)
}

#[proc_macro_derive(SystemSet, attributes(system_set))]
pub fn system_set(input: TokenStream) -> TokenStream {
    derive(input, system_set::derive)
}

#[proc_macro_derive(SystemParam, attributes(system_param))]
pub fn system_param(input: TokenStream) -> TokenStream {
    derive(input, system_param::derive)
}

#[proc_macro_derive(Stage, attributes(stage))]
pub fn stage(input: TokenStream) -> TokenStream {
    derive(input, stage::derive)
}

/// Writes the item, and then `rest`. Where the compiler refuses the item, it drops this attribute with it. So a
/// `#[system]` inside an `impl` gives one error for its type, and none for the code that names the type.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn followed_by(rest: TokenStream, mut item: TokenStream) -> TokenStream {
    item.extend([rest]);
    item
}
