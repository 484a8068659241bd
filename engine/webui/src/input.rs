//! The mouse and keys. `dom/input.js` makes the events, and Blitz edits text and scrolls.

use blitz_dom::NodeId;
use blitz_traits::events::{
    BlitzKeyEvent, BlitzPointerEvent, BlitzWheelDelta, BlitzWheelEvent, DomEvent, DomEventData, KeyState,
    MouseEventButtons, PointerCoords,
};
use diorama_pages::Input;
use glam::Vec2;
use keyboard_types::{Key, Modifiers};
use serde_json::{Value, json};

use crate::{
    document::Document,
    host::{self, id},
    page::WebPage,
};

/// In CSS pixels.
const NOTCH: f32 = 48.0;
/// As in `MouseEvent.buttons`, by button.
const BUTTON_BITS: [u8; 3] = [1, 4, 2];

#[derive(Default)]
pub(crate) struct Mouse {
    /// In pixels of the picture.
    pixel: Option<Vec2>,
    buttons: u8,
    /// The text field in which a drag selects.
    field: Option<NodeId>,
}

impl WebPage {
    pub fn handle_input(&mut self, input: &Input) -> bool {
        let is_used = match *input {
            Input::Point(pixel) => self.point(pixel),
            Input::Button { button: button @ 0..3, is_down } => self.button(button, is_down),
            Input::Button { .. } => false,
            Input::Wheel(notches) => self.wheel(notches * NOTCH),
            Input::Key { ref name, is_down, shift, control } => self.key(name, is_down, shift, control),
            Input::Text(ref text) => self.type_text(text),
            Input::Blur => self.call("blur", &[]).is_null(),
        };
        self.document.borrow_mut().settle();
        is_used
    }

    fn hovered(&self) -> Option<NodeId> {
        let document = self.document.borrow();
        let place = self.mouse.pixel? / document.view.scale;
        let root = document.dom.try_root_element().map(|it| it.id);
        let node = document.dom.get_hover_node_id().or(document.dom.element_from_point(place.x, place.y));
        document.ancestry(node.or(root)?).find(|it| it.is_element()).map(|it| it.id)
    }

    fn mouse_fields(&self, button: u8) -> Value {
        let place = self.mouse.pixel.unwrap_or_default() / self.document.borrow().view.scale;
        json!({ "clientX": place.x, "clientY": place.y, "button": button, "buttons": self.mouse.buttons })
    }

    fn point(&mut self, pixel: Option<Vec2>) -> bool {
        self.mouse.pixel = pixel.filter(|it| it.is_finite());
        let mut document = self.document.borrow_mut();
        document.needs_layout |= match self.mouse.pixel.map(|pixel| document.place_of(pixel)) {
            Some(place) => document.dom.set_hover_to(place.x, place.y),
            None => document.dom.clear_hover(),
        };
        drop(document);
        self.call("point", &[self.hovered().map(id).into(), self.mouse_fields(0)]);
        if let (Some(field), Some(pixel)) = (self.mouse.field, self.mouse.pixel) {
            self.act_with_mouse(field, pixel, DomEventData::PointerMove);
        }
        self.mouse.pixel.is_some()
    }

    fn button(&mut self, button: u8, is_down: bool) -> bool {
        let bit = BUTTON_BITS[usize::from(button)];
        self.mouse.buttons = if is_down { self.mouse.buttons | bit } else { self.mouse.buttons & !bit };
        self.mouse.field = None;
        let mut document = self.document.borrow_mut();
        if button == 0 {
            document.needs_layout |=
                if is_down { document.dom.active_node() } else { document.dom.unactive_node() };
        }
        drop(document);
        let (Some(target), Some(pixel)) = (self.hovered(), self.mouse.pixel) else { return false };
        let clicks =
            self.call(if is_down { "press" } else { "lift" }, &[id(target), self.mouse_fields(button)]);
        let clicks = clicks.as_f64().unwrap_or_default().min(3.0) as u8;
        if button == 0 && clicks > 0 && self.document.borrow().is_text_field(target) {
            // Blitz counts clicks by the wall clock. One far away resets its count, and the rest come at once.
            self.act_with_mouse(target, Vec2::splat(-1e6), DomEventData::PointerDown);
            (0..clicks).for_each(|_| self.act_with_mouse(target, pixel, DomEventData::PointerDown));
            self.mouse.field = Some(target);
        }
        true
    }

