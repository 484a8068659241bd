//! Moving the view: flying, orbiting, panning and zooming, by mouse or trackpad.

use egui::{Event, Key, MouseWheelUnit, PointerButton};
use glam::{Vec2, Vec3};

use super::{Extras, Pane, aiming, transforming};
use crate::{
    design::{show_number, tokens},
    language::tr,
    session::Context,
    tools::{Lens, OrbitCamera},
};

const RADIANS_PER_POINT: f32 = 0.005;
/// How much nearer one notch of the wheel brings things.
const NOTCH: f32 = 0.85;
const FLY_KEYS: [(Key, Vec3); 6] = [
    (Key::W, Vec3::NEG_Z),
    (Key::S, Vec3::Z),
    (Key::A, Vec3::NEG_X),
    (Key::D, Vec3::X),
    (Key::Q, Vec3::NEG_Y),
    (Key::E, Vec3::Y),
];

#[derive(Default)]
pub struct Navigation {
    /// What the held drag orbits, or keeps under the pointer.
    anchor: Option<Vec3>,
    has_flown: bool,
    /// Notches of the wheel that have sped flying up.
    fly_notches: f32,
}

/// What the wheel or two fingers did in this frame.
#[derive(Default)]
struct Scrolling {
    notches: f32,
    swipe: Vec2,
}

impl Scrolling {
    fn read(input: &egui::InputState) -> Scrolling {
        let mut all = Scrolling::default();
        for event in &input.events {
            match *event {
                Event::MouseWheel { unit: MouseWheelUnit::Point, delta, modifiers, .. }
                    if modifiers.command =>
                {
                    all.notches += delta.y / 40.0;
                }
                Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => {
                    all.swipe += Vec2::new(delta.x, delta.y)
                }
                Event::MouseWheel { delta, .. } => all.notches += delta.y,
                Event::Zoom(factor) => all.notches -= factor.log(NOTCH),
                _ => {}
            }
        }
        all
    }
}

impl Navigation {
    pub fn is_under_way(&self) -> bool {
        self.anchor.is_some() || self.has_flown
    }

    pub fn update(&mut self, cx: &mut Context<'_>, pane: &mut Pane, extras: &mut Extras) {
        let through = cx.view.through.filter(|_| pane.index == 0).and_then(|id| cx.scene.find(id));
        let own = cx.view.scene.cameras[pane.index];
        let before = through.map_or(own, |_| OrbitCamera::matching(&pane.lens.view, own.distance));
        let mut camera = before;
        self.steer(cx, pane, &mut camera, extras);
        if camera == before {
            return;
        }
        match through {
            Some(object) => {
                cx.edit(vec![aiming::put_at(cx.scene, object, camera.view().world_from_view)], true)
            }
            None => {
                (cx.view.scene.cameras[pane.index], pane.lens) =
                    (camera, Lens::new(camera.view(), pane.lens.size))
            }
        }
    }

    fn steer(&mut self, cx: &mut Context<'_>, pane: &Pane, camera: &mut OrbitCamera, extras: &mut Extras) {
        let (response, speeds) = (&pane.response, &cx.preferences.settings.camera);
        let (is_held, is_right, has_ended) = cx.egui.input(|input| {
            let pointer = &input.pointer;
            (pointer.any_down(), pointer.secondary_down(), !pointer.any_down() && !pointer.any_released())
        });
        // Kept through the frame of the release, which must not count as a click.
        if has_ended {
            (self.anchor, self.has_flown) = (None, false);
        }
        let scrolling = if response.contains_pointer() || is_right {
            cx.egui.input(Scrolling::read)
        } else {
            Scrolling::default()
        };
        let moved = Vec2::new(response.drag_delta().x, response.drag_delta().y);
        let turn_speed = RADIANS_PER_POINT * speeds.turn_speed;
        let is_right = is_right && response.is_pointer_button_down_on();
        if is_right && !camera.is_orthographic {
            camera.turn(camera.eye(), moved * turn_speed * 0.7);
            self.has_flown |= response.dragged();
            return self.fly(cx, pane, camera, scrolling.notches, extras);
        }

        let is_alt_drag =
            response.dragged_by(PointerButton::Primary) && (pane.modifiers.alt || self.anchor.is_some());
        let is_dragging = is_held
            && (is_alt_drag || response.dragged_by(PointerButton::Middle) || is_right && response.dragged());
        let Some(pointer) =
            pane.pointer.filter(|_| is_dragging || scrolling.notches != 0.0 || scrolling.swipe != Vec2::ZERO)
        else {
            return;
        };
        let under = |point| aiming::ground(cx, &pane.lens, point).point;
        if scrolling.notches != 0.0 {
            let point = under(pointer);
            camera.focus(point);
            camera.zoom(point, NOTCH.powf(scrolling.notches * speeds.zoom_speed));
        }
        let pans = pane.modifiers.shift || is_right || cx.view.is_flat(pane.index);
        let find_anchor =
            |point| visible_selection(cx, pane).filter(|_| !pans).unwrap_or_else(|| under(point));
        let (anchor, moved) = match is_dragging {
            true => (*self.anchor.get_or_insert_with(|| find_anchor(pane.press.unwrap_or(pointer))), moved),
            false => (visible_selection(cx, pane).unwrap_or(camera.target), scrolling.swipe),
        };
        if pans {
            camera.shift(Vec3::new(-moved.x, moved.y, 0.0) * pane.lens.metres_per_point(anchor));
        } else if moved != Vec2::ZERO {
            camera.turn(anchor, moved * turn_speed);
            camera.focus(anchor);
        }
        if let Some(at) = pane.lens.project(anchor).filter(|_| is_dragging && !pans) {
            transforming::paint_point(pane, at, tokens(cx.egui).accent);
            extras.hint = tr!(
                "Orbiting at {distance} m",
                distance = show_number(camera.eye().distance(anchor).into(), 1)
            );
        }
    }

    fn fly(
        &mut self,
        cx: &mut Context<'_>,
        pane: &Pane,
        camera: &mut OrbitCamera,
        notches: f32,
        extras: &mut Extras,
    ) {
        cx.view.holds_keyboard = true;
        self.fly_notches = (self.fly_notches + notches).clamp(-25.0, 25.0);
        let (direction, seconds) = cx.egui.input(|input| {
            let held = FLY_KEYS.iter().filter(|(key, _)| input.key_down(*key));
            (held.map(|(_, direction)| *direction).sum::<Vec3>(), input.stable_dt.min(0.2))
        });
        let speed = cx.preferences.settings.camera.fly_speed * NOTCH.powf(-self.fly_notches);
        let speed = speed * if pane.modifiers.shift { 3.0 } else { 1.0 };
        if direction != Vec3::ZERO {
            camera.shift(direction.with_y(0.0) * speed * seconds);
            camera.target.y += direction.y * speed * seconds;
            cx.egui.request_repaint();
        }
        self.has_flown |= direction != Vec3::ZERO || notches != 0.0;
        if self.has_flown {
            extras.hint = tr!(
                "Flying at {speed} m/s. WASD, Q and E move; the wheel sets the speed.",
                speed = show_number(speed.into(), 1)
            );
        }
    }
}

/// The middle of the selection, if that is in the picture.
fn visible_selection(cx: &Context<'_>, pane: &Pane) -> Option<Vec3> {
    let middle = cx.view.selection.active().map(|_| aiming::selection_bounds(cx).center())?;
    pane.lens.project(middle).filter(|&point| pane.rect.contains(pane.on_screen(point))).map(|_| middle)
}
