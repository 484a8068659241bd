use diorama_components::Camera;
use diorama_geometry::Aabb;
use diorama_scene::{Handle, ObjectId};

use super::{Entry::Separator, select::selected_ids, tools::switch, *};
use crate::{
    design::icons,
    session::{Scope, ToolSettings},
    tools::Side,
    viewport::aiming,
};

pub fn menu() -> Menu {
    let entries = entries![
        action("frame", "Frame selection", icons::SCAN, |cx| frame(cx, aiming::selection_bounds(cx)))
            .keys("F")
            .when(has_selection),
        action("frame_all", "Frame everything", icons::CORNERS_OUT, |cx| {
            frame(cx, cx.pictures.renderer.scene_bounds());
        })
        .keys("Home"),
        action("orthographic", "Orthographic", icons::PERSPECTIVE, |cx| cx.view.camera().is_orthographic ^=
            true)
        .keys("5")
        .checked(|cx| cx.view.editor_view().is_orthographic()),
        flat::view(),
        widgets::view(),
        sides(),
        bookmarks(),
        Separator,
        action("look_through", "Look through camera", icons::VIDEO_CAMERA, |cx| {
            let camera = selected_camera(cx).or_else(|| diorama_render::active_camera(cx.scene));
            cx.view.through = camera.map(|camera| cx.scene.id(camera)).filter(|_| cx.view.through.is_none());
        })
        .keys("0")
        .when(|cx| cx.scene.iter::<Camera>().next().is_some())
        .checked(|cx| cx.view.through.is_some()),
        action("align_to_view", "Align selection to view", icons::CAMERA_ROTATE, |cx| {
            let pose = cx.view.editor_view().world_from_view;
            let calls =
                cx.view.selection.handles().iter().map(|&object| aiming::put_at(cx.scene, object, pose));
            cx.edit(calls.collect(), false);
        })
        .keys("Ctrl+0")
        .when(has_selection),
        action("pin_camera", "Pin camera preview", icons::PUSH_PIN, |cx| {
            let ids = selected_camera(cx).map(|camera| cx.scene.id(camera));
            toggle(&mut cx.view.scene.pinned_cameras, ids.into_iter().collect());
        })
        .when(|cx| selected_camera(cx).is_some())
        .checked(|cx| selected_camera(cx).is_some_and(|it| cx
            .view
            .scene
            .pinned_cameras
            .contains(&cx.scene.id(it)))),
        Separator,
        shading("lit", "Lit", icons::SUN, (false, false)).keys("Alt+1"),
        shading("unlit", "Unlit", icons::CIRCLE, (true, false)).keys("Alt+2"),
        shading("wireframe", "Wireframe", icons::CUBE_TRANSPARENT, (false, true)).keys("Alt+3"),
        overlays(),
        Separator,
        panes("one_pane", "One pane", icons::SQUARE, 1),
        panes("two_panes", "Two panes", icons::SQUARE_SPLIT_HORIZONTAL, 2),
        panes("four_panes", "Four panes", icons::GRID_FOUR, 4),
    ];
    Menu::new("View", "", entries)
}

fn frame(cx: &mut Context<'_>, bounds: Aabb) {
    let aspect = cx.view.lens().aspect();
    cx.view.camera().frame(bounds, aspect);
}

fn selected_camera(cx: &Context<'_>) -> Option<Handle> {
    cx.view.selection.active().filter(|&object| cx.scene.get::<Camera>(object).is_some())
}

fn toggle(set: &mut std::collections::BTreeSet<ObjectId>, mut ids: std::collections::BTreeSet<ObjectId>) {
    if ids.is_subset(set) {
        set.retain(|id| !ids.contains(id));
    } else {
        set.append(&mut ids);
    }
}

fn sides() -> Menu {
    let titles = ["Right view", "Left view", "Top view", "Bottom view", "Front view", "Back view"];
    let keys = ["3", "Shift+3", "7", "Shift+7", "1", "Shift+1"];
    let actions = Side::ALL.into_iter().zip(titles).zip(keys).map(|((side, title), keys)| {
        let id = format!("view_{}", side.title().to_lowercase());
        action(id, title, "", move |cx| *cx.view.camera() = cx.view.camera().facing(side)).keys(keys)
    });
    Menu::new("Side", icons::CUBE, actions)
}

