//! What kind of thing an object or a file is, for icons and filters.

use diorama_assets::paths::file_of;
use diorama_components::{Camera, Light, LightKind, Model};
use diorama_files::Kind;
use diorama_project::{REPLAY_SUFFIX, SCRIPT_SUFFIX};
use diorama_scene::{Handle, ObjectId, Scene};

use crate::design::icons;

/// What is being dragged from the assets panel: paths in the project.
pub struct DraggedFiles(pub Vec<String>);

/// What is being dragged from the outliner.
pub struct DraggedObjects(pub Vec<ObjectId>);

/// Of what a reference names, which may be a built-in shape or one node of a model.
pub fn kind_of(source: &str) -> Kind {
    if source.starts_with("builtin:") { Kind::Model } else { Kind::of(file_of(source)) }
}

pub fn kind_icon(kind: Kind) -> &'static str {
    match kind {
        Kind::Folder => icons::FOLDER,
        Kind::Model => icons::CUBE,
        Kind::Prefab => icons::PACKAGE,
        Kind::Scene => icons::MAP_TRIFOLD,
        Kind::Image => icons::IMAGE,
        Kind::Material => icons::PALETTE,
        Kind::Other => icons::FILE,
    }
}

pub fn file_icon(path: &str) -> &'static str {
    entry_icon(kind_of(path), path)
}

pub fn entry_icon(kind: Kind, path: &str) -> &'static str {
    match kind {
        Kind::Other if path.ends_with(SCRIPT_SUFFIX) => icons::CODE,
        Kind::Other if path.ends_with(REPLAY_SUFFIX) => icons::FILM_STRIP,
        Kind::Other if diorama_audio::is_sound(path) => icons::SPEAKER_HIGH,
        _ => kind_icon(kind),
    }
}

/// Whether it can be attached to an object.
pub fn is_a_script(path: &str) -> bool {
    path.ends_with(SCRIPT_SUFFIX) && !path.ends_with(diorama_workspace::commands::edit_script::SUFFIX)
}

/// Whether it can be put on an object.
pub fn is_a_look(path: &str) -> bool {
    matches!(kind_of(path), Kind::Image | Kind::Material)
}

pub fn can_be_placed(path: &str) -> bool {
    matches!(kind_of(path), Kind::Model | Kind::Prefab)
}

pub fn object_icon(scene: &Scene, object: Handle) -> &'static str {
    match scene.get::<Light>(object).map(|light| light.kind) {
        _ if scene.link(object).is_some() => icons::PACKAGE,
        Some(LightKind::Directional) => icons::SUN,
        Some(LightKind::Point) => icons::LIGHTBULB,
        Some(LightKind::Spot) => icons::FLASHLIGHT,
        None if scene.get::<Camera>(object).is_some() => icons::VIDEO_CAMERA,
        None if scene.get::<Model>(object).is_some() => icons::CUBE,
        None if scene.child_count(Some(object)) > 0 => icons::FOLDER_SIMPLE,
        None => icons::CIRCLE_DASHED,
    }
}
