//! Builds the tree of a text. It goes on after a missing comma or a repeated key, and stops at anything else.
//!
//! It descends recursively, at most [`MAX_NESTING`] brackets deep. Every node and every fault has a place in the text.

use foldhash::HashSet;

use super::number::{is_finite, normalise};
use super::scan::{LOOKS_LIKE_RON, Scanner, is_identifier};
use super::{FLOAT_KEY, MAX_NESTING, SOME_KEY};
use crate::fault::Fault;
use crate::format::Format;
use crate::message::clipped;
use crate::tree::exact::ExactType;
use crate::tree::node::{Entry, Kind, Node, Place};

/// Parsing stops at this many. Such a text is not JSON or RON, and each fault takes far more memory than its text.
const MAX_MISSING_COMMAS: usize = 1_000;

pub(super) fn parse(text: &str, format: Format, file: u32, faults: &mut Vec<Fault>) -> Option<Node> {
    let mut parser = Parser { scanner: Scanner::new(text, format, file), depth: 0, missing_commas: 0, faults };
    match parser.document() {
        Ok(node) => Some(node),
        Err(fault) => {
            parser.faults.push(fault);
            None
        }
    }
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    depth: usize,
    missing_commas: usize,
    faults: &'a mut Vec<Fault>,
}

impl Parser<'_> {
    fn document(&mut self) -> Result<Node, Fault> {
        self.scanner.attributes()?;
        if self.scanner.peek()?.is_none() {
            return Ok(Node { place: self.scanner.place(), kind: Kind::Unit });
        }
        let node = self.value()?;
        match self.scanner.peek()? {
            None => Ok(node),
            Some(':') => Err(Fault::new("the whole file must stand between `{` and `}`").at(node.place)),
            Some(_) => Err(self.scanner.unexpected("the end of the file, since every bracket is closed")),
        }
    }

    fn value(&mut self) -> Result<Node, Fault> {
        let (first, place) = (self.scanner.peek()?, self.scanner.place());
        let kind = match first {
            Some('{') => self.object()?,
            Some('[') => Kind::List(self.enclosed("[", "]", Self::value)?),
            Some('(') if self.scanner.format == Format::Ron => self.parenthesised()?,
            Some('"') => Kind::Str(self.scanner.string()?),
            Some('\'') => match self.scanner.string()? {
                one if one.chars().count() == 1 => Kind::Char(one),
                _ => return Err(Fault::new("text stands between double quotes, not single ones").at(place)),
            },
            _ => self.word(place)?,
        };
        Ok(Node { place, kind })
    }

    /// A value that starts with neither a bracket nor a quote.
    fn word(&mut self, place: Place) -> Result<Kind, Fault> {
        if let Some(text) = self.scanner.raw_string("r")? {
            return Ok(Kind::Str(text.into()));
        }
        if let Some(text) = self.scanner.raw_string("br")? {
            return Ok(Kind::Bytes(text.as_bytes().into()));
        }
        if self.scanner.rest.starts_with("b\"") {
            return Ok(Kind::Bytes(self.scanner.quoted()?.into()));
        }
        if let Some(number_or_range) = self.number_or_range(place)? {
            return Ok(number_or_range);
        }
        let is_raw = self.scanner.eat("r#");
        let word = self.scanner.word();
        if word.is_empty() {
            return Err(self.scanner.unexpected("a value"));
        }
        if !is_raw && !word.starts_with(|c: char| c.is_alphabetic() || c == '_') && !is_identifier(word) {
            return Err(Fault::new(format_args!("`{}` is not a number; text needs quotes", clipped(word))).at(place));
        }
        if !self.is_before_parenthesis()? {
            return Ok(match word {
                "true" | "false" if !is_raw => Kind::Bool(word == "true"),
                "null" if !is_raw => Kind::Null,
                "None" if !is_raw => Kind::None,
                _ => Kind::Name(word.into()),
            });
        }
        Ok(match self.value()? {
            Node { kind: Kind::Tuple(mut items), .. } if word == "Some" && !is_raw && items.len() == 1 => {
                Kind::Some(Box::new(items.remove(0)))
            }
            // That is a variant, where `Some(a: b)` may be an option.
            data if word == "Some" && is_raw && data.items().is_none_or(|items| items.len() != 1) => {
                Kind::Map(vec![(Node { place, kind: Kind::Name(word.into()) }, data)])
            }
            data => Kind::Named(word.into(), Box::new(data)),
        })
    }

    /// Whether the next token is a `(`. It reads nothing.
    fn is_before_parenthesis(&mut self) -> Result<bool, Fault> {
        let before = self.scanner.rest;
        let next = self.scanner.peek()?;
        self.scanner.rest = before;
        Ok(next == Some('('))
    }

    /// Reads a number or a range, if one is next.
    fn number_or_range(&mut self, place: Place) -> Result<Option<Kind>, Fault> {
        let before = self.scanner.rest;
        let start = self.number()?;
        let (is_range, may_be_name) = (self.scanner.eat(".."), before.starts_with(char::is_alphabetic));
        if is_range && self.scanner.format == Format::Ron {
            return self.rest_of_range(place, start).map(Some);
        }
        if is_range && !may_be_name {
            return Err(Fault::new(format_args!("JSON has no ranges{LOOKS_LIKE_RON}")).at(place));
        }
        // A name such as `Infinity` is no number if values follow it.
        if start.is_none() || is_range || (may_be_name && self.is_before_parenthesis()?) {
            self.scanner.rest = before;
            return Ok(None);
        }
        Ok(start.map(|number| number.kind))
    }

    /// Reads a number if one is next, and stops before any `..`.
    fn number(&mut self) -> Result<Option<Node>, Fault> {
        let (before, place) = (self.scanner.rest, self.scanner.place());
        let number = if before.starts_with("b'") {
            match self.scanner.quoted()?[..] {
                [byte] => Some(byte.to_string()),
                _ => return Err(Fault::new("`b'..'` holds one ASCII character or one `\\x` escape").at(place)),
            }
        } else {
            let word = self.scanner.word();
            let word = &word[..word.as_bytes().windows(2).position(|pair| pair == b"..").unwrap_or(word.len())];
            // An enum may have a variant of this name, so it keeps its spelling.
            let number = if word == "Infinity" { Some(word.to_owned()) } else { normalise(word) };
            self.scanner.rest = if number.is_some() { &before[word.len()..] } else { before };
            number
        };
        Ok(number.map(|number| Node { place, kind: Kind::Number(number.into()) }))
    }

    /// Reads what follows the `..` of a range.
    fn rest_of_range(&mut self, place: Place, start: Option<Node>) -> Result<Kind, Fault> {
        let is_inclusive = self.scanner.eat("=");
        let end = self.number()?;
        let type_name = match (&start, &end, is_inclusive) {
            (Some(_), Some(_), false) => "Range",
            (Some(_), Some(_), true) => "RangeInclusive",
            (Some(_), None, false) => "RangeFrom",
            (None, Some(_), false) => "RangeTo",
            (None, Some(_), true) => "RangeToInclusive",
            (None, None, false) => "RangeFull",
            (_, None, true) => return Err(self.scanner.unexpected("the number that ends the range")),
        };
        let field = |name, value: Node| (Node { place: value.place, ..Node::text(name) }, value);
        let fields = [("start", start), ("end", end)].into_iter().filter_map(|(name, value)| Some(field(name, value?)));
        Ok(Kind::Range(type_name, Box::new(Node { place, kind: Kind::Struct(fields.collect()) })))
    }

    /// What `item` reads between two brackets, with commas between.
    fn enclosed<T>(
        &mut self,
        open: &str,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        if self.depth == MAX_NESTING {
            return Err(self.scanner.fault(format_args!("brackets are nested more than {MAX_NESTING} deep")));
        }
        let (start, mut items, mut separated) = (self.scanner.place(), Vec::new(), true);
        self.scanner.eat(open);
        self.depth += 1;
        loop {
            let end_of_item = self.scanner.place();
            match self.scanner.peek()? {
                None => {
                    return Err(
                        Fault::new(format_args!("this `{open}` is never closed; is the file cut short?")).at(start)
                    );
                }
                Some(_) if self.scanner.eat(close) => break,
                Some(',') if !separated => separated = self.scanner.eat(","),
                Some(next) if !(separated || next.is_alphanumeric() || "\"{[(-".contains(next)) => {
                    return Err(self.scanner.unexpected(&format!("`,` or `{close}`")));
                }
                Some(_) => {
                    if !std::mem::take(&mut separated) {
                        let fault = Fault::new("a `,` is missing here").at(end_of_item);
                        self.missing_commas += 1;
                        if self.missing_commas == MAX_MISSING_COMMAS {
                            return Err(fault);
                        }
                        self.faults.push(fault);
                    }
                    items.push(item(self)?);
                }
            }
        }
        self.depth -= 1;
        items.shrink_to_fit();
        Ok(items)
    }

    /// The rest of an entry, after its key.
    fn entry(&mut self, key: Node) -> Result<Entry, Fault> {
        self.scanner.peek()?;
        if self.scanner.eat(":") {
            return Ok((key, self.value()?));
        }
        Err(match key.kind {
            Kind::Number(_) => {
                Fault::new("expected a name, found a number; decimals take a point, not a comma").at(key.place)
            }
            _ => self.scanner.unexpected("`:`"),
        })
    }

    fn object(&mut self) -> Result<Kind, Fault> {
        let mut entries = self.enclosed("{", "}", |parser| parser.value().and_then(|key| parser.entry(key)))?;
        if let [(key, value)] = &entries[..] {
            if key.word() == Some(SOME_KEY) {
                let (key, value) = entries.remove(0);
                return Ok(Node { place: key.place, kind: Kind::Some(Box::new(value)) }.stating(ExactType::Some).kind);
            }
            if key.word() == Some(FLOAT_KEY)
                && let Some(number) = value.word().and_then(normalise).filter(|number| !is_finite(number))
            {
                return Ok(Kind::Number(number.into()));
            }
        }
        Ok(Kind::Map(self.without_repeats(entries)))
    }

    /// A unit, a tuple or a struct, by whether a `:` follows the first value.
    fn parenthesised(&mut self) -> Result<Kind, Fault> {
        let (mut items, mut fields) = (Vec::new(), Vec::new());
        self.enclosed("(", ")", |parser| {
            let start = parser.scanner.rest;
            let mut first = parser.value()?;
            let spelled = &start[..start.len() - parser.scanner.rest.len()];
            if items.is_empty() && (!fields.is_empty() || parser.scanner.peek()? == Some(':')) {
                // A field may have the name of a value, such as `null` or `inf`.
                if matches!(first.kind, Kind::Null | Kind::None | Kind::Number(_)) && is_identifier(spelled) {
                    first.kind = Kind::Name(spelled.into());
                }
                fields.push(parser.entry(first)?);
            } else {
                items.push(first);
            }
            Ok(())
        })?;
        items.shrink_to_fit();
        fields.shrink_to_fit();
        Ok(match (items.is_empty(), fields.is_empty()) {
            (true, true) => Kind::Unit,
            (true, false) => Kind::Struct(self.without_repeats(fields)),
            (false, _) => Kind::Tuple(items),
        })
    }

    /// Removes and reports each entry whose key is the same word as an earlier one.
    fn without_repeats(&mut self, mut entries: Vec<Entry>) -> Vec<Entry> {
        let mut seen = HashSet::default();
        let is_repeat = |(index, (key, _)): &(usize, &Entry)| match key.word() {
            // Most objects are too small to pay for a set.
            Some(word) if entries.len() < 8 => {
                entries[..*index].iter().any(|(earlier, _)| earlier.word() == Some(word))
            }
            word => word.is_some() && !seen.insert(entries[*index].0.word()),
        };
        let repeats: Vec<_> = entries.iter().enumerate().filter(is_repeat).map(|(_, (key, _))| key.place).collect();
        if repeats.is_empty() {
            return entries;
        }
        for (key, _) in entries.extract_if(.., |(key, _)| repeats.binary_search(&key.place).is_ok()) {
            let message = format!("`{}` is given twice; remove one", clipped(key.word().unwrap_or_default()));
            self.faults.push(Fault::new(message).at(key.place));
        }
        entries
    }
}
