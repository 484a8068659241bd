//! Drawing the grid.

use std::{path::Path, time::Duration};

use diorama_assets::Assets;
use diorama_components::{Light, LightKind, Material};
use diorama_render::{Gpu, Overlays, Renderer, Target, View};
use diorama_scene::{Body, Color, Handle, Record, Scene, Transform};
use glam::{Quat, Vec3};
use image::RgbaImage;

use super::{SIZES, Timing, child};
use crate::{
    Result,
    figure::{Figure, NO_TARGET, report_size, time},
    godot,
    grid::{self, LARGE},
    peers::{self, Report},
};

const WARM_UP_FRAMES: u32 = 60;
const TIMED_FRAMES: u32 = 100;
/// The share of pixels in which a peer must agree with us on whether a cube shows.
const LEAST_AGREEMENT: f64 = 0.97;

pub struct Stage {
    gpu: Gpu,
    pub renderer: Renderer,
    target: Target,
    pub view: View,
}

impl Stage {
    pub fn new() -> Result<Stage> {
        let (gpu, view) =
            (Gpu::headless()?, View::look_at(Vec3::new(40.0, 20.0, 40.0), Vec3::new(40.0, 0.0, 30.0)));
        let (renderer, target) =
            (Renderer::new(&gpu.device, &gpu.queue), Target::new(&gpu.device, 640, 360, 1));
        Ok(Stage { gpu, renderer, target, view: View { near: 0.1, far: 100.0, ..view } })
    }

    /// Gives the time until the work was handed to the GPU, and the picture. Reading that back stands in for showing it.
    pub fn frame(&mut self, scene: &Scene, assets: &Assets) -> Result<(Duration, RgbaImage)> {
        let overlays = Overlays { background: Some([[0.05, 0.05, 0.05, 1.0]; 2]), ..Overlays::default() };
        let prepared = time(|| {
            self.renderer.sync(scene, assets);
            self.renderer.render(&self.target, &self.view, &overlays);
            Ok(())
        })?;
        Ok((prepared, self.target.read_pixels(&self.gpu.device, &self.gpu.queue)?))
    }
}

fn lit_grid(cubes: usize) -> Result<(Scene, Vec<Handle>)> {
    let (mut scene, cubes) = grid::scene(cubes)?;
    let rotation = Quat::from_rotation_arc(Vec3::NEG_Z, Vec3::new(1.0, -3.0, 2.0).normalize());
    let body = Body::named("Sun").with_transform(Transform { rotation, ..Transform::default() }).with(
        scene.registry().value(Light { kind: LightKind::Directional, shadows: false, ..Light::default() }),
    );
    let sun = Record { id: scene.new_id(), parent: None, order: Default::default(), body };
    scene.spawn(vec![sun])?;
    let cubes = cubes.into_iter().filter_map(|id| scene.find(id)).collect();
    Ok((scene, cubes))
}

fn bob<'a>(scene: &mut Scene, cubes: impl IntoIterator<Item = &'a Handle>, frame: u32) -> Result<()> {
    let height = (frame as f32 * 0.1).sin();
    let lift = |&cube: &Handle| {
        scene.set_transform(cube, Transform::at(scene.transform(cube).position.with_y(height)))
    };
    Ok(cubes.into_iter().try_for_each(lift)?)
}

/// Prints what a peer's program does, and the processor's part of a still frame.
pub fn report(cubes: usize, picture: &Path) -> Result<()> {
    let ((mut scene, cubes), mut stage, assets) = (lit_grid(cubes)?, Stage::new()?, Assets::new(""));
    let mut draw = |frame: u32| -> Result<()> {
        bob(&mut scene, cubes.iter().step_by(100), frame)?;
        let (_, drawn) = stage.frame(&scene, &assets)?;
        Ok(if frame == WARM_UP_FRAMES / 2 { drawn.save(picture) } else { Ok(()) }?)
    };
    (0..WARM_UP_FRAMES).try_for_each(&mut draw)?;
    let total = time(|| (WARM_UP_FRAMES..WARM_UP_FRAMES + TIMED_FRAMES).try_for_each(draw))?;
    let [still] = Timing::of(31, |_| Ok([Some(stage.frame(&scene, &assets)?.0)]))?;
    let millis = |time: Duration| time.as_secs_f64() * 1e3;
    println!(
        "frame_ms {}\nstill_ms {}",
        millis(total / TIMED_FRAMES),
        millis(still.median().unwrap_or_default())
    );
    Ok(())
}

/// Shading differs, so only where the cubes are is compared. Godot saves its picture upside down.
fn check_same_cubes(ours: &Path, theirs: &Path) -> Result<()> {
    let cubes_in = |picture: &RgbaImage| -> Vec<bool> {
        let mut colours = std::collections::HashMap::<_, usize>::new();
        picture.pixels().for_each(|pixel| *colours.entry(pixel.0).or_default() += 1);
        let ground = colours.into_iter().max_by_key(|it| it.1).unwrap_or_default().0;
        picture.pixels().map(|pixel| (0..3).any(|it| pixel.0[it].abs_diff(ground[it]) > 3)).collect()
    };
    let (ours, picture) = (cubes_in(&image::open(ours)?.to_rgba8()), image::open(theirs)?);
    let agreement = |picture: image::DynamicImage| {
        cubes_in(&picture.to_rgba8()).iter().zip(&ours).filter(|(a, b)| a == b).count() as f64
            / ours.len() as f64
    };
    match agreement(picture.flipv()).max(agreement(picture)) {
        LEAST_AGREEMENT.. => Ok(()),
        share => Err(format!("only {share:.3} of {} shows the same cubes as ours", theirs.display()).into()),
    }
}

