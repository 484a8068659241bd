//! What kind of thing an object or a file is, for icons and filters.

use diorama_assets::{
    data::{DataFile, Keyframes, ParticleProfile, StateMachine},
    material_presets,
    paths::file_of,
    shader::SHADER_SUFFIX,
};
use diorama_components::{Brush, BrushRole, Camera, Light, LightKind, Model};
use diorama_files::Kind;
use diorama_project::REPLAY_SUFFIX;
use diorama_scene::{Handle, ObjectId, Scene};

use crate::design::icons;

/// What is being dragged from the assets panel: paths in the project.
pub struct DraggedFiles(pub Vec<String>);

/// What is being dragged from the outliner.
pub struct DraggedObjects(pub Vec<ObjectId>);

/// Of what a reference names, which may be a built-in shape or one node of a model.
pub fn kind_of(source: &str) -> Kind {
    match source.starts_with("builtin:") {
        true if material_presets().contains_key(source) => Kind::Material,
        true if ParticleProfile::builtin(source).is_some() => Kind::Other,
        true => Kind::Model,
        false => Kind::of(file_of(source)),
    }
}

pub fn kind_icon(kind: Kind) -> &'static str {
    match kind {
        Kind::Folder => icons::FOLDER,
        Kind::Model => icons::CUBE,
        Kind::Prefab => icons::PACKAGE,
        Kind::Scene => icons::MAP_TRIFOLD,
        Kind::Image => icons::IMAGE,
        Kind::Material => icons::PALETTE,
        Kind::Script => icons::CODE,
        Kind::Sound => icons::SPEAKER_HIGH,
        Kind::Other => icons::FILE,
    }
}

pub fn file_icon(path: &str) -> &'static str {
    entry_icon(kind_of(path), path)
}

pub fn entry_icon(kind: Kind, path: &str) -> &'static str {
    match kind {
        Kind::Other if diorama_import::quake::is_map(path) => icons::WALL,
        Kind::Other if is_a_sheet(path) => icons::GRID_NINE,
        Kind::Other if path.ends_with(Keyframes::SUFFIX) => icons::FILM_SLATE,
        Kind::Other if path.ends_with(StateMachine::SUFFIX) => icons::FLOW_ARROW,
        Kind::Other if path.ends_with(ParticleProfile::SUFFIX) || path.starts_with("builtin:") => icons::FIRE,
        Kind::Other if diorama_pages::is_page(path) => icons::FILE_HTML,
        Kind::Other if path.ends_with(".css") => icons::FILE_CSS,
        Kind::Other if path.ends_with(".js") => icons::FILE_JS,
        Kind::Other if is_a_tiled_map(path) => icons::SQUARES_FOUR,
        Kind::Other if diorama_assets::formats::is_font(path) => icons::TEXT_AA,
        Kind::Other if path.ends_with(SHADER_SUFFIX) => icons::DROP_HALF,
        Kind::Other if path.ends_with(REPLAY_SUFFIX) => icons::FILM_STRIP,
        _ => kind_icon(kind),
    }
}

/// Whether it can be attached to an object.
pub fn is_a_script(path: &str) -> bool {
    let is_for_the_editor =
        path.ends_with(diorama_workspace::commands::edit_script::SUFFIX) || path.starts_with("mods/");
    !is_for_the_editor
        && !path.ends_with(diorama_project::EFFECT_SCRIPT_SUFFIX)
        && Kind::of(path) == Kind::Script
}

/// Whether it can be put on an object.
pub fn is_a_look(path: &str) -> bool {
    matches!(kind_of(path), Kind::Image | Kind::Material)
}

pub fn is_a_model(path: &str) -> bool {
    kind_of(path) == Kind::Model
}

/// Whether it generates geometry that is drawn.
pub fn shows_a_shape(scene: &Scene, object: Handle) -> bool {
    let is_drawn = |brush: &Brush| {
        matches!(brush.role, BrushRole::Solid | BrushRole::Decoration)
            && (brush.faces.is_empty() || brush.faces.values().any(|face| !face.hidden))
    };
    scene.get::<Brush>(object).map_or_else(|| diorama_shapes::has_shape(scene, object), is_drawn)
}

