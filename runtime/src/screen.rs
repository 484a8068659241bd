//! Draws the game on a window's surface.

use std::sync::Arc;

use diorama_game::Game;
use diorama_project::WindowSettings;
use diorama_render::{Faults, Gpu, GpuError, Presenter, Renderer, Target, samples_for};
use wgpu::CurrentSurfaceTexture;
use winit::{dpi::PhysicalSize, event_loop::OwnedDisplayHandle, window::Window};

use crate::error::Error;

/// A device that is lost this often with no frame between is given up.
const MOST_LOSSES: u32 = 3;

pub struct Screen {
    window: Arc<Window>,
    /// As last reported. Asking the window panics on X11 once another program has destroyed it.
    pub window_size: PhysicalSize<u32>,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    gpu: Gpu,
    renderer: Renderer,
    settings: WindowSettings,
    /// `None` until the surface is configured, and whenever it has to be again.
    output: Option<Output>,
    /// The surface's texture, until it has been shown.
    acquired: Option<wgpu::Texture>,
    faults: Faults,
    losses: u32,
}

struct Output {
    target: Target,
    presenter: Presenter,
}

impl Screen {
    pub fn new(
        window: Window,
        display: OwnedDisplayHandle,
        settings: WindowSettings,
    ) -> Result<Screen, Error> {
        let window = Arc::new(window);
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(
            Box::new(display),
        ));
        // With no driver at all, this is the first thing to fail.
        let surface = instance.create_surface(window.clone()).map_err(|_| GpuError::NoAdapter)?;
        let (gpu, renderer, faults) = open_device(&instance, &surface, &settings)?;
        let window_size = window.inner_size();
        Ok(Screen {
            window_size,
            window,
            instance,
            surface,
            gpu,
            renderer,
            settings,
            output: None,
            acquired: None,
            faults,
            losses: 0,
        })
    }

    /// Whether the picture changes even while the scene does not.
    pub fn is_animated(&self) -> bool {
        self.renderer.is_animated()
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
    pub fn draw(&mut self, game: &mut Game) -> Result<bool, Error> {
        if let Some(outcome) = self.faults.clone().unless_lost(|| self.draw_frame(game)) {
            self.acquired = None;
            self.losses = if matches!(outcome, Ok(true)) { 0 } else { self.losses };
            return outcome;
        }
        // A lost device neither shows nor discards it, and wgpu panics if the surface goes while it is out.
        self.acquired.take().iter().for_each(wgpu::Texture::destroy);
        self.losses += 1;
        if self.losses > MOST_LOSSES {
            return Err(keeps_being_lost());
        }
        self.output = None;
        self.renew_surface()?;
        (self.gpu, self.renderer, self.faults) = open_device(&self.instance, &self.surface, &self.settings)?;
        Ok(false)
    }

    fn renew_surface(&mut self) -> Result<(), Error> {
        let surface = self.instance.create_surface(self.window.clone());
        self.surface = surface.map_err(|error| Error::Drawing(error.to_string()))?;
        Ok(())
    }

    fn draw_frame(&mut self, game: &mut Game) -> Result<bool, Error> {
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
                self.renew_surface()?;
                (None, false)
            }
        };
        let is_shown = frame.is_some();
        if let Some(frame) = frame {
            self.acquired = Some(frame.texture.clone());
            game.show_to(&mut self.renderer, size);
            self.renderer.render_game(&output.target);
            let surface = frame.texture.create_view(&Default::default());
            output.presenter.present(&self.gpu.device, &self.gpu.queue, &output.target, &surface);
            self.window.pre_present_notify();
            frame.present();
        }
        self.output = Some(output).filter(|_| is_configured);
        self.faults.take_error().map_or(Ok(is_shown), |cause| Err(Error::Drawing(cause)))
    }

    fn configure(&self, [width, height]: [u32; 2]) -> Result<Output, Error> {
        let mut configuration = (self.surface.get_default_config(&self.gpu.adapter, width, height))
            .ok_or_else(|| Error::Drawing("the graphics adapter does not support it".into()))?;
        configuration.present_mode =
            if self.settings.vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
        self.surface.configure(&self.gpu.device, &configuration);
        Ok(Output {
            target: Target::new(&self.gpu.device, width, height, samples_for(self.settings.quality)),
            presenter: Presenter::new(&self.gpu.device, configuration.format),
        })
    }
}

fn keeps_being_lost() -> Error {
    Error::Drawing("the graphics device keeps being lost".into())
}

fn open_device(
    instance: &wgpu::Instance,
    surface: &wgpu::Surface,
    settings: &WindowSettings,
) -> Result<(Gpu, Renderer, Faults), Error> {
    let (gpu, faults) = (Gpu::new(instance, Some(surface))?, Faults::default());
    faults.watch(&gpu.device);
    faults.hush_panics();
    let renderer = faults.unless_lost(|| Renderer::new(&gpu.device, &gpu.queue));
    let mut renderer = renderer.ok_or_else(keeps_being_lost)?;
    renderer.set_quality(settings.quality);
    Ok((gpu, renderer, faults))
}
