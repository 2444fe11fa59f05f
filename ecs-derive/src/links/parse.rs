//! Parses the `#[entity_link]` of each field, and reports the errors that show in its syntax.
//!
//! A field whose attribute has an error is treated as skipped, so that `const_checks` adds no second error for it.

use quote::quote;
use syn::ext::IdentExt;
use syn::{Attribute, DeriveInput, Error, Generics, Ident, Meta, Result};

use super::shapes::needs_shape;
use crate::common::errors::Errors;
use crate::common::fields::{FieldInfo, all_fields, variant_attributes};
use crate::common::generics::{add_bound, uses_generics};
use crate::common::library::Library;
use crate::common::options::{OptionInput, OptionSpec};
use crate::common::text::quoted_list;

/// The derive whose fields these are.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OwnerKind {
    Component,
    Resource,
    EntityLinks,
}

/// The fields of one type, with what each says about links.
pub(crate) struct Links<'a> {
    pub(super) input: &'a DeriveInput,
    pub(super) owner: OwnerKind,
    /// Every field, with the options of its `#[entity_link]` if it has one. Empty if that attribute is misplaced.
    pub(super) fields: Vec<(FieldInfo<'a>, Option<LinkOptions>)>,
}

impl<'a> Links<'a> {
    pub(crate) fn parse(input: &'a DeriveInput, owner: OwnerKind, errors: &mut Errors) -> Self {
        let mut links = Self { input, owner, fields: Vec::new() };
        let errors_before = errors.count();
        check_only_on_fields(input, errors);
        if errors.count() > errors_before {
            // The field that the attribute was meant for would be reported too, as holding an unmarked entity.
            return links;
        }
        for field in all_fields(&input.data) {
            let is_marked = field.attrs.iter().any(is_entity_link);
            let options = is_marked.then(|| LinkOptions::parse(field.attrs, owner, errors));
            links.fields.push((field, options));
        }
        links
    }

    /// The fields that are marked and not skipped. The library knows each by its position in this sequence.
    pub(super) fn link_fields(&self) -> impl Iterator<Item = (&FieldInfo<'a>, &LinkOptions)> {
        self.fields.iter().filter_map(|(field, options)| match options {
            Some(options) if !options.skip => Some((field, options)),
            _ => None,
        })
    }

    pub(crate) fn has_link_fields(&self) -> bool {
        self.link_fields().next().is_some()
    }

    /// Whether a link is `acyclic` or `exclusive`. `insert` enforces those, and a write in place would bypass it.
    pub(crate) fn imply_immutable(&self) -> bool {
        self.link_fields().any(|(_, options)| options.acyclic.is_some() || options.exclusive.is_some())
    }

    /// Adds the bound `EntityLinks` for each link field of a generic type.
    pub(crate) fn add_bounds(&self, library: &Library, generics: &mut Generics) {
        for (field, _) in self.link_fields() {
            if uses_generics(field.ty, &self.input.generics) && !needs_shape(field.ty, &self.input.generics) {
                add_bound(generics, field.ty, quote!(#library::EntityLinks));
            }
        }
    }
}

pub(super) fn is_entity_link(attribute: &Attribute) -> bool {
    attribute.path().is_ident("entity_link")
}

fn check_only_on_fields(input: &DeriveInput, errors: &mut Errors) {
    for attribute in input.attrs.iter().chain(variant_attributes(&input.data)) {
        if is_entity_link(attribute) {
            errors.add(attribute, "`#[entity_link]` belongs on the field that holds the entity");
        }
    }
}

/// The options of one field's `#[entity_link]`.
#[derive(Default)]
pub(super) struct LinkOptions {
    /// `clear`, `remove` or `despawn`.
    pub(super) on_dead: Option<Ident>,
    /// `policy = check_source`: nothing happens when the target dies.
    pub(super) check_source_only: bool,
    /// `skip` or `policy = skip`: the field is not a link.
    pub(super) skip: bool,
    pub(super) acyclic: Option<Ident>,
    pub(super) exclusive: Option<Ident>,
    /// The type to make for the field.
    pub(super) name: Option<Ident>,
}

impl LinkOptions {
    fn parse(attributes: &[Attribute], owner: OwnerKind, errors: &mut Errors) -> Self {
        let known: &[&str] = match owner {
            OwnerKind::Component => &["on_dead", "policy", "skip", "acyclic", "exclusive", "name"],
            OwnerKind::Resource => &["on_dead", "policy", "skip"],
            OwnerKind::EntityLinks => &["skip"],
        };
        let spec = OptionSpec::new("entity_link", known);
        // A bare `#[entity_link]` is valid, but `parse_attributes` would ask for parentheses.
        let with_options: Vec<_> =
            attributes.iter().filter(|attribute| !matches!(attribute.meta, Meta::Path(_))).cloned().collect();

        let errors_before = errors.count();
        let mut options = Self::default();
        spec.parse_attributes(&with_options, errors, |option| options.parse_option(option, owner));
        options.check_target_is_followed(errors);
        if let Some(name) = options.name.as_ref().filter(|_| options.skip) {
            errors.add(name, "a field with `skip` is not a link, so it has no `name`; remove one");
        }
        if errors.count() > errors_before {
            options.skip = true;
        }
        options
    }

    fn parse_option(&mut self, option: &OptionInput<'_>, owner: OwnerKind) -> Result<()> {
        match option.name.to_string().as_str() {
            // A resource is on no entity, so there is nothing to despawn.
            "on_dead" if owner == OwnerKind::Resource => {
                self.on_dead = Some(parse_choice(option, &["clear", "remove"])?)
            }
            "on_dead" => self.on_dead = Some(parse_choice(option, &["clear", "remove", "despawn"])?),
            "policy" => {
                let policy = parse_choice(option, &["check_source_and_targets", "check_source", "skip"])?;
                self.check_source_only = policy == "check_source";
                if policy == "skip" {
                    self.skip = true;
                }
            }
            "skip" => {
                option.flag()?;
                self.skip = true;
            }
            "acyclic" => self.acyclic = Some(option.flag()?),
            "exclusive" => self.exclusive = Some(option.flag()?),
            "name" => self.name = Some(option.value("AimsAt")?),
            _ => option.unhandled(),
        }
        Ok(())
    }

    /// `on_dead`, `acyclic` and `exclusive` all need the library to keep track of the link's target.
    fn check_target_is_followed(&self, errors: &mut Errors) {
        let policy = if self.skip {
            "skip"
        } else if self.check_source_only {
            "check_source"
        } else {
            return;
        };
        if let Some(option) = self.on_dead.as_ref().or(self.acyclic.as_ref()).or(self.exclusive.as_ref()) {
            let message =
                format!("`{option}` needs the link's target to be followed, which `{policy}` does not do; remove one");
            errors.add(option, message);
        }
    }

    /// Whether the user wrote `on_dead = choice`.
    pub(super) fn on_dead_is(&self, choice: &str) -> bool {
        self.on_dead.as_ref().is_some_and(|on_dead| on_dead == choice)
    }
}

/// Parses `name = word`, where the word is one of `choices`.
fn parse_choice(option: &OptionInput<'_>, choices: &[&str]) -> Result<Ident> {
    let word = option.value::<Ident>(choices[0])?.unraw();
    if !choices.iter().any(|choice| word == choice) {
        let message = format!("unknown `{}` value `{word}`; here it takes {}", option.name, quoted_list(choices));
        return Err(Error::new(word.span(), message));
    }
    Ok(word)
}
