//! The built-in components as plain data, and their one table.
//!
//! Files leave defaults out, so changing a default here is a change of format and needs a migration.

mod camera;
mod character_controller;
mod collider;
mod environment;
mod follow_camera;
mod interior;
mod joint;
mod light;
mod material;
mod model;
mod physics_settings;
mod player;
mod rigid_body;
mod scripts;
mod shadows;
mod sound;

use std::sync::{Arc, LazyLock};

pub use camera::Camera;
pub use character_controller::CharacterController;
pub use collider::{Collider, ColliderShape};
use diorama_scene::{ComponentInfo, Registry, Space};
pub use environment::{Environment, SkyKind, ToneMapping};
pub use follow_camera::FollowCamera;
pub use interior::Interior;
pub use joint::{Joint, JointKind};
pub use light::{Light, LightKind};
pub use material::Material;
pub use model::Model;
pub use physics_settings::PhysicsSettings;
pub use player::{Player, PlayerView};
pub use rigid_body::{Axes, BodyKind, RigidBody};
pub use scripts::{AttachedScript, Scripts};
pub use shadows::Shadows;
pub use sound::{AudioListener, AudioSource, Music};

/// Every built-in component.
pub fn registry() -> Arc<Registry> {
    static REGISTRY: LazyLock<Arc<Registry>> = LazyLock::new(|| {
        let line =
            |name, category, space, icon, requires| ComponentInfo { name, category, space, icon, requires };
        Arc::new(
            Registry::default()
                .with::<Model>(line("Model", "Rendering", Space::Three, "cube", &[]))
                .with::<Material>(line("Material", "Rendering", Space::Three, "palette", &["Model"]))
                .with::<Shadows>(line("Shadows", "Rendering", Space::Three, "circle-half", &["Model"]))
                .with::<Light>(line("Light", "Rendering", Space::Three, "lightbulb", &[]))
                .with::<Environment>(line("Environment", "Rendering", Space::Three, "cloud-sun", &[]))
                .with::<Interior>(line("Interior", "Rendering", Space::Three, "house", &[]))
                .with::<Camera>(line("Camera", "Rendering", Space::Three, "video-camera", &[]))
                .with::<Collider>(line("Collider", "Physics", Space::Three, "bounding-box", &[]))
                .with::<RigidBody>(line("RigidBody", "Physics", Space::Three, "basketball", &["Collider"]))
                .with::<Joint>(line("Joint", "Physics", Space::Three, "link", &["RigidBody"]))
                .with::<CharacterController>(line(
                    "CharacterController",
                    "Physics",
                    Space::Three,
                    "person",
                    &[],
                ))
                .with::<PhysicsSettings>(line("PhysicsSettings", "Physics", Space::Three, "planet", &[]))
                .with::<Player>(line(
                    "Player",
                    "Game",
                    Space::Three,
                    "game-controller",
                    &["CharacterController"],
                ))
                .with::<FollowCamera>(line("FollowCamera", "Game", Space::Three, "drone", &["Camera"]))
                .with::<Scripts>(line("Scripts", "Game", Space::Both, "code", &[]))
                .with::<AudioSource>(line("AudioSource", "Sound", Space::Both, "speaker-high", &[]))
                .with::<AudioListener>(line("AudioListener", "Sound", Space::Both, "ear", &[]))
                .with::<Music>(line("Music", "Sound", Space::Both, "music-notes", &[])),
        )
    });
    REGISTRY.clone()
}
