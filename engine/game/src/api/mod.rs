//! The functions that the game gives scripts. One table runs them and describes them to code editors.

mod flat;
mod hud;
mod motion;
mod navigation;
mod objects;
mod pages;
mod physics;
mod screen;
mod systems;
mod turns;
mod types;

use std::sync::{Arc, LazyLock};

use diorama_assets::Assets;
use diorama_script::{Arguments, Data, Declared};
pub(crate) use objects::spawn_prefab;
pub(crate) use systems::{change_stack, cue, pop_scene, push_scene};
pub use types::type_definitions;

use crate::world::World;

type Outcome = Result<Data, String>;

pub(crate) struct Function {
    /// `library.name`, or `Object.name` for a method, whose first argument is the object.
    name: &'static str,
    /// Its Luau type, without a method's first argument.
    signature: &'static str,
    pub run: fn(&mut World, &Arguments) -> Outcome,
}

const fn function(
    name: &'static str,
    signature: &'static str,
    run: fn(&mut World, &Arguments) -> Outcome,
) -> Function {
    Function { name, signature, run }
}

pub(crate) static FUNCTIONS: LazyLock<Vec<&Function>> = LazyLock::new(|| {
    [
        objects::FUNCTIONS,
        physics::FUNCTIONS,
        navigation::FUNCTIONS,
        systems::FUNCTIONS,
        flat::FUNCTIONS,
        screen::FUNCTIONS,
        motion::FUNCTIONS,
        hud::FUNCTIONS,
        pages::FUNCTIONS,
        turns::FUNCTIONS,
    ]
    .into_iter()
    .flatten()
    .collect()
});

pub(crate) fn names() -> Vec<&'static str> {
    FUNCTIONS.iter().map(|function| function.name).collect()
}

/// All that a compiled script can call, each with its Luau type.
pub fn compiled_functions() -> Vec<(&'static str, &'static str)> {
    let own = FUNCTIONS.iter().map(|function| (function.name, function.signature));
    own.chain(diorama_script::compiled_functions()).collect()
}

/// For a function that only acts.
fn done<T>(_: T) -> Outcome {
    Ok(Data::Nil)
}

/// The fields that the script at `path` declares. The error names the file, and the line where there is one.
pub fn declared_fields(assets: &Arc<Assets>, path: &str) -> Result<Declared, String> {
    diorama_script::declared_fields(assets.clone(), &names(), path)
}
