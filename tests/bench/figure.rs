//! Taking a measurement, and printing it beside its baseline and target.

use std::{
    fmt,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::{Duration, Instant},
};

use crate::Result;

/// The target of a figure that is only reported.
pub const NO_TARGET: f64 = f64::INFINITY;

pub struct Figure {
    pub what: &'static str,
    pub measured: Duration,
    pub against: &'static str,
    /// `None` where this machine cannot measure it.
    pub baseline: Option<Duration>,
    /// The ratio of `measured` to `baseline` that must not be reached.
    pub target: f64,
}

impl Figure {
    /// With the target that it costs less than two of its baseline.
    pub fn under_twice(
        what: &'static str,
        measured: Duration,
        against: &'static str,
        baseline: Duration,
    ) -> Figure {
        Figure { what, measured, against, baseline: Some(baseline), target: 2.0 }
    }

    pub fn heading() -> String {
        row(["Workload", "Measured", "Against", "Baseline", "Ratio", "Target", ""])
    }

    fn ratio(&self) -> Option<f64> {
        self.baseline.map(|baseline| self.measured.div_duration_f64(baseline))
    }

    pub fn is_missed(&self) -> bool {
        self.ratio().is_some_and(|ratio| ratio >= self.target)
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = |time: Duration| format!("{time:.2?}");
        let target = Some(self.target).filter(|target| target.is_finite());
        out.write_str(&row([
            self.what,
            &time(self.measured),
            self.against,
            &self.baseline.map_or("not run".into(), time),
            &self.ratio().map_or("-".into(), |ratio| format!("{ratio:.2}")),
            &target.map_or("-".into(), |target| format!("< {target:.2}")),
            self.baseline.and(target).map_or("", |_| if self.is_missed() { "MISSED" } else { "met" }),
        ]))
    }
}

static HAS_MISSED_A_SIZE: AtomicBool = AtomicBool::new(false);

pub fn has_missed_a_size() -> bool {
    HAS_MISSED_A_SIZE.load(Relaxed)
}

/// Prints a row in bytes, whose ratio must not reach `target`.
pub fn report_size(what: &str, bytes: usize, against: &str, baseline: usize, target: f64) {
    let size = |bytes: usize| {
        if bytes < 10_000_000 { format!("{bytes} B") } else { format!("{} MB", bytes / 1_000_000) }
    };
    let ratio = bytes as f64 / baseline as f64;
    let (limit, verdict) = match target {
        NO_TARGET => ("-".into(), ""),
        _ => (format!("< {target:.2}"), if ratio < target { "met" } else { "MISSED" }),
    };
    println!(
        "{}",
        row([what, &size(bytes), against, &size(baseline), &format!("{ratio:.2}"), &limit, verdict])
    );
    HAS_MISSED_A_SIZE.fetch_or(ratio >= target, Relaxed);
}

fn row([what, measured, against, baseline, ratio, target, verdict]: [&str; 7]) -> String {
    let row =
        format!("{what:44} {measured:>9}  {against:24} {baseline:>9} {ratio:>6} {target:>7}  {verdict}");
    row.trim_end().to_owned()
}

/// How long `work` takes, without the time to free what it gives.
pub fn time<T>(work: impl FnOnce() -> Result<T>) -> Result<Duration> {
    let started = Instant::now();
    let made = std::hint::black_box(work()?);
    let elapsed = started.elapsed();
    drop(made);
    Ok(elapsed)
}

/// The median of each time that a round gives. Measuring things by turns exposes them to the same noise.
pub fn medians<const N: usize>(
    rounds: usize,
    round: impl FnMut(usize) -> Result<[Duration; N]>,
) -> Result<[Duration; N]> {
    let mut samples = (0..rounds).map(round).collect::<Result<Vec<_>>>()?;
    Ok(std::array::from_fn(|column| {
        samples.select_nth_unstable_by_key(rounds / 2, |it| it[column]).1[column]
    }))
}