    fn wheel(&mut self, delta: Vec2) -> bool {
        let (Some(target), Some(pixel)) = (self.hovered(), self.mouse.pixel) else { return false };
        let mut fields = self.mouse_fields(0);
        (fields["deltaX"], fields["deltaY"]) = (delta.x.into(), delta.y.into());
        if self.call("fire", &[id(target), json!("wheel"), fields]) == true {
            self.act_with_mouse(target, pixel, |mouse| {
                let delta = BlitzWheelDelta::Pixels((-delta.x).into(), (-delta.y).into());
                let BlitzPointerEvent { coords, buttons, mods, element, .. } = mouse;
                DomEventData::Wheel(BlitzWheelEvent { delta, coords, buttons, mods, element })
            });
        }
        true
    }

    fn key(&mut self, name: &str, is_down: bool, shift: bool, control: bool) -> bool {
        let fields = json!({ "key": name, "shiftKey": shift, "ctrlKey": control });
        let field = self.focused_field();
        let is_used = self.call("key", &[json!(if is_down { "keydown" } else { "keyup" }), fields]) == true;
        if is_down {
            self.skips_text = is_used;
        }
        // Letters come as text. Of the shortcuts only one works, since the clipboard would not replay.
        let key = name.parse().ok().filter(|key| matches!(key, Key::Named(_)) || control && name == "a");
        if let (Some(field), Some(key), true) = (field, key, is_down && !is_used) {
            let mut modifiers = Modifiers::empty();
            modifiers.set(Modifiers::SHIFT, shift);
            modifiers
                .set(if cfg!(target_os = "macos") { Modifiers::META } else { Modifiers::CONTROL }, control);
            self.edit(field, key, modifiers);
        }
        is_used || field.is_some()
    }

    fn type_text(&mut self, text: &str) -> bool {
        let Some(field) = self.focused_field() else { return false };
        let room = room_in(&self.document.borrow(), field).unwrap_or(usize::MAX);
        let text: String = text.chars().filter(|it| !it.is_control()).take(room).collect();
        if !std::mem::take(&mut self.skips_text) && !text.is_empty() {
            self.edit(field, Key::Character(text), Modifiers::empty());
        }
        true
    }

    fn focused_field(&self) -> Option<NodeId> {
        let document = self.document.borrow();
        document.focused().filter(|&it| document.is_text_field(it))
    }

    fn edit(&mut self, field: NodeId, key: Key, modifiers: Modifiers) {
        let value = |page: &WebPage| host::value(&page.document.borrow(), field).ok();
        if self.document.borrow().attribute(field, "readonly") != Ok(None) {
            return;
        }
        let (before, (code, location, text)) = (value(self), Default::default());
        let (is_auto_repeating, is_composing, state) = (false, false, KeyState::Pressed);
        let event =
            BlitzKeyEvent { key, code, modifiers, location, is_auto_repeating, is_composing, state, text };
        self.act(field, DomEventData::KeyDown(event));
        if value(self) != before {
            self.call("edited", &[id(field)]);
        }
    }

    fn act_with_mouse(
        &self,
        target: NodeId,
        pixel: Vec2,
        make: impl FnOnce(BlitzPointerEvent) -> DomEventData,
    ) {
        let document = self.document.borrow();
        let mut mouse = document.dom.root_element().synthetic_click_event_data(Modifiers::empty());
        let Vec2 { x, y } = document.place_of(pixel);
        drop(document);
        mouse.coords =
            PointerCoords { page_x: x, page_y: y, screen_x: x, screen_y: y, client_x: x, client_y: y };
        mouse.buttons = MouseEventButtons::from_bits_truncate(self.mouse.buttons);
        self.act(target, make(mouse));
    }

    /// Has Blitz do what the event does by default.
    fn act(&self, target: NodeId, data: DomEventData) {
        let (mut document, mut scrolled) = (self.document.borrow_mut(), Vec::new());
        document.settle();
        if document.node(target).is_ok_and(|node| node.flags.is_in_document()) {
            document.dom.handle_dom_event(&mut DomEvent::new(target, data), |caused| {
                scrolled.extend(matches!(caused.data, DomEventData::Scroll(_)).then_some(caused.target));
            });
            document.needs_layout = true;
        }
        drop(document);
        for node in scrolled {
            self.call("fire", &[id(node), json!("scroll"), json!({ "bubbles": false })]);
        }
    }
}

/// How many more letters a field with `maxlength` takes, counting those that are selected.
fn room_in(document: &Document, field: NodeId) -> Option<usize> {
    let limit: usize = document.attribute(field, "maxlength").ok()??.trim().parse().ok()?;
    let editor = &document.node(field).ok()?.element_data()?.text_input_data()?.editor;
    let selected = editor.selected_text().map_or(0, |it| it.chars().count());
    Some(limit.saturating_sub(editor.raw_text().chars().count() - selected))
}
