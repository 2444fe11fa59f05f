//! Writes an archetype: the impls of a bundle, a check that it makes a valid entity, and its methods.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{DeriveInput, Generics};

use super::parse::Field;
use crate::bundle;
use crate::common::generics::{add_bound, is_generic, uses_generics, with_send_sync_bounds};
use crate::common::library::Library;
use crate::common::lints::{as_generated, generated_visibility};

pub(super) fn expand(input: &DeriveInput, library: &Library, fields: &[Field<'_>]) -> TokenStream {
    let name = &input.ident;
    let bundle_impls = bundle::expand(input, library);
    let const_check = const_check(input, library);
    let method_impls = method_impls(input, library, fields);
    let generics = bundle::bounded_generics(input, library);
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    quote! {
        #bundle_impls
        #const_check
        #method_impls

        #[automatically_derived]
        impl #impl_generics #library::Archetype for #name #type_generics #where_clause {}
    }
}

/// Has the compiler check that the components make a valid entity. A generic archetype has no concrete type to check
/// here, so it is checked where it is spawned.
fn const_check(input: &DeriveInput, library: &Library) -> Option<TokenStream> {
    if is_generic(&input.generics) {
        return None;
    }
    let private = library.private();
    let name = &input.ident;
    // The import makes the call a single name, which can take the span of the user's type.
    let call = quote_spanned!(name.span()=> __expect::<#name>());
    Some(quote!(const _: () = { use #private::expect_whole as __expect; #call };))
}

/// The inherent methods, and `Default` if `new` takes no arguments.
fn method_impls(input: &DeriveInput, library: &Library, fields: &[Field<'_>]) -> TokenStream {
    let name = &input.ident;
    let visibility = &generated_visibility(&input.vis);
    let generics = method_generics(input, library, fields);
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let constructor = constructor(visibility, library, fields);
    let setters = fields.iter().map(|field| setter(visibility, field));
    let has_arguments = fields.iter().any(|field| field.argument.is_some());
    let default_impl = (!has_arguments).then(|| {
        quote! {
            #[automatically_derived]
            impl #impl_generics ::core::default::Default for #name #type_generics #where_clause {
                fn default() -> Self {
                    Self::new()
                }
            }
        }
    });
    quote! {
        impl #impl_generics #name #type_generics #where_clause {
            #constructor

            #(#setters)*

            /// Matches the entities that have all its components.
            #visibility fn matcher() -> #library::Matcher {
                <Self as #library::Archetype>::matcher()
            }
        }

        #default_impl
    }
}

/// Each generic field must be a bundle, and must have `Default` if nothing else gives it a value.
fn method_generics(input: &DeriveInput, library: &Library, fields: &[Field<'_>]) -> Generics {
    let mut generics = with_send_sync_bounds(input);
    for field in fields.iter().filter(|field| uses_generics(field.ty, &input.generics)) {
        let needs_default = field.argument.is_none() && field.default.is_none();
        let default_bound = needs_default.then(|| quote!(+ ::core::default::Default));
        add_bound(&mut generics, field.ty, quote!(#library::Bundle #default_bound));
    }
    generics
}

fn constructor(visibility: &TokenStream, library: &Library, fields: &[Field<'_>]) -> TokenStream {
    let private = library.private();
    let (arguments, defaulted): (Vec<_>, Vec<_>) = fields.iter().partition(|field| field.argument.is_some());
    let params = arguments.iter().map(|Field { name, ty, .. }| quote!(#name: #ty));
    let argument_names = arguments.iter().map(|field| field.name);
    let defaults = defaulted.iter().map(|Field { name, ty, default, .. }| match default {
        Some(default) => quote!(#name: #default),
        None => quote!(#name: <#ty as #private::FieldDefault>::make()),
    });
    let has_underscore = arguments.iter().any(|field| field.name.to_string().starts_with('_'));
    let allow = has_underscore.then(|| quote!(#[cfg_attr(clippy, allow(clippy::used_underscore_binding))]));
    // The defaults come first, so that they can read an argument before it is moved into the struct.
    quote! {
        /// Has the arguments, and a default for each other field.
        #[must_use]
        #allow
        #visibility fn new(#(#params),*) -> Self {
            Self { #(#defaults,)* #(#argument_names,)* }
        }
    }
}

fn setter(visibility: &TokenStream, field: &Field<'_>) -> TokenStream {
    let Field { name, ty, .. } = field;
    let method = as_generated(&format_ident!("with_{}", name));
    let value = as_generated(name);
    let doc = format!("Replaces its `{}`.", name.unraw());
    quote! {
        #[doc = #doc]
        #[must_use]
        #visibility fn #method(mut self, #value: #ty) -> Self {
            self.#name = #value;
            self
        }
    }
}
