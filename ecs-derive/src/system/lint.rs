//! Warns of an `EventReader` in a function that runs for each entity.
//!
//! The warning comes from a statement in the function's own body, so that an `#[allow(deprecated)]` there silences it.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Generics, Type};

use crate::common::generics::uses_type_params;
use crate::common::library::Library;
use crate::common::named_type::{NamedType, unwrapped};
use crate::common::substitute::replace_lifetimes;

const PER_ENTITY: &[&str] = &["Entity", "Mut", "Has", "EvenDisabled", "Via", "Nearest", "Each", "EachMut"];

/// The other parameters that cannot hide a reader. Most systems have only these, and are spared the statement.
const NO_READERS: &[&str] = &[
    "Query",
    "Res",
    "ResMut",
    "Commands",
    "Deferred",
    "Local",
    "Inbox",
    "EventWriter",
    "Links",
    "Members",
    "Lookup",
    "NonSend",
    "NonSendMut",
];

/// The statements for a function with parameters of these types. A behaviour's `self` makes it a loop whatever they are.
pub(crate) fn warn_of_readers(
    types: &[&Type],
    generics: &Generics,
    is_behaviour: bool,
    library: &Library,
) -> TokenStream {
    let is_named = |ty: &Type, names: &[&str]| NamedType::of(ty).is_some_and(|named| named.is_one_of(names));
    // A constant in a type cannot depend on generic parameters, so for such a type the spelling decides.
    let ask = |ty: &Type, question: TokenStream, by_spelling: bool| {
        let known = replace_lifetimes(ty, generics, "static");
        if uses_type_params(ty, generics) { quote!(#by_spelling) } else { quote!(__Probe::<#known>::#question) }
    };
    let mut per_entity = Vec::new();
    let mut suspects = Vec::new();
    for &ty in types {
        let inner = without_option(ty);
        let is_row = matches!(inner, Type::Reference(reference) if !is_named(&reference.elem, &["World"]))
            || is_named(inner, PER_ENTITY);
        if is_named(inner, NO_READERS) || is_named(inner, &["EventReader"]) {
            suspects.extend(is_named(inner, &["EventReader"]).then_some(ty));
            continue;
        }
        per_entity.push(ask(ty, quote!(IS_PER_ENTITY), is_row));
        suspects.extend((!is_row && !matches!(inner, Type::Reference(_))).then_some(ty));
    }
    if per_entity.is_empty() && !is_behaviour {
        return TokenStream::new();
    }
    let private = library.private();
    let statement = |ty: &Type| {
        let has_cursor = ask(ty, quote!(HAS_CURSOR), is_named(ty, &["EventReader"]));
        let function = quote_spanned!(ty.span()=> event_reader);
        let condition = quote!({ use #private::names::*; #has_cursor & (#is_behaviour #(| #per_entity)*) });
        quote!(#private::ReaderInLoop::<#condition>::#function();)
    };
    suspects.into_iter().map(statement).collect()
}

fn without_option(ty: &Type) -> &Type {
    match NamedType::of(ty) {
        Some(NamedType { name, arguments }) if name == "Option" && arguments.len() == 1 => unwrapped(arguments[0]),
        _ => unwrapped(ty),
    }
}
