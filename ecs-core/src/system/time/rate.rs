//! A number of runs a second, as an exact fraction.
//!
//! The number of runs that are due is worked out from the total elapsed time, in integers. Nothing is accumulated from
//! frame to frame, so the count never drifts.

use std::cmp::Ordering;
use std::time::Duration;

use crate::check::signature::is_valid_rate;

const NANOS: u128 = 1_000_000_000;

/// `runs` in every `seconds`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rate {
    runs: u32,
    seconds: u32,
}

impl Rate {
    /// The simplest fraction that rounds to `rate`: a tenth for `0.1`, a third for `1.0 / 3.0`. `None` if the rate is
    /// out of range.
    pub(crate) fn new(rate: f64) -> Option<Self> {
        if !is_valid_rate(rate) {
            return None;
        }
        // Steps through the convergents of the continued fraction, until one equals `rate` or the next overflows.
        let mut older = Self { runs: 0, seconds: 1 };
        let mut best = Self { runs: 1, seconds: 0 };
        let mut rest = rate;
        while f64::from(best.runs) / f64::from(best.seconds) != rate {
            let next = |best: u32, older: u32| best.checked_mul(rest as u32)?.checked_add(older);
            let (Some(runs), Some(seconds)) = (next(best.runs, older.runs), next(best.seconds, older.seconds)) else {
                break;
            };
            older = best;
            best = Self { runs, seconds };
            rest = rest.fract().recip();
        }
        Some(best)
    }

    /// `elapsed × rate`, as a numerator and a denominator.
    fn progress(self, elapsed: Duration) -> (u128, u128) {
        (elapsed.as_nanos() * u128::from(self.runs), NANOS * u128::from(self.seconds))
    }

    /// How many runs have fallen due by `elapsed`.
    pub(crate) fn runs_by(self, elapsed: Duration) -> u128 {
        let (numerator, denominator) = self.progress(elapsed);
        numerator / denominator
    }

    /// How far `elapsed` is on the way from one run to the next, in `0.0..1.0`.
    pub(crate) fn overstep(self, elapsed: Duration) -> f32 {
        let (numerator, denominator) = self.progress(elapsed);
        let fraction = (numerator % denominator) as f64 / denominator as f64;
        // Rounding to `f32` could give exactly 1.
        (fraction as f32).min(1.0_f32.next_down())
    }

    /// When run number `run` falls due, to the nearest nanosecond.
    pub(crate) fn time_of(self, run: u128) -> Duration {
        let runs = u128::from(self.runs);
        let nanos = (run * NANOS * u128::from(self.seconds) + runs / 2) / runs;
        Duration::new((nanos / NANOS) as u64, (nanos % NANOS) as u32)
    }

    /// Compares when run number `run` falls due with when run number `other_run` of `other` does, exactly.
    pub(crate) fn compare_times(self, run: u128, other: Self, other_run: u128) -> Ordering {
        let scaled = |rate: Self, run: u128, by: Self| run * u128::from(rate.seconds) * u128::from(by.runs);
        scaled(self, run, other).cmp(&scaled(other, other_run, self))
    }

    /// Whether run number `run` falls due at exactly `elapsed`.
    pub(crate) fn is_due_at(self, run: u128, elapsed: Duration) -> bool {
        let (numerator, denominator) = self.progress(elapsed);
        numerator == run * denominator
    }

    /// The time from one run to the next, in seconds.
    pub(crate) fn step_secs(self) -> f64 {
        f64::from(self.seconds) / f64::from(self.runs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_becomes_the_fraction_that_was_meant() {
        for (runs, seconds) in
            [(60, 1), (1, 10), (1, 3), (2997, 50), (30_000, 1001), (1, 1_000_000), (1_000_000_000, 1)]
        {
            assert_eq!(Rate::new(f64::from(runs) / f64::from(seconds)), Some(Rate { runs, seconds }));
        }
        let pi = Rate::new(std::f64::consts::PI).unwrap();
        assert!((pi.step_secs() * std::f64::consts::PI - 1.0).abs() < 1e-15);
    }

    #[test]
    fn a_rate_that_is_not_a_positive_number_is_refused() {
        for rate in [0.0, -1.0, f64::NAN, f64::INFINITY] {
            assert_eq!(Rate::new(rate), None);
        }
    }
}
