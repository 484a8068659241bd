//! Quads on the GPU: the scene's sprites, text and tiles, and the cards that callers hand in.

use std::sync::{Arc, Weak};

use diorama_assets::{linear_from_srgb, srgb_from_linear};
use diorama_canvas::{Canvas, Rect};
use diorama_draw::{Cards, Eye, Patch, Quad, QuadList};
use diorama_geometry::Ray;
use diorama_scene::Handle;
use glam::UVec2;
use image::RgbaImage;
use rustc_hash::FxHashMap;
use wgpu::{BindGroupLayout, Buffer, BufferUsages, Device, Queue, ShaderStages, TextureView};

use crate::buffer::empty_buffer;
use crate::passes::{FILTERING, buffer_binding, texture_binding, write_layer};
use crate::renderer::Take;
use crate::shader_manager::Shaders;
use crate::{Hit, LayerMask, Renderer};

pub(crate) struct Quads {
    pub canvas: Canvas,
    pub layout: BindGroupLayout,
    pub sampler: wgpu::Sampler,
    /// Colours that show as they are.
    pub flat: Uploaded,
    /// Light, which is tone mapped.
    pub glowing: Uploaded,
    /// The interface, over the finished picture.
    pub patches: Uploaded<Patch>,
    cards: Vec<Cards>,
    /// By the address of their pixels, which the weak reference keeps from being used again.
    textures: FxHashMap<usize, (Weak<RgbaImage>, TextureView)>,
    blank: TextureView,
    /// The eye, parallax, layers, and revisions of the canvas and of what is hidden, that `flat` was made for.
    arranged_for: Option<(Eye, bool, LayerMask, [u64; 2])>,
}

pub(crate) struct Uploaded<T = Quad> {
    pub list: QuadList<T>,
    pub buffer: Buffer,
    /// How many of the list fit in a buffer.
    pub count: u32,
}

impl<T: bytemuck::Pod> Uploaded<T> {
    fn new(device: &Device) -> Self {
        Self { list: QuadList::default(), buffer: empty_buffer(device, 256, BufferUsages::STORAGE), count: 0 }
    }

    /// Returns the number of bytes uploaded.
    pub fn upload(&mut self, device: &Device, queue: &Queue) -> usize {
        let (quads, most_bytes) =
            (self.list.quads(), device.limits().max_storage_buffer_binding_size as usize);
        let bytes: &[u8] = bytemuck::cast_slice(&quads[..quads.len().min(most_bytes / size_of::<T>())]);
        if bytes.len() as u64 > self.buffer.size() {
            self.buffer = empty_buffer(
                device,
                bytes.len().next_power_of_two().min(most_bytes) as u64,
                BufferUsages::STORAGE,
            );
        }
        if !bytes.is_empty() {
            queue.write_buffer(&self.buffer, 0, bytes);
        }
        self.count = (bytes.len() / size_of::<T>()) as u32;
        bytes.len()
    }
}

impl Quads {
    pub fn new(shaders: &Shaders, queue: &Queue) -> Self {
        let (device, filter) = (&shaders.device, wgpu::FilterMode::Linear);
        Self {
            canvas: Canvas::default(),
            layout: shaders.layout([
                (ShaderStages::VERTEX, buffer_binding(wgpu::BufferBindingType::Storage { read_only: true })),
                (ShaderStages::FRAGMENT, texture_binding(wgpu::TextureViewDimension::D2)),
                (ShaderStages::FRAGMENT, FILTERING),
            ]),
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: filter,
                min_filter: filter,
                ..Default::default()
            }),
            flat: Uploaded::new(device),
            glowing: Uploaded::new(device),
            patches: Uploaded::new(device),
            cards: Vec::new(),
            textures: FxHashMap::default(),
            blank: upload_image(device, queue, &RgbaImage::new(1, 1)),
            arranged_for: None,
        }
    }

    /// Those that the lists use and the GPU lacks. Returns the number of bytes.
    pub fn upload_images(&mut self, device: &Device, queue: &Queue) -> usize {
        self.textures.retain(|_, (pixels, _)| pixels.strong_count() > 0);
        let batches = [self.flat.list.batches(), self.glowing.list.batches(), self.patches.list.batches()];
        let mut bytes = 0;
        for image in batches.into_iter().flatten().flat_map(|it| &it.image) {
            self.textures.entry(Arc::as_ptr(&image.pixels).addr()).or_insert_with(|| {
                bytes += image.pixels.len();
                (Arc::downgrade(&image.pixels), upload_image(device, queue, &image.pixels))
            });
        }
        bytes
    }

    pub fn texture(&self, image: Option<&diorama_draw::Image>) -> &TextureView {
        let known = image.and_then(|image| self.textures.get(&Arc::as_ptr(&image.pixels).addr()));
        known.map_or(&self.blank, |(_, texture)| texture)
    }
}

