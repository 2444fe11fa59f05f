//! Writes what identifies a type: a key for constant evaluation, and a static that caches its id at run time.
//!
//! The checks that the compiler evaluates compare types by a hash of the place where each is defined. All instances
//! of a generic type share that hash.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{DeriveInput, Ident};

use super::generics::is_generic;

/// A constant expression that hashes the place where the type or function `name` is defined.
pub(crate) fn definition_hash(name: &Ident) -> TokenStream {
    // `__hash_here` sees only the position of the outermost macro call. The position of the name itself tells apart
    // the items that one call of a `macro_rules!` writes. (`unwrap` converts to the compiler's own `Span`.)
    let span = name.span().unwrap();
    let item = format!(":{name}:{}:{}", span.line(), span.column());
    quote!(__hash_here(::core::module_path!(), #item))
}

/// The properties of a type that its key carries, for the checks to read.
#[derive(Default)]
pub(crate) struct KeyFlags {
    pub(crate) immutable: bool,
    pub(crate) tracked: bool,
}

/// The associated constant `TYPE_KEY`.
pub(crate) fn type_key_const(input: &DeriveInput, hash: TokenStream, flags: KeyFlags) -> TokenStream {
    let KeyFlags { immutable, tracked } = flags;
    let name = input.ident.unraw().to_string();
    let generic = is_generic(&input.generics);
    let mut key = quote!(__Key::in_module(#hash, #name, ::core::module_path!()));
    if generic || immutable || tracked {
        key = quote!(__Key { generic: #generic, immutable: #immutable, tracked: #tracked, ..#key });
    }
    quote!(const TYPE_KEY: __Key = #key;)
}

/// The method `id_cell`, which gives the type a static for its id. `info_type` is `ComponentInfo` or `ResourceInfo`,
/// since components and resources are numbered separately.
pub(crate) fn id_cell_method(input: &DeriveInput, info_type: TokenStream) -> Option<TokenStream> {
    // The instances of a generic type would share the static.
    if is_generic(&input.generics) {
        return None;
    }
    let name = &input.ident;
    Some(quote! {
        #[inline(always)]
        fn id_cell() -> __Option<&'static __IdCell<Self, #info_type>> {
            static __ID: __IdCell<#name, #info_type> = __IdCell::new();
            __Option::Some(&__ID)
        }
    })
}
