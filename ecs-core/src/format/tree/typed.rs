//! From a typed value to its tree, and from trees to a typed value with every fault that they have.

use std::cell::RefCell;
use std::collections::BTreeSet;

use foldhash::HashSet;

use super::amends::{Amend, Amends, Guess, MOST_FAULTS, NodeId, Remedy};
use super::node::{Node, Place};
use super::reading::{Context, locate};
use crate::base::erased::{Slice, Values};
use crate::format::codec::{Decoder, Encoder};
use crate::format::fault::{Cause, Fault, clipped};
use crate::format::tape::reader::Reader;
use crate::format::tape::writer::{Purpose, Writer};

impl Encoder {
    /// The tree of one value. `spell` gives the text for an entity's bits.
    pub(crate) fn tree(self, value: Slice<'_>, spell: &dyn Fn(u64) -> String) -> Result<Node, Fault> {
        self.tree_by(&mut Writer::new(Purpose::Text), value, spell)
    }

    /// [`tree`](Self::tree), with a writer that is used again.
    pub(crate) fn tree_by(
        self,
        writer: &mut Writer,
        value: Slice<'_>,
        spell: &dyn Fn(u64) -> String,
    ) -> Result<Node, Fault> {
        writer.bytes.clear();
        self.0(value, writer)?;
        Reader::new(&writer.bytes, writer.shapes()).node(spell)
    }

    /// Each key that the last of the values has, with the key above it.
    fn keys(self, values: &Values) -> BTreeSet<(String, String)> {
        let (values, mut keys) = (values.slice(), BTreeSet::new());
        if let Some(Ok(tree)) = values.len().checked_sub(1).map(|last| self.tree(values.row(last), &|_| String::new()))
        {
            tree.for_each_key(&mut Vec::new(), &mut |(key, _), above| _ = keys.insert(key_under(key, above)));
        }
        keys
    }
}

fn key_under(key: &Node, above: &[&str]) -> (String, String) {
    (key.word().unwrap_or_default().to_owned(), above.last().copied().unwrap_or_default().to_owned())
}

/// How to read one type from trees.
#[derive(Clone, Copy)]
pub(crate) struct Codec {
    pub(crate) encoder: Encoder,
    pub(crate) decoder: Decoder,
}

impl Codec {
    /// Reads `layers`, which are nearest first, as one more of `values`. After a fault there may be no
    /// new value, or one with blanks.
    pub(crate) fn read(self, layers: &[&Node], values: &mut Values) -> Vec<Fault> {
        self.read_amending(layers, &mut Amends::default(), values)
    }

    /// The keys in `layers` that count as fields, which leaves out what a nearer layer has replaced.
    /// `None` if they give no value.
    pub(crate) fn merged_keys(self, layers: &[&Node]) -> Option<HashSet<Place>> {
        let mut amends = Amends::default();
        self.read_amending(layers, &mut amends, &mut Values::default());
        amends.merged = Some(RefCell::default());
        self.attempt(layers, &amends, &mut Values::default()).ok().and(amends.merged).map(RefCell::into_inner)
    }

    fn read_amending(self, layers: &[&Node], amends: &mut Amends, values: &mut Values) -> Vec<Fault> {
        let mut faults = Vec::new();
        loop {
            let Err(mut fault) = self.attempt_guessing(layers, amends, values) else {
                if amends.met_opaque.get() {
                    self.find_ignored(layers, amends, values, &mut faults);
                }
                break;
            };
            if let Cause::Missing(name) = fault.cause
                && let Some(holder) =
                    amends.presumed.get_mut().iter().find(|its| its.fields.iter().any(|field| field == name))
            {
                fault.message += &format!(" (if `{}` is a struct, leave out its name)", clipped(&holder.name));
            }
            let goes_on = amends.take_up(&fault);
            faults.push(fault);
            if !goes_on {
                break;
            }
        }
        // A misspelled field is one mistake, not two.
        let meant = |fault: &Fault| if let Cause::Unknown(_, meant) = &fault.cause { meant.clone() } else { None };
        let meant: Vec<_> = faults.iter().filter_map(meant).collect();
        faults.retain(|fault| match fault.cause {
            Cause::Missing(name) => !meant.iter().any(|meant| meant == name),
            Cause::Silent => false,
            _ => true,
        });
        faults
    }

