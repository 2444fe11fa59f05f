//! `#[derive(State)]`. A state is a resource, with the same options, that systems cannot borrow mutably.

use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

use crate::common::errors::Errors;
use crate::common::generics::{is_generic, with_send_sync_bounds};
use crate::resource::Resource;

pub(crate) fn derive(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let mut resource = Resource::parse_and_check("state", input, errors);
    // A write in place would change the state without the library announcing the transition.
    resource.immutable = true;
    let resource_impls = resource.expand();

    let library = &resource.library;
    let name = &input.ident;
    let generics = with_send_sync_bounds(input);
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    // `DespawnOnExit` is a generic component, so each instance of it has to be registered.
    let registration =
        (!is_generic(&generics)).then(|| quote!(#library::register_component!(#library::DespawnOnExit<#name>);));
    quote! {
        #resource_impls
        #registration

        #[automatically_derived]
        impl #impl_generics #library::State for #name #type_generics #where_clause {}
    }
}
