//! Painting a large tilemap against a small one, and drawing many sprites, against Godot doing the same.

use std::{path::Path, sync::Arc, time::Duration};

use diorama_assets::Assets;
use diorama_game::Game;
use diorama_render::{Gpu, Overlays, Projection, Renderer, Target, View};
use diorama_scene::{Scene, text};
use diorama_workspace::{DEFAULT_WAIT, Role, Workspace, create_project};
use glam::Vec3;
use serde_json::{Value, json};

use crate::{
    Result,
    figure::{Figure, NO_TARGET, medians, time},
    godot,
    grid::run,
};

const CELLS_IN_A_ROUND: u32 = 100;
const SHEET: &str = "assets/hero.sheet.json";
const WARM_UP_FRAMES: u32 = 60;
const TIMED_FRAMES: u32 = 100;
/// A frame of sprites from one sheet may take no more.
const MOST_DRAW_CALLS: usize = 5;

const MOVER: &str = "local Mover = {}
function Mover:start() self.sprites, self.count = game.find_with('Sprite'), 0 end
function Mover:update()
    self.count += 1
    for index, sprite in self.sprites do
        sprite.position = vector.create((index * 37 + self.count) % 640, index * 91 % 360, 0) / 16
    end
end
return Mover";

struct Painter {
    workspace: Workspace,
    renderer: Renderer,
    side: u32,
    turn: u32,
}

impl Painter {
    /// With a full square of tiles.
    fn new(gpu: &Gpu, folder: &Path, side: u32) -> Result<Painter> {
        let project = create_project(&folder.join(side.to_string()), "sidescroller")?;
        let mut workspace = Workspace::open(project.root(), Role::Editor, DEFAULT_WAIT)?;
        run(&mut workspace, "scene.open", json!({"path": project.settings.main_scene}))?;
        run(&mut workspace, "tile.new_map", json!({"tileset": "assets/tiles.sheet.json"}))?;
        for row in (0..side).step_by(64) {
            let band = json!({"object": "/Tiles", "from": [0, row], "to": [side - 1, row + 63], "shape": "rectangle", "tiles": [9]});
            run(&mut workspace, "tile.paint", band)?;
        }
        let mut painter =
            Painter { workspace, renderer: Renderer::new(&gpu.device, &gpu.queue), side, turn: 0 };
        painter.mean_cell().map(|_| painter)
    }

    fn mean_cell(&mut self) -> Result<Duration> {
        let paint = |_| -> Result<()> {
            self.turn += 1;
            let cell = [self.turn * 37 % self.side, self.turn * 91 % self.side];
            run(
                &mut self.workspace,
                "tile.paint",
                json!({"object": "/Tiles", "from": cell, "tiles": [self.turn % 7]}),
            )?;
            self.renderer
                .sync(self.workspace.shown_scene().ok_or("no scene is open")?, self.workspace.assets());
            Ok(())
        };
        Ok(time(|| (0..CELLS_IN_A_ROUND).try_for_each(paint))? / CELLS_IN_A_ROUND)
    }
}

fn sprites(count: u32, is_moving: bool) -> Result<Scene> {
    let sprite = |index: u32| {
        let position = [(index * 37 % 640) as f32 / 16.0, (index * 91 % 360) as f32 / 16.0, 0.0];
        (
            format!("s{index}"),
            json!({"Transform": {"position": position}, "Sprite": {"source": SHEET, "frame": index % 8}}),
        )
    };
    let mover = is_moving
        .then(|| ("mover".into(), json!({"Scripts": {"attached": {"mover": {"source": "mover.luau"}}}})));
    let objects: Value = (0..count).map(sprite).chain(mover).collect();
    let file = json!({"format": text::FORMAT, "version": 1, "objects": objects});
    Ok(text::read_scene(&diorama_components::registry(), &file.to_string())?)
}

/// The mean time to step the game and draw it.
fn frame(
    gpu: &Gpu,
    root: &Path,
    count: u32,
    is_moving: bool,
    [warm_up, timed]: [u32; 2],
) -> Result<Duration> {
    let (mut game, middle) =
        (Game::new(sprites(count, is_moving)?, Arc::new(Assets::new(root))), Vec3::new(20.0, 11.25, 0.0));
    let (mut renderer, target) =
        (Renderer::new(&gpu.device, &gpu.queue), Target::new(&gpu.device, 640, 360, 1));
    let view = View {
        projection: Projection::Orthographic { height: 22.5 },
        ..View::look_at(middle + Vec3::Z, middle)
    };
    let mut draw = |_| -> Result<()> {
        game.step();
        renderer.sync(game.scene(), game.assets());
        renderer.render(
            &target,
            &view,
            &Overlays { background: Some([[0.3, 0.3, 0.3, 1.0]; 2]), ..Overlays::default() },
        );
        Ok(target.read_pixels(&gpu.device, &gpu.queue).map(drop)?)
    };
    (0..warm_up).try_for_each(&mut draw)?;
    let total = time(|| (0..timed).try_for_each(draw))?;
    let (stats, errors) = (renderer.stats(), game.take_events());
    if stats.instances_drawn != count as usize || stats.draw_calls > MOST_DRAW_CALLS || !errors.is_empty() {
        return Err(format!("{count} sprites were drawn as {stats:?}, with {errors:?}").into());
    }
    eprintln!("note: {count} sprites take {} draw calls, with the background's", stats.draw_calls);
    Ok(total / timed)
}

pub fn measure() -> Result<Vec<Figure>> {
    let (gpu, folder) = (Gpu::headless()?, tempfile::tempdir()?);
    let (mut large, mut small) =
        (Painter::new(&gpu, folder.path(), 4096)?, Painter::new(&gpu, folder.path(), 64)?);
    let [on_large, on_small] = medians(21, |_| Ok([large.mean_cell()?, small.mean_cell()?]))?;
    let root = small.workspace.project().root();
    std::fs::write(root.join("mover.luau"), MOVER)?;
    let moving = frame(&gpu, root, 10_000, true, [WARM_UP_FRAMES, TIMED_FRAMES])?;
    let still = frame(&gpu, root, 100_000, false, [2, 5])?;
    Ok(vec![
        Figure::under_twice(
            "Paint a cell of a 4,096² map, with the renderer's sync",
            on_large,
            "a 64² map",
            on_small,
        ),
        Figure {
            what: "Move and draw 10,000 sprites",
            measured: moving,
            against: "Godot 3",
            baseline: godot::sprites()?,
            target: 1.0,
        },
        Figure {
            what: "Draw 100,000 sprites",
            measured: still,
            against: "10,000 moving",
            baseline: Some(moving),
            target: NO_TARGET,
        },
    ])
}
