//! The picture that a game's window shows in the task bar.

use std::io::Cursor;

use diorama_assets::{Source, paths};
use image::{ImageFormat, imageops::FilterType};

use crate::ExportError;

const LARGEST_SIDE: u32 = 256;

/// The project's image at `path`, as a PNG of a size that every desktop takes.
pub(crate) fn convert(project: &dyn Source, path: &str) -> Result<Vec<u8>, ExportError> {
    let fault = |cause: String| ExportError::Icon { path: path.to_owned(), cause };
    let inside = paths::normalize(path).ok_or_else(|| fault("it is outside the project".into()))?;
    let bytes = project.read(&inside).map_err(|error| fault(error.to_string()))?;
    let mut image = image::load_from_memory(&bytes).map_err(|error| fault(error.to_string()))?;
    if image.width().max(image.height()) > LARGEST_SIDE {
        image = image.resize(LARGEST_SIDE, LARGEST_SIDE, FilterType::Lanczos3);
    }
    let mut png = Cursor::new(Vec::new());
    image.into_rgba8().write_to(&mut png, ImageFormat::Png).map_err(|error| fault(error.to_string()))?;
    Ok(png.into_inner())
}
