//! Between the window's pixels and the scene, through whichever camera shows there.

use diorama_camera::{Shot, parallax_shift};
use diorama_script::{Arguments, Data};
use glam::{Vec2, Vec3};

use super::{Function, Outcome, function};
use crate::world::World;

pub(super) const FUNCTIONS: &[Function] = &[
    function("screen.to_scene", "(pixel: vector, options: ScreenOptions?) -> vector?", |world, given| {
        to_scene(world, given.vector(0)?.truncate(), Options::read(world, given, 1)?)
    }),
    function("screen.mouse", "(options: ScreenOptions?) -> vector?", |world, given| {
        to_scene(world, world.progress.pointer, Options::read(world, given, 0)?)
    }),
    function("screen.from_scene", "(point: vector, options: ScreenOptions?) -> vector?", |world, given| {
        let (point, options) = (given.vector(0)?, Options::read(world, given, 1)?);
        let pixel = shots(world)
            .first()
            .and_then(|shot| shot.project(point * options.mirror + options.shift(world, shot)));
        Ok(pixel.map_or(Data::Nil, |pixel| Data::Vector(pixel.extend(0.0))))
    }),
    function("screen.ray", "(pixel: vector) -> { origin: vector, direction: vector }?", |world, given| {
        let pixel = given.vector(0)?.truncate();
        let Some(ray) = Shot::at(&shots(world), pixel).map(|shot| shot.ray(pixel)) else {
            return Ok(Data::Nil);
        };
        Ok(Data::table([
            ("origin", Data::Vector(ray.origin)),
            ("direction", Data::Vector(ray.direction.normalize())),
        ]))
    }),
];

struct Options {
    /// The object whose plane and parallax count.
    layer: Option<diorama_scene::Handle>,
    mirror: Vec3,
}

impl Options {
    fn read(world: &World, given: &Arguments, index: usize) -> Result<Options, String> {
        let options = given.options(index, &["layer", "y_down"])?;
        let wrong = |_| "layer is an object, and y_down is true or false".to_owned();
        let is_down = options.optional(1, Arguments::flag).map_err(wrong)?.unwrap_or(false);
        let layer = super::objects::optional_object(world, &options, 0).map_err(wrong)?;
        Ok(Options { layer, mirror: Vec3::ONE.with_y(if is_down { -1.0 } else { 1.0 }) })
    }

    fn shift(&self, world: &World, shot: &Shot) -> Vec3 {
        let layer = self.layer.filter(|_| shot.view.is_orthographic());
        layer
            .map_or(Vec2::ZERO, |it| parallax_shift(&world.level.scene, it, shot.view.eye().truncate()))
            .extend(0.0)
    }
}

fn shots(world: &World) -> Vec<Shot> {
    Shot::all(&world.level.scene, world.screen().as_uvec2())
}

fn to_scene(world: &World, pixel: Vec2, options: Options) -> Outcome {
    let depth = options.layer.map_or(0.0, |layer| world.level.scene.world(layer).translation.z);
    let point = Shot::at(&shots(world), pixel).and_then(|shot| {
        let ray = shot.ray(pixel);
        Some(ray.at(ray.hit_plane(Vec3::Z * depth, Vec3::Z)?).with_z(depth) - options.shift(world, shot))
    });
    Ok(point.map_or(Data::Nil, |point| Data::Vector(point * options.mirror)))
}
