//! Assets that are small JSON files of one struct. One table gives each its form, its checks and its references.

mod keyframes;
mod particles;
mod states;

use std::sync::LazyLock;

use diorama_scene::{Field, Reference, json};
pub use keyframes::{Cue, Easing, Key, Keyframes, Repeat, TrackName};
pub use particles::{
    Burst, ColorStop, EmitterShape, ParticleBlending, ParticleLook, ParticleProfile, ParticleSpace, SizeStop,
    particle_presets,
};
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
pub use states::{
    BlendPoint, Comparison, Condition, Parameter, ParameterKind, State, StateLayer, StateMachine, Transition,
};

use crate::{Asset, AssetError, MaterialFile, Reader, versioned};

pub trait DataFile:
    Clone + Default + Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static
{
    const SUFFIX: &'static str;
    const FORMAT: &'static str;
    /// What messages call it.
    const NOUN: &'static str;

    /// The flattened map in which it keeps what a later version wrote.
    fn unknown(&mut self) -> &mut json::Object;

    fn builtin(_name: &str) -> Option<Self> {
        None
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self, AssetError> {
        versioned::parse(bytes, Self::FORMAT, Self::unknown)
    }

    /// Without defaults.
    fn text(&self) -> String {
        versioned::to_text(self, Self::FORMAT)
    }
}

/// What [`Assets::get`](crate::Assets::get) loads a [`DataFile`] as. Its values are within their ranges.
pub struct Data<T>(pub T);

impl<T: DataFile> Asset for Data<T> {
    fn load(path: &str, reader: &mut Reader) -> Result<Self, String> {
        if let Some(builtin) = T::builtin(path) {
            return Ok(Self(builtin));
        }
        let checked = |file: T| {
            let (shape, mut value) = (Field::of::<T>(""), json::to_value(&file));
            shape.take_unknown(&mut value);
            shape
                .check("", &value)
                .map(|()| Self(file))
                .map_err(|cause| AssetError::Settings(cause.trim_start_matches('.').into()))
        };
        let file = reader.read(path).and_then(|bytes| T::from_bytes(&bytes)).and_then(checked);
        file.map_err(|cause| format!("Cannot load the {} {path}: {cause}. {}", T::NOUN, cause.advice()))
    }
}

/// One kind of [`DataFile`], for code that handles them all alike.
pub struct DataKind {
    pub suffix: &'static str,
    pub shape: Field,
    pub defaults: Value,
    /// Every field, defaults too.
    pub parse: fn(&[u8]) -> Result<Value, AssetError>,
    pub to_text: fn(Value) -> Result<String, AssetError>,
}

impl DataKind {
    /// By how its name ends.
    pub fn of_path(path: &str) -> Option<&'static Self> {
        static KINDS: LazyLock<[DataKind; 4]> = LazyLock::new(|| {
            [
                DataKind::of::<MaterialFile>(),
                DataKind::of::<Keyframes>(),
                DataKind::of::<StateMachine>(),
                DataKind::of::<ParticleProfile>(),
            ]
        });
        KINDS.iter().find(|kind| path.ends_with(kind.suffix))
    }

    /// The assets that a file of this kind names.
    pub fn references(&self, bytes: &[u8]) -> Vec<String> {
        let (mut value, mut found) = ((self.parse)(bytes).unwrap_or_default(), Vec::new());
        self.shape.visit_references(&mut value, Reference::Asset, &mut |path| found.push(path.clone()));
        found
    }

    fn of<T: DataFile>() -> Self {
        Self {
            suffix: T::SUFFIX,
            shape: Field::of::<T>(T::NOUN),
            defaults: json::to_value(&T::default()),
            parse: |bytes| T::from_bytes(bytes).map(|file| json::to_value(&file)),
            to_text: |value| {
                let file = serde_json::from_value::<T>(value)
                    .map_err(|error| AssetError::Settings(error.to_string()))?;
                Ok(file.text())
            },
        }
    }
}
