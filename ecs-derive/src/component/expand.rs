//! Writes a component's impls, and registers a component that is not generic.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::Type;
use syn::spanned::Spanned;

use super::declaration;
use super::parse::Component;
use crate::common::checked::component_set;
use crate::common::generics::{add_alias_param, is_generic};
use crate::common::thread_safety::require_thread_safety;
use crate::common::type_key::{KeyFlags, type_key};
use crate::common::type_lists::set_union;
use crate::links::Uniqueness;

pub(super) fn expand(component: &Component<'_>) -> TokenStream {
    let Component { input, library, generics, links, .. } = component;
    let name = &input.ident;
    let mut safe_generics = generics.clone();
    let thread_safety = require_thread_safety(input, "a component", library, &mut safe_generics);
    let (impl_generics, type_generics, where_clause) = safe_generics.split_for_impl();

    let flags = KeyFlags { immutable: component.is_immutable(), tracked: component.tracked.is_some() };
    let key = type_key(input, flags);
    let identified_impl = identified_impl(component);
    let rules_impl = has_rules(component).then(|| rules_impl(component));
    let declaration = declaration::expand(component);
    let marker_traits = marker_traits(component);
    let link_fields_impl = links.link_fields_impl(library, generics);
    let single_link_impls = links.single_link_impls(library, &safe_generics);
    let implementations = component.implements.iter().map(|bounds| implementation(component, bounds));
    let uniqueness = if component.unique.is_some() { Uniqueness::Unique } else { Uniqueness::NotUnique };
    let link_checks = links.const_checks(library, uniqueness);
    let registration = (!is_generic(generics)).then(|| registration(component));

    library.scope_with(
        quote!(component_names),
        quote! {
            const __KEY: __Key = #key;

            #thread_safety
            #identified_impl
            #rules_impl

            impl #impl_generics #library::Component for #name #type_generics #where_clause {
                #declaration
            }

            impl #impl_generics __Bundle for #name #type_generics #where_clause {
                type Parts = __Single;
            }

            #(impl #impl_generics #marker_traits for #name #type_generics #where_clause {})*
            #link_fields_impl
            #single_link_impls
            #(#implementations)*
            #link_checks
            #registration
        },
    )
}

/// The impl by which the compiler tells components apart: `Hash` in trait resolution, and `TYPE_KEY` in constants.
fn identified_impl(component: &Component<'_>) -> TokenStream {
    let Component { input, library, generics, .. } = component;
    let name = &input.ident;
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let private = library.private();
    let rules = if has_rules(component) { quote!(Self) } else { quote!(__NoRules) };
    // The instances of a generic type share one hash. `Generic` says that equal hashes do not prove equal types.
    let end = is_generic(generics).then(|| quote!(#private::Generic));
    quote! {
        impl #impl_generics __Identified for #name #type_generics #where_clause {
            type Rules = #rules;
            type Hash = __Hashed<{ __KEY.bytes.0 }, { __KEY.bytes.1 }, { __KEY.bytes.2 }, { __KEY.bytes.3 }, #end>;
            const TYPE_KEY: __Key = __KEY;
        }
    }
}

fn has_rules(component: &Component<'_>) -> bool {
    !component.required.is_empty() || !component.excluded.is_empty()
}

/// The rules as three sets of components: those required without a default, those with one, and those excluded.
fn rules_impl(component: &Component<'_>) -> TokenStream {
    let Component { input, library, required, excluded, .. } = component;
    let private = library.private();

    let mut without_default = Vec::new();
    let mut with_default = Vec::new();
    for requirement in required {
        if requirement.default.is_some() {
            with_default.push(&requirement.ty);
        } else {
            without_default.push(&requirement.ty);
        }
    }
    let excluded: Vec<&Type> = excluded.iter().collect();

    let mut generics = component.generics.clone();
    let mut associated_types = Vec::new();
    for (set_name, types) in [("Strict", without_default), ("Defaults", with_default), ("Excludes", excluded)] {
        let associated_type = format_ident!("{set_name}");
        if types.is_empty() {
            associated_types.push(quote!(type #associated_type = #private::Empty;));
            continue;
        }
        let sets: Vec<_> = types.iter().map(|ty| component_set(library, ty, &input.generics)).collect();
        let alias = format_ident!("__{set_name}");
        add_alias_param(library, &mut generics, &alias, quote!(#private::Set), set_union(library, &sets));
        associated_types.push(quote!(type #associated_type = #alias;));
    }

    let name = &input.ident;
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    let (_, type_generics, _) = input.generics.split_for_impl();
    quote! {
        #[automatically_derived]
        impl #impl_generics #private::Rules for #name #type_generics #where_clause {
            #(#associated_types)*
        }
    }
}

/// The library's empty traits that the component implements.
fn marker_traits(component: &Component<'_>) -> Vec<TokenStream> {
    let library = &component.library;
    let mut traits = Vec::new();
    if !component.is_immutable() {
        traits.push(quote!(__Mutable));
    }
    if component.tracked.is_some() {
        traits.push(quote!(#library::Tracked));
    }
    if component.is_indexed() {
        traits.push(quote!(#library::Indexed));
    }
    traits
}

/// Enters the component in the registry, with those of the optional traits that it has.
fn registration(component: &Component<'_>) -> TokenStream {
    let private = component.library.private();
    let name = &component.input.ident;
    let probe = quote!(__Probe::<#name>);
    let registration = if cfg!(feature = "serde") {
        quote!(#private::register_with_serde::<#name>(#probe::CLONE, #probe::DEFAULT, #probe::ENCODE, #probe::DECODE))
    } else {
        quote!(__register::<#name>(#probe::CLONE, #probe::DEFAULT))
    };
    quote!(#private::inventory::submit! {{ #registration }})
}

/// Lets `Each<dyn bounds>` find the component.
fn implementation(component: &Component<'_>, bounds: &TokenStream) -> TokenStream {
    let (private, name) = (component.library.private(), &component.input.ident);
    // With the trait's span, the one error for a component that lacks the trait points at the option.
    let coercion = quote_spanned!(bounds.span()=> __Coercion);
    quote! {
        const _: () = {
            struct __Coercion;

            impl<__C: #bounds + 'static> #private::Coerce<__C, dyn #bounds> for __Coercion {
                #[inline(always)]
                fn shared(__value: &__C) -> &(dyn #bounds + 'static) { __value }

                #[inline(always)]
                fn mutable(__value: &mut __C) -> &mut (dyn #bounds + 'static) { __value }
            }

            #private::inventory::submit! { #private::Implementation::of::<#name, dyn #bounds, #coercion>() }
        };
    }
}