/// With alpha multiplied in, so that filtering leaves no fringe of a hidden colour.
fn upload_image(device: &Device, queue: &Queue, image: &RgbaImage) -> TextureView {
    let size = UVec2::from(image.dimensions()).min(UVec2::splat(device.limits().max_texture_dimension_2d));
    let mut pixels = image.clone();
    if size != image.dimensions().into() {
        pixels = image::imageops::crop_imm(image, 0, 0, size.x, size.y).to_image();
    }
    let mut products = [[None; 256]; 256];
    for [colors @ .., alpha] in pixels.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[3] < 255) {
        for color in colors {
            let [share, value] = [*alpha, *color].map(|byte| f32::from(byte) / 255.0);
            let product = || (srgb_from_linear(linear_from_srgb(value) * share) * 255.0).round() as u8;
            *color = *products[usize::from(*alpha)][usize::from(*color)].get_or_insert_with(product);
        }
    }
    let texture = crate::target::texture(device, size, wgpu::TextureFormat::Rgba8UnormSrgb);
    write_layer(queue, texture.texture(), 0, &pixels);
    texture
}

impl Renderer {
    /// What every picture shows from now on, besides the scene, until the next call. Their colours are light.
    pub fn set_cards(&mut self, cards: Vec<Cards>) {
        self.quads.cards = cards;
    }

    /// The rectangle of an object's sprite, text or tiles, in its own space.
    pub fn flat_rect(&self, handle: Handle) -> Option<Rect> {
        self.quads.canvas.rect(handle).filter(|_| !self.mirror.is_hidden(handle))
    }

    pub(crate) fn prepare_quads(&mut self, take: &Take, aspect: f32) {
        let Self { device, queue, quads, mirror, stats, .. } = self;
        let eye = Eye {
            world_from_view: take.view.world_from_view,
            clip_from_world: take.view.clip_from_world(aspect),
            is_orthographic: take.view.is_orthographic(),
        };
        let has_parallax = take.overlays.has_parallax;
        let wanted =
            Some((eye, has_parallax, take.layers.clone(), [quads.canvas.revision(), mirror.hidden_revision]));
        if quads.arranged_for != wanted {
            quads.flat.list.clear();
            let shows = |handle, layer: &str| take.layers.shows(layer) && !mirror.is_hidden(handle);
            quads.canvas.arrange(&eye, has_parallax, shows, &mut quads.flat.list);
            stats.frame_bytes_uploaded += quads.flat.upload(device, queue);
            stats.objects_visited += quads.canvas.counts().objects_visited;
            quads.arranged_for = wanted;
        }
        stats.instances_drawn += quads.canvas.counts().objects_drawn;
        quads.glowing.list.clear();
        quads.glowing.list.push_cards(&quads.cards, &eye);
        stats.frame_bytes_uploaded += quads.glowing.upload(device, queue);
        stats.asset_bytes_uploaded += quads.upload_images(device, queue);
    }

    /// The sprites, text and tiles along a ray, the one in front first.
    pub(crate) fn flat_hits(&self, ray: &Ray) -> impl Iterator<Item = Hit> {
        let normal = -glam::Vec3::Z * ray.direction.z.signum();
        let shown =
            self.quads.canvas.pick(ray).into_iter().filter(|(handle, _)| !self.mirror.is_hidden(*handle));
        shown.map(move |(handle, distance)| Hit { handle, distance, point: ray.at(distance), normal })
    }
}
