//! What a project's own effect on the CPU adds to a frame, beside the built-in one.

use diorama_render::{Gpu, Overlays, Renderer, Target, View};
use glam::Vec3;
use serde_json::json;

use crate::{
    Result,
    figure::{Figure, NO_TARGET, medians, time},
    grid::{Grid, SMALL, run},
};

const TEMPLATE: &str = "assets/small.effect.luau";
const UNSHRUNK: &str = "assets/whole.effect.luau";

pub fn measure() -> Result<Vec<Figure>> {
    let (gpu, grid) = (Gpu::headless()?, Grid::new(SMALL)?);
    let mut workspace = grid.open()?;
    run(&mut workspace, "effect.new", json!({"path": TEMPLATE}))?;
    let text = std::fs::read_to_string(grid.root().join(TEMPLATE))?;
    std::fs::write(grid.root().join(UNSHRUNK), text.replace("Effect.max_height", "-- "))?;

    let (target, view) =
        (Target::new(&gpu.device, 1280, 720, 1), View::look_at(Vec3::splat(30.0), Vec3::ZERO));
    let mut frame_with = |source: &str| {
        run(&mut workspace, "effect.add", json!({"source": source}))?;
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue);
        renderer.sync(workspace.shown_scene().ok_or("no scene is open")?, workspace.assets());
        let [frame] = medians(21, |_| {
            Ok([time(|| {
                renderer.render(&target, &view, &Overlays::default());
                Ok(target.read_pixels(&gpu.device, &gpu.queue)?)
            })?])
        })?;
        if renderer.stats().effects_run != 1 || !workspace.assets().take_notices().is_empty() {
            return Err(format!("{source} did not run").into());
        }
        run(&mut workspace, "history.undo", json!({})).map(|_| frame)
    };
    let (against, baseline) = ("With builtin:dither", Some(frame_with("builtin:dither")?));
    let figure = |what, measured| Figure { what, measured, against, baseline, target: NO_TARGET };
    Ok(vec![
        figure("A 720p frame with a Luau effect on 240 rows", frame_with(TEMPLATE)?),
        figure("The same on all 720 rows", frame_with(UNSHRUNK)?),
    ])
}
