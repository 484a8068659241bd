//! Decides on frame time which page gets each key and click. The page hears of it in the next step.

use std::collections::{BTreeMap, BTreeSet};

use diorama_assets::Assets;
use diorama_hud::{Event, Key, Placed};
use diorama_pages::Input;
use diorama_scene::ObjectId;
use glam::Vec2;

use super::Pages;
use crate::{Game, world::Level};

#[derive(Default)]
pub(super) struct Routing {
    /// The page that has the mouse, and where in its pixels.
    pointed: Option<(ObjectId, Vec2)>,
    /// The keys and buttons that each page has seen go down and not come up.
    held: BTreeSet<(ObjectId, &'static str)>,
    waiting: Vec<(ObjectId, Input)>,
}

impl Pages {
    /// The page in which an element has the focus, and whether that is a text field.
    pub fn focus(&self) -> Option<(ObjectId, bool)> {
        let mut shown = self.shown().map(|(id, open)| (id, open.page.borrow()));
        shown.find(|(_, page)| page.has_focus()).map(|(id, page)| (id, page.is_typing()))
    }
}

impl Routing {
    /// A drag stays with the page that it began on.
    fn dragged(&self) -> Option<ObjectId> {
        self.held.iter().find(|(_, name)| name.starts_with("mouse_")).map(|(id, _)| *id)
    }

    fn point(&mut self, now: Option<(ObjectId, Vec2)>) {
        let before = std::mem::replace(&mut self.pointed, now);
        if let Some((left, _)) = before.filter(|(id, _)| now.is_none_or(|now| now.0 != *id)) {
            self.waiting.push((left, Input::Point(None)));
        }
        if let Some((id, pixel)) = now.filter(|_| now != before) {
            self.waiting.pop_if(|last| matches!(last, (to, Input::Point(Some(_))) if *to == id));
            self.waiting.push((id, Input::Point(Some(pixel))));
        }
    }

    fn press(&mut self, id: ObjectId, key: &Key) {
        if let Some(input) = Input::of_control(key.name, true, key.shift, key.control) {
            self.held.insert((id, key.name));
            self.waiting.push((id, input));
        }
    }
}

impl Level {
    /// Offers the event to the pages and the native widgets, from the front. Says whether one took it.
    pub(crate) fn offer_to_pages_and_widgets(&mut self, event: &Event, assets: &Assets) -> bool {
        let Level { scene, pages, interface, .. } = self;
        let widgets = interface.widgets.get_mut();
        if pages.open.is_empty() {
            pages.routing = Routing::default();
            return widgets.handle(scene, assets, event);
        }
        let placed = |id: ObjectId| widgets.placed(scene.find(id)?).filter(|it| it.is_enabled());
        let listening: Vec<ObjectId> =
            pages.shown().map(|(id, _)| id).filter(|&id| placed(id).is_some()).collect();
        let focus = pages.focus().filter(|(id, _)| listening.contains(id));
        match event {
            Event::Pointer(place) => {
                let within = |it: &Placed, place: Vec2| place - it.rect.min.round();
                let under = |place: Vec2| {
                    let is_hit = |it: &Placed| {
                        listening.contains(&it.id)
                            && pages.open[&it.id].page.borrow().is_hit(within(it, place))
                    };
                    let free =
                        || widgets.inset_at(place, is_hit).filter(|_| widgets.attention.pressed.is_none());
                    pages
                        .routing
                        .dragged()
                        .and_then(placed)
                        .or_else(free)
                        .map(|it| (it.id, within(it, place)))
                };
                let pointed = place.and_then(under);
                pages.routing.point(pointed);
                widgets.handle(scene, assets, &Event::Pointer(place.filter(|_| pointed.is_none())))
                    || pointed.is_some()
            }
            Event::Press(key) if key.is_of_mouse() => {
                let pointed = pages.routing.pointed.map(|(id, _)| id);
                let blurred = focus.filter(|(id, _)| Some(*id) != pointed && key.name == "mouse_left");
                pages.routing.waiting.extend(blurred.map(|(id, _)| (id, Input::Blur)));
                pointed.into_iter().for_each(|id| pages.routing.press(id, key));
                widgets.handle(scene, assets, event) || pointed.is_some()
            }
            Event::Press(key) => {
                let input = Input::of_control(key.name, true, key.shift, key.control);
                if let Some((id, _)) =
                    focus.filter(|(_, is_typing)| input.is_some_and(|it| it.works_focus(*is_typing)))
                {
                    pages.routing.press(id, key);
                    return true;
                }
                let is_taken = widgets.handle(scene, assets, event);
                // A held key would otherwise fill a recording with its repeats.
                let hears =
                    |id: &ObjectId| !is_taken && (!key.is_repeat || focus.is_some_and(|it| it.0 == *id));
                listening.into_iter().filter(hears).for_each(|id| pages.routing.press(id, key));
                is_taken
            }
            Event::Release(name) => {
                let Routing { held, waiting, .. } = &mut pages.routing;
                for (id, _) in held.extract_if(.., |(_, held)| held == name) {
                    waiting.extend(Input::of_control(name, false, false, false).map(|input| (id, input)));
                }
                widgets.handle(scene, assets, event)
            }
            Event::Text(text) => {
                // A click that is still waiting may be about to put the focus in a field.
                let clicked =
                    pages.routing.waiting.iter().rfind(|(_, it)| matches!(it, Input::Button { .. }));
                let typed_in = focus.filter(|(_, is_typing)| *is_typing).map(|(id, _)| id);
                let hearer = clicked.map(|(id, _)| *id).or(typed_in);
                pages.routing.waiting.extend(hearer.map(|id| (id, Input::Text(text.clone()))));
                typed_in.is_some() || widgets.handle(scene, assets, event)
            }
        }
    }
}

impl Game {
    /// For the next step, by each scene's height in the stack.
    pub(crate) fn take_page_input(&mut self) -> BTreeMap<usize, Vec<(ObjectId, Input)>> {
        let waiting =
            self.levels_mut().filter(|(_, level, runs)| *runs && !level.pages.routing.waiting.is_empty());
        waiting.map(|(depth, level, _)| (depth, std::mem::take(&mut level.pages.routing.waiting))).collect()
    }
}
