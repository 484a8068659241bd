//! The benchmarks that `./dev bench [WORKLOAD...]` runs. `docs/performance.md` gives the method.

mod assets;
mod effects;
mod export;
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
mod native;
mod pages;
mod peers;
mod playing;
mod prefab;
mod scale;
mod terminal;

use std::process::ExitCode;

use figure::Figure;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Workload = fn() -> Result<Vec<Figure>>;

/// A workload is a file with a `measure` function, and a line here.
const WORKLOADS: &[(&str, Workload)] = &[
    ("saving", scale::saving::measure),
    ("drawing", scale::frames::beside_peers),
    ("crowded", scale::frames::crowded),
    ("editing", scale::editing::one_object),
    ("everything", scale::editing::every_object),
    ("shapes", scale::shapes::measure),
    ("starting", scale::child::starting),
    ("endurance", scale::child::endurance),
    ("export", export::measure),
    ("moving", moving::measure),
    ("merge", merge::measure),
    ("journal", journal::measure),
    ("prefab", prefab::measure),
    ("assets", assets::measure),
    ("playing", playing::measure),
    ("native", native::measure),
    ("flat", flat::measure),
    ("effects", effects::measure),
    ("interface", interface::measure),
    ("pages", pages::measure),
    ("live", live::measure),
    ("terminal", terminal::measure),
    ("motion", motion::measure),
    ("brushes", level::brushes),
    ("terrain", level::terrain),
    ("scatter", level::scatter),
];

fn main() -> ExitCode {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    if wanted.first().is_some_and(|first| first == scale::child::FLAG) {
        let served = scale::child::serve(&wanted[1..]).inspect_err(|error| eprintln!("error: {error}"));
        return ExitCode::from(u8::from(served.is_err()));
    }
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
    if all_met && !figure::has_missed_a_size() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
