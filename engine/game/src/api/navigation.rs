//! Asking the navigation mesh the way.

use diorama_script::Data;

use super::{Function, function};

/// What one triangle of a search counts as, in turns of a loop.
const WORK_PER_TRIANGLE: u64 = 20;

pub(super) const FUNCTIONS: &[Function] = &[
    function("navigation.path", "(from: vector, to: vector) -> { vector }?", |world, given| {
        let (from, to) = (given.vector(0)?, given.vector(1)?);
        let Some(path) = world.level.navigation.mesh(&world.level.scene).path(from, to) else {
            return Ok(Data::Nil);
        };
        world.work += path.work as u64 * WORK_PER_TRIANGLE;
        Ok(if path.is_complete {
            Data::List(path.points.into_iter().map(Data::Vector).collect())
        } else {
            Data::Nil
        })
    }),
    function("navigation.nearest", "(point: vector, reach: number) -> vector?", |world, given| {
        let (point, reach) = (given.vector(0)?, given.number(1)?.clamp(0.0, 100.0));
        world.work += (reach * reach) as u64;
        let spot = world.level.navigation.mesh(&world.level.scene).nearest(point, reach);
        Ok(spot.map_or(Data::Nil, |spot| Data::Vector(spot.point)))
    }),
    function("navigation.has_arrived", "(agent: Object) -> boolean", |world, given| {
        let level = &mut world.level;
        let object = given.object(0, &level.scene)?;
        let has_arrived = level.navigation.has_arrived(&level.scene, object);
        has_arrived.map(Data::Bool).ok_or_else(|| format!("{} has no NavAgent", level.scene.name(object)))
    }),
];
