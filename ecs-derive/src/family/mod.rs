//! `#[derive(Family)]`, for a type that names the entities which match its `all`, `any`, `none` and `filter` options.
//!
//! The conditions are written twice: as the constant `TERM`, for the checks that the compiler evaluates, and as
//! `matcher()`, for the world. Both use the same tokens for each condition, so an error in one is reported once.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{DeriveInput, Expr, Ident, Type};

use crate::common::docs::doc_comment;
use crate::common::errors::Errors;
use crate::common::generics::{add_bound, add_static_bounds, check_no_lifetimes, is_generic};
use crate::common::library::Library;
use crate::common::options::{OptionSpec, check_only_on_type};
use crate::common::text::to_text;

const OPTIONS: OptionSpec<'_> = OptionSpec {
    repeatable: &["all", "any", "none", "filter"],
    ..OptionSpec::new("family", &["all", "any", "none", "filter", "crate"])
};

#[derive(Default)]
struct FamilyOptions {
    library: Library,
    all: Vec<Type>,
    any: Vec<Type>,
    none: Vec<Type>,
    filters: Vec<Expr>,
}

pub(crate) fn derive(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    check_no_lifetimes(input, "a family", errors);
    let options = parse(input, errors);
    expand(input, &options)
}

fn parse(input: &DeriveInput, errors: &mut Errors) -> FamilyOptions {
    let mut options = FamilyOptions::default();
    OPTIONS.parse_attributes(&input.attrs, errors, |option| {
        match option.name.to_string().as_str() {
            "all" => options.all.extend(option.list("Health, Position")?),
            "any" => options.any.extend(option.list("Soldier, Alien")?),
            "none" => options.none.extend(option.list("Wreck")?),
            "filter" => options.filters.push(option.value("|health: &Health| health.0 <= 0")?),
            "crate" => options.library = Library::from_option(option)?,
            _ => option.unhandled(),
        }
        Ok(())
    });
    check_only_on_type(&input.data, &["family"], errors);
    options
}

fn expand(input: &DeriveInput, options: &FamilyOptions) -> TokenStream {
    let library = &options.library;
    let private = library.private();
    let name = &input.ident;
    let mut generics = input.generics.clone();
    if is_generic(&generics) {
        add_bound(&mut generics, quote!(Self), quote!('static));
    }
    add_static_bounds(&mut generics);
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();

    let parts = |types: &[Type]| types.iter().map(|ty| quote!(#private::Part::of::<#ty>())).collect::<Vec<_>>();
    let all = parts(&options.all);
    let any = parts(&options.any);
    let none = parts(&options.none);
    let filters: Vec<_> = options.filters.iter().map(|filter| quote!(#private::Filter::new(#filter))).collect();
    let any_term = (!any.is_empty()).then(|| quote!(#private::Term::Any(&[#(#any.with()),*]),));
    let display_name = to_text(name);
    let const_check = (!is_generic(&generics)).then(|| const_check(library, name));
    let doc = doc_comment(&input.attrs);
    let registration = (doc.is_some() && !is_generic(&generics))
        .then(|| quote!(#private::inventory::submit! { #private::DocumentedFamily::of::<#name>() }));
    let doc = doc.map(|doc| quote!(const DOC_COMMENT: &'static str = #doc;));
    quote! {
        const _: () = {
            #[automatically_derived]
            impl #impl_generics #library::Family for #name #type_generics #where_clause {
                const NAME_AND_MODULE: [&'static str; 2] = [#display_name, ::core::module_path!()];
                #doc
                const TERM: #private::Term<'static> =
                    #private::Term::All(&[#(#all.with(),)* #any_term #(#none.without(),)* #(#filters.term(),)*]);

                fn matcher() -> #library::Matcher {
                    let __matcher = #private::with_parts(&[#(#all),*], &[#(#any),*], &[#(#none),*]);
                    #(let __matcher = #filters.add_to(__matcher);)*
                    __matcher
                }
            }

            #const_check
            #registration
        };
    }
}

/// Has the compiler check the family's `TERM`, and report what it finds at the family's name.
fn const_check(library: &Library, name: &Ident) -> TokenStream {
    let private = library.private();
    let display_name = to_text(name);
    let report = quote_spanned!(name.span()=> __FINDING.report(0));
    quote! {
        const __FINDING: #private::Finding = #private::check_family(#display_name, &<#name as #library::Family>::TERM);
        #report;
    }
}
