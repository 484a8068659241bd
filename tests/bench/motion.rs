//! A crowd of animated characters, and a hundred thousand particles.

use diorama_animation::Animation;
use diorama_particles::Particles;
use serde_json::json;

use crate::{
    Result,
    assets::corpus,
    figure::{Figure, medians, time},
    grid::{Grid, run},
};

const STEP: f32 = 1.0 / 60.0;

pub fn measure() -> Result<Vec<Figure>> {
    let project = Grid::new(0)?;
    std::fs::copy(corpus().join("gltf/CesiumMan/CesiumMan.glb"), project.root().join("man.glb"))?;
    let mut workspace = project.open()?;
    let assets = workspace.assets().clone();
    let clip = assets.model("man.glb").rig.as_ref().ok_or("the model has no rig")?.clips[0].name.clone();
    let mut crowd = |more: usize| -> Result<_> {
        let components = json!({"Model": {"source": "man.glb"}, "Animator": {"clip": clip}});
        (0..more).try_for_each(|_| {
            run(&mut workspace, "object.create", json!({"components": components})).map(drop)
        })?;
        Ok((workspace.shown_scene().ok_or("no scene is open")?.snapshot(), Animation::default()))
    };
    let mut crowds = [crowd(50)?, crowd(450)?];
    let [few, many] = medians(101, |_| {
        let [few, many] = crowds.each_mut().map(|(scene, animation)| {
            time(|| Ok((animation.step(scene, &assets, STEP), animation.poses(scene, 0.0))))
        });
        Ok([few?, many?])
    })?;

    let profile =
        json!({"rate": 0, "bursts": [{"count": 100_000}], "looping": false, "life": [100, 100], "drag": 1});
    run(&mut workspace, "asset.new_particles", json!({"path": "many.particles.json"}))?;
    run(&mut workspace, "asset.set", json!({"path": "many.particles.json", "values": profile}))?;
    run(
        &mut workspace,
        "object.create",
        json!({"components": {"Emitter": {"profile": "many.particles.json"}}}),
    )?;
    let (scene, mut particles) = (workspace.shown_scene().ok_or("no scene is open")?, Particles::new(0));
    particles.step(scene, &assets, STEP, &|_| true);
    let mut bare: Vec<_> = particles.iter().cloned().collect();
    if bare.len() != 100_000 || particles.cards(0.0).len() != 1 {
        return Err("the particles are not 100,000 in one draw".into());
    }
    let [ours, baseline] = medians(101, |_| {
        let ours = time(|| {
            particles.step(scene, &assets, STEP, &|_| true);
            Ok(())
        })?;
        let baseline = time(|| {
            for particle in std::hint::black_box(&mut bare) {
                particle.velocity = (particle.velocity + glam::Vec3::NEG_Y * STEP) * (1.0 / (1.0 + STEP));
                particle.position += particle.velocity * STEP;
                particle.age += STEP;
            }
            Ok(())
        })?;
        Ok([ours, baseline])
    })?;
    Ok(vec![
        Figure {
            target: 1.25,
            ..Figure::under_twice("Animate 500 characters", many, "ten times 50", few * 10)
        },
        Figure::under_twice("Move 100,000 particles", ours, "a bare loop", baseline),
    ])
}
