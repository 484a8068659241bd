use super::{Entry::Separator, *};
use crate::{
    design::icons,
    session::{Tool, ToolSettings},
    tools::Mode,
};

/// The finest and the coarsest grid, in metres.
pub const GRID_STEPS: (f64, f64) = (1.0 / 64.0, 64.0);

/// An action that flips one of the tools' settings.
pub fn switch(
    id: &str,
    title: &'static str,
    icon: &'static str,
    setting: fn(&mut ToolSettings) -> &mut bool,
) -> Action {
    action(id, title, icon, move |cx| *setting(&mut cx.view.tools) ^= true)
        .checked(move |cx| *setting(&mut cx.view.tools.clone()))
}

pub fn menu() -> Menu {
    let gizmo = |id: &str, title, icon, mode: Option<Mode>| {
        action(id, title, icon, move |cx| {
            (cx.view.tools.gizmo, cx.view.tools.shows_rectangle, cx.view.tool) = (mode, false, Tool::Select)
        })
        .checked(move |cx| {
            cx.view.tools.gizmo == mode && cx.view.tool == Tool::Select && !cx.view.has_rectangle_tool()
        })
    };
    let grid = |id: &str, title, icon, factor: f64| {
        action(id, title, icon, move |cx| {
            let metres = &mut cx.view.tools.snapping.metres;
            *metres = (*metres * factor).clamp(GRID_STEPS.0, GRID_STEPS.1);
        })
    };
    let entries = entries![
        gizmo("no_gizmo", "No gizmo", icons::CURSOR, None).keys("Q"),
        gizmo("move", "Move", icons::ARROWS_OUT_CARDINAL, Some(Mode::Move)).keys("W"),
        gizmo("rotate", "Rotate", icons::ARROWS_CLOCKWISE, Some(Mode::Rotate)).keys("E"),
        gizmo("scale", "Scale", icons::RESIZE, Some(Mode::Scale)).keys("R"),
        action("measure", "Measure", icons::RULER, |cx| {
            cx.view.tool = if cx.view.tool == Tool::Measure { Tool::Select } else { Tool::Measure };
        })
        .keys("M")
        .checked(|cx| cx.view.tool == Tool::Measure),
        action("edit_collider", "Edit the collider", icons::BOUNDING_BOX, |cx| {
            cx.view.tool = if cx.view.tool == Tool::Collider { Tool::Select } else { Tool::Collider };
        })
        .checked(|cx| cx.view.tool == Tool::Collider),
        action("link", "Link objects", icons::LINK, |cx| {
            cx.view.tool = if cx.view.tool == Tool::Link { Tool::Select } else { Tool::Link };
        })
        .checked(|cx| cx.view.tool == Tool::Link),
        flat::tools(),
        Separator,
        switch("local_axes", "Local axes", icons::VECTOR_THREE, |tools| &mut tools.is_local).keys("X"),
        switch("about_center", "About the centre", icons::CROSSHAIR_SIMPLE, |tools| &mut tools.is_centered)
            .keys("C"),
        Separator,
        switch("snap", "Snap to steps", icons::MAGNET_STRAIGHT, |tools| &mut tools.snapping.is_on).keys("N"),
        grid("finer_grid", "Finer grid", icons::MINUS, 0.5).keys("Minus"),
        grid("coarser_grid", "Coarser grid", icons::PLUS, 2.0).keys("Equals"),
        switch("snap_vertices", "Snap to vertices", icons::POLYGON, |tools| &mut tools.snaps_to_vertices)
            .keys("V"),
        switch("snap_surfaces", "Snap to surfaces", icons::STACK_SIMPLE, |tools| &mut tools
            .snapping
            .to_surfaces)
        .keys("B"),
        switch("align_to_normal", "Align to the surface", icons::ANGLE, |tools| &mut tools
            .snapping
            .aligns_to_normal)
        .keys("Shift+B"),
    ];
    Menu::new("Tools", "", entries)
}
