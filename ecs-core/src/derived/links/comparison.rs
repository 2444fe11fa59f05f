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
    /// Compares `value` with the source's links, through the followed fields or through `all_fields`.
    #[inline]
    pub(super) fn run(
        &mut self,
        ops: &LinkOps,
        graph: &Graph,
        source: Entity,
        value: Option<&ErasedSlice<'_>>,
        all_fields: bool,
    ) {
        self.differences.clear();
        self.named.resize_with(ops.fields.len(), Vec::new);
        for (field, named) in (0..).zip(&mut self.named) {
            if all_fields || ops.field(field).on_dead.is_some() {
                ops.read_field(value, field, named);
                graph.outgoing(field).differences(source, field, named, &mut self.differences);
            }
        }
    }
}
