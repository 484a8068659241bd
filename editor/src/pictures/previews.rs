//! Thumbnails and ghosts of the project's assets, made off the interface's thread and only when asked for.

use std::{
    hash::{Hash, Hasher},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use diorama_assets::{Assets, ModelAsset, formats};
use diorama_components::{Light, LightKind, Material, Model};
use diorama_geometry::Aabb;
use diorama_project::{PREFAB_SUFFIX, Project};
use diorama_render::{Overlays, Renderer, Target, View};
use diorama_scene::{Body, Edit, OrderKey, Record, Scene, Transform, rotation_from_degrees};
use diorama_workspace::Workspace;
use egui::{ColorImage, TextureHandle, TextureOptions, load::SizedTexture};
use egui_wgpu::RenderState;
use glam::{Affine3A, Vec3};
use image::RgbaImage;
use rustc_hash::{FxHashMap, FxHasher};

use crate::{
    jobs::Pending,
    kinds::{can_be_placed, is_a_look, kind_of},
};

const SIDE: u32 = 160;
/// How many thumbnails one turn of the worker makes.
const BATCH: usize = 6;
/// How many stay on the GPU.
const KEPT: usize = 1500;
pub(super) const BACKGROUND: [[f32; 4]; 2] = [[0.3, 0.32, 0.36, 1.0], [0.2, 0.21, 0.24, 1.0]];

/// The models that placing an asset would add.
pub struct Pieces {
    pub models: Vec<(Arc<ModelAsset>, Affine3A)>,
    pub bounds: Aabb,
}

/// A path, its stamp, and its picture if it has one.
type Made = (String, u64, Option<RgbaImage>);

struct Thumbnail {
    /// Of the files that it was made from.
    stamp: u64,
    texture: Option<TextureHandle>,
}

pub struct Previews {
    graphics: RenderState,
    renderer: Arc<Mutex<Renderer>>,
    thumbnails: FxHashMap<String, Thumbnail>,
    wanted: Vec<String>,
    making: Option<Pending<Vec<Made>>>,
    /// The one prefab that is being placed.
    prefab: Option<(String, Option<Arc<Scene>>)>,
}

impl Previews {
    pub(super) fn new(graphics: &RenderState, renderer: Renderer) -> Previews {
        let (graphics, thumbnails) = (graphics.clone(), FxHashMap::default());
        Previews {
            graphics,
            renderer: Arc::new(Mutex::new(renderer)),
            thumbnails,
            wanted: Vec::new(),
            making: None,
            prefab: None,
        }
    }

    /// `None` until it is ready, and for what has no picture.
    pub fn thumbnail(&mut self, path: &str) -> Option<SizedTexture> {
        let has_picture = can_be_placed(path) && !diorama_import::quake::is_map(path) || is_a_look(path);
        if has_picture && !self.thumbnails.contains_key(path) {
            self.wanted.push(path.to_owned());
        }
        self.thumbnails.get(path)?.texture.as_ref().map(SizedTexture::from_handle)
    }

    /// `None` while it loads.
    pub fn pieces(&mut self, path: &str, assets: &Assets) -> Option<Pieces> {
        let models = if path.ends_with(PREFAB_SUFFIX) {
            self.prefab.take_if(|(known, _)| known != path);
            let scene = self.prefab.get_or_insert_with(|| (path.to_owned(), None)).1.as_ref()?;
            let root = scene.prefab_root().map_or(Affine3A::IDENTITY, |root| {
                Affine3A::from_translation(-scene.transform(root).position)
            });
            let placed = |(object, model): (_, &Model)| {
                Some((assets.try_model(model.source.as_str())?, root * scene.world(object)))
            };
            scene.iter::<Model>().map(placed).collect::<Option<_>>()?
        } else {
            vec![(assets.try_model(path)?, Affine3A::IDENTITY)]
        };
        let bounds =
            models.iter().map(|(model, place)| model.bounds.transformed(place)).filter(Aabb::is_finite);
        Some(Pieces { bounds: bounds.fold(Aabb::EMPTY, Aabb::union), models })
    }

    /// After the project's files have changed.
    pub fn forget_changed(&mut self, project: &Project) {
        self.prefab = None;
        self.thumbnails.retain(|path, thumbnail| thumbnail.stamp == stamp(project.root(), path));
    }

    pub(super) fn work(&mut self, egui: &egui::Context, workspace: &mut Workspace) {
        if let Some((path, scene @ None)) = &mut self.prefab {
            let empty = || Arc::new(Scene::new(diorama_components::registry()));
            *scene = Some(workspace.prefab_scene(path).unwrap_or_else(empty));
            egui.request_repaint();
        }
        for (path, stamp, image) in Pending::take(&mut self.making).unwrap_or_default() {
            let texture = image.map(|image| {
                let pixels = ColorImage::from_rgba_unmultiplied(
                    [image.width() as usize, image.height() as usize],
                    &image,
                );
                egui.load_texture(&path, pixels, TextureOptions::LINEAR)
            });
            self.thumbnails.insert(path, Thumbnail { stamp, texture });
            egui.request_repaint();
        }
        let mut wanted = std::mem::take(&mut self.wanted);
        wanted.retain(|path| !self.thumbnails.contains_key(path));
        if self.making.is_some() || wanted.is_empty() {
            return;
        }
        if self.thumbnails.len() > KEPT {
            self.thumbnails.clear();
        }
        wanted.truncate(BATCH);
        let prefab_of = |path: String| {
            (path.ends_with(PREFAB_SUFFIX).then(|| workspace.prefab_scene(&path)).flatten(), path)
        };
        let wanted: Vec<_> = wanted.into_iter().map(prefab_of).collect();
        let studio = Studio {
            graphics: self.graphics.clone(),
            renderer: self.renderer.clone(),
            assets: workspace.assets().clone(),
            root: workspace.project().root().to_owned(),
            cache: workspace.project().local_folder().join("thumbnails"),
        };
        self.making = Some(Pending::spawn(egui, move || {
            let make = |(prefab, path): (Option<Arc<Scene>>, String)| {
                let stamp = stamp(&studio.root, &path);
                let image = studio.picture(&path, stamp, prefab);
                (path, stamp, image)
            };
            wanted.into_iter().map(make).collect()
        }));
    }
}

/// Changes when the file or its import settings do.
fn stamp(root: &Path, path: &str) -> u64 {
    let mut hasher = FxHasher::default();
    for file in [path.to_owned(), diorama_assets::settings::path_for(path)] {
        let about = root.join(&file).metadata().ok();
        (file, about.map(|about| (about.len(), about.modified().ok()))).hash(&mut hasher);
    }
    hasher.finish()
}

struct Studio {
    graphics: RenderState,
    renderer: Arc<Mutex<Renderer>>,
    assets: Arc<Assets>,
    root: PathBuf,
    cache: PathBuf,
}

impl Studio {
    fn picture(&self, path: &str, stamp: u64, prefab: Option<Arc<Scene>>) -> Option<RgbaImage> {
        // The look of a prefab or a material depends on files that its stamp knows nothing of.
        if path.ends_with(PREFAB_SUFFIX) {
            return self.render(prefab?.snapshot(), None);
        }
        let registry = diorama_components::registry();
        let showing = |source: &str| Body::named("").with(registry.value(Model { source: source.into() }));
        if kind_of(path) == diorama_files::Kind::Material {
            let material = Material { source: Some(path.into()), ..Material::default() };
            return self.render(
                Scene::new(registry.clone()),
                Some(showing("builtin:sphere").with(registry.value(material))),
            );
        }
        let cached = self.cache.join(format!("{stamp:016x}.png"));
        if let Ok(image) = image::open(&cached) {
            return Some(image.into_rgba8());
        }
        let image = if formats::is_image(path) {
            let whole = diorama_assets::decode_image(&self.assets.source().read(path).ok()?).ok()?;
            image::DynamicImage::from(whole).thumbnail(SIDE, SIDE).into_rgba8()
        } else {
            self.assets.model(path).problem.is_none().then_some(())?;
            self.render(Scene::new(registry.clone()), Some(showing(path)))?
        };
        std::fs::create_dir_all(&self.cache).ok();
        image.save(cached).ok();
        Some(image)
    }

    fn render(&self, mut scene: Scene, model: Option<Body>) -> Option<RgbaImage> {
        let registry = scene.registry().clone();
        let rotation = rotation_from_degrees(Vec3::new(-45.0, 15.0, 0.0));
        let sun =
            Body::named("").with(registry.value(Light { kind: LightKind::Directional, ..Light::default() }));
        for body in
            model.into_iter().chain([sun.with_transform(Transform { rotation, ..Transform::default() })])
        {
            let order = OrderKey::spread(None, None, 1)?.pop()?;
            let record = Record { id: scene.new_id(), parent: None, order, body };
            scene.apply(&Edit::insert(&registry, &[record])).ok()?;
        }
        self.assets.preload(scene.iter::<Model>().map(|(_, model)| model.source.as_str()));

        let RenderState { device, queue, .. } = &self.graphics;
        let mut renderer = self.renderer.lock().ok()?;
        renderer.sync(&scene, &self.assets);
        let target = Target::new(device, SIDE, SIDE, 4);
        let overlays = Overlays { background: Some(BACKGROUND), ..Overlays::default() };
        let view = View::framing(renderer.scene_bounds(), 1.0);
        renderer.render(&target, &view, &overlays);
        target.read_pixels(device, queue).ok()
    }
}
