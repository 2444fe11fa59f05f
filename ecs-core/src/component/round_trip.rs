//! Writes a value and reads it back, to be sure that it does not change on the way.
//!
//! A type that says what it wants of each part cannot be misled by how that part is spelled. Under `flatten` and in
//! tagged and untagged enums, serde does not say, and goes by what it finds. Such a value is spelled plainly if that
//! reads back the same, and otherwise more precisely. If even the binary encoding comes back as something else, serde
//! itself cannot tell the two apart, and the value is refused.

use ecs_format::{Fault, Format, Node, Precision, Printer, TextFile, find_change, is_same_value, read_written};

use super::codec::Codec;
use crate::entity::id::Entity;
use crate::entity::mapping::EntityMapping;
use crate::util::erased::{ErasedSlice, ErasedVec};

/// The way that a value takes to be read again.
#[derive(Clone, Copy)]
pub(crate) struct RoundTrip<'a> {
    pub(crate) codec: Codec,
    /// `None` if the tree is read as it is, without being printed.
    pub(crate) format: Option<Format>,
    pub(crate) entities: EntitySpelling<'a>,
}

/// How the value's entities are spelled and read.
#[derive(Clone, Copy)]
pub(crate) enum EntitySpelling<'a> {
    /// By their ids, as in a save.
    Ids,
    /// As in a template. `names` are those of the value's placeholders.
    Placeholders { names: &'a [Box<str>], takes_ids: bool },
}

/// The fault for a value that was written, and gave `fault` when it was read back.
pub(crate) fn unreadable(fault: Fault) -> Fault {
    Fault::new(format_args!("its `Deserialize` cannot read what its `Serialize` writes: {fault}"))
}

impl RoundTrip<'_> {
    /// The value's tree, whether or not that reads back.
    pub(crate) fn tree(self, value: ErasedSlice<'_>, precision: Precision) -> Result<Node, Fault> {
        let names = if let EntitySpelling::Placeholders { names, .. } = self.entities { names } else { &[] };
        self.codec.encoder.precise_tree(value, precision, &|bits| Entity::spell_among(bits, names))
    }

    /// The plainest tree that reads back as the value.
    ///
    /// A type may change its own value as it is read, as with a `skip_deserializing` field. No tree gives that one
    /// back, so the result is then the plainest that reads as the most precise does.
    pub(crate) fn faithful_tree(self, value: ErasedSlice<'_>) -> Result<Node, Fault> {
        let original = self.tree(value, Precision::Numbers)?;
        let mut readable = Vec::new();
        let mut first_fault = None;
        for precision in [Precision::Plain, Precision::Kinds, Precision::Numbers] {
            let tree = self.tree(value, precision)?;
            match self.read_back(value, &original, &tree) {
                Ok(result) if is_same_value(&result, &original) => return Ok(tree),
                Ok(result) => readable.push((tree, result)),
                Err(fault) => _ = first_fault.get_or_insert(fault),
            }
        }
        let mut first_change = None;
        for (_, best) in readable.iter().rev() {
            match self.change(&original, best) {
                Some(change) => _ = first_change.get_or_insert(change),
                None => {
                    let plainest = readable.iter().position(|(_, result)| is_same_value(result, best));
                    return Ok(readable.swap_remove(plainest.expect("the best is among them")).0);
                }
            }
        }
        Err(first_change.or(first_fault).expect("each precision has given a fault or a change"))
    }

    /// Refuses a value that has come back as `result`, if that is another kind of value.
    pub(crate) fn check_unchanged(self, value: ErasedSlice<'_>, result: ErasedSlice<'_>) -> Result<(), Fault> {
        let trees = [self.tree(value, Precision::Numbers)?, self.tree(result, Precision::Numbers)?];
        match self.change(&trees[0], &trees[1]) {
            Some(change) => Err(change),
            None if self.codec.has_changed_variant(value, result) => Err(other_variant()),
            None => Ok(()),
        }
    }

    fn change(self, original: &Node, result: &Node) -> Option<Fault> {
        let mut change = self.mapping().apply(|| find_change(self.codec, original, result))?;
        change.message += UNTAGGED_ADVICE;
        Some(change)
    }

    fn mapping(self) -> EntityMapping {
        match self.entities {
            EntitySpelling::Ids => EntityMapping::Unchanged,
            EntitySpelling::Placeholders { takes_ids, .. } => {
                EntityMapping::Placeholders { names: Vec::new(), takes_ids }
            }
        }
    }

    /// Reads `tree`, and gives the most precise tree of the result. `original` is that of `value`.
    fn read_back(self, value: ErasedSlice<'_>, original: &Node, tree: &Node) -> Result<Node, Fault> {
        let mut mapping = self.mapping();
        let result = mapping.apply(|| self.read(tree))?;
        let names = mapping.into_placeholders();
        let spell = |bits| Entity::spell_among(bits, &names);
        let result_tree = self.codec.encoder.precise_tree(result.slice(), Precision::Numbers, &spell)?;
        if self.codec.has_changed_variant(value, result.slice()) {
            return Err(self.change(original, &result_tree).unwrap_or_else(other_variant));
        }
        Ok(result_tree)
    }

    /// Reads one value, by the same calls as a load.
    fn read(self, tree: &Node) -> Result<ErasedVec, Fault> {
        let (mut values, mut faults) = (ErasedVec::default(), Vec::new());
        match self.format {
            None => faults = read_written(self.codec, tree, &[], &mut values),
            Some(format) => {
                let mut printer = Printer::new(format);
                printer.value(tree);
                let file = TextFile::decode(printer.text.as_bytes(), format);
                if let Some(mut parsed) = file.parse(0, &mut faults) {
                    if printer.has_exact_spellings {
                        parsed.resolve_exact_spellings();
                    }
                    faults.extend(read_written(self.codec, &parsed, &[file.dialect()], &mut values));
                }
            }
        }
        faults.into_iter().next().map_or(Ok(values), |fault| Err(unreadable(fault)))
    }
}

const UNTAGGED_ADVICE: &str = "; serde takes the first variant of an untagged enum that fits, so reorder or tag them";

fn other_variant() -> Fault {
    Fault::new(format_args!("it would load as another variant{UNTAGGED_ADVICE}"))
}
