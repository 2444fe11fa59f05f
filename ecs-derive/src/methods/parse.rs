//! Parses the methods of the `impl` block, and edits their attributes in place.
//!
//! `#[action]`, `#[observer]` and `#[arg]` are markers for this macro, so they are removed, even from a method that has
//! an error. Each method is checked as it is parsed, so that errors come in the order of the methods.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{
    Attribute, FnArg, Ident, ImplItem, ImplItemFn, Item, ItemImpl, Meta, Pat, ReceiverKind, Signature, Stmt, Type,
};

use super::check;
use super::model::{Hook, Method, Param, Role};
use crate::common::errors::Errors;
use crate::common::lints::{
    allows_for_caller, as_generated, clippy_allows, inline_attribute, is_deprecated, parse_attributes,
};
use crate::common::substitute::replace_self;
use crate::common::text::{quoted_list, to_text};
use crate::system::{AttributeKind, SystemOptions, guard_params, typed_params, warn_of_readers};

/// The methods that one of the two attributes accepts.
struct AllowedMethods {
    /// Those that get their role from their name.
    by_name: &'static [(&'static str, Role)],
    /// The attributes that mark a method of any other name, as a message lists them.
    markers: &'static str,
}

const BEHAVIOUR_METHODS: AllowedMethods = AllowedMethods {
    by_name: &[
        ("on_added", Role::Hook(Hook::Added)),
        ("on_update", Role::Update),
        ("on_removed", Role::Hook(Hook::Removed)),
        ("on_insert", Role::Hook(Hook::Inserted)),
        ("on_discard", Role::Hook(Hook::Discarded)),
    ],
    markers: "`#[action]` and `#[observer]`",
};

const HANDLER_METHODS: AllowedMethods = AllowedMethods {
    by_name: &[("register", Role::Register), ("unregister", Role::Unregister), ("tick", Role::Update)],
    markers: "`#[observer]`",
};

impl AllowedMethods {
    /// The part of an error message that lists them.
    fn help(&self, kind: AttributeKind) -> String {
        let names: Vec<_> = self.by_name.iter().map(|(name, _)| *name).collect();
        format!("a `#[{}]` has {}, and {} methods", kind.name(), quoted_list(&names), self.markers)
    }
}

pub(super) fn parse_methods(block: &mut ItemImpl, options: &SystemOptions, errors: &mut Errors) -> Vec<Method> {
    let mut methods = Vec::new();
    for item in &mut block.items {
        if let ImplItem::Fn(function) = item
            && let Some(method) = parse_method(function, &block.self_ty, options, errors)
        {
            methods.push(method);
        }
    }
    methods
}

/// `None`, after adding an error, if the method has no role or does not take `self` by reference.
fn parse_method(
    function: &mut ImplItemFn,
    owner: &Type,
    options: &SystemOptions,
    errors: &mut Errors,
) -> Option<Method> {
    let role = parse_role(function, options, errors);
    // A method with no role must lose its `#[arg]` markers too.
    let params = parse_params(&mut function.sig, role.as_ref(), owner, errors);
    let role = role?;

    let signature = &function.sig;
    let Some(ReceiverKind::Reference(_, _, mutability)) = signature.receiver().map(|receiver| &receiver.kind) else {
        errors.add(&signature.ident, format!("`{}` must take `&self` or `&mut self`", to_text(&signature.ident)));
        return None;
    };
    let param_attributes = typed_params(signature).flat_map(|param| &param.attrs);
    let attributes: Vec<_> = function.attrs.iter().chain(param_attributes).collect();
    let method = Method {
        role,
        name: signature.ident.clone(),
        visibility: function.vis.clone(),
        generics: signature.generics.clone(),
        cfgs: function.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg")).cloned().collect(),
        docs: function.attrs.iter().filter(|attribute| attribute.path().is_ident("doc")).cloned().collect(),
        allows: allows_for_caller(attributes),
        deprecated: function.attrs.iter().find(|attribute| is_deprecated(attribute)).cloned(),
        has_mut_self: mutability.is_some(),
        params,
        output: replace_self(&signature.output, owner),
    };
    check::check_has_event(&method, errors);
    check::check_has_targeted_event(&method, errors);
    check::check_only_action_is_generic(&method, errors);
    check::check_param_count(&method, errors);
    check::check_is_plain_function(signature, errors);
    add_attributes(function, &method.role);
    guard_injected_params(function, &method, options);
    Some(method)
}

