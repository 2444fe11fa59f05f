//! Keeps generated code from raising lints in the user's crate.
//!
//! It cannot allow one of the compiler's lints on its own account, since that is an error in a crate that forbids the
//! lint. It need not either: the compiler passes over the tokens that a macro wrote. What is left is the user's own
//! tokens, where the macro repeats them. Those get the `allow`s that the user gave the original.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::{Attribute, Data, DeriveInput, Fields, FnArg, Ident, Meta, Signature, Visibility};

use super::fields::{all_fields, variant_attributes};
use super::named_type::NamedType;

/// An `#[allow]` for each `#[allow]` and `#[expect]` in `attributes`. A copy of an `expect` might go unmet.
pub(crate) fn inherited_allows<'a>(attributes: impl IntoIterator<Item = &'a Attribute>) -> TokenStream {
    let mut allows = TokenStream::new();
    for attribute in attributes {
        if let Meta::List(list) = &attribute.meta
            && (list.path.is_ident("allow") || list.path.is_ident("expect"))
        {
            let lints = &list.tokens;
            allows.extend(quote!(#[allow(#lints)]));
        }
    }
    allows
}

pub(crate) fn is_deprecated(attribute: &Attribute) -> bool {
    attribute.path().is_ident("deprecated")
}

/// The same name at the same place, marked as written by the macro.
pub(crate) fn as_generated(name: &Ident) -> Ident {
    let mut name = name.clone();
    name.set_span(name.span().resolved_at(Span::call_site()));
    name
}

/// The user's visibility, for an item that the macro writes. A lint about an item goes by its first token.
pub(crate) fn generated_visibility(visibility: &Visibility) -> TokenStream {
    let mut tokens = Vec::from_iter(visibility.to_token_stream());
    if let Some(first) = tokens.first_mut() {
        first.set_span(Span::call_site());
    }
    tokens.into_iter().collect()
}

/// Expands a derive, so that the `allow`s on its input cover its output, and it may use what is `#[deprecated]` there.
pub(crate) fn expand_quietly(mut input: DeriveInput, expand: impl FnOnce(&DeriveInput) -> TokenStream) -> TokenStream {
    let mut attributes = variant_attributes(&input.data);
    attributes.extend(&input.attrs);
    attributes.extend(all_fields(&input.data).into_iter().flat_map(|field| field.attrs));
    let allows = inherited_allows(attributes.iter().copied());

    // A derive's own tokens may name what is deprecated. Only then are they used, as errors about them are longer.
    if attributes.into_iter().any(is_deprecated) {
        mark_names_as_generated(&mut input);
    }
    let output = expand(&input);
    if allows.is_empty() { output } else { quote!(#allows const _: () = { #output };) }
}

fn mark_names_as_generated(input: &mut DeriveInput) {
    let mark_fields = |fields: &mut Fields| {
        for field in fields {
            field.ident = field.ident.as_ref().map(as_generated);
        }
    };
    input.ident = as_generated(&input.ident);
    match &mut input.data {
        Data::Struct(data) => mark_fields(&mut data.fields),
        Data::Enum(data) => {
            for variant in &mut data.variants {
                variant.ident = as_generated(&variant.ident);
                mark_fields(&mut variant.fields);
            }
        }
        Data::Union(_) => {}
    }
}

/// What the code that calls a function needs: the `allow`s on it and its parameters, and leave to call it if it is
/// deprecated. An attribute macro, unlike a derive, has no other way to do that.
pub(crate) fn allows_for_caller<'a>(attributes: impl IntoIterator<Item = &'a Attribute> + Clone) -> TokenStream {
    let mut allows = inherited_allows(attributes.clone());
    if attributes.into_iter().any(is_deprecated) {
        allows.extend(quote!(#[allow(deprecated)]));
    }
    allows
}

/// Allows those of clippy's lints that the parameters of a system would trip, though the library dictates their types.
/// Only the lints that may apply are named, so a crate is free to forbid the others.
pub(crate) fn clippy_allows(signature: &Signature) -> TokenStream {
    const CLIPPYS_MOST_PARAMS: usize = 7;
    let mut lints = Vec::new();
    if signature.inputs.len() > CLIPPYS_MOST_PARAMS {
        lints.push(quote!(too_many_arguments));
    }
    let types = || {
        signature.inputs.iter().filter_map(|input| match input {
            FnArg::Typed(param) => NamedType::of(&param.ty),
            FnArg::Receiver(_) => None,
        })
    };
    if types().any(|named| !named.is_one_of(&["Entity", "Has"])) {
        lints.push(quote!(needless_pass_by_value));
    }
    if types().any(|named| named.is_one_of(&["Query", "ParamSet"])) {
        lints.push(quote!(type_complexity));
    }
    if signature.receiver().is_some() {
        lints.extend([quote!(unused_self), quote!(trivially_copy_pass_by_ref)]);
    }
    if lints.is_empty() { quote!() } else { quote!(#[cfg_attr(clippy, allow(#(clippy::#lints),*))]) }
}

/// For the function of a system, unless it has an `#[inline]` of its own. The library compiles a system's loop once for
/// each set of CPU features, and only an inlined body is part of that. Clippy is not shown it, as it would object.
pub(crate) fn inline_attribute(attributes: &[Attribute]) -> Option<TokenStream> {
    let has_inline = attributes.iter().any(|attribute| attribute.path().is_ident("inline"));
    (!has_inline).then(|| quote!(#[cfg_attr(not(clippy), inline(always))]))
}

pub(crate) fn parse_attributes(tokens: TokenStream) -> Vec<Attribute> {
    Attribute::parse_outer.parse2(tokens).expect("the macro has written these attributes")
}
