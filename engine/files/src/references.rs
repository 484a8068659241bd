//! The references to assets in scenes, prefabs, materials and `project.json`, found by their schemas.

use std::{collections::BTreeMap, sync::LazyLock};

use diorama_assets::data::DataKind;
use diorama_assets::shader::{SHADER_SUFFIX, imported_path};
use diorama_config::ConfigFile;
use diorama_project::{FileError, SETTINGS_FILE, Settings};
use diorama_scene::{
    Edit, Field, ObjectId, Record, Reference, json,
    text::{Outline, object_text, read_object, write_outline},
};
use diorama_tiles::{SHEET_SUFFIX, Sheet};
use serde_json::{Value, value::RawValue};

use crate::{Kind, Result};

/// Where a reference is.
#[derive(Clone, Copy)]
pub enum Site<'a> {
    Object(ObjectId, &'a str),
    File,
    /// Text in a scene's record of a conflict. It has no schema, so it only may be a reference.
    Conflict,
}

/// What to do with the references in a text.
pub trait Visitor {
    /// False spares parsing a text that holds nothing of interest.
    fn may_be_in(&self, _text: &str) -> bool {
        true
    }

    fn visit(&mut self, site: Site<'_>, reference: &mut String);
}

/// Whether a file of this name names assets by their project paths.
pub fn has_references(path: &str) -> bool {
    path == SETTINGS_FILE
        || path.ends_with(SHEET_SUFFIX)
        || path.ends_with(SHADER_SUFFIX)
        || DataKind::of_path(path).is_some()
        || matches!(Kind::of(path), Kind::Scene | Kind::Prefab)
}

/// Visits each reference in `text`, that of a file called `path`. Gives the new text if any was changed.
pub fn visit_text(path: &str, text: &str, visitor: &mut impl Visitor) -> Result<Option<String>> {
    let changed = match Kind::of(path) {
        // Its main scene may be a default, which the text does not hold.
        _ if path == SETTINGS_FILE => visit_settings(text, visitor),
        _ if !visitor.may_be_in(text) => Ok(None),
        Kind::Scene | Kind::Prefab => visit_scene(text, visitor),
        _ if let Some(kind) = DataKind::of_path(path) => visit_fields(&kind.shape, text, visitor),
        _ if path.ends_with(SHEET_SUFFIX) => visit_fields(&SHEET, text, visitor),
        _ if path.ends_with(SHADER_SUFFIX) => Ok(visit_shader(text, visitor)),
        _ => Ok(None),
    };
    changed.map_err(|cause| FileError::new(path, cause))
}

/// Visits each reference in an edit of a history. One that cannot be read could not be applied either, and
/// stays as it is.
pub fn visit_edit(edit: &mut Edit, visitor: &mut impl Visitor) {
    let registry = diorama_components::registry();
    match edit {
        Edit::Rewrite { object, body } => {
            if let Ok(Some(record)) = visit_object(*object, body, visitor) {
                *edit = Edit::rewrite(&registry, *object, &record.body);
            }
        }
        Edit::Insert { objects } => {
            let Ok(texts) = serde_json::from_str::<BTreeMap<ObjectId, &RawValue>>(objects) else { return };
            let visit = |(id, text): (ObjectId, &RawValue)| {
                visit_object(id, text.get(), visitor)
                    .ok()?
                    .or_else(|| read_object(&registry, id, text.get()).ok())
            };
            if let Some(records) = texts.into_iter().map(visit).collect::<Option<Vec<_>>>() {
                *edit = Edit::insert(&registry, &records);
            }
        }
        Edit::Setting { value: Some(value), .. } => _ = visit_strings(value, visitor),
        _ => {}
    }
}

type Changed<T> = std::result::Result<Option<T>, String>;

/// Returns whether the reference was changed.
fn visit_one(visitor: &mut impl Visitor, site: Site<'_>, reference: &mut String) -> bool {
    let before = reference.clone();
    visitor.visit(site, reference);
    *reference != before
}

fn visit_scene(text: &str, visitor: &mut impl Visitor) -> Changed<String> {
    let registry = diorama_components::registry();
    let Outline { mut settings, objects } = Outline::parse(text).map_err(|error| error.to_string())?;
    let mut is_changed = settings.values_mut().fold(false, |any, value| visit_strings(value, visitor) | any);
    let mut texts = Vec::with_capacity(objects.len());
    for (id, text) in objects {
        let changed = visit_object(id, text, visitor)?.map(|record| object_text(&registry, &record));
        is_changed |= changed.is_some();
        texts.push((id, changed.map_or(std::borrow::Cow::Borrowed(text), Into::into)));
    }
    Ok(is_changed.then(|| write_outline(&settings, &texts)))
}

fn visit_object(id: ObjectId, text: &str, visitor: &mut impl Visitor) -> Changed<Record> {
    if !visitor.may_be_in(text) {
        return Ok(None);
    }
    let registry = diorama_components::registry();
    let mut record = read_object(&registry, id, text).map_err(|error| error.to_string())?;
    let (name, mut is_changed) = (record.body.name.clone(), false);
    record.body.visit_references(&registry, Reference::Asset, &mut |reference| {
        is_changed |= visit_one(visitor, Site::Object(id, &name), reference);
    });
    Ok(is_changed.then_some(record))
}

fn visit_strings(value: &mut Value, visitor: &mut impl Visitor) -> bool {
    match value {
        // A word with no extension is no asset, even if a folder has that name.
        Value::String(text) if text.contains('.') => visit_one(visitor, Site::Conflict, text),
        Value::Object(members) => {
            let values = members.iter_mut().filter(|(key, _)| !matches!(key.as_str(), "name" | "tag"));
            values.fold(false, |any, (_, value)| visit_strings(value, visitor) | any)
        }
        _ => false,
    }
}

static SHEET: LazyLock<Field> = LazyLock::new(|| Field::of::<Sheet>("sheet"));

fn visit_fields(shape: &Field, text: &str, visitor: &mut impl Visitor) -> Changed<String> {
    let (mut value, mut is_changed) = (json::parse(text).map_err(|error| error.to_string())?, false);
    shape.visit_references(&mut value, Reference::Asset, &mut |reference| {
        is_changed |= visit_one(visitor, Site::File, reference);
    });
    Ok(is_changed.then(|| json::to_text(&value)))
}

fn visit_shader(text: &str, visitor: &mut impl Visitor) -> Option<String> {
    let visit_line = |line: &str| {
        let Some(old) = imported_path(line) else { return line.to_owned() };
        let mut path = old.to_owned();
        visitor.visit(Site::File, &mut path);
        line.replacen(&format!("\"{old}\""), &format!("\"{path}\""), 1)
    };
    Some(text.split_inclusive('\n').map(visit_line).collect()).filter(|new| new != text)
}

fn visit_settings(text: &str, visitor: &mut impl Visitor) -> Changed<String> {
    let parse = |text: &str| ConfigFile::<Settings>::parse(text).map_err(|error| error.to_string());
    let (Settings { main_scene, export, .. }, mut changed) = (parse(text)?.value().clone(), None::<String>);
    let paths = [
        ("main_scene", main_scene),
        ("export.start_scene", export.start_scene),
        ("export.icon", export.icon),
    ];
    for (key, mut path) in paths {
        if !path.is_empty() && visit_one(visitor, Site::File, &mut path) {
            changed = Some(parse(changed.as_deref().unwrap_or(text))?.with(key, path.into())?);
        }
    }
    Ok(changed)
}
