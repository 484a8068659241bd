//! Changing one field of a prefab with 1,000 instances, in a large scene against a small one.

use std::time::Duration;

use diorama_workspace::Workspace;
use serde_json::json;

use crate::{
    Result,
    figure::{Figure, medians, time},
    grid::{Grid, LARGE, MAIN, SMALL, run},
};

const LAMP: &str = "prefabs/lamp.prefab.json";

fn with_instances(grid: &Grid) -> Result<Workspace> {
    let mut workspace = grid.open()?;
    for (method, parameters) in [
        ("object.create", json!({"name": "Lamp", "components": {"Model": {}}})),
        ("object.create", json!({"name": "Bulb", "parent": "/Lamp", "components": {"Light": {}}})),
        ("prefab.create", json!({"object": "/Lamp", "path": LAMP})),
        ("object.array", json!({"objects": ["/Lamp"], "count": 1000, "offset": [2, 0, 0]})),
    ] {
        run(&mut workspace, method, parameters)?;
    }
    Ok(workspace)
}

/// From opening the prefab's tab until the scene is back in front with every instance changed.
fn change_range(workspace: &mut Workspace, range: usize) -> Result<Duration> {
    let set = json!({"object": "/Lamp/Bulb", "component": "Light", "values": {"range": range}});
    let taken = time(|| {
        run(workspace, "scene.open", json!({"path": LAMP}))?;
        run(workspace, "component.set", set)?;
        run(workspace, "scene.open", json!({"path": MAIN}))
    })?;
    let last = run(workspace, "object.get", json!({"object": "/Lamp 1000/Bulb"}))?;
    let has_followed = last["components"]["Light"]["range"].as_f64() == Some(range as f64);
    if has_followed { Ok(taken) } else { Err("the change did not reach the instances".into()) }
}

pub fn measure() -> Result<Vec<Figure>> {
    let grids = [Grid::new(LARGE)?, Grid::new(SMALL)?];
    let (mut large, mut small) = (with_instances(&grids[0])?, with_instances(&grids[1])?);
    let [measured, baseline] =
        medians(51, |turn| Ok([change_range(&mut large, turn)?, change_range(&mut small, turn)?]))?;
    let what = "Prefab field, 1,000 instances among 100,000";
    Ok(vec![Figure { what, measured, against: "among 1,000", baseline: Some(baseline), target: 2.0 }])
}
