//! Writes a system: the function as it was, a type that names it, its description, and its checks.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{FnArg, Generics, Ident, Pat, ReturnType, Type, Visibility};

use super::function::Function;
use super::parse::{Kind, SystemOptions};
use crate::common::generics::{phantom, relive, spelled, without_lifetimes};
use crate::common::identity::hash;
use crate::common::library::Library;

struct Param {
    name: String,
    ty: Type,
    span: Span,
}

struct System<'a> {
    function: &'a Function,
    options: &'a SystemOptions,
    params: Vec<Param>,
    generics: Generics,
    /// The function's name, for messages.
    name: String,
}

/// With `is_sound` false a mistake has been reported, and only what other code names is written.
pub(super) fn expand(function: &Function, options: &SystemOptions, is_sound: bool) -> TokenStream {
    // The body must be compiled as part of each CPU path's loop.
    let inline = (!function.has_inline).then(|| quote!(#[inline(always)]));

    let system = System::new(function, options);
    let (library, tokens, name) = (&options.library, &function.tokens, &system.name);
    let (visibility, type_name) = (&function.visibility, system.type_name());
    let (impl_generics, arguments, bounds) = system.generics.split_for_impl();
    let phantom = system.is_generic().then(|| phantom(&system.generics)).into_iter();
    // No value of the type is ever made. This is for those who ask that every public type has `Debug`.
    let debug = matches!(visibility, Visibility::Public(_)).then(|| quote!(#[derive(Debug)]));
    let doc = format!("The {} `{}`, as a type.", options.kind.name(), system.name);
    let role = system.role();

    let node = system.node();
    let node_ref = node.is_some().then(|| {
        let private = library.private();
        quote!(const NODE: __Option<#private::NodeRef> = __Option::Some(#private::NodeRef::new(&__NODE));)
    });
    let description = is_sound.then(|| system.description());
    let (checks, discovery) = (is_sound.then(|| system.checks()), system.discovery());
    let impls = library.scope(quote! {
        #node

        impl #impl_generics __Ordered for #type_name #arguments #bounds {
            const SYSTEM_NAME: &'static str = #name;
            #node_ref
        }

        impl #impl_generics #role for #type_name #arguments #bounds {}

        #[automatically_derived]
        impl #impl_generics #library::Systems for #type_name #arguments #bounds {
            fn describe_each(__systems: &mut __Vec<__Description>) {
                #description
            }
        }

        #discovery
        #checks
    });
    quote! {
        #inline
        #[cfg_attr(clippy, allow(
            clippy::too_many_arguments, clippy::type_complexity, clippy::needless_pass_by_value, clippy::inline_always
        ))]
        #tokens

        #[doc = #doc]
        #debug
        #[allow(non_camel_case_types, dead_code)]
        #visibility struct #type_name #impl_generics #bounds {
            #(_types: #phantom)*
        }

        #impls
    }
}

/// The checks on a function's parameters, with no system.
pub(crate) fn checks_alone(function: &Function, options: &SystemOptions) -> TokenStream {
    let checks = System::new(function, options).checks();
    quote!(const _: () = { #checks };)
}

/// Lets discovery find the systems of the type `ty`.
pub(crate) fn discovery(library: &Library, name: &str, ty: TokenStream) -> TokenStream {
    quote! {
        #library::__private::inventory::submit! {{
            __Discoverable::new::<#ty>(#name, ::core::module_path!(), ::core::line!(), ::core::column!())
        }}
    }
}

impl<'a> System<'a> {
    fn new(function: &'a Function, options: &'a SystemOptions) -> Self {
        let signature = &function.signature;
        let typed = signature
            .inputs
            .iter()
            .filter_map(|input| if let FnArg::Typed(param) = input { Some(param) } else { None });
        let params = typed.map(|param| Param {
            name: match &*param.pat {
                Pat::Ident(pattern) if pattern.ident == "__self" => "self".to_owned(),
                Pat::Ident(pattern) => spelled(&pattern.ident),
                pattern => format!("{}: {}", spelled(pattern), spelled(&param.ty)),
            },
            ty: relive(&*param.ty, &signature.generics, "static"),
            span: match &*param.pat {
                Pat::Ident(pattern) => pattern.ident.span(),
                pattern => pattern.span(),
            },
        });
        let generics = without_lifetimes(&signature.generics);
        Self {
            function,
            options,
            params: params.collect(),
            generics,
            name: options.label.clone().unwrap_or_else(|| spelled(&signature.ident)),
        }
    }

