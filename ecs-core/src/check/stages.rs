//! Which stages come before which, in constant evaluation and for a schedule.
//!
//! Each stage has a static [`StageNode`] with the stages that its attribute names. A [`StageGraph`] gathers all that can be
//! reached from some of them. The derive looks for a cycle among those that one stage reaches, and a schedule among those
//! that all its stages do.

use super::message::{Finding, Message};
use super::signature::{BAD_RATE, is_valid_rate};
use crate::util::const_for::const_for;
use crate::util::static_ref::StaticRef;

/// A graph has a bit for each of its stages, the built-in ones included.
pub(crate) const MAX_STAGES: usize = u128::BITS as usize;

/// A stage, with what its attribute says.
pub struct StageNode {
    /// The type's name.
    pub name: &'static str,
    /// The module that defines it.
    pub module: &'static str,
    /// Identifies it.
    pub hash: u64,
    /// The `after` option.
    pub after: &'static [StageRef],
    /// The `before` option.
    pub before: &'static [StageRef],
    /// The `rate` option.
    pub rate: Option<f64>,
}

/// Refers to a stage's node.
pub type StageRef = StaticRef<StageNode>;

const fn built_in(name: &'static str, hash: u64, after: &'static [StageRef]) -> StageNode {
    StageNode { name, module: "ecs_core", hash, after, before: &[], rate: None }
}

static STARTUP: StageNode = built_in("Startup", 0, &[]);
static FIRST: StageNode = built_in("First", 1, &[StageRef::new(&STARTUP)]);
static UPDATE: StageNode = built_in("Update", 2, &[StageRef::new(&FIRST)]);
static LAST: StageNode = built_in("Last", 3, &[StageRef::new(&UPDATE)]);

/// In their order. They are the first stages of every graph.
pub const BUILT_IN_STAGES: [StageRef; 4] =
    [StageRef::new(&STARTUP), StageRef::new(&FIRST), StageRef::new(&UPDATE), StageRef::new(&LAST)];

/// Stages, known by the order in which they were found.
pub(crate) struct StageGraph {
    nodes: [StageRef; MAX_STAGES],
    pub(crate) len: usize,
    /// For each stage, a bit for each that an `after` or a `before` puts directly behind it.
    followers: [u128; MAX_STAGES],
}

impl StageGraph {
    /// The built-in stages, `roots`, and all that those name. `None` if that is too many.
    pub(crate) const fn of(roots: &[StageRef]) -> Option<Self> {
        let mut graph = Self { nodes: [BUILT_IN_STAGES[0]; MAX_STAGES], len: 0, followers: [0; MAX_STAGES] };
        const_for!(stages in &[&BUILT_IN_STAGES as &[StageRef], roots] => {
            const_for!(stage in stages => {
                if graph.add(*stage).is_none() {
                    return None;
                }
            });
        });
        let mut own = 0;
        while own < graph.len {
            let node = graph.node(own);
            const_for!(earlier in node.after => {
                let Some(earlier) = graph.add(*earlier) else { return None };
                graph.followers[earlier] |= 1 << own;
            });
            const_for!(later in node.before => {
                let Some(later) = graph.add(*later) else { return None };
                graph.followers[own] |= 1 << later;
            });
            own += 1;
        }
        Some(graph)
    }

    const fn add(&mut self, stage: StageRef) -> Option<usize> {
        if let Some(known) = self.index_of(stage) {
            return Some(known);
        }
        if self.len == MAX_STAGES {
            return None;
        }
        self.nodes[self.len] = stage;
        self.len += 1;
        Some(self.len - 1)
    }

    pub(crate) const fn index_of(&self, stage: StageRef) -> Option<usize> {
        let mut index = 0;
        while index < self.len {
            if self.node(index).hash == stage.get().hash {
                return Some(index);
            }
            index += 1;
        }
        None
    }

    pub(crate) const fn node(&self, index: usize) -> &'static StageNode {
        self.nodes[index].get()
    }

    /// Whether `earlier` must come before `later`, directly or not.
    pub(crate) const fn precedes(&self, earlier: usize, later: usize) -> bool {
        let (mut reached, mut followed) = (self.followers[earlier], 0_u128);
        while reached != followed {
            let next = (reached & !followed).trailing_zeros() as usize;
            followed |= 1 << next;
            reached |= self.followers[next];
        }
        reached >> later & 1 == 1
    }

    /// Whether the two are on one cycle.
    const fn share_a_cycle(&self, a: usize, b: usize) -> bool {
        self.precedes(a, b) && self.precedes(b, a)
    }

    /// What to say if the stage would have to come before itself.
    pub(crate) const fn cycle_through(&self, own: usize) -> Option<Message> {
        if !self.precedes(own, own) {
            return None;
        }
        let mut message = Message::new(&["stage `", self.node(own).name, "` would have to run before itself"]);
        let (mut other, mut joint) = (0, ", through `");
        while other < self.len {
            if other != own && self.share_a_cycle(own, other) {
                message.push(&[joint, self.node(other).name, "`"]);
                joint = " and `";
            }
            other += 1;
        }
        message.push(&["; remove an `after` or a `before`"]);
        Some(message)
    }
}

/// Checks a derived stage. The finding's positions are its order, and then its `rate`.
pub const fn check_stage(stage: StageRef) -> Finding {
    let node = stage.get();
    if let Some(rate) = node.rate
        && !is_valid_rate(rate)
    {
        return Finding(Some((1, Message::new(&["stage `", node.name, "`: ", BAD_RATE]))));
    }
    let Some(graph) = StageGraph::of(&[stage]) else { return Finding(None) };
    let own = BUILT_IN_STAGES.len();
    let Some(message) = graph.cycle_through(own) else { return Finding(None) };
    // Of the stages that can see a cycle, one reports it: the first by name.
    let mut other = own + 1;
    while other < graph.len {
        if graph.share_a_cycle(own, other)
            && is_earlier(graph.node(other).name, node.name)
            && let Some(theirs) = StageGraph::of(&[graph.nodes[other]])
            && theirs.index_of(stage).is_some()
        {
            return Finding(None);
        }
        other += 1;
    }
    Finding(Some((0, message)))
}

/// `a < b`, which constant evaluation lacks.
const fn is_earlier(a: &str, b: &str) -> bool {
    let (a, b, mut index) = (a.as_bytes(), b.as_bytes(), 0);
    while index < a.len() && index < b.len() && a[index] == b[index] {
        index += 1;
    }
    index < b.len() && (index == a.len() || a[index] < b[index])
}
