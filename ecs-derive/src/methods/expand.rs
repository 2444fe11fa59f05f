//! Writes what a behaviour's or a handler's methods become.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{ItemImpl, ReturnType, Type, parse_quote};

use super::parse::{Input, Method, Role};
use crate::common::generics::spelled;
use crate::common::mistakes::Mistakes;
use crate::system::{self, Function, Kind, SystemOptions};

pub(super) fn expand(
    block: &ItemImpl,
    methods: &[Method],
    options: SystemOptions,
    mistakes: &mut Mistakes,
) -> TokenStream {
    if !block.generics.params.is_empty() {
        return quote!(#block);
    }
    let owner = Owner { ty: &block.self_ty, options: &options };
    let (library, private, ty, label) = (&options.library, options.library.private(), owner.ty, spelled(owner.ty));
    let (mut items, mut descriptions, mut hooks) = (Vec::new(), Vec::new(), [Vec::new(), Vec::new()]);
    let mut node = None;

    for method in methods {
        let (function, conditions) = (owner.forwarder(method), &method.conditions);
        let (forwarder, own_options) = (function.signature.ident.clone(), owner.options_for(method, mistakes));
        let item = match method.role {
            Role::Action | Role::OnAdded | Role::OnRemoved => system::checks_alone(&function, &own_options),
            _ => {
                let role = if own_options.kind == Kind::Observer { quote!(Observer) } else { quote!(System) };
                let extras = owner.extras(method);
                descriptions
                    .push(quote!(#(#conditions)* __systems.push(<#forwarder as #library::#role>::describe() #extras);));
                system::from_parts(&function, &own_options, mistakes)
            }
        };
        // Every item of a method stands or falls with its `#[cfg]`.
        let file: syn::File = parse_quote!(#item);
        let each = file.items.iter();
        let conditions = quote!(#(#conditions)*);
        items.push(quote!(#(#conditions #each)*));
        match method.role {
            Role::Frame if conditions.is_empty() => node = Some(forwarder),
            Role::Action => items.push(owner.action(method)),
            Role::OnAdded | Role::OnRemoved => {
                let call = owner.call(method, quote!(hook));
                let slot = &mut hooks[usize::from(matches!(method.role, Role::OnRemoved))];
                slot.push(quote!(#conditions let __hook: ::core::option::Option<#private::Hook> = ::core::option::Option::Some(|__world, __entity| #call);));
            }
            _ => {}
        }
    }

    let hooks = hooks.iter().any(|hook| !hook.is_empty()).then(|| {
        let each = hooks.iter().map(|hook| quote!({ let __hook = ::core::option::Option::<#private::Hook>::None; #(#hook)* __hook }));
        quote!(#private::inventory::submit! { #private::Hooks { owner: #library::ComponentInfo::of::<#ty>, hooks: [#(#each),*] } })
    });
    let (name, node) = match node {
        Some(frame) => (
            quote!(<#frame as __Ordered>::SYSTEM_NAME),
            Some(quote!(const NODE: ::core::option::Option<#private::NodeRef> = <#frame as __Ordered>::NODE;)),
        ),
        None => (quote!(#label), None),
    };
    let discovery = options.manual.is_none().then(|| system::discovery(library, &label, quote!(#ty)));
    let impls = library.scope(quote! {
        #(#items)*

        #[automatically_derived]
        impl __Ordered for #ty {
            const SYSTEM_NAME: &'static str = #name;
            #node
        }

        #[automatically_derived]
        impl #library::Systems for #ty {
            fn describe_each(__systems: &mut ::std::vec::Vec<__Description>) {
                #(#descriptions)*
            }
        }

        #hooks
        #discovery
    });
    quote! {
        #block

        #impls
    }
}

struct Owner<'a> {
    ty: &'a Type,
    options: &'a SystemOptions,
}

impl Owner<'_> {
    fn label(&self, method: &Method) -> String {
        format!("{}::{}", spelled(self.ty), spelled(&method.name))
    }

    /// The type of the system parameter that stands for `self`.
    fn receiver(&self, method: &Method) -> TokenStream {
        let (library, ty) = (&self.options.library, self.ty);
        match (self.options.kind, method.writes_self) {
            (Kind::Behaviour, true) => quote_spanned!(ty.span()=> &mut #ty),
            (Kind::Behaviour, false) => quote_spanned!(ty.span()=> &#ty),
            (_, true) => quote!(#library::ResMut<#ty>),
            (_, false) => quote!(#library::Res<#ty>),
        }
    }

    /// A free function with the method's system parameters, which calls it.
    fn forwarder(&self, method: &Method) -> Function {
        let Method { name, output, .. } = method;
        let (ty, receiver, this) = (self.ty, self.receiver(method), format_ident!("__self", span = name.span()));
        let mut params: Vec<_> = injected(method).map(|Input { name, ty, .. }| quote!(#name: #ty)).collect();
        // An observer's event comes first.
        let after_event = usize::from(matches!(method.role, Role::Register | Role::Unregister | Role::Observer(_)));
        let binding = (method.writes_self && self.options.kind == Kind::Handler).then(|| quote!(mut));
        params.insert(after_event.min(params.len()), quote!(#binding #this: #receiver));
        let (borrow, arguments) = (method.writes_self.then(|| quote!(mut)), injected(method).map(|input| &input.name));
        let (forwarder, lifetimes) = (format_ident!("__{name}"), method.generics.lifetimes());
        let tokens = quote!(fn #forwarder<#(#lifetimes),*>(#(#params),*) #output { <#ty>::#name(&#borrow *#this, #(#arguments),*) });
        Function::read(tokens).expect("these tokens are a function")
    }

    fn options_for(&self, method: &Method, mistakes: &mut Mistakes) -> SystemOptions {
        let own = match &method.role {
            Role::Frame => SystemOptions { kind: Kind::System, ..self.options.clone() },
            Role::Observer(options) => SystemOptions::parse(Kind::Observer, options.clone(), mistakes),
            Role::Register | Role::Unregister => SystemOptions { kind: Kind::Observer, ..SystemOptions::default() },
            Role::Action | Role::OnAdded | Role::OnRemoved => SystemOptions::default(),
        };
        SystemOptions {
            library: self.options.library.clone(),
            manual: Some(format_ident!("manual")),
            type_name: None,
            label: Some(self.label(method)),
            injects: self.options.kind == Kind::Behaviour,
            ..own
        }
    }

    /// The calls that fit a method's description to its owner.
    fn extras(&self, method: &Method) -> TokenStream {
        let (library, ty) = (&self.options.library, self.ty);
        let handler = (self.options.kind == Kind::Handler).then(|| quote!(.of_handler::<#ty>()));
        let listening = |event: TokenStream, catches_up: bool| {
            let listened = self.options.listens.as_deref().unwrap_or_default();
            let all = matches!(listened, [only] if spelled(only) == "all");
            let bundle = crate::common::sets::nested_tuple(
                &listened.iter().filter(|_| !all).map(|ty| quote!(#ty)).collect::<Vec<_>>(),
            );
            // The check fails to compile unless the method takes the right event.
            let check = method.inputs.first().map(|Input { ty: given, .. }| given);
            quote!(.listening::<#bundle, #library::#event, #check>(#all, #catches_up))
        };
        let role = match method.role {
            Role::Register => listening(quote!(OnAnyAdd), true),
            Role::Unregister => listening(quote!(OnAnyRemove), false),
            Role::Frame => quote!(.standing_for::<#ty>()),
            _ => TokenStream::new(),
        };
        quote!(#handler #role)
    }

    /// Calls the method on `__entity` in `__world`, through `Method::act` or `Method::hook`.
    fn call(&self, method: &Method, through: TokenStream) -> TokenStream {
        let (library, private, ty, name) =
            (&self.options.library, self.options.library.private(), self.ty, &method.name);
        let (label, receiver) = (self.label(method), self.receiver(method));
        let (names, types): (Vec<_>, Vec<_>) = injected(method).map(|input| (&input.name, &input.ty)).unzip();
        let (labels, arguments) = (names.iter().map(spelled), method.inputs.iter().map(|input| &input.name));
        quote! {
            #private::Method { owner: #library::ComponentInfo::of::<#ty>, name: #label, param_names: &["self", #(#labels),*] }.#through(
                __world,
                __entity,
                || (
                    #private::Injected::of(__Probe::<#receiver>::source()),
                    #(#private::Injected::of(__Probe::<#types>::source()),)*
                ),
                |(__self, #(#names,)*)| <#ty>::#name(__self, #(#arguments),*),
            )
        }
    }

    fn action(&self, method: &Method) -> TokenStream {
        let Method { name, visibility, generics, conditions, .. } = method;
        let (library, ty, caller) = (&self.options.library, self.ty, format_ident!("{name}_on"));
        let arguments =
            method.inputs.iter().filter(|input| input.is_argument).map(|Input { name, ty, .. }| quote!(#name: #ty));
        let output = if let ReturnType::Type(_, output) = &method.output { quote!(#output) } else { quote!(()) };
        let (call, bounds) = (self.call(method, quote!(act)), &generics.where_clause);
        let doc = format!(
            "Calls `{name}` on an entity.\n\n# Errors\nIf it is dead or has no `{}`, or a resource is missing.",
            spelled(ty)
        );
        quote! {
            #(#conditions)*
            impl #ty {
                #[doc = #doc]
                #[allow(clippy::too_many_arguments)]
                #visibility fn #caller #generics(
                    __world: &mut #library::World,
                    __entity: #library::Entity,
                    #(#arguments),*
                ) -> ::core::result::Result<#output, #library::Error> #bounds {
                    #call
                }
            }
        }
    }
}

/// The parameters that the library supplies.
fn injected(method: &Method) -> impl Iterator<Item = &Input> {
    method.inputs.iter().filter(|input| !input.is_argument)
}
