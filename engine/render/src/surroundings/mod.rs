//! The cube maps that light a scene from all around: its sky's images, and its interiors' probes.

mod cubes;
mod probes;

use std::sync::Arc;

use cubes::{Cubes, view_as};
use diorama_assets::sky::Sky;
use diorama_assets::{Assets, Cached, Notice};
use diorama_components::{Environment, SkyKind};
use probes::Probe;
use wgpu::{BindingResource, Device, Queue, TextureView, TextureViewDimension};

use crate::mirror::{Disturbed, Mirror};
use crate::shader_manager::Shaders;
use crate::target::LIGHT_FORMAT;

/// Each takes 4 MiB. Interiors past this many use their colour.
pub(crate) const MAX_PROBES: usize = 31;

pub(crate) struct Surroundings {
    device: Device,
    queue: Queue,
    cubes: Cubes,
    /// What was last asked for, usable or not.
    sky: Option<Arc<Cached<Sky>>>,
    /// `None` while the sky is made of colours.
    sky_cube: Option<TextureView>,
    no_cube: TextureView,
    /// The sky's cube, and then each probe's.
    blurred: TextureView,
    probes: Vec<Probe>,
    pub holds_probes: bool,
}

impl Surroundings {
    pub fn new(shaders: &Shaders, queue: &Queue) -> Self {
        let cubes = Cubes::new(shaders, queue);
        Self {
            device: shaders.device.clone(),
            queue: queue.clone(),
            sky: None,
            sky_cube: None,
            no_cube: view_as(&cubes.sharp(1, LIGHT_FORMAT), TextureViewDimension::Cube),
            blurred: view_as(&cubes.blurred(0), TextureViewDimension::CubeArray),
            probes: Vec::new(),
            holds_probes: false,
            cubes,
        }
    }

    /// A sky whose images cannot be used falls back to its gradient. Returns the number of bytes uploaded.
    pub fn sync(&mut self, environment: Option<&Environment>, mirror: &Mirror, assets: &Assets) -> usize {
        let key = environment.and_then(sky_key);
        let sky = match &key {
            Some(key) if mirror.models.waits => Some(assets.get::<Sky>(key)),
            Some(key) => assets.try_get::<Sky>(key).or(self.sky.clone()),
            None => None,
        };
        let is_new_sky = sky.as_ref().map(Arc::as_ptr) != self.sky.as_ref().map(Arc::as_ptr);
        let probe_count = mirror.probe_boxes().count();
        if !is_new_sky && probe_count == self.probes.len() {
            return 0;
        }

        let (mut encoder, mut uploaded) = (self.device.create_command_encoder(&Default::default()), 0);
        if is_new_sky {
            let images = sky.as_ref().and_then(|sky| sky.value.as_ref().ok());
            let cube = images.map(|images| self.cubes.of_sky(&mut encoder, images)).transpose();
            let cube =
                cube.inspect_err(|&max_side| assets.notify(too_large(key.unwrap_or_default(), max_side)));
            self.sky_cube = cube.ok().flatten().map(|cube| view_as(&cube, TextureViewDimension::Cube));
            uploaded = images.iter().flat_map(|sky| &sky.images).map(|image| image.bytes.len()).sum();
            self.sky = sky;
        }
        self.probes = vec![Probe::default(); probe_count];
        let blurred = self.cubes.blurred(if self.has_cube_maps() { probe_count as u32 + 1 } else { 0 });
        self.sky_cube.iter().for_each(|cube| self.cubes.blur(&mut encoder, cube.texture(), &blurred, 0));
        self.blurred = view_as(&blurred, TextureViewDimension::CubeArray);
        self.queue.submit([encoder.finish()]);
        uploaded
    }

    /// Marks the probes in whose boxes something has changed.
    pub fn note(&mut self, disturbed: &Disturbed, mirror: &Mirror) {
        for (probe, bounds) in self.probes.iter_mut().zip(mirror.probe_boxes()) {
            probe.is_disturbed |= disturbed.touches_box(&bounds);
        }
    }

    pub fn has_cube_maps(&self) -> bool {
        self.sky_cube.is_some() || !self.probes.is_empty()
    }

    /// `sky_kind` in `atmosphere.wgsl`.
    pub fn sky_kind(&self) -> u32 {
        self.sky_cube.as_ref().map_or(0, |cube| 1 + u32::from(cube.texture().format() == LIGHT_FORMAT))
    }

    /// The textures of `surroundings.wgsl`, in order.
    pub fn resources(&self) -> [BindingResource<'_>; 3] {
        [
            BindingResource::TextureView(self.sky_cube.as_ref().unwrap_or(&self.no_cube)),
            BindingResource::TextureView(&self.blurred),
            BindingResource::Sampler(&self.cubes.blit.sampler),
        ]
    }
}

/// What to ask [`Assets`] for; `None` for a sky that has no images.
pub fn sky_key(environment: &Environment) -> Option<String> {
    let faces = environment.sky_faces.paths();
    match environment.sky {
        SkyKind::Image => environment.sky_image.as_ref().map(|path| path.as_str().to_owned()),
        SkyKind::Faces => faces.iter().any(Option::is_some).then(|| Sky::key_of_faces(faces)),
        SkyKind::Plain | SkyKind::Gradient => None,
    }
}

fn too_large(key: String, max_side: u32) -> Notice {
    let path = key.lines().next().unwrap_or_default().to_owned();
    let message = format!(
        "The sky {path} is over the {max_side} pixels a side that this graphics adapter allows. Scale it down."
    );
    Notice { is_error: false, path, message }
}
