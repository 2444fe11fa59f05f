//! `#[derive(Resource)]`, which implements `Resource` and registers a resource that is not generic.
//!
//! `#[derive(State)]` is built on this, and shares most of its options.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{DeriveInput, Ident};

use crate::common::errors::Errors;
use crate::common::fields::all_fields;
use crate::common::generics::{check_no_lifetimes, is_generic, with_send_sync_bounds};
use crate::common::library::Library;
use crate::common::options::{OptionSpec, check_only_on_type};
use crate::common::save_options::SaveOptions;
use crate::common::skipped_fields::swap_skipped_fields;
use crate::common::thread_safety::require_thread_safety;
use crate::common::type_key::{KeyFlags, id_cell_method, type_key_const};
use crate::links::{Links, OwnerKind, Uniqueness};

const RESOURCE_OPTIONS: &[&str] = &["default", "tracked", "name", "alias", "transient", "version", "from", "crate"];
/// A state has no `default`, since its first value must be entered, with an event.
const STATE_OPTIONS: &[&str] = &["tracked", "name", "alias", "transient", "version", "from", "crate"];

pub(crate) fn derive(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    Resource::parse_and_check("resource", input, errors).expand()
}

pub(crate) struct Resource<'a> {
    input: &'a DeriveInput,
    /// For messages: "a resource" or "a state".
    pub(crate) what: &'static str,
    pub(crate) library: Library,
    save_options: SaveOptions,
    links: Links<'a>,
    default: Option<Ident>,
    tracked: bool,
    /// Not an option: only a state sets it.
    pub(crate) immutable: bool,
}

impl<'a> Resource<'a> {
    /// `attribute` is the name of the attribute that holds the options.
    pub(crate) fn parse_and_check(attribute: &str, input: &'a DeriveInput, errors: &mut Errors) -> Self {
        let mut library = Library::default();
        let mut save_options = SaveOptions::of(input);
        let (mut default, mut tracked) = (None, None);
        let known = if attribute == "state" { STATE_OPTIONS } else { RESOURCE_OPTIONS };
        let spec = OptionSpec { repeatable: &["alias"], ..OptionSpec::new(attribute, known) };
        spec.parse_attributes(&input.attrs, errors, |option| {
            match option.name.to_string().as_str() {
                "crate" => library = Library::from_option(option)?,
                "default" => default = Some(option.flag()?),
                "tracked" => tracked = Some(option.flag()?),
                _ => save_options.parse_option(option)?,
            }
            Ok(())
        });
        check_only_on_type(&input.data, &[attribute], errors);
        save_options.check(errors);
        let what = if attribute == "state" { "a state" } else { "a resource" };
        check_no_lifetimes(input, what, errors);
        let links = Links::parse(input, OwnerKind::Resource, errors);
        Self { input, what, library, save_options, links, default, tracked: tracked.is_some(), immutable: false }
    }

    pub(crate) fn expand(&self) -> TokenStream {
        let Self { input, library, links, .. } = self;
        let private = library.private();
        let name = &input.ident;
        let mut generics = with_send_sync_bounds(input);
        links.add_bounds(library, &mut generics);
        if self.default.is_some() && is_generic(&generics) {
            generics.make_where_clause().predicates.push(syn::parse_quote!(Self: ::core::default::Default));
        }
        let thread_safety = require_thread_safety(input, self.what, library, &mut generics);
        let (impl_generics, type_generics, where_clause) = generics.split_for_impl();

        let flags = KeyFlags { immutable: self.immutable, tracked: self.tracked };
        let type_key = type_key_const(input, flags);
        let saving = self.save_options.expand(library, name);
        let default_value = self.default.as_ref().map(|option| {
            // With the option's span, the error for a type that lacks `Default` points at the option.
            let make = quote_spanned!(option.span()=> <Self as ::core::default::Default>::default);
            quote!(const DEFAULT_VALUE: __Option<fn() -> Self> = __Option::Some(#make);)
        });
        let swap_skipped = swap_skipped_fields(&all_fields(&input.data))
            .map(|swap| quote!(const SWAP_SKIPPED_FIELDS: __Option<fn(&mut Self, &mut Self)> = __Option::Some(#swap);));
        let id_cell = id_cell_method(input, library);
        let link_fields_impl = links.link_fields_impl(library, &generics);
        let link_checks = links.const_checks(library, Uniqueness::NotUnique);
        let tracked_impl = self
            .tracked
            .then(|| quote!(impl #impl_generics #library::TrackedResource for #name #type_generics #where_clause {}));
        let registration = (!is_generic(&generics)).then(|| quote!(#library::register_resource!(@derived #name);));
        library.scope(quote! {
            #thread_safety

            #[automatically_derived]
            impl #impl_generics #library::Resource for #name #type_generics #where_clause {
                #type_key
                const SAVE_OPTIONS: #private::SaveOptions = #saving;
                #default_value
                #swap_skipped
                #id_cell
            }

            #tracked_impl
            #link_fields_impl
            #link_checks
            #registration
        })
    }
}
