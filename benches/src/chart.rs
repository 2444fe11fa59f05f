//! Draws the ratios against the best peer as an SVG bar chart, on a log scale.

use crate::table::{Results, times};
use crate::target::Rivals;

const NAMESPACE: &str = "http://www.w3.org/2000/svg";

const WIDTH: f64 = 800.0;
const PLOT_LEFT: f64 = 160.0;
const PLOT_RIGHT: f64 = 540.0;
const PLOT_TOP: f64 = 84.0;
const ROW_HEIGHT: f64 = 22.0;

const INK: &str = "#222222";
const GRID: &str = "#dddddd";
const MET: &str = "#3b7dbf";
const MISSED: &str = "#e08a2e";

struct Bar<'a> {
    row: &'a Results,
    ratio: f64,
    /// The ratio at which the target would just be met, whichever rivals it names.
    mark: Option<f64>,
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{words}</text>"#)
}

fn rectangle(x: f64, y: f64, width: f64, height: f64, colour: &str) -> String {
    format!(r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{colour}"/>"#)
}

/// Leaves out the rows that no peer entered.
pub fn draw(rows: &[Results]) -> String {
    let bars = rows.iter().filter_map(|row| {
        let ratio = row.against(Rivals::Peers)?;
        Some(Bar { row, ratio, mark: row.margin().map(|margin| ratio / margin) })
    });
    let bars: Vec<_> = bars.collect();
    let powers = || bars.iter().flat_map(|bar| [Some(bar.ratio), bar.mark]).flatten().map(f64::log2);
    let (low, high) = (powers().fold(-1.0, f64::min).floor(), powers().fold(1.0, f64::max).ceil());
    let x = |ratio: f64| PLOT_LEFT + (ratio.log2() - low) / (high - low) * (PLOT_RIGHT - PLOT_LEFT);
    let plot_height = bars.len() as f64 * ROW_HEIGHT;
    let height = PLOT_TOP + plot_height + 16.0;

    let mut parts = vec![
        format!(r#"<svg xmlns="{NAMESPACE}" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}">"#),
        rectangle(0.0, 0.0, WIDTH, height, "#ffffff"),
        format!(r#"<g font-family="sans-serif" font-size="13" fill="{INK}">"#),
        text(16.0, 24.0, "start", "ecs-core against the best peer, on a log scale. Right of 1× is faster, or smaller."),
        text(PLOT_RIGHT + 76.0, PLOT_TOP - 8.0, "start", "Target"),
    ];
    for (left, width, colour, meaning) in
        [(16.0, 12.0, MET, "Met"), (86.0, 12.0, MISSED, "Missed"), (176.0, 2.0, INK, "Where the target lies")]
    {
        parts.extend([rectangle(left, 36.0, width, 12.0, colour), text(left + width + 6.0, 47.0, "start", meaning)]);
    }
    for ratio in (low as i32..=high as i32).map(|power| 2.0_f64.powi(power)) {
        parts.push(rectangle(x(ratio) - 0.5, PLOT_TOP, 1.0, plot_height, if ratio == 1.0 { "#888888" } else { GRID }));
        parts.push(text(x(ratio), PLOT_TOP - 8.0, "middle", &format!("{ratio}×")));
    }
    for (index, &Bar { row, ratio, mark }) in bars.iter().enumerate() {
        let top = PLOT_TOP + index as f64 * ROW_HEIGHT;
        let colour = if mark.is_some_and(|mark| ratio < mark) { MISSED } else { MET };
        parts.push(text(PLOT_LEFT - 12.0, top + 15.0, "end", row.name));
        parts.push(rectangle(x(ratio.min(1.0)), top + 5.0, (x(ratio) - x(1.0)).abs().max(2.0), 12.0, colour));
        parts.extend(mark.map(|mark| rectangle(x(mark) - 1.0, top + 2.0, 2.0, 18.0, INK)));
        parts.push(text(PLOT_RIGHT + 60.0, top + 15.0, "end", &times(ratio)));
        parts.extend(row.target.map(|target| text(PLOT_RIGHT + 76.0, top + 15.0, "start", &target.to_string())));
    }
    parts.join("\n") + "\n</g>\n</svg>\n"
}
