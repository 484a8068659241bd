use crate::{MAX_OBJECTS, ObjectId, ObjectPath, json::TextError};

/// Why a scene refused a change. The scene is then as it was.
#[derive(Debug, thiserror::Error)]
pub enum SceneError {
    #[error("there is no object with the id {0}")]
    NoSuchObject(ObjectId),
    #[error("two objects have the id {0}")]
    DuplicateId(ObjectId),
    #[error("the parent of object {object} is {parent}, and no object has that id")]
    MissingParent { object: ObjectId, parent: ObjectPath },
    #[error("circular parents: object {0} would be inside itself")]
    Cycle(ObjectId),
    #[error("the position or scale of object {0} is out of range: keep both within ±1e15 in the world")]
    OutOfRange(ObjectId),
    #[error("object {0} is part of a prefab instance, so it changes through that instance's overrides")]
    InsidePrefab(ObjectId),
    #[error("{0} belongs to a prefab: open the prefab, or unpack the instance")]
    BulkInPrefab(String),
    #[error("a scene holds at most {MAX_OBJECTS} objects")]
    TooManyObjects,
    #[error("a scene cannot have the setting \"{key}\": {reason}")]
    BadSetting { key: String, reason: String },
    #[error("the bulk data of object {0} cannot take this: {1}")]
    BadPatch(ObjectId, String),
    #[error(transparent)]
    Text(#[from] TextError),
}

impl SceneError {
    /// The object at fault, where there is one.
    pub fn object(&self) -> Option<ObjectId> {
        match *self {
            Self::NoSuchObject(object)
            | Self::DuplicateId(object)
            | Self::MissingParent { object, .. }
            | Self::Cycle(object)
            | Self::OutOfRange(object)
            | Self::BadPatch(object, _)
            | Self::InsidePrefab(object) => Some(object),
            Self::TooManyObjects | Self::BulkInPrefab(_) | Self::BadSetting { .. } | Self::Text(_) => None,
        }
    }
}
