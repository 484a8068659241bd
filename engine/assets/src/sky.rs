//! The images of a sky: one panorama, or the six faces of a cube.

use half::f16;
use image::DynamicImage;

use crate::{Asset, Reader, images, paths};

/// In the order of a cube's layers.
pub const FACE_NAMES: [&str; 6] = ["right", "left", "up", "down", "front", "back"];
/// How files are named, in the same order. Longer words come first, as the shorter are found inside them.
const FACE_WORDS: [[&str; 6]; 6] = [
    ["positive_x", "negative_x", "positive_y", "negative_y", "positive_z", "negative_z"],
    ["right", "left", "top", "bottom", "front", "back"],
    FACE_NAMES,
    ["posx", "negx", "posy", "negy", "posz", "negz"],
    ["xpos", "xneg", "ypos", "yneg", "zpos", "zneg"],
    ["px", "nx", "py", "ny", "pz", "nz"],
];

pub struct Sky {
    /// One equirectangular image, or six square ones of the same size.
    pub images: Vec<SkyImage>,
}

pub struct SkyImage {
    pub width: u32,
    pub height: u32,
    /// Whether a pixel is four half floats of linear light, rather than four bytes of sRGB.
    pub is_light: bool,
    pub bytes: Vec<u8>,
}

impl Sky {
    /// The key for [`Assets::get`](crate::Assets::get) of the faces in the order of [`FACE_NAMES`]. A panorama's is its path.
    pub fn key_of_faces(faces: [Option<&str>; 6]) -> String {
        faces.map(Option::unwrap_or_default).join("\n")
    }
}

impl Asset for Sky {
    fn load(key: &str, reader: &mut Reader) -> Result<Self, String> {
        let paths: Vec<&str> = key.split('\n').collect();
        let unset = FACE_NAMES.iter().zip(&paths).filter(|(_, path)| path.is_empty()).map(|(name, _)| *name);
        let unset: Vec<_> = unset.collect();
        if !unset.is_empty() {
            return Err(format!("The sky has no image for these faces: {}.", unset.join(", ")));
        }
        let load = |path: &&str| {
            let image = reader.read(path).and_then(|bytes| images::decode_as_stored(&bytes));
            image
                .map(SkyImage::new)
                .map_err(|cause| format!("Cannot load the sky {path}: {cause}. {}", cause.advice()))
        };
        let images = paths.iter().map(load).collect::<Result<Vec<_>, _>>()?;
        let first = &images[0];
        for (path, image) in paths.iter().zip(&images).filter(|_| images.len() > 1) {
            let (width, height, side) = (image.width, image.height, first.width);
            if width != height {
                return Err(format!("The sky's face {path} is {width}×{height} pixels, and must be square."));
            }
            if width != side {
                return Err(format!(
                    "The sky's face {path} is {width} pixels wide, but {} is {side}.",
                    paths[0]
                ));
            }
            if image.is_light != first.is_light {
                return Err(format!("Of the sky's faces {path} and {}, only one is HDR.", paths[0]));
            }
        }
        Ok(Self { images })
    }
}

impl SkyImage {
    fn new(image: DynamicImage) -> Self {
        let (width, height) = (image.width(), image.height());
        let is_light = matches!(image, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_));
        let bytes = if is_light {
            // Anything infinite would spread through every reflection.
            let finite = |light: f32| if light > 0.0 { light.min(f16::MAX.to_f32()) } else { 0.0 };
            image
                .into_rgba32f()
                .iter()
                .flat_map(|&light| f16::from_f32(finite(light)).to_le_bytes())
                .collect()
        } else {
            image.into_rgba8().into_raw()
        };
        Self { width, height, is_light, bytes }
    }
}

/// The paths that the six faces would have, going by the name of one, in the order of [`FACE_NAMES`].
/// Of the readings of the name, it takes the one for which `exists` finds the most.
pub fn faces_like(path: &str, exists: impl Fn(&str) -> bool) -> Option<[String; 6]> {
    let name_start = path.len() - paths::name_of(path).len();
    let lower = path.to_ascii_lowercase();
    let stem = &lower[name_start..lower.rfind('.').filter(|&dot| dot > name_start).unwrap_or(path.len())];
    let reading = |words: &[&str; 6], word: &str| {
        let start = name_start + stem.rfind(word)?;
        let (before, own, after) =
            (&path[..start], &path[start..start + word.len()], &path[start + word.len()..]);
        Some(words.map(|other| format!("{before}{}{after}", in_case_of(own, other))))
    };
    let readings = FACE_WORDS.iter().flat_map(|words| words.iter().filter_map(|word| reading(words, word)));
    readings.rev().max_by_key(|faces| faces.iter().filter(|face| exists(face)).count())
}

/// `word` with the capitals of `model`: all, the first, the last as in `posX`, or none.
fn in_case_of(model: &str, word: &str) -> String {
    let is_capital = |letter: char| letter.is_ascii_uppercase();
    let is_all = !model.contains(|letter: char| letter.is_ascii_lowercase());
    let cased = word.char_indices().map(|(index, letter)| {
        let is_first = index == 0 && model.starts_with(is_capital);
        let is_last = index == word.len() - 1 && model.ends_with(is_capital);
        if is_all || is_first || is_last { letter.to_ascii_uppercase() } else { letter }
    });
    cased.collect()
}
