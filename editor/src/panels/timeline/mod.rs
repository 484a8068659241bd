//! A keyframe clip: its controls here, its keys as a dope sheet or as curves.

mod curves;
mod sheet;

use diorama_animation::{
    keys::{ACTIVE, Address},
    timelines::clip_of,
};
use diorama_assets::data::{Cue, DataFile, Keyframes, Repeat};
use diorama_components::Timeline;
use diorama_diagnostics::Level;
use diorama_scene::{Handle, ObjectId, json};
use diorama_workspace::commands::{
    asset_settings,
    timeline::{KeyPlace, NewClip, SetKeys},
};
use egui::Ui;
use serde_json::Value;

use super::Panel;
use crate::{
    design::*,
    dialogs::NameFile,
    language::tr,
    session::{Context, LONGEST_FRAME, Playhead},
};

const FIELD_WIDTH: f32 = 72.0;
const CLIP_WIDTH: f32 = 130.0;

#[derive(Default)]
pub struct TimelinePanel {
    /// A prefab and its first instance have the same id.
    scene_path: String,
    last_frame: u64,
    owner: Option<ObjectId>,
    clip: String,
    /// Until the playhead is first moved, the scene shows as it is saved.
    time: Option<f32>,
    /// Which way it is playing, if it is.
    direction: Option<f32>,
    is_recording: bool,
    shows_curves: bool,
    /// The track whose curves are shown.
    track: String,
    selected: Vec<KeyPlace>,
    /// How far the selected keys have been dragged.
    shift: Option<f32>,
    dragged_value: Option<Value>,
    dragged_duration: Option<f32>,
}

/// The clip that is being edited.
struct Open<'a> {
    owner: Handle,
    name: String,
    path: &'a str,
    clip: &'a Keyframes,
}

impl Open<'_> {
    fn set(&self, cx: &mut Context<'_>, field: &str, value: Value) {
        let values = json::Object::from_iter([(field.to_owned(), value)]);
        cx.run(asset_settings::Set { path: self.path.to_owned(), values });
    }

    fn key_at(&self, cx: &Context<'_>, time: f32) -> SetKeys {
        SetKeys::at(cx.name_of(self.owner), &self.name, time)
    }
}

impl Panel for TimelinePanel {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let (scene, frame) = (cx.scene, ui.ctx().cumulative_frame_nr());
        if self.scene_path != cx.workspace.current_path() {
            (self.scene_path, self.owner) = (cx.workspace.current_path().to_owned(), None);
        }
        // Nothing is recorded while the panel is covered, and it must not look as if it had been.
        if std::mem::replace(&mut self.last_frame, frame) + 1 < frame && self.is_recording {
            (self.is_recording, self.time) = (false, None);
        }
        let Some((owner, timeline)) =
            self.follow_selection(cx).and_then(|it| Some((it, scene.get::<Timeline>(it)?)))
        else {
            return offer_a_clip(ui, cx, cx.view.selection.active());
        };
        if !timeline.clips.contains_key(&self.clip) {
            self.clip = timeline.clips.keys().next().cloned().unwrap_or_default();
        }
        let Some(loaded) = clip_of(timeline, cx.workspace.assets(), &self.clip) else {
            return offer_a_clip(ui, cx, Some(owner));
        };
        let (name, path) = (self.clip.clone(), timeline.clips[&self.clip].as_str());
        let open = loaded.value.as_ref().map(|clip| Open { owner, name, path, clip: &clip.0 });
        if let Some(game) = cx.workspace.game() {
            self.time = game.animation().playhead(scene, owner).filter(|it| it.0 == self.clip).map(|it| it.1);
            (self.direction, self.is_recording) = (None, false);
            ui.disable();
        }
        toolbar(ui, |ui| {
            self.choose_clip(ui, cx, owner, timeline);
            open.iter().for_each(|open| self.controls(ui, cx, open));
        });
        match open {
            Ok(open) => {
                self.advance(ui, open.clip);
                self.sheet(ui, cx, &open);
            }
            Err(problem) => return padded(ui, |ui| message(ui, Level::Error, problem)),
        }
        let (owner, is_recording) = (scene.id(owner), self.is_recording);
        cx.view.playhead =
            self.time.map(|time| Playhead { owner, clip: self.clip.clone(), time, is_recording });
    }
}

