//! The grid at three sizes beside other engines, and the levels that are harder than it.

pub mod child;
pub mod editing;
pub mod frames;
pub mod saving;
pub mod shapes;

use std::time::Duration;

use crate::{Result, figure::Figure};

const FRAME: Duration = Duration::from_micros(16_667);
pub const SIZES: [(usize, &str); 3] = [(10_000, "10,000"), (100_000, "100,000"), (1_000_000, "1,000,000")];

/// The times of one thing over several rounds.
#[derive(Clone, Default)]
pub struct Timing(Vec<Duration>);

impl Timing {
    /// Measuring things by turns exposes them to the same noise. A round gives `None` for what cannot be run.
    pub fn of<const N: usize>(
        rounds: usize,
        mut round: impl FnMut(usize) -> Result<[Option<Duration>; N]>,
    ) -> Result<[Timing; N]> {
        let mut timings = std::array::from_fn(|_| Timing::default());
        for turn in 0..rounds {
            timings.iter_mut().zip(round(turn)?).for_each(|(timing, time)| timing.0.extend(time));
        }
        timings.iter_mut().for_each(|timing| timing.0.sort());
        Ok(timings)
    }

    pub fn median(&self) -> Option<Duration> {
        self.0.get(self.0.len() / 2).copied()
    }

    pub fn per(&self, count: usize) -> Timing {
        Timing(self.0.iter().map(|&time| time / count as u32).collect())
    }

    /// With half the distance between the quartiles.
    fn named(&self, name: &str) -> &'static str {
        let Some(median) = self.median().filter(|_| self.0.len() > 1) else { return name.to_owned().leak() };
        let spread = self.0[self.0.len() * 3 / 4] - self.0[self.0.len() / 4];
        format!("{name} ±{:.0}%", 50.0 * spread.div_duration_f64(median)).leak()
    }

    pub fn against(&self, what: &str, against: &str, baseline: &Timing, target: f64) -> Figure {
        let (what, measured) = (self.named(what), self.median().unwrap_or_default());
        Figure { what, measured, against: baseline.named(against), baseline: baseline.median(), target }
    }
}
