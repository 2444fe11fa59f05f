//! The owner and its methods, as the expansion sees them.
//!
//! The types of a method's parameters and result are repeated outside the `impl` block, so `Self` in them has been
//! replaced by the owner's type.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Generics, Ident, ReturnType, Type, Visibility};

use crate::common::text::to_text;
use crate::system::{AttributeKind, SystemOptions};

/// When a method is called.
#[derive(Clone)]
pub(super) enum Role {
    /// A behaviour's `on_update`, or a handler's `tick`.
    Update,
    Hook(Hook),
    Action,
    /// A behaviour's `#[observer]`. Its event counts as an argument, which the library passes.
    Targeted,
    Register,
    Unregister,
    /// Holds the options of its `#[observer(..)]`, not yet parsed.
    Observer(TokenStream),
}

/// A behaviour's hooks, in the order in which the library's `Hooks` has them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Hook {
    Added,
    Removed,
    Inserted,
    Discarded,
}

impl Role {
    /// Whether the method becomes an observer, and so has an event as its first parameter after `self`.
    pub(super) fn takes_event(&self) -> bool {
        matches!(self, Self::Register | Self::Unregister | Self::Observer(_))
    }
}

pub(super) struct Param {
    /// Its own name or, if it is a pattern, one made from its position: `_1`, `_2`.
    pub(super) name: Ident,
    /// What generated code calls it. The user's name would raise any lint about it a second time.
    pub(super) binding: Ident,
    pub(super) ty: Type,
    /// Whether it has `#[arg]`, and so comes from the caller of an action.
    pub(super) is_argument: bool,
}

pub(super) struct Method {
    pub(super) role: Role,
    pub(super) name: Ident,
    pub(super) visibility: Visibility,
    pub(super) generics: Generics,
    /// Its `#[cfg]` attributes. Each item or statement that is written for the method must have them too.
    pub(super) cfgs: Vec<Attribute>,
    /// Its doc comment, which its system gets.
    pub(super) docs: Vec<Attribute>,
    /// The `allow`s that the code which calls it needs.
    pub(super) allows: TokenStream,
    /// Its `#[deprecated]`, which the function for an action gets too.
    pub(super) deprecated: Option<Attribute>,
    /// Whether it takes `&mut self` rather than `&self`.
    pub(super) has_mut_self: bool,
    /// The parameters after `self`.
    pub(super) params: Vec<Param>,
    pub(super) output: ReturnType,
}

impl Method {
    /// The parameters that the library supplies: those without `#[arg]`.
    pub(super) fn injected_params(&self) -> impl Iterator<Item = &Param> {
        self.params.iter().filter(|param| !param.is_argument)
    }
}

/// The type of the `impl` block, with the options of the attribute on that block.
pub(super) struct Owner<'a> {
    pub(super) ty: &'a Type,
    pub(super) options: &'a SystemOptions,
}

impl Owner<'_> {
    /// If not, it is a handler.
    pub(super) fn is_behaviour(&self) -> bool {
        self.options.kind == AttributeKind::Behaviour
    }

    /// The method's name for messages, such as `Door::on_update`.
    pub(super) fn display_name(&self, method: &Method) -> String {
        format!("{}::{}", to_text(self.ty), to_text(&method.name))
    }

    /// The type of the system parameter that supplies the method's `self`.
    pub(super) fn self_param_type(&self, method: &Method) -> TokenStream {
        let ty = self.ty;
        let library = &self.options.library;
        match (self.options.kind, method.has_mut_self) {
            (AttributeKind::Behaviour, true) => quote_spanned!(ty.span()=> &mut #ty),
            (AttributeKind::Behaviour, false) => quote_spanned!(ty.span()=> &#ty),
            (_, true) => quote!(#library::ResMut<#ty>),
            (_, false) => quote!(#library::Res<#ty>),
        }
    }
}
