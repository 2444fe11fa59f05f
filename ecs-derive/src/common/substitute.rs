//! Replaces lifetimes or `Self` in the user's syntax, so that it can be repeated where those are not in scope.
//!
//! This works on tokens, because syn's visitors are slow to build. Tokens that are not replaced keep their spans.

use proc_macro2::{Group, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::Parse;
use syn::{Generics, Ident, Type};

/// `syntax`, with the lifetime `new_name` (given without its `'`) in place of each that `generics` declares.
pub(crate) fn replace_lifetimes<T: Parse + ToTokens + Clone>(syntax: &T, generics: &Generics, new_name: &str) -> T {
    if generics.lifetimes().next().is_none() {
        return syntax.clone();
    }
    substitute(syntax, &|previous, name, _next| {
        let is_declared = is_punct(previous, '\'') && generics.lifetimes().any(|param| param.lifetime.ident == *name);
        is_declared.then(|| Ident::new(new_name, name.span()).into_token_stream())
    })
}

/// `syntax`, with `self_type` in place of `Self`.
pub(crate) fn replace_self<T: Parse + ToTokens + Clone>(syntax: &T, self_type: &Type) -> T {
    substitute(syntax, &|_previous, name, next| {
        if name != "Self" {
            return None;
        }
        // Not every type can start a path, so `Self::Item` becomes `<Type>::Item`.
        let starts_path = matches!(next, Some(TokenTree::Punct(colon)) if colon.as_char() == ':' && colon.spacing() == Spacing::Joint);
        if starts_path { Some(quote!(<#self_type>)) } else { Some(quote!(#self_type)) }
    })
}

/// Takes the previous token, an identifier and the next token. Returns the identifier's replacement, if it has one.
type Replace<'a> = &'a dyn Fn(Option<&TokenTree>, &Ident, Option<&TokenTree>) -> Option<TokenStream>;

/// Returns `syntax` unchanged if the result of the replacement does not parse.
fn substitute<T: Parse + ToTokens + Clone>(syntax: &T, replace: Replace<'_>) -> T {
    syn::parse2(replace_idents(syntax.to_token_stream(), replace)).unwrap_or_else(|_| syntax.clone())
}

fn replace_idents(tokens: TokenStream, replace: Replace<'_>) -> TokenStream {
    let tokens = Vec::from_iter(tokens);
    let mut output = TokenStream::new();
    for (index, token) in tokens.iter().enumerate() {
        let replacement = match token {
            TokenTree::Ident(name) => replace(tokens[..index].last(), name, tokens.get(index + 1)),
            TokenTree::Group(group) => {
                let mut replaced = Group::new(group.delimiter(), replace_idents(group.stream(), replace));
                replaced.set_span(group.span());
                Some(replaced.into_token_stream())
            }
            _ => None,
        };
        output.extend(replacement.unwrap_or_else(|| token.to_token_stream()));
    }
    output
}

fn is_punct(token: Option<&TokenTree>, wanted: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == wanted)
}
