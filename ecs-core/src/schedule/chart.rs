//! Draws a schedule as a Mermaid flowchart, from the same steps and graphs by which it runs.

use std::fmt::Write;
use std::ops::Range;

use super::frame::Schedule;
use super::graph::Graph;
use super::stage::StagePlan;
use crate::util::names::mermaid_label;

impl Schedule {
    /// The schedule as a [Mermaid](https://mermaid.js.org) flowchart, with a box for each stage.
    ///
    /// Systems are numbered in their order. Two may overlap unless arrows lead from one to the other,
    /// and a hexagon is a point where commands apply.
    pub fn to_mermaid(&self) -> String {
        let mut chart = String::from("flowchart TD\n");
        for stage in &self.stages {
            draw_stage(stage, &mut chart);
        }
        for pair in self.stages.windows(2) {
            _ = writeln!(chart, "    {:?} ==> {:?}", pair[0].stage, pair[1].stage);
        }
        chart
    }
}

fn draw_stage(plan: &StagePlan, chart: &mut String) {
    _ = writeln!(chart, "    subgraph {:?}", plan.stage);
    // The nodes that the next step must wait for.
    let mut last_nodes: Vec<String> = Vec::new();
    for (step, group) in plan.groups().enumerate() {
        last_nodes = match group {
            Some(range) => draw_systems(plan, range, &last_nodes, chart),
            None => {
                let node = format!("{:?}_apply{step}", plan.stage);
                _ = writeln!(chart, "        {node}{{{{\"apply commands\"}}}}");
                draw_arrows(&last_nodes, &node, chart);
                vec![node]
            }
        };
    }
    chart.push_str("    end\n");
}

/// Draws the systems of one step, which follows the nodes in `previous`. Gives those that no other in the step waits
/// for.
fn draw_systems(plan: &StagePlan, range: Range<usize>, previous: &[String], chart: &mut String) -> Vec<String> {
    let systems = &plan.systems[range.clone()];
    let graph = Graph::new(systems, range.start);
    let number = |index: usize| range.start + index + 1;
    let node = |index: usize| format!("{:?}{}", plan.stage, number(index));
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
