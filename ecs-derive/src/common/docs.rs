//! An item's doc comment, as a constant for the registry.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Expr, ExprLit, Lit, Meta};

/// A `&'static str` with the lines of the comment, less the space after each `///`. `None` if there is no comment.
pub(crate) fn doc_comment(attributes: &[Attribute]) -> Option<TokenStream> {
    // Literal lines are joined here, since a macro call for each item would lengthen the user's build.
    let (mut parts, mut text, mut is_first) = (Vec::new(), String::new(), true);
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("doc")) {
        let Meta::NameValue(doc) = &attribute.meta else { continue };
        if !std::mem::take(&mut is_first) {
            text.push('\n');
        }
        match &doc.value {
            Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => {
                let line = line.value();
                text.push_str(line.strip_prefix(' ').unwrap_or(&line));
            }
            // Such as `include_str!(..)`.
            call => {
                let before = std::mem::take(&mut text);
                parts.push(quote!(#before, #call));
            }
        }
    }
    if is_first {
        return None;
    }
    Some(if parts.is_empty() { quote!(#text) } else { quote!(::core::concat!(#(#parts,)* #text)) })
}