    /// [`read`](Self::read) for what a program wrote, where a field that the type writes and does not read is no fault.
    pub(crate) fn read_written(self, node: &Node, values: &mut Values) -> Vec<Fault> {
        let (before, amends) = (values.slice().len(), &mut Amends { unread: Some(Vec::new()), ..Amends::default() });
        let mut faults = self.read_amending(&[node], amends, values);
        if !faults.is_empty() && values.slice().len() > before {
            let written = self.encoder.keys(values);
            faults.retain(
                |fault| !matches!(&fault.cause, Cause::Unknown(name, _) if written.iter().any(|key| key.0 == *name)),
            );
        }
        faults
    }

    /// [`attempt`](Self::attempt), and if that fails, with each guess until one fits.
    fn attempt_guessing(self, layers: &[&Node], amends: &mut Amends, values: &mut Values) -> Result<(), Fault> {
        let Err(fault) = self.attempt(layers, amends, values) else { return Ok(()) };
        if amends.met_opaque.get() {
            for (bare_keys, wholes) in [(true, false), (false, true), (true, true)] {
                amends.guess = Guess { bare_keys, wholes };
                if self.attempt(layers, amends, values).is_ok() {
                    return Ok(());
                }
            }
        }
        amends.guess = Guess::default();
        Err(fault)
    }

    fn attempt(self, layers: &[&Node], amends: &Amends, values: &mut Values) -> Result<(), Fault> {
        let reading = Context { amends, depth: 0, flattened: false }.reading(layers[0], layers[1..].to_vec());
        let node = reading.node;
        (self.decoder.tree)(reading, values).map_err(|fault| locate(fault, node))
    }

    /// Under `flatten` and in tagged enums, serde drops unknown fields in silence. A field is unknown if
    /// the value does not write it, and comes out alike whatever stands in it.
    fn find_ignored(self, layers: &[&Node], amends: &mut Amends, values: &Values, faults: &mut Vec<Fault>) {
        let (written, mut probes) = (self.encoder.keys(values), 0);
        let presumed = amends.presumed.take();
        let mut is_ignored = |value| {
            let mut poisoned = Values::default();
            amends.list.push(Amend(value, Remedy::Poison));
            let outcome = self.attempt(layers, amends, &mut poisoned);
            amends.list.pop();
            outcome.is_ok() && self.encoder.keys(&poisoned) == written
        };
        let mut ignored: Option<Vec<&str>> = None;
        layers[0].for_each_key(&mut Vec::new(), &mut |(key, value), above| {
            let is_inside_ignored = ignored.as_ref().is_some_and(|path| above.starts_with(path));
            let is_reported = key.place == Place::NOWHERE || faults.iter().any(|fault| fault.place == Some(key.place));
            if is_inside_ignored || is_reported || probes == MOST_FAULTS || written.contains(&key_under(key, above)) {
                return;
            }
            probes += 1;
            if is_ignored(NodeId::of(value)) {
                let (name, holder) = key_under(key, above);
                let beside = written.iter().filter(|key| key.1 == holder).map(|key| key.0.as_str());
                let fault = Fault::unknown(&name, beside).at(key.place).within(&name);
                faults.push(above.iter().rev().fold(fault, Fault::within));
                ignored = Some(above.iter().copied().chain(key.word()).collect());
            }
        });
        // A struct's name has been taken for an unknown field of it, and all its fields have defaults.
        if let Some(named) = presumed.iter().find(|named| faults.is_empty() && is_ignored(named.data)) {
            let message = format!("a struct cannot give its name here; leave out `{}`", clipped(&named.name));
            faults.push(Fault::new(message).at(named.place));
        }
    }
}
