//! The 2D view, its tools and its objects.

use diorama_components::{Tiled, Tilemap};
use diorama_geometry::Aabb;
use diorama_workspace::commands::{tile, tiled};
use glam::Vec3;
use serde_json::json;

use super::*;
use crate::{
    design::icons,
    panels::LayoutChange,
    session::{Request, Then, Tool},
    viewport::tiling,
};

/// How far in front of the XY plane a new camera stands.
const CAMERA_DISTANCE: f32 = 10.0;

pub fn view() -> Action {
    action("flat_view", "View in 2D", icons::NUMBER_SQUARE_TWO, |cx| {
        cx.view.set_flat(!cx.view.is_flat(cx.view.active_pane))
    })
    .keys("2")
    .checked(|cx| cx.view.is_flat(cx.view.active_pane))
}

fn take_tile_tool(cx: &mut Context<'_>) {
    cx.view.tool = Tool::Tiles;
    cx.request(Request::Layout(LayoutChange::Show("tiles")));
}

pub fn tools() -> Menu {
    let snap = |id: &str, title, icon, pixels: fn(&Context<'_>) -> f32| {
        let metres = move |cx: &Context<'_>| {
            f64::from(pixels(cx)) / f64::from(cx.workspace.assets().pixels_per_unit())
        };
        action(id, title, icon, move |cx| {
            (cx.view.tools.snapping.metres, cx.view.tools.snapping.is_on) = (metres(cx), true)
        })
        .checked(move |cx| cx.view.tools.snapping.is_on && cx.view.tools.snapping.metres == metres(cx))
    };
    let entries = entries![
        action("rectangle", "Rectangle tool", icons::FRAME_CORNERS, |cx| cx.view.take_rectangle_tool())
            .keys("U")
            .checked(|cx| cx.view.has_rectangle_tool()),
        action("paint_tiles", "Paint tiles", icons::SQUARES_FOUR, |cx| match cx.view.tool {
            Tool::Tiles => cx.view.tool = Tool::Select,
            _ => take_tile_tool(cx),
        })
        .keys("Shift+U")
        .when(has_scene)
        .checked(|cx| cx.view.tool == Tool::Tiles),
        snap("snap_pixels", "Snap to pixels", icons::DOTS_NINE, |_| 1.0),
        snap("snap_tiles", "Snap to tiles", icons::GRID_NINE, |cx| {
            tiling::layer(cx).map_or(Tilemap::default().cell_size, |(_, map)| map.cell_size).min_element()
        }),
        action("update_from_tiled", "Update from Tiled", icons::ARROWS_CLOCKWISE, |cx| cx
            .run(tiled::Update { path: None }))
        .when(|cx| cx.scene.iter::<Tiled>().next().is_some()),
    ];
    Menu::new("Tools for 2D", icons::NUMBER_SQUARE_TWO, entries)
}

pub fn objects() -> Menu {
    let object = |id: &str, title, icon, component: &'static str| {
        // In 3D it stands on the ground rather than half in it.
        let half = |cx: &Context<'_>| {
            if cx.view.is_flat(cx.view.active_pane) { Vec3::ZERO } else { Vec3::NEG_Y / 2.0 }
        };
        action(id, title, icon, move |cx| {
            add::create(cx, Aabb::from_points([half(cx)]), json!({ component: {} }))
        })
        .when(has_scene)
    };
    let entries = entries![
        object("add_sprite", "Add sprite", icons::IMAGE_SQUARE, "Sprite"),
        object("add_text", "Add text", icons::TEXT_T, "Text"),
        object("add_zone", "Add zone", icons::SELECTION, "Zone"),
        action("add_tilemap", "Add tilemap", icons::STACK_PLUS, |cx| {
            let tileset = cx.view.tiles.sheet.as_ref().map(|sheet| sheet.as_str().to_owned());
            cx.run_then(tile::NewMap { tileset, name: None, parent: cx.default_parent() }, Then::Select);
            cx.view.set_flat(true);
            take_tile_tool(cx);
        })
        .when(has_scene),
        action("add_flat_camera", "Add 2D camera", icons::VIDEO_CAMERA, |cx| {
            let position = cx.view.camera().target.round().with_z(CAMERA_DISTANCE);
            let camera = json!({ "projection": "orthographic" });
            add::run_create(
                cx,
                json!({ "Camera": camera, "Camera2D": {}, "Transform": { "position": position } }),
            );
        })
        .when(has_scene),
    ];
    Menu::new("Objects in 2D", icons::NUMBER_SQUARE_TWO, entries)
}
