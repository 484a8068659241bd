//! Opens the editor's window.

use std::{
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use diorama_commands::{Result, refuse};
use egui_wgpu::{WgpuSetup, WgpuSetupCreateNew};

use crate::{Editor, Launch, panics};

/// An editor that loses its device sooner would only lose the next one too.
const SHORTEST_LIFE: Duration = Duration::from_secs(20);

/// Returns when the editor has been closed.
pub fn open(project: Option<PathBuf>, scene: Option<String>, is_trusted: bool) -> Result<()> {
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
            .with_icon(
                eframe::icon_data::from_png_bytes(include_bytes!("../../assets/icon.png"))
                    .unwrap_or_default(),
            )
            .with_inner_size([1440.0, 860.0])
            .with_min_inner_size([720.0, 460.0])
            .with_clamp_size_to_monitor_size(true),
        ..Default::default()
    };
    options.wgpu_options.wgpu_setup = graphics_setup();
    let launch = Launch { user_folder: diorama_workspace::user_folder(), project, scene, runtime: None };
    let (aftermath, start) = (std::cell::OnceCell::new(), Instant::now());
    let create: eframe::AppCreator<'_> = Box::new(|creation| {
        let graphics = creation.wgpu_render_state.clone().ok_or(diorama_render::NO_ADAPTER_ADVICE)?;
        crate::system_font::add_when_found(creation.egui_ctx.clone());
        let mut editor = Editor::new(&creation.egui_ctx, graphics, launch);
        if is_trusted {
            editor.trust_this_run();
        }
        aftermath.get_or_init(|| editor.aftermath()).0.hush_panics();
        Ok(Box::new(editor))
    });
    // On a lost device, painting panics and so does closing the window. The second during the first would abort.
    let mut application = eframe::create_native("Diorama", options, create, &event_loop);
    let outcome = catch_unwind(AssertUnwindSafe(|| event_loop.run_app(&mut application)));
    let closed = catch_unwind(AssertUnwindSafe(|| drop(application)));
    match aftermath.get() {
        Some((faults, project)) if faults.is_lost() => {
            start_again(project.lock().ok().and_then(|it| it.clone()), start)
        }
        started => {
            let outcome = outcome.and_then(|outcome| closed.map(|()| outcome));
            outcome.unwrap_or_else(|panic| resume_unwind(panic)).map_err(refuse)?;
            let failure =
                || refuse(format!("cannot draw in a window. {}", diorama_render::NO_ADAPTER_ADVICE));
            started.map(drop).ok_or_else(failure)
        }
    }
}

/// A window cannot move to a new device, so a new editor takes over, and recovers the edits from the journal.
fn start_again(project: Option<PathBuf>, start: Instant) -> Result<()> {
    let failure = || {
        refuse(
            "the graphics device was lost. No edit is lost with it: update the driver, and open the project again",
        )
    };
    let program =
        std::env::current_exe().ok().filter(|_| start.elapsed() > SHORTEST_LIFE).ok_or_else(failure)?;
    std::process::Command::new(program).args(project).spawn().map(drop).map_err(|_| failure())
}

/// Asks for a device with what the renderer needs.
pub fn graphics_setup() -> WgpuSetup {
    WgpuSetup::CreateNew(WgpuSetupCreateNew {
        device_descriptor: Arc::new(diorama_render::device_descriptor),
        ..WgpuSetupCreateNew::without_display_handle()
    })
}
