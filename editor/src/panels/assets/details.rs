//! The selected file: its picture, its size, and its import settings.

use diorama_assets::paths::name_of;
use diorama_diagnostics::Level;
use diorama_files::Kind;
use diorama_render::ShaderRole;
use diorama_scene::json;
use diorama_workspace::commands::asset_settings::Described;
use egui::{ScrollArea, Sense, Ui, vec2};

use super::tile::paint_picture;
use crate::{
    design::*,
    forms::{FieldChange, FieldEdit, Form, HeldEdit, Shown},
    language::tr,
    panels::inspector::shaders,
    session::Context,
};

const PICTURE: f32 = 72.0;

#[derive(Default)]
pub struct Details {
    held: HeldEdit,
}

impl Details {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let Some(facts) = &cx.status.asset else {
                return empty_state(
                    ui,
                    icons::HAND_GRABBING,
                    &tr!("Drag a model into the scene, or double-click it to place many."),
                );
            };
            let (path, kind) = (&facts.path, Kind::of(&facts.path));
            let model = (kind == Kind::Model).then(|| cx.workspace.assets().try_model(path)).flatten();
            toolbar(ui, |ui| {
                let (rect, _) = ui.allocate_exact_size(vec2(PICTURE, PICTURE), Sense::hover());
                paint_picture(ui, cx, rect, path, kind);
                ui.vertical(|ui| {
                    (ui.style_mut().wrap_mode, ui.spacing_mut().item_spacing.y) =
                        (Some(egui::TextWrapMode::Truncate), 3.0);
                    heading(ui, name_of(path));
                    caption(ui, &show_bytes(facts.bytes));
                    facts
                        .pixels
                        .iter()
                        .for_each(|(width, height)| drop(caption(ui, &format!("{width} × {height}"))));
                    if let Some(model) = model.as_ref().filter(|model| model.problem.is_none()) {
                        caption(ui, &tr!("{count} triangles", count = model.triangle_count));
                        caption(
                            ui,
                            &format!(
                                "{} m",
                                model
                                    .bounds
                                    .size()
                                    .to_array()
                                    .map(|side| show_number(side.into(), 2))
                                    .join(" × ")
                            ),
                        );
                    }
                });
            });
            if kind == Kind::Sound {
                toolbar(ui, |ui| {
                    for (title, wanted) in [(tr!("Listen"), Some(path)), (tr!("Stop"), None)] {
                        if button(ui, &title).clicked() {
                            cx.request(crate::session::Request::Hear(wanted.cloned()));
                        }
                    }
                });
            }
            for model in model.iter() {
                model.problem.iter().for_each(|problem| padded(ui, |ui| message(ui, Level::Error, problem)));
                model
                    .warnings
                    .iter()
                    .for_each(|warning| padded(ui, |ui| message(ui, Level::Warning, warning)));
            }
            match &facts.settings {
                Ok(_) if crate::kinds::is_a_sheet(path) => {
                    if toolbar(ui, |ui| button(ui, &tr!("Edit the sheet"))).clicked() {
                        crate::panels::use_file(cx, path);
                    }
                }
                Ok(_) if crate::kinds::is_about_motion(path) => {
                    if toolbar(ui, |ui| button(ui, &tr!("Open"))).clicked() {
                        crate::panels::use_file(cx, path);
                    }
                }
                Ok(Some(described)) => drop(ui.push_id(path, |ui| self.settings(ui, cx, path, described))),
                Ok(None) => {}
                Err(error) => padded(ui, |ui| message(ui, Level::Error, &error.to_string())),
            }
        });
    }

    fn settings(&mut self, ui: &mut Ui, cx: &mut Context<'_>, path: &str, described: &Described) {
        let values = self.held.over(&described.values);
        let mut form = Form::new(cx);
        // Where a model's files have moved to is the editor's own bookkeeping.
        let fields = described
            .shape
            .fields()
            .iter()
            .filter(|field| !["files", "format", "version", "parameters"].contains(&field.name.as_str()));
        form.show(ui, fields, &Shown::one(values.clone()), &described.defaults);
        let of_shader =
            values["shader"].as_str().zip(values["parameters"].as_object()).and_then(|(shader, own)| {
                let (edit, patch) =
                    shaders::parameters(ui, cx, (ShaderRole::Surface, shader), &json::Object::new(), own)?;
                Some(FieldEdit {
                    path: vec!["parameters".into()],
                    change: FieldChange::Set(patch.into()),
                    ..edit
                })
            });
        let edit = form.edit.or(of_shader);
        self.held.update(cx, path, &described.values, edit);
    }
}
