//! The running game's frames in the editor: its keyboard, mouse and gamepads, its clock and its sound.

use std::time::Duration;

use diorama_audio::Audio;
use diorama_game::{FrameRate, Gamepads, Input};
use diorama_render::Quality;
use egui::{CursorGrab, Event, Key, PointerButton, ViewportCommand};

use super::{Request, Session};
use crate::state_machine::{ApplicationStateMachine as State, Signal};

#[derive(Default)]
pub(super) struct Playing {
    gamepads: Option<Gamepads>,
    frame_rate: FrameRate,
    preview: Option<Audio>,
}

/// What panels show of the running game, and the one thing that they set.
pub struct GameView {
    pub frames_per_second: Option<u32>,
    pub has_mouse: bool,
    pub time_scale: f32,
    /// Whether the offer to keep the edits of the last game has been turned down.
    pub is_offer_declined: bool,
}

impl Default for GameView {
    fn default() -> Self {
        GameView { frames_per_second: None, has_mouse: false, time_scale: 1.0, is_offer_declined: false }
    }
}

/// The name that `project.json` has for a key.
pub fn key_name(key: Key) -> String {
    match key {
        Key::PageUp => "page_up".into(),
        Key::PageDown => "page_down".into(),
        other => other.name().to_lowercase(),
    }
}

/// Gives the event to the game, and says whether the editor should see it too.
fn pass_on(event: &Event, input: &mut Input, has_pointer: bool, is_typing: bool) -> bool {
    match *event {
        Event::Key { key, physical_key, pressed, modifiers, .. } => {
            let name = key_name(physical_key.unwrap_or(key));
            let is_function_key = name.len() > 1 && name.starts_with('f');
            let is_shortcut = modifiers.command && !input.binds("control") && !(is_typing && name == "a")
                || is_function_key && !input.binds(&name);
            if !(is_shortcut && pressed) {
                input.set(&name, pressed.into());
            }
            return is_shortcut;
        }
        Event::PointerButton { button, pressed, .. } if has_pointer || !pressed => match button {
            PointerButton::Primary => input.set("mouse_left", pressed.into()),
            PointerButton::Secondary => input.set("mouse_right", pressed.into()),
            PointerButton::Middle => input.set("mouse_middle", pressed.into()),
            _ => {}
        },
        Event::MouseWheel { delta, .. } if has_pointer && delta.y != 0.0 => {
            input.tap(if delta.y > 0.0 { "wheel_up" } else { "wheel_down" });
        }
        Event::MouseMoved(movement) if has_pointer => input.move_mouse(movement.into()),
        Event::Text(ref text) | Event::Paste(ref text) => {
            input.type_text(text);
            return false;
        }
        Event::Copy | Event::Cut => return false,
        _ => {}
    }
    true
}

