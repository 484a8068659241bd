use diorama_project::FileError;
use diorama_render::{GpuError, NO_ADAPTER_ADVICE, RenderError};

/// Why the game cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error(transparent)]
    Render(#[from] RenderError),
    #[error(
        "There is no display to open a window on ({0}). Start the game from a desktop session, or play it without a window: --headless --steps N"
    )]
    NoDisplay(String),
    #[error(
        "A library that windows need could not be loaded ({0}). On Debian and Ubuntu: sudo apt install libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1"
    )]
    MissingLibrary(String),
    #[error("The window cannot be drawn in: {0}. {NO_ADAPTER_ADVICE}")]
    Drawing(String),
}