    fn type_name(&self) -> &Ident {
        self.options.type_name.as_ref().unwrap_or(&self.function.signature.ident)
    }

    /// The trait that its type gets.
    fn role(&self) -> TokenStream {
        let library = &self.options.library;
        if self.options.kind == Kind::Observer { quote!(#library::Observer) } else { quote!(#library::System) }
    }

    /// An observer's first parameter, and then the system parameters.
    fn event_and_params(&self) -> (Option<&Param>, &[Param]) {
        match (self.options.kind, self.params.split_first()) {
            (Kind::Observer, Some((event, params))) => (Some(event), params),
            _ => (None, &self.params),
        }
    }

    fn is_generic(&self) -> bool {
        !self.generics.params.is_empty()
    }

    /// The `after` and `before` lists.
    fn edges(&self) -> TokenStream {
        let lists = [&self.options.after, &self.options.before].map(|list| {
            let private = self.options.library.private();
            quote!(&[#(#private::Edge::to::<#list>()),*])
        });
        quote!([#(#lists),*])
    }

    fn has_edges(&self) -> bool {
        !self.options.after.is_empty() || !self.options.before.is_empty()
    }

    /// The instances of a generic system would share the static, and so have none.
    fn node(&self) -> Option<TokenStream> {
        (self.has_edges() && !self.is_generic()).then(|| {
            let (private, name) = (self.options.library.private(), &self.name);
            let (hash, edges) = (hash(&self.function.signature.ident), self.edges());
            let node = quote!(#private::Node { name: #name, rank: (::core::line!(), #hash), edges: #edges });
            quote!(static __NODE: #private::Node = #node;)
        })
    }

    /// Statements that add it to `__systems`.
    fn description(&self) -> TokenStream {
        let SystemOptions { library, filter, run_if, .. } = self.options;
        let (private, signature) = (library.private(), &self.function.signature);
        let (function, parallel) = (&signature.ident, self.options.parallel.is_some());
        let turbofish = self.generics.split_for_impl().1;
        let turbofish = turbofish.as_turbofish();
        let (names, (event, params)) = (self.params.iter().map(|param| &param.name), self.event_and_params());
        let (event, types) = (event.map(|event| &event.ty), params.iter().map(|param| &param.ty));
        let sources = types.enumerate().map(|(index, ty)| {
            let source = quote!(__Probe::<#ty>::source());
            if self.options.injects && index > 0 { quote!(#private::Injected::of(#source)) } else { source }
        });
        let (sets, states) = (&self.options.sets, &self.options.in_state);
        let in_state = (!states.is_empty()).then(|| quote!(.run_if(#private::in_state([#(#states),*]))));
        let event_source = event.map(|ty| quote!(__Probe::<#ty>::event_source(),));
        let observing = event.map(|ty| {
            let field = optional(self.options.field.as_ref().map(|field| spelled(field).into_token_stream()));
            quote!(.observing(<#ty as #private::EventParam>::TRIGGER, #field))
        });
        let values: Vec<_> = (0..self.params.len()).map(|index| format_ident!("__param{index}")).collect();
        let output = match &signature.output {
            ReturnType::Default => quote!(()),
            ReturnType::Type(_, ty) => relive(&**ty, &signature.generics, "static").into_token_stream(),
        };

        // The checks report a bad type. A generic system has none, so it is reported here.
        let reports = self.is_generic().then(|| {
            let (needs, filter) = (self.needs(), filter.iter());
            quote!(#(_ = #needs;)* #(_ = <#filter as #library::QueryFilter>::TERM;)*)
        });
        let filter = filter.as_ref().map_or_else(|| quote!(()), |filter| quote!(__Probe::<#filter>::filter()));
        let edges = self.has_edges().then(|| if self.is_generic() { self.edges() } else { quote!(__NODE.edges) });
        let edges = edges.into_iter();
        let stage = self.options.stage.iter();
        let rate = self.rate().into_iter();
        let main_thread = self.options.main_thread.iter();
        quote! {
            #reports
            __systems.push(
                __Description::new::<Self, #parallel, _, _, #output>(
                    &[#(#names),*],
                    || ((#event_source #(#sources,)*), #filter),
                    #[inline(always)]
                    |(#(#values,)*)| #function #turbofish(#(#values),*),
                )
                #observing
                #(.order(#edges))*
                #(.stage(#library::Stage::#stage))*
                #(.rate(#rate))*
                #(.#main_thread())*
                #(.set::<#sets>())*
                #in_state
                #(.run_if(#run_if))*
            );
        }
    }

    /// What each parameter needs. This is where one that is not a parameter is reported.
    fn needs(&self) -> impl Iterator<Item = TokenStream> {
        self.event_and_params().1.iter().map(move |Param { ty, .. }| {
            let alone = quote_spanned!(ty.span()=> (#ty,));
            quote!(<#alone as __Needs>::NEED)
        })
    }

    fn rate(&self) -> Option<TokenStream> {
        self.options.rate.as_ref().map(|rate| quote!((#rate) as f64))
    }

    fn discovery(&self) -> Option<TokenStream> {
        let is_discovered = self.options.manual.is_none() && !self.is_generic();
        is_discovered.then(|| discovery(&self.options.library, &self.name, self.type_name().to_token_stream()))
    }

    /// Statements for a `const` item, which `cargo check` evaluates.
    fn checks(&self) -> Option<TokenStream> {
        if self.is_generic() {
            return None;
        }
        let SystemOptions { library, filter, after, before, .. } = self.options;
        let (private, name) = (library.private(), &self.name);
        let (event, checked) = self.event_and_params();
        let params = checked.iter().zip(self.needs()).map(|(Param { name, .. }, need)| quote!((#name, #need)));
        let some = |value| quote!(__Option::Some(#value));
        let options = [
            ("filter", filter.as_ref().map(|filter| some(quote!(&<#filter as #library::QueryFilter>::TERM)))),
            ("behaviour", self.options.injects.then(|| self.needs().next().map(some)).flatten()),
            ("observer", event.map(|_| quote!(true))),
            ("parallel", self.options.parallel.as_ref().map(|_| quote!(true))),
            ("rate", self.rate().map(some)),
        ];
        let (options, values): (Vec<_>, Vec<_>) =
            options.into_iter().filter_map(|(option, value)| Some((format_ident!("{option}"), value?))).unzip();
        let mut signature = quote!(__Signature::new(#name, &[#(#params),*]));
        if !options.is_empty() {
            signature = quote!(__Signature { #(#options: #values,)* ..#signature });
        }

        let options_span = filter.as_ref().map(Spanned::span).or(self.options.parallel.as_ref().map(Ident::span));
        let places = checked
            .iter()
            .map(|param| Some(param.span))
            .chain([options_span, self.options.rate.as_ref().map(Spanned::span)]);
        let signature = report(signature, places);
        let order = report(quote!(__NODE), [after, before].map(|list| list.first().map(Spanned::span)));
        let field = event.zip(self.options.field.as_ref()).map(|(Param { ty, .. }, field)| {
            let (label, event) = (spelled(field), spelled(ty));
            let message = format!("`{event}` has no link field `{label}`: `field` names an `#[entity_link]` field of the component in `OnLink`");
            let mistaken = quote!(!#private::has_link(<#ty as #private::EventParam>::LINKS, #label));
            quote_spanned!(field.span()=> __refuse_if(#mistaken, #message);)
        });
        Some(quote!(#signature #order #field))
    }
}

fn optional(value: Option<TokenStream>) -> TokenStream {
    value.map_or_else(|| quote!(__Option::None), |value| quote!(__Option::Some(#value)))
}

/// Checks `subject`, and reports the finding at the span of the place that it concerns.
fn report(subject: TokenStream, places: impl IntoIterator<Item = Option<Span>>) -> Option<TokenStream> {
    let mut places = places.into_iter().enumerate().filter_map(|(place, span)| Some((place, span?))).peekable();
    places.peek()?;
    // With the parentheses, each call starts and ends at its span, and so is reported there.
    let reports = places
        .fold(quote!(#subject.check()), |finding, (place, span)| quote_spanned!(span=> (#finding).report(#place)));
    Some(quote!(#reports;))
}
