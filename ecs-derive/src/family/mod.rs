//! `#[derive(Family)]`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{DeriveInput, Expr, Type};

use crate::old_common::generics::{spelled, without_lifetimes};
use crate::old_common::library::Library;
use crate::old_common::mistakes::Mistakes;
use crate::old_common::options::{Options, refuse_on_members};

const PARTS: &[&str] = &["all", "any", "none", "filter", "crate"];
const OPTIONS: Options<'_> = Options { attribute: "family", known: PARTS, repeatable: PARTS.split_at(4).0 };

#[derive(Default)]
struct Family {
    library: Library,
    all: Vec<Type>,
    any: Vec<Type>,
    none: Vec<Type>,
    filters: Vec<Expr>,
}

fn parse(input: &DeriveInput, mistakes: &mut Mistakes) -> Family {
    let mut family = Family::default();
    OPTIONS.read_attributes(&input.attrs, mistakes, |entry| {
        match entry.name.to_string().as_str() {
            "all" => family.all.extend(entry.list("Health, Position")?),
            "any" => family.any.extend(entry.list("Soldier, Alien")?),
            "none" => family.none.extend(entry.list("Wreck")?),
            "filter" => family.filters.push(entry.value("|health: &Health| health.0 <= 0")?),
            _ => family.library = Library::read(entry)?,
        }
        Ok(())
    });
    refuse_on_members(&input.data, &["family"], mistakes);
    family
}

pub(crate) fn derive(input: &DeriveInput, mistakes: &mut Mistakes) -> TokenStream {
    let Family { library, all, any, none, filters } = parse(input, mistakes);
    let (private, name, generics) = (library.private(), &input.ident, without_lifetimes(&input.generics));
    let (impl_generics, arguments, bounds) = generics.split_for_impl();

    // Each part is written once for the compiler and once for the world, in the same words, so that
    // the compiler reports a mistake in it once.
    let parts = |types: &[Type]| types.iter().map(|ty| quote!(#private::Part::of::<#ty>())).collect::<Vec<_>>();
    let (all, any, none) = (parts(&all), parts(&any), parts(&none));
    let filters: Vec<_> = filters.iter().map(|filter| quote!(#private::Filter::new(#filter))).collect();
    let any_term = (!any.is_empty()).then(|| quote!(#private::Term::Any(&[#(#any.with()),*]),));

    let label = spelled(name);
    let report = quote_spanned!(name.span()=> __FINDING.report(0));
    let check = generics.params.is_empty().then(|| {
        quote! {
            const __FINDING: #private::Finding = #private::check_family(#label, &<#name as #library::Family>::TERM);
            #report;
        }
    });
    quote! {
        const _: () = {
            #[automatically_derived]
            impl #impl_generics #library::Family for #name #arguments #bounds {
                const TERM: #private::Term<'static> =
                    #private::Term::All(&[#(#all.with(),)* #any_term #(#none.without(),)* #(#filters.term(),)*]);

                fn matcher() -> #library::Matcher {
                    let __matcher = #private::with_parts(&[#(#all),*], &[#(#any),*], &[#(#none),*]);
                    #(let __matcher = #filters.add_to(__matcher);)*
                    __matcher
                }
            }

            #check
        };
    }
}
