//! `#[derive(Resource)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

use crate::common::generics::storable;
use crate::common::identity::{hash, id_cell, key};
use crate::common::library::Library;
use crate::common::mistakes::Mistakes;
use crate::links::{Holder, Links};

pub(crate) fn derive(input: &DeriveInput, mistakes: &mut Mistakes) -> TokenStream {
    expand(input, &Library::from_attribute("resource", input, mistakes), false, mistakes)
}

pub(crate) fn expand(input: &DeriveInput, library: &Library, read_only: bool, mistakes: &mut Mistakes) -> TokenStream {
    let (mut generics, links) =
        (storable(input, "a resource", mistakes), Links::parse(input, Holder::Resource, mistakes));
    links.bound(library, &mut generics);
    let (private, name, (impl_generics, arguments, bounds)) =
        (library.private(), &input.ident, generics.split_for_impl());
    let key = key(library, input, hash(library, name), read_only, false);
    let id_cell = id_cell(library, input, quote!(#private::ResourceInfo));
    let (link_fields, link_checks) = (links.expand_fields(library, &generics), links.checks(library, false));
    quote! {
        const _: () = {
            use #private::fallback::*;

            #[automatically_derived]
            impl #impl_generics #library::Resource for #name #arguments #bounds {
                #key
                #id_cell
            }

            #link_fields
            #link_checks
        };
    }
}
