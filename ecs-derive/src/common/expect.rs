//! Writes the calls that have the compiler refuse a type which is not a parameter, a filter or query data.
//!
//! Each is `Probe::<Type>::function()`. If the type is spelled like a mistake that users of other libraries make, the
//! call carries a hint, and an error then has that hint's message. A type that is right compiles however it is spelled.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Ident, Type};

use super::library::Library;
use super::named_type::{NamedType, unwrapped};

const FILTERS: [&str; 7] = ["With", "Without", "Added", "Changed", "Disabled", "In", "Or"];

/// The parameters that have methods only if their type arguments are right.
pub(crate) const CHECKED_HANDLES: [&str; 7] =
    ["Query", "ParamSet", "EventReader", "EventWriter", "Links", "Members", "Lookup"];
const OTHER_HANDLES: [&str; 7] = ["Commands", "Deferred", "Res", "ResMut", "Local", "NonSend", "NonSendMut"];

/// The name of one of the library's `Hint`s, and the part of a type that it is about.
type Hint<'a> = (&'static str, &'a Type);

pub(crate) fn expect_param(library: &Library, ty: &Type) -> TokenStream {
    expect(library, ty, "param", hint_for_param(ty))
}

pub(crate) fn expect_filter(library: &Library, ty: &Type) -> TokenStream {
    expect(library, ty, "filter", hint_for_filter(ty))
}

pub(crate) fn expect_query_data(library: &Library, ty: &Type) -> TokenStream {
    expect(library, ty, "query_data", hint_for_data(ty))
}

fn expect(library: &Library, ty: &Type, function: &str, hint: Option<Hint<'_>>) -> TokenStream {
    let Some((hint, part)) = hint else { return probe_call(ty, function, quote!()) };
    // An error points at the hint, from its first token to its last.
    let (start, end) = ends_of(part);
    let (private, hint) = (library.private(), format_ident!("{hint}"));
    let closing = quote_spanned!(end=> >);
    let placed = quote_spanned!(start=> __Hint<#part #closing);
    let call = probe_call(ty, &format!("suspect_{function}"), quote!(::<#placed>));
    quote!({ use #private::#hint as __Hint; #call })
}

/// `Probe::<ty>::function turbofish()`. It starts and ends where `ty` does, so an error points at that.
pub(crate) fn probe_call(ty: &Type, function: &str, turbofish: TokenStream) -> TokenStream {
    let (start, end) = ends_of(ty);
    let function = Ident::new(function, end);
    let mut call = quote_spanned!(start=> __Probe::<#ty>::#function #turbofish);
    call.extend(quote_spanned!(end=> ()));
    call
}

/// The spans of the first and the last token.
fn ends_of(ty: &Type) -> (Span, Span) {
    let tokens = Vec::from_iter(ty.to_token_stream());
    let span_of = |token: Option<&TokenTree>| token.map_or_else(Span::call_site, TokenTree::span);
    (span_of(tokens.first()), span_of(tokens.last()))
}

fn hint_for_param(ty: &Type) -> Option<Hint<'_>> {
    if let Type::Tuple(tuple) = unwrapped(ty) {
        return tuple.elems.iter().find_map(hint_for_param);
    }
    if let Type::Reference(reference) = unwrapped(ty) {
        let target = NamedType::of(&reference.elem)?;
        let is_handle = target.is_one_of(&CHECKED_HANDLES) || target.is_one_of(&OTHER_HANDLES);
        return if is_handle { Some(("BorrowedParam", &reference.elem)) } else { hint_for_data(ty) };
    }
    let named = NamedType::of(ty)?;
    match (named.name.to_string().as_str(), &named.arguments[..]) {
        ("Query", [data]) => hint_for_data(data),
        ("Query", [data, filter]) => hint_for_data(data).or_else(|| hint_for_filter(filter)),
        ("ParamSet" | "Option", [inner]) => hint_for_param(inner),
        (name, _) if FILTERS.contains(&name) => Some(("FilterAsParam", ty)),
        _ => hint_for_data(ty),
    }
}

fn hint_for_data(ty: &Type) -> Option<Hint<'_>> {
    if let Type::Tuple(tuple) = unwrapped(ty) {
        return tuple.elems.iter().find_map(hint_for_data);
    }
    if let Type::Reference(reference) = unwrapped(ty) {
        return (NamedType::of(&reference.elem)?.name == "Entity").then_some(("BorrowedEntity", ty));
    }
    let named = NamedType::of(ty)?;
    match (named.name.to_string().as_str(), &named.arguments[..]) {
        ("Option", [inner]) => hint_for_data(inner),
        ("Has", [Type::Reference(_)]) => Some(("BorrowInFilter", ty)),
        (name, [_, ..]) if FILTERS.contains(&name) => Some(("FilterAsData", ty)),
        _ => None,
    }
}

fn hint_for_filter(ty: &Type) -> Option<Hint<'_>> {
    if let Type::Tuple(tuple) = unwrapped(ty) {
        return tuple.elems.iter().find_map(hint_for_filter);
    }
    let named = NamedType::of(ty).filter(|named| named.is_one_of(&FILTERS))?;
    match named.arguments[..] {
        [Type::Reference(_)] => Some(("BorrowInFilter", ty)),
        [alternatives] if named.name == "Or" => hint_for_filter(alternatives),
        _ => None,
    }
}
