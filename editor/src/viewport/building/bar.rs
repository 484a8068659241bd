//! The bar of the tools that make a level, with the options of the one in hand.

use diorama_components::{BrushRole, Scatter, Terrain};
use diorama_workspace::commands::{brush::Form, spline::Use, terrain::Mode};
use egui::{Ui, vec2};

use crate::{
    actions,
    design::*,
    forms,
    kinds::{is_a_look, is_a_model},
    language::{tr, translate},
    session::{Context, Then, Tool},
    tools::building::{BuildTool, TerrainMode},
};

pub use super::strokes::new_scatter;

const NUMBER_WIDTH: f32 = 58.0;
const PICKER_WIDTH: f32 = 130.0;

pub fn show(ui: &mut Ui, cx: &mut Context<'_>) {
    ui.spacing_mut().item_spacing.x = 2.0;
    buttons(ui, cx, &["draw_brushes", "reshape_brushes", "clip_brushes", "paint_faces"]);
    buttons(ui, cx, &["sculpt_terrain", "scatter_models", "lay_splines", "find_paths"]);
    if cx.view.is_navigation_stale {
        warn_of_stale_navigation(ui, cx);
    }
    if let Tool::Build(tool) = cx.view.tool {
        divider(ui);
        match tool {
            BuildTool::Brush => brush(ui, cx),
            BuildTool::Reshape => buttons(ui, cx, &["mirror_x", "mirror_y", "mirror_z"]),
            BuildTool::Clip => {
                let (name, keeps) = (tr!("Keep both sides"), &mut cx.view.tools.building.keeps_both_sides);
                *keeps = checkbox(ui, &name, Some(*keeps)).unwrap_or(*keeps);
                caption(ui, &name);
            }
            BuildTool::Faces => {
                let current = cx.view.tools.building.material.clone();
                let chosen = picker(ui, &tr!("Paint with"), |ui, name| {
                    forms::pick_file(ui, cx, name, current.as_deref(), is_a_look)
                });
                cx.view.tools.building.material = chosen.unwrap_or(current);
            }
            BuildTool::Terrain => terrain(ui, cx),
            BuildTool::Scatter => scatter(ui, cx),
            BuildTool::Spline => spline(ui, cx),
            BuildTool::Path => labelled(ui, cx, "bake_navigation"),
        }
    }
}

/// While a tool's options need the room, it is only a sign.
fn warn_of_stale_navigation(ui: &mut Ui, cx: &mut Context<'_>) {
    let name = tr!("Navigation is stale");
    let text = match cx.view.tool {
        Tool::Build(tool) if tool != BuildTool::Path => {
            egui::RichText::new(icons::WARNING).font(icon_font(15.0))
        }
        _ => egui::RichText::new(&name),
    };
    let button = egui::Button::new(text.color(tokens(ui).warning)).frame_when_inactive(false);
    let response = ui.add(button).on_hover_text(format!("{name}\n{}", translate("Bake navigation")));
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &name));
    if response.clicked() {
        actions::named("bake_navigation").run(cx);
    }
}

fn divider(ui: &mut Ui) {
    ui.add(egui::Separator::default().spacing(PAD).shrink(GAP));
}

fn buttons(ui: &mut Ui, cx: &mut Context<'_>, ids: &[&str]) {
    ids.iter().for_each(|id| actions::named(id).button(ui, cx));
}

/// An action as a button with its title on it.
fn labelled(ui: &mut Ui, cx: &mut Context<'_>, id: &str) {
    let action = actions::named(id);
    if ui.add_enabled_ui(action.is_enabled(cx), |ui| button(ui, &translate(action.title))).inner.clicked() {
        action.run(cx);
    }
}

fn choices<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, all: &[(T, &str, String)]) {
    for (choice, icon, name) in all {
        if icon_button(ui, icon, name, value == choice).clicked() {
            *value = *choice;
        }
    }
}

fn name_field(ui: &mut Ui, name: &str) {
    ui.add_space(GAP);
    caption(ui, name);
    ui.add_space(2.0);
}

fn number(ui: &mut Ui, name: &str, unit: &str, value: &mut f64, [min, max]: [f64; 2]) {
    name_field(ui, name);
    let number = Number { name, unit, min: Some(min), max: Some(max), ..Default::default() };
    *value = number.show(ui, NUMBER_WIDTH, *value, false).map_or(*value, |edit| edit.value);
}

fn count(ui: &mut Ui, name: &str, value: &mut u32) {
    name_field(ui, name);
    let number = Number { name, min: Some(3.0), max: Some(64.0), is_whole: true, ..Default::default() };
    *value = number.show(ui, NUMBER_WIDTH, (*value).into(), false).map_or(*value, |edit| edit.value as u32);
}

fn picker<T>(ui: &mut Ui, name: &str, content: impl FnOnce(&mut Ui, &str) -> T) -> T {
    name_field(ui, name);
    ui.allocate_ui(vec2(PICKER_WIDTH, ROW), |ui| content(ui, name)).inner
}

