//! Time, input, sound, the stack of scenes and saved-game data.

use diorama_audio::Cue;
use diorama_components::AudioSource;
use diorama_scene::{ObjectId, suggest};
use diorama_script::{Arguments, Data};
use glam::Vec2;

use super::{Function, Outcome, done, function};
use crate::{
    game::STEPS_PER_SECOND,
    players,
    stack::{MAX_DEPTH, StackChange},
    world::World,
};

/// Cues wait for the next frame, and a game with no window has none.
const MAX_CUES: usize = 256;

pub(super) const FUNCTIONS: &[Function] = &[
    function("game.time", "() -> number", |world, _| {
        Ok(Data::Number(world.progress.steps as f64 / f64::from(STEPS_PER_SECOND)))
    }),
    function("game.quit", "() -> ()", |world, _| done(std::mem::replace(&mut world.has_quit, true))),
    function("input.held", "(action: string) -> boolean", |world, given| {
        Ok(Data::Bool(world.action_edge(action(world, given, 0)?)[1]))
    }),
    function("input.pressed", "(action: string) -> boolean", |world, given| {
        Ok(Data::Bool(world.action_edge(action(world, given, 0)?) == [false, true]))
    }),
    function("input.released", "(action: string) -> boolean", |world, given| {
        Ok(Data::Bool(world.action_edge(action(world, given, 0)?) == [true, false]))
    }),
    function("input.value", "(action: string) -> number", |world, given| {
        Ok(Data::Number(world.action(action(world, given, 0)?).into()))
    }),
    function("input.axis", "(negative: string, positive: string) -> number", |world, given| {
        Ok(Data::Number(
            (world.action(action(world, given, 1)?) - world.action(action(world, given, 0)?)).into(),
        ))
    }),
    function("input.mouse_movement", "() -> vector", |world, _| Ok(Data::Vector(world.mouse.extend(0.0)))),
    function("input.mouse_position", "() -> vector", |world, _| {
        Ok(Data::Vector(world.progress.pointer.extend(0.0)))
    }),
    function("game.screen_size", "() -> vector", |world, _| Ok(Data::Vector(world.screen().extend(0.0)))),
    function("input.look", "() -> vector", |world, _| {
        let look = world.level.look.unwrap_or_default();
        Ok(Data::Vector([look.y, look.x, 0.0].into()))
    }),
    function("input.set_look", "(degrees: vector) -> ()", |world, given| {
        let degrees = given.vector(0)?;
        done(world.level.look.replace(players::turned(Vec2::ZERO, Vec2::new(degrees.y, degrees.x))))
    }),
    function("input.capture_mouse", "(captured: boolean) -> ()", |world, given| {
        done(world.progress.wants_mouse.replace(given.flag(0)?))
    }),
    function("sound.play", "(path: string, options: SoundOptions?) -> ()", play),
    function("sound.start", "(object: Object) -> ()", |world, given| {
        source(world, given).and_then(|it| cue(world, Cue::Start(it)))
    }),
    function("sound.stop", "(object: Object) -> ()", |world, given| {
        source(world, given).and_then(|it| cue(world, Cue::Stop(it)))
    }),
    function("sound.set_volume", "(bus: string, volume: number) -> ()", |world, given| {
        done(world.progress.buses.insert(given.text(0)?.into(), given.number(1)?.clamp(0.0, 4.0)))
    }),
    function("scenes.current", "() -> string", |world, _| Ok(Data::Text(world.level.path.clone()))),
    function("scenes.push", "(path: string, options: { blocking: boolean? }?) -> ()", |world, given| {
        let blocking = given.options(1, &["blocking"])?.optional(0, Arguments::flag);
        let is_blocking = blocking.map_err(|_| "blocking is true or false")?.unwrap_or(true);
        push_scene(world, given.text(0)?, is_blocking)
    }),
    function("scenes.replace", "(path: string) -> ()", |world, given| {
        scene_path(world, given).and_then(|path| change_stack(world, StackChange::Replace(Some(path))))
    }),
    function("scenes.reset", "() -> ()", |world, _| change_stack(world, StackChange::Replace(None))),
    function("scenes.pop", "() -> ()", |world, _| pop_scene(world)),
    function("saved.get", "(key: string) -> any", |world, given| {
        Ok(world.progress.saved.get(given.text(0)?).cloned().unwrap_or_default())
    }),
    function("saved.set", "(key: string, value: any) -> ()", |world, given| match given.get(1) {
        Data::Nil => done(world.progress.saved.remove(given.text(0)?)),
        value => done(world.progress.saved.insert(given.text(0)?.into(), value.clone())),
    }),
];

fn action<'a>(world: &World, given: &'a Arguments, index: usize) -> Result<&'a str, String> {
    let (name, known) = (given.text(index)?, &world.library.bindings);
    if known.contains_key(name) {
        return Ok(name);
    }
    Err(format!(
        "project.json has no input action \"{name}\"{}",
        suggest(name, known.keys().map(String::as_str))
    ))
}

pub(crate) fn cue(world: &mut World, cue: Cue) -> Outcome {
    world.cues.extend((world.cues.len() < MAX_CUES).then_some(cue));
    Ok(Data::Nil)
}

fn source(world: &World, given: &Arguments) -> Result<ObjectId, String> {
    let scene = &world.level.scene;
    let object = given.object(0, scene)?;
    scene
        .get::<AudioSource>(object)
        .map(|_| scene.id(object))
        .ok_or_else(|| format!("{} has no AudioSource", scene.name_path(object)))
}

fn play(world: &mut World, given: &Arguments) -> Outcome {
    let (options, usual) =
        (given.options(1, &["volume", "pitch", "range", "bus", "position"])?, AudioSource::default());
    let wrong = |_| "volume, pitch and range are numbers, bus is text, and position is a vector".to_owned();
    let number = |index| options.optional(index, Arguments::number).map_err(wrong);
    let settings = AudioSource {
        clip: Some(given.text(0)?.into()),
        volume: number(0)?.unwrap_or(usual.volume),
        pitch: number(1)?.unwrap_or(usual.pitch),
        range: number(2)?.unwrap_or(usual.range),
        bus: options.optional(3, Arguments::text).map_err(wrong)?.unwrap_or(&usual.bus).into(),
        ..usual
    };
    cue(world, Cue::Play(settings, options.optional(4, Arguments::vector).map_err(wrong)?))
}

/// The scene is loaded now, so that a bad one is an error at the line that names it.
fn scene_path(world: &World, given: &Arguments) -> Result<String, String> {
    let path = given.text(0)?;
    world.library.scene(path).map(|_| path.to_owned())
}

pub(crate) fn push_scene(world: &mut World, path: &str, is_blocking: bool) -> Outcome {
    if world.depth >= MAX_DEPTH {
        return Err(format!("the stack already holds {MAX_DEPTH} scenes: use scenes.replace"));
    }
    world.library.scene(path)?;
    world.depth += 1;
    change_stack(world, StackChange::Push { path: path.to_owned(), is_blocking })
}

pub(crate) fn pop_scene(world: &mut World) -> Outcome {
    world.depth = world.depth.saturating_sub(1);
    change_stack(world, StackChange::Pop)
}

pub(crate) fn change_stack(world: &mut World, change: StackChange) -> Outcome {
    // Every script of a crowd may ask at once, and only one replacement would be seen.
    match (world.stack_changes.last_mut(), change) {
        (Some(StackChange::Replace(earlier)), StackChange::Replace(later)) => {
            *earlier = later.or(earlier.take())
        }
        (_, change) => world.stack_changes.push(change),
    }
    Ok(Data::Nil)
}
