//! Comparing one source's value with its links in the graph.

use super::graph::Graph;
use super::link_list::Difference;
use super::ops::LinkOps;
use crate::entity::id::Entity;
use crate::util::erased::ErasedSlice;

/// One source's value, compared with the graph. It is kept for its buffers.
#[derive(Default)]
pub(super) struct Comparison {
    /// By field, what it names in its own order.
    pub(super) named: Vec<Vec<Entity>>,
    /// By field and then by target.
    pub(super) differences: Vec<Difference>,
}

impl Comparison {
    /// Reads the followed fields of `value`, or `all_fields`. With no value, they name nothing. This runs user code.
    #[inline(always)]
    pub(super) fn read(&mut self, ops: &LinkOps, value: Option<&ErasedSlice<'_>>, all_fields: bool) {
        if self.named.len() != ops.fields.len() {
            self.named.resize_with(ops.fields.len(), Vec::new);
        }
        for (field, named) in (0..).zip(&mut self.named) {
            if ops.is_compared(field, all_fields) {
                ops.read_field(value, field, named);
            }
        }
    }

    /// Finds how the fields that have been read differ from the source's links.
    pub(super) fn compare(&mut self, ops: &LinkOps, graph: &Graph, source: Entity, all_fields: bool) {
        self.differences.clear();
        for (field, named) in (0..).zip(&self.named) {
            if ops.is_compared(field, all_fields) {
                graph.outgoing(field).differences(source, field, named, &mut self.differences);
            }
        }
    }

    /// Both steps, for the followed fields.
    pub(super) fn run(&mut self, ops: &LinkOps, graph: &Graph, source: Entity, value: Option<&ErasedSlice<'_>>) {
        self.read(ops, value, false);
        self.compare(ops, graph, source, false);
    }
}
