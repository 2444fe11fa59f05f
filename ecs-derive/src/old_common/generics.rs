//! Looking into and adjusting the user's fields and generics.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::Parse;
use syn::{Data, DeriveInput, Field, GenericParam, Generics, Ident, Member, Type, parse_quote};

use super::mistakes::Mistakes;

pub(crate) struct FieldOf<'a> {
    pub(crate) variant: Option<&'a Ident>,
    pub(crate) member: Member,
    pub(crate) field: &'a Field,
}

/// The fields of a struct, or of every variant of an enum.
pub(crate) fn fields_of(data: &Data) -> Vec<FieldOf<'_>> {
    let groups = match data {
        Data::Struct(data) => vec![(None, &data.fields)],
        Data::Enum(data) => data.variants.iter().map(|variant| (Some(&variant.ident), &variant.fields)).collect(),
        Data::Union(_) => Vec::new(),
    };
    let each = groups.into_iter().flat_map(|(variant, fields)| {
        fields.members().zip(fields).map(move |(member, field)| FieldOf { variant, member, field })
    });
    each.collect()
}

/// The generics of a type that must be `Send + Sync + 'static`, with that bound on generic ones.
pub(crate) fn storable(input: &DeriveInput, what: &str, mistakes: &mut Mistakes) -> Generics {
    let mut generics = input.generics.clone();
    if let Some(lifetime) = generics.lifetimes().next() {
        mistakes.add(lifetime, format!("{what} cannot borrow: own the data, or use `&'static`"));
    }
    if !generics.params.is_empty() {
        let (name, arguments) = (&input.ident, input.generics.split_for_impl().1);
        let bounds = generics.make_where_clause();
        bounds.predicates.push(parse_quote!(#name #arguments: ::core::marker::Send + ::core::marker::Sync + 'static));
        for param in input.generics.type_params().map(|param| &param.ident) {
            bounds.predicates.push(parse_quote!(#param: 'static));
        }
    }
    generics
}

/// The type and constant parameters alone, each type `'static`.
pub(crate) fn without_lifetimes(generics: &Generics) -> Generics {
    let params = generics.params.iter().filter(|param| !matches!(param, GenericParam::Lifetime(_)));
    let mut kept = generics.clone();
    kept.params = params.map(|param| relive(param, generics, "static")).collect();
    kept.where_clause = generics.where_clause.as_ref().map(|bounds| relive(bounds, generics, "static"));
    for param in generics.type_params().map(|param| &param.ident) {
        kept.make_where_clause().predicates.push(parse_quote!(#param: 'static));
    }
    kept
}

/// A zero-sized type that uses every type parameter.
pub(crate) fn phantom(generics: &Generics) -> TokenStream {
    let params = generics.type_params().map(|param| &param.ident);
    quote!(::core::marker::PhantomData<fn() -> (#(*const #params,)*)>)
}

/// `syntax`, with the lifetime named `to` in place of each that `generics` declares.
pub(crate) fn relive<T: Parse + ToTokens + Clone>(syntax: &T, generics: &Generics, to: &str) -> T {
    if generics.lifetimes().next().is_none() {
        return syntax.clone();
    }
    rewrite(syntax, &|before, name, _| {
        let is_declared = is_punct(before, '\'') && generics.lifetimes().any(|param| param.lifetime.ident == *name);
        is_declared.then(|| Ident::new(to, name.span()).into_token_stream())
    })
}

/// `syntax`, with `Self` spelled out as `owner`, so that it can be repeated outside its `impl`.
pub(crate) fn name_self<T: Parse + ToTokens + Clone>(syntax: &T, owner: &Type) -> T {
    rewrite(syntax, &|_, name, after| {
        (name == "Self").then(|| if is_punct(after, ':') { quote!(<#owner>) } else { quote!(#owner) })
    })
}

/// Gives the tokens that replace a name, if any do. It is also shown the tokens before and after the name.
type Replace<'a> = &'a dyn Fn(Option<&TokenTree>, &Ident, Option<&TokenTree>) -> Option<TokenStream>;

/// Works on tokens, because syn's visitors are slow to build.
fn rewrite<T: Parse + ToTokens + Clone>(syntax: &T, replace: Replace<'_>) -> T {
    syn::parse2(replace_names(syntax.to_token_stream(), replace)).unwrap_or_else(|_| syntax.clone())
}

fn replace_names(tokens: TokenStream, replace: Replace<'_>) -> TokenStream {
    let (tokens, mut output) = (Vec::from_iter(tokens), TokenStream::new());
    for (index, token) in tokens.iter().enumerate() {
        let replacement = match token {
            TokenTree::Ident(name) => replace(tokens[..index].last(), name, tokens.get(index + 1)),
            TokenTree::Group(group) => {
                let mut replaced = Group::new(group.delimiter(), replace_names(group.stream(), replace));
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

/// Whether `tokens` name one of the parameters of `generics`, or `Self`.
pub(crate) fn mentions(tokens: impl ToTokens, generics: &Generics) -> bool {
    tokens.into_token_stream().into_iter().any(|token| match token {
        TokenTree::Group(group) => mentions(group.stream(), generics),
        TokenTree::Ident(name) => {
            name == "Self"
                || generics.type_params().any(|param| param.ident == name)
                || generics.const_params().any(|param| param.ident == name)
                || generics.lifetimes().any(|param| param.lifetime.ident == name)
        }
        _ => false,
    })
}

/// Tokens as a person would type them: `Vec<u8>`, not `Vec < u8 >`.
pub(crate) fn spelled(tokens: impl ToTokens) -> String {
    let text = tokens.into_token_stream().to_string();
    // Most are one word, and macros are built without optimisation.
    if !text.bytes().any(|byte| matches!(byte, b' ' | b'\n' | b'#')) {
        return text;
    }
    let spaced = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let tight =
        [(" <", "<"), ("< ", "<"), (" >", ">"), (" ,", ","), (" ;", ";"), (" ::", "::"), (":: ", "::"), ("& ", "&")];
    tight.into_iter().fold(spaced, |text, (loose, tight)| text.replace(loose, tight)).replace("r#", "")
}
