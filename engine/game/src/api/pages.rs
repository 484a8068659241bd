//! The two trees that a game shares with each HTML page.

use diorama_components::WebPage;
use diorama_pages::{SharedTrees, Tree, Trees};
use diorama_script::Arguments;

use super::{Function, Outcome, done, function};
use crate::world::World;

/// Copying this much of a tree counts as one turn of a loop.
const BYTES_PER_TURN: usize = 16;

pub(super) const FUNCTIONS: &[Function] = &[
    function("pages.set_state", "(page: Object, pointer: string, value: any) -> ()", |world, given| {
        trees(world, given)?
            .borrow_mut()
            .set_state(given.text(1)?, given.get(2).clone().into())
            .and_then(done)
    }),
    function("pages.state", "(page: Object, pointer: string?) -> any", |world, given| {
        read(world, given, |trees| &trees.state)
    }),
    function("pages.output", "(page: Object, pointer: string?) -> any", |world, given| {
        read(world, given, |trees| &trees.output)
    }),
];

fn trees(world: &mut World, given: &Arguments) -> Result<SharedTrees, String> {
    let (scene, object) = (&world.level.scene, given.object(0, &world.level.scene)?);
    scene.get::<WebPage>(object).ok_or_else(|| format!("{} has no WebPage", scene.name_path(object)))?;
    Ok(world.level.pages.trees_of(scene.id(object)).clone())
}

fn read(world: &mut World, given: &Arguments, tree: fn(&Trees) -> &Tree) -> Outcome {
    let (trees, pointer) = (trees(world, given)?, given.optional(1, Arguments::text)?.unwrap_or_default());
    let value = tree(&trees.borrow()).get(pointer)?.clone();
    world.work += (value.to_string().len() / BYTES_PER_TURN) as u64;
    Ok(value.into())
}
