//! `#[derive(Event)]`, which implements `Event` and registers an event that is not generic.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, Type};

use crate::common::errors::Errors;
use crate::common::generics::{check_no_lifetimes, is_generic, with_send_sync_bounds};
use crate::common::library::Library;
use crate::common::options::{OptionSpec, check_only_on_type};
use crate::common::thread_safety::require_thread_safety;
use crate::common::type_key::{KeyFlags, type_key_const};

const OPTIONS: OptionSpec<'_> = OptionSpec::new("event", &["transient", "bubbles", "crate"]);

#[derive(Default)]
struct EventOptions {
    library: Library,
    transient: bool,
    bubbles: Option<Type>,
}

pub(crate) fn derive(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    check_no_lifetimes(input, "an event", errors);
    let options = parse(input, errors);
    expand(input, &options)
}

fn parse(input: &DeriveInput, errors: &mut Errors) -> EventOptions {
    let mut options = EventOptions::default();
    OPTIONS.parse_attributes(&input.attrs, errors, |option| {
        match option.name.to_string().as_str() {
            "transient" => {
                option.flag()?;
                options.transient = true;
            }
            "bubbles" => options.bubbles = Some(option.value("ChildOf")?),
            "crate" => options.library = Library::from_option(option)?,
            _ => option.unhandled(),
        }
        Ok(())
    });
    check_only_on_type(&input.data, &["event"], errors);
    options
}

fn expand(input: &DeriveInput, options: &EventOptions) -> TokenStream {
    let EventOptions { library, transient, bubbles } = options;
    let name = &input.ident;
    let mut generics = with_send_sync_bounds(input);
    let thread_safety = require_thread_safety(input, "an event", library, &mut generics);
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let type_key = type_key_const(input, KeyFlags::default());
    let registration = (!is_generic(&generics)).then(|| quote!(#library::register_event!(@derived #name);));
    let private = library.private();
    let bubbles = bubbles.as_ref().map(|link| {
        let bubbling = quote_spanned!(link.span()=> __Bubbling::along::<#link>());
        quote!(const BUBBLES: __Option<#private::Bubbling> = { use #private::Bubbling as __Bubbling; __Option::Some(#bubbling) };)
    });
    // `cargo check` evaluates only the constants that a free one names.
    let check = (bubbles.is_some() && !is_generic(&generics)).then(|| quote!(_ = <#name as #library::Event>::BUBBLES;));
    library.scope(quote! {
        #thread_safety

        #[automatically_derived]
        impl #impl_generics #library::Event for #name #type_generics #where_clause {
            #type_key
            const TRANSIENT_EVENT: bool = #transient;
            #bubbles
        }

        #registration
        #check
    })
}
