//! The scripts of the selection, each with the fields that it declares.

use diorama_components::{AttachedScript, Scripts};
use diorama_diagnostics::Level;
use diorama_scene::json;
use diorama_workspace::{
    Call,
    commands::{component, script},
};
use egui::Ui;
use serde_json::{Value, json};

use crate::{
    design::*,
    dialogs::NameFile,
    forms::{Form, Shown},
    kinds::is_a_script,
    language::tr,
    session::{Context, Request},
};

pub fn show(ui: &mut Ui, cx: &mut Context<'_>) {
    let Some(scripts) = cx.view.selection.active().and_then(|active| cx.scene.get::<Scripts>(active)) else {
        return;
    };
    for (name, attached) in &scripts.attached {
        ui.push_id(name, |ui| {
            header(ui, cx, name, attached);
            fields(ui, cx, name, attached);
        });
    }
    PropertyRow::new("").show(ui, |ui| {
        let title = tr!("Attach a script");
        dropdown(ui, &title, (icons::PLUS, &title), |ui| choices(ui, cx));
    });
}

pub fn attach(cx: &mut Context<'_>, path: &str) {
    let attach = |object| Call::new(script::Attach { object, path: path.to_owned() });
    cx.edit(cx.selected().into_iter().map(attach).collect(), false);
}

fn choices(ui: &mut Ui, cx: &mut Context<'_>) {
    let files = cx.files;
    for path in files.paths().filter(|path| is_a_script(path)) {
        if MenuItem::new(icons::CODE, path).show(ui) {
            attach(cx, path);
        }
    }
    let title = tr!("New script…");
    if MenuItem::new(icons::FILE_PLUS, &title).show(ui) {
        let dialog = NameFile::of_script(cx, "scripts/script", |cx, path| {
            cx.run(script::New { path: path.clone() });
            attach(cx, &path);
        });
        cx.open(dialog);
    }
}

/// Patches the script on each selected object that has the same one under that name.
fn change(
    cx: &mut Context<'_>,
    name: &str,
    like: &AttachedScript,
    is_live: bool,
    patch: impl Fn(&AttachedScript) -> Value,
) {
    let calls = peers(cx, name, like).map(|(object, own)| {
        let values = json::Object::from_iter([("attached".into(), json!({ name: patch(own) }))]);
        Call::new(component::Set { object: cx.name_of(object), component: "Scripts".into(), values })
    });
    cx.edit(calls.collect(), is_live);
}

fn peers<'a>(
    cx: &'a Context<'_>,
    name: &'a str,
    like: &'a AttachedScript,
) -> impl Iterator<Item = (diorama_scene::Handle, &'a AttachedScript)> {
    let own = move |&object| Some((object, cx.scene.get::<Scripts>(object)?.attached.get(name)?));
    cx.view.selection.handles().iter().filter_map(own).filter(|(_, own)| own.source == like.source)
}

fn header(ui: &mut Ui, cx: &mut Context<'_>, name: &str, attached: &AttachedScript) {
    let path = attached.source.as_str();
    PropertyRow { label: name, doc: path, ..Default::default() }.show(ui, |ui| {
        if let Some(is_enabled) = checkbox(ui, &tr!("Run {name}", name = name), Some(attached.enabled)) {
            change(cx, name, attached, false, |_| json!({ "enabled": is_enabled }));
        }
        from_right(ui, |ui| {
            if icon_button(ui, icons::TRASH, &tr!("Detach {name}", name = name), false).clicked() {
                change(cx, name, attached, false, |_| Value::Null);
            }
            if icon_button(ui, icons::PENCIL_SIMPLE, &tr!("Edit {name}", name = name), false).clicked() {
                cx.request(Request::OpenOutside(cx.workspace.project().root().join(path)));
            }
        });
    });
}

fn fields(ui: &mut Ui, cx: &mut Context<'_>, name: &str, attached: &AttachedScript) {
    let declared = match cx.workspace.script_fields(attached.source.as_str()) {
        Ok(declared) => declared,
        Err(problem) => return padded(ui, |ui| message(ui, Level::Error, &problem)),
    };
    let values = peers(cx, name, attached).map(|(_, own)| declared.values(&own.fields));
    let Some(shown) = Shown::of(&declared.shape, values) else { return };
    let mut form = Form::new(cx);
    form.takes_file = Some(|path| !path.starts_with("builtin:"));
    form.indent = 1;
    form.show(ui, declared.shape.fields(), &shown, &declared.defaults);
    if let Some(edit) = form.edit {
        change(
            cx,
            name,
            attached,
            edit.is_live,
            |own| json!({ "fields": declared.to_stored(edit.patch(&declared.values(&own.fields)).into()) }),
        );
    }
}
