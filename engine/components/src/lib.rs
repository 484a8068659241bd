//! The built-in components as plain data, and their one table.
//!
//! Files leave defaults out, so changing a default here is a change of format and needs a migration.

mod camera;
mod collider;
mod light;
mod material;
mod model;
mod rigid_body;

use std::sync::{Arc, LazyLock};

pub use camera::Camera;
pub use collider::{Collider, ColliderShape};
use diorama_scene::{ComponentInfo, Registry, Space};
pub use light::{Light, LightKind};
pub use material::Material;
pub use model::Model;
pub use rigid_body::{BodyKind, RigidBody};

/// Every built-in component.
pub fn registry() -> Arc<Registry> {
    static REGISTRY: LazyLock<Arc<Registry>> = LazyLock::new(|| {
        let line =
            |name, category, space, icon, requires| ComponentInfo { name, category, space, icon, requires };
        Arc::new(
            Registry::default()
                .with::<Model>(line("Model", "Rendering", Space::Three, "cube", &[]))
                .with::<Material>(line("Material", "Rendering", Space::Three, "palette", &["Model"]))
                .with::<Light>(line("Light", "Rendering", Space::Three, "lightbulb", &[]))
                .with::<Camera>(line("Camera", "Rendering", Space::Three, "video-camera", &[]))
                .with::<Collider>(line("Collider", "Physics", Space::Three, "bounding-box", &[]))
                .with::<RigidBody>(line("RigidBody", "Physics", Space::Three, "basketball", &["Collider"])),
        )
    });
    REGISTRY.clone()
}
