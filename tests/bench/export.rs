//! Exporting a template, and a large project again after one change.

use std::fs;

use diorama_workspace::create_project;
use serde_json::json;

use crate::{
    Result,
    figure::{Figure, medians, report_size, time},
    grid::{self, Grid, run},
};

const MODELS: usize = 40;

pub fn measure() -> Result<Vec<Figure>> {
    let (folder, mut bytes) = (tempfile::tempdir()?, 0);
    let project = create_project(&folder.path().join("game"), "platformer")?;
    let [template] = medians(5, |turn| {
        let out = json!({"out": folder.path().join(turn.to_string())});
        Ok([time(|| {
            bytes = run(&mut grid::open(project.root())?, "game.export", out)?["bytes"]
                .as_u64()
                .unwrap_or_default();
            Ok(())
        })?])
    })?;
    let [again, first] = medians(3, |_| large_project())?;
    report_size("The platformer's export", bytes as usize, "30 MB", 30_000_000, 1.0);
    let (what, baseline) = ("Export the platformer", Some(std::time::Duration::from_secs(1)));
    Ok(vec![
        Figure { what, measured: template, against: "a second", baseline, target: 1.0 },
        Figure {
            what: "Export 40 models again, one changed",
            measured: again,
            against: "the first time",
            baseline: Some(first),
            target: 0.5,
        },
    ])
}

/// Rough ground as OBJ files, which have to be converted.
fn large_project() -> Result<[std::time::Duration; 2]> {
    let ground = |seed: usize| {
        let vertex = |it: usize| format!("v {} 0.{} {}\n", it % 100, (it * it + seed) * 7919 % 997, it / 100);
        let face = |it: usize| format!("f {it} {} {} {}\n", it + 100, it + 101, it + 1);
        (0..10_000).map(vertex).chain((1..9900).filter(|it| it % 100 != 0).map(face)).collect::<String>()
    };
    let (project, out) = (Grid::new(10_000)?, tempfile::tempdir()?);
    let mut workspace = project.open()?;
    for path in (0..MODELS).map(|it| (it, format!("{it}.obj"))) {
        fs::write(project.root().join(&path.1), ground(path.0))?;
        run(
            &mut workspace,
            "object.create",
            json!({"name": "Ground", "components": {"Model": {"source": path.1}}}),
        )?;
    }
    run(&mut workspace, "scene.save", json!({}))?;
    drop(workspace);
    fs::remove_dir_all(project.root().join(".diorama"))?;
    let export = || time(|| run(&mut project.open()?, "game.export", json!({"out": out.path()})));
    let first = export()?;
    fs::write(project.root().join("0.obj"), ground(MODELS))?;
    Ok([export()?, first])
}
