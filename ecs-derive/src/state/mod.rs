//! `#[derive(State)]`. A state is a resource, with the same options, that systems cannot borrow mutably.

use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

use crate::common::errors::Errors;
use crate::common::generics::{is_generic, with_send_sync_bounds};
use crate::common::lints::as_generated;
use crate::common::thread_safety::require_thread_safety;
use crate::resource::{Resource, ResourceKind};

const STATE: ResourceKind = ResourceKind {
    attribute: "state",
    // It has no `default`, since its first value must be entered, with an event.
    options: &["tracked", "name", "alias", "transient", "version", "from", "crate"],
    what: "a state",
    // A write in place would change the state without the library announcing the transition.
    immutable: true,
};

pub(crate) fn derive(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let resource = Resource::parse_and_check(STATE, input, errors);
    let resource_impls = resource.expand();

    let library = &resource.library;
    let name = &input.ident;
    let mut generics = with_send_sync_bounds(input);
    // The resource has the same check, and the compiler shows the two errors as one.
    let thread_safety = require_thread_safety(input, STATE.what, library, &mut generics);
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    // If that check fails, this alias keeps the registration from failing too. The registration records the name.
    let checked_name = thread_safety.is_some().then(|| {
        let alias = as_generated(name);
        quote!(type #alias = __ThreadSafe;)
    });
    // These components are generic, so each instance has to be registered.
    let registration = (!is_generic(&generics)).then(
        || quote!(const _: () = { #checked_name #library::register_component!(#library::DespawnOnExit<#name>, #library::DespawnOnEnter<#name>); };),
    );
    let state_items = library.scope(quote! {
        #thread_safety
        #registration

        #[automatically_derived]
        impl #impl_generics #library::State for #name #type_generics #where_clause {}
    });
    quote!(#resource_impls #state_items)
}
