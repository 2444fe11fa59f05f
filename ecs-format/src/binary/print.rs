//! Prints an encoded value as text, without a tree of the whole.
//!
//! A long list, struct or map cannot fit on one line, so its parts can be printed one at a time. Any other value is
//! printed from its tree. The text is the same either way.

use super::reader::{BinaryReader, damaged};
use super::tag;
use crate::fault::Fault;
use crate::text::print::{Printer, is_name};

/// No value of this many encoded bytes fits on one line. Each printed character stands for at most a number's 17 bytes
/// and the tags of the 100 newtypes or options that could be around it.
const LONG: usize = 1 << 14;

type SpellEntity<'a> = &'a dyn Fn(u64) -> String;

impl BinaryReader<'_> {
    /// Prints the next value as [`Printer::value`] prints its [tree](Self::node), in less memory if the value is long.
    pub fn print(&mut self, printer: &mut Printer, spell_entity: &dyn Fn(u64) -> String) -> Result<(), Fault> {
        let mut after_value = self.lookahead();
        after_value.skip_with_newtypes()?;
        let is_long = self.left() - after_value.left() >= LONG;
        match self.peek()? {
            tag::LIST if is_long => self.print_list(printer, spell_entity),
            tag::STRUCT if is_long && self.has_plain_field_names()? => self.print_struct(printer, spell_entity),
            tag::MAP if is_long && self.has_plain_keys()? => self.print_map(printer, spell_entity),
            _ => self.node(spell_entity).map(|node| printer.value(&node)),
        }
    }

    /// Whether RON can write each field name of the next struct without quotes.
    fn has_plain_field_names(&self) -> Result<bool, Fault> {
        let shape = self.lookahead().take_shape(tag::STRUCT).ok_or_else(damaged)?;
        Ok(self.shape_names(shape)?.into_iter().all(is_name))
    }

    /// Whether each key of the next map is a string that cannot be taken for a reserved key, such as `$some`.
    fn has_plain_keys(&self) -> Result<bool, Fault> {
        let mut reader = self.lookahead();
        reader.advance(1)?;
        while !reader.take_tag(tag::END) {
            if reader.peek()? != tag::STR || reader.take_str(tag::STR)?.starts_with('$') {
                return Ok(false);
            }
            reader.skip_with_newtypes()?;
        }
        Ok(true)
    }

    fn print_list(&mut self, printer: &mut Printer, spell_entity: SpellEntity<'_>) -> Result<(), Fault> {
        self.advance(1)?;
        printer.open_list();
        while !self.take_tag(tag::END) {
            printer.next_part();
            self.nested(|reader| reader.print(printer, spell_entity))?;
        }
        printer.close();
        Ok(())
    }

    fn print_struct(&mut self, printer: &mut Printer, spell_entity: SpellEntity<'_>) -> Result<(), Fault> {
        let shape = self.take_shape(tag::STRUCT).ok_or_else(damaged)?;
        printer.open_struct();
        for name in self.shape_names(shape)?.into_iter().rev() {
            printer.field(name);
            self.nested(|reader| reader.print(printer, spell_entity))?;
        }
        printer.close();
        Ok(())
    }

    fn print_map(&mut self, printer: &mut Printer, spell_entity: SpellEntity<'_>) -> Result<(), Fault> {
        self.advance(1)?;
        printer.open_object();
        while !self.take_tag(tag::END) {
            printer.key(self.take_str(tag::STR)?);
            self.nested(|reader| reader.print(printer, spell_entity))?;
        }
        printer.close();
        Ok(())
    }
}
