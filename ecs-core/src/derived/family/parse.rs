//! Reads a matcher from text, such as `Health, Soldier | Alien, !Wreck`.
//!
//! The text is a list of terms, all of which must hold. A term is a name, or names with `|` between them, after an
//! optional `!` and within optional parentheses. Nothing nests, so there is no recursion.

use std::str::FromStr;

use super::matcher::Matcher;
use crate::component::info::ComponentInfo;
use crate::component::registry::Registry;
use crate::error::kinds::Error;

/// The most bytes that the text may have.
const LONGEST_TEXT: usize = 4096;

struct Parser<'a> {
    text: &'a str,
    /// What has not been read yet. It starts with no white space.
    rest: &'a str,
}

impl Matcher {
    /// A matcher from text. Commas stand between terms that must all hold: `Health` for a component that an entity has,
    /// `Soldier | Alien` for at least one of several, and `!Wreck` or `!(Wreck | Ghost)` for none. Empty text matches
    /// every entity.
    ///
    /// ```standalone_crate
    /// # use ecs_core::prelude::*;
    /// # #[derive(Component)] struct Health(i32);
    /// # #[derive(Component)] struct Soldier;
    /// # #[derive(Component)] struct Alien;
    /// # #[derive(Component)] struct Wreck;
    /// let mut world = World::new();
    /// let grunt = world.spawn((Soldier, Health(3)));
    /// world.spawn((Alien, Health(0), Wreck));
    ///
    /// let fighters = Matcher::parse("Health, Soldier | Alien, !Wreck")?;
    /// assert!(fighters.entities(&world).eq([grunt]));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// If a name fits no component in the [`Registry`] or several, a sign is out of place, or the text has more than
    /// 4,096 bytes.
    pub fn parse(text: &str) -> Result<Self, Error> {
        if text.len() > LONGEST_TEXT {
            let column = text[..text.floor_char_boundary(LONGEST_TEXT)].chars().count() + 1;
            return Err(Error::InvalidMatcher { column, reason: format!("it can have at most {LONGEST_TEXT} bytes") });
        }
        let (mut parser, mut matcher) = (Parser { text, rest: text.trim_start() }, Self::new());
        while !parser.rest.is_empty() {
            parser.term(&mut matcher)?;
            if !parser.rest.is_empty() && !parser.take(',') {
                return Err(parser.mistake("expected `,` or `|`"));
            }
        }
        Ok(matcher)
    }
}

/// As [`Matcher::parse`].
impl FromStr for Matcher {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text)
    }
}

impl Parser<'_> {
    fn mistake(&self, reason: &str) -> Error {
        let column = self.text[..self.text.len() - self.rest.len()].chars().count() + 1;
        Error::InvalidMatcher { column, reason: reason.to_owned() }
    }

    /// Reads `sign` if it is next, and tells whether it was.
    fn take(&mut self, sign: char) -> bool {
        let Some(rest) = self.rest.strip_prefix(sign) else { return false };
        self.rest = rest.trim_start();
        true
    }

    fn term(&mut self, matcher: &mut Matcher) -> Result<(), Error> {
        let is_negated = self.take('!');
        let is_enclosed = self.take('(');
        let mut components = vec![self.component()?];
        while self.rest.starts_with('|') {
            if is_negated && !is_enclosed {
                return Err(self.mistake("`!` cannot be one side of a `|`; for neither, write `!(A | B)`"));
            }
            self.take('|');
            components.push(self.component()?);
        }
        if is_enclosed && !self.take(')') {
            return Err(self.mistake("expected `|` or `)`"));
        }
        matcher.add_term(components, is_negated);
        Ok(())
    }

    fn component(&mut self) -> Result<&'static ComponentInfo, Error> {
        let name = self.rest[..name_len(self.rest)].trim_end();
        if name.is_empty() {
            return Err(self.mistake(match self.rest.chars().next() {
                Some('!') => "expected a component's name; `!` can only start a term",
                Some('(') => "expected a component's name; parentheses cannot nest, and hold a whole term",
                _ => "expected a component's name",
            }));
        }
        let registry = Registry::global();
        // A comma is missing if the first word is a name and the whole is none.
        let first_word = name.split_whitespace().next().filter(|word| !registry.names.named(word).is_empty());
        let name = if registry.names.named(name).is_empty() { first_word.unwrap_or(name) } else { name };
        let info = registry.get(name)?.info();
        self.rest = self.rest[name.len()..].trim_start();
        Ok(info)
    }
}

/// How many bytes come before the first sign. Between `<` and `>`, signs are part of a generic type's name.
fn name_len(text: &str) -> usize {
    let mut depth = 0_usize;
    for (offset, c) in text.char_indices() {
        match c {
            '<' => depth += 1,
            '>' if !text[..offset].ends_with('-') => depth = depth.saturating_sub(1),
            ',' | '|' | '!' | '(' | ')' if depth == 0 => return offset,
            _ => {}
        }
    }
    text.len()
}
