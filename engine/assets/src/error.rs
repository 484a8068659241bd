use std::io;

/// Why a file could not be loaded, worded to follow its name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AssetError {
    #[error("the file is missing")]
    Missing,
    #[error("it is outside the project")]
    Outside,
    #[error("it cannot be read: {0}")]
    Unreadable(String),
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error("{0}")]
    Unsupported(String),
    #[error("it is over the limit of {limit} {what}")]
    TooLarge { limit: u64, what: &'static str },
    #[error("there is no such built-in model")]
    UnknownBuiltin,
    #[error("it has no node called {0}")]
    UnknownNode(String),
    #[error("{0}")]
    Settings(String),
    #[error("it could not be converted: {0}")]
    Conversion(String),
    #[error("loading it was cancelled")]
    Cancelled,
    #[error("it needs {path}, but {cause}")]
    Needs { path: String, cause: Box<AssetError> },
}

impl AssetError {
    pub(crate) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }

    /// Refuses an `amount` over one of the [`limits`](crate::limits).
    pub fn check_limit(amount: usize, limit: usize, what: &'static str) -> Result<(), Self> {
        if amount > limit { Err(Self::TooLarge { limit: limit as u64, what }) } else { Ok(()) }
    }

    /// What to try, as a sentence.
    pub fn advice(&self) -> &'static str {
        match self {
            Self::Missing => "Check the path, or put the file there.",
            Self::Outside => "Import the file, and refer to it by a relative path.",
            Self::Unreadable(_) => "Check the file and its permissions.",
            Self::Damaged(_) => "Download or export it again.",
            Self::Unsupported(_) => "Export it as glTF 2.0 or GLB, with PNG or JPEG images.",
            Self::TooLarge { .. } => "Simplify it, or split it up.",
            Self::UnknownBuiltin => "Use builtin:cube, sphere, plane, cylinder, cone or capsule.",
            Self::UnknownNode(_) => "Give the node its old name again, or place the model anew.",
            Self::Settings(_) => "Mend it in a text editor, or delete it.",
            Self::Conversion(_) => "Export it again, as GLB if you can.",
            Self::Cancelled => "Try again.",
            Self::Needs { cause, .. } => cause.advice(),
        }
    }
}

impl From<io::Error> for AssetError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing,
            _ => Self::Unreadable(error.to_string()),
        }
    }
}
