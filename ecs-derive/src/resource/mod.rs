//! `#[derive(Resource)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

use crate::links::{Holder, Links};
use crate::old_common::generics::storable;
use crate::old_common::identity::{hash, id_cell, key};
use crate::old_common::library::Library;
use crate::old_common::mistakes::Mistakes;
use crate::old_common::options::{Options, refuse_on_members};
use crate::old_common::saving::Saving;

pub(crate) fn derive(input: &DeriveInput, mistakes: &mut Mistakes) -> TokenStream {
    let (library, saving) = parse("resource", input, mistakes);
    expand(input, &library, &saving, false, mistakes)
}

pub(crate) fn parse(attribute: &str, input: &DeriveInput, mistakes: &mut Mistakes) -> (Library, Saving) {
    let (mut library, mut saving) = (Library::default(), Saving::default());
    let options = Options {
        attribute,
        known: &["name", "alias", "transient", "version", "from", "crate"],
        repeatable: &["alias"],
    };
    options.read_attributes(&input.attrs, mistakes, |entry| saving.read(entry, &mut library));
    refuse_on_members(&input.data, &[attribute], mistakes);
    saving.check(mistakes);
    (library, saving)
}

pub(crate) fn expand(
    input: &DeriveInput,
    library: &Library,
    saving: &Saving,
    read_only: bool,
    mistakes: &mut Mistakes,
) -> TokenStream {
    let own = &input.ident;
    let (registration, saving) = (
        input.generics.params.is_empty().then(|| quote!(#library::register_resource!(#own);)),
        saving.expand(library, own),
    );
    let (mut generics, links) =
        (storable(input, "a resource", mistakes), Links::parse(input, Holder::Resource, mistakes));
    links.bound(library, &mut generics);
    let (private, name, (impl_generics, arguments, bounds)) =
        (library.private(), &input.ident, generics.split_for_impl());
    let key = key(input, hash(name), read_only, false);
    let id_cell = id_cell(input, quote!(#private::ResourceInfo));
    let (link_fields, link_checks) = (links.expand_fields(library, &generics), links.checks(library, false));
    library.scope(quote! {
        #[automatically_derived]
        impl #impl_generics #library::Resource for #name #arguments #bounds {
            #key
            const SAVING: #private::Saving = #saving;
            #id_cell
        }

        #link_fields
        #link_checks
        #registration
    })
}
