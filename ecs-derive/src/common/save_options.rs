//! The options that say how a component, a resource or a state is saved: `name`, `alias`, `transient`, `version` and
//! `from`. They are parsed, checked and expanded here, so that they mean the same in all three derives.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Ident, LitInt, LitStr, Result, Token, Type};

use super::errors::Errors;
use super::library::Library;
use super::options::{OptionInput, has_option};
use super::text::to_text;

#[derive(Default)]
pub(crate) struct SaveOptions {
    name: Option<LitStr>,
    aliases: Vec<LitStr>,
    transient: Option<Ident>,
    version: Option<Version>,
    /// The entries of `from(..)`.
    earlier_versions: Vec<EarlierVersion>,
    /// Whether it is an untagged enum that should come back as the variant that it was.
    keeps_variant: bool,
}

struct Version {
    number: u32,
    /// The number as it was written, for errors to point at.
    literal: LitInt,
}

impl Parse for Version {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let literal: LitInt = input.parse()?;
        let number = literal.base10_parse()?;
        if number == 0 {
            return Err(syn::Error::new(literal.span(), "versions count from 1"));
        }
        Ok(Self { number, literal })
    }
}

/// `1 = HealthV1`: a version, and the type that values saved with it are decoded as.
struct EarlierVersion {
    version: Version,
    ty: Type,
}

impl Parse for EarlierVersion {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        if !input.peek(LitInt) || !input.peek2(Token![=]) {
            return Err(input.error("give each earlier version its type, as in `from(1 = HealthV1)`"));
        }
        let version = input.parse()?;
        input.parse::<Token![=]>()?;
        Ok(Self { version, ty: input.parse()? })
    }
}

impl SaveOptions {
    /// No options, and what serde's attributes say of the type.
    pub(crate) fn of(input: &DeriveInput) -> Self {
        let Data::Enum(data) = &input.data else { return Self::default() };
        let has = |options| {
            has_option(&input.attrs, "serde", options)
                || data.variants.iter().any(|variant| has_option(&variant.attrs, "serde", options))
        };
        // With these, a type may mean one variant to load as another.
        let converts = has(&["from", "try_from", "into", "skip_deserializing", "other"]);
        Self { keeps_variant: has(&["untagged"]) && !converts, ..Self::default() }
    }

    /// Parses one of the five options. The caller handles all others.
    pub(crate) fn parse_option(&mut self, option: &OptionInput<'_>) -> Result<()> {
        match option.name.to_string().as_str() {
            "name" => self.name = Some(option.value("\"car\"")?),
            "alias" => self.aliases.extend(option.values("\"Auto\"")?),
            "transient" => self.transient = Some(option.flag()?),
            "version" => self.version = Some(option.value("2")?),
            "from" => self.earlier_versions = option.list("1 = HealthV1")?,
            _ => option.unhandled(),
        }
        Ok(())
    }

    /// Whether the library's defaults apply. `from` does not count, since it is an error without `version`.
    pub(crate) fn is_default(&self) -> bool {
        self.name.is_none()
            && self.aliases.is_empty()
            && self.transient.is_none()
            && self.version.is_none()
            && !self.keeps_variant
    }

    fn current_version(&self) -> u32 {
        self.version.as_ref().map_or(1, |version| version.number)
    }

    pub(crate) fn check(&self, errors: &mut Errors) {
        self.check_names_are_not_empty(errors);
        self.check_transient_has_no_version(errors);
        self.check_earlier_versions(errors);
    }

    fn check_names_are_not_empty(&self, errors: &mut Errors) {
        for name in self.name.iter().chain(&self.aliases) {
            if name.value().trim().is_empty() {
                errors.add(name, "a name cannot be empty");
            }
        }
    }

    fn check_transient_has_no_version(&self, errors: &mut Errors) {
        if self.transient.is_some()
            && let Some(version) = &self.version
        {
            let message = "a `transient` type is never saved, so it has no `version`; remove one of them";
            errors.add(&version.literal, message);
        }
    }

    /// Each version in `from` is below the current one, and is given once.
    fn check_earlier_versions(&self, errors: &mut Errors) {
        let mut seen = Vec::new();
        for earlier in &self.earlier_versions {
            let Version { number, literal } = &earlier.version;
            if *number >= self.current_version() {
                let next = number.saturating_add(1);
                let message = format!("`from` is for earlier versions: raise `version`, as in `version = {next}`");
                errors.add(literal, message);
            } else if seen.contains(number) {
                errors.add(literal, format!("version {number} is in `from` twice; remove one"));
            }
            seen.push(*number);
        }
    }

    /// A constant expression of the library's type `SaveOptions`. It names `Self`, so it belongs in an impl for
    /// `type_name`.
    pub(crate) fn expand(&self, library: &Library, type_name: &Ident) -> TokenStream {
        let private = library.private();
        let name = match &self.name {
            Some(name) => name.value(),
            None => to_text(type_name),
        };
        let aliases = &self.aliases;
        let transient = self.transient.is_some();
        let version = self.current_version();

        let mut decoders = Vec::new();
        for EarlierVersion { version: Version { number, .. }, ty } in &self.earlier_versions {
            // `check` has reported any other. Leaving it out avoids a second error.
            if *number < version {
                let constructor = quote_spanned!(ty.span()=> of::<#ty, Self>());
                decoders.push(quote!((#number, #private::Decoder::#constructor)));
            }
        }
        let same_variant = if self.keeps_variant {
            quote!(#private::SaveOptions::same_variant::<Self>())
        } else {
            quote!(::core::option::Option::None)
        };
        quote! {
            #private::SaveOptions {
                name: #name,
                aliases: &[#(#aliases),*],
                transient: #transient,
                version: #version,
                earlier: &[#(#decoders),*],
                same_variant: #same_variant
            }
        }
    }
}
