//! `#[derive(Resource)]`, which implements `Resource` and registers a resource that is not generic.
//!
//! `#[derive(State)]` is built on this, so an option that is added here is an option of `#[state(..)]` too.

use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

use crate::common::errors::Errors;
use crate::common::generics::{check_no_lifetimes, is_generic, with_send_sync_bounds};
use crate::common::library::Library;
use crate::common::options::{OptionSpec, check_only_on_type};
use crate::common::save_options::SaveOptions;
use crate::common::type_key::{KeyFlags, definition_hash, id_cell_method, type_key_const};
use crate::links::{Links, OwnerKind, Uniqueness};

const KNOWN_OPTIONS: &[&str] = &["name", "alias", "transient", "version", "from", "crate"];

pub(crate) fn derive(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    Resource::parse_and_check("resource", input, errors).expand()
}

pub(crate) struct Resource<'a> {
    input: &'a DeriveInput,
    pub(crate) library: Library,
    save_options: SaveOptions,
    links: Links<'a>,
    /// Not an option: only a state sets it.
    pub(crate) immutable: bool,
}

impl<'a> Resource<'a> {
    /// `attribute` is the name of the attribute that holds the options.
    pub(crate) fn parse_and_check(attribute: &str, input: &'a DeriveInput, errors: &mut Errors) -> Self {
        let mut library = Library::default();
        let mut save_options = SaveOptions::default();
        let spec = OptionSpec { attribute, known: KNOWN_OPTIONS, repeatable: &["alias"] };
        spec.parse_attributes(&input.attrs, errors, |option| {
            match option.name.to_string().as_str() {
                "crate" => library = Library::from_option(option)?,
                _ => save_options.parse_option(option)?,
            }
            Ok(())
        });
        check_only_on_type(&input.data, &[attribute], errors);
        save_options.check(errors);
        check_no_lifetimes(input, "a resource", errors);
        let links = Links::parse(input, OwnerKind::Resource, errors);
        Self { input, library, save_options, links, immutable: false }
    }

    pub(crate) fn expand(&self) -> TokenStream {
        let Self { input, library, links, .. } = self;
        let private = library.private();
        let name = &input.ident;
        let mut generics = with_send_sync_bounds(input);
        links.add_bounds(library, &mut generics);
        let (impl_generics, type_generics, where_clause) = generics.split_for_impl();

        let flags = KeyFlags { immutable: self.immutable, tracked: false };
        let type_key = type_key_const(input, definition_hash(name), flags);
        let saving = self.save_options.expand(library, name);
        let id_cell = id_cell_method(input, quote!(#private::ResourceInfo));
        let link_fields_impl = links.link_fields_impl(library, &generics);
        let link_checks = links.const_checks(library, Uniqueness::NotUnique);
        let registration = (!is_generic(&generics)).then(|| quote!(#library::register_resource!(#name);));
        library.scope(quote! {
            #[automatically_derived]
            impl #impl_generics #library::Resource for #name #type_generics #where_clause {
                #type_key
                const SAVE_OPTIONS: #private::SaveOptions = #saving;
                #id_cell
            }

            #link_fields_impl
            #link_checks
            #registration
        })
    }
}
