//! Writes the three items of a system: the function, a type that names it, and a block with that type's impls.
//!
//! After an error the description and the compiler's checks are left out, since they could only add more errors.
//! The rest is still written, so that code which names the system compiles.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Visibility;

use super::function::Function;
use super::model::System;
use super::parse::AttributeKind;
use super::{const_checks, description};
use crate::common::errors::Errors;
use crate::common::generics::phantom_data;
use crate::common::library::Library;
use crate::common::type_key::definition_hash;

pub(super) fn expand(system: &System<'_>, errors: &Errors) -> Vec<TokenStream> {
    vec![function_item(system.function), type_item(system), impls(system, errors)]
}

fn function_item(function: &Function) -> TokenStream {
    // The library compiles a system's loop once for each set of CPU features. Only an inlined body is part of that.
    let inline = (!function.has_inline).then(|| quote!(#[inline(always)]));
    let tokens = &function.tokens;
    quote! {
        #inline
        #[cfg_attr(clippy, allow(
            clippy::too_many_arguments, clippy::type_complexity, clippy::needless_pass_by_value, clippy::inline_always
        ))]
        #tokens
    }
}

fn type_item(system: &System<'_>) -> TokenStream {
    let visibility = &system.function.visibility;
    let type_name = system.type_name();
    let (impl_generics, _, where_clause) = system.generics.split_for_impl();
    let doc = format!("The {} `{}`, as a type.", system.options.kind.name(), system.name);
    // No value of the type is ever made. The derive is for crates that enable `missing_debug_implementations`.
    let derive_debug = matches!(visibility, Visibility::Public(_)).then(|| quote!(#[derive(Debug)]));
    let phantom_field = system.is_generic().then(|| {
        let phantom = phantom_data(&system.generics);
        quote!(_types: #phantom)
    });
    quote! {
        #[doc = #doc]
        #derive_debug
        #[allow(non_camel_case_types, dead_code)]
        #visibility struct #type_name #impl_generics #where_clause {
            #phantom_field
        }
    }
}

fn impls(system: &System<'_>, errors: &Errors) -> TokenStream {
    let System { options, name, .. } = system;
    let library = &options.library;
    let type_name = system.type_name();
    let (impl_generics, type_generics, where_clause) = system.generics.split_for_impl();

    let node_static = system.has_node().then(|| node_static(system));
    let node_const = system.has_node().then(|| {
        let private = library.private();
        quote!(const NODE: __Option<#private::NodeRef> = __Option::Some(#private::NodeRef::new(&__NODE));)
    });
    let marker_trait = if options.kind == AttributeKind::Observer { quote!(Observer) } else { quote!(System) };
    let description = errors.is_empty().then(|| description::expand(system));
    let const_checks = errors.is_empty().then(|| const_checks::expand(system));
    let is_discoverable = options.manual.is_none() && !system.is_generic();
    let discovery = is_discoverable.then(|| register_for_discovery(library, name, type_name));

    library.scope(quote! {
        #node_static

        impl #impl_generics __Ordered for #type_name #type_generics #where_clause {
            const SYSTEM_NAME: &'static str = #name;
            const MODULE: &'static str = ::core::module_path!();
            #node_const
        }

        impl #impl_generics #library::#marker_trait for #type_name #type_generics #where_clause {}

        #[automatically_derived]
        impl #impl_generics #library::Systems for #type_name #type_generics #where_clause {
            fn describe_each(__systems: &mut __Vec<__Description>) {
                #description
            }
        }

        #discovery
        #const_checks
    })
}

/// The system's node in the graph of `after` and `before`, which the compiler searches for cycles.
fn node_static(system: &System<'_>) -> TokenStream {
    let private = system.options.library.private();
    let name = &system.name;
    let hash = definition_hash(&system.function.signature.ident);
    let edges = system.edges();
    quote! {
        static __NODE: #private::Node = #private::Node { name: #name, rank: (::core::line!(), #hash), edges: #edges };
    }
}

/// Registers the systems of the type `ty`, so that a schedule can find them without being told of them.
pub(crate) fn register_for_discovery(library: &Library, name: &str, ty: impl ToTokens) -> TokenStream {
    quote! {
        #library::__private::inventory::submit! {{
            __Discoverable::new::<#ty>(#name, ::core::module_path!(), ::core::line!(), ::core::column!())
        }}
    }
}
