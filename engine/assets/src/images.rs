use std::io::Cursor;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use image::{ImageFormat, ImageReader, RgbaImage};
use rustc_hash::FxHashMap;

use crate::{AssetError, Source, limits};

/// Deflate packs at most 1,032 bytes into one, and a byte holds at most eight pixels. JPEG packs less.
const MOST_PIXELS_PER_BYTE: u64 = 1032 * 8;

/// Decodes PNG or JPEG, known by its content.
pub fn decode_image(bytes: &[u8]) -> Result<RgbaImage, AssetError> {
    let format = match image::guess_format(bytes) {
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => format,
        _ => return Err(AssetError::Unsupported("it is not a PNG or JPEG image".into())),
    };
    let (width, height) = ImageReader::with_format(Cursor::new(bytes), format)
        .into_dimensions()
        .map_err(AssetError::damaged)?;
    AssetError::check_limit(width.max(height) as usize, limits::IMAGE_SIDE as usize, "pixels a side")?;
    let pixels = u64::from(width) * u64::from(height);
    AssetError::check_limit(pixels as usize, limits::IMAGE_PIXELS as usize, "pixels")?;
    if pixels == 0 || pixels > bytes.len() as u64 * MOST_PIXELS_PER_BYTE {
        return Err(AssetError::Damaged(format!(
            "{} bytes cannot hold {width}×{height} pixels",
            bytes.len()
        )));
    }
    Ok(image::load_from_memory_with_format(bytes, format).map_err(AssetError::damaged)?.into_rgba8())
}

type LoadedImage = Result<Arc<RgbaImage>, AssetError>;

#[derive(PartialEq, Eq, Hash)]
enum Key {
    File(String),
    /// Kits often embed the same image in every model.
    Content(u128),
}

/// One decoded copy of each image.
#[derive(Default)]
pub(crate) struct ImageCache(Mutex<FxHashMap<Key, Arc<OnceLock<LoadedImage>>>>);

impl ImageCache {
    pub fn file(&self, source: &dyn Source, path: &str) -> LoadedImage {
        self.load_once(Key::File(path.into()), || decode_image(&source.read(path)?))
    }

    pub fn embedded(&self, bytes: &[u8]) -> LoadedImage {
        self.load_once(Key::Content(xxhash_rust::xxh3::xxh3_128(bytes)), || decode_image(bytes))
    }

    /// Drops the image read from `path`, and those that no model uses any more.
    pub fn forget(&self, path: &str) {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        slots.remove(&Key::File(path.into()));
        slots.retain(|_, slot| !matches!(slot.get(), Some(Ok(image)) if Arc::strong_count(image) == 1));
    }

    fn load_once(&self, key: Key, load: impl FnOnce() -> Result<RgbaImage, AssetError>) -> LoadedImage {
        // The map is unlocked before decoding, so only those who want this image wait for it.
        let slot = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        slot.get_or_init(|| load().map(Arc::new)).clone()
    }
}
