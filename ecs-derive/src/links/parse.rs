//! Reads what each field says about links.

use quote::ToTokens;
use syn::{Attribute, Data, DeriveInput, Error, Generics, Ident, Meta, Result, parse_quote};

use crate::old_common::generics::{FieldOf, fields_of, mentions};
use crate::old_common::library::Library;
use crate::old_common::mistakes::Mistakes;
use crate::old_common::options::{Entry, Options, listed};

/// The kind of type whose fields these are.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holder {
    Component,
    Resource,
    /// A type that derives `EntityLinks`.
    Container,
}

#[derive(Default)]
pub(super) struct Marking {
    pub(super) on_dead: Option<Ident>,
    /// `policy = check_source`.
    pub(super) unfollowed: bool,
    pub(super) skipped: bool,
    pub(super) acyclic: Option<Ident>,
    pub(super) exclusive: Option<Ident>,
}

pub(crate) struct Links<'a> {
    pub(super) input: &'a DeriveInput,
    pub(super) holder: Holder,
    /// Every field, with its `#[entity_link]` if it has one.
    pub(super) fields: Vec<(FieldOf<'a>, Option<Marking>)>,
}

impl<'a> Links<'a> {
    pub(crate) fn parse(input: &'a DeriveInput, holder: Holder, mistakes: &mut Mistakes) -> Self {
        let on_variants = if let Data::Enum(data) = &input.data {
            data.variants.iter().flat_map(|variant| &variant.attrs).collect()
        } else {
            Vec::new()
        };
        let misplaced: Vec<_> =
            input.attrs.iter().chain(on_variants).filter(|attribute| is_marking(attribute)).collect();
        for attribute in &misplaced {
            mistakes.add(attribute, "`#[entity_link]` belongs on the field that holds the entity");
        }
        let fields = fields_of(&input.data).into_iter().filter(|_| misplaced.is_empty()).map(|field| {
            let marking =
                field.field.attrs.iter().any(is_marking).then(|| Marking::parse(&field.field.attrs, holder, mistakes));
            (field, marking)
        });
        Self { input, holder, fields: fields.collect() }
    }

    /// The fields that are links, in the order of their numbers.
    pub(super) fn marked(&self) -> impl Iterator<Item = (&FieldOf<'a>, &Marking)> {
        self.fields
            .iter()
            .filter_map(|(field, marking)| Some((field, marking.as_ref().filter(|marking| !marking.skipped)?)))
    }

    pub(crate) fn any(&self) -> bool {
        self.marked().next().is_some()
    }

    /// Whether a field has a rule that only `insert` can keep.
    pub(crate) fn imply_immutable(&self) -> bool {
        self.marked().any(|(_, marking)| marking.acyclic.is_some() || marking.exclusive.is_some())
    }

    /// Adds the bounds that generic link fields need.
    pub(crate) fn bound(&self, library: &Library, generics: &mut Generics) {
        for ty in self.marked().map(|(field, _)| &field.field.ty).filter(|ty| mentions(ty, &self.input.generics)) {
            generics.make_where_clause().predicates.push(parse_quote!(#ty: #library::EntityLinks));
        }
    }
}

fn is_marking(attribute: &Attribute) -> bool {
    attribute.path().is_ident("entity_link")
}

impl Marking {
    fn parse(attributes: &[Attribute], holder: Holder, mistakes: &mut Mistakes) -> Self {
        let known: &[&str] = match holder {
            Holder::Component => &["on_dead", "policy", "skip", "acyclic", "exclusive"],
            Holder::Resource => &["on_dead", "policy", "skip"],
            Holder::Container => &["skip"],
        };
        let with_options: Vec<_> =
            attributes.iter().filter(|attribute| !matches!(attribute.meta, Meta::Path(_))).cloned().collect();
        let (mut marking, errors_before) = (Self::default(), mistakes.count());
        Options { attribute: "entity_link", known, repeatable: &[] }.read_attributes(
            &with_options,
            mistakes,
            |entry| marking.read(entry, holder),
        );

        let needs_target = [&marking.on_dead, &marking.acyclic, &marking.exclusive].into_iter().flatten().next();
        if let Some(option) = needs_target.filter(|_| marking.skipped || marking.unfollowed) {
            let policy = if marking.skipped { "skip" } else { "check_source" };
            mistakes.add(
                option,
                format!("`{option}` needs the link's target to be followed, which `{policy}` does not do; remove one"),
            );
        }
        // A marking with a mistake in it is not checked further.
        marking.skipped |= mistakes.count() > errors_before;
        marking
    }

    fn read(&mut self, entry: &Entry<'_>, holder: Holder) -> Result<()> {
        match entry.name.to_string().as_str() {
            "on_dead" if holder == Holder::Resource => self.on_dead = Some(choice(entry, &["clear", "remove"])?),
            "on_dead" => self.on_dead = Some(choice(entry, &["clear", "remove", "despawn"])?),
            "policy" => {
                let policy = choice(entry, &["check_source_and_targets", "check_source", "skip"])?;
                (self.unfollowed, self.skipped) = (policy == "check_source", self.skipped || policy == "skip");
            }
            "skip" => self.skipped = entry.flag()?.is_some(),
            "acyclic" => self.acyclic = entry.flag()?,
            _ => self.exclusive = entry.flag()?,
        }
        Ok(())
    }
}

fn choice(entry: &Entry<'_>, choices: &[&str]) -> Result<Ident> {
    let word: Ident = entry.value(choices[0])?;
    if choices.iter().any(|choice| word == choice) {
        return Ok(word);
    }
    Err(Error::new(
        word.span(),
        format!("unknown `{}` value `{}`; here it takes {}", entry.name, word.to_token_stream(), listed(choices)),
    ))
}
