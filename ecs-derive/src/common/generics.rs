//! Works out the generics and bounds of generated items from those that the user wrote.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{DeriveInput, GenericParam, Generics, Ident, Type, WherePredicate, parse_quote};

use super::errors::Errors;
use super::library::Library;
use super::substitute::replace_lifetimes;

/// Whether there is a parameter of any kind: a lifetime, a type or a constant.
pub(crate) fn is_generic(generics: &Generics) -> bool {
    !generics.params.is_empty()
}

/// The input's type, with its generic parameters as arguments.
pub(crate) fn self_type(input: &DeriveInput) -> Type {
    let (name, (_, type_generics, _)) = (&input.ident, input.generics.split_for_impl());
    parse_quote!(#name #type_generics)
}

/// Whether `tokens` name one of the parameters of `generics`. `Self` always counts as one: like them, it has no
/// meaning in a free `const` item.
pub(crate) fn uses_generics(tokens: impl ToTokens, generics: &Generics) -> bool {
    tokens.into_token_stream().into_iter().any(|token| match token {
        TokenTree::Group(group) => uses_generics(group.stream(), generics),
        TokenTree::Ident(name) => {
            name == "Self"
                || generics.type_params().any(|param| param.ident.unraw() == name.unraw())
                || generics.const_params().any(|param| param.ident.unraw() == name.unraw())
                || generics.lifetimes().any(|param| param.lifetime.ident == name)
        }
        _ => false,
    })
}

/// As `uses_generics`, but lifetimes do not count.
pub(crate) fn uses_type_params(tokens: impl ToTokens, generics: &Generics) -> bool {
    uses_generics(tokens, &without_lifetimes(generics))
}

/// For a type that must be `'static`. `what` starts the message, as in "a component".
pub(crate) fn check_no_lifetimes(input: &DeriveInput, what: &str, errors: &mut Errors) {
    if let Some(lifetime) = input.generics.lifetimes().next() {
        errors.add(lifetime, format!("{what} cannot borrow: own the data, or use `&'static`"));
    }
}

/// The input's generics, for an impl of a trait that needs `Send + Sync + 'static`. Only a generic type is given that
/// bound; the compiler checks any other directly.
pub(crate) fn with_send_sync_bounds(input: &DeriveInput) -> Generics {
    let mut generics = input.generics.clone();
    if is_generic(&generics) {
        add_bound(&mut generics, self_type(input), quote!(::core::marker::Send + ::core::marker::Sync + 'static));
        add_static_bounds(&mut generics);
    }
    generics
}

/// `generics` without its lifetime parameters. Bounds that named one name `'static`, and each type is `'static`.
pub(crate) fn without_lifetimes(generics: &Generics) -> Generics {
    let params = generics.params.iter().filter(|param| !matches!(param, GenericParam::Lifetime(_)));
    let mut result = generics.clone();
    result.params = params.map(|param| replace_lifetimes(param, generics, "static")).collect();
    result.where_clause = generics.where_clause.as_ref().map(|clause| replace_lifetimes(clause, generics, "static"));
    add_static_bounds(&mut result);
    result
}

/// Adds `ty: bound` to the `where` clause.
pub(crate) fn add_bound(generics: &mut Generics, ty: impl ToTokens, bound: TokenStream) {
    // Not every type that a user can write parses in that position, so it is kept as tokens.
    let mut predicate: WherePredicate = parse_quote!(Self: #bound);
    if let WherePredicate::Type(predicate) = &mut predicate {
        predicate.bounded_ty = Type::Verbatim(ty.into_token_stream());
    }
    generics.make_where_clause().predicates.push(predicate);
}

/// Adds `T: 'static` for each type parameter.
pub(crate) fn add_static_bounds(generics: &mut Generics) {
    let names: Vec<Ident> = generics.type_params().map(|param| param.ident.clone()).collect();
    for name in names {
        add_bound(generics, name, quote!('static));
    }
}

/// Adds the parameter `name: bound` to an impl, with a `where` clause that makes it equal `ty`.
///
/// An associated type of a public impl may not name a private type, but it may be `name` even if `ty` is private.
pub(crate) fn add_alias_param(
    library: &Library,
    generics: &mut Generics,
    name: &Ident,
    bound: TokenStream,
    ty: TokenStream,
) {
    let private = library.private();
    generics.params.push(parse_quote!(#name: #bound));
    add_bound(generics, ty, quote!(#private::Is<This = #name>));
}

/// A `PhantomData` that uses every type parameter, and is `Send` and `Sync` whatever they are.
pub(crate) fn phantom_data(generics: &Generics) -> TokenStream {
    let params = generics.type_params().map(|param| &param.ident);
    quote!(::core::marker::PhantomData<fn() -> (#(*const #params,)*)>)
}
