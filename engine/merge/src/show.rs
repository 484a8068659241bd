//! Values as people know them: objects by name, rotations in degrees.

use diorama_scene::{
    Field, FieldKind, ObjectId, ObjectPath, Override, Reference, Scene, Transform, degrees_from_rotation,
    json,
};
use serde_json::Value;

/// The value of an object's field. `None` is a key that is not there.
pub(crate) fn value(scene: &Scene, path: &[String], value: Option<&Value>, is_instance: bool) -> String {
    let Some(value) = value else { return if is_instance { "not overridden" } else { "none" }.into() };
    if path == ["parent"] {
        return value.as_str().map_or("the top level".into(), |parent| object(scene, parent));
    }
    let Some(field) = describe(scene, path) else { return json::to_line(value) };
    match (&field.kind, value) {
        (FieldKind::Struct(_), Value::Null) if is_instance => "removed".into(),
        (_, Value::Null) => "not set".into(),
        (FieldKind::Reference(Reference::Object), Value::String(id)) => object(scene, id),
        (FieldKind::Rotation, _) => degrees(value).unwrap_or_else(|| json::to_line(value)),
        _ => {
            let mut named = value.clone();
            field.visit_references(&mut named, Reference::Object, &mut |id| *id = object(scene, id));
            json::to_line(&named)
        }
    }
}

/// The name of a field of `owner`. An override goes by the part that it changes, if the prefab is at hand.
pub(crate) fn field(scene: &Scene, owner: Option<ObjectId>, path: &[String]) -> String {
    let of_part = || {
        let [first, source, field @ ..] = path else { return None };
        let source = source.parse::<ObjectPath>().ok().filter(|_| first == "overrides")?;
        let prefab = scene.template(scene.find(owner?)?)?;
        let what = match field {
            [] => "overrides".into(),
            [key] if key == Override::REMOVED => "removal".into(),
            _ => field.join("."),
        };
        Some(format!("{what} of {}", prefab.name(prefab.find(source.id())?)))
    };
    of_part().unwrap_or_else(|| path.join("."))
}

/// Text for one line of a terminal, whatever a name holds.
pub(crate) fn line(text: &str) -> String {
    let mut line = String::with_capacity(text.len() + 1);
    for letter in text.chars() {
        if letter.is_control() { line.extend(letter.escape_default()) } else { line.push(letter) }
    }
    line + "\n"
}

/// The name path of the object that an id or a chain of ids stands for.
pub(crate) fn object(scene: &Scene, ids: &str) -> String {
    let named = ids.parse::<ObjectPath>().ok().and_then(|path| match scene.find(path.id()) {
        Some(object) => Some(scene.name_path(object)),
        None => Some(format!("{}/(part {})", scene.name_path(scene.find(path.first())?), path.rest()?)),
    });
    named.unwrap_or_else(|| format!("the missing object {ids}"))
}

fn describe<'a>(scene: &'a Scene, path: &[String]) -> Option<&'a Field> {
    let within_object = if path.first()? == "overrides" { path.get(2..)? } else { path };
    let (component, rest) = within_object.split_first()?;
    let shape = &scene.registry().named(component.trim_start_matches(Override::ADDED))?.shape;
    rest.iter().try_fold(shape, |field, key| field.member(key))
}

fn degrees(rotation: &Value) -> Option<String> {
    let transform: Transform = serde_json::from_value(serde_json::json!({ "rotation": rotation })).ok()?;
    let [x, y, z] = degrees_from_rotation(transform.rotation).to_array();
    Some(format!("[{x}°, {y}°, {z}°]"))
}
