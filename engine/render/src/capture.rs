//! Pictures read back from the GPU.

use diorama_assets::Assets;
use diorama_scene::Scene;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder, RgbaImage};

use crate::{Gpu, Overlays, RenderError, Renderer, Target, View};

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
    let image = render_image(gpu, scene, assets, view, width, height)?;
    let mut png = Vec::new();
    PngEncoder::new(&mut png).write_image(&image, width, height, ExtendedColorType::Rgba8)?;
    Ok(png)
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
    let max_side = gpu.device.limits().max_texture_dimension_2d;
    let pixels = u64::from(width) * u64::from(height);
    if !(1..=MAX_PIXELS).contains(&pixels) || width.max(height) > max_side {
        return Err(RenderError::Size { width, height, max_side, max_pixels: MAX_PIXELS });
    }
    let samples = if pixels <= MAX_MULTISAMPLED_PIXELS { 4 } else { 1 };
    let target = catching_errors(&gpu.device, || {
        let target = Target::new(&gpu.device, width, height, samples);
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue);
        renderer.sync(scene, assets);
        renderer.render(&target, view, &Overlays::default());
        target
    })?;
    target.read_pixels(&gpu.device, &gpu.queue)
}

impl Target {
    /// Waits for what has been rendered, and copies it out.
    pub fn read_pixels(&self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<RgbaImage, RenderError> {
        let row_bytes = self.width() * 4;
        let padded_row_bytes = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = catching_errors(device, || {
            let buffer = device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("read back"),
                size: u64::from(padded_row_bytes) * u64::from(self.height()),
                usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
                mapped_at_creation: false,
            });
            let texture = self.color_view().texture();
            let layout =
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded_row_bytes), ..Default::default() };
            let mut encoder = device.create_command_encoder(&Default::default());
            let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
            queue.submit([encoder.finish()]);
            buffer
        })?;

        let (sender, mapped) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        device.poll(wgpu::PollType::wait_indefinitely()).map_err(RenderError::device)?;
        mapped.recv().map_err(RenderError::device)?.map_err(RenderError::device)?;
        let mut image = RgbaImage::new(self.width(), self.height());
        let padded = buffer.get_mapped_range(..);
        for (row, padded) in
            image.chunks_exact_mut(row_bytes as usize).zip(padded.chunks(padded_row_bytes as usize))
        {
            row.copy_from_slice(&padded[..row.len()]);
        }
        Ok(image)
    }
}

/// Outside such scopes, wgpu panics on an error.
fn catching_errors<T>(device: &wgpu::Device, work: impl FnOnce() -> T) -> Result<T, RenderError> {
    let invalid = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let out_of_memory = device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
    let result = work();
    let error = pollster::block_on(out_of_memory.pop()).or(pollster::block_on(invalid.pop()));
    error.map_or(Ok(result), |error| Err(RenderError::device(error)))
}
