use std::io::Cursor;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use image::{DynamicImage, ImageFormat, ImageReader, Rgba, RgbaImage};
use rustc_hash::FxHashMap;

use crate::material::srgb_from_linear;
use crate::{AssetError, Source, formats, limits};

/// Decodes an image, known by its content. HDR and EXR are clipped to what a screen shows.
pub fn decode_image(bytes: &[u8]) -> Result<RgbaImage, AssetError> {
    decode(bytes, true)
}

/// Whether the bytes start as an image of a supported format does.
pub fn is_image(bytes: &[u8]) -> bool {
    format_of(bytes).is_some()
}

fn format_of(bytes: &[u8]) -> Option<ImageFormat> {
    use ImageFormat::{Bmp, Hdr, Jpeg, OpenExr, Png, Tga, WebP};
    match (image::guess_format(bytes), bytes) {
        (Ok(format @ (Png | Jpeg | Bmp | WebP | Hdr | OpenExr)), _) => Some(format),
        // TGA has no signature, but few values are valid for its kinds and its depth.
        (_, [_, 0 | 1, 1..=3 | 9..=11, ..]) if matches!(bytes.get(16), Some(8 | 15 | 16 | 24 | 32)) => {
            Some(Tga)
        }
        _ => None,
    }
}

/// The most pixels that so many bytes can describe, by the best that the format's compression does.
fn capacity(format: ImageFormat, bytes: usize) -> u64 {
    // Deflate packs at most 1,032 bytes into one, and a byte holds at most eight pixels.
    let deflated = bytes as u64 * 1032 * 8;
    match format {
        ImageFormat::Tga | ImageFormat::Bmp | ImageFormat::Hdr => bytes as u64 * 256,
        // A WebP of one colour takes a few bytes at any size.
        ImageFormat::WebP => deflated.max(4096 * 4096),
        ImageFormat::OpenExr => deflated / 8,
        _ => deflated,
    }
}

/// With the channels and the precision of the file.
pub(crate) fn decode_as_stored(bytes: &[u8]) -> Result<DynamicImage, AssetError> {
    let format = format_of(bytes).ok_or_else(|| {
        AssetError::Unsupported("it is not a PNG, JPEG, TGA, BMP, WebP, HDR or EXR image".into())
    })?;
    let reader = || {
        let (mut reader, mut allowance) =
            (ImageReader::with_format(Cursor::new(bytes), format), image::Limits::default());
        allowance.max_alloc = Some(limits::IMAGE_PIXELS * 16);
        reader.limits(allowance);
        reader
    };
    let (width, height) = unwinding(|| reader().into_dimensions())?;
    AssetError::check_limit(width.max(height) as usize, limits::IMAGE_SIDE as usize, "pixels a side")?;
    let pixels = u64::from(width) * u64::from(height);
    AssetError::check_limit(pixels as usize, limits::IMAGE_PIXELS as usize, "pixels")?;
    if pixels == 0 || pixels > capacity(format, bytes.len()) {
        return Err(AssetError::Damaged(format!(
            "{} bytes cannot hold {width}×{height} pixels",
            bytes.len()
        )));
    }
    unwinding(|| reader().decode())
}

/// `is_color` says whether floating-point values are light, to be stored as sRGB, or else data.
fn decode(bytes: &[u8], is_color: bool) -> Result<RgbaImage, AssetError> {
    Ok(match decode_as_stored(bytes)? {
        light @ (DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_)) if is_color => {
            let light = light.into_rgba32f();
            RgbaImage::from_fn(light.width(), light.height(), |x, y| {
                let [red, green, blue, alpha] = light[(x, y)].0;
                let stored = [srgb_from_linear(red), srgb_from_linear(green), srgb_from_linear(blue), alpha];
                Rgba(stored.map(|value| (value * 255.0).round() as u8))
            })
        }
        other => other.into_rgba8(),
    })
}

/// A decoder that panics on a damaged file has only refused it.
fn unwinding<T>(decode: impl FnOnce() -> image::ImageResult<T>) -> Result<T, AssetError> {
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(decode));
    outcome.map_err(|_| AssetError::damaged("its decoder gave up"))?.map_err(AssetError::damaged)
}

type LoadedImage = Result<Arc<RgbaImage>, AssetError>;
type Slots = FxHashMap<(Key, bool), Arc<OnceLock<LoadedImage>>>;

#[derive(PartialEq, Eq, Hash)]
enum Key {
    File(String),
    /// Kits often embed the same image in every model.
    Content(u128),
}

/// One decoded copy of each image; two of a floating-point one that is used both as colour and as data.
#[derive(Default)]
pub(crate) struct ImageCache(Mutex<Slots>);

impl ImageCache {
    pub fn file(&self, source: &dyn Source, path: &str, is_color: bool) -> LoadedImage {
        let is_color = is_color || !matches!(&*formats::extension(path), "hdr" | "exr");
        self.load_once((Key::File(path.into()), is_color), || decode(&source.read(path)?, is_color))
    }

    pub fn embedded(&self, bytes: &[u8], is_color: bool) -> LoadedImage {
        let is_color = is_color || !matches!(format_of(bytes), Some(ImageFormat::Hdr | ImageFormat::OpenExr));
        let key = Key::Content(xxhash_rust::xxh3::xxh3_128(bytes));
        self.load_once((key, is_color), || decode(bytes, is_color))
    }

    /// Drops the images read from the stale paths, and those that no model uses any more.
    pub fn forget(&self, is_stale: impl Fn(&str) -> bool) {
        self.slots().retain(|(key, _), slot| {
            let is_unused = matches!(slot.get(), Some(Ok(image)) if Arc::strong_count(image) == 1);
            !is_unused && !matches!(key, Key::File(path) if is_stale(path))
        });
    }

    fn load_once(
        &self,
        key: (Key, bool),
        load: impl FnOnce() -> Result<RgbaImage, AssetError>,
    ) -> LoadedImage {
        // The map is unlocked before decoding, so only those who want this image wait for it.
        let slot = self.slots().entry(key).or_default().clone();
        slot.get_or_init(|| load().map(Arc::new)).clone()
    }

    fn slots(&self) -> MutexGuard<'_, Slots> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
