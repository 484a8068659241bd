//! The list of post effects, and the parameters that effects and surface shaders declare.

use diorama_assets::shader::SHADER_SUFFIX;
use diorama_components::{Effect, Effects, Material};
use diorama_diagnostics::Level;
use diorama_project::{EFFECT_SCRIPT_SUFFIX, display_name};
use diorama_render::{BUILTIN_EFFECTS, Declaration, ShaderRole};
use diorama_scene::{Handle, json};
use diorama_workspace::{
    Call,
    commands::{component, looks},
};
use egui::Ui;
use serde_json::{Value, json};

use crate::{
    design::*,
    dialogs::NameFile,
    forms::{FieldEdit, Form, Shown},
    language::tr,
    session::{Context, Request},
};

/// The rows of a shader's parameters, or why it cannot be used. Gives an edit with its patch to the values.
pub fn parameters(
    ui: &mut Ui,
    cx: &Context<'_>,
    (role, path): (ShaderRole, &str),
    inherited: &json::Object,
    own: &json::Object,
) -> Option<(FieldEdit, json::Object)> {
    let checked = Declaration::of(cx.workspace.assets(), role, path);
    let declared = checked.inspect_err(|problem| padded(ui, |ui| message(ui, Level::Error, problem))).ok()?;
    if let Some(failure) = declared.failure() {
        padded(ui, |ui| message(ui, Level::Error, failure));
    }
    let values = declared.values(&inherited.clone().into_iter().chain(own.clone()).collect());
    let mut form = Form::new(cx);
    form.indent = 1;
    form.show(ui, declared.shape().fields(), &Shown::one(values.clone()), &declared.values(inherited));
    form.edit.map(|edit| (edit.clone(), edit.patch(&values)))
}

fn set(cx: &Context<'_>, object: Handle, component: &str, field: &str, value: Value) -> Call {
    let values = json::Object::from_iter([(field.into(), value)]);
    Call::new(component::Set { object: cx.name_of(object), component: component.into(), values })
}

/// Those of the selection's surface shader, be it its own or its material file's.
pub fn of_material(ui: &mut Ui, cx: &mut Context<'_>) {
    let Some(material) = cx.view.selection.active().and_then(|it| cx.scene.get::<Material>(it)) else {
        return;
    };
    let surface = material.source.as_ref().and_then(|path| cx.workspace.assets().try_surface(path.as_str()));
    let shared = surface.as_ref().and_then(|surface| surface.regions.first()?.material.shader.as_ref());
    let Some(source) = material.shader.as_ref().or(shared.map(|shader| &shader.source)) else { return };
    let inherited =
        shared.filter(|it| it.source == *source).map(|it| it.parameters.clone()).unwrap_or_default();
    let shader = (ShaderRole::Surface, source.as_str());
    if let Some((edit, patch)) = parameters(ui, cx, shader, &inherited, &material.parameters) {
        let set = |&object| set(cx, object, "Material", "parameters", patch.clone().into());
        cx.edit(cx.view.selection.handles().iter().map(set).collect(), edit.is_live);
    }
}

pub fn effects(ui: &mut Ui, cx: &mut Context<'_>) {
    let Some(object) = cx.view.selection.active() else { return };
    let list = cx.scene.get::<Effects>(object).map(Effects::in_order).unwrap_or_default();
    for (index, &(name, effect)) in list.iter().enumerate() {
        ui.push_id(name, |ui| {
            let mut change =
                header(ui, cx, object, (name, effect), (index, list.len())).map(|it| (it, false));
            let shader = (ShaderRole::Effect, effect.source.as_str());
            if let Some((edit, patch)) = parameters(ui, cx, shader, &json::Object::new(), &effect.parameters)
            {
                change = Some((json!({ "parameters": patch }), edit.is_live));
            }
            if let Some((patch, is_live)) = change {
                cx.edit(vec![set(cx, object, "Effects", "list", json!({ name: patch }))], is_live);
            }
        });
    }
    PropertyRow::new("").show(ui, |ui| {
        let title = tr!("Add an effect");
        dropdown(ui, &title, (icons::PLUS, &title), |ui| choices(ui, cx, object));
    });
}

fn title_of(name: &str) -> String {
    sentence(&name.replace('-', "_"))
}

/// Gives a patch to the effect.
fn header(
    ui: &mut Ui,
    cx: &mut Context<'_>,
    object: Handle,
    (name, effect): (&str, &Effect),
    (index, count): (usize, usize),
) -> Option<Value> {
    let (title, path, mut patch) = (title_of(name), effect.source.as_str(), None);
    PropertyRow { label: &title, doc: path, ..Default::default() }.show(ui, |ui| {
        if let Some(is_enabled) = checkbox(ui, &tr!("Run {name}", name = &title), Some(effect.enabled)) {
            patch = Some(json!({ "enabled": is_enabled }));
        }
        from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            if icon_button(ui, icons::TRASH, &tr!("Remove {name}", name = &title), false).clicked() {
                patch = Some(Value::Null);
            }
            let moves = [
                (
                    icons::ARROW_DOWN,
                    tr!("Run {name} later", name = &title),
                    Some(index + 1).filter(|&it| it < count),
                ),
                (icons::ARROW_UP, tr!("Run {name} earlier", name = &title), index.checked_sub(1)),
            ];
            for (icon, label, index) in moves {
                let button =
                    ui.add_enabled_ui(index.is_some(), |ui| icon_button(ui, icon, &label, false)).inner;
                if let Some(index) = index.filter(|_| button.clicked()) {
                    cx.run(looks::MoveEffect { object: cx.name_of(object), name: name.into(), index });
                }
            }
            let is_file = !path.starts_with("builtin:");
            if is_file
                && icon_button(ui, icons::PENCIL_SIMPLE, &tr!("Edit {name}", name = &title), false).clicked()
            {
                cx.request(Request::OpenOutside(cx.workspace.project().root().join(path)));
            }
        });
    });
    patch
}

fn choices(ui: &mut Ui, cx: &mut Context<'_>, object: Handle) {
    let (files, object) = (cx.files, cx.name_of(object));
    let add = move |cx: &mut Context<'_>, source: &str| {
        cx.run(looks::AddEffect {
            source: source.into(),
            object: Some(object.clone()),
            parameters: json::Object::new(),
        });
    };
    for source in BUILTIN_EFFECTS {
        if MenuItem::new(icons::MAGIC_WAND, &title_of(display_name(source))).show(ui) {
            add(cx, source);
        }
    }
    menu_separator(ui);
    for path in
        files.paths().filter(|path| path.ends_with(SHADER_SUFFIX) || path.ends_with(EFFECT_SCRIPT_SUFFIX))
    {
        if MenuItem::new(icons::CODE, path).show(ui) {
            add(cx, path);
        }
    }
    for (title, suffix) in
        [(tr!("New effect…"), SHADER_SUFFIX), (tr!("New CPU effect…"), EFFECT_SCRIPT_SUFFIX)]
    {
        if MenuItem::new(icons::FILE_PLUS, &title).show(ui) {
            let add = add.clone();
            let dialog =
                NameFile::new(cx, title.replace('…', ""), "assets/filter", suffix, move |cx, path| {
                    cx.run(looks::NewEffect { path: path.clone() });
                    add(cx, &path);
                });
            cx.open(dialog);
        }
    }
}
