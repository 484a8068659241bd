//! The parameters that a shader or an effect in Luau declares, for forms and checks. It needs no GPU.

use std::sync::Arc;

use diorama_assets::Assets;
use diorama_scene::{Field, json};
use diorama_script::{Declared, PixelEffect};
use serde_json::Value;

use crate::{CheckedShader, ShaderRole};

pub enum Declaration {
    Shader(Arc<CheckedShader>),
    Script {
        declared: Box<Declared>,
        /// Why it failed on the latest picture.
        failure: Option<String>,
    },
}

pub(super) fn is_script(source: &str) -> bool {
    source.ends_with(diorama_project::SCRIPT_SUFFIX)
}

impl Declaration {
    /// The error has the file and the line.
    pub fn of(assets: &Assets, role: ShaderRole, source: &str) -> Result<Declaration, String> {
        if role == ShaderRole::Effect && is_script(source) {
            let effect = assets.get::<PixelEffect>(source);
            return effect
                .value
                .as_ref()
                .map(|it| Self::Script { declared: it.declared.clone().into(), failure: it.failure() })
                .map_err(String::clone);
        }
        role.check(assets, source).map(Self::Shader)
    }

    /// What went wrong when it last ran, with the file and the line.
    pub fn failure(&self) -> Option<&str> {
        if let Self::Script { failure, .. } = self { failure.as_deref() } else { None }
    }

    /// The parameters as the fields of a struct.
    pub fn shape(&self) -> Field {
        match self {
            Self::Shader(shader) => shader.file.shape(),
            Self::Script { declared, .. } => declared.shape.clone(),
        }
    }

    /// Every parameter's value: the one in `given` if that fits, else its default.
    pub fn values(&self, given: &json::Object) -> Value {
        match self {
            Self::Shader(shader) => shader.file.values(given),
            Self::Script { declared, .. } => declared.nearest_values(given),
        }
    }
}
