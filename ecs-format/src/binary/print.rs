//! Prints an encoded value as text, without a tree of the whole.
//!
//! A long value cannot fit on one line, so its parts can be printed one at a time. Any other value is printed from its
//! tree. The text is the same either way.

use super::reader::{BinaryReader, damaged};
use super::tag;
use crate::fault::Fault;
use crate::text::print::Printer;
use crate::text::spell::{MapForm, MapKeys, can_be_name, is_reserved};
use crate::tree::exact::ExactType;
use crate::tree::node::{Kind, Node};

/// No value of this many encoded bytes fits on one line. Each printed character stands for at most a number's 17 bytes
/// and the tags of the 100 newtypes or options that could be around it.
pub const LONG_VALUE: usize = 1 << 14;

/// Where a long value goes.
struct Output<'a> {
    printer: &'a mut Printer,
    spell_entity: &'a dyn Fn(u64) -> String,
    after_part: &'a mut dyn FnMut(&mut Printer),
}

impl BinaryReader<'_> {
    /// Prints the next value as [`Printer::value`] prints its [tree](Self::node), in less memory if the value is long.
    ///
    /// It calls `after_part` after each part of a long value, which may [drain](Printer::drain_lines) the printer.
    pub fn print(
        &mut self,
        printer: &mut Printer,
        spell_entity: &dyn Fn(u64) -> String,
        after_part: &mut dyn FnMut(&mut Printer),
    ) -> Result<(), Fault> {
        self.print_value(&mut Output { printer, spell_entity, after_part })
    }

    fn print_value(&mut self, output: &mut Output<'_>) -> Result<(), Fault> {
        let is_ron = output.printer.is_ron;
        if self.len_of(1)? < LONG_VALUE {
            return self.print_tree(output);
        }
        match self.peek()? {
            tag::SOME if is_ron => self.print_between("Some(", ")", output),
            tag::NEWTYPE if is_ron => self.print_between("(", ")", output),
            tag::SOME | tag::NEWTYPE => self.advance(1).and_then(|()| self.print_part(output)),
            tag::TUPLE if is_ron && self.has_one_item()? => {
                self.print_between("(", ",)", output)?;
                self.advance(1)
            }
            tag::TUPLE if is_ron => self.print_items("()", output),
            tag::TUPLE | tag::LIST => self.print_items("[]", output),
            tag::BYTES if !is_ron => self.print_bytes(output),
            tag::STRUCT => self.print_struct(output),
            tag::MAP => self.print_map(output),
            tag::VARIANT => self.print_variant(output),
            _ => self.print_tree(output),
        }
    }

    fn print_tree(&mut self, output: &mut Output<'_>) -> Result<(), Fault> {
        output.printer.value(&self.node(output.spell_entity)?);
        Ok(())
    }

    fn print_part(&mut self, output: &mut Output<'_>) -> Result<(), Fault> {
        self.nested(|reader| reader.print_value(output))?;
        (output.after_part)(output.printer);
        Ok(())
    }

    /// How many bytes the next `count` values take.
    fn len_of(&self, count: usize) -> Result<usize, Fault> {
        let mut reader = self.lookahead();
        (0..count).try_for_each(|_| reader.skip_with_newtypes())?;
        Ok(self.left() - reader.left())
    }

    /// Moves past a tag, and prints the value after it.
    fn print_between(&mut self, before: &str, after: &str, output: &mut Output<'_>) -> Result<(), Fault> {
        self.advance(1)?;
        output.printer.enter(before);
        self.print_part(output)?;
        output.printer.leave(after);
        Ok(())
    }

    fn print_items(&mut self, brackets: &str, output: &mut Output<'_>) -> Result<(), Fault> {
        self.advance(1)?;
        output.printer.open_bracket(brackets);
        while !self.take_tag(tag::END) {
            output.printer.next_part();
            self.print_part(output)?;
        }
        output.printer.close();
        Ok(())
    }

    fn print_bytes(&mut self, output: &mut Output<'_>) -> Result<(), Fault> {
        output.printer.open_bracket("[]");
        for byte in self.take_bytes(tag::BYTES)? {
            output.printer.next_part();
            output.printer.value(&Node::number(byte));
            (output.after_part)(output.printer);
        }
        output.printer.close();
        Ok(())
    }

    /// The names of the next struct's fields, last first.
    fn field_names(&self) -> Result<Vec<&str>, Fault> {
        self.shape_names(self.lookahead().take_shape(tag::STRUCT).ok_or_else(damaged)?)
    }

    /// Whether the next value is one that RON writes between `(` and `)`.
    fn is_parenthesised(&self) -> Result<bool, Fault> {
        Ok(match self.peek()? {
            tag::STRUCT => self.field_names()?.into_iter().all(can_be_name),
            tag => matches!(tag, tag::TUPLE | tag::NEWTYPE),
        })
    }

    fn print_struct(&mut self, output: &mut Output<'_>) -> Result<(), Fault> {
        if matches!(self.field_names()?[..], [only] if is_reserved(only)) {
            return self.print_tree(output);
        }
        let is_parenthesised = output.printer.is_ron && self.is_parenthesised()?;
        let shape = self.take_shape(tag::STRUCT).ok_or_else(damaged)?;
        output.printer.open_bracket(if is_parenthesised { "()" } else { "{}" });
        for name in self.shape_names(shape)?.into_iter().rev() {
            if is_parenthesised {
                output.printer.field(name)
            } else {
                output.printer.key(name)
            }
            self.print_part(output)?;
        }
        output.printer.close();
        Ok(())
    }

    fn print_variant(&mut self, output: &mut Output<'_>) -> Result<(), Fault> {
        let name = self.variant_name()?;
        if is_reserved(name) {
            return self.print_tree(output);
        }
        self.take_shape(tag::VARIANT);
        if output.printer.is_ron && can_be_name(name) && self.is_parenthesised()? {
            output.printer.name(name);
            return self.print_part(output);
        }
        output.printer.open_object();
        output.printer.key(name);
        self.print_part(output)?;
        output.printer.close();
        Ok(())
    }

    fn map_form(&self, output: &Output<'_>) -> Result<MapForm, Fault> {
        let (mut reader, mut keys) = (self.lookahead(), MapKeys::default());
        reader.advance(1)?;
        while !reader.take_tag(tag::END) {
            keys.add(&reader.node(output.spell_entity)?);
            reader.skip_with_newtypes()?;
        }
        Ok(keys.form(output.printer.is_ron))
    }

    fn print_map(&mut self, output: &mut Output<'_>) -> Result<(), Fault> {
        let form = self.map_form(output)?;
        self.advance(1)?;
        output.printer.open_bracket(if form == MapForm::Pairs { "[]" } else { "{}" });
        match form {
            MapForm::Object => {
                while !self.take_tag(tag::END) {
                    output.printer.map_key(&self.node(output.spell_entity)?);
                    self.print_part(output)?;
                }
            }
            MapForm::Pairs => self.print_pairs(output)?,
            MapForm::Exact => {
                output.printer.has_exact_spellings = true;
                output.printer.key(ExactType::Map.key());
                output.printer.open_bracket("[]");
                self.print_pairs(output)?;
                output.printer.close();
            }
        }
        output.printer.close();
        Ok(())
    }

    /// Prints the rest of a map into an open list.
    fn print_pairs(&mut self, output: &mut Output<'_>) -> Result<(), Fault> {
        while !self.take_tag(tag::END) {
            output.printer.next_part();
            if self.len_of(2)? < LONG_VALUE {
                let pair = vec![self.node(output.spell_entity)?, self.node(output.spell_entity)?];
                output.printer.value(&Node::new(Kind::List(pair)));
                (output.after_part)(output.printer);
                continue;
            }
            output.printer.open_bracket("[]");
            for _ in 0..2 {
                output.printer.next_part();
                self.print_part(output)?;
            }
            output.printer.close();
        }
        Ok(())
    }
}
