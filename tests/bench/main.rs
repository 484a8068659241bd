//! The benchmarks that `./dev bench [WORKLOAD...]` runs. `docs/performance.md` gives the method.

mod assets;
mod drawing;
mod figure;
mod flat;
mod godot;
mod grid;
mod interface;
mod journal;
mod level;
mod live;
mod merge;
mod motion;
mod moving;
mod playing;
mod prefab;
mod saving;
mod terminal;

use std::process::ExitCode;

use figure::Figure;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Workload = fn() -> Result<Vec<Figure>>;

/// A workload is a file with a `measure` function, and a line here.
const WORKLOADS: &[(&str, Workload)] = &[
    ("saving", saving::measure),
    ("drawing", drawing::measure),
    ("moving", moving::measure),
    ("merge", merge::measure),
    ("journal", journal::measure),
    ("prefab", prefab::measure),
    ("assets", assets::measure),
    ("playing", playing::measure),
    ("flat", flat::measure),
    ("interface", interface::measure),
    ("live", live::measure),
    ("terminal", terminal::measure),
    ("motion", motion::measure),
    ("brushes", level::brushes),
    ("terrain", level::terrain),
    ("scatter", level::scatter),
];

fn main() -> ExitCode {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    let names: Vec<&str> = WORKLOADS.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("error: there is no workload \"{unknown}\"; there are {}", names.join(", "));
        return ExitCode::from(2);
    }

    println!("{}", Figure::heading());
    let mut all_met = true;
    for (name, measure) in WORKLOADS.iter().filter(|it| wanted.is_empty() || wanted.contains(&it.0.into())) {
        match measure() {
            Ok(figures) => {
                figures.iter().for_each(|figure| println!("{figure}"));
                all_met &= !figures.iter().any(Figure::is_missed);
            }
            Err(error) => {
                eprintln!("error: {name}: {error}");
                all_met = false;
            }
        }
    }
    if all_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
