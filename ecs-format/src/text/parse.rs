//! Builds the tree of a text. It goes on after a missing comma or a repeated key, and stops at anything else.
//!
//! It descends recursively, at most [`MAX_NESTING`] brackets deep. Every node and every fault has a place in the text.

use foldhash::HashSet;

use super::number::{is_finite, normalise};
use super::scan::Scanner;
use super::{FLOAT_KEY, MAX_NESTING, SOME_KEY};
use crate::fault::Fault;
use crate::format::Format;
use crate::message::clipped;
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
        self.scanner.extensions()?;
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
            Some('"') => Kind::Str(self.scanner.quoted('"')?.into()),
            Some('\'') => match self.scanner.quoted('\'')? {
                one if one.chars().count() == 1 => Kind::Char(one.into()),
                _ => return Err(Fault::new("text stands between double quotes, not single ones").at(place)),
            },
            _ => self.word(place)?,
        };
        Ok(Node { place, kind })
    }

    fn word(&mut self, place: Place) -> Result<Kind, Fault> {
        if let Some(text) = self.scanner.raw_string()? {
            return Ok(Kind::Str(text.into()));
        }
        let is_raw = self.scanner.rest.starts_with("r#");
        let word = self.scanner.word();
        if word.is_empty() {
            return Err(self.scanner.unexpected("a value"));
        }
        if !is_raw {
            match (word, normalise(word)) {
                (_, Some(number)) => return Ok(Kind::Number(number.into())),
                ("true" | "false", _) => return Ok(Kind::Bool(word == "true")),
                ("null" | "None", _) => return Ok(Kind::Null),
                ("b", _) if self.scanner.rest.starts_with('"') => {
                    return Ok(Kind::List(
                        self.scanner.quoted('"')?.chars().map(|c| Node::number(u32::from(c))).collect(),
                    ));
                }
                _ if !word.starts_with(|c: char| c.is_alphabetic() || c == '_') => {
                    return Err(
                        Fault::new(format_args!("`{}` is not a number; text needs quotes", clipped(word))).at(place)
                    );
                }
                _ => {}
            }
        }
        if self.scanner.peek()? != Some('(') {
            return Ok(Kind::Name(word.into()));
        }
        Ok(match self.value()? {
            Node { kind: Kind::Tuple(mut items), .. } if word == "Some" && !is_raw && items.len() == 1 => {
                Kind::Some(Box::new(items.remove(0)))
            }
            data => Kind::Named(word.into(), Box::new(data)),
        })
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
            match (key.word(), value.word().and_then(normalise)) {
                (Some(FLOAT_KEY), Some(number)) if !is_finite(&number) => return Ok(Kind::Number(number.into())),
                (Some(SOME_KEY), _) => return Ok(Kind::Some(Box::new(entries.remove(0).1))),
                _ => {}
            }
        }
        Ok(Kind::Map(self.without_repeats(entries)))
    }

    /// A unit, a tuple or a struct, by whether a `:` follows the first value.
    fn parenthesised(&mut self) -> Result<Kind, Fault> {
        let (mut items, mut fields) = (Vec::new(), Vec::new());
        self.enclosed("(", ")", |parser| {
            let first = parser.value()?;
            if items.is_empty() && (!fields.is_empty() || parser.scanner.peek()? == Some(':')) {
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
        for (key, _) in entries.extract_if(.., |(key, _)| repeats.binary_search(&key.place).is_ok()) {
            let message = format!("`{}` is given twice; remove one", clipped(key.word().unwrap_or_default()));
            self.faults.push(Fault::new(message).at(key.place));
        }
        entries
    }
}
