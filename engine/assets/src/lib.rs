//! Models and images: glTF, the built-in shapes, and one shared copy of each. Knows no GPU.

mod builtin;
mod cache;
mod error;
pub mod gltf;
mod images;
pub mod limits;
mod material;
mod model;
pub mod paths;
mod source;

pub use builtin::BUILTIN_MODELS;
pub use cache::{Assets, Notice};
pub use error::AssetError;
pub use images::decode_image;
pub use material::{AlphaMode, Filter, Sampler, SurfaceMaterial, Texture, Wrap};
pub use model::{ModelAsset, Part, Region};
pub use source::{Folder, Source, read_file};
