//! Parses and checks the `#[archetype(..)]` on each field, which says where `new` gets the field's value.

use syn::{Attribute, DeriveInput, Expr, Ident, Type, parse_quote};

use crate::common::errors::Errors;
use crate::common::fields::all_fields;
use crate::common::options::OptionSpec;

const FIELD_OPTIONS: OptionSpec<'_> = OptionSpec::new("archetype", &["argument", "default"]);

/// A field with neither option gets the `Default` of its type.
pub(super) struct Field<'a> {
    pub(super) name: &'a Ident,
    pub(super) ty: &'a Type,
    /// The flag that makes it a parameter of `new`.
    pub(super) argument: Option<Ident>,
    pub(super) default: Option<Expr>,
}

pub(super) fn parse_fields<'a>(input: &'a DeriveInput, errors: &mut Errors) -> Vec<Field<'a>> {
    let mut fields = Vec::new();
    for field in all_fields(&input.data) {
        if let Some(name) = field.ident {
            fields.push(parse_field(name, field.ty, field.attrs, errors));
        }
    }
    fields
}

fn parse_field<'a>(name: &'a Ident, ty: &'a Type, attributes: &[Attribute], errors: &mut Errors) -> Field<'a> {
    let errors_before = errors.count();
    let mut field = Field { name, ty, argument: None, default: None };
    FIELD_OPTIONS.parse_attributes(attributes, errors, |option| {
        match option.name.to_string().as_str() {
            "argument" => field.argument = Some(option.flag()?),
            "default" => field.default = Some(option.value("Health(50)")?),
            _ => option.unhandled(),
        }
        Ok(())
    });
    check_argument_has_no_default(&field, errors);
    if errors.count() > errors_before {
        // This expression fits any type, so a type without `Default` gives no second error.
        field.default = Some(parse_quote!(::core::option::Option::unwrap(::core::option::Option::None)));
    }
    field
}

fn check_argument_has_no_default(field: &Field<'_>, errors: &mut Errors) {
    if let Some(argument) = &field.argument
        && field.default.is_some()
    {
        errors.add(argument, "a field is an `argument` or has a `default`, not both; remove one");
    }
}
