//! Boxes, rays, triangle meshes and the primitive shapes. Knows neither the GPU nor files.

mod aabb;
mod mesh;
pub mod primitives;
mod ray;

pub use aabb::Aabb;
pub use mesh::Mesh;
pub use ray::{Ray, RayHit};