fn bookmarks() -> Menu {
    let slots = [
        ("Go to bookmark 1", "Ctrl+1", "Set bookmark 1", "Ctrl+Shift+1"),
        ("Go to bookmark 2", "Ctrl+2", "Set bookmark 2", "Ctrl+Shift+2"),
        ("Go to bookmark 3", "Ctrl+3", "Set bookmark 3", "Ctrl+Shift+3"),
        ("Go to bookmark 4", "Ctrl+4", "Set bookmark 4", "Ctrl+Shift+4"),
    ];
    let go = slots.into_iter().enumerate().map(|(slot, (title, keys, ..))| {
        let go = move |cx: &mut Context<'_>| {
            if let Some(camera) = cx.view.scene.bookmarks[slot] {
                *cx.view.camera() = camera;
            }
        };
        let action = action(format!("bookmark_{}", slot + 1), title, icons::BOOKMARK_SIMPLE, go);
        action.keys(keys).when(move |cx| cx.view.scene.bookmarks[slot].is_some()).into()
    });
    let set = slots.into_iter().enumerate().map(|(slot, (.., title, keys))| {
        let set = move |cx: &mut Context<'_>| {
            cx.view.scene.bookmarks[slot] = Some(cx.view.scene.cameras[cx.view.active_pane]);
        };
        action(format!("set_bookmark_{}", slot + 1), title, "", set).keys(keys).into()
    });
    Menu::new("Bookmarks", icons::BOOKMARK_SIMPLE, go.chain([Separator]).chain(set))
}

fn shading(id: &str, title: &'static str, icon: &'static str, look: (bool, bool)) -> Action {
    action(id, title, icon, move |cx| (cx.view.tools.is_unlit, cx.view.tools.is_wireframe) = look)
        .checked(move |cx| (cx.view.tools.is_unlit, cx.view.tools.is_wireframe) == look)
}

fn panes(id: &str, title: &'static str, icon: &'static str, count: usize) -> Action {
    action(id, title, icon, move |cx| (cx.view.tools.panes, cx.view.active_pane) = (count, 0))
        .checked(move |cx| cx.view.tools.panes == count)
}

/// Two switches over one scope: whether the overlay shows at all, and whether for every object.
fn scoped(id: &str, titles: [&'static str; 2], setting: fn(&mut ToolSettings) -> &mut Scope) -> [Entry; 2] {
    let current = move |cx: &Context<'_>| *setting(&mut cx.view.tools.clone());
    let shown = action(id, titles[0], "", move |cx| {
        *setting(&mut cx.view.tools) = if current(cx) == Scope::Off { Scope::Selected } else { Scope::Off };
    });
    let everywhere = action(format!("all_{id}"), titles[1], "", move |cx| {
        *setting(&mut cx.view.tools) = if current(cx) == Scope::All { Scope::Selected } else { Scope::All };
    });
    [
        shown.checked(move |cx| current(cx) != Scope::Off).into(),
        everywhere.checked(move |cx| current(cx) == Scope::All).into(),
    ]
}

fn overlays() -> Menu {
    let mut entries = entries![
        switch("grid", "Grid", "", |tools| &mut tools.shows_grid),
        switch("guides", "Axis guides", "", |tools| &mut tools.shows_guides),
        switch("markers", "Markers", "", |tools| &mut tools.shows_markers),
        switch("statistics", "Statistics", "", |tools| &mut tools.shows_statistics),
        switch("camera_preview", "Preview of the selected camera", "", |tools| &mut tools
            .previews_selected_camera),
        Separator,
    ];
    entries
        .extend(scoped("light_ranges", ["Light ranges", "Ranges of all lights"], |it| &mut it.light_ranges));
    entries.extend(scoped("camera_frames", ["Camera frames", "Frames of all cameras"], |it| {
        &mut it.camera_frames
    }));
    entries.extend(scoped("colliders", ["Colliders", "Colliders of all objects"], |it| &mut it.colliders));
    entries.extend(scoped("links", ["Links", "Links of all objects"], |it| &mut it.links));
    entries.extend(scoped("motion", ["Animation and particles", "Animate everything"], |it| &mut it.motion));
    let for_selection = action("toggle_overlays", "No overlays for these objects", icons::SELECTION, |cx| {
        let ids = selected_ids(cx);
        toggle(&mut cx.view.scene.without_overlays, ids);
    });
    let is_off = |cx: &Context<'_>| {
        cx.view.selection.active().is_some_and(|it| cx.view.scene.without_overlays.contains(&cx.scene.id(it)))
    };
    entries.extend(entries![Separator, for_selection.when(has_selection).checked(is_off)]);
    Menu::new("Overlays", icons::STACK, entries)
}
