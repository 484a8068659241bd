//! Everything that tells one pipeline from another.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smallvec::SmallVec;
use wgpu::{BindGroupLayout, ColorTargetState, CompareFunction, PrimitiveState, VertexBufferLayout};

use super::{CheckedShader, Switch};

/// The code of one stage.
#[derive(Clone)]
pub(crate) enum Program {
    /// A file of `shaders/`, which `library.rs` lists.
    Builtin(&'static str),
    Custom(Arc<CheckedShader>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Recipe {
    pub vertex: &'static str,
    pub fragment: Option<Program>,
    pub switches: SmallVec<[Switch; 8]>,
    pub groups: SmallVec<[BindGroupLayout; 3]>,
    pub buffers: &'static [VertexBufferLayout<'static>],
    pub primitive: PrimitiveState,
    /// The test, and whether it writes. Depth is reversed, so greater is nearer.
    pub depth: Option<(CompareFunction, bool)>,
    pub color: Option<ColorTargetState>,
    pub samples: u32,
}

impl Recipe {
    /// One triangle over the whole picture, with no depth and no multisampling.
    pub fn fullscreen(
        fragment: impl Into<Program>,
        groups: &[&BindGroupLayout],
        color: impl Into<ColorTargetState>,
    ) -> Self {
        Self {
            vertex: "fullscreen",
            fragment: Some(fragment.into()),
            switches: SmallVec::new(),
            groups: groups.iter().copied().cloned().collect(),
            buffers: &[],
            primitive: PrimitiveState::default(),
            depth: None,
            color: Some(color.into()),
            samples: 1,
        }
    }

    pub fn with(mut self, switches: &[Switch]) -> Self {
        self.switches.extend(switches.iter().copied().filter(|(_, is_on)| *is_on));
        self
    }
}

impl Program {
    pub(super) fn identity(&self) -> Result<&'static str, u64> {
        match self {
            Self::Builtin(name) => Ok(name),
            Self::Custom(shader) => Err(shader.id),
        }
    }
}

impl From<&'static str> for Program {
    fn from(name: &'static str) -> Self {
        Self::Builtin(name)
    }
}

impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Program {}

impl Hash for Program {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}
