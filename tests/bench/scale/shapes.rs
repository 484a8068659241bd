//! Levels that are not shaped like the grid: very wide, very deep, and made of prefabs.

use std::fs;

use diorama_render::View;
use diorama_scene::{OrderKey, text};
use glam::Vec3;
use serde_json::{Value, json};

use super::{Timing, frames::Stage};
use crate::{
    Result, assets,
    figure::{Figure, NO_TARGET, time},
    grid::{self, Grid, LARGE, MAIN, run},
};

const EDITS_IN_A_ROUND: usize = 200;
const BUILDINGS: [&str; 5] = ["garage", "small-a", "small-b", "small-c", "small-d"];

/// Numbers them from `n-1`, and saves them as the editor would.
fn write(project: &Grid, path: &str, objects: Vec<Value>) -> Result<()> {
    let orders = OrderKey::spread(None, None, objects.len()).into_iter().flatten();
    let named = objects.into_iter().zip(orders).zip(1..).map(|((mut object, order), number)| {
        (object["name"], object["order"]) = (json!(format!("Object{number}")), json!(order));
        (format!("n-{number}"), object)
    });
    let file = json!({"format": text::FORMAT, "version": 1, "objects": named.collect::<Value>()});
    let scene = text::read_scene(&diorama_components::registry(), &file.to_string())?;
    Ok(fs::write(project.root().join(path), text::write_scene(&scene))?)
}

fn tree(count: usize, parent_and_place: impl Fn(usize) -> (usize, [usize; 3])) -> Result<Grid> {
    let cube = |number: usize| {
        let ((parent, position), base_color) = (parent_and_place(number), grid::colour(number));
        let parent = (number > 1).then(|| format!("n-{parent}"));
        json!({"parent": parent, "Transform": {"position": position}, "Model": {}, "Material": {"base_color": base_color}})
    };
    let project = Grid::new(0)?;
    write(&project, MAIN, (1..=count).map(cube).collect()).map(|()| project)
}

/// 20,000 plots, each a building with a piece of road, under a sun and 200 lamps.
fn city() -> Result<Option<Grid>> {
    let (models, project) = (assets::corpus().join("kit/city/models"), Grid::new(0)?);
    if !models.is_dir() {
        return Ok(None);
    }
    let files = BUILDINGS.map(|it| format!("building-{it}.glb"));
    for file in files.iter().map(String::as_str).chain(["road-straight.glb", "Textures/colormap.png"]) {
        diorama_project::write_atomically(&project.root().join(file), &fs::read(models.join(file))?)?;
    }
    for (name, file) in BUILDINGS.iter().zip(files) {
        let road = json!({"parent": "n-1", "Transform": {"position": [1, 0, 0]}, "Model": {"source": "road-straight.glb"}});
        write(
            &project,
            &format!("{name}.prefab.json"),
            vec![json!({}), json!({"parent": "n-1", "Model": {"source": file}}), road],
        )?;
    }
    let sun = json!({"Transform": {"rotation": [-50, 30, 0]}, "Light": {"kind": "directional"}});
    let lamp = |it: usize| json!({"Transform": {"position": [it % 20 * 4 + 1, 1, it / 20 * 4]}, "Light": {"kind": "point", "range": 3}});
    let plot = |it: usize| json!({"prefab": format!("{}.prefab.json", BUILDINGS[it * 7 / 3 % 5]), "Transform": {"position": [it % 100 * 2, 0, it / 100]}});
    write(
        &project,
        MAIN,
        [sun].into_iter().chain((0..200).map(lamp)).chain((0..20_000).map(plot)).collect(),
    )?;
    Ok(Some(project))
}

/// The times to load one object, and to move the last with the renderer's sync.
fn costs(project: &Grid) -> Result<[Option<std::time::Duration>; 2]> {
    fs::remove_dir_all(project.root().join(".diorama")).ok();
    let (mut opened, mut stage) = (None, Stage::new()?);
    let load = time(|| project.open().map(|workspace| opened = Some(workspace)))?;
    let workspace = opened.as_mut().ok_or("it did not open")?;
    let scene = workspace.shown_scene().ok_or("no scene is open")?;
    let (count, leaf) = (scene.len(), scene.walk().last().map(|leaf| scene.id(leaf)));
    let mut edit = |_| -> Result<()> {
        run(workspace, "object.transform", json!({"objects": [leaf], "translate": [0, 0.25, 0]}))?;
        stage.renderer.sync(workspace.shown_scene().ok_or("no scene is open")?, workspace.assets());
        Ok(())
    };
    edit(0)?;
    let edits = time(|| (0..EDITS_IN_A_ROUND).try_for_each(edit))?;
    Ok([Some(load / count as u32), Some(edits / EDITS_IN_A_ROUND as u32)])
}

pub fn measure() -> Result<Vec<Figure>> {
    let (mut figures, city) = (Vec::new(), city()?);
    let wide = tree(LARGE, |number| (1, [number % 316 * 2, 0, number / 316 * 2]))?;
    let deep = tree(10_000, |number| (number - 1, [1, 0, 0]))?;
    let levels = [
        ("wide tree", Some(&wide), LARGE),
        ("deep chain", Some(&deep), 10_000),
        ("city", city.as_ref(), 60_000),
    ];
    for (name, project, size) in levels {
        let (Some(project), grid) = (project, Grid::new(size)?) else { continue };
        let [load, edit, grid_load, grid_edit] = Timing::of(5, |_| {
            let ([load, edit], [grid_load, grid_edit]) = (costs(project)?, costs(&grid)?);
            Ok([load, edit, grid_load, grid_edit])
        })?;
        figures.push(load.against(&format!("Load an object of the {name}"), "of the grid", &grid_load, 2.0));
        figures.push(edit.against(&format!("Move a leaf of the {name}"), "of the grid", &grid_edit, 2.0));
    }
    if let Some(city) = city {
        let (workspace, mut stage) = (city.open()?, Stage::new()?);
        let scene = workspace.shown_scene().ok_or("no scene is open")?;
        stage.view =
            View { far: 60.0, ..View::look_at(Vec3::new(40.0, 12.0, 30.0), Vec3::new(40.0, 0.0, 18.0)) };
        let [cpu, whole] = Timing::of(11, |_| {
            let mut prepared = None;
            let whole = time(|| stage.frame(scene, workspace.assets()).map(|it| prepared = Some(it.0)))?;
            Ok([prepared, Some(whole)])
        })?;
        eprintln!("note: the city is drawn as {:?}", stage.renderer.stats());
        figures.push(cpu.against("The CPU in a frame of the city", "the whole frame", &whole, NO_TARGET));
    }
    Ok(figures)
}
