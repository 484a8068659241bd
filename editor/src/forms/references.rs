//! Fields that name a file or an object: chosen from a list, or dropped on them.

use diorama_assets::{
    BUILTIN_MODELS,
    data::{DataFile, ParticleProfile, particle_presets},
    material_presets,
};
use diorama_project::display_name;
use diorama_scene::{Field, ObjectPath};
use egui::{Response, ScrollArea, StrokeKind, Ui};
use serde_json::Value;

use super::Cursor;
use crate::{
    design::*,
    kinds::{DraggedFiles, DraggedObjects, file_icon, is_a_look, kind_of, object_icon},
    language::tr,
    session::Context,
};

/// More are reached by typing more.
const LISTED: usize = 60;

struct Choice {
    icon: &'static str,
    name: String,
    detail: String,
    value: Value,
}

/// A menu of what `find` gives for the words typed, in lower case.
fn picker(ui: &mut Ui, can_clear: bool, find: impl FnOnce(&str) -> Vec<Choice>) -> Option<Value> {
    ui.set_width(ui.min_rect().width().max(280.0));
    let query = remembered_search(ui, &tr!("Search"));
    let mut choices = find(&query.trim().to_lowercase());
    if can_clear && query.is_empty() {
        choices.insert(
            0,
            Choice { icon: icons::X, name: tr!("None"), detail: String::new(), value: Value::Null },
        );
    }
    let mut chosen = ui.input(|input| input.key_pressed(egui::Key::Enter)).then_some(0);
    ScrollArea::vertical().max_height(10.0 * ROW).min_scrolled_height(10.0 * ROW).auto_shrink(false).show(
        ui,
        |ui| {
            for (index, Choice { icon, name, detail, .. }) in choices.iter().enumerate() {
                if (ListRow { icon, text: name, detail, ..Default::default() })
                    .show(ui, index)
                    .response
                    .clicked()
                {
                    chosen = Some(index);
                }
            }
        },
    );
    chosen.and_then(|index| choices.into_iter().nth(index)).map(|choice| choice.value).inspect(|_| ui.close())
}

/// What `accept` makes of the thing that is let go over the field. The field lights up before that.
fn dropped<T: Send + Sync + 'static>(
    ui: &Ui,
    field: &Response,
    accept: impl Fn(&T) -> Option<Value>,
) -> Option<Value> {
    let value = accept(&*field.dnd_hover_payload::<T>()?)?;
    ui.painter().rect_stroke(field.rect, RADIUS, (1.5, tokens(ui).accent), StrokeKind::Inside);
    field.dnd_release_payload::<T>().map(|_| value)
}

pub(super) fn asset(
    ui: &mut Ui,
    cx: &Context<'_>,
    name: &str,
    field: &Field,
    cursor: Cursor<'_>,
    takes_file: Option<fn(&str) -> bool>,
) -> Option<Value> {
    let path = cursor.value.as_str().unwrap_or_default();
    // A field that starts out as a model takes models; the others are about looks.
    let takes_models = cursor
        .default
        .as_str()
        .or(field.default.as_str())
        .is_some_and(|default| kind_of(default) == diorama_files::Kind::Model);
    let fits =
        |path: &str| if takes_models { kind_of(path) == diorama_files::Kind::Model } else { is_a_look(path) };
    let fits = |path: &str| match &field.suffixes[..] {
        [] => takes_file.map_or_else(|| fits(path), |takes| takes(path)),
        [suffix] if suffix == ParticleProfile::SUFFIX && particle_presets().contains_key(path) => true,
        suffixes => suffixes.iter().any(|suffix| path.to_lowercase().ends_with(suffix)),
    };
    let current = match path {
        _ if cursor.is_mixed() => ("", "—".to_owned()),
        "" => ("", tr!("None")),
        path => (file_icon(path), display_name(path).to_owned()),
    };
    let mut chosen = None;
    let response = dropdown(ui, name, (current.0, &current.1), |ui| {
        chosen = picker(ui, field.nullable, |words| {
            let paths = BUILTIN_MODELS
                .into_iter()
                .chain(cx.files.paths())
                .chain(material_presets().keys().chain(particle_presets().keys()).map(String::as_str));
            let found = paths.filter(|path| fits(path) && path.to_lowercase().contains(words)).take(LISTED);
            let choice = |path: &str| Choice {
                icon: file_icon(path),
                name: display_name(path).to_owned(),
                detail: diorama_assets::paths::folder_of(path).to_owned(),
                value: path.into(),
            };
            found.map(choice).collect()
        });
    });
    let response = if path.is_empty() { response } else { response.on_hover_text(path) };
    chosen.or_else(|| {
        dropped(ui, &response, |files: &DraggedFiles| {
            files.0.iter().find(|it| fits(it)).map(|it| it.as_str().into())
        })
    })
}

pub(super) fn object(ui: &mut Ui, cx: &Context<'_>, name: &str, cursor: Cursor<'_>) -> Option<Value> {
    let (scene, written) = (cx.scene, cursor.value.as_str());
    let current =
        match written.map(|text| text.parse::<ObjectPath>().ok().and_then(|path| scene.find(path.id()))) {
            _ if cursor.is_mixed() => ("", "—".to_owned()),
            None => ("", tr!("None")),
            Some(None) => (icons::WARNING, tr!("Missing")),
            Some(Some(object)) => (object_icon(scene, object), scene.name(object).to_owned()),
        };
    let mut chosen = None;
    let response = dropdown(ui, name, (current.0, &current.1), |ui| {
        chosen = picker(ui, true, |words| {
            let found =
                scene.walk().filter(|&object| scene.name(object).to_lowercase().contains(words)).take(LISTED);
            let choice = |object| Choice {
                icon: object_icon(scene, object),
                name: scene.name(object).to_owned(),
                detail: scene.parent(object).map(|parent| scene.name_path(parent)).unwrap_or_default(),
                value: scene.id(object).to_string().into(),
            };
            found.map(choice).collect()
        });
    });
    chosen.or_else(|| {
        dropped(ui, &response, |objects: &DraggedObjects| objects.0.first().map(|id| id.to_string().into()))
    })
}

/// One of `names`, or none.
pub(super) fn name(ui: &mut Ui, label: &str, current: &str, names: &[String]) -> Option<Value> {
    let (mut chosen, none) = (None, tr!("None"));
    dropdown(ui, label, ("", if current.is_empty() { &none } else { current }), |ui| {
        chosen = picker(ui, true, |words| {
            let choice = |name: &String| Choice {
                icon: "",
                name: name.clone(),
                detail: String::new(),
                value: name.as_str().into(),
            };
            names.iter().filter(|name| name.to_lowercase().contains(words)).take(LISTED).map(choice).collect()
        });
    });
    chosen
}

/// Those of the object's model.
pub fn bone_names(cx: &Context<'_>, object: diorama_scene::Handle) -> Vec<String> {
    let model = cx.scene.get::<diorama_components::Model>(object);
    let model = model.and_then(|it| cx.workspace.assets().try_model(it.source.as_str()));
    model.iter().flat_map(|it| &it.rig).flat_map(|rig| &rig.bones).map(|bone| bone.name.clone()).collect()
}
