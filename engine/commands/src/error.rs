use diorama_project::FileError;
use diorama_scene::SceneError;

/// Why a request changed nothing.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct CommandError {
    pub kind: ErrorKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    UnknownCommand,
    /// The parameters do not have the command's shape.
    BadParameters,
    /// The request was understood, and cannot be done.
    Refused,
}

pub fn refuse(reason: impl ToString) -> CommandError {
    CommandError { kind: ErrorKind::Refused, message: reason.to_string() }
}

impl From<String> for CommandError {
    fn from(reason: String) -> Self {
        refuse(reason)
    }
}

impl From<SceneError> for CommandError {
    fn from(error: SceneError) -> Self {
        refuse(error)
    }
}

impl From<FileError> for CommandError {
    fn from(error: FileError) -> Self {
        refuse(error)
    }
}
