//! Writes what identifies a type: a key for constant evaluation, and a static that caches its id at run time.
//!
//! The checks that the compiler evaluates compare types by a hash of the place where each is defined. All instances
//! of a generic type share that hash.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{DeriveInput, Ident};

use super::docs::doc_comment;
use super::generics::is_generic;
use super::library::Library;

/// A constant expression that hashes the place where the function `name` is defined.
pub(crate) fn definition_hash(library: &Library, name: &Ident) -> TokenStream {
    let (private, arguments) = (library.private(), definition(name));
    quote!(#private::hash_here(#arguments))
}

/// Three arguments: the module, the name, and a number for the name's own position.
fn definition(name: &Ident) -> TokenStream {
    // `unwrap` converts to the compiler's own `Span`.
    let span = name.span().unwrap();
    let position = (span.line() as u64) << 32 | span.column() as u64;
    let name = name.unraw().to_string();
    quote!(::core::module_path!(), #name, #position)
}

/// The part of the crate's version that compatible releases share, such as `2` or `0.3`. Cargo may link one release of
/// each. It is empty without Cargo.
fn crate_release() -> String {
    let version = std::env::var("CARGO_PKG_VERSION").unwrap_or_default();
    let parts: Vec<_> = version.split(['.', '-', '+']).take(3).collect();
    let len = parts.iter().position(|&part| part != "0").map_or(parts.len(), |index| index + 1);
    parts[..len].join(".")
}

/// The properties of a type that its key carries, for the checks to read.
#[derive(Default)]
pub(crate) struct KeyFlags {
    pub(crate) immutable: bool,
    pub(crate) tracked: bool,
}

/// A constant expression for the type's `Key`.
pub(crate) fn type_key(input: &DeriveInput, flags: KeyFlags) -> TokenStream {
    let KeyFlags { immutable, tracked } = flags;
    let generic = is_generic(&input.generics);
    let arguments = definition(&input.ident);
    let release = crate_release();
    let mut key = quote!(__Key::here(#arguments, #release));
    if let Some(doc) = doc_comment(&input.attrs) {
        key = quote!(__Key { doc: #doc, ..#key });
    }
    if generic || immutable || tracked {
        return quote!(__Key { generic: #generic, immutable: #immutable, tracked: #tracked, ..#key });
    }
    key
}

/// The associated constant `TYPE_KEY`.
pub(crate) fn type_key_const(input: &DeriveInput, flags: KeyFlags) -> TokenStream {
    let key = type_key(input, flags);
    quote!(const TYPE_KEY: __Key = #key;)
}

/// The method `id_cell`, which gives a resource a static for its id.
pub(crate) fn id_cell_method(input: &DeriveInput, library: &Library) -> Option<TokenStream> {
    // The instances of a generic type would share the static.
    if is_generic(&input.generics) {
        return None;
    }
    let (name, private) = (&input.ident, library.private());
    Some(quote! {
        #[inline(always)]
        fn id_cell() -> __Option<&'static #private::IdCell<Self, #private::ResourceInfo>> {
            static __ID: #private::IdCell<#name, #private::ResourceInfo> = #private::IdCell::new();
            __Option::Some(&__ID)
        }
    })
}
