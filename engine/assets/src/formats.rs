//! What a file is, by its name.

/// The first two are read directly; the others are converted.
pub const MODEL_EXTENSIONS: [&str; 8] = ["glb", "gltf", "fbx", "obj", "dae", "stl", "ply", "3ds"];
pub const IMAGE_EXTENSIONS: [&str; 8] = ["png", "jpg", "jpeg", "tga", "bmp", "webp", "hdr", "exr"];
pub const SOUND_EXTENSIONS: [&str; 4] = ["wav", "ogg", "mp3", "flac"];
pub const SHEET_SUFFIX: &str = ".sheet.json";

/// In lower case; empty if there is none.
pub fn extension(path: &str) -> String {
    crate::paths::name_of(path).rsplit_once('.').map_or(String::new(), |(_, last)| last.to_ascii_lowercase())
}

pub fn is_model(path: &str) -> bool {
    MODEL_EXTENSIONS.contains(&&*extension(path))
}

pub fn is_sound(path: &str) -> bool {
    SOUND_EXTENSIONS.contains(&&*extension(path))
}

pub fn is_font(path: &str) -> bool {
    ["ttf", "otf"].contains(&&*extension(path))
}

pub fn is_image(path: &str) -> bool {
    IMAGE_EXTENSIONS.contains(&&*extension(path))
}

/// Whether it is a model in a format other than glTF.
pub fn is_foreign(path: &str) -> bool {
    MODEL_EXTENSIONS[2..].contains(&&*extension(path))
}

/// Whether it is a model, a material library or a file of Tiled's, which may name other files.
pub fn has_links(path: &str) -> bool {
    is_model(path) || extension(path) == "mtl" || crate::tiled::Kind::of_name(path).is_some()
}
