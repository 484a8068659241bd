//! Moving, renaming and reordering one object among many, against the same among few.

use std::time::Duration;

use diorama_render::{Gpu, Renderer};
use diorama_workspace::Workspace;
use serde_json::json;

use crate::{
    Result,
    figure::{Figure, medians, time},
    grid::{Grid, LARGE, SMALL, run},
};

const EDITS_IN_A_ROUND: u32 = 100;

type Edit = fn(&mut Editor) -> Result<()>;

struct Editor {
    workspace: Workspace,
    renderer: Renderer,
    grid: Grid,
    turn: usize,
}

impl Editor {
    fn new(gpu: &Gpu, cubes: usize) -> Result<Editor> {
        let (grid, renderer) = (Grid::new(cubes)?, Renderer::new(&gpu.device, &gpu.queue));
        Ok(Editor { workspace: grid.open()?, renderer, grid, turn: 0 })
    }

    fn sync(&mut self) -> Result<()> {
        let scene = self.workspace.shown_scene().ok_or("no scene is open")?;
        self.renderer.sync(scene, self.workspace.assets());
        Ok(())
    }

    fn mean_edit(&mut self, gpu: &Gpu, edit: Edit) -> Result<Duration> {
        self.sync()?;
        // A frame would hand the uploads over, and they must not pile up from round to round.
        gpu.queue.submit([]);
        let total = time(|| {
            (0..EDITS_IN_A_ROUND).try_for_each(|_| {
                self.turn += 1;
                edit(self)
            })
        })?;
        Ok(total / EDITS_IN_A_ROUND)
    }

    fn lift(&mut self) -> Result<()> {
        self.grid.move_cube(&mut self.workspace, self.turn).map(drop)
    }

    fn rename(&mut self) -> Result<()> {
        let renamed = json!({"object": self.grid.cube(self.turn), "name": format!("Box{}", self.turn)});
        run(&mut self.workspace, "object.set", renamed).map(drop)
    }

    fn reorder(&mut self) -> Result<()> {
        let (scene, cube) =
            (self.workspace.shown_scene().ok_or("no scene is open")?, self.grid.cube(self.turn));
        let group = scene.find(cube).and_then(|cube| scene.parent(cube)).map(|group| scene.id(group));
        let reordered = json!({"objects": [cube], "parent": group, "index": 0});
        run(&mut self.workspace, "object.reparent", reordered).map(drop)
    }
}

pub fn measure() -> Result<Vec<Figure>> {
    let gpu = Gpu::headless()?;
    let (mut large, mut small) = (Editor::new(&gpu, LARGE)?, Editor::new(&gpu, SMALL)?);
    let edits: [(&str, Edit); 4] = [
        ("Move one object of 100,000", Editor::lift),
        ("The same, with the renderer's sync", |editor| editor.lift().and_then(|()| editor.sync())),
        ("Rename one object of 100,000", Editor::rename),
        ("Reorder one object of 100,000", Editor::reorder),
    ];
    let figure = |(what, edit)| {
        let [measured, baseline] =
            medians(51, |_| Ok([large.mean_edit(&gpu, edit)?, small.mean_edit(&gpu, edit)?]))?;
        Ok(Figure::under_twice(what, measured, "one of 1,000", baseline))
    };
    edits.into_iter().map(figure).collect()
}
