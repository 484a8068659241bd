//! Opens the editor's window.

use std::{path::PathBuf, sync::Arc};

use diorama_commands::{Result, refuse};
use egui_wgpu::{WgpuSetup, WgpuSetupCreateNew};

use crate::{Editor, Launch, panics};

/// Returns when the editor has been closed.
pub fn open(project: Option<PathBuf>, scene: Option<String>) -> Result<()> {
    if let Some(project) = &project {
        diorama_project::Project::open(project)?;
    }
    let event_loop = diorama_display::connect::<eframe::UserEvent>().map_err(refuse)?;
    // Asked first, since eframe only logs why it could not start.
    diorama_render::Gpu::headless().map_err(refuse)?;
    panics::install_hook();

    let mut options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default()
            .with_app_id("diorama")
            .with_inner_size([1440.0, 860.0])
            .with_min_inner_size([720.0, 460.0])
            .with_clamp_size_to_monitor_size(true),
        ..Default::default()
    };
    options.wgpu_options.wgpu_setup = graphics_setup();
    let launch = Launch { user_folder: diorama_workspace::user_folder(), project, scene, runtime: None };
    let has_started = std::cell::Cell::new(false);
    let create: eframe::AppCreator<'_> = Box::new(|creation| {
        let graphics = creation.wgpu_render_state.clone().ok_or(diorama_render::NO_ADAPTER_ADVICE)?;
        has_started.set(true);
        crate::system_font::add_when_found(creation.egui_ctx.clone());
        Ok(Box::new(Editor::new(&creation.egui_ctx, graphics, launch)))
    });
    let mut application = eframe::create_native("Diorama", options, create, &event_loop);
    event_loop.run_app(&mut application).map_err(refuse)?;
    match has_started.get() {
        true => Ok(()),
        false => Err(refuse(format!("cannot draw in a window. {}", diorama_render::NO_ADAPTER_ADVICE))),
    }
}

/// Asks for a device with what the renderer needs.
pub fn graphics_setup() -> WgpuSetup {
    WgpuSetup::CreateNew(WgpuSetupCreateNew {
        device_descriptor: Arc::new(diorama_render::device_descriptor),
        ..WgpuSetupCreateNew::without_display_handle()
    })
}
