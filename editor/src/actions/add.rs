use diorama_components::{Interior, PlayerView};
use diorama_geometry::Aabb;
use diorama_workspace::commands::{object, player};
use glam::{DVec3, Quat, Vec3};
use serde_json::{Value, json};

use super::{Entry::Separator, *};
use crate::{design::icons, session::Then, viewport::aiming};

/// How high above a surface a new lamp hangs.
const LAMP_HEIGHT: f32 = 2.0;

pub fn menu() -> Menu {
    let shape = |name: &'static str, title, icon| {
        let source = format!("builtin:{name}");
        let add = move |cx: &mut Context<'_>| {
            let bounds = cx.workspace.assets().model(&source).bounds;
            create(cx, bounds, json!({ "Model": { "source": source } }));
        };
        action(format!("add_{name}"), title, icon, add).when(has_scene)
    };
    let light = |kind: &'static str, title, icon, degrees: [f32; 3]| {
        let add = move |cx: &mut Context<'_>| {
            let components = json!({ "Light": { "kind": kind }, "Transform": { "rotation": degrees } });
            create(cx, Aabb::from_points([Vec3::NEG_Y * LAMP_HEIGHT]), components);
        };
        action(format!("add_{kind}_light"), title, icon, add).when(has_scene)
    };
    let emitter = |name: &'static str, title, icon| {
        let add = move |cx: &mut Context<'_>| {
            create(cx, Aabb::EMPTY, json!({ "Emitter": { "profile": format!("builtin:{name}") } }))
        };
        action(format!("add_{name}"), title, icon, add).when(has_scene)
    };
    let particles = entries![
        emitter("fire", "Add fire", icons::FIRE),
        emitter("smoke", "Add smoke", icons::CLOUD),
        emitter("sparks", "Add sparks", icons::SPARKLE),
        emitter("dust", "Add dust", icons::WIND),
    ];
    let walker = |id: &str, title, icon, view: PlayerView| {
        let add = move |cx: &mut Context<'_>| {
            let position = Some(resting_place(cx, Aabb::EMPTY).as_vec3());
            cx.run_then(player::Create { view: Some(view), position }, Then::Select);
        };
        action(id, title, icon, add).when(has_scene)
    };
    let entries = entries![
        action("add_empty", "Add empty object", icons::CIRCLE_DASHED, |cx| create(
            cx,
            Aabb::EMPTY,
            json!({})
        ))
        .when(has_scene),
        Separator,
        shape("cube", "Add cube", icons::CUBE),
        shape("sphere", "Add sphere", icons::SPHERE),
        shape("plane", "Add plane", icons::PARALLELOGRAM),
        shape("cylinder", "Add cylinder", icons::CYLINDER),
        shape("cone", "Add cone", icons::TRIANGLE),
        shape("capsule", "Add capsule", icons::PILL),
        flat::objects(),
        widgets::objects(),
        Separator,
        light("directional", "Add sun", icons::SUN, [-50.0, 30.0, 0.0]),
        light("point", "Add point light", icons::LIGHTBULB, [0.0; 3]),
        light("spot", "Add spot light", icons::FLASHLIGHT, [-90.0, 0.0, 0.0]),
        action("add_camera", "Add camera at this view", icons::VIDEO_CAMERA, |cx| {
            let view = cx.view.editor_view();
            let pose =
                json!({ "position": view.eye(), "rotation": Quat::from_affine3a(&view.world_from_view) });
            run_create(cx, json!({ "Camera": {}, "Transform": pose }));
        })
        .when(has_scene),
        action("add_environment", "Add sky, fog and effects", icons::CLOUD_SUN, |cx| {
            run_create(cx, json!({ "Environment": {}, "Effects": {} }));
        })
        .when(has_scene),
        action("add_interior", "Add interior", icons::HOUSE, |cx| {
            create(
                cx,
                Aabb::from_center_size(Vec3::ZERO, Interior::default().size),
                json!({ "Interior": {} }),
            );
        })
        .when(has_scene),
        Menu::new("Particles", icons::FIRE, particles),
        Separator,
        walker("add_first_person", "Add first-person player", icons::EYE, PlayerView::FirstPerson),
        walker(
            "add_third_person",
            "Add third-person player",
            icons::PERSON_SIMPLE_WALK,
            PlayerView::ThirdPerson
        ),
    ];
    Menu::new("Add", icons::PLUS, entries)
}

/// Stands it where the context menu was opened, or else on what the view is looking at.
fn resting_place(cx: &mut Context<'_>, bounds: Aabb) -> DVec3 {
    let lens = cx.view.lens();
    let surface = cx.view.menu_surface.unwrap_or_else(|| aiming::ground(cx, &lens, lens.size / 2.0));
    let snapping = crate::tools::Snapping { aligns_to_normal: false, ..cx.view.tools.snapping };
    let home_from_world = cx.scene.world_of_parent(cx.home()).as_daffine3().inverse();
    home_from_world.transform_point3(snapping.rest(bounds, Vec3::Y, surface).0)
}

pub(super) fn create(cx: &mut Context<'_>, bounds: Aabb, mut components: Value) {
    components["Transform"]["position"] = json!(resting_place(cx, bounds));
    run_create(cx, components);
}

pub(super) fn run_create(cx: &mut Context<'_>, components: Value) {
    let components = components.as_object().cloned().unwrap_or_default();
    let parent = cx.default_parent();
    cx.run_then(object::Create { components, parent, ..Default::default() }, Then::Select);
}
