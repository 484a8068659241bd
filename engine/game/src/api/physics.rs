//! Pushing bodies, walking characters, and asking what is where.

use diorama_physics::{Filter, Physics, Probe};
use diorama_scene::Handle;
use diorama_script::{Arguments, Data};

use super::{Function, Outcome, function, objects::optional_object};
use crate::world::World;

const A_BODY: &str = "an active dynamic RigidBody";
const A_CHARACTER: &str = "an active CharacterController";

pub(super) const FUNCTIONS: &[Function] = &[
    function("physics.velocity", "(object: Object) -> vector", |world, given| {
        let (physics, object) = body(world, given)?;
        Ok(Data::Vector(physics.velocity(object).unwrap_or_default()))
    }),
    function("physics.set_velocity", "(object: Object, velocity: vector) -> ()", |world, given| {
        let velocity = given.vector(1)?;
        act(world, given, A_BODY, |physics, object| physics.set_velocity(object, velocity))
    }),
    function("physics.spin", "(object: Object) -> vector", |world, given| {
        let (physics, object) = body(world, given)?;
        Ok(Data::Vector(physics.spin(object).unwrap_or_default().map(f32::to_degrees)))
    }),
    function("physics.set_spin", "(object: Object, degrees_per_second: vector) -> ()", |world, given| {
        let spin = given.vector(1)?.map(f32::to_radians);
        act(world, given, A_BODY, |physics, object| physics.set_spin(object, spin))
    }),
    function("physics.push", "(object: Object, impulse: vector, point: vector?) -> ()", |world, given| {
        let (impulse, point) = (given.vector(1)?, given.optional(2, Arguments::vector)?);
        act(world, given, A_BODY, |physics, object| physics.push(object, impulse, point))
    }),
    function("physics.walk", "(object: Object, velocity: vector) -> ()", |world, given| {
        let velocity = given.vector(1)?;
        act(world, given, A_CHARACTER, |physics, object| physics.walk(object, velocity))
    }),
    function("physics.jump", "(object: Object, speed: number) -> ()", |world, given| {
        let speed = given.number(1)?;
        act(world, given, A_CHARACTER, |physics, object| physics.jump(object, speed))
    }),
    function("physics.is_grounded", "(object: Object) -> boolean", |world, given| {
        body(world, given).map(|(physics, object)| Data::Bool(physics.is_grounded(object)))
    }),
    function(
        "physics.raycast",
        "(origin: vector, direction: vector, reach: number, filter: Filter?) -> Hit?",
        |world, given| cast(world, given, None),
    ),
    function(
        "physics.cast_sphere",
        "(radius: number, origin: vector, direction: vector, reach: number, filter: Filter?) -> Hit?",
        |world, given| cast(world, given, Some(Probe::Sphere { radius: given.number(0)? })),
    ),
    function(
        "physics.cast_box",
        "(size: vector, origin: vector, direction: vector, reach: number, filter: Filter?) -> Hit?",
        |world, given| cast(world, given, Some(Probe::Box { size: given.vector(0)? })),
    ),
    function(
        "physics.overlap_sphere",
        "(radius: number, center: vector, filter: Filter?) -> { Object }",
        |world, given| overlap(world, given, Probe::Sphere { radius: given.number(0)? }),
    ),
    function(
        "physics.overlap_box",
        "(size: vector, center: vector, filter: Filter?) -> { Object }",
        |world, given| overlap(world, given, Probe::Box { size: given.vector(0)? }),
    ),
];

/// With what scripts have made or moved in this step.
fn current(world: &mut World) -> &mut Physics {
    world.level.physics.catch_up(&world.level.scene);
    &mut world.level.physics
}

fn body<'a>(world: &'a mut World, given: &Arguments) -> Result<(&'a mut Physics, Handle), String> {
    let object = given.object(0, &world.level.scene)?;
    Ok((current(world), object))
}

fn act(
    world: &mut World,
    given: &Arguments,
    needs: &str,
    act: impl FnOnce(&mut Physics, Handle) -> bool,
) -> Outcome {
    let (physics, object) = body(world, given)?;
    match act(physics, object) {
        true => Ok(Data::Nil),
        false => Err(format!("{} needs {needs}", world.level.scene.name_path(object))),
    }
}

fn filter(world: &World, given: &Arguments, index: usize) -> Result<Filter, String> {
    let options = given.options(index, &["ignore", "layers", "triggers"])?;
    let wrong = |_| {
        "a filter is { ignore = an object, layers = a list of names, triggers = true or false }".to_owned()
    };
    let layers = options.optional(1, |options, index| match options.get(index) {
        Data::List(names) => {
            let names = Arguments(names.clone());
            (0..names.0.len()).map(|index| names.text(index).map(str::to_owned)).collect()
        }
        _ => Err(String::new()),
    });
    Ok(Filter {
        ignored: optional_object(world, &options, 0).map_err(wrong)?,
        layers: layers.map_err(wrong)?,
        finds_triggers: options.optional(2, Arguments::flag).map_err(wrong)?.unwrap_or(false),
    })
}

fn cast(world: &mut World, given: &Arguments, probe: Option<Probe>) -> Outcome {
    let first = usize::from(probe.is_some());
    let (origin, direction, reach) =
        (given.vector(first)?, given.vector(first + 1)?, given.number(first + 2)?);
    let filter = filter(world, given, first + 3)?;
    Ok(current(world).cast(probe, origin, direction, reach, &filter).map_or(Data::Nil, |hit| {
        Data::table([
            ("object", Data::Object(hit.object)),
            ("point", Data::Vector(hit.point)),
            ("normal", Data::Vector(hit.normal)),
            ("distance", Data::Number(hit.distance.into())),
        ])
    }))
}

fn overlap(world: &mut World, given: &Arguments, probe: Probe) -> Outcome {
    let (center, filter) = (given.vector(1)?, filter(world, given, 2)?);
    Ok(Data::List(current(world).overlap(probe, center, &filter).into_iter().map(Data::Object).collect()))
}
