use diorama_display::DisplayError;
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
    #[error(transparent)]
    Display(DisplayError),
    #[error("The window cannot be drawn in: {0}. {NO_ADAPTER_ADVICE}")]
    Drawing(String),
}

impl From<DisplayError> for Error {
    fn from(error: DisplayError) -> Self {
        match error {
            // A game has a way round this that the general message does not know.
            DisplayError::NoDisplay(cause) => Self::NoDisplay(cause),
            other => Self::Display(other),
        }
    }
}
