use diorama_commands::Direction;
use diorama_project::PREFAB_SUFFIX;
use diorama_scene::Handle;
use diorama_workspace::{
    Call,
    commands::{clipboard, component, history, object, placing, prefab, scene},
};
use glam::Vec3;
use serde_json::Value;

use super::{Entry::Separator, *};
use crate::{
    design::icons,
    dialogs::{NameFile, Palette},
    language::tr,
    panels::LayoutChange,
    session::{Errand, Request, Then},
};

/// The `format` of a component on the clipboard.
pub const COMPONENT_CLIP: &str = "diorama-component";

pub fn menu() -> Menu {
    let entries = entries![
        action("undo", "Undo", icons::ARROW_U_UP_LEFT, |cx| cx.run(history::Undo {}))
            .keys("Ctrl+Z")
            .repeating()
            .when(|cx| cx.workspace.has_open_step() || can_cross(cx, Direction::Undo)),
        action("redo", "Redo", icons::ARROW_U_UP_RIGHT, |cx| cx.run(history::Redo {}))
            .keys("Ctrl+Shift+Z, Ctrl+Y")
            .repeating()
            .when(|cx| can_cross(cx, Direction::Redo)),
        Separator,
        action("cut", "Cut", icons::SCISSORS, |cx| {
            copy(cx);
            delete(cx);
        })
        .keys("Ctrl+X")
        .when(has_selection),
        action("copy", "Copy", icons::COPY, copy).keys("Ctrl+C").when(has_selection),
        action("paste", "Paste", icons::CLIPBOARD, |cx| cx
            .egui
            .send_viewport_cmd(egui::ViewportCommand::RequestPaste))
        .keys("Ctrl+V")
        .when(has_scene),
        action("duplicate", "Duplicate", icons::COPY_SIMPLE, |cx| duplicate(cx, Vec3::ZERO))
            .keys("Ctrl+D")
            .when(has_selection),
        action("repeat_duplicate", "Repeat last duplicate", icons::REPEAT, repeat_duplicate)
            .keys("Ctrl+R")
            .repeating()
            .when(|cx| has_selection(cx) && cx.view.last_duplicate.is_some()),
        action("rename", "Rename", icons::PENCIL_SIMPLE, |cx| {
            cx.view.errand = cx.view.selection.active().map(|object| Errand::Rename(cx.scene.id(object)));
            cx.request(Request::Layout(LayoutChange::Show("outliner")));
        })
        .keys("F2")
        .when(has_selection),
        action("delete", "Delete", icons::TRASH, delete).keys("Delete, Backspace").when(has_selection),
        Separator,
        action("create_prefab", "Create prefab…", icons::PACKAGE, create_prefab)
            .when(|cx| is_editing(cx) && has_selection(cx)),
        action("open_prefab", "Open prefab", icons::ARROW_SQUARE_IN, |cx| {
            if let Some(link) = selected_instance(cx).and_then(|instance| cx.scene.link(instance)) {
                cx.run(scene::Open { path: link.prefab.as_str().to_owned() });
            }
        })
        .when(|cx| is_editing(cx) && selected_instance(cx).is_some()),
        action("unpack_prefab", "Unpack prefab", icons::LINK_BREAK, |cx| {
            let instances =
                cx.view.selection.handles().iter().filter_map(|&object| cx.instance_around(object));
            let ids: std::collections::BTreeSet<_> =
                instances.map(|instance| cx.scene.id(instance)).collect();
            cx.edit(
                ids.into_iter().map(|id| Call::new(prefab::Unpack { object: id.into() })).collect(),
                false,
            );
        })
        .when(|cx| selected_instance(cx).is_some()),
        action("unpack_model", "Unpack model", icons::TREE_STRUCTURE, |cx| {
            let unpack = |object| Call::new(placing::Unpack { object });
            cx.edit(cx.selected().into_iter().map(unpack).collect(), false);
        })
        .when(has_parts),
        Separator,
        action("palette", "Command palette", icons::MAGNIFYING_GLASS, |cx| cx.open(Palette::default()))
            .keys("Ctrl+K, Ctrl+P"),
        action("project_settings", "Project settings", icons::SLIDERS, |cx| show_settings(cx, 1)),
        action("settings", "User settings", icons::GEAR, |cx| show_settings(cx, 0)).keys("Ctrl+Comma"),
    ];
    Menu::new("Edit", "", entries)
}

