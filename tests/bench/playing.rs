//! Entering and leaving play, and the cost of a step.

use std::{sync::Arc, time::Duration};

use diorama_assets::Assets;
use diorama_components::{Collider, Model, RigidBody, registry};
use diorama_game::{Game, STEP_SECONDS};
use diorama_scene::{Body, OrderKey, Record, Scene, Transform, text};
use glam::Vec3;
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};
use serde_json::json;

use crate::{
    Result,
    figure::{Figure, medians, time},
    godot,
    grid::{self, Grid, LARGE, SMALL, run},
};

const BODIES: usize = 5_000;
const SCRIPTED: usize = 10_000;
const STEPS: u32 = 100;

const BOB: &str = "local Bob = {}
function Bob:start() self.time = self.object.position.x end
function Bob:update(seconds)
	self.time += seconds
	self.object.position = vector.create(0, math.sin(self.time), 0)
end
return Bob";

pub fn measure() -> Result<Vec<Figure>> {
    Ok(entering_and_leaving()?.into_iter().chain([bodies()?, scenery()?, scripts()?]).collect())
}

fn entering_and_leaving() -> Result<[Figure; 2]> {
    let grid = Grid::new(LARGE)?;
    let (mut workspace, file) = (grid.open()?, std::fs::read_to_string(grid.root().join(grid::MAIN))?);
    let [load, enter, stop] = medians(5, |_| {
        let load = time(|| Ok(text::read_scene(&registry(), &file)?))?;
        let enter = time(|| {
            run(&mut workspace, "play.start", json!({}))
                .and_then(|_| run(&mut workspace, "play.step", json!({})))
        })?;
        Ok([load, enter, time(|| run(&mut workspace, "play.stop", json!({})))?])
    })?;
    let figure = |what, measured, target| Figure {
        what,
        measured,
        against: "loading the scene",
        baseline: Some(load),
        target,
    };
    Ok([figure("Enter play at 100,000 objects, and step", enter, 1.0), figure("Stop it", stop, 0.05)])
}

fn add(scene: &mut Scene, bodies: impl Iterator<Item = Body>) -> Result<()> {
    let records = bodies
        .map(|body| Record { id: scene.new_id(), parent: None, order: OrderKey::default(), body })
        .collect();
    Ok(scene.spawn(records).map(drop)?)
}

fn mean_step(mut step: impl FnMut()) -> Result<Duration> {
    time(|| Ok((0..STEPS).map(|_| step()).count())).map(|total| total / STEPS)
}

/// Layers of cubes that land on each other.
fn pile(count: usize) -> impl Iterator<Item = Vec3> {
    (0..count).map(|it| {
        Vec3::new((it % 32) as f32 * 1.5, (it / 1024) as f32 * 1.5 + 2.0, (it / 32 % 32) as f32 * 1.5)
    })
}

fn falling(position: Vec3) -> Body {
    let registry = registry();
    let body = Body::named("Body").with_transform(Transform::at(position));
    body.with(registry.value(Collider::default())).with(registry.value(RigidBody::default()))
}

fn bodies() -> Result<Figure> {
    let mut scene = Scene::new(registry());
    let floor = Body::named("Floor")
        .with(registry().value(Collider { size: Some(Vec3::new(200.0, 1.0, 200.0)), ..Collider::default() }));
    add(&mut scene, [floor].into_iter().chain(pile(BODIES).map(falling)))?;
    let [measured, bare] = medians(3, |_| {
        let mut game = Game::new(scene.snapshot(), Arc::new(Assets::new("")));
        let mut world = PhysicsWorld::default();
        world.integration_parameters.dt = STEP_SECONDS;
        world.insert_collider(ColliderBuilder::cuboid(100.0, 0.5, 100.0), None);
        for position in pile(BODIES) {
            let body =
                RigidBodyBuilder::dynamic().translation(position).angular_damping(0.05).ccd_enabled(true);
            world.insert(body, ColliderBuilder::cuboid(0.5, 0.5, 0.5));
        }
        Ok([mean_step(|| game.step())?, mean_step(|| world.step())?])
    })?;
    Ok(Figure {
        what: "A step of 5,000 bodies",
        measured,
        against: "bare rapier",
        baseline: Some(bare),
        target: 1.25,
    })
}

fn scenery() -> Result<Figure> {
    let solid_grid = |cubes| -> Result<Scene> {
        let (mut scene, _) = grid::scene(cubes)?;
        for cube in scene.iter::<Model>().map(|(cube, _)| cube).collect::<Vec<_>>() {
            scene.set_component(cube, registry().value(Collider::default()))?;
        }
        add(&mut scene, pile(100).map(falling))?;
        Ok(scene)
    };
    let scenes = [solid_grid(LARGE)?, solid_grid(SMALL)?];
    let [measured, few] = medians(3, |_| {
        let [large, small] = scenes.each_ref().map(|scene| {
            let mut game = Game::new(scene.snapshot(), Arc::new(Assets::new("")));
            // The first steps index the scenery.
            (0..5).for_each(|_| game.step());
            mean_step(|| game.step())
        });
        Ok([large?, small?])
    })?;
    Ok(Figure {
        what: "A step of 100 bodies among 100,000 colliders",
        measured,
        against: "among 1,000",
        baseline: Some(few),
        target: 2.0,
    })
}

fn scripts() -> Result<Figure> {
    let (folder, mut scene) = (tempfile::tempdir()?, Scene::new(registry()));
    std::fs::write(folder.path().join("bob.luau"), BOB)?;
    let scripts = registry()
        .named("Scripts")
        .ok_or("no Scripts")?
        .parse(r#"{"attached": {"bob": {"source": "bob.luau"}}}"#)?;
    let bobber = |index: usize| {
        Body::named("Bobber").with_transform(Transform::at(Vec3::X * index as f32)).with(scripts.clone())
    };
    add(&mut scene, (0..SCRIPTED).map(bobber))?;
    let mut game = Game::new(scene, Arc::new(Assets::new(folder.path())));
    (0..60).for_each(|_| game.step());
    if let Some(event) = game.take_events().pop() {
        return Err(event.message.into());
    }
    let [measured] = medians(3, |_| Ok([mean_step(|| game.step())?]))?;
    Ok(Figure {
        what: "A step of 10,000 scripted objects",
        measured,
        against: "Godot 3",
        baseline: godot::scripts()?,
        target: 1.0,
    })
}
