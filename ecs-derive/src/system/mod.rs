//! `#[system]` and `#[observer]`. An observer is a system whose first parameter is an event.

mod check;
mod expand;
mod parse;

use proc_macro2::{Span, TokenStream};
use syn::ItemFn;

pub(crate) use self::expand::{checks_alone, discovery};
pub(crate) use self::parse::{Kind, SystemOptions};
use crate::common::mistakes::Mistakes;

pub(crate) fn attribute(kind: Kind, options: TokenStream, item: TokenStream, mistakes: &mut Mistakes) -> TokenStream {
    let function = match syn::parse2::<ItemFn>(item.clone()) {
        Ok(function) if function.sig.receiver().is_none() => function,
        Ok(function) => {
            let message = format!(
                "`#[{}]` belongs on a free function, not a method; take the value as `Res` or `ResMut`",
                kind.name()
            );
            mistakes.add(function.sig.receiver(), message);
            return item;
        }
        Err(_) => {
            mistakes.keep::<()>(Err(syn::Error::new(
                Span::call_site(),
                format!("`#[{}]` belongs on a function", kind.name()),
            )));
            return item;
        }
    };
    from_parts(function, &SystemOptions::parse(kind, options, mistakes), mistakes)
}

pub(crate) fn from_parts(function: ItemFn, options: &SystemOptions, mistakes: &mut Mistakes) -> TokenStream {
    check::check(&function, options, mistakes);
    expand::expand(function, options, mistakes.count() == 0)
}
