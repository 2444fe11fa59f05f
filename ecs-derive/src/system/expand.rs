//! Writes the items of a system: the function, a type that names it, and a block with that type's impls.
//!
//! After an error the description and the compiler's checks are left out, since they could only add more errors.
//! The rest is still written, so that code which names the system compiles.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Visibility;

use super::function::{Function, typed_params};
use super::guard::guard_params;
use super::lint::warn_of_readers;
use super::model::System;
use super::parse::AttributeKind;
use super::{const_checks, description};
use crate::common::errors::Errors;
use crate::common::generics::phantom_data;
use crate::common::lints::{
    allows_for_caller, as_generated, clippy_allows, generated_visibility, inline_attribute, is_deprecated,
};
use crate::common::type_key::definition_hash;

/// The function, and the type with its impls.
pub(super) fn expand(system: &System<'_>, errors: &Errors) -> Vec<TokenStream> {
    let private = system.options.library.private();
    let allows = allows_for_caller(system.function.all_attributes());
    let (type_item, impls) = (type_item(system), impls(system, errors));
    vec![function_item(system), quote!(#[#private::followed_by(#allows #impls)] #allows #type_item)]
}

fn function_item(System { function, options, .. }: &System<'_>) -> TokenStream {
    let Function { attributes, visibility, .. } = function;
    let inline = inline_attribute(attributes);
    let clippy_allows = clippy_allows(&function.signature);
    let mut signature = function.signature.clone();
    let mut statements = TokenStream::new();
    // A method has the warning in its own body, not in its forwarder's.
    if options.kind == AttributeKind::System && options.display_name.is_none() {
        let types = Vec::from_iter(typed_params(&signature).map(|param| &*param.ty));
        statements = warn_of_readers(&types, &signature.generics, false, &options.library);
    }
    statements.extend(guard_params(&mut signature, &options.library, |_| true));
    let body = function.body_starting_with(statements);
    quote! {
        #inline
        #clippy_allows
        #(#attributes)*
        #visibility #signature #body
    }
}

fn type_item(system: &System<'_>) -> TokenStream {
    let visibility = &system.function.visibility;
    // The compiler's lints pass over a name that a macro wrote, so this one need not be in camel case, or be used.
    let type_name = as_generated(system.type_name());
    let deprecated = system.function.attributes.iter().find(|attribute| is_deprecated(attribute));
    let (impl_generics, _, where_clause) = system.generics.split_for_impl();
    // No value of the type is ever made. The derive is for crates that enable `missing_debug_implementations`.
    let public_attributes = matches!(visibility, Visibility::Public(_)).then(|| {
        let doc = format!("The {} `{}`, as a type.", system.options.kind.name(), system.name);
        quote!(#[doc = #doc] #[derive(::core::fmt::Debug)])
    });
    let phantom_field = system.is_generic().then(|| {
        let phantom = phantom_data(&system.generics);
        quote!(_types: #phantom)
    });
    let visibility = generated_visibility(visibility);
    quote! {
        #public_attributes
        #deprecated
        #visibility struct #type_name #impl_generics #where_clause {
            #phantom_field
        }
    }
}

fn impls(system: &System<'_>, errors: &Errors) -> TokenStream {
    let options = system.options;
    let library = &options.library;
    let private = library.private();
    let type_name = system.type_name();
    let (impl_generics, type_generics, where_clause) = system.generics.split_for_impl();

    let node_static = system.has_node().then(|| node_static(system));
    let node_const = system.has_node().then(
        || quote!(const FUNCTION_NODE: __Option<#private::NodeRef> = __Option::Some(#private::NodeRef::new(&__NODE));),
    );
    let description = if errors.is_empty() { description::expand(system) } else { description::expand_placeholder() };
    let kind_impls = if options.kind == AttributeKind::Observer {
        let name = &system.name;
        quote! {
            impl #impl_generics #library::Observer for #type_name #type_generics #where_clause {}

            impl #impl_generics #library::Ordered for #type_name #type_generics #where_clause {
                const SYSTEM_NAME: &'static str = #name;
            }
        }
    } else {
        quote!(impl #impl_generics __System for #type_name #type_generics #where_clause {})
    };
    let const_checks = errors.is_empty().then(|| const_checks::expand(system, quote!(__signature_of::<#type_name>())));
    let is_discoverable = options.manual.is_none() && !system.is_generic();
    let discovery =
        is_discoverable.then(|| quote!(#private::inventory::submit! {{ __Discoverable::function::<#type_name>() }}));

    // With nothing else to name its type, the compiler would call the function unused.
    let mention = (!is_discoverable).then(|| {
        let ty = quote!(#type_name #type_generics);
        quote!(impl #impl_generics #private::Mentioned<#ty> for () #where_clause { fn mention(_: #ty) {} })
    });

    let items = quote! {
        #node_static

        impl #impl_generics __Systems for #type_name #type_generics #where_clause {
            #description
            #node_const
        }

        #kind_impls
        #discovery
        #mention
        #const_checks
    };
    library.scope_with(quote!(system_names), items)
}

/// The system's node in the graph of `after` and `before`, which the compiler searches for cycles.
fn node_static(system: &System<'_>) -> TokenStream {
    let private = system.options.library.private();
    let name = &system.name;
    let hash = definition_hash(&system.options.library, &system.function.signature.ident);
    let edges = system.edges();
    quote! {
        static __NODE: #private::Node = #private::Node { name: #name, rank: (::core::line!(), #hash), edges: #edges };
    }
}
