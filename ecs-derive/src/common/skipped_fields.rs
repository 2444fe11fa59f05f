//! A value that is rebuilt through serde would lose the fields that serde skips, so the library gets a way to swap them in.

use proc_macro2::TokenStream;
use quote::quote;

use super::fields::FieldInfo;
use super::options::has_option;

/// A closure that swaps those fields between two `&mut Self`. `None` if there are none.
pub(crate) fn swap_skipped_fields(fields: &[FieldInfo<'_>]) -> Option<TokenStream> {
    let is_skipped = |field: &&FieldInfo<'_>| has_option(field.attrs, "serde", &["skip", "skip_deserializing"]);
    let swaps: Vec<_> = fields.iter().filter(is_skipped).map(swap_field).collect();
    (!swaps.is_empty()).then(|| quote!(|__a, __b| { #(#swaps)* }))
}

/// A statement that swaps the field between the values `__a` and `__b`, if both are of the field's variant.
fn swap_field(field: &FieldInfo<'_>) -> TokenStream {
    let (a, b) = (field.pattern(quote!(__a)), field.pattern(quote!(__b)));
    // The `Some` makes the pattern refutable for a struct too, so the compiler does not warn of the `if let`.
    quote! {
        if let ::core::option::Option::Some((#a, #b)) = ::core::option::Option::Some((&mut *__a, &mut *__b)) {
            ::core::mem::swap(__a, __b);
        }
    }
}