fn can_cross(cx: &Context<'_>, direction: Direction) -> bool {
    cx.workspace.shown_history().is_some_and(|history| history.next(direction).is_some())
}

fn show_settings(cx: &mut Context<'_>, page: usize) {
    cx.view.errand = Some(Errand::ShowSettings(page));
    cx.request(Request::Layout(LayoutChange::Show("settings")));
}

fn copy(cx: &mut Context<'_>) {
    cx.run_then(clipboard::Copy { objects: cx.selected() }, Then::Copy);
}

fn delete(cx: &mut Context<'_>) {
    cx.run(object::Delete { objects: cx.selected() });
}

fn duplicate(cx: &mut Context<'_>, offset: Vec3) {
    let then = Then::SelectCopiesFrom(cx.view.selection.middle(cx.scene));
    let offset = offset.as_dvec3().map(|metres| (metres * 1e4).round() / 1e4).into();
    cx.run_then(object::Duplicate { objects: cx.selected(), offset }, then);
}

/// By however far the last copies have come from their originals, dragged there or moved afterwards.
fn repeat_duplicate(cx: &mut Context<'_>) {
    let Some((ids, from)) = &cx.view.last_duplicate else { return };
    let copies = ids.iter().filter_map(|&id| cx.scene.find(id));
    let origins: Vec<Vec3> = copies.map(|copy| cx.scene.world(copy).translation.into()).collect();
    let offset = if origins.is_empty() {
        Vec3::ZERO
    } else {
        origins.iter().sum::<Vec3>() / origins.len() as f32 - *from
    };
    duplicate(cx, offset);
}

/// Objects join the scene; a component goes onto the selection.
pub fn paste(cx: &mut Context<'_>, text: &str) {
    let clip = serde_json::from_str::<Value>(text).ok().filter(|clip| clip["format"] == COMPONENT_CLIP);
    let Some(clip) = clip else {
        return cx
            .run_then(clipboard::Paste { text: text.to_owned(), parent: cx.default_parent() }, Then::Select);
    };
    let name = clip["component"].as_str().unwrap_or_default();
    let kind = cx.scene.registry().named(name);
    let values = clip["values"].as_object().cloned().unwrap_or_default();
    let calls = cx.view.selection.handles().iter().map(|&handle| {
        let (object, component, values) = (cx.name_of(handle), name.to_owned(), values.clone());
        match kind.is_some_and(|kind| cx.scene.has(handle, kind.id)) {
            true => Call::new(component::Set { object, component, values }),
            false => Call::new(component::Add { object, component, values }),
        }
    });
    cx.edit(calls.collect(), false);
}

fn has_parts(cx: &Context<'_>) -> bool {
    let model =
        cx.view.selection.active().and_then(|object| cx.scene.get::<diorama_components::Model>(object));
    model
        .and_then(|model| cx.workspace.assets().try_model(model.source.as_str()))
        .is_some_and(|it| it.nodes.len() > 1)
}

fn selected_instance(cx: &Context<'_>) -> Option<Handle> {
    cx.instance_around(cx.view.selection.active()?)
}

fn create_prefab(cx: &mut Context<'_>) {
    let roots = cx.scene.outermost(cx.view.selection.handles());
    let Some((&first, rest)) = roots.split_first() else { return };
    let name = cx
        .scene
        .name(first)
        .replace(|letter: char| !letter.is_alphanumeric() && !"-_ ".contains(letter), "_");
    let (object, with): (_, Vec<_>) =
        (cx.name_of(first), rest.iter().map(|&other| cx.name_of(other)).collect());
    let stem = format!("assets/prefabs/{name}");
    let name = NameFile::new(cx, tr!("Create prefab"), &stem, PREFAB_SUFFIX, move |cx, path| {
        cx.run_then(prefab::Create { object: object.clone(), path, with: with.clone() }, Then::Select);
    });
    cx.open(name);
}
