//! The event loop of a game in a window.

use std::time::{Duration, Instant};

use diorama_display::DisplayError;
use diorama_game::{Game, STEP_SECONDS, pack::Manifest};
use diorama_scene::ChangeCursor;
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow},
    window::{Window, WindowId},
};

use crate::{error::Error, report_problems, screen::Screen};

struct Player {
    game: Game,
    manifest: Manifest,
    screen: Option<Screen>,
    is_hidden: bool,
    last_advance: Instant,
    /// How far the scene had got when it was last drawn. A scene at rest is not drawn again.
    drawn: ChangeCursor,
    failure: Option<Error>,
}

/// Plays until the window is closed.
pub fn play(game: Game, manifest: Manifest) -> Result<(), Error> {
    let (last_advance, drawn) = (Instant::now(), ChangeCursor::default());
    let mut player =
        Player { game, manifest, screen: None, is_hidden: false, last_advance, drawn, failure: None };
    diorama_display::connect::<()>()?.run_app(&mut player).map_err(DisplayError::from)?;
    player.failure.map_or(Ok(()), Err)
}

impl Player {
    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: Result<(), Error>) {
        if let Err(error) = outcome {
            self.failure.get_or_insert(error);
            event_loop.exit();
        }
    }

    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let size = LogicalSize::new(self.manifest.window.width, self.manifest.window.height);
        let attributes = Window::default_attributes().with_title(&self.manifest.name).with_inner_size(size);
        let window =
            event_loop.create_window(attributes).map_err(|error| Error::NoDisplay(error.to_string()))?;
        self.screen = Some(Screen::new(window, event_loop.owned_display_handle())?);
        // The first frame loads models and compiles shaders, and the game should not run on unseen meanwhile.
        self.draw()?;
        self.last_advance = Instant::now();
        Ok(())
    }

    fn draw(&mut self) -> Result<(), Error> {
        if let Some(screen) = &mut self.screen {
            let was_shown = screen.draw(&self.game)?;
            self.drawn = if was_shown { self.game.scene().cursor() } else { ChangeCursor::default() };
        }
        Ok(())
    }
}

impl ApplicationHandler for Player {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.screen.is_none() {
            let outcome = self.open(event_loop);
            self.stop_on_error(event_loop, outcome);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Resized(size) => {
                self.screen.iter_mut().for_each(|screen| screen.window_size = size);
                self.drawn = ChangeCursor::default();
            }
            WindowEvent::Occluded(is_hidden) => self.is_hidden = is_hidden,
            WindowEvent::RedrawRequested if !event_loop.exiting() => {
                let outcome = self.draw();
                self.stop_on_error(event_loop, outcome);
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let now = Instant::now();
        self.game.advance(now - std::mem::replace(&mut self.last_advance, now));
        report_problems(&mut self.game);
        let is_stale = self.drawn != self.game.scene().cursor();
        if let Some(screen) = self.screen.as_ref().filter(|_| is_stale && !self.is_hidden) {
            screen.request_frame();
        }
        event_loop
            .set_control_flow(ControlFlow::WaitUntil(now + Duration::from_secs_f32(STEP_SECONDS / 2.0)));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the connection to the display is still open.
        self.screen = None;
    }
}
