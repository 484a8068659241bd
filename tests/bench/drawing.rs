//! Drawing the large grid while one cube in a hundred bobs, against Godot doing the same.

use diorama_assets::Assets;
use diorama_components::{Light, LightKind};
use diorama_render::{Gpu, Overlays, Renderer, Target, View};
use diorama_scene::{Body, Edit, Record, Scene, Transform};
use glam::{Quat, Vec3};

use crate::{
    Result,
    figure::{Figure, NO_TARGET, time},
    godot,
    grid::{self, LARGE},
};

const WARM_UP_FRAMES: u32 = 60;
const TIMED_FRAMES: u32 = 100;

fn add_sun(scene: &mut Scene) -> Result<()> {
    let registry = scene.registry().clone();
    let rotation = Quat::from_rotation_arc(Vec3::NEG_Z, Vec3::new(1.0, -3.0, 2.0).normalize());
    let body = Body::named("Sun")
        .with_transform(Transform { rotation, ..Transform::default() })
        .with(registry.value(Light { kind: LightKind::Directional, shadows: false, ..Light::default() }));
    let sun = Record { id: scene.new_id(), parent: None, order: Default::default(), body };
    scene.apply(&Edit::insert(&registry, &[sun]))?;
    Ok(())
}

pub fn measure() -> Result<Vec<Figure>> {
    let (mut scene, cubes) = grid::scene(LARGE)?;
    add_sun(&mut scene)?;
    let movers: Vec<_> = cubes.iter().step_by(100).filter_map(|&id| scene.find(id)).collect();
    let (gpu, folder) = (Gpu::headless()?, tempfile::tempdir()?);
    let (assets, target) = (Assets::new(folder.path()), Target::new(&gpu.device, 640, 360, 1));
    let mut renderer = Renderer::new(&gpu.device, &gpu.queue);
    let view = View::look_at(Vec3::new(40.0, 20.0, 40.0), Vec3::new(40.0, 0.0, 30.0));
    let view = View { near: 0.1, far: 100.0, ..view };

    let mut draw = |frame: u32| -> Result<()> {
        for &mover in &movers {
            scene.set_transform(mover, Transform::at(Vec3::Y * (frame as f32 * 0.1).sin()))?;
        }
        renderer.sync(&scene, &assets);
        renderer.render(&target, &view, &Overlays::default());
        // Reading the picture back waits until it is drawn, and stands in for showing it.
        target.read_pixels(&gpu.device, &gpu.queue)?;
        Ok(())
    };
    (0..WARM_UP_FRAMES).try_for_each(&mut draw)?;
    let total = time(|| (WARM_UP_FRAMES..WARM_UP_FRAMES + TIMED_FRAMES).try_for_each(draw))?;
    if renderer.stats().instances_drawn == 0 {
        return Err("no cube was drawn".into());
    }
    Ok(vec![Figure {
        what: "Draw 100,000 objects, 1,000 moving",
        measured: total / TIMED_FRAMES,
        against: "Godot 3",
        baseline: godot::frame()?,
        target: NO_TARGET,
    }])
}
