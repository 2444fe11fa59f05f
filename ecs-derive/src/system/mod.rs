//! `#[system]` and `#[observer]`. An observer is a system whose first parameter is an event.

mod check;
mod expand;
mod function;
mod parse;

use proc_macro2::{Span, TokenStream};

pub(crate) use self::expand::{checks_alone, discovery};
pub(crate) use self::function::Function;
pub(crate) use self::parse::{Kind, SystemOptions};
use crate::common::mistakes::Mistakes;

pub(crate) fn attribute(kind: Kind, options: TokenStream, item: TokenStream, mistakes: &mut Mistakes) -> TokenStream {
    let function = match Function::read(item.clone()) {
        Some(function) if function.signature.receiver().is_none() => function,
        Some(function) => {
            let message = format!(
                "`#[{}]` belongs on a free function, not a method; take the value as `Res` or `ResMut`",
                kind.name()
            );
            mistakes.add(function.signature.receiver(), message);
            return item;
        }
        None => {
            mistakes.keep::<()>(Err(syn::Error::new(
                Span::call_site(),
                format!("`#[{}]` belongs on a function", kind.name()),
            )));
            return item;
        }
    };
    from_parts(&function, &SystemOptions::parse(kind, options, mistakes), mistakes)
}

pub(crate) fn from_parts(function: &Function, options: &SystemOptions, mistakes: &mut Mistakes) -> TokenStream {
    check::check(&function.signature, options, mistakes);
    expand::expand(function, options, mistakes.count() == 0)
}
