//! How a type or a system is known at compile time.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{DeriveInput, Ident};

/// A constant expression that hashes where `name` is defined.
pub(crate) fn hash(name: &Ident) -> TokenStream {
    // The name's own place tells apart the items that one call of a `macro_rules!` writes.
    let own = name.span().unwrap();
    let item = format!(":{name}:{}:{}", own.line(), own.column());
    quote!(__hash_here(::core::module_path!(), #item))
}

pub(crate) fn key(input: &DeriveInput, hash: TokenStream, immutable: bool, tracked: bool) -> TokenStream {
    let (name, generic) = (input.ident.unraw().to_string(), !input.generics.params.is_empty());
    let mut key = quote!(__Key::new(#hash, #name));
    if generic || immutable || tracked {
        key = quote!(__Key { generic: #generic, immutable: #immutable, tracked: #tracked, ..#key });
    }
    quote!(const TYPE_KEY: __Key = #key;)
}

/// The method that gives the type a static of its own for its number, unless it is generic.
pub(crate) fn id_cell(input: &DeriveInput, numbering: TokenStream) -> Option<TokenStream> {
    let name = &input.ident;
    input.generics.params.is_empty().then(|| {
        quote! {
            #[inline(always)]
            fn id_cell() -> __Option<&'static __IdCell<Self, #numbering>> {
                static __ID: __IdCell<#name, #numbering> = __IdCell::new();
                __Option::Some(&__ID)
            }
        }
    })
}
