//! A parameter, or a part of one, with the name that messages give it, such as `spatial.bodies`.
//!
//! The checks take a parameter apart until they reach plain needs. A struct's parts are its fields, and a set's are its
//! members. The parts of a query that follows links are what it borrows of its own entities, and then each hop, which
//! conflicts as a second query would.

use std::fmt;

use super::message::Message;
use super::term::{Hop, NamedLink, Need};

#[derive(Clone, Copy)]
pub(crate) struct Param<'a> {
    pub(crate) need: &'a Need,
    name: &'a str,
    /// The parameter that it is a field of.
    owner: Option<&'a Param<'a>>,
    /// Whether the need's hops are left out, as they are parts of their own.
    is_without_hops: bool,
    /// The last hop by which it is reached, if any.
    pub(crate) hop: Option<&'static Hop>,
    /// How many hops that is.
    depth: usize,
    /// Whether they start from the entity that the system is visiting.
    starts_at_row: bool,
}

impl<'a> Param<'a> {
    pub(crate) const fn new(name: &'a str, need: &'a Need) -> Self {
        let starts_at_row = matches!(need, Need::Row(_));
        Self { need, name, owner: None, is_without_hops: false, hop: None, depth: 0, starts_at_row }
    }

    pub(crate) const fn has_parts(&self) -> bool {
        match self.need {
            Need::Each(_) | Need::Fields(_) => true,
            Need::Row(term) | Need::Query(term) => !self.is_without_hops && term.hop(&mut 0).is_some(),
            _ => false,
        }
    }

    /// Whether its parts are used at once, and so must not conflict.
    pub(crate) const fn holds_parts_together(&self) -> bool {
        !matches!(self.need, Need::Each(_))
    }

    /// Only for one that [`has_parts`](Self::has_parts).
    pub(crate) const fn part(&'a self, index: usize) -> Option<Self> {
        match self.need {
            Need::Each(members) if index < members.len() => {
                Some(Self { owner: self.owner, ..Self::new(self.name, &members[index]) })
            }
            Need::Fields(fields) if index < fields.needs.len() => {
                Some(Self { owner: Some(self), ..Self::new(fields.name(index), &fields.needs[index]) })
            }
            Need::Row(_) | Need::Query(_) if index == 0 => Some(Self { is_without_hops: true, ..*self }),
            Need::Row(term) | Need::Query(term) => match term.hop(&mut (index - 1)) {
                Some(hop) => Some(Self { need: &hop.need, hop: Some(hop), depth: self.depth + 1, ..*self }),
                None => None,
            },
            _ => None,
        }
    }

    pub(crate) fn parts(&'a self) -> impl Iterator<Item = Self> {
        (0..).map_while(|index| self.part(index))
    }

    /// Whether it writes through a link outside a system's own loop, where two rows' items could be alive at once.
    pub(crate) const fn writes_through_a_query(&self) -> bool {
        matches!(self.hop, Some(hop) if !self.starts_at_row && hop.target.writes())
    }

    /// The link, if one of the two is the loop's own entity and the other is one hop from that. If the link is
    /// `acyclic`, those are never the same entity.
    pub(crate) const fn link_between(&self, other: &Self) -> Option<&'static NamedLink> {
        match (self.hop, other.hop) {
            (Some(hop), None) | (None, Some(hop))
                if self.starts_at_row && other.starts_at_row && self.depth + other.depth == 1 =>
            {
                Some(hop.link)
            }
            _ => None,
        }
    }

    /// The end of a message about a conflict between the two.
    pub(crate) const fn remedy(&self, other: &Self) -> &'static str {
        match self.link_between(other) {
            Some(link) if link.field.acyclic => {
                "; have the system go `down` or `up` that link, as in `#[system(down = ChildOf)]`, or make them disjoint with `Without`"
            }
            _ if self.hop.is_some() || other.hop.is_some() => {
                "; a link can lead to any entity, so make them disjoint with `Without` in the filter of the `Via`, or take one `Query` and call `get`"
            }
            _ => "; take one of them, make them disjoint with `Without`, or put them in a `ParamSet`",
        }
    }

    pub(super) const fn write_name(&self, message: &mut Message) {
        if let Some(owner) = self.owner {
            owner.write_name(message);
            message.push(&["."]);
        }
        message.push(&[self.name]);
    }

    /// What a message adds after "writes" or "borrows", to tell a hop from the rest of its parameter.
    pub(crate) const fn route(&self) -> &'static str {
        if self.hop.is_some() { " through a link" } else { "" }
    }
}

impl fmt::Display for Param<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut name = Message::new(&[]);
        self.write_name(&mut name);
        f.write_str(name.as_str())
    }
}
