//! `#[derive(Resource)]`, which implements `Resource` and registers a resource that is not generic.
//!
//! `#[derive(State)]` is built on this, and shares most of its options.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{DeriveInput, Ident};

use crate::common::errors::Errors;
use crate::common::fields::all_fields;
use crate::common::generics::{add_bound, check_no_lifetimes, is_generic, with_send_sync_bounds};
use crate::common::library::Library;
use crate::common::options::{OptionSpec, check_only_on_type, has_option};
use crate::common::save_options::SaveOptions;
use crate::common::skipped_fields::swap_skipped_fields;
use crate::common::thread_safety::require_thread_safety;
use crate::common::type_key::{KeyFlags, id_cell_method, type_key_const};
use crate::links::{Links, OwnerKind, Uniqueness};

/// What the derives of a resource and of a state differ in.
pub(crate) struct ResourceKind {
    /// The attribute that holds the options.
    pub(crate) attribute: &'static str,
    pub(crate) options: &'static [&'static str],
    /// For messages, as in "a resource".
    pub(crate) what: &'static str,
    pub(crate) immutable: bool,
}

const RESOURCE: ResourceKind = ResourceKind {
    attribute: "resource",
    options: &["default", "tracked", "name", "alias", "transient", "version", "from", "crate"],
    what: "a resource",
    immutable: false,
};

pub(crate) fn derive(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    Resource::parse_and_check(RESOURCE, input, errors).expand()
}

pub(crate) struct Resource<'a> {
    input: &'a DeriveInput,
    kind: ResourceKind,
    pub(crate) library: Library,
    save_options: SaveOptions,
    links: Links<'a>,
    default: Option<Ident>,
    tracked: bool,
}

impl<'a> Resource<'a> {
    pub(crate) fn parse_and_check(kind: ResourceKind, input: &'a DeriveInput, errors: &mut Errors) -> Self {
        let mut library = Library::default();
        let mut save_options = SaveOptions::of(input);
        let (mut default, mut tracked) = (None, None);
        let spec = OptionSpec { repeatable: &["alias"], ..OptionSpec::new(kind.attribute, kind.options) };
        spec.parse_attributes(&input.attrs, errors, |option| {
            match option.name.to_string().as_str() {
                "crate" => library = Library::from_option(option)?,
                "default" => default = Some(option.flag()?),
                "tracked" => tracked = Some(option.flag()?),
                _ => save_options.parse_option(option)?,
            }
            Ok(())
        });
        check_only_on_type(&input.data, &[kind.attribute], errors);
        save_options.check(errors);
        check_no_lifetimes(input, kind.what, errors);
        let links = Links::parse(input, OwnerKind::Resource, errors);
        Self { input, kind, library, save_options, links, default, tracked: tracked.is_some() }
    }

    pub(crate) fn expand(&self) -> TokenStream {
        let Self { input, library, links, .. } = self;
        let private = library.private();
        let name = &input.ident;
        let mut generics = with_send_sync_bounds(input);
        links.add_bounds(library, &mut generics);
        if self.default.is_some() && is_generic(&generics) {
            add_bound(&mut generics, quote!(Self), quote!(::core::default::Default));
        }
        let thread_safety = require_thread_safety(input, self.kind.what, library, &mut generics);
        let (impl_generics, type_generics, where_clause) = generics.split_for_impl();

        let flags = KeyFlags { immutable: self.kind.immutable, tracked: self.tracked };
        let type_key = type_key_const(input, flags);
        let save_options = self.save_options.expand(library, name);
        let default_value = self.default.as_ref().map(|option| {
            // With the option's span, the error for a type that lacks `Default` points at the option.
            let make = quote_spanned!(option.span()=> <Self as ::core::default::Default>::default);
            quote!(const DEFAULT_VALUE: __Option<fn() -> Self> = __Option::Some(#make);)
        });
        // The fields of a packed struct cannot be borrowed, and so not swapped.
        let swap_skipped = swap_skipped_fields(&all_fields(&input.data))
            .filter(|_| !has_option(&input.attrs, "repr", &["packed"]))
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
                const SAVE_OPTIONS: #private::SaveOptions = #save_options;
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
