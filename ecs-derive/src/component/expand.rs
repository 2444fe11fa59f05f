//! Writes a component's impls, and registers a component that is not generic.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Type;

use super::declaration;
use super::parse::Component;
use crate::common::checked::component_set;
use crate::common::generics::{add_alias_param, is_generic};
use crate::common::type_key::{KeyFlags, definition_hash, id_cell_method, type_key_const};
use crate::common::type_lists::set_union;
use crate::links::Uniqueness;

pub(super) fn expand(component: &Component<'_>) -> TokenStream {
    let Component { input, library, generics, links, .. } = component;
    let name = &input.ident;
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();

    let hash = definition_hash(name);
    let identified_impl = identified_impl(component);
    let rules_impl = has_rules(component).then(|| rules_impl(component));
    let declaration = declaration::expand(component);
    let id_cell = id_cell_method(input, quote!(__ComponentInfo));
    let marker_traits = marker_traits(component);
    let link_fields_impl = links.link_fields_impl(library, generics);
    let uniqueness = if component.unique.is_some() { Uniqueness::Unique } else { Uniqueness::NotUnique };
    let link_checks = links.const_checks(library, uniqueness);
    let registration = (!is_generic(generics)).then(|| registration(component));

    library.scope(quote! {
        const __HASH: u64 = #hash;

        #identified_impl
        #rules_impl

        #[automatically_derived]
        impl #impl_generics #library::Component for #name #type_generics #where_clause {
            fn declaration() -> __Declaration {
                #declaration
            }

            #id_cell
        }

        impl #impl_generics #library::Bundle for #name #type_generics #where_clause {
            type Parts = __Single;
        }

        #(impl #impl_generics #library::#marker_traits for #name #type_generics #where_clause {})*
        #link_fields_impl
        #link_checks
        #registration
    })
}

/// The impl by which the compiler tells components apart: `Hash` in trait resolution, and `TYPE_KEY` in constants.
fn identified_impl(component: &Component<'_>) -> TokenStream {
    let Component { input, library, generics, .. } = component;
    let name = &input.ident;
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let rules = if has_rules(component) { quote!(Self) } else { quote!(__NoRules) };
    // The instances of a generic type share one hash. `Generic` says that equal hashes do not prove equal types.
    let exactness = if is_generic(generics) { quote!(#library::__private::Generic) } else { quote!(__Exact) };
    let flags = KeyFlags { immutable: component.is_immutable(), tracked: component.tracked.is_some() };
    let type_key = type_key_const(input, quote!(__HASH), flags);
    quote! {
        impl #impl_generics __Identified for #name #type_generics #where_clause {
            type Rules = #rules;
            type Hash = __Hashed<
                { __HASH as _ }, { (__HASH >> 8) as _ }, { (__HASH >> 16) as _ }, { (__HASH >> 24) as _ }, #exactness
            >;
            #type_key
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

/// The names of the library's empty traits that the component implements.
fn marker_traits(component: &Component<'_>) -> Vec<TokenStream> {
    let mut traits = Vec::new();
    if !component.is_immutable() {
        traits.push(quote!(Mutable));
    }
    if component.tracked.is_some() {
        traits.push(quote!(Tracked));
    }
    if component.is_indexed() {
        traits.push(quote!(Indexed));
    }
    traits
}

/// What `register_component!` expands to. Writing it out saves the compiler a macro call and an import.
fn registration(component: &Component<'_>) -> TokenStream {
    let library = &component.library;
    let name = &component.input.ident;
    quote! {
        #library::__private::inventory::submit! {{
            __Registration::new::<#name>(
                __Probe::<#name>::CLONE,
                __Probe::<#name>::IS_DEBUG,
                __Probe::<#name>::DEFAULT,
                __Probe::<#name>::ENCODE,
                __Probe::<#name>::DECODE,
            )
        }}
    }
}