/// Does for the method what `#[system]` does for a function. What a caller passes need not be a system parameter.
fn guard_injected_params(function: &mut ImplItemFn, method: &Method, options: &SystemOptions) {
    let is_injected = |name: &Ident| method.injected_params().any(|param| param.name == *name);
    let guards = guard_params(&mut function.sig, &options.library, is_injected);
    let types = Vec::from_iter(method.params.iter().map(|param| &param.ty));
    let is_behaviour = options.kind == AttributeKind::Behaviour;
    let warnings = matches!(method.role, Role::Update)
        .then(|| warn_of_readers(&types, &method.generics, is_behaviour, &options.library));
    function.block.stmts.insert(0, Stmt::Item(Item::Verbatim(quote!(#warnings #guards))));
}

/// The role that the method's marker gives it, or else its name.
fn parse_role(function: &mut ImplItemFn, options: &SystemOptions, errors: &mut Errors) -> Option<Role> {
    let is_behaviour = options.kind == AttributeKind::Behaviour;
    let allowed = if is_behaviour { BEHAVIOUR_METHODS } else { HANDLER_METHODS };

    match (take_attribute(&mut function.attrs, "action"), take_attribute(&mut function.attrs, "observer")) {
        (Some(marker), _) if !is_behaviour => {
            errors.add(marker, format!("`#[action]` does not belong here; {}", allowed.help(options.kind)));
            return None;
        }
        (Some(_), Some(marker)) => {
            errors.add(marker, "a method is either an `#[action]` or an `#[observer]`; remove one");
            return None;
        }
        (Some(_), None) => return Some(Role::Action),
        (None, Some(marker)) => {
            let observer_options = match &marker.meta {
                Meta::List(list) => list.tokens.clone(),
                _ => TokenStream::new(),
            };
            if is_behaviour && !observer_options.is_empty() {
                errors.add(marker, "a behaviour's `#[observer]` takes no options");
            }
            return Some(if is_behaviour { Role::Targeted } else { Role::Observer(observer_options) });
        }
        (None, None) => {}
    }

    let name = &function.sig.ident.unraw();
    let Some((_, role)) = allowed.by_name.iter().find(|(known, _)| name == known) else {
        let help = allowed.help(options.kind);
        errors.add(name, format!("unknown method `{name}`; {help}. Put helpers in another `impl` block"));
        return None;
    };
    check::check_handler_listens(name, role, options, errors);
    Some(role.clone())
}

fn parse_params(signature: &mut Signature, role: Option<&Role>, owner: &Type, errors: &mut Errors) -> Vec<Param> {
    let mut params = Vec::new();
    for input in &mut signature.inputs {
        let FnArg::Typed(param) = input else { continue };
        let marker = take_attribute(&mut param.attrs, "arg");
        if let (Some(marker), Some(role)) = (&marker, role) {
            check::check_arg_is_in_action(marker, role, errors);
        }
        let name = match &*param.pat {
            Pat::Ident(pattern) => pattern.ident.clone(),
            _ => format_ident!("_{}", params.len() + 1),
        };
        let is_argument = marker.is_some() || (matches!(role, Some(Role::Targeted)) && params.is_empty());
        // An argument keeps its name, which the docs of the action's function show.
        let binding = if is_argument { as_generated(&name) } else { format_ident!("__param{}", params.len() + 1) };
        params.push(Param { name, binding, ty: replace_self(&*param.ty, owner), is_argument });
    }
    params
}

/// Inlines an update method into the library's loop, and allows the lints that system parameters tend to trip.
fn add_attributes(function: &mut ImplItemFn, role: &Role) {
    let inline = inline_attribute(&function.attrs).filter(|_| matches!(role, Role::Update));
    let allows = clippy_allows(&function.sig);
    // The user's own come later, and so have the last word.
    function.attrs.splice(..0, parse_attributes(quote!(#inline #allows)));
}

/// Removes every attribute whose path ends in `name`, and returns the last of them.
fn take_attribute(attributes: &mut Vec<Attribute>, name: &str) -> Option<Attribute> {
    attributes
        .extract_if(.., |attribute| attribute.path().segments.last().is_some_and(|last| last.ident == name))
        .last()
}