fn brush(ui: &mut Ui, cx: &mut Context<'_>) {
    let options = &mut cx.view.tools.building;
    let forms = [
        (Form::Box, icons::CUBE, tr!("Box")),
        (Form::Wedge, icons::TRIANGLE, tr!("Wedge")),
        (Form::Cylinder, icons::CYLINDER, tr!("Cylinder")),
        (Form::Stairs, icons::STEPS, tr!("Stairs")),
        (Form::Arch, icons::RAINBOW, tr!("Arch")),
    ];
    choices(ui, &mut options.form, &forms);
    divider(ui);
    let is_cutter = options.role == BrushRole::Cutter;
    if let Some(chosen) = segments(ui, &[tr!("Solid"), tr!("Cutter")], is_cutter.into()) {
        options.role = [BrushRole::Solid, BrushRole::Cutter][chosen];
    }
    number(ui, &tr!("Height"), "m", &mut options.height, [0.01, 1000.0]);
    match options.form {
        Form::Cylinder => count(ui, &tr!("Sides"), &mut options.sides),
        Form::Stairs => number(ui, &tr!("Step"), "m", &mut options.step_height, [0.02, 10.0]),
        Form::Arch => count(ui, &tr!("Stones"), &mut options.stones),
        Form::Box | Form::Wedge => {}
    }
    number(ui, &tr!("Walls"), "m", &mut options.thickness, [0.01, 10.0]);
    buttons(ui, cx, &["hollow"]);
}

fn terrain(ui: &mut Ui, cx: &mut Context<'_>) {
    if cx.scene.iter::<Terrain>().next().is_none() {
        return labelled(ui, cx, "add_terrain");
    }
    let options = &mut cx.view.tools.building;
    let modes = [
        (TerrainMode::Sculpt(Mode::Raise), icons::ARROW_FAT_LINE_UP, tr!("Raise")),
        (TerrainMode::Sculpt(Mode::Lower), icons::ARROW_FAT_LINE_DOWN, tr!("Lower")),
        (TerrainMode::Sculpt(Mode::Smooth), icons::WAVE_SINE, tr!("Smooth")),
        (TerrainMode::Sculpt(Mode::Flatten), icons::ARROWS_IN_LINE_VERTICAL, tr!("Flatten")),
        (TerrainMode::Sculpt(Mode::Ramp), icons::TREND_UP, tr!("Ramp")),
        (TerrainMode::Sculpt(Mode::Noise), icons::WAVEFORM, tr!("Noise")),
        (TerrainMode::Paint, icons::PAINT_BRUSH, tr!("Paint")),
        (TerrainMode::Holes, icons::CIRCLE_DASHED, tr!("Holes")),
    ];
    choices(ui, &mut options.terrain_mode, &modes);
    number(ui, &tr!("Radius"), "m", &mut options.radius, [0.1, 500.0]);
    if !matches!(options.terrain_mode, TerrainMode::Holes | TerrainMode::Sculpt(Mode::Ramp)) {
        number(ui, &tr!("Strength"), "", &mut options.strength, [0.01, 1.0]);
    }
    if options.terrain_mode == TerrainMode::Paint {
        let layers = cx.scene.iter::<Terrain>().flat_map(|(_, terrain)| &terrain.layers);
        let layers: std::collections::BTreeSet<_> = layers.map(|(name, layer)| (layer.order, name)).collect();
        if let Some((_, last)) =
            layers.last().filter(|_| layers.iter().all(|it| *it.1 != options.terrain_layer))
        {
            options.terrain_layer.clone_from(last);
        }
        picker(ui, &tr!("Layer"), |ui, name| {
            dropdown(ui, name, ("", &options.terrain_layer.clone()), |ui| {
                for (_, layer) in layers {
                    if (MenuItem { is_checked: *layer == options.terrain_layer, ..MenuItem::new("", layer) })
                        .show(ui)
                    {
                        options.terrain_layer.clone_from(layer);
                    }
                }
            })
        });
    }
}

fn scatter(ui: &mut Ui, cx: &mut Context<'_>) {
    number(ui, &tr!("Radius"), "m", &mut cx.view.tools.building.radius, [0.1, 500.0]);
    let current = cx.view.selection.active().filter(|&object| cx.scene.get::<Scatter>(object).is_some());
    if cx.scene.iter::<Scatter>().next().is_some() {
        picker(ui, &tr!("Scatter"), |ui, name| {
            dropdown(ui, name, (icons::TREE_EVERGREEN, current.map_or("", |it| cx.scene.name(it))), |ui| {
                for (object, _) in cx.scene.iter::<Scatter>().take(40) {
                    if MenuItem::new(icons::TREE_EVERGREEN, cx.scene.name(object)).show(ui) {
                        cx.select([object]);
                    }
                }
            })
        });
    }
    let model =
        picker(ui, &tr!("Another model"), |ui, name| forms::pick_file(ui, cx, name, None, is_a_model));
    if let Some(model) = model {
        cx.run_then(new_scatter(cx, model.as_deref()), Then::Select);
    }
}

fn spline(ui: &mut Ui, cx: &mut Context<'_>) {
    name_field(ui, &tr!("Start a new"));
    let kinds = [Use::Road, Use::Fence, Use::Path];
    let current = kinds.iter().position(|kind| *kind == cx.view.tools.building.spline).unwrap_or_default();
    if let Some(chosen) = segments(ui, &[tr!("Road"), tr!("Fence"), tr!("Path")], current) {
        cx.view.tools.building.spline = kinds[chosen];
        cx.select([]);
    }
    divider(ui);
    labelled(ui, cx, "fit_terrain");
}
