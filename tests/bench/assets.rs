//! Loading the corpus's kits against `assimp info`, listing a large folder, and renaming in a large level.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::Arc,
    time::Duration,
};

use diorama_assets::{Assets, Folder, formats};
use diorama_files::Listing;
use diorama_import::assimp::Assimp;
use diorama_project::Project;
use serde_json::json;

use crate::{
    Result,
    figure::{Figure, NO_TARGET, medians, time},
    grid::{Grid, LARGE, run},
};

pub fn corpus() -> PathBuf {
    let corpus = std::env::var_os("DIORAMA_CORPUS").unwrap_or("../shared/corpus".into());
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(corpus)
}

pub fn measure() -> Result<Vec<Figure>> {
    let kit = corpus().join("kit");
    let mut figures = if kit.is_dir() { kits(&kit)? } else { Vec::new() };
    figures.extend([listing()?, renaming()?]);
    Ok(figures)
}

fn models_under(kit: &Path) -> Result<Vec<String>> {
    let (mut models, mut pending) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(path) = pending.pop() {
        match fs::read_dir(kit.join(&path)) {
            Ok(entries) => pending.extend(entries.flatten().map(|entry| path.join(entry.file_name()))),
            Err(_) => models.extend(path.to_str().filter(|path| formats::is_model(path)).map(Into::into)),
        }
    }
    Ok(models)
}

fn kits(kit: &Path) -> Result<Vec<Figure>> {
    let models = models_under(kit)?;
    // Gives the time, and how many models were converted.
    let open = |cache: &Path, is_parallel: bool| -> Result<(Duration, usize)> {
        let converter = Arc::new(Assimp::for_project(cache));
        let assets = Assets::converting(Folder(kit.into()), Some(converter.clone()));
        let elapsed = time(|| {
            assets.preload(models.iter().filter(|_| is_parallel));
            let problem = models.iter().find_map(|path| assets.model(path).problem.clone());
            problem.map_or(Ok(()), |problem| Err(problem.into()))
        })?;
        Ok((elapsed, converter.conversions()))
    };
    let [first, second, one_core] = medians(5, |_| {
        let (cache, other_cache) = (tempfile::tempdir()?, tempfile::tempdir()?);
        let (first, second) = (open(cache.path(), true)?, open(cache.path(), true)?);
        if second.1 > 0 {
            return Err(format!("a second open converted {} models", second.1).into());
        }
        Ok([first.0, second.0, open(other_cache.path(), false)?.0])
    })?;
    let info =
        |path: &String| Command::new("assimp").arg("info").arg(kit.join(path)).stdout(Stdio::null()).status();
    let assimp = time(|| Ok(models.iter().map(info).collect::<std::io::Result<Vec<_>>>()?)).ok();
    let figure =
        |what, measured, against, baseline, target| Figure { what, measured, against, baseline, target };
    Ok(vec![
        figure("Load every kit, converting", first, "assimp info", assimp, 1.0),
        figure("Load every kit, converting", first, "the same on one core", Some(one_core), NO_TARGET),
        figure("Load every kit again", second, "the first time", Some(first), NO_TARGET),
    ])
}

fn listing() -> Result<Figure> {
    let folder = tempfile::tempdir()?;
    let project = Project::create(folder.path(), &[])?;
    (0..10_000).try_for_each(|number| fs::write(project.root().join(format!("assets/{number}.png")), ""))?;
    let [measured] = medians(5, |_| Ok([time(|| Ok(Listing::of(&project)))?]))?;
    Ok(Figure {
        what: "List a folder of 10,000 files",
        measured,
        against: "",
        baseline: None,
        target: NO_TARGET,
    })
}

fn renaming() -> Result<Figure> {
    let grid = Grid::new(LARGE)?;
    let mut workspace = grid.open()?;
    let path = |turn: usize| format!("{turn}.material.json");
    run(&mut workspace, "asset.new_material", json!({"path": path(0)}))?;
    run(&mut workspace, "asset.apply", json!({"objects": [grid.cube(0)], "path": path(0)}))?;
    let [measured, save] = medians(3, |turn| {
        let save = time(|| run(&mut workspace, "scene.save", json!({})))?;
        Ok([
            time(|| run(&mut workspace, "asset.move", json!({"from": path(turn), "to": path(turn + 1)})))?,
            save,
        ])
    })?;
    let what = "Rename an asset among 100,000 objects";
    Ok(Figure { what, measured, against: "saving them", baseline: Some(save), target: NO_TARGET })
}
