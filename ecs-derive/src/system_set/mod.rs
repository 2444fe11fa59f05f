//! `#[derive(SystemSet)]`, for a type that names a group of systems.
//!
//! The set does not list its members. Systems join it with their `set` option, and the library finds them at run time.

use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

use crate::common::errors::Errors;
use crate::common::generics::{check_no_lifetimes, with_send_sync_bounds};
use crate::common::library::Library;
use crate::common::text::to_text;

pub(crate) fn derive(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let library = Library::from_attribute("system_set", input, errors);
    check_no_lifetimes(input, "a set", errors);
    expand(input, &library)
}

fn expand(input: &DeriveInput, library: &Library) -> TokenStream {
    let private = library.private();
    let name = &input.ident;
    let display_name = to_text(name);
    let generics = with_send_sync_bounds(input);
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    quote! {
        #[automatically_derived]
        impl #impl_generics #private::Ordered for #name #type_generics #where_clause {
            const SYSTEM_NAME: &'static str = #display_name;
        }

        #[automatically_derived]
        impl #impl_generics #library::SystemSet for #name #type_generics #where_clause {}

        #[automatically_derived]
        impl #impl_generics #library::Systems for #name #type_generics #where_clause {
            fn describe_each(__systems: &mut ::std::vec::Vec<#private::Description>) {
                #private::discover_set::<Self>(__systems);
            }
        }
    }
}