fn offer_a_clip(ui: &mut Ui, cx: &mut Context<'_>, object: Option<Handle>) {
    let Some(object) = object else {
        return empty_state(ui, icons::FILM_SLATE, &tr!("Select an object to animate."));
    };
    let title = tr!("Animate {name}…", name = cx.scene.name(object));
    if toolbar(ui, |ui| primary_button(ui, &title)).clicked() {
        ask_for_clip(cx, object);
    }
    empty_state(ui, icons::FILM_SLATE, &tr!("A clip holds keys for the fields of an object, and of others."));
}

fn ask_for_clip(cx: &mut Context<'_>, object: Handle) {
    let (name, stem) = (
        cx.name_of(object),
        format!("assets/{}", cx.scene.name(object).to_lowercase().replace([' ', '/'], "-")),
    );
    let make = move |cx: &mut Context<'_>, path| cx.run(NewClip { object: name.clone(), path });
    let dialog = NameFile::new(cx, tr!("New clip"), &stem, Keyframes::SUFFIX, make);
    cx.open(dialog);
}

impl TimelinePanel {
    /// The selection's nearest Timeline. It stays while recording, and while one of its targets is selected.
    fn follow_selection(&mut self, cx: &Context<'_>) -> Option<Handle> {
        let (scene, active) = (cx.scene, cx.view.selection.active());
        let nearest = active.and_then(|it| scene.lineage(it).find(|&it| scene.get::<Timeline>(it).is_some()));
        let targets_it = |timeline: &Timeline| {
            timeline.targets.values().any(|it| Some(it.0) == active.map(|it| scene.id(it)))
        };
        let stays = |&owner: &Handle| {
            scene.get::<Timeline>(owner).is_some_and(|it| self.is_recording || targets_it(it))
        };
        let owner = self.owner.and_then(|id| scene.find(id)).filter(stays).or(nearest);
        if self.owner != owner.map(|it| scene.id(it)) {
            *self = TimelinePanel {
                owner: owner.map(|it| scene.id(it)),
                shows_curves: self.shows_curves,
                scene_path: std::mem::take(&mut self.scene_path),
                last_frame: self.last_frame,
                ..Self::default()
            };
        }
        owner
    }

    fn choose_clip(&mut self, ui: &mut Ui, cx: &mut Context<'_>, owner: Handle, timeline: &Timeline) {
        ui.allocate_ui(egui::vec2(CLIP_WIDTH, ROW), |ui| {
            dropdown(ui, &tr!("Clip"), (icons::FILM_SLATE, &self.clip.clone()), |ui| {
                for name in timeline.clips.keys() {
                    if (MenuItem { title: name, is_checked: *name == self.clip, ..Default::default() })
                        .show(ui)
                    {
                        (self.clip, self.selected) = (name.clone(), Vec::new());
                    }
                }
                menu_separator(ui);
                if MenuItem::new(icons::PLUS, &tr!("New clip…")).show(ui) {
                    ask_for_clip(cx, owner);
                }
            });
        });
    }

