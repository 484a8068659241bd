//! Draws the game on a window's surface.

use std::sync::{Arc, OnceLock};

use diorama_assets::Assets;
use diorama_render::{Gpu, GpuError, Overlays, Presenter, Renderer, Target, View, active_camera};
use diorama_scene::Scene;
use wgpu::CurrentSurfaceTexture;
use winit::{dpi::PhysicalSize, event_loop::OwnedDisplayHandle, window::Window};

use crate::error::Error;

const SAMPLES: u32 = 4;

pub struct Screen {
    window: Arc<Window>,
    /// As last reported. Asking the window panics on X11 once another program has destroyed it.
    pub window_size: PhysicalSize<u32>,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    gpu: Gpu,
    renderer: Renderer,
    has_vsync: bool,
    /// `None` until the surface is configured, and whenever it has to be again.
    output: Option<Output>,
    /// The view of a scene that has no camera, with the aspect that it is for. It stays put as objects move.
    framing: Option<(f32, View)>,
    /// The first error that the device reported.
    failure: Arc<OnceLock<String>>,
}

struct Output {
    target: Target,
    presenter: Presenter,
}

impl Screen {
    pub fn new(window: Window, display: OwnedDisplayHandle, has_vsync: bool) -> Result<Screen, Error> {
        let window = Arc::new(window);
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(
            Box::new(display),
        ));
        // With no driver at all, this is the first thing to fail.
        let surface = instance.create_surface(window.clone()).map_err(|_| GpuError::NoAdapter)?;
        let gpu = Gpu::new(&instance, Some(&surface))?;

        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        gpu.device
            .on_uncaptured_error(Arc::new(move |error: wgpu::Error| drop(on_error.set(error.to_string()))));
        gpu.device.set_device_lost_callback(move |_, cause| {
            drop(on_loss.set(format!("the device was lost ({cause})")))
        });
        let renderer = Renderer::new(&gpu.device, &gpu.queue);
        Ok(Screen {
            window_size: window.inner_size(),
            window,
            instance,
            surface,
            gpu,
            renderer,
            has_vsync,
            output: None,
            framing: None,
            failure,
        })
    }

    /// The size to draw at, or `None` while the window has no area, as when it is minimised.
    fn size(&self) -> Option<[u32; 2]> {
        let (size, largest) = (self.window_size, self.gpu.device.limits().max_texture_dimension_2d);
        Some([size.width, size.height].map(|side| side.min(largest))).filter(|size| !size.contains(&0))
    }

    pub fn window(&self) -> &Window {
        &self.window
    }

    pub fn request_frame(&self) {
        if self.size().is_some() && self.window.is_minimized() != Some(true) {
            self.window.request_redraw();
        }
    }

    /// Returns false if the frame could not be shown this time.
    pub fn draw(&mut self, scene: &Scene, assets: &Assets) -> Result<bool, Error> {
        let Some(size) = self.size() else { return Ok(false) };
        let output = match self.output.take().filter(|it| [it.target.width(), it.target.height()] == size) {
            Some(output) => output,
            None => self.configure(size)?,
        };
        let (frame, is_configured) = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) => (Some(frame), true),
            CurrentSurfaceTexture::Suboptimal(frame) => (Some(frame), false),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => (None, true),
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation => (None, false),
            CurrentSurfaceTexture::Lost => {
                let surface = self.instance.create_surface(self.window.clone());
                self.surface = surface.map_err(|error| Error::Drawing(error.to_string()))?;
                (None, false)
            }
        };
        let is_shown = frame.is_some();
        if let Some(frame) = frame {
            let view = self.view(scene, assets, output.target.aspect());
            self.renderer.sync(scene, assets);
            self.renderer.render(&output.target, &view, &Overlays::default());
            let surface = frame.texture.create_view(&Default::default());
            output.presenter.present(&self.gpu.device, &self.gpu.queue, &output.target, &surface);
            self.window.pre_present_notify();
            frame.present();
        }
        self.output = Some(output).filter(|_| is_configured);
        self.failure.get().map_or(Ok(is_shown), |cause| Err(Error::Drawing(cause.trim().into())))
    }

    fn configure(&self, [width, height]: [u32; 2]) -> Result<Output, Error> {
        let mut configuration = (self.surface.get_default_config(&self.gpu.adapter, width, height))
            .ok_or_else(|| Error::Drawing("the graphics adapter does not support it".into()))?;
        configuration.present_mode =
            if self.has_vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
        self.surface.configure(&self.gpu.device, &configuration);
        Ok(Output {
            target: Target::new(&self.gpu.device, width, height, SAMPLES),
            presenter: Presenter::new(&self.gpu.device, configuration.format),
        })
    }

    fn view(&mut self, scene: &Scene, assets: &Assets, aspect: f32) -> View {
        active_camera(scene).and_then(|camera| View::of_camera(scene, camera)).unwrap_or_else(|| {
            self.framing.take_if(|(framed_for, _)| *framed_for != aspect);
            self.framing.get_or_insert_with(|| (aspect, View::of_scene(scene, assets, aspect))).1
        })
    }
}
