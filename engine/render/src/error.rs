#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error(
        "Cannot render {width}×{height} pixels: each side must be from 1 to {max_side}, \
         and the whole at most {max_pixels} pixels."
    )]
    Size { width: u32, height: u32, max_side: u32, max_pixels: u64 },
    #[error("The graphics device failed: {0}. Try a smaller image, or update the graphics driver.")]
    Device(String),
    #[error("Cannot encode the image: {0}")]
    Encode(#[from] image::ImageError),
}

impl RenderError {
    pub(crate) fn device(cause: impl ToString) -> Self {
        Self::Device(cause.to_string())
    }
}