    fn controls(&mut self, ui: &mut Ui, cx: &mut Context<'_>, open: &Open<'_>) {
        let (time, is_playing) = (self.time.unwrap_or(0.0), self.direction.is_some());
        if icon_button(
            ui,
            if is_playing { icons::PAUSE } else { icons::PLAY },
            &tr!("Play the clip"),
            is_playing,
        )
        .clicked()
        {
            (self.direction, self.time) =
                ((!is_playing).then_some(1.0), Some(if time < open.clip.duration { time } else { 0.0 }));
        }
        if icon_button(ui, icons::STOP, &tr!("Show the scene as it is saved"), false).clicked() {
            (self.direction, self.time, self.is_recording) = (None, None, false);
        }
        if icon_button(ui, icons::RECORD, &tr!("Record changes as keys"), self.is_recording).clicked() {
            (self.direction, self.time, self.is_recording) = (None, Some(time), !self.is_recording);
        }
        let seconds = |ui: &mut Ui, name: &str, min: f64, value: f32| {
            let number = Number {
                name,
                unit: "s",
                min: Some(min),
                max: Some(86_400.0),
                is_whole: false,
                stripe: None,
            };
            number.show(ui, FIELD_WIDTH, value.into(), false).map(|edit| edit.value as f32)
        };
        self.time = seconds(ui, &tr!("Time"), 0.0, time).or(self.time);
        caption(ui, "/");
        let duration = self.dragged_duration.unwrap_or(open.clip.duration);
        self.dragged_duration = seconds(ui, &tr!("Duration"), 0.01, duration).or(self.dragged_duration);
        if let Some(duration) = self.dragged_duration.take_if(|_| ui.input(|input| !input.pointer.any_down()))
        {
            open.set(cx, "duration", json::to_value(&duration));
        }
        let repeats = [Repeat::Once, Repeat::Loop, Repeat::PingPong];
        let current = repeats.iter().position(|&it| it == open.clip.repeat).unwrap_or_default();
        if let Some(index) = segments(ui, &[tr!("Once"), tr!("Loop"), tr!("Ping-pong")], current) {
            open.set(cx, "repeat", json::to_value(&repeats[index]));
        }
        icon_menu(ui, icons::DIAMOND, &tr!("Add a key for a field"), |ui| key_menu(ui, cx, open, time));
        if icon_button(ui, icons::FLAG, &tr!("Add an event"), false).clicked() {
            let events = [&open.clip.events[..], &[Cue { time, name: "event".into() }]].concat();
            open.set(cx, "events", json::to_value(&events));
        }
        if let Some(index) = segments(ui, &[tr!("Keys"), tr!("Curves")], self.shows_curves.into()) {
            self.shows_curves = index == 1;
        }
    }

    fn advance(&mut self, ui: &Ui, clip: &Keyframes) {
        let (Some(direction), Some(time)) = (self.direction, &mut self.time) else { return };
        *time += direction * ui.input(|input| input.unstable_dt.min(LONGEST_FRAME));
        match clip.repeat {
            _ if (0.0..clip.duration).contains(time) => {}
            Repeat::Once => self.direction = None,
            Repeat::Loop => *time = time.rem_euclid(clip.duration),
            Repeat::PingPong => self.direction = Some(if *time < 0.0 { 1.0 } else { -1.0 }),
        }
        *time = time.clamp(0.0, clip.duration);
        ui.request_repaint();
    }
}

/// The fields of the selected object that can have keys.
fn key_menu(ui: &mut Ui, cx: &mut Context<'_>, open: &Open<'_>, time: f32) {
    let (scene, object) = (cx.scene, cx.view.selection.active().unwrap_or(open.owner));
    let mut chosen = MenuItem::new(icons::POWER, &tr!("Active")).show(ui).then(|| ACTIVE.to_owned());
    for kind in scene.component_ids(object).map(|id| scene.registry().get(id)) {
        let can_be_keyed = |name: &String| {
            let address = Address::find(scene.registry(), name);
            address.is_ok_and(|it| {
                it.can_be_keyed() && it.read(scene, object).is_some_and(|value| !value.is_null())
            })
        };
        let named =
            kind.shape.fields().iter().map(|field| (field, format!("{}.{}", kind.info.name, field.name)));
        let fields: Vec<_> = named.filter(|(_, name)| can_be_keyed(name)).collect();
        if !fields.is_empty() {
            submenu(ui, icon_named(kind.info.icon), &sentence(kind.info.name), |ui| {
                for (field, name) in fields {
                    if MenuItem::new("", &sentence(&field.name)).show(ui) {
                        chosen = Some(name);
                    }
                }
            });
        }
    }
    if chosen.is_some() {
        cx.run(SetKeys { field: chosen, target: Some(cx.name_of(object)), ..open.key_at(cx, time) });
    }
}
