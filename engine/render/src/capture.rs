//! Pictures read back from the GPU.

use diorama_assets::Assets;
use diorama_scene::Scene;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder, RgbaImage};
use wgpu::{Device, Queue};

use crate::buffer::empty_buffer;
use crate::{Gpu, Overlays, Quality, RenderError, Renderer, Target, View, samples_for};

/// Adapters allow sides whose square no memory would hold.
const MAX_PIXELS: u64 = 8192 * 8192;
/// Multisampling takes four times the memory, and larger pictures hardly show it.
const MAX_MULTISAMPLED_PIXELS: u64 = 4096 * 4096;

/// The scene as a game shows it, as a PNG. The same state gives the same bytes on the same adapter.
pub fn render_png(
    gpu: &Gpu,
    scene: &Scene,
    assets: &Assets,
    view: &View,
    width: u32,
    height: u32,
) -> Result<Vec<u8>, RenderError> {
    encode_png(&render_image(gpu, scene, assets, view, width, height)?)
}

/// The pixels of [`render_png`].
pub fn render_image(
    gpu: &Gpu,
    scene: &Scene,
    assets: &Assets,
    view: &View,
    width: u32,
    height: u32,
) -> Result<RgbaImage, RenderError> {
    Studio::new(gpu.clone()).picture([width, height], Quality::High, |renderer, target| {
        renderer.sync(scene, assets);
        renderer.render(target, view, &Overlays::default());
    })
}

/// Takes pictures with no window. Each starts afresh, but for the pipelines that earlier ones compiled.
pub struct Studio {
    gpu: Gpu,
    first: Renderer,
}

impl Studio {
    pub fn new(gpu: Gpu) -> Self {
        Self { first: Renderer::new(&gpu.device, &gpu.queue), gpu }
    }

    /// What `draw` leaves in a new target.
    pub fn picture(
        &self,
        [width, height]: [u32; 2],
        quality: Quality,
        draw: impl FnOnce(&mut Renderer, &Target),
    ) -> Result<RgbaImage, RenderError> {
        let Gpu { device, queue, .. } = &self.gpu;
        let (max_side, pixels) =
            (device.limits().max_texture_dimension_2d, u64::from(width) * u64::from(height));
        if !(1..=MAX_PIXELS).contains(&pixels) || width.max(height) > max_side {
            return Err(RenderError::Size { width, height, max_side, max_pixels: MAX_PIXELS });
        }
        let samples = if pixels <= MAX_MULTISAMPLED_PIXELS { samples_for(quality) } else { 1 };
        let target = catching_errors(device, || {
            let (target, mut renderer) = (Target::new(device, width, height, samples), self.first.sibling());
            renderer.set_quality(quality);
            draw(&mut renderer, &target);
            target
        })?;
        target.read_pixels(device, queue)
    }
}

pub fn encode_png(image: &RgbaImage) -> Result<Vec<u8>, RenderError> {
    let mut png = Vec::new();
    PngEncoder::new(&mut png).write_image(image, image.width(), image.height(), ExtendedColorType::Rgba8)?;
    Ok(png)
}

impl Target {
    /// Waits for what has been rendered, and copies it out.
    pub fn read_pixels(&self, device: &Device, queue: &Queue) -> Result<RgbaImage, RenderError> {
        read_texture(device, queue, self.color_view().texture())
    }
}

/// Of four bytes a pixel.
pub(crate) fn read_texture(
    device: &Device,
    queue: &Queue,
    texture: &wgpu::Texture,
) -> Result<RgbaImage, RenderError> {
    let row_bytes = texture.width() * 4;
    let padded_row_bytes = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = catching_errors(device, || {
        let size = u64::from(padded_row_bytes) * u64::from(texture.height());
        let buffer = empty_buffer(device, size, wgpu::BufferUsages::MAP_READ);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded_row_bytes), ..Default::default() };
        let mut encoder = device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        queue.submit([encoder.finish()]);
        buffer
    })?;
    read_buffer(device, &buffer, |padded| {
        let mut image = RgbaImage::new(texture.width(), texture.height());
        for (row, padded) in
            image.chunks_exact_mut(row_bytes as usize).zip(padded.chunks(padded_row_bytes as usize))
        {
            row.copy_from_slice(&padded[..row.len()]);
        }
        image
    })
}

/// Waits for all the work that has been submitted.
pub(crate) fn read_buffer<T>(
    device: &Device,
    buffer: &wgpu::Buffer,
    read: impl FnOnce(&[u8]) -> T,
) -> Result<T, RenderError> {
    let (sender, mapped) = std::sync::mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
    device.poll(wgpu::PollType::wait_indefinitely()).map_err(RenderError::device)?;
    mapped.recv().map_err(RenderError::device)?.map_err(RenderError::device)?;
    Ok(read(&buffer.get_mapped_range(..)))
}

/// Outside such scopes, wgpu panics on an error.
fn catching_errors<T>(device: &wgpu::Device, work: impl FnOnce() -> T) -> Result<T, RenderError> {
    let invalid = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let out_of_memory = device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
    let result = work();
    let error = pollster::block_on(out_of_memory.pop()).or(pollster::block_on(invalid.pop()));
    error.map_or(Ok(result), |error| Err(RenderError::device(error)))
}
