//! Takes a type apart by its spelling. A name can mean anything, so what is found here is only ever a guess.

use syn::{GenericArgument, Ident, PathArguments, Type};

/// A type that is written as a path: its last name, and the types among that name's arguments.
pub(crate) struct NamedType<'a> {
    pub(crate) name: &'a Ident,
    pub(crate) arguments: Vec<&'a Type>,
}

impl<'a> NamedType<'a> {
    pub(crate) fn of(ty: &'a Type) -> Option<Self> {
        let Type::Path(path) = unwrapped(ty) else { return None };
        let segment = path.path.segments.last()?;
        let mut arguments = Vec::new();
        if let PathArguments::AngleBracketed(bracketed) = &segment.arguments {
            for argument in &bracketed.args {
                if let GenericArgument::Type(ty) = argument {
                    arguments.push(ty);
                }
            }
        }
        Some(Self { name: &segment.ident, arguments })
    }

    pub(crate) fn is_one_of(&self, names: &[&str]) -> bool {
        names.contains(&self.name.to_string().as_str())
    }
}

/// `ty` without parentheses, or the invisible delimiters in which a `macro_rules!` wraps a `$ty`.
pub(crate) fn unwrapped(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => unwrapped(&group.elem),
        Type::Paren(paren) => unwrapped(&paren.elem),
        other => other,
    }
}

pub(crate) fn is_primitive(ty: &Type) -> bool {
    let Type::Path(path) = unwrapped(ty) else { return false };
    let Some(name) = path.path.get_ident().map(Ident::to_string) else { return false };
    let is_number = name.strip_prefix(['i', 'u', 'f']).is_some_and(|bits| bits == "size" || bits.parse::<u8>().is_ok());
    is_number || ["bool", "char", "str"].contains(&name.as_str())
}
