//! The options that components, resources and states share: their names, and how they are saved.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Ident, LitInt, LitStr, Result, Token, Type};

use super::generics::spelled;
use super::library::Library;
use super::mistakes::Mistakes;
use super::options::Entry;

#[derive(Default)]
pub(crate) struct Saving {
    name: Option<LitStr>,
    aliases: Vec<LitStr>,
    transient: Option<Ident>,
    version: Option<Version>,
    earlier: Vec<Earlier>,
}

struct Version(u32, LitInt);

impl Parse for Version {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let literal: LitInt = input.parse()?;
        match literal.base10_parse()? {
            0 => Err(syn::Error::new(literal.span(), "versions count from 1")),
            number => Ok(Self(number, literal)),
        }
    }
}

/// `1 = HealthV1`.
struct Earlier(Version, Type);

impl Parse for Earlier {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        if !input.peek(LitInt) || !input.peek2(Token![=]) {
            return Err(input.error("give each earlier version its type, as in `from(1 = HealthV1)`"));
        }
        let (version, _) = (input.parse()?, input.parse::<Token![=]>()?);
        Ok(Self(version, input.parse()?))
    }
}

impl Saving {
    /// Reads one of its options, or else `crate`.
    pub(crate) fn read(&mut self, entry: &Entry<'_>, library: &mut Library) -> Result<()> {
        match entry.name.to_string().as_str() {
            "name" => self.name = Some(entry.value("\"car\"")?),
            "alias" => self.aliases.extend(entry.values("\"Auto\"")?),
            "transient" => self.transient = entry.flag()?,
            "version" => self.version = Some(entry.value("2")?),
            "from" => self.earlier = entry.list("1 = HealthV1")?,
            _ => *library = Library::read(entry)?,
        }
        Ok(())
    }

    pub(crate) fn has_options(&self) -> bool {
        self.name.is_some() || !self.aliases.is_empty() || self.transient.is_some() || self.version.is_some()
    }

    fn version(&self) -> u32 {
        self.version.as_ref().map_or(1, |version| version.0)
    }

    pub(crate) fn check(&self, mistakes: &mut Mistakes) {
        for name in self.name.iter().chain(&self.aliases).filter(|name| name.value().trim().is_empty()) {
            mistakes.add(name, "a name cannot be empty");
        }
        if let (Some(_), Some(version)) = (&self.transient, &self.version) {
            mistakes.add(&version.1, "a `transient` type is never saved, so it has no `version`; remove one of them");
        }
        for (index, Earlier(Version(number, literal), _)) in self.earlier.iter().enumerate() {
            if *number >= self.version() {
                let next = number.saturating_add(1);
                mistakes
                    .add(literal, format!("`from` is for earlier versions: raise `version`, as in `version = {next}`"));
            } else if self.earlier[..index].iter().any(|other| other.0.0 == *number) {
                mistakes.add(literal, format!("version {number} is in `from` twice; remove one"));
            }
        }
    }

    /// A constant expression, for where `Self` is the type `own`.
    pub(crate) fn expand(&self, library: &Library, own: &Ident) -> TokenStream {
        let (private, aliases, version, transient) =
            (library.private(), &self.aliases, self.version(), self.transient.is_some());
        let name = self.name.as_ref().map_or_else(|| spelled(own), LitStr::value);
        let earlier =
            self.earlier.iter().filter(|earlier| earlier.0.0 < version).map(|Earlier(Version(number, _), ty)| {
                let types = quote_spanned!(ty.span()=> of::<#ty, Self>());
                quote!((#number, #private::Decoder::#types))
            });
        quote! {
            #private::Saving { name: #name, aliases: &[#(#aliases),*], transient: #transient, version: #version, earlier: &[#(#earlier),*] }
        }
    }
}
