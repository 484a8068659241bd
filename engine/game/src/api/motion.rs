//! Clips, state machines, signals and particles.

use diorama_animation::Manner;
use diorama_assets::data::{Data as Loaded, StateMachine};
use diorama_components::{Animator, Emitter, LinkEvent};
use diorama_scene::suggest;
use diorama_script::{Arguments, Data};

use super::{Function, Outcome, done, function};
use crate::world::World;

pub(super) const FUNCTIONS: &[Function] = &[
    function("Object.play", "(clip: string, options: { fade: number?, backwards: boolean? }?) -> ()", play),
    function("Object.playing", "(layer: number?) -> string?", |world, given| {
        let (scene, animation) = (&world.level.scene, &world.level.animation);
        let (object, layer) = (given.object(0, scene)?, given.optional(1, Arguments::number)?.unwrap_or(1.0));
        let name = animation.playing(scene, object, (layer as usize).saturating_sub(1)).map(|it| it.name);
        Ok(name
            .or_else(|| Some(animation.playhead(scene, object)?.0.to_owned()))
            .map_or(Data::Nil, Data::Text))
    }),
    function("Object.set_parameter", "(name: string, value: number | boolean) -> ()", set_parameter),
    function("Object.signal", "(name: string) -> ()", |world, given| {
        let id = world.level.scene.id(given.object(0, &world.level.scene)?);
        world.level.wiring.note(id, LinkEvent::Signal, given.text(1)?.into());
        done(())
    }),
    function("Object.emit", "() -> ()", |world, given| {
        let (level, before) = (&mut world.level, world.work);
        let object = given.object(0, &level.scene)?;
        level
            .scene
            .get::<Emitter>(object)
            .ok_or_else(|| format!("{} has no Emitter", level.scene.name_path(object)))?;
        let count = level.particles.count();
        level.particles.fire(&level.scene, &world.library.assets, object);
        // At the budget the count stands still, and the work is that of moving all of them.
        let added = level.particles.count() - count;
        world.work =
            before + if level.particles.count() < diorama_particles::BUDGET { added } else { count } as u64;
        done(())
    }),
];

fn play(world: &mut World, given: &Arguments) -> Outcome {
    let (level, options) = (&mut world.level, given.options(2, &["fade", "backwards"])?);
    let wrong = |_| "fade is a number, and backwards is true or false".to_owned();
    let how = Manner {
        fade: options.optional(0, Arguments::number).map_err(wrong)?,
        is_backwards: options.optional(1, Arguments::flag).map_err(wrong)?.unwrap_or(false),
    };
    let object = given.object(0, &level.scene)?;
    level.animation.play(&level.scene, &world.library.assets, object, given.text(1)?, how).and_then(done)
}

fn set_parameter(world: &mut World, given: &Arguments) -> Outcome {
    let (scene, name) = (&mut world.level.scene, given.text(1)?);
    let (object, value) =
        (given.object(0, scene)?, given.flag(2).map(f32::from).or_else(|_| given.number(2))?);
    let animator = scene.get::<Animator>(object).filter(|animator| animator.machine.is_some());
    let mut animator = animator
        .cloned()
        .ok_or_else(|| format!("{} has no Animator with a machine", scene.name_path(object)))?;
    if let Some(path) = animator.machine.as_ref().filter(|_| !animator.parameters.contains_key(name)) {
        let loaded = world.library.assets.get::<Loaded<StateMachine>>(path.as_str());
        let known = &loaded.value.as_ref()?.0.parameters;
        if !known.contains_key(name) {
            return Err(format!(
                "{} has no parameter \"{name}\"{}",
                path.as_str(),
                suggest(name, known.keys().map(String::as_str))
            ));
        }
    }
    animator.parameters.insert(name.into(), value);
    scene
        .set_component(object, scene.registry().value(animator))
        .map_err(|error| error.to_string())
        .and_then(done)
}