pub fn beside_peers() -> Result<Vec<Figure>> {
    let (folder, mut figures, mut stills) = (tempfile::tempdir()?, Vec::new(), Vec::new());
    let pictures = ["diorama.png", "godot.png", "bevy.png"].map(|name| folder.path().join(name));
    for (cubes, size) in SIZES {
        let mut peaks = [None; 3];
        let [ours, godot, bevy, still] = Timing::of(3, |_| {
            let ours = child::report_of(&["frames", &cubes.to_string(), &pictures[0].to_string_lossy()])?;
            let still = Some(ours.time("still_ms")?);
            let reports =
                [Some(ours), godot::frames(cubes, &pictures[1])?, peers::bevy(cubes, &pictures[2])?];
            (1..3)
                .filter(|&peer| reports[peer].is_some())
                .try_for_each(|it| check_same_cubes(&pictures[0], &pictures[it]))?;
            peaks = reports.each_ref().map(|it| it.as_ref().and_then(Report::peak_bytes));
            let [ours, godot, bevy] = reports.map(|it| it.map(|it| it.time("frame_ms")).transpose());
            Ok([ours?, godot?, bevy?, still])
        })?;
        let (what, is_largest) = (format!("A frame of {size}, 1% moving"), cubes == 1_000_000);
        for (peer, timing, peak, share) in
            [("Godot 3", &godot, peaks[1], NO_TARGET), ("Bevy", &bevy, peaks[2], 1.0 / 3.0)]
        {
            figures.push(ours.against(&what, peer, timing, if is_largest { 0.5 } else { 1.0 }));
            if let Some((ours, theirs)) = peaks[0].zip(peak) {
                report_size(
                    &format!("Peak memory, drawing {size}"),
                    ours,
                    peer,
                    theirs,
                    if is_largest { share } else { NO_TARGET },
                );
            }
        }
        stills.push(still);
    }
    figures.push(stills[2].against("The CPU in a still frame of 1,000,000", "10,000", &stills[0], 1.5));
    let (mut stage, (nothing, _), assets) = (Stage::new()?, lit_grid(0)?, Assets::new(""));
    let [empty] = Timing::of(101, |_| Ok([Some(time(|| stage.frame(&nothing, &assets))?)]))?;
    figures.push(empty.against("A frame of nothing", "", &Timing::default(), NO_TARGET));
    Ok(figures)
}

/// All in view, then also all moving, then also each in its own colour.
pub fn crowded() -> Result<Vec<Figure>> {
    let ((mut scene, cubes), mut stage, assets) = (lit_grid(LARGE)?, Stage::new()?, Assets::new(""));
    stage.frame(&scene, &assets)?;
    let draw_calls = stage.renderer.stats().draw_calls;
    stage.view =
        View { far: 2000.0, ..View::look_at(Vec3::new(320.0, 700.0, 330.0), Vec3::new(320.0, 0.0, 320.0)) };
    let mut figures = Vec::new();
    for (what, moves, has_colours) in
        [("in view", false, false), ("moving", true, false), ("moving, in all colours", true, true)]
    {
        for (index, &cube) in cubes.iter().enumerate().filter(|_| has_colours) {
            let base_color = Some(Color(
                [1, 50, 2500, 0]
                    .map(|step| index.checked_div(step).map_or(1.0, |it| (it % 50) as f32 / 50.0)),
            ));
            scene.set_component(
                cube,
                scene.registry().value(Material { base_color, ..Material::default() }),
            )?;
        }
        let [moving, whole] = Timing::of(15, |frame| {
            let moved = time(|| bob(&mut scene, cubes.iter().filter(|_| moves), frame as u32))?;
            let mut prepared = Duration::ZERO;
            let drawn = time(|| stage.frame(&scene, &assets).map(|it| prepared = it.0))?;
            Ok([Some(moved + prepared), Some(moved + drawn)])
        })?;
        let stats = stage.renderer.stats();
        if (stats.instances_drawn, stats.draw_calls) != (LARGE, draw_calls) {
            return Err(
                format!("all {what} were drawn as {stats:?}, and the grid in {draw_calls} calls").into()
            );
        }
        let budget = Timing(vec![Duration::from_nanos(100)]);
        figures.push(moving.per(LARGE).against(
            &format!("CPU for each of 100,000 {what}"),
            "100 ns",
            &budget,
            1.0,
        ));
        figures.push(whole.against("  the whole frame", "", &Timing::default(), NO_TARGET));
    }
    Ok(figures)
}
