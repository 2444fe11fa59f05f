//! Names a user's type in a way that compiles even if the type lacks the trait that it should have.
//!
//! The library's `Probe<T>` has a `bool` constant for each such trait. `Checked<T, OK>` pairs a type with that answer,
//! and gives the real associated type if `OK` is true and a placeholder if not. The missing trait is reported once,
//! by other generated code. Without this, each place that names the type would report it again.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Generics, Type};

use super::generics::uses_generics;
use super::library::Library;

/// A trait that a user's type should implement.
#[derive(Clone, Copy)]
pub(crate) enum ExpectedTrait {
    Component,
    Bundle,
    QueryData,
    SystemParam,
    EntityLinks,
}

/// `Checked<ty, OK>`, where `OK` says whether `ty` implements the trait.
pub(crate) fn checked_type(library: &Library, ty: &Type, expected: ExpectedTrait, generics: &Generics) -> TokenStream {
    let private = library.private();
    // A constant in a type cannot depend on generic parameters, so such a type is assumed to have the trait.
    if uses_generics(ty, generics) {
        return quote!(#private::Checked<#ty, true>);
    }
    let constant = match expected {
        ExpectedTrait::Component => format_ident!("IS_COMPONENT"),
        ExpectedTrait::Bundle => format_ident!("IS_BUNDLE"),
        ExpectedTrait::QueryData => format_ident!("IS_QUERY_DATA"),
        ExpectedTrait::SystemParam => format_ident!("IS_PARAM"),
        ExpectedTrait::EntityLinks => format_ident!("IS_LINKS"),
    };
    quote!(#private::Checked<#ty, { __Probe::<#ty>::#constant }>)
}

/// The set that holds just the component `ty`, or a placeholder.
pub(crate) fn component_set(library: &Library, ty: &Type, generics: &Generics) -> TokenStream {
    let private = library.private();
    let checked = checked_type(library, ty, ExpectedTrait::Component, generics);
    quote!(<#checked as #private::AsComponent>::Type)
}

/// The set of the components in the bundle `ty`, or a placeholder.
pub(crate) fn bundle_set(library: &Library, ty: &Type, generics: &Generics) -> TokenStream {
    let private = library.private();
    let checked = checked_type(library, ty, ExpectedTrait::Bundle, generics);
    quote!(<#checked as #private::AsBundle>::Type)
}

/// The `Fetch` of the query data `ty`, or a placeholder.
pub(crate) fn query_fetch(library: &Library, ty: &Type, generics: &Generics) -> TokenStream {
    let private = library.private();
    let checked = checked_type(library, ty, ExpectedTrait::QueryData, generics);
    quote!(<#checked as #private::AsQueryData>::Type)
}

/// The path to the `EntityLinks` items of `ty`. If `ty` lacks that trait, they act as if it held no links.
pub(crate) fn link_access(library: &Library, ty: &Type, generics: &Generics) -> TokenStream {
    let private = library.private();
    let checked = checked_type(library, ty, ExpectedTrait::EntityLinks, generics);
    quote!(<#checked as #private::LinkAccess<#ty>>)
}
