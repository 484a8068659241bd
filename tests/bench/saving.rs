//! Saving and loading the large grid, against Godot doing the same.

use serde_json::json;

use crate::{
    Result,
    figure::{Figure, medians, time},
    godot,
    grid::{Grid, LARGE, run},
};

pub fn measure() -> Result<Vec<Figure>> {
    let grid = Grid::new(LARGE)?;
    let [save, load] = medians(5, |turn| {
        let mut workspace = grid.open()?;
        grid.move_cube(&mut workspace, turn)?;
        let save = time(|| run(&mut workspace, "scene.save", json!({})))?;
        drop(workspace);
        Ok([save, time(|| grid.open())?])
    })?;
    let godot = godot::save_and_load()?;
    let figure =
        |what, measured, baseline| Figure { what, measured, against: "Godot 3", baseline, target: 0.2 };
    Ok(vec![
        figure("Save 100,000 objects", save, godot.map(|[save, _]| save)),
        figure("Load 100,000 objects", load, godot.map(|[_, load]| load)),
    ])
}
