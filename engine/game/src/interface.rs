//! A scene's interface gets input before the game does, on frame time. What comes of that enters the next step.

use std::{cell::RefCell, collections::BTreeMap};

use diorama_assets::Assets;
use diorama_components::{CheckBox, LinkEvent, Slider, TextField};
use diorama_hud::{Attention, Event, Happening, Key, Widgets};
use diorama_scene::ObjectId;
use diorama_script::Data;

use crate::{Game, input::Raw, sprites::set, world::Level};

#[derive(Default)]
pub(crate) struct Interface {
    /// Drawing lays them out too, and has the game only to read.
    pub widgets: RefCell<Widgets>,
    /// What the steps have been told, which is all that scripts may see.
    pub known: Attention,
    /// What happened in this step.
    pub news: Vec<Happening>,
}

impl Level {
    /// Says whether the interface took the event.
    fn offer(&mut self, event: &Event, assets: &Assets) -> bool {
        self.offer_to_pages_and_widgets(event, assets)
    }

    /// Changes the scene as the player has asked. Gives the widget, and the method that scripts are told by.
    fn apply(&mut self, happening: &Happening) -> Option<(ObjectId, &'static str)> {
        let Level { scene, interface, wiring, .. } = self;
        interface.known.follow(happening);
        interface.widgets.get_mut().attention.follow(happening);
        match *happening {
            Happening::Hover(_) | Happening::Press(_) | Happening::Focus(_) => None,
            Happening::Click(id) => {
                let object = scene.find(id)?;
                wiring.note(id, LinkEvent::Click, String::new());
                let Some(old) = scene.get::<CheckBox>(object) else { return Some((id, "clicked")) };
                set(scene, object, CheckBox { checked: !old.checked, ..old.clone() });
                Some((id, "changed"))
            }
            Happening::Slide(id, value) => {
                let object = scene.find(id)?;
                set(scene, object, Slider { value, ..*scene.get(object)? });
                Some((id, "changed"))
            }
            Happening::Type(id, ref text) => {
                let object = scene.find(id)?;
                set(
                    scene,
                    object,
                    TextField { text: text.clone(), ..scene.get::<TextField>(object)?.clone() },
                );
                Some((id, "changed"))
            }
            Happening::Submit(id) => Some((id, "submitted")),
        }
    }
}

impl Game {
    /// From the top down, each with its height in the stack and whether it runs.
    pub(crate) fn levels_mut(&mut self) -> impl Iterator<Item = (usize, &mut Level, bool)> {
        let top = &mut self.world.as_mut().expect("scripts have given the world back").level;
        let above = [(self.suspended.len(), top)];
        let below = self.suspended.iter_mut().map(|(level, _)| level).enumerate().rev();
        above.into_iter().chain(below).scan(false, |is_blocked, (depth, level)| {
            let runs = !*is_blocked;
            *is_blocked |= level.is_blocking;
            Some((depth, level, runs))
        })
    }

    /// Offers each key, click and movement that has come to the interfaces, and the rest to the actions.
    pub(crate) fn route_input(&mut self) {
        let (assets, window) =
            (self.assets().clone(), self.input.screen.map_or(self.world().screen(), |it| it.as_vec2()));
        for (_, level, _) in self.levels_mut() {
            level.interface.widgets.get_mut().sync(&level.scene, &assets, window);
        }
        self.offer_pointer(&assets);
        for raw in std::mem::take(&mut self.input.unrouted) {
            match raw {
                Raw::Pointer(place) => {
                    self.input.pointer = Some(place);
                    self.offer_pointer(&assets);
                }
                Raw::Text(text) => _ = self.offer(&Event::Text(text), &assets),
                Raw::Control(control, value) => {
                    let event = self.input.event_of(control, value);
                    let is_taken = event.is_some_and(|event| self.offer(&event, &assets));
                    self.input.pass(control, value, is_taken);
                }
            }
        }
    }

    fn offer_pointer(&mut self, assets: &Assets) {
        let mut place = self.input.pointer.filter(|_| !self.wants_mouse());
        for (_, level, runs) in self.levels_mut() {
            if level.offer(&Event::Pointer(place.filter(|_| runs)), assets) {
                place = None;
            }
        }
    }

    fn offer(&mut self, event: &Event, assets: &Assets) -> bool {
        match event {
            // A scene may have been covered since the press.
            Event::Release(_) => {
                self.levels_mut().filter_map(|it| it.1.offer(event, assets).then_some(())).count() > 0
            }
            Event::Press(Key { name: "tab", .. }) if self.input.binds("tab") && !self.has_focus() => false,
            _ => self.levels_mut().any(|(_, level, runs)| runs && level.offer(event, assets)),
        }
    }

    /// Whether a widget has the focus, and so takes the keys that work it.
    pub fn has_focus(&self) -> bool {
        self.running_levels().any(|level| {
            level.interface.widgets.borrow().attention.focused.is_some() || level.pages.focus().is_some()
        })
    }

    /// Whether a text field has the focus.
    pub fn is_typing(&self) -> bool {
        self.running_levels().any(|level| {
            let focused = level.interface.widgets.borrow().attention.focused;
            focused.and_then(|id| level.scene.get::<TextField>(level.scene.find(id)?)).is_some()
                || level.pages.focus().is_some_and(|(_, is_typing)| is_typing)
        })
    }

    /// The middle of a widget of the top scene, in pixels, if it shows.
    pub fn middle_of_widget(&mut self, id: ObjectId) -> Option<[f32; 2]> {
        self.route_input();
        let Level { scene, interface, .. } = &mut self.world_mut().level;
        Some(interface.widgets.get_mut().placed(scene.find(id)?)?.rect.center().into())
    }

    /// For the next step, by each scene's height in the stack.
    pub(crate) fn take_happenings(&mut self) -> BTreeMap<usize, Vec<Happening>> {
        let of_level = |(depth, level, runs): (usize, &mut Level, bool)| {
            let Interface { widgets, known, .. } = &mut level.interface;
            let widgets = widgets.get_mut();
            let all: Vec<_> = widgets.attention.since(*known).chain(widgets.take_happenings()).collect();
            (runs && !all.is_empty()).then_some((depth, all))
        };
        self.levels_mut().filter_map(of_level).collect()
    }

    /// Applies them to the scene that the world holds. The scripts of each widget and of its ancestors are told.
    pub(crate) fn hear_interface(&mut self, happenings: &[Happening]) {
        happenings.clone_into(&mut self.world_mut().level.interface.news);
        for happening in happenings {
            let level = &mut self.world_mut().level;
            let mut calls = Vec::new();
            if let Happening::Hover(now) = happening {
                calls.extend(level.interface.known.hovered.map(|id| (id, "hover_leave")));
                calls.extend(now.map(|id| (id, "hover_enter")));
            }
            calls.extend(level.apply(happening));
            for (widget, method) in calls {
                let scene = self.scene();
                let lineage = scene.find(widget).into_iter().flat_map(|it| scene.lineage(it));
                let told: Vec<ObjectId> = lineage.map(|it| scene.id(it)).collect();
                self.run_scripts(|runner| {
                    told.iter().for_each(|&id| runner.notify(id, method, &Data::Object(widget)))
                });
            }
        }
    }
}
