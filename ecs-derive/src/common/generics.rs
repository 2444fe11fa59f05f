//! Looking into and adjusting the user's fields and generics.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::visit_mut::VisitMut;
use syn::{Data, DeriveInput, Field, GenericParam, Generics, Ident, Lifetime, Member, Type, parse_quote};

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
    let mut kept = generics.clone();
    kept.params = generics.params.iter().filter(|param| !matches!(param, GenericParam::Lifetime(_))).cloned().collect();
    Relive { generics, to: "static" }.visit_generics_mut(&mut kept);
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

/// `ty`, with the lifetime named `to` in place of each lifetime that `generics` declares.
pub(crate) fn relive(ty: &Type, generics: &Generics, to: &str) -> Type {
    let mut ty = ty.clone();
    Relive { generics, to }.visit_type_mut(&mut ty);
    ty
}

struct Relive<'a> {
    generics: &'a Generics,
    to: &'a str,
}

impl VisitMut for Relive<'_> {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if self.generics.lifetimes().any(|declared| declared.lifetime == *lifetime) {
            lifetime.ident = Ident::new(self.to, lifetime.ident.span());
        }
    }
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