fn level_icon(scene: &Scene, object: Handle) -> Option<&'static str> {
    let role = scene.get::<Brush>(object).map(|brush| match brush.role {
        BrushRole::Cutter => icons::SUBTRACT_SQUARE,
        BrushRole::Barrier => icons::BARRICADE,
        BrushRole::Trigger => icons::LIGHTNING,
        BrushRole::Solid | BrushRole::Decoration => icons::WALL,
    });
    let kinds = scene.component_ids(object).map(|id| scene.registry().get(id).info);
    role.or_else(|| {
        kinds
            .into_iter()
            .find(|it| it.category == "Level" && it.name != "Entity")
            .map(|it| crate::design::icon_named(it.icon))
    })
}

pub fn can_be_placed(path: &str) -> bool {
    matches!(kind_of(path), Kind::Model | Kind::Prefab) || diorama_import::quake::is_map(path)
}

/// Whether dropping it in a 3D scene makes an object.
pub fn becomes_an_object(path: &str) -> bool {
    can_be_placed(path) || is_a_sheet(path) || is_a_tiled_map(path) || kind_of(path) == Kind::Sound
}

/// Whether it has a panel of its own among those for animation and particles.
pub fn is_about_motion(path: &str) -> bool {
    [Keyframes::SUFFIX, StateMachine::SUFFIX, ParticleProfile::SUFFIX].iter().any(|it| path.ends_with(it))
}

pub fn is_a_sheet(path: &str) -> bool {
    path.ends_with(diorama_tiles::SHEET_SUFFIX)
}

pub fn is_a_tiled_map(path: &str) -> bool {
    diorama_assets::tiled::Kind::of_name(path) == Some(diorama_assets::tiled::Kind::Map)
}

pub fn can_be_a_sprite(path: &str) -> bool {
    is_a_sheet(path) || kind_of(path) == Kind::Image
}

pub fn can_become_a_sheet(path: &str) -> bool {
    kind_of(path) == Kind::Image
        || diorama_assets::tiled::Kind::of_name(path) == Some(diorama_assets::tiled::Kind::Tileset)
}

fn flat_icon(scene: &Scene, object: Handle) -> Option<&'static str> {
    let sprite = scene.get::<diorama_components::Sprite>(object).map(|_| icons::IMAGE_SQUARE);
    let text = || scene.get::<diorama_components::Text>(object).map(|_| icons::TEXT_T);
    sprite
        .or_else(text)
        .or_else(|| widget_icon(scene, object))
        .or_else(|| scene.get::<diorama_components::Tilemap>(object).map(|_| icons::SQUARES_FOUR))
}

/// That of its most particular component, which the table lists last.
fn widget_icon(scene: &Scene, object: Handle) -> Option<&'static str> {
    let kinds = scene.component_ids(object).map(|id| scene.registry().get(id).info);
    kinds.filter(|it| it.category == "Interface").last().map(|it| crate::design::icon_named(it.icon))
}

pub fn is_drawn_flat(scene: &Scene, object: Handle) -> bool {
    flat_icon(scene, object).is_some()
}

pub fn object_icon(scene: &Scene, object: Handle) -> &'static str {
    match scene.get::<Light>(object).map(|light| light.kind) {
        _ if scene.link(object).is_some() => icons::PACKAGE,
        Some(LightKind::Directional) => icons::SUN,
        Some(LightKind::Point) => icons::LIGHTBULB,
        Some(LightKind::Spot) => icons::FLASHLIGHT,
        None if scene.get::<Camera>(object).is_some() => icons::VIDEO_CAMERA,
        None if scene.get::<Model>(object).is_some() => icons::CUBE,
        None if scene.get::<diorama_components::Environment>(object).is_some() => icons::CLOUD_SUN,
        None if scene.get::<diorama_components::Interior>(object).is_some() => icons::HOUSE,
        None if scene.get::<diorama_components::Emitter>(object).is_some() => icons::FIRE,
        None if let Some(icon) = level_icon(scene, object) => icon,
        None if let Some(icon) = flat_icon(scene, object) => icon,
        None if scene.get::<diorama_components::Zone>(object).is_some() => icons::SELECTION,
        None if scene.child_count(Some(object)) > 0 => icons::FOLDER_SIMPLE,
        None => icons::CIRCLE_DASHED,
    }
}
