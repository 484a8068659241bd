//! The event loop of a game in a window.

use std::time::{Duration, Instant};

use diorama_display::DisplayError;
use diorama_game::{FrameRate, Game, Gamepads, STEP_SECONDS, pack::Manifest, saved::SaveFile};
use diorama_scene::ChangeCursor;
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::{DeviceEvent, DeviceId, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow},
    keyboard::{KeyCode, ModifiersState},
    window::{Fullscreen, Icon, Window, WindowId},
};

use crate::{controls, error::Error, log::warn, report_problems, screen::Screen};

struct Player<'a> {
    game: &'a mut Game,
    manifest: Manifest,
    icon: Option<Icon>,
    held: ModifiersState,
    save_file: Option<&'a mut SaveFile>,
    gamepads: Gamepads,
    screen: Option<Screen>,
    is_hidden: bool,
    /// False from Escape or a loss of focus until the next click.
    may_capture: bool,
    has_mouse: bool,
    last_advance: Instant,
    last_frame: Instant,
    frame_rate: FrameRate,
    /// How far the scene had got when it was last drawn, if it was at rest. It is then not drawn again.
    drawn: ChangeCursor,
    failure: Option<Error>,
}

/// Plays until the window is closed or the game quits.
pub fn play(
    game: &mut Game,
    manifest: Manifest,
    icon: Option<Vec<u8>>,
    save_file: Option<&mut SaveFile>,
) -> Result<(), Error> {
    let event_loop = diorama_display::connect::<()>()?;
    game.enable_sound();
    let icon = icon.and_then(|png| image::load_from_memory_with_format(&png, image::ImageFormat::Png).ok());
    let mut player = Player {
        game,
        manifest,
        icon: icon.and_then(|it| Icon::from_rgba(it.to_rgba8().into_raw(), it.width(), it.height()).ok()),
        held: ModifiersState::empty(),
        save_file,
        gamepads: Gamepads::open(),
        screen: None,
        is_hidden: false,
        may_capture: false,
        has_mouse: false,
        last_advance: Instant::now(),
        last_frame: Instant::now(),
        frame_rate: FrameRate::default(),
        drawn: ChangeCursor::default(),
        failure: None,
    };
    event_loop.run_app(&mut player).map_err(DisplayError::from)?;
    player.failure.map_or(Ok(()), Err)
}

impl Player<'_> {
    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: Result<(), Error>) {
        if let Err(error) = outcome {
            self.failure.get_or_insert(error);
            event_loop.exit();
        }
    }

    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Error> {
        let size = LogicalSize::new(self.manifest.window.width, self.manifest.window.height);
        let attributes = Window::default_attributes()
            .with_title(&self.manifest.name)
            .with_inner_size(size)
            .with_window_icon(self.icon.take())
            .with_fullscreen(self.manifest.window.fullscreen.then_some(Fullscreen::Borderless(None)));
        let window =
            event_loop.create_window(attributes).map_err(|error| Error::NoDisplay(error.to_string()))?;
        self.game.input_mut().resize(window.inner_size().into());
        self.screen = Some(Screen::new(window, event_loop.owned_display_handle(), self.manifest.window)?);
        // The first frame loads models and compiles shaders, and the game should not run on unseen meanwhile.
        self.draw()?;
        self.last_advance = Instant::now();
        Ok(())
    }

    fn draw(&mut self) -> Result<(), Error> {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        let is_final = screen.draw(self.game)? && !self.game.is_gliding() && !screen.is_animated();
        self.drawn = if is_final { self.game.scene().cursor() } else { ChangeCursor::default() };
        if let (true, Some(rate)) =
            (self.frame_rate.count(elapsed) && self.manifest.window.show_fps, self.frame_rate.per_second)
        {
            screen.window().set_title(&format!("{} – {rate} fps", self.manifest.name));
        }
        Ok(())
    }

    /// Alt+Enter, and F11 unless the game binds it.
    fn switches_fullscreen(&self, event: &WindowEvent) -> bool {
        let WindowEvent::KeyboardInput { event, is_synthetic: false, .. } = event else { return false };
        let is_key = event.physical_key == KeyCode::Enter && self.held.alt_key()
            || event.physical_key == KeyCode::F11 && !self.game.input().binds("f11");
        is_key && event.state.is_pressed() && !event.repeat
    }

    fn follow_mouse_capture(&mut self) {
        let is_wanted = self.may_capture && self.game.wants_mouse();
        if let Some(screen) = self.screen.as_ref().filter(|_| is_wanted != self.has_mouse) {
            controls::capture_mouse(screen.window(), is_wanted);
            self.has_mouse = is_wanted;
        }
    }
}

impl ApplicationHandler for Player<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.screen.is_none() {
            let outcome = self.open(event_loop);
            self.stop_on_error(event_loop, outcome);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if self.switches_fullscreen(&event) {
            let Some(window) = self.screen.as_ref().map(Screen::window) else { return };
            return window
                .set_fullscreen(window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
        }
        controls::pass_on(&event, self.game.input_mut());
        match event {
            WindowEvent::ModifiersChanged(held) => self.held = held.state(),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Resized(size) => {
                self.screen.iter_mut().for_each(|screen| screen.window_size = size);
                self.drawn = ChangeCursor::default();
            }
            WindowEvent::Occluded(is_hidden) => self.is_hidden = is_hidden,
            WindowEvent::Focused(has_focus) => self.may_capture = has_focus,
            WindowEvent::MouseInput { .. } => self.may_capture = true,
            WindowEvent::KeyboardInput { event, .. } if event.physical_key == KeyCode::Escape => {
                self.may_capture &= self.game.input().binds("escape");
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                controls::type_or_paste(&event, self.held, self.game);
            }
            WindowEvent::RedrawRequested if !event_loop.exiting() => {
                let outcome = self.draw();
                self.stop_on_error(event_loop, outcome);
            }
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (DeviceEvent::MouseMotion { delta: (x, y) }, true) = (event, self.may_capture) {
            self.game.input_mut().move_mouse([x as f32, y as f32]);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if event_loop.exiting() {
            return;
        }
        let now = Instant::now();
        self.gamepads.poll(self.game.input_mut());
        self.game.advance(now - std::mem::replace(&mut self.last_advance, now));
        report_problems(self.game);
        self.save_file.iter_mut().filter_map(|file| file.keep(self.game.saved_data()).err()).for_each(warn);
        if self.game.has_quit() {
            return event_loop.exit();
        }
        self.follow_mouse_capture();

        let mut wake = now + Duration::from_secs_f32(STEP_SECONDS / 2.0);
        let is_stale = self.drawn != self.game.scene().cursor() || self.game.is_gliding();
        if let Some(screen) = self.screen.as_ref().filter(|_| is_stale && !self.is_hidden) {
            match self.last_frame
                + Duration::from_secs(1).checked_div(self.manifest.window.frame_limit).unwrap_or_default()
            {
                due if due <= now => screen.request_frame(),
                due => wake = wake.min(due),
            }
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(wake));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the connection to the display is still open.
        self.screen = None;
    }
}
