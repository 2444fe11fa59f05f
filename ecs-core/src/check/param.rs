//! A parameter, or a part of one, with the name that messages give it, such as `spatial.bodies`.

use std::fmt;

use super::message::Message;
use super::term::Need;

#[derive(Clone, Copy)]
pub(crate) struct Param<'a> {
    pub(crate) need: &'a Need,
    name: &'a str,
    /// The parameter that it is a field of.
    owner: Option<&'a Param<'a>>,
}

impl<'a> Param<'a> {
    pub(crate) const fn new(name: &'a str, need: &'a Need) -> Self {
        Self { need, name, owner: None }
    }

    /// A field, or a member of a set. A member has no name of its own.
    pub(crate) const fn part(&'a self, index: usize) -> Option<Self> {
        match self.need {
            Need::Each(members) if index < members.len() => Some(Self { need: &members[index], ..*self }),
            Need::Fields(fields) if index < fields.needs.len() => {
                Some(Self { need: &fields.needs[index], name: fields.name(index), owner: Some(self) })
            }
            _ => None,
        }
    }

    pub(crate) fn parts(&'a self) -> impl Iterator<Item = Self> {
        (0..).map_while(|index| self.part(index))
    }

    pub(super) const fn write_name(&self, message: &mut Message) {
        if let Some(owner) = self.owner {
            owner.write_name(message);
            message.push(&["."]);
        }
        message.push(&[self.name]);
    }
}

impl fmt::Display for Param<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut name = Message::new(&[]);
        self.write_name(&mut name);
        f.write_str(name.as_str())
    }
}
