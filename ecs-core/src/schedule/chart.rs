//! Draws a schedule.

use std::fmt::Write;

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
        self.stages.iter().for_each(|stage| draw(stage, &mut chart));
        for pair in self.stages.windows(2) {
            _ = writeln!(chart, "    {:?} ==> {:?}", pair[0].stage, pair[1].stage);
        }
        chart
    }
}

fn draw(plan: &StagePlan, chart: &mut String) {
    let stage = format!("{:?}", plan.stage);
    _ = writeln!(chart, "    subgraph {stage}");
    // The nodes that whatever comes next must wait for.
    let mut ends: Vec<String> = Vec::new();
    let join = |chart: &mut String, from: &[String], to: &str| {
        from.iter().for_each(|from| _ = writeln!(chart, "        {from} --> {to}"))
    };
    for (step, group) in plan.groups().enumerate() {
        let Some(range) = group else {
            let apply = format!("{stage}_apply{step}");
            _ = writeln!(chart, "        {apply}{{{{\"apply commands\"}}}}");
            join(chart, &ends, &apply);
            ends = vec![apply];
            continue;
        };
        let (graph, node) = (Graph::new(&plan.slots[range.clone()], range.start), |index: usize| {
            format!("{stage}{}", range.start + index + 1)
        });
        for (index, slot) in plan.slots[range.clone()].iter().enumerate() {
            _ = writeln!(
                chart,
                "        {}[\"{}: {}\"]",
                node(index),
                range.start + index + 1,
                mermaid_label(slot.system.name)
            );
            let earlier: Vec<_> = graph.waits_for[index].iter().copied().map(node).collect();
            join(chart, if earlier.is_empty() { &ends } else { &earlier }, &node(index));
        }
        ends = (0..range.len()).filter(|&index| graph.unblocks[index].is_empty()).map(node).collect();
    }
    chart.push_str("    end\n");
}
