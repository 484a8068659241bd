//! The screen view, and adding widgets.

use diorama_components::{Hud, Layout, Panel, Widget};
use diorama_workspace::commands::object;
use serde_json::{Value, json};

use super::*;
use crate::{design::icons, session::Then};

pub const WIDGET_ACTIONS: [&str; 12] = [
    "add_panel",
    "add_column",
    "add_row",
    "add_grid",
    "add_label",
    "add_image",
    "add_bar",
    "add_button",
    "add_slider",
    "add_check_box",
    "add_text_field",
    "add_web_page",
];

pub fn view() -> Action {
    action("screen_view", "View the game's screen", icons::MONITOR, |cx| cx.view.shows_screen ^= true)
        .keys("4")
        .checked(|cx| cx.view.shows_screen)
}

pub fn objects() -> Menu {
    let layout = |kind| json!({ "Layout": { "kind": kind } });
    let kinds = [
        ("Add panel", icons::RECTANGLE, json!({ "Panel": {}, "Widget": { "size": [320, 200] } })),
        ("Add column", icons::ROWS, layout("column")),
        ("Add row", icons::COLUMNS, layout("row")),
        ("Add grid", icons::GRID_FOUR, layout("grid")),
        ("Add label", icons::TEXT_AA, json!({ "Label": {} })),
        ("Add image", icons::IMAGE, json!({ "Image": {} })),
        ("Add bar", icons::BATTERY_MEDIUM, json!({ "Bar": {} })),
        ("Add button", icons::CURSOR_CLICK, json!({ "Button": {} })),
        ("Add slider", icons::SLIDERS_HORIZONTAL, json!({ "Slider": {} })),
        ("Add check box", icons::CHECK_SQUARE, json!({ "CheckBox": {} })),
        ("Add text field", icons::TEXTBOX, json!({ "TextField": {} })),
        ("Add web page", icons::FILE_HTML, json!({ "WebPage": {} })),
    ];
    let entry = |(id, (title, icon, components)): (&str, (&'static str, &'static str, Value))| {
        Entry::from(action(id, title, icon, move |cx| create(cx, components.clone())).when(has_scene))
    };
    Menu::new("Widgets", icons::MONITOR, WIDGET_ACTIONS.into_iter().zip(kinds).map(entry))
}

/// It goes into the selected panel or layout, or else beside the selected widget.
fn create(cx: &mut Context<'_>, mut components: Value) {
    let scene = cx.scene;
    let holds = |&it: &_| {
        scene.get::<Layout>(it).is_some()
            || scene.get::<Panel>(it).is_some()
            || scene.get::<Hud>(it).is_some()
    };
    let selected = cx.view.selection.active().filter(|it| holds(it) || scene.get::<Widget>(*it).is_some());
    let holder = selected.and_then(|it| Some(it).filter(holds).or(scene.parent(it)));
    let parent = holder.map(|it| cx.name_of(it)).or(cx.default_parent());
    if components["Widget"].is_null() {
        components["Widget"] = json!({});
    }
    let components = components.as_object().cloned().unwrap_or_default();
    cx.run_then(object::Create { components, parent, ..Default::default() }, Then::Select);
    cx.view.shows_screen = true;
}
