//! A system as the expansion sees it, and the fragments of code that several parts of the expansion share.
//!
//! The types here are repeated outside the function, where its lifetimes are not declared. So each of those lifetimes
//! has been replaced by `'static`.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::spanned::Spanned;
use syn::{Generics, Ident, Pat, PatIdent, PatType, Type};

use super::function::{Function, typed_params};
use super::parse::{AttributeKind, SystemOptions};
use crate::common::expect::{expect_param, probe_call};
use crate::common::generics::{is_generic, without_lifetimes};
use crate::common::substitute::replace_lifetimes;
use crate::common::text::to_text;

pub(super) struct Param {
    /// The name for messages. For a pattern such as `(a, b)` or `_`, it is the pattern and the type.
    pub(super) name: String,
    pub(super) ty: Type,
    /// Where an error about the parameter points.
    pub(super) span: Span,
}

impl Param {
    fn new(param: &PatType, shown_name: Option<&Ident>, generics: &Generics) -> Self {
        let (name, span) = match (shown_name, &*param.pat) {
            (Some(name), _) | (None, Pat::Ident(PatIdent { ident: name, .. })) => (to_text(name), name.span()),
            (None, pattern) => (format!("{}: {}", to_text(pattern), to_text(&param.ty)), pattern.span()),
        };
        Self { name, ty: replace_lifetimes(&*param.ty, generics, "static"), span }
    }
}

pub(super) struct System<'a> {
    pub(super) function: &'a Function,
    pub(super) options: &'a SystemOptions,
    /// The name for messages.
    pub(super) name: String,
    /// All of the function's parameters, including an observer's event.
    pub(super) params: Vec<Param>,
    /// The function's type and constant parameters, which the system's type has too.
    pub(super) generics: Generics,
}

impl<'a> System<'a> {
    pub(super) fn new(function: &'a Function, options: &'a SystemOptions) -> Self {
        let signature = &function.signature;
        Self {
            function,
            options,
            name: options.display_name.clone().unwrap_or_else(|| to_text(&signature.ident)),
            params: typed_params(signature)
                .enumerate()
                .map(|(index, param)| Param::new(param, function.shown_names.get(index), &signature.generics))
                .collect(),
            generics: without_lifetimes(&signature.generics),
        }
    }

    /// The name of the system's type. By default it is the function's, as types and functions have separate namespaces.
    pub(super) fn type_name(&self) -> &Ident {
        self.options.type_name.as_ref().unwrap_or(&self.function.signature.ident)
    }

    pub(super) fn is_generic(&self) -> bool {
        is_generic(&self.generics)
    }

    /// An observer's first parameter.
    pub(super) fn event(&self) -> Option<&Param> {
        if self.options.kind == AttributeKind::Observer { self.params.first() } else { None }
    }

    /// Two arguments: a slice of the parameters' names, and a tuple of values that stand for their types.
    pub(super) fn declared_params(&self) -> TokenStream {
        let names = self.params.iter().map(|param| &param.name);
        let values = self.params.iter().enumerate().map(|(index, Param { ty, .. })| {
            if index == 0 && self.event().is_some() {
                return probe_call(ty, "event_param", quote!());
            }
            // An injected component is fetched even while it is disabled. The behaviour itself must be enabled.
            let injected = (index > 0 && self.options.is_behaviour_method).then(|| quote!(.injected()));
            let value = expect_param(&self.options.library, ty);
            quote!(#value #injected)
        });
        quote!(&[#(#names),*], (#(#values,)*))
    }

    /// Whether it is ordered `after` or `before` anything.
    pub(super) fn has_edges(&self) -> bool {
        !self.options.after.is_empty() || !self.options.before.is_empty()
    }

    /// Whether it gets the static `__NODE`, in which the compiler can follow its edges. The instances of a generic
    /// system would share a static, so they have none.
    pub(super) fn has_node(&self) -> bool {
        self.has_edges() && !self.is_generic()
    }

    /// An array of two slices: the `after` edges and the `before` edges.
    pub(super) fn edges(&self) -> TokenStream {
        let SystemOptions { library, after, before, .. } = self.options;
        let private = library.private();
        quote!([&[#(#private::Edge::to::<#after>()),*], &[#(#private::Edge::to::<#before>()),*]])
    }

    /// The `rate` as an `f64`.
    pub(super) fn rate(&self) -> Option<TokenStream> {
        self.options.rate.as_ref().map(|rate| quote!((#rate) as f64))
    }
}
