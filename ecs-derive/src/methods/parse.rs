//! Finds the methods that the library calls, and takes its own attributes off them.

use proc_macro2::TokenStream;
use quote::format_ident;
use syn::{
    Attribute, FnArg, Ident, ImplItem, ImplItemFn, ItemImpl, Meta, Pat, ReceiverKind, ReturnType, Type, Visibility,
    parse_quote,
};

use crate::common::generics::{name_self, spelled};
use crate::common::mistakes::Mistakes;
use crate::common::options::listed;
use crate::system::{Kind, SystemOptions};

#[derive(Clone)]
pub(super) enum Role {
    /// `on_update` or `tick`.
    Frame,
    OnAdded,
    OnRemoved,
    Action,
    Register,
    Unregister,
    /// With the options of its `#[observer]`.
    Observer(TokenStream),
}

const BEHAVIOUR: [(&str, Role); 3] =
    [("on_added", Role::OnAdded), ("on_update", Role::Frame), ("on_removed", Role::OnRemoved)];
const HANDLER: [(&str, Role); 3] =
    [("register", Role::Register), ("unregister", Role::Unregister), ("tick", Role::Frame)];

pub(super) struct Input {
    pub(super) name: Ident,
    pub(super) ty: Type,
    /// Whether it has `#[arg]`, and so comes from the caller.
    pub(super) is_argument: bool,
}

pub(super) struct Method {
    pub(super) role: Role,
    pub(super) name: Ident,
    pub(super) visibility: Visibility,
    pub(super) generics: syn::Generics,
    /// Its `#[cfg]`s, which whatever is written for it must have too.
    pub(super) conditions: Vec<Attribute>,
    pub(super) writes_self: bool,
    pub(super) inputs: Vec<Input>,
    pub(super) output: ReturnType,
}

fn take_attribute(attributes: &mut Vec<Attribute>, name: &str) -> Option<Attribute> {
    attributes
        .extract_if(.., |attribute| attribute.path().segments.last().is_some_and(|last| last.ident == name))
        .last()
}

pub(super) fn methods(block: &mut ItemImpl, options: &SystemOptions, mistakes: &mut Mistakes) -> Vec<Method> {
    let owner = &*block.self_ty;
    let functions =
        block.items.iter_mut().filter_map(|item| if let ImplItem::Fn(function) = item { Some(function) } else { None });
    functions.filter_map(|function| method(function, owner, options, mistakes)).collect()
}

fn role(function: &mut ImplItemFn, options: &SystemOptions, mistakes: &mut Mistakes) -> Option<Role> {
    let (known, marker, stray) = match options.kind {
        Kind::Behaviour => (BEHAVIOUR, "action", "observer"),
        _ => (HANDLER, "observer", "action"),
    };
    let listing = format!(
        "a `#[{}]` has {}, and `#[{marker}]` methods",
        options.kind.name(),
        listed(&known.clone().map(|(name, _)| name))
    );
    if let Some(attribute) = take_attribute(&mut function.attrs, stray) {
        mistakes.add(attribute, format!("`#[{stray}]` does not belong here; {listing}"));
        return None;
    }
    match take_attribute(&mut function.attrs, marker).map(|attribute| attribute.meta) {
        Some(_) if marker == "action" => return Some(Role::Action),
        Some(Meta::List(list)) => return Some(Role::Observer(list.tokens)),
        Some(_) => return Some(Role::Observer(TokenStream::new())),
        None => {}
    }
    let name = &function.sig.ident;
    let role = known.into_iter().find(|(known, _)| name == known).map(|(_, role)| role);
    match role {
        None => mistakes.add(name, format!("unknown method `{name}`; {listing}. Put helpers in another `impl` block")),
        Some(Role::Register | Role::Unregister) if options.listens.is_none() => {
            mistakes.add(
                name,
                format!("`{name}` needs the handler to say what it listens to: `listens(A, B)` or `listens(all)`"),
            );
        }
        Some(_) => {}
    }
    role
}

fn method(function: &mut ImplItemFn, owner: &Type, options: &SystemOptions, mistakes: &mut Mistakes) -> Option<Method> {
    let role = role(function, options, mistakes);
    let mut inputs = Vec::new();
    for input in &mut function.sig.inputs {
        let FnArg::Typed(input) = input else { continue };
        let marker = take_attribute(&mut input.attrs, "arg");
        if let Some(marker) =
            marker.as_ref().filter(|_| role.as_ref().is_some_and(|role| !matches!(role, Role::Action)))
        {
            mistakes.add(
                marker,
                "`#[arg]` belongs on a parameter of an `#[action]`, which is the only method that has a caller",
            );
        }
        let name = if let Pat::Ident(pattern) = &*input.pat {
            pattern.ident.clone()
        } else {
            format_ident!("_{}", inputs.len() + 1)
        };
        inputs.push(Input { name, ty: name_self(&*input.ty, owner), is_argument: marker.is_some() });
    }
    let (role, signature) = (role?, &function.sig);
    let Some(ReceiverKind::Reference(_, _, writes)) = signature.receiver().map(|receiver| &receiver.kind) else {
        mistakes.add(&signature.ident, format!("`{}` must take `&self` or `&mut self`", spelled(&signature.ident)));
        return None;
    };
    if matches!(role, Role::Register | Role::Unregister | Role::Observer(_)) && inputs.is_empty() {
        mistakes.add(
            &signature.ident,
            format!("`{}` takes a reference to its event after `self`", spelled(&signature.ident)),
        );
    }
    if !matches!(role, Role::Action) && signature.generics.type_params().next().is_some() {
        mistakes.add(
            &signature.generics,
            "only an `#[action]` can be generic, since nobody could choose the types of another method",
        );
    }
    if matches!(role, Role::Frame) && !function.attrs.iter().any(|attribute| attribute.path().is_ident("inline")) {
        function.attrs.push(parse_quote!(#[inline(always)]));
    }
    function
        .attrs
        .push(parse_quote!(#[allow(clippy::too_many_arguments, clippy::type_complexity, clippy::inline_always)]));
    Some(Method {
        role,
        name: signature.ident.clone(),
        visibility: function.vis.clone(),
        generics: signature.generics.clone(),
        conditions: function.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg")).cloned().collect(),
        writes_self: writes.is_some(),
        inputs,
        output: name_self(&signature.output, owner),
    })
}
