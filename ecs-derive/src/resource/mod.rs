//! `#[derive(Resource)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

use crate::common::generics::storable;
use crate::common::identity::{hash, id_cell, key};
use crate::common::library::Library;
use crate::common::mistakes::Mistakes;

pub(crate) fn derive(input: &DeriveInput, mistakes: &mut Mistakes) -> TokenStream {
    let library = Library::from_attribute("resource", input, mistakes);
    let generics = storable(input, "a resource", mistakes);
    let (name, (impl_generics, arguments, bounds)) = (&input.ident, generics.split_for_impl());
    let (key, id_cell) = (key(&library, input, hash(&library, name), false), id_cell(&library, input));
    quote! {
        #[automatically_derived]
        impl #impl_generics #library::Resource for #name #arguments #bounds {
            #key
            #id_cell
        }
    }
}
