//! Dragging a face in a large map, sculpting a large terrain, and holding a million scattered copies.

use std::{fs, time::Duration};

use diorama_components::{Brush, Scatter};
use diorama_render::{Gpu, Overlays, Renderer, Target, View};
use diorama_shapes::scatter::COPIES;
use diorama_workspace::{Workspace, commands::table};
use glam::Vec3;
use serde_json::{Value, json};

use crate::{
    Result,
    assets::corpus,
    figure::{Figure, medians, report_size, time},
    grid::{Grid, run},
};

const FRAMES_IN_A_DRAG: u32 = 20;

struct Editor {
    workspace: Workspace,
    renderer: Renderer,
    project: Grid,
}

impl Editor {
    fn new(gpu: &Gpu) -> Result<Editor> {
        let project = Grid::new(0)?;
        Ok(Editor { workspace: project.open()?, renderer: Renderer::new(&gpu.device, &gpu.queue), project })
    }

    fn run(&mut self, method: &str, parameters: Value) -> Result<Value> {
        run(&mut self.workspace, method, parameters)
    }

    fn sync(&mut self) -> Result<()> {
        self.renderer.sync(self.workspace.shown_scene().ok_or("no scene is open")?, self.workspace.assets());
        Ok(())
    }

    /// The renderer then keeps the levels of detail that suit that eye.
    fn look(&mut self, gpu: &Gpu, eye: Vec3) -> Result<()> {
        self.sync()?;
        let (target, view) =
            (Target::new(&gpu.device, 64, 64, 1), View::look_at(eye, eye + Vec3::new(1.0, -1.0, 1.0)));
        self.renderer.render(&target, &view, &Overlays::default());
        Ok(target.read_pixels(&gpu.device, &gpu.queue).map(drop)?)
    }

    /// The mean frame of a drag, as the viewport makes it.
    fn drag(&mut self, gpu: &Gpu, frame: impl Fn(&mut Workspace, f32) -> Result<Value>) -> Result<Duration> {
        self.sync()?;
        gpu.queue.submit([]);
        let total = time(|| {
            for number in 1..=FRAMES_IN_A_DRAG {
                frame(&mut self.workspace, number as f32)?;
                self.sync()?;
            }
            Ok(self.workspace.commit_step()?)
        })?;
        Ok(total / FRAMES_IN_A_DRAG)
    }

    /// Pulls the top of a box, which is another one in each round.
    fn pull(&mut self, gpu: &Gpu, round: usize) -> Result<Duration> {
        let scene = self.workspace.shown_scene().ok_or("no scene is open")?;
        let is_box = |brush: &Brush| {
            let is_square = |plane: [f64; 4]| plane[..3].iter().filter(|&&it| it == 0.0).count() == 2;
            brush.role == Brush::default().role
                && brush.faces.len() == 6
                && brush.faces.values().all(|it| is_square(it.plane) && !it.hidden)
        };
        let boxes: Vec<_> =
            scene.iter::<Brush>().filter(|(_, it)| is_box(it)).map(|(it, _)| scene.id(it)).collect();
        let object = boxes[round * 7919 % boxes.len()];
        self.drag(gpu, |workspace, frame| {
            let push = json!({"object": object, "face": "top", "distance": frame / 20.0});
            Ok(workspace.preview(vec![table().call("brush.push", push)?])?)
        })
    }

    fn sculpt(&mut self, gpu: &Gpu) -> Result<Duration> {
        self.drag(gpu, |workspace, frame| {
            let dab = json!({"object": "/Terrain", "points": [[100.0 + 2.0 * frame, 0, 120]], "radius": 8});
            Ok(workspace.preview_more(vec![table().call("terrain.sculpt", dab)?])?)
        })
    }

    fn undo_bytes(&self) -> usize {
        self.workspace.shown_history().map_or(0, |history| history.bytes())
    }

    /// Saves, and gives the size of the region files that this wrote.
    fn save(&mut self) -> Result<usize> {
        let folder = self.project.root().join("scenes/main.scene.bulk");
        let files = || {
            let files =
                fs::read_dir(&folder).into_iter().flatten().flatten().filter_map(|it| it.metadata().ok());
            files.map(|it| (it.modified().ok(), it.len() as usize)).collect::<Vec<_>>()
        };
        let before = files();
        self.run("scene.save", json!({}))?;
        Ok(files().iter().filter(|file| !before.contains(file)).map(|(_, length)| length).sum())
    }
}

