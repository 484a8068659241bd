use std::collections::BTreeSet;

use diorama_components::Model;
use diorama_scene::{Handle, ObjectId};
use rustc_hash::FxHashSet;

use super::{Entry::Separator, *};
use crate::{design::icons, session::Tool};

pub fn menu() -> Menu {
    let entries = entries![
        action("select_all", "Select all", icons::SELECTION_ALL, |cx| {
            select_where(cx, |cx, object| cx.scene.parent(object).is_none());
        })
        .keys("Ctrl+A"),
        action("deselect", "Deselect", icons::SELECTION_SLASH, |cx| match cx.view.tool {
            Tool::Select => cx.select([]),
            _ => cx.view.tool = Tool::Select,
        })
        .keys("Escape"),
        action("select_parent", "Select parent", icons::ARROW_BEND_LEFT_UP, |cx| {
            let selected = cx.view.selection.handles().iter();
            cx.select(selected.map(|&object| cx.scene.parent(object).unwrap_or(object)).collect::<Vec<_>>());
        })
        .keys("P")
        .when(has_selection),
        action("select_children", "Select children", icons::ARROW_BEND_DOWN_RIGHT, |cx| {
            let selected = cx.view.selection.handles().iter();
            cx.select(selected.flat_map(|&object| cx.scene.children(Some(object))).collect::<Vec<_>>());
        })
        .keys("Shift+P")
        .when(|cx| cx.view.selection.with_descendants().len() > cx.view.selection.handles().len()),
        action("select_same", "Select all with this model", icons::CUBE, |cx| {
            let models =
                cx.view.selection.handles().iter().filter_map(|&object| cx.scene.get::<Model>(object));
            let sources: FxHashSet<String> = models.map(|model| model.source.as_str().to_owned()).collect();
            select_where(cx, |cx, object| {
                cx.scene.get::<Model>(object).is_some_and(|model| sources.contains(model.source.as_str()))
            });
        })
        .when(|cx| cx
            .view
            .selection
            .active()
            .is_some_and(|object| cx.scene.get::<Model>(object).is_some())),
        Separator,
        action("hide", "Hide", icons::EYE_SLASH, |cx| {
            cx.view.scene.hidden.extend(selected_ids(cx));
            cx.view.conceal(cx.scene);
            cx.select([]);
        })
        .keys("H")
        .when(has_selection),
        action("isolate", "Isolate", icons::FRAME_CORNERS, isolate)
            .keys("Shift+H")
            .when(|cx| has_selection(cx) || is_isolating(cx))
            .checked(is_isolating),
        action("show_all", "Show all", icons::EYE, |cx| {
            (cx.view.scene.hidden, cx.view.scene.isolated_out) = Default::default();
            cx.view.conceal(cx.scene);
        })
        .keys("Alt+H")
        .when(|cx| !cx.view.concealed.is_empty()),
        Separator,
        action("lock", "Lock", icons::LOCK_SIMPLE, |cx| {
            cx.view.scene.locked.extend(selected_ids(cx));
            cx.select([]);
        })
        .keys("L")
        .when(has_selection),
        action("unlock_all", "Unlock all", icons::LOCK_SIMPLE_OPEN, |cx| cx.view.scene.locked.clear())
            .keys("Alt+L")
            .when(|cx| !cx.view.scene.locked.is_empty()),
    ];
    Menu::new("Select", "", entries)
}

pub fn selected_ids(cx: &Context<'_>) -> BTreeSet<ObjectId> {
    cx.view.selection.handles().iter().map(|&object| cx.scene.id(object)).collect()
}

fn select_where(cx: &mut Context<'_>, test: impl Fn(&Context<'_>, Handle) -> bool) {
    let objects = cx.scene.walk().filter(|&object| test(cx, object) && cx.view.can_pick(cx.scene, object));
    cx.select(objects.collect::<Vec<_>>());
}

fn is_isolating(cx: &Context<'_>) -> bool {
    !cx.view.scene.isolated_out.is_empty()
}

/// Hides the siblings along the way to each selected object.
fn isolate(cx: &mut Context<'_>) {
    let scene = cx.scene;
    if std::mem::take(&mut cx.view.scene.isolated_out).is_empty() {
        let roots = scene.outermost(cx.view.selection.handles());
        let kept: FxHashSet<Handle> =
            roots.iter().flat_map(|&root| scene.ancestors(root).chain([root])).collect();
        let parents: FxHashSet<_> = kept.iter().map(|&object| scene.parent(object)).collect();
        let siblings = parents.into_iter().flat_map(|parent| scene.children(parent));
        cx.view.scene.isolated_out =
            siblings.filter(|it| !kept.contains(it)).map(|it| scene.id(it)).collect();
    }
    cx.view.conceal(scene);
}
