//! A row's figures, the ratios between them, and their line in the Markdown table.

use crate::race::Library::{self, *};
use crate::target::{Method, Rivals, SMALL_RATIO, Target};

const COLUMNS: [(Library, &str); 7] = [
    (Ours, "ecs-core"),
    (Plain, "Plain"),
    (Hecs, "hecs"),
    (Bevy, "bevy_ecs"),
    (Flecs, "flecs_ecs"),
    (Sparsey, "sparsey"),
    (Shipyard, "shipyard"),
];

/// What one entrant took, in its row's unit.
#[derive(Clone, Copy)]
pub struct Figure {
    pub library: Library,
    pub api: &'static str,
    pub method: Method,
    pub cost: f64,
}

pub struct Results {
    pub name: &'static str,
    pub unit: &'static str,
    pub target: Option<Target>,
    pub figures: Vec<Figure>,
}

pub fn print_heading() {
    let libraries = COLUMNS.map(|(_, name)| name).join(" | ");
    println!("| Workload | Unit | {libraries} | Against the best peer | Against bevy_ecs | Target | Result |");
    println!("|---|---|{}---|---|", "--:|".repeat(COLUMNS.len() + 2));
}

impl Results {
    fn best(&self, counts: impl Fn(&Figure) -> bool) -> Option<f64> {
        self.figures.iter().filter(|figure| counts(figure)).map(|figure| figure.cost).reduce(f64::min)
    }

    fn column(&self, library: Library) -> Option<f64> {
        self.best(|figure| figure.library == library && figure.method != Method::View)
    }

    /// Our speed over that of the best of `rivals`.
    pub fn against(&self, rivals: Rivals) -> Option<f64> {
        Some(self.best(|figure| rivals.include(figure))? / self.column(Ours)?)
    }

    /// Our speed over the speed that would just meet the target.
    pub fn margin(&self) -> Option<f64> {
        match self.target? {
            Target::Times(ratio, rivals) => Some(self.against(rivals)? / ratio),
            Target::AtMost(cost) => Some(cost / self.column(Ours)?),
        }
    }

    fn verdict(&self) -> Option<String> {
        let is_met = self.margin()? >= 1.0;
        let word = if is_met { "met" } else { "**missed**" };
        let Target::Times(goal, rivals) = self.target? else { return Some(word.to_owned()) };
        let ratio = self.against(rivals)?;
        if goal < SMALL_RATIO {
            return Some(format!("{:.1} times, {word}", 1.0 / ratio));
        }
        // A near miss must not be rounded up to the target.
        Some(format!("{}, {word}", times(if is_met { ratio } else { ratio.min(goal - 0.01) })))
    }

    pub fn print(&self, every_api: bool) {
        let costs = COLUMNS.map(|(library, _)| self.column(library).map(rounded));
        let ratios = [Rivals::Peers, Rivals::Bevy].map(|rivals| self.against(rivals).map(times));
        let goal = [self.target.map(|target| target.to_string()), self.verdict()];
        let cells: Vec<_> = costs.into_iter().chain(ratios).chain(goal).map(Option::unwrap_or_default).collect();
        println!("| `{}` | {} | {} |", self.name, self.unit, cells.join(" | "));
        for Figure { library, api, cost, .. } in self.figures.iter().filter(|_| every_api) {
            println!("    {:>8}  {library:?}: {api}", rounded(*cost));
        }
    }
}

pub fn times(ratio: f64) -> String {
    format!("{ratio:.2}×")
}

/// Three significant digits.
fn rounded(value: f64) -> String {
    let decimals = if value == 0.0 { 0.0 } else { (2.0 - value.log10().floor()).clamp(0.0, 3.0) };
    format!("{value:.*}", decimals as usize)
}
