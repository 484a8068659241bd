//! What the inspector adds under the components of a level: one face of a brush, and buttons.

use std::sync::LazyLock;

use diorama_components::{Brush, BrushFace};
use diorama_scene::{Field, json};
use diorama_shapes::brush::faces;
use diorama_workspace::{
    Call,
    commands::brush_faces::{Align, Paint},
};
use egui::Ui;
use glam::DVec2;
use serde_json::{Value, json};

use crate::{
    actions,
    design::*,
    forms::{FieldChange, Form, Shown},
    language::{tr, translate},
    session::Context,
};

pub fn show_under(ui: &mut Ui, cx: &mut Context<'_>, component: &str) {
    let ids: &[&str] = match component {
        "Brush" => return face(ui, cx),
        "Terrain" => &["import_heightmap", "export_heightmap"],
        "NavMesh" => &["bake_navigation"],
        _ => return,
    };
    padded(ui, |ui| {
        ui.vertical(|ui| {
            for action in ids.iter().map(|id| actions::named(id)) {
                if ui
                    .add_enabled_ui(action.is_enabled(cx), |ui| button(ui, &translate(action.title)))
                    .inner
                    .clicked()
                {
                    action.run(cx);
                }
            }
        })
    });
}

/// Every field that people set, defaults too.
fn looks(face: &BrushFace) -> Value {
    json!({
        "material": face.material,
        "hidden": face.hidden,
        "scale": json::to_value(&face.scale),
        "offset": json::to_value(&face.offset),
        "rotation_degrees": json::to_value(&face.rotation_degrees),
    })
}

/// The chosen face of the active brush, or else all the faces of the selection, shown by the first.
fn face(ui: &mut Ui, cx: &mut Context<'_>) {
    static SHAPE: LazyLock<Field> = LazyLock::new(|| Field::of::<BrushFace>("face"));
    let Some((object, brush)) =
        cx.view.selection.active().and_then(|it| Some((it, cx.scene.get::<Brush>(it)?)))
    else {
        return;
    };
    let (id, all, every) = (cx.scene.id(object), faces(brush), tr!("All faces"));
    let chosen =
        cx.view.face.clone().filter(|(owner, name)| *owner == id && all.contains_key(name)).map(|it| it.1);
    PropertyRow::new(&tr!("Face")).show(ui, |ui| {
        dropdown(ui, &tr!("Face"), ("", chosen.as_ref().unwrap_or(&every)), |ui| {
            for name in [None].into_iter().chain(all.keys().map(Some)) {
                if (MenuItem {
                    is_checked: name == chosen.as_ref(),
                    ..MenuItem::new("", name.unwrap_or(&every))
                })
                .show(ui)
                {
                    cx.view.face = name.map(|name| (id, name.clone()));
                }
            }
        })
    });
    let values =
        all.iter().filter(|(name, _)| chosen.as_ref().is_none_or(|it| it == *name)).map(|(_, it)| looks(it));
    let (Some(shown), defaults) = (Shown::of(&SHAPE, values), looks(&BrushFace::default())) else { return };
    let is_listed = |field: &&Field| {
        defaults.get(&field.name).is_some() && (chosen.is_some() || field.name != "material")
    };
    let mut form = Form::new(cx);
    form.indent = 1;
    ui.push_id("face", |ui| form.show(ui, SHAPE.fields().iter().filter(is_listed), &shown, &defaults));

    let (objects, faces) = chosen.map_or((cx.selected(), Vec::new()), |name| (vec![id.into()], vec![name]));
    let align = Align { objects, faces, ..Align::default() };
    if let Some(edit) = form.edit {
        let change = |align: Align, looks: &Value| {
            let (path, value) = edit.resolve(looks);
            let value = if value.is_null() { defaults[&path[0]].clone() } else { value };
            let vector = serde_json::from_value(value.clone()).ok();
            match path[0].as_str() {
                "material" => Call::new(Paint {
                    objects: align.objects,
                    faces: align.faces,
                    material: value.as_str().map(Into::into),
                }),
                "hidden" => Call::new(Align { hidden: value.as_bool(), ..align }),
                "scale" => Call::new(Align { scale: vector, ..align }),
                "offset" => Call::new(Align { offset: vector, ..align }),
                _ => Call::new(Align { rotation: value.as_f64(), ..align }),
            }
        };
        let mut calls = Vec::new();
        if matches!(edit.change, FieldChange::Lane(..)) && align.faces.is_empty() {
            // Each face keeps its own other number.
            let members = cx
                .scene
                .outermost(cx.view.selection.handles())
                .into_iter()
                .flat_map(|it| cx.scene.subtree(it));
            for (object, brush) in members.filter_map(|it| Some((it, cx.scene.get::<Brush>(it)?))) {
                for (name, face) in diorama_shapes::brush::faces(brush).iter() {
                    let one = Align {
                        objects: vec![cx.name_of(object)],
                        faces: vec![name.clone()],
                        ..Align::default()
                    };
                    calls.push(change(one, &looks(face)));
                }
            }
        } else {
            calls.push(change(align, &shown.first));
        }
        return cx.edit(calls, edit.is_live);
    }
    let row = PropertyRow { depth: 1, ..PropertyRow::new("") };
    let (fits, resets) =
        row.show(ui, |ui| (button(ui, &tr!("Fit")).clicked(), button(ui, &tr!("Reset")).clicked())).inner;
    if fits || resets {
        cx.run(Align { fit: fits.then_some(DVec2::ONE), reset: resets, ..align });
    }
}