pub fn brushes() -> Result<Vec<Figure>> {
    let (gpu, map) = (Gpu::headless()?, corpus().join("maps/librequake/lq_e3m4.map"));
    if !map.is_file() {
        return Ok(Vec::new());
    }
    let (mut large, mut small) = (Editor::new(&gpu)?, Editor::new(&gpu)?);
    let imported = large.run("asset.import", json!({ "source": map }))?;
    large.run("map.place", json!({"path": imported["path"]}))?;
    let texture = imported["copied"]
        .as_array()
        .and_then(|all| all.iter().filter_map(Value::as_str).find(|it| it.ends_with(".png")));
    let texture = small
        .run("asset.import", json!({"source": large.project.root().join(texture.ok_or("no texture")?)}))?;
    for x in 0..10 {
        small.run(
            "brush.create",
            json!({"from": [x, 0, 0], "to": [x + 1, 1, 1], "material": texture["path"]}),
        )?;
    }
    let [measured, baseline] = medians(51, |round| Ok([large.pull(&gpu, round)?, small.pull(&gpu, round)?]))?;
    Ok(vec![Figure::under_twice("Drag a face among 3,479 brushes", measured, "among 10", baseline)])
}

pub fn terrain() -> Result<Vec<Figure>> {
    let gpu = Gpu::headless()?;
    let rolling = |cells: u32| -> Result<Editor> {
        let mut editor = Editor::new(&gpu)?;
        editor.run("terrain.create", json!({"cells": cells, "center": [cells / 2, 0, cells / 2]}))?;
        let file = editor.project.root().join("hills.r16");
        let height =
            |x: u32, z: u32| (2e4 + 1e4 * ((x as f32 / 23.0).sin() + (z as f32 / 31.0).cos())) as u16;
        fs::write(
            &file,
            (0..=cells)
                .flat_map(|z| (0..=cells).flat_map(move |x| height(x, z).to_le_bytes()))
                .collect::<Vec<_>>(),
        )?;
        editor.run("terrain.import", json!({"object": "/Terrain", "source": file, "range": [0, 10]}))?;
        editor.save()?;
        editor.look(&gpu, Vec3::new(100.0, 30.0, 100.0))?;
        // The import's step is larger than the whole history may be, and goes with the next.
        editor.sculpt(&gpu)?;
        editor.save().map(|_| editor)
    };
    let (mut large, mut small) = (rolling(4096)?, rolling(256)?);
    let stroke = |editor: &mut Editor| -> Result<[usize; 2]> {
        let before = editor.undo_bytes();
        editor.sculpt(&gpu)?;
        Ok([editor.undo_bytes() - before, editor.save()?])
    };
    let (sizes, baselines) = (stroke(&mut large)?, stroke(&mut small)?);
    report_size("Undo memory of a stroke on 4,096²", sizes[0], "on 256²", baselines[0], 1.1);
    report_size("Saved after a stroke on 4,096²", sizes[1], "on 256²", baselines[1], 1.1);
    let [measured, baseline] = medians(21, |_| Ok([large.sculpt(&gpu)?, small.sculpt(&gpu)?]))?;
    Ok(vec![Figure {
        what: "One dab of a stroke on 4,096²",
        measured,
        against: "on 256²",
        baseline: Some(baseline),
        target: 1.25,
    }])
}

pub fn scatter() -> Result<Vec<Figure>> {
    let mut editor = Editor::new(&Gpu::headless()?)?;
    editor.run("terrain.create", json!({"cells": 2600}))?;
    editor.run(
        "object.create",
        json!({"name": "Trees", "components": {"Scatter": {"density": 20, "spacing": 1}}}),
    )?;
    editor.run("scatter.paint", json!({"object": "/Trees", "points": [[0, 0, 0]], "radius": 1285}))?;
    let saved = editor.save()?;
    let scene = editor.workspace.shown_scene().ok_or("no scene is open")?;
    let layer = scene.bulk(scene.iter::<Scatter>().next().ok_or("nothing is scattered")?.0).layer(COPIES);
    if layer.item_count() < 1_000_000 {
        return Err(format!("only {} copies were painted", layer.item_count()).into());
    }
    report_size(
        "Memory for each of a million copies",
        layer.bytes().div_ceil(layer.item_count()),
        "the target",
        100,
        1.0,
    );
    report_size(
        "Disk for each of a million copies",
        saved.div_ceil(layer.item_count()),
        "the target",
        100,
        1.0,
    );
    Ok(Vec::new())
}
