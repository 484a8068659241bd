//! One component of the selection: a header with its menu, and its form.

use diorama_assets::sky::faces_like;
use diorama_scene::{ComponentId, ComponentType, json};
use diorama_workspace::{
    Call,
    commands::{
        component, looks,
        overrides::{Apply, Difference, Revert, Which},
    },
};
use egui::Ui;
use serde_json::{Value, json};

use crate::{
    actions::{self, COMPONENT_CLIP},
    design::*,
    forms::{FieldChange, FieldEdit, Form, Shown, files_for},
    language::tr,
    session::Context,
};

pub fn show(ui: &mut Ui, cx: &mut Context<'_>, id: ComponentId, shown: &Shown, differences: &[Difference]) {
    let (scene, kind) = (cx.scene, cx.scene.registry().get(id));
    let Some(active) = cx.view.selection.active() else { return };
    let is_ours =
        |it: &&Difference| it.object == scene.id(active) && it.component.as_deref() == Some(kind.info.name);
    let differences: Vec<&Difference> = differences.iter().filter(is_ours).collect();
    let title = sentence(kind.info.name);
    let is_open = section(ui, icon_named(kind.info.icon), &title, &kind.shape.doc, |ui| {
        icon_menu(ui, icons::DOTS_THREE, &tr!("{name} menu", name = &title), |ui| {
            menu(ui, cx, kind, shown);
            if !differences.is_empty() {
                menu_separator(ui);
                override_menu(ui, cx, kind, None);
            }
        });
    });
    if !is_open {
        return;
    }
    match kind.info.name {
        "Scripts" => return super::scripts::show(ui, cx),
        "Effects" => return super::shaders::effects(ui, cx),
        _ => {}
    }

    let overridden: Vec<&str> =
        differences.iter().filter_map(|it| it.field.as_deref()?.split('.').next()).collect();
    let names = super::motion::names(cx, active, kind.info.name);
    let mut form = Form::new(cx);
    form.names = names.as_slice();
    form.overridden = &overridden;
    form.takes_file = files_for(kind);
    let is_material = kind.info.name == "Material";
    let fields = kind.shape.fields().iter().filter(|field| !(is_material && field.name == "parameters"));
    let fields = fields.filter(|field| (kind.info.name, &*field.name) != ("Brush", "faces"));
    form.show(ui, fields, shown, &kind.defaults);
    let (edit, labels) = (form.edit, form.labels);
    if is_material {
        super::shaders::of_material(ui, cx);
    }
    super::level::show_under(ui, cx, kind.info.name);
    super::motion::show_under(ui, cx, active, kind.info.name);
    super::pages::show_under(ui, cx, active, kind.info.name);
    for (field, label) in labels.into_iter().filter(|(field, _)| overridden.contains(&field.as_str())) {
        label.context_menu(|ui| override_menu(ui, cx, kind, Some(&field)));
    }
    match edit {
        Some(edit)
            if edit.change == FieldChange::Reset
                && edit.path.len() == 1
                && !cx.view.is_recording
                && overridden.contains(&edit.path[0].as_str()) =>
        {
            cx.run(Revert { which: which(cx, kind, Some(&edit.path[0])) });
        }
        Some(FieldEdit { path, change: FieldChange::Set(Value::String(face)), .. })
            if path[0] == "sky_faces" && is_first_of_six(cx, &shown.first[&path[0]], &face) =>
        {
            cx.run(looks::SetSky { path: face, object: Some(cx.name_of(active)) });
        }
        Some(edit) if edit.path[0] == "texture_lock" => {
            let off = edit.change != FieldChange::Set(true.into());
            cx.run(diorama_workspace::commands::brush_faces::Lock { objects: cx.selected(), off });
        }
        Some(edit) => set_each(cx, kind, edit.is_live, |whole| edit.patch(whole)),
        None => {}
    }
}

/// Whether a file that is chosen for a sky's face should bring the other five with it.
fn is_first_of_six(cx: &Context<'_>, faces: &Value, chosen: &str) -> bool {
    let exists = |path: &str| cx.workspace.assets().source().exists(path);
    let is_in_use =
        |path: &String| faces.as_object().is_some_and(|faces| faces.values().any(|face| face == path));
    faces_like(chosen, exists)
        .is_some_and(|all| all.iter().filter(|it| exists(it)).count() > 1 && !all.iter().any(is_in_use))
}

fn set_each(
    cx: &mut Context<'_>,
    kind: &ComponentType,
    is_live: bool,
    patch: impl Fn(&Value) -> json::Object,
) {
    let calls = cx.view.selection.handles().iter().filter_map(|&object| {
        let values = patch(&cx.scene.component_json(object, kind.id)?);
        Some(Call::new(component::Set {
            object: cx.name_of(object),
            component: kind.info.name.into(),
            values,
        }))
    });
    cx.edit(calls.collect(), is_live);
}

fn menu(ui: &mut Ui, cx: &mut Context<'_>, kind: &ComponentType, shown: &Shown) {
    if MenuItem::new(icons::COPY, &tr!("Copy component")).show(ui) {
        ui.copy_text(json::to_text(
            &json!({ "format": COMPONENT_CLIP, "component": kind.info.name, "values": shown.first }),
        ));
    }
    if MenuItem::new(icons::CLIPBOARD, &tr!("Paste component")).show(ui) {
        actions::named("paste").run(cx);
    }
    if MenuItem::new(icons::ARROW_COUNTER_CLOCKWISE, &tr!("Reset component")).show(ui) {
        set_each(cx, kind, false, |_| {
            kind.shape.fields().iter().map(|field| (field.name.clone(), Value::Null)).collect()
        });
    }
    if kind.id != ComponentId::TRANSFORM && MenuItem::new(icons::TRASH, &tr!("Remove component")).show(ui) {
        let remove = |object| Call::new(component::Remove { object, component: kind.info.name.into() });
        cx.edit(cx.selected().into_iter().map(remove).collect(), false);
    }
}

/// Overrides are shown for one selected object only.
fn which(cx: &Context<'_>, kind: &ComponentType, field: Option<&str>) -> Which {
    let (component, field) = (Some(kind.info.name.to_owned()), field.map(str::to_owned));
    Which { object: cx.selected().swap_remove(0), component, field, part: None }
}

fn override_menu(ui: &mut Ui, cx: &mut Context<'_>, kind: &ComponentType, field: Option<&str>) {
    if MenuItem::new(icons::ARROW_COUNTER_CLOCKWISE, &tr!("Revert to the prefab")).show(ui) {
        cx.run(Revert { which: which(cx, kind, field) });
    }
    if MenuItem::new(icons::UPLOAD_SIMPLE, &tr!("Apply to the prefab")).show(ui) {
        cx.run(Apply { which: which(cx, kind, field) });
    }
}