impl Session {
    /// Runs the game for one frame, if there is one.
    pub(super) fn run_game(&mut self, state: State, elapsed: Duration) {
        let is_free = self.dialog.is_none() && !self.egui.text_edit_focused();
        let has_keyboard = state == State::Playing && is_free && self.egui.input(|input| input.focused);
        let wants_mouse = self.workspace.game().is_some_and(|game| game.wants_mouse());
        self.capture_mouse(has_keyboard && wants_mouse && !self.view.is_paused);
        for problem in self.playing.preview.iter_mut().flat_map(Audio::take_problems).collect::<Vec<_>>() {
            self.report(Err(diorama_commands::refuse(problem)));
        }
        let Some(game) = self.workspace.game_mut() else {
            (self.playing.gamepads, self.view.is_paused) = (None, false);
            return;
        };
        (self.playing.preview, self.view.game.is_offer_declined) = (None, false);

        let is_typing = game.is_typing();
        let is_escape_free = has_keyboard && !game.input().binds("escape") && !is_typing;
        let is_stopped = self
            .egui
            .input(|input| input.key_pressed(Key::Escape) && (input.modifiers.shift || is_escape_free));
        if is_stopped || game.has_quit() && !self.view.is_paused {
            self.requests.push(Request::Signal(Signal::Stop));
        }
        let input = game.input_mut();
        self.playing.gamepads.get_or_insert_with(Gamepads::open).poll(input);
        let (pane, scale) = (self.view.pane_rect, self.egui.pixels_per_point());
        if pane.is_positive() {
            input.resize([pane.width(), pane.height()].map(|points| (points * scale).round() as u32));
        }
        if has_keyboard {
            let pointer = self.egui.pointer_latest_pos().filter(|_| !self.view.game.has_mouse);
            pointer.into_iter().for_each(|pointer| input.point_at(((pointer - pane.min) * scale).into()));
            let is_over_game =
                self.egui.pointer_latest_pos().is_some_and(|it| self.view.pane_rect.contains(it));
            let has_pointer = self.view.game.has_mouse || is_over_game && !self.view.is_paused;
            self.egui.input_mut(|state| {
                let held = state.modifiers;
                [("shift", held.shift), ("control", held.ctrl), ("alt", held.alt)]
                    .into_iter()
                    .for_each(|(name, is_held)| input.set(name, is_held.into()));
                state.events.retain(|event| pass_on(event, input, has_pointer, is_typing));
            });
            // Tab would otherwise walk the focus to a button, which Space would then press.
            self.egui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        } else {
            input.release_keys();
        }

        if self.view.is_paused {
            game.pause_sound();
            return;
        }
        game.set_time_scale(self.view.game.time_scale);
        self.playing.frame_rate.count(elapsed);
        self.view.game.frames_per_second = self.playing.frame_rate.per_second;
        self.workspace.advance_game(elapsed);
        self.egui.request_repaint();
    }

    pub(super) fn capture_mouse(&mut self, is_wanted: bool) {
        if std::mem::replace(&mut self.view.game.has_mouse, is_wanted) != is_wanted {
            // Each system offers one of the two ways.
            let way = if cfg!(target_os = "macos") { CursorGrab::Locked } else { CursorGrab::Confined };
            self.egui.send_viewport_cmd(ViewportCommand::CursorGrab(if is_wanted {
                way
            } else {
                CursorGrab::None
            }));
            self.egui.send_viewport_cmd(ViewportCommand::CursorVisible(!is_wanted));
        }
    }

    /// Gives the renderer the scene: between two steps for a game shown alone, and as it is where tools act on it.
    pub(super) fn sync_pictures(&mut self, state: State, quality: Quality, elapsed: Duration) {
        let holds_probes = state.is_running_game() || self.workspace.has_open_step();
        self.pictures.configure(quality, holds_probes, self.view.tools.shows_statistics);
        let was_over_limit = self.pictures.renderer.stats().objects_over_limit > 0;
        if self.workspace.game().is_some() {
            self.preview = Default::default();
        }
        match self.workspace.game_mut() {
            Some(game) if state == State::Playing => {
                self.pictures.sync_game(game, &self.view, self.egui.pixels_per_point());
            }
            Some(game) => {
                self.pictures.sync(game.scene(), game.assets(), &self.view);
                self.pictures.show_motion(true, |renderer| game.show_motion_to(renderer));
            }
            None => self.preview_motion(elapsed),
        }
        let count = self.pictures.renderer.stats().objects_over_limit;
        if count > 0 && !was_over_limit {
            let message = format!(
                "{count} objects are not drawn in full: they exceed this graphics adapter's largest buffer. \
                 They are still in the scene, and are saved."
            );
            self.workspace.log_mut().push(diorama_diagnostics::Event::new(
                diorama_diagnostics::Level::Warning,
                "render.over_limit",
                message,
            ));
        }
    }

    /// Plays a sound file, or with `None` stops the one that plays.
    pub(super) fn preview_sound(&mut self, path: Option<&str>) {
        let audio = self.playing.preview.get_or_insert_with(|| Audio::new(self.workspace.assets().clone()));
        match path {
            Some(path) => audio.preview(path),
            None => audio.silence(),
        }
    }
}
