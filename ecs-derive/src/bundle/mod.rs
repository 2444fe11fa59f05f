//! `#[derive(Bundle)]`, for a struct whose fields are components or other bundles.
//!
//! Each generated method passes the call on to the fields, in the order of their declaration. The library's unsafe code
//! relies on all of them using that one order.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Generics};

use crate::common::checked::bundle_set;
use crate::common::errors::Errors;
use crate::common::fields::{FieldInfo, all_fields};
use crate::common::generics::{add_alias_param, add_bound, check_no_lifetimes, uses_generics, with_send_sync_bounds};
use crate::common::library::Library;
use crate::common::type_lists::set_union;

pub(crate) fn derive(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let library = Library::from_attribute("bundle", input, errors);
    check(input, errors);
    expand(input, &library)
}

fn check(input: &DeriveInput, errors: &mut Errors) {
    check_no_lifetimes(input, "a bundle", errors);
    if !is_struct(input) {
        let message = "a bundle must be a struct, since its components cannot vary; use `EntityBuilder` for that";
        errors.add(&input.ident, message);
    }
}

/// The generics under which the type is a bundle.
pub(crate) fn bounded_generics(input: &DeriveInput, library: &Library) -> Generics {
    let mut generics = with_send_sync_bounds(input);
    for field in struct_fields(input) {
        if uses_generics(field.ty, &input.generics) {
            add_bound(&mut generics, field.ty, quote!(#library::Bundle));
        }
    }
    generics
}

/// A type that is not a struct gets the impls of an empty bundle, so that its uses give no further errors.
pub(crate) fn expand(input: &DeriveInput, library: &Library) -> TokenStream {
    let private = library.private();
    let name = &input.ident;
    let fields = struct_fields(input);
    let members: Vec<_> = fields.iter().map(|field| &field.member).collect();
    let parts: Vec<_> = fields
        .iter()
        .map(|FieldInfo { ty, .. }| quote!(<#ty as #library::Bundle>::Parts as #private::Parts<#ty>))
        .collect();
    let take = if is_struct(input) {
        quote!(Self { #(#members: <#parts>::take(__source),)* })
    } else {
        quote!(::core::unreachable!())
    };

    let sets: Vec<_> = fields.iter().map(|field| bundle_set(library, field.ty, &input.generics)).collect();
    let mut generics = bounded_generics(input, library);
    add_alias_param(library, &mut generics, &format_ident!("__Set"), quote!(#private::Set), set_union(library, &sets));
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    let (_, type_generics, _) = input.generics.split_for_impl();

    library.scope(quote! {
        #[automatically_derived]
        impl #impl_generics #library::Bundle for #name #type_generics #where_clause {
            type Parts = Self;
        }

        // Safety: each method visits the fields in the order of their declaration.
        #[automatically_derived]
        unsafe impl #impl_generics #private::Parts<Self> for #name #type_generics #where_clause {
            type Set = __Set;

            fn list(__components: &mut ::std::vec::Vec<&'static #library::ComponentInfo>) {
                #(<#parts>::list(__components);)*
            }

            #[inline(always)]
            fn put(__bundle: Self, __sink: &mut impl #private::Sink) {
                #(<#parts>::put(__bundle.#members, __sink);)*
            }

            #[inline(always)]
            fn take(__source: &mut impl #private::ValueSource) -> Self {
                #take
            }
        }
    })
}

fn is_struct(input: &DeriveInput) -> bool {
    matches!(input.data, Data::Struct(_))
}

fn struct_fields(input: &DeriveInput) -> Vec<FieldInfo<'_>> {
    if is_struct(input) { all_fields(&input.data) } else { Vec::new() }
}
