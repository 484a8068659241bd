//! Polling native widgets.

use diorama_components::{CheckBox, Widget};
use diorama_hud::{Happening, Placed};
use diorama_scene::{Handle, ObjectId};
use diorama_script::{Arguments, Data};

use super::{Function, Outcome, done, function};
use crate::world::World;

pub(super) const FUNCTIONS: &[Function] = &[
    function("hud.clicked", "(widget: Object) -> boolean", |world, given| {
        let id = world.level.scene.id(widget(world, given)?);
        Ok(Data::Bool(world.level.interface.news.contains(&Happening::Click(id))))
    }),
    function("hud.changed", "(widget: Object) -> boolean", |world, given| {
        let (object, scene) = (widget(world, given)?, &world.level.scene);
        Ok(Data::Bool(world.level.interface.news.iter().any(|it| match *it {
            Happening::Slide(id, _) | Happening::Type(id, _) => id == scene.id(object),
            Happening::Click(id) => id == scene.id(object) && scene.get::<CheckBox>(object).is_some(),
            _ => false,
        })))
    }),
    function("hud.hovered", "() -> Object?", |world, _| object(world, world.level.interface.known.hovered)),
    function("hud.pressed", "() -> Object?", |world, _| object(world, world.level.interface.known.pressed)),
    function("hud.focused", "() -> Object?", |world, _| object(world, world.level.interface.known.focused)),
    function("hud.focus", "(widget: Object?) -> ()", focus),
    function("hud.rect", "(widget: Object) -> { position: vector, size: vector }?", |world, given| {
        Ok(placed(world, given)?.map_or(Data::Nil, |Placed { rect, .. }| {
            Data::table(
                [("position", rect.min), ("size", rect.size())]
                    .map(|(k, v)| (k, Data::Vector(v.extend(0.0)))),
            )
        }))
    }),
];

fn object(world: &World, id: Option<ObjectId>) -> Outcome {
    Ok(id.filter(|&id| world.level.scene.find(id).is_some()).map_or(Data::Nil, Data::Object))
}

fn widget(world: &World, given: &Arguments) -> Result<Handle, String> {
    let (scene, object) = (&world.level.scene, given.object(0, &world.level.scene)?);
    scene
        .get::<Widget>(object)
        .map(|_| object)
        .ok_or_else(|| format!("{} has no Widget", scene.name_path(object)))
}

fn placed(world: &mut World, given: &Arguments) -> Result<Option<Placed>, String> {
    let (object, screen) = (widget(world, given)?, world.screen());
    let widgets = world.level.interface.widgets.get_mut();
    widgets.sync(&world.level.scene, &world.library.assets, screen);
    // Charged whether or not they were laid out again, which depends on the frames that came between.
    world.work += widgets.all().len() as u64;
    Ok(widgets.placed(object).cloned())
}

fn focus(world: &mut World, given: &Arguments) -> Outcome {
    let id = match given.get(0) {
        Data::Nil => None,
        _ => Some(placed(world, given)?.filter(|it| it.is_control).map(|it| it.id).ok_or(
            "only a Button, Slider, CheckBox or TextField that is visible and enabled can have the focus",
        )?),
    };
    world.level.interface.known.focused = id;
    world.level.interface.widgets.get_mut().focus(id);
    done(())
}
