//! Hands the window's keys and mouse to the game.

use diorama_game::{Game, Input};
use winit::{
    event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent},
    keyboard::{KeyCode, ModifiersState, PhysicalKey},
    window::{CursorGrabMode, Window},
};

/// The name that `project.json` has for a key.
fn key_name(key: KeyCode) -> String {
    match key {
        KeyCode::ShiftLeft | KeyCode::ShiftRight => "shift".into(),
        KeyCode::ControlLeft | KeyCode::ControlRight => "control".into(),
        KeyCode::AltLeft | KeyCode::AltRight => "alt".into(),
        KeyCode::PageUp => "page_up".into(),
        KeyCode::PageDown => "page_down".into(),
        KeyCode::Equal => "equals".into(),
        // The rest are the web's names, such as KeyW, Digit1, ArrowUp and Space.
        other => {
            let name = format!("{other:?}").to_lowercase();
            ["key", "digit", "arrow"]
                .iter()
                .find_map(|kind| name.strip_prefix(kind))
                .unwrap_or(&name)
                .to_owned()
        }
    }
}

pub fn pass_on(event: &WindowEvent, input: &mut Input) {
    match event {
        WindowEvent::KeyboardInput { event, .. } => {
            if let PhysicalKey::Code(key) = event.physical_key {
                input.set(&key_name(key), event.state.is_pressed().into());
            }
        }
        WindowEvent::MouseInput { state, button, .. } => {
            let name = match button {
                MouseButton::Left => "mouse_left",
                MouseButton::Right => "mouse_right",
                MouseButton::Middle => "mouse_middle",
                _ => return,
            };
            input.set(name, state.is_pressed().into());
        }
        WindowEvent::MouseWheel { delta, .. } => {
            let up = match delta {
                MouseScrollDelta::LineDelta(_, lines) => f64::from(*lines),
                MouseScrollDelta::PixelDelta(pixels) => pixels.y,
            };
            if up != 0.0 {
                input.tap(if up > 0.0 { "wheel_up" } else { "wheel_down" });
            }
        }
        WindowEvent::CursorMoved { position, .. } => input.point_at([position.x as f32, position.y as f32]),
        WindowEvent::Resized(size) => input.resize([size.width, size.height]),
        WindowEvent::Focused(false) => input.release_keys(),
        _ => {}
    }
}

/// A key's `text` is its letter even while Ctrl is held, so a shortcut must not type it.
pub fn type_or_paste(key: &KeyEvent, held: ModifiersState, game: &mut Game) {
    let Some(text) = key.text.as_ref().filter(|_| key.state.is_pressed()) else { return };
    if !held.control_key() && !held.super_key() {
        game.input_mut().type_text(text);
    } else if text.eq_ignore_ascii_case("v")
        && game.is_typing()
        && let Ok(pasted) = arboard::Clipboard::new().and_then(|mut it| it.get_text())
    {
        game.input_mut().type_text(&pasted);
    }
}

pub fn capture_mouse(window: &Window, is_captured: bool) {
    // Each system offers one of the two ways.
    let modes = if is_captured {
        &[CursorGrabMode::Locked, CursorGrabMode::Confined][..]
    } else {
        &[CursorGrabMode::None]
    };
    let is_done = modes.iter().any(|&mode| window.set_cursor_grab(mode).is_ok());
    window.set_cursor_visible(!(is_captured && is_done));
}

#[cfg(test)]
mod tests {
    use super::{KeyCode::*, key_name};

    #[test]
    fn keys_have_the_names_that_projects_bind() {
        let names = [KeyW, Digit1, ArrowLeft, Space, ShiftRight, PageUp, F3, Equal, Escape].map(key_name);
        assert_eq!(names, ["w", "1", "left", "space", "shift", "page_up", "f3", "equals", "escape"]);
        assert!(names.iter().all(|name| diorama_project::Control::named(name).is_some()));
    }
}
