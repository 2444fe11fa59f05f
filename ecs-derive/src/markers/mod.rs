//! `#[derive(Event)]`, `#[derive(State)]` and `#[derive(SystemSet)]`, which do little but mark a type.

use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

use crate::old_common::generics::{spelled, storable};
use crate::old_common::identity::{hash, key};
use crate::old_common::library::Library;
use crate::old_common::mistakes::Mistakes;
use crate::old_common::options::{Options, refuse_on_members};
use crate::resource;

pub(crate) fn event(input: &DeriveInput, mistakes: &mut Mistakes) -> TokenStream {
    let (mut library, mut transient, generics) = (Library::default(), false, storable(input, "an event", mistakes));
    let options = Options { attribute: "event", known: &["transient", "crate"], repeatable: &[] };
    options.read_attributes(&input.attrs, mistakes, |entry| match entry.name.to_string().as_str() {
        "transient" => entry.flag().map(|_| transient = true),
        _ => Library::read(entry).map(|read| library = read),
    });
    refuse_on_members(&input.data, &["event"], mistakes);
    let (name, (impl_generics, arguments, bounds)) = (&input.ident, generics.split_for_impl());
    let key = key(input, hash(name), false, false);
    let registration = input.generics.params.is_empty().then(|| quote!(#library::register_event!(#name);));
    library.scope(quote! {
        #[automatically_derived]
        impl #impl_generics #library::Event for #name #arguments #bounds {
            #key
            const TRANSIENT_EVENT: bool = #transient;
        }

        #registration
    })
}

pub(crate) fn state(input: &DeriveInput, mistakes: &mut Mistakes) -> TokenStream {
    let (library, saving) = resource::parse("state", input, mistakes);
    // Read-only, so that no change of state goes unannounced.
    let resource = resource::expand(input, &library, &saving, true, mistakes);
    let generics = storable(input, "a state", &mut Mistakes::default());
    let (name, (impl_generics, arguments, bounds)) = (&input.ident, generics.split_for_impl());
    let registration = input
        .generics
        .params
        .is_empty()
        .then(|| quote!(#library::register_component!(#library::DespawnOnExit<#name>);));
    quote! {
        #resource
        #registration

        #[automatically_derived]
        impl #impl_generics #library::State for #name #arguments #bounds {}
    }
}

pub(crate) fn system_set(input: &DeriveInput, mistakes: &mut Mistakes) -> TokenStream {
    let (library, generics) =
        (Library::from_attribute("system_set", input, mistakes), storable(input, "a set", mistakes));
    let (private, name, (impl_generics, arguments, bounds)) =
        (library.private(), &input.ident, generics.split_for_impl());
    let label = spelled(name);
    quote! {
        #[automatically_derived]
        impl #impl_generics #private::Ordered for #name #arguments #bounds {
            const SYSTEM_NAME: &'static str = #label;
        }

        #[automatically_derived]
        impl #impl_generics #library::SystemSet for #name #arguments #bounds {}

        #[automatically_derived]
        impl #impl_generics #library::Systems for #name #arguments #bounds {
            fn describe_each(__systems: &mut ::std::vec::Vec<#private::Description>) {
                #private::discover_set::<Self>(__systems);
            }
        }
    }
}
