use diorama_workspace::commands::{
    arrange::{self, Axis, Edge},
    ground,
};
use glam::Vec3;

use super::{Entry::Separator, *};
use crate::{
    design::icons,
    dialogs,
    session::{Errand, Then},
    tools::Mode,
    viewport::aiming,
};

pub fn menu() -> Menu {
    let by_keyboard = |id: &str, title, icon, mode| {
        action(id, title, icon, move |cx| cx.view.errand = Some(Errand::Transform(mode))).when(has_selection)
    };
    let turn = |id: &str, title, icon, degrees: f64| {
        let run = move |cx: &mut Context<'_>| {
            let pivot = aiming::pivot(cx, Mode::Rotate).map(|pivot| pivot.origin.as_dvec3());
            let rotate = Some(vec![0.0, degrees, 0.0]);
            cx.run(arrange::Move { objects: cx.selected(), rotate, pivot, ..Default::default() });
        };
        action(id, title, icon, run).when(has_selection)
    };
    let entries = entries![
        by_keyboard("grab", "Grab", icons::HAND_GRABBING, Mode::Move).keys("G"),
        by_keyboard("turn", "Turn", icons::ARROWS_CLOCKWISE, Mode::Rotate).keys("T"),
        by_keyboard("resize", "Resize", icons::RESIZE, Mode::Scale).keys("S"),
        turn("turn_left", "Quarter turn left", icons::ARROW_ARC_LEFT, 90.0).keys("OpenBracket"),
        turn("turn_right", "Quarter turn right", icons::ARROW_ARC_RIGHT, -90.0).keys("CloseBracket"),
        nudges(),
        Separator,
        action("drop", "Drop to the floor", icons::ARROW_LINE_DOWN, |cx| cx
            .run(ground::Drop { objects: cx.selected() }))
        .keys("End")
        .when(has_selection),
        action("settle", "Settle with physics", icons::BASKETBALL, |cx| cx
            .run(ground::Settle { objects: cx.selected() }))
        .keys("Shift+End")
        .when(has_selection),
        Separator,
        action("array", "Array…", icons::DOTS_NINE, |cx| cx.open(dialogs::Array::new(cx)))
            .when(has_selection),
        alignments(),
        distributions(),
        Separator,
        action("group", "Group", icons::FOLDER_PLUS, |cx| {
            cx.run_then(arrange::Group { objects: cx.selected(), name: None }, Then::Select);
        })
        .keys("Ctrl+G")
        .when(has_selection),
        action("ungroup", "Ungroup", icons::FOLDER_MINUS, |cx| {
            cx.run_then(arrange::Ungroup { objects: cx.selected() }, Then::Select);
        })
        .keys("Ctrl+Shift+G")
        .when(|cx| cx
            .view
            .selection
            .active()
            .is_some_and(|object| cx.scene.child_count(Some(object)) > 0)),
    ];
    Menu::new("Arrange", "", entries)
}

fn nudges() -> Menu {
    let nudges = [
        ("left", "Nudge left", icons::ARROW_LEFT, "Left", Vec3::NEG_X),
        ("right", "Nudge right", icons::ARROW_RIGHT, "Right", Vec3::X),
        ("away", "Nudge away", icons::ARROW_UP, "Up", Vec3::NEG_Z),
        ("closer", "Nudge closer", icons::ARROW_DOWN, "Down", Vec3::Z),
        ("up", "Nudge up", icons::CARET_DOUBLE_UP, "PageUp", Vec3::Y),
        ("down", "Nudge down", icons::CARET_DOUBLE_DOWN, "PageDown", Vec3::NEG_Y),
    ];
    let nudges = nudges.map(|(id, title, icon, keys, direction)| {
        action(format!("nudge_{id}"), title, icon, move |cx| nudge(cx, direction))
            .keys(keys)
            .repeating()
            .when(has_selection)
    });
    Menu::new("Nudge", icons::ARROWS_OUT_CARDINAL, nudges)
}

/// One step of the grid, along the axis of the world that is nearest to `direction` as the view has it.
fn nudge(cx: &mut Context<'_>, direction: Vec3) {
    let right = Vec3::from(cx.view.editor_view().world_from_view.x_axis);
    let axis = Vec3::AXES[right.abs().max_position()];
    let right = axis * right.dot(axis).signum();
    let along = right * direction.x + Vec3::Y * direction.y + right.cross(Vec3::Y) * direction.z;
    let translate = Some(along.as_dvec3() * cx.view.tools.snapping.metres);
    cx.run(arrange::Move { objects: cx.selected(), translate, ..Default::default() });
}

const AXES: [(&str, Axis); 3] = [("x", Axis::X), ("y", Axis::Y), ("z", Axis::Z)];

fn alignments() -> Menu {
    let titles = [
        ["Align low X", "Align middle X", "Align high X"],
        ["Align low Y", "Align middle Y", "Align high Y"],
        ["Align low Z", "Align middle Z", "Align high Z"],
    ];
    let edges = [("min", Edge::Min), ("center", Edge::Center), ("max", Edge::Max)];
    let actions = AXES.into_iter().zip(titles).flat_map(|((name, axis), titles)| {
        edges.into_iter().zip(titles).map(move |((edge, to), title)| {
            let run = move |cx: &mut Context<'_>| cx.run(arrange::Align { objects: cx.selected(), axis, to });
            action(format!("align_{name}_{edge}"), title, "", run)
                .when(|cx| cx.view.selection.handles().len() > 1)
        })
    });
    Menu::new("Align", icons::ALIGN_LEFT, actions)
}

fn distributions() -> Menu {
    let titles = ["Distribute along X", "Distribute along Y", "Distribute along Z"];
    let actions = AXES.into_iter().zip(titles).map(|((name, axis), title)| {
        let run = move |cx: &mut Context<'_>| cx.run(arrange::Distribute { objects: cx.selected(), axis });
        action(format!("distribute_{name}"), title, "", run).when(|cx| cx.view.selection.handles().len() > 2)
    });
    Menu::new("Distribute", icons::COLUMNS, actions)
}
