//! The built-in components as plain data, and their one table.
//!
//! Files leave defaults out, so changing a default here is a change of format and needs a migration.

mod animation;
mod brush;
mod camera;
mod character_controller;
mod collider;
mod effects;
mod emitter;
mod entity;
mod environment;
mod flat_view;
mod follow_camera;
mod interior;
mod joint;
mod light;
mod links;
mod material;
mod model;
mod navigation;
mod physics_settings;
mod player;
mod rigid_body;
mod scatter;
mod scripts;
mod shadows;
mod sound;
mod spline;
mod sprite;
mod terrain;
mod text;
mod tilemap;
mod turns;
mod web_page;
mod widget;
mod widget_controls;
mod widget_looks;
mod zone;

use std::sync::{Arc, LazyLock};

pub use animation::{Animator, BoneAttachment, ClipEvent, Timeline};
pub use brush::{Brush, BrushFace, BrushRole};
pub use camera::{Camera, ProjectionKind, RenderLayer};
pub use character_controller::CharacterController;
pub use collider::{Collider, ColliderShape};
use diorama_scene::{ComponentInfo, Registry, Space};
pub use effects::{Effect, Effects};
pub use emitter::Emitter;
pub use entity::Entity;
pub use environment::{Environment, SkyFaces, SkyKind, ToneMapping};
pub use flat_view::{Camera2D, DrawOrder, Parallax};
pub use follow_camera::FollowCamera;
pub use interior::Interior;
pub use joint::{Joint, JointKind};
pub use light::{Light, LightKind};
pub use links::{Link, LinkAction, LinkEvent, Links};
pub use material::Material;
pub use model::Model;
pub use navigation::{NavAgent, NavMesh};
pub use physics_settings::PhysicsSettings;
pub use player::{Player, PlayerView};
pub use rigid_body::{Axes, BodyKind, RigidBody};
pub use scatter::{CopyCollider, Scatter};
pub use scripts::{AttachedScript, Scripts};
pub use shadows::Shadows;
pub use sound::{AudioListener, AudioSource, Music};
pub use spline::{Spline, SplineEnd, SplineFollower, SplinePoint, SplineRepeat, SplineSweep};
pub use sprite::{Blend, Facing, Sprite, SpriteAnimation, SpriteMode};
pub use terrain::{Terrain, TerrainLayer};
pub use text::{Text, TextAlign, VerticalAlign};
pub use tilemap::{Stagger, TileLayout, TileOrder, Tilemap};
pub use turns::{TurnMode, Turns};
pub use web_page::WebPage;
pub use widget::{Anchor, Hud, HudScaling, Layout, LayoutKind, Stretch, Widget};
pub use widget_controls::{Button, CheckBox, Slider, TextField};
pub use widget_looks::{Bar, BarEdge, Image, ImageFit, Label, Panel};
pub use zone::{Tiled, Zone, ZoneShape};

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
                .with::<RenderLayer>(line("RenderLayer", "Rendering", Space::Both, "stack", &[]))
                .with::<Effects>(line("Effects", "Rendering", Space::Both, "magic-wand", &[]))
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
                .with::<Music>(line("Music", "Sound", Space::Both, "music-notes", &[]))
                .with::<Brush>(line("Brush", "Level", Space::Three, "wall", &[]))
                .with::<Terrain>(line("Terrain", "Level", Space::Three, "mountains", &[]))
                .with::<Scatter>(line("Scatter", "Level", Space::Three, "tree-evergreen", &[]))
                .with::<Spline>(line("Spline", "Level", Space::Three, "bezier-curve", &[]))
                .with::<SplineSweep>(line("SplineSweep", "Level", Space::Three, "road-horizon", &["Spline"]))
                .with::<SplineRepeat>(line("SplineRepeat", "Level", Space::Three, "dots-three", &["Spline"]))
                .with::<SplineFollower>(line("SplineFollower", "Game", Space::Three, "train-simple", &[]))
                .with::<NavMesh>(line("NavMesh", "Level", Space::Three, "polygon", &[]))
                .with::<NavAgent>(line("NavAgent", "Game", Space::Three, "footprints", &[]))
                .with::<Sprite>(line("Sprite", "2D", Space::Both, "image", &[]))
                .with::<SpriteAnimation>(line(
                    "SpriteAnimation",
                    "2D",
                    Space::Both,
                    "film-strip",
                    &["Sprite"],
                ))
                .with::<Text>(line("Text", "2D", Space::Both, "text-aa", &[]))
                .with::<Tilemap>(line("Tilemap", "2D", Space::Two, "squares-four", &[]))
                .with::<DrawOrder>(line("DrawOrder", "2D", Space::Both, "stack-simple", &[]))
                .with::<Parallax>(line("Parallax", "2D", Space::Two, "mountains", &[]))
                .with::<Camera2D>(line("Camera2D", "2D", Space::Two, "frame-corners", &["Camera"]))
                .with::<Zone>(line("Zone", "2D", Space::Two, "selection", &[]))
                .with::<Tiled>(line("Tiled", "2D", Space::Two, "grid-nine", &[]))
                .with::<Entity>(line("Entity", "Level", Space::Three, "tag", &[]))
                .with::<Animator>(line(
                    "Animator",
                    "Animation",
                    Space::Three,
                    "person-simple-run",
                    &["Model"],
                ))
                .with::<BoneAttachment>(line("BoneAttachment", "Animation", Space::Three, "bone", &[]))
                .with::<Timeline>(line("Timeline", "Animation", Space::Both, "film-strip", &[]))
                .with::<Emitter>(line("Emitter", "Animation", Space::Both, "fire", &[]))
                .with::<Hud>(line("Hud", "Interface", Space::Both, "monitor", &[]))
                .with::<Widget>(line("Widget", "Interface", Space::Both, "selection", &[]))
                .with::<Layout>(line("Layout", "Interface", Space::Both, "layout", &["Widget"]))
                .with::<Panel>(line("Panel", "Interface", Space::Both, "rectangle", &["Widget"]))
                .with::<Label>(line("Label", "Interface", Space::Both, "text-aa", &["Widget"]))
                .with::<Image>(line("Image", "Interface", Space::Both, "image", &["Widget"]))
                .with::<Bar>(line("Bar", "Interface", Space::Both, "battery-medium", &["Widget"]))
                .with::<Button>(line("Button", "Interface", Space::Both, "cursor-click", &["Widget"]))
                .with::<Slider>(line("Slider", "Interface", Space::Both, "sliders-horizontal", &["Widget"]))
                .with::<CheckBox>(line("CheckBox", "Interface", Space::Both, "check-square", &["Widget"]))
                .with::<TextField>(line("TextField", "Interface", Space::Both, "textbox", &["Widget"]))
                .with::<WebPage>(line("WebPage", "Interface", Space::Both, "file-html", &["Widget"]))
                .with::<Turns>(line("Turns", "Game", Space::Both, "cards", &[]))
                .with::<Links>(line("Links", "Game", Space::Both, "flow-arrow", &[])),
        )
    });
    REGISTRY.clone()
}
