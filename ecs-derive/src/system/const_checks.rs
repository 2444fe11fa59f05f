//! Writes the checks on a system that need its types, as statements for a `const` item that `cargo check` evaluates.
//!
//! The rules themselves are in the library. Its `check()` returns a finding, which holds a message and the number of
//! the place that it concerns. The macro calls `report(number)` once for each place, with the span of the user's tokens
//! for that place, and the call with the matching number panics. So the numbers here must agree with the library's.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

use super::model::System;
use super::parse::SystemOptions;
use crate::common::text::to_text;

/// `signature` is an expression for the library's `Signature` of the function. The result is empty for a generic
/// system, since a free `const` item cannot name its type parameters.
pub(super) fn expand(system: &System<'_>, signature: TokenStream) -> TokenStream {
    if system.is_generic() {
        return TokenStream::new();
    }
    let signature = with_options(system, signature);
    let signature = check_and_report(quote!(#signature.check()), &signature_places(system));
    let order = check_and_report(quote!(__NODE.check()), &order_places(system.options));
    let link_field = link_field_check(system);
    quote!(#signature #order #link_field)
}

/// Adds to the signature the options that the descriptor does not have.
fn with_options(system: &System<'_>, signature: TokenStream) -> TokenStream {
    let private = system.options.library.private();
    let mut fields = Vec::new();
    if system.options.is_behaviour_method {
        fields.push(quote!(behaviour: true));
    }
    if let Some(rate) = system.rate() {
        fields.push(quote!(rate: ::core::option::Option::Some(#rate)));
    }
    if fields.is_empty() { signature } else { quote!(#private::Signature { #(#fields,)* ..#signature }) }
}

/// The places of a signature: each parameter, then the `filter` or else `parallel`, then the `rate`, then the
/// link of `down` or `up`.
fn signature_places(system: &System<'_>) -> Vec<Option<Span>> {
    let SystemOptions { filter, parallel, rate, .. } = system.options;
    let mut places: Vec<_> = system.params.iter().map(|param| Some(param.span)).collect();
    places.push(match filter {
        Some(filter) => Some(filter.span()),
        None => parallel.as_ref().map(|parallel| parallel.span()),
    });
    places.push(rate.as_ref().map(Spanned::span));
    places.push(system.options.order_link().map(Spanned::span));
    places
}

/// The places of a node: the `after` list, then the `before` list.
fn order_places(options: &SystemOptions) -> [Option<Span>; 2] {
    [options.after.first().map(Spanned::span), options.before.first().map(Spanned::span)]
}

/// Writes `finding.report(0).report(1)..`. A place's number is its index in `places`, and it is `None` if the
/// user wrote nothing there. With no place to report at, nothing is checked.
pub(crate) fn check_and_report(mut finding: TokenStream, places: &[Option<Span>]) -> Option<TokenStream> {
    if places.iter().all(Option::is_none) {
        return None;
    }
    for (number, place) in places.iter().enumerate() {
        if let Some(span) = *place {
            // The parentheses make the call start as well as end with this span, so the error covers just the place.
            finding = quote_spanned!(span=> (#finding).report(#number));
        }
    }
    Some(quote!(#finding;))
}

/// Checks that an observer's `field` names a link field of the component in its event.
fn link_field_check(system: &System<'_>) -> Option<TokenStream> {
    let event = &system.event()?.ty;
    let field = system.options.field.as_ref()?;
    let private = system.options.library.private();
    let field_name = to_text(field);
    let hint = "`field` names an `#[entity_link]` field of the component in `OnLink`";
    let message = format!("`{}` has no link field `{field_name}`: {hint}", to_text(event));
    let is_missing = quote!(!#private::has_link(<#event as #private::EventParam>::LINKS, #field_name));
    let call = quote_spanned!(field.span()=> __refuse_if(#is_missing, #message));
    // The import makes the function a single name, which can take the span of the option.
    Some(quote!(use #private::refuse_if as __refuse_if; #call;))
}
