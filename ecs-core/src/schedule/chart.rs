//! Draws a schedule as a Mermaid flowchart, from the same segments and graphs by which it runs.

use std::fmt::Write;
use std::ops::Range;

use super::frame::Schedule;
use super::graph::Graph;
use super::stage::StagePlan;
use crate::system::function::placement::StageKey;
use crate::util::names::mermaid_label;

impl Schedule {
    /// The schedule as a [Mermaid](https://mermaid.js.org) flowchart, with a box for each stage.
    ///
    /// Systems are numbered in their order. Two may overlap unless arrows lead from one to the other,
    /// and a hexagon is a point where commands apply.
    pub fn to_mermaid(&self) -> String {
        let mut chart = String::from("flowchart TD\n");
        let ids: Vec<_> = self.stages.iter().enumerate().map(|(index, stage)| id_of(stage, index)).collect();
        for (stage, id) in self.stages.iter().zip(&ids) {
            draw_stage(stage, id, &mut chart);
        }
        for pair in ids.windows(2) {
            _ = writeln!(chart, "    {} ==> {}", pair[0], pair[1]);
        }
        chart
    }
}

/// A user's name may be repeated, or mean something to Mermaid, so it is only a label.
fn id_of(plan: &StagePlan, index: usize) -> String {
    if let StageKey::BuiltIn(_) = plan.key { plan.name().to_owned() } else { format!("Stage{index}_") }
}

fn draw_stage(plan: &StagePlan, id: &str, chart: &mut String) {
    let label = if id == plan.name() { String::new() } else { format!("[\"{}\"]", mermaid_label(plan.name())) };
    _ = writeln!(chart, "    subgraph {id}{label}");
    // The nodes that the next segment must wait for.
    let mut last_nodes: Vec<String> = Vec::new();
    for (step, group) in plan.groups().enumerate() {
        last_nodes = match group {
            Some(range) => draw_systems(plan, id, range, &last_nodes, chart),
            None => {
                let node = format!("{id}_apply{step}");
                _ = writeln!(chart, "        {node}{{{{\"apply commands\"}}}}");
                draw_arrows(&last_nodes, &node, chart);
                vec![node]
            }
        };
    }
    chart.push_str("    end\n");
}

/// Draws the systems of one segment, which follows the nodes in `previous`. Gives those that no other in the segment waits
/// for.
fn draw_systems(
    plan: &StagePlan,
    id: &str,
    range: Range<usize>,
    previous: &[String],
    chart: &mut String,
) -> Vec<String> {
    let systems = &plan.systems[range.clone()];
    let graph = Graph::new(systems, range.start);
    let number = |index: usize| range.start + index + 1;
    let node = |index: usize| format!("{id}{}", number(index));
    for (index, scheduled) in systems.iter().enumerate() {
        _ = writeln!(chart, "        {}[\"{}: {}\"]", node(index), number(index), mermaid_label(scheduled.system.name));
        let earlier: Vec<_> = graph.waits_for(index).iter().copied().map(node).collect();
        draw_arrows(if earlier.is_empty() { previous } else { &earlier }, &node(index), chart);
    }
    (0..systems.len()).filter(|&index| graph.unblocks(index).is_empty()).map(node).collect()
}

fn draw_arrows(from: &[String], to: &str, chart: &mut String) {
    for from in from {
        _ = writeln!(chart, "        {from} --> {to}");
    }
}
