//! Models and images: glTF, the built-in shapes, and one shared copy of each. Knows no GPU.
//!
//! Every other model format becomes a GLB first, through a [`Converter`] that only the editor has.

mod builtin;
mod cache;
mod convert;
pub mod data;
mod detail;
mod error;
pub mod formats;
pub mod gltf;
mod images;
pub mod limits;
pub mod links;
mod loading;
mod material;
mod model;
mod node;
pub mod paths;
mod progress;
pub mod rig;
pub mod settings;
pub mod shader;
pub mod sky;
mod source;
mod surface;
pub mod tiled;
pub mod versioned;
mod wavefront;

pub use builtin::BUILTIN_MODELS;
pub use cache::{Asset, Assets, Cached, Notice, Reader};
pub use convert::{CONVERTED_SUFFIX, Converter};
pub use detail::Detail;
pub use error::AssetError;
pub use images::{decode_image, is_image};
pub use material::{
    AlphaMode, Filter, Sampler, SurfaceMaterial, SurfaceShader, Texture, Wrap, linear_from_srgb,
    srgb_from_linear,
};
pub use model::{ModelAsset, Part, Region};
pub use node::{Node, NodeCamera, NodeLight, NodeLightKind};
pub use progress::Progress;
pub use source::{Folder, Source, read_file};
pub use surface::{MATERIAL_SUFFIX, MaterialFile, Transparency, material_presets};
pub use wavefront::decode_name;
