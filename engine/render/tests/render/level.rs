//! A scene with its renderer, edited and looked at in a line each.

use std::sync::{LazyLock, Mutex};

use diorama_assets::Assets;
use diorama_render::{Gpu, Overlays, Projection, Renderer, Stats, Target, View};
use diorama_scene::{Body, Edit, Handle, ObjectId, OrderKey, Record, Scene, Transform};
use glam::Vec3;
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};
use tempfile::TempDir;

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap_or_else(|error| panic!("{error}")));

/// Every level's renderer shares its pipelines, which take most of a test's time to compile.
static FIRST: LazyLock<Mutex<Renderer>> =
    LazyLock::new(|| Mutex::new(Renderer::new(&GPU.device, &GPU.queue)));

/// The side of every test picture.
pub const SIDE: u32 = 64;
pub const MIDDLE: (u32, u32) = (SIDE / 2, SIDE / 2);

pub struct Level {
    pub scene: Scene,
    pub assets: Assets,
    pub renderer: Renderer,
    pub view: View,
    pub target: Target,
    folder: TempDir,
}

impl Level {
    /// Seen flat on from +Z, two metres across: the unit square covers pixels 16 to 47.
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let projection = Projection::Orthographic { height: 2.0 };
        Self {
            scene: Scene::new(diorama_components::registry()),
            assets: Assets::new(folder.path()),
            renderer: FIRST.lock().unwrap().sibling(),
            view: View { projection, far: 100.0, ..View::look_at(Vec3::Z * 5.0, Vec3::ZERO) },
            target: Target::new(&GPU.device, SIDE, SIDE, 4),
            folder,
        }
    }

    /// `components` maps type names to field values.
    pub fn add(&mut self, components: Value) -> Handle {
        self.add_all(None, [components])[0]
    }

    pub fn add_all(
        &mut self,
        parent: Option<Handle>,
        objects: impl IntoIterator<Item = Value>,
    ) -> Vec<Handle> {
        let bodies: Vec<_> =
            objects.into_iter().map(|components| self.with(Body::named("Object"), components)).collect();
        let last = self.scene.children(parent).next_back().map(|last| self.scene.order(last));
        let orders = OrderKey::spread(last, None, bodies.len()).unwrap();
        let parent = parent.map(|parent| self.scene.id(parent));
        let record =
            |(body, order)| Record { id: self.scene.new_id(), parent: parent.map(Into::into), order, body };
        let records: Vec<_> = bodies.into_iter().zip(orders).map(record).collect();
        self.scene.apply(&Edit::insert(self.scene.registry(), &records)).unwrap();
        records.iter().map(|record| self.scene.find(record.id).unwrap()).collect()
    }

    /// Adds or replaces whole components.
    pub fn set(&mut self, handle: Handle, components: Value) {
        self.rewrite(handle, self.with(self.scene.body(handle), components));
    }

    pub fn set_active(&mut self, handle: Handle, active: bool) {
        let mut body = self.scene.body(handle);
        body.active = active;
        self.rewrite(handle, body);
    }

    pub fn move_to(&mut self, handle: Handle, position: Vec3) {
        self.scene.set_transform(handle, Transform::at(position)).unwrap();
    }

    /// Returns the edit that brings it back.
    pub fn delete(&mut self, id: ObjectId) -> Edit {
        self.scene.apply(&Edit::Remove { objects: vec![id] }).unwrap()
    }

    pub fn sync(&mut self) {
        self.renderer.sync(&self.scene, &self.assets);
    }

    pub fn picture_with(&mut self, overlays: &Overlays) -> RgbaImage {
        self.sync();
        self.renderer.render(&self.target, &self.view, overlays);
        self.target.read_pixels(&GPU.device, &GPU.queue).unwrap()
    }

    pub fn picture(&mut self) -> RgbaImage {
        self.picture_with(&Overlays::default())
    }

    pub fn frame(&mut self) -> Stats {
        self.picture();
        self.renderer.stats()
    }

    /// Writes a model of the unit square facing +Z, whose texture n is `images[n]`, unfiltered.
    pub fn write_square(&self, path: &str, material: Value, images: &[RgbaImage]) {
        let corners = [
            [-0.5_f32, -0.5, 0.0, 0.0, 1.0],
            [0.5, -0.5, 0.0, 1.0, 1.0],
            [0.5, 0.5, 0.0, 1.0, 0.0],
            [-0.5, 0.5, 0.0, 0.0, 0.0],
        ];
        std::fs::write(self.folder.path().join("square.bin"), bytemuck::bytes_of(&corners)).unwrap();
        let (mut uris, mut textures) = (Vec::new(), Vec::new());
        for (number, image) in images.iter().enumerate() {
            let uri = format!("{path}.{number}.png");
            image.save(self.folder.path().join(&uri)).unwrap();
            self.assets.forget(&uri);
            uris.push(json!({"uri": uri}));
            textures.push(json!({"source": number, "sampler": 0}));
        }
        let accessor = |offset, shape| json!({"bufferView": 0, "byteOffset": offset, "count": 4, "type": shape, "componentType": 5126});
        let model = json!({
            "asset": {"version": "2.0"},
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 6, "material": 0}]}],
            "materials": [material], "textures": textures, "images": uris, "samplers": [{"magFilter": 9728}],
            "accessors": [accessor(0, "VEC3"), accessor(12, "VEC2")],
            "bufferViews": [{"buffer": 0, "byteLength": 80, "byteStride": 20}],
            "buffers": [{"uri": "square.bin", "byteLength": 80}],
        });
        self.write(path, model);
    }

    pub fn write(&self, path: &str, text: impl ToString) {
        self.write_bytes(path, text.to_string().as_bytes());
    }

    pub fn write_bytes(&self, path: &str, bytes: &[u8]) {
        std::fs::write(self.folder.path().join(path), bytes).unwrap();
        self.assets.forget(path);
    }

    pub fn write_image(&self, path: &str, image: impl Into<image::DynamicImage>) {
        image.into().save(self.folder.path().join(path)).unwrap();
        self.assets.forget(path);
    }

    /// As the scene's cameras show it.
    pub fn game_picture(&mut self) -> RgbaImage {
        let window = [self.target.width(), self.target.height()].into();
        self.renderer.sync_game(0, 0, &self.scene, &self.assets, window);
        self.renderer.render_game(&self.target);
        self.target.read_pixels(&GPU.device, &GPU.queue).unwrap()
    }

    pub fn notices(&self) -> Vec<String> {
        self.assets.take_notices().into_iter().map(|notice| notice.message).collect()
    }

    /// A box of one unlit colour.
    pub fn add_block(&mut self, color: [u8; 3], position: [f32; 3], scale: [f32; 3]) -> Handle {
        self.write("unlit.material.json", json!({"format": "diorama-material", "version": 1, "unlit": true}));
        let material =
            json!({"source": "unlit.material.json", "base_color": color.map(|it| f32::from(it) / 255.0)});
        self.add(
            json!({"Model": {}, "Material": material, "Transform": {"position": position, "scale": scale}}),
        )
    }

    fn with(&self, body: Body, components: Value) -> Body {
        components.as_object().unwrap().iter().fold(body, |body, (name, values)| {
            body.with(self.scene.registry().named(name).unwrap().parse(&values.to_string()).unwrap())
        })
    }

    fn rewrite(&mut self, handle: Handle, body: Body) {
        self.scene.apply(&Edit::rewrite(self.scene.registry(), self.scene.id(handle), &body)).unwrap();
    }
}

pub fn cube_at(position: [f32; 3]) -> Value {
    json!({"Model": {}, "Transform": {"position": position}})
}

/// An image one pixel high.
pub fn strip(pixels: &[[u8; 4]]) -> RgbaImage {
    RgbaImage::from_fn(pixels.len() as u32, 1, |x, _| Rgba(pixels[x as usize]))
}

/// The largest difference in any channel of any pixel.
pub fn difference(a: &[u8], b: &[u8]) -> u8 {
    a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

#[track_caller]
pub fn assert_near(shown: Rgba<u8>, expected: [u8; 3], tolerance: u8) {
    assert!(difference(&shown.0, &expected) <= tolerance, "{shown:?}, not {expected:?}");
}
