//! How a type or a system is known at compile time.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{DeriveInput, Ident};

use super::library::Library;

/// A constant expression that hashes where `name` is defined.
pub(crate) fn hash(library: &Library, name: &Ident) -> TokenStream {
    let private = library.private();
    // The name's own place tells apart the items that one call of a `macro_rules!` writes.
    let own = name.span().unwrap();
    let tail = format!(":{name}:{}:{}", own.line(), own.column());
    quote!(#private::hash(::core::concat!(
        ::core::module_path!(), ::core::file!(), ::core::line!(), ":", ::core::column!(), #tail
    )))
}

pub(crate) fn key(
    library: &Library,
    input: &DeriveInput,
    hash: TokenStream,
    immutable: bool,
    tracked: bool,
) -> TokenStream {
    let private = library.private();
    let (name, generic) = (input.ident.unraw().to_string(), !input.generics.params.is_empty());
    quote!(const KEY: #private::Key = #private::Key { hash: #hash, generic: #generic, immutable: #immutable, tracked: #tracked, name: #name };)
}

/// The method that gives the type a static of its own for its number, unless it is generic.
pub(crate) fn id_cell(library: &Library, input: &DeriveInput, numbering: TokenStream) -> Option<TokenStream> {
    let (private, name) = (library.private(), &input.ident);
    input.generics.params.is_empty().then(|| {
        quote! {
            #[inline(always)]
            fn id_cell() -> ::core::option::Option<&'static #private::IdCell<Self, #numbering>> {
                static __ID: #private::IdCell<#name, #numbering> = #private::IdCell::new();
                ::core::option::Option::Some(&__ID)
            }
        }
    })
}
