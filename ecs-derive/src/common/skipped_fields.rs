//! A value that is rebuilt through serde would lose the fields that serde skips, so the library gets a way to swap them in.

use proc_macro2::TokenStream;
use quote::quote;

use super::fields::FieldInfo;
use super::save_options::has_serde_option;

/// A closure that swaps those fields between two `&mut Self`. `None` if there are none.
pub(crate) fn swap_skipped_fields(fields: &[FieldInfo<'_>]) -> Option<TokenStream> {
    let is_skipped = |field: &&FieldInfo<'_>| has_serde_option(field.attrs, &["skip", "skip_deserializing"]);
    let swaps: Vec<_> = fields.iter().filter(is_skipped).map(swap_field).collect();
    (!swaps.is_empty()).then(|| quote!(|__a, __b| { #(#swaps)* }))
}

/// A statement that swaps the field between the values `__a` and `__b`, if both are of the field's variant.
fn swap_field(FieldInfo { variant, member, .. }: &FieldInfo<'_>) -> TokenStream {
    let variant = variant.map(|variant| quote!(::#variant));
    // The `Some` makes the pattern refutable for a struct too, so the compiler does not warn of the `if let`.
    quote! {
        if let ::core::option::Option::Some((Self #variant { #member: __a, .. }, Self #variant { #member: __b, .. })) =
            ::core::option::Option::Some((&mut *__a, &mut *__b))
        {
            ::core::mem::swap(__a, __b);
        }
    }
}
