//! `#[derive(Event)]`, `#[derive(State)]` and `#[derive(SystemSet)]`, which do little but mark a type.

use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

use crate::common::generics::{spelled, storable};
use crate::common::identity::{hash, key};
use crate::common::library::Library;
use crate::common::mistakes::Mistakes;
use crate::resource;

pub(crate) fn event(input: &DeriveInput, mistakes: &mut Mistakes) -> TokenStream {
    let (library, generics) =
        (Library::from_attribute("event", input, mistakes), storable(input, "an event", mistakes));
    let (name, (impl_generics, arguments, bounds)) = (&input.ident, generics.split_for_impl());
    let key = key(&library, input, hash(&library, name), false, false);
    quote! {
        #[automatically_derived]
        impl #impl_generics #library::Event for #name #arguments #bounds {
            #key
        }
    }
}

pub(crate) fn state(input: &DeriveInput, mistakes: &mut Mistakes) -> TokenStream {
    let library = Library::from_attribute("state", input, mistakes);
    // Read-only, so that no change of state goes unannounced.
    let resource = resource::expand(input, &library, true, mistakes);
    let generics = storable(input, "a state", &mut Mistakes::default());
    let (name, (impl_generics, arguments, bounds)) = (&input.ident, generics.split_for_impl());
    quote! {
        #resource

        #[automatically_derived]
        impl #impl_generics #library::State for #name #arguments #bounds {}
    }
}

pub(crate) fn system_set(input: &DeriveInput, mistakes: &mut Mistakes) -> TokenStream {
    let (library, generics) =
        (Library::from_attribute("system_set", input, mistakes), storable(input, "a set", mistakes));
    let (private, name, (impl_generics, arguments, bounds)) =
        (library.private(), &input.ident, generics.split_for_impl());
    let (label, hash) = (spelled(name), hash(&library, name));
    quote! {
        #[automatically_derived]
        impl #impl_generics #private::Ordered for #name #arguments #bounds {
            const NODE: #private::NodeRef = #private::NodeRef::new(&#private::Node { name: #label, rank: (0, #hash), edges: [&[], &[]] });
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
