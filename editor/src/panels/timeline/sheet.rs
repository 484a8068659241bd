//! The ruler, the events and a row of keys for each track.

use diorama_animation::{
    keys::{Address, value_at},
    timelines::target_of,
};
use diorama_assets::data::{Easing, Key, TrackName};
use diorama_scene::json;
use diorama_workspace::commands::timeline::{KeyPlace, MoveKeys, RemoveKeys, SetKeys};
use egui::{
    Align2, Color32, Pos2, Rangef, Rect, Response, ScrollArea, Sense, Shape, Ui, UiBuilder, WidgetInfo,
    WidgetType, pos2, vec2,
};
use serde_json::Value;

use super::{Open, TimelinePanel};
use crate::{design::*, language::tr, session::Context};

const NAMES_WIDTH: f32 = 220.0;
const KEY: f32 = 5.5;
/// The least room between two numbers on the ruler.
const TICK_ROOM: f32 = 64.0;

/// Between seconds and the screen.
#[derive(Clone, Copy)]
pub struct Ruler {
    pub across: Rangef,
    pub length: f32,
}

impl Ruler {
    pub fn x(self, time: f32) -> f32 {
        self.across.min + time / self.length * self.across.span()
    }

    fn tick(self) -> f32 {
        let least = self.length * TICK_ROOM / self.across.span().max(1.0);
        let power = 10_f32.powf(least.log10().floor());
        [1.0, 2.0, 5.0].into_iter().map(|it| it * power).find(|&it| it >= least).unwrap_or(10.0 * power)
    }

    /// To a tenth of the ruler's marks.
    fn time(self, x: f32) -> f32 {
        let step = (self.tick() / 10.0).max(0.01);
        let time = (x - self.across.min) / self.across.span() * self.length;
        ((time / step).round() * step * 100.0).round().max(0.0) / 100.0
    }
}

/// A handle at `centre`, which is drawn as a diamond.
pub fn key_handle(ui: &Ui, id: impl std::hash::Hash, name: &str, centre: Pos2, fill: Color32) -> Response {
    let response = ui.interact(
        Rect::from_center_size(centre, vec2(2.5 * KEY, ROW)),
        ui.id().with(id),
        Sense::CLICK | Sense::DRAG,
    );
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, name));
    let corners = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)];
    let size = if response.hovered() { KEY + 1.5 } else { KEY };
    ui.painter().add(Shape::convex_polygon(
        corners.map(|it| centre + it * size).into(),
        fill,
        (1.0, tokens(ui).window),
    ));
    response
}

/// Sets a key of a track that the clip has.
pub fn set_key(cx: &mut Context<'_>, open: &Open<'_>, track: &str, time: f32, value: Option<Value>) {
    let TrackName { target, field } = TrackName::parse(track);
    let Some(target) = target_of(cx.scene, open.owner, target).map(|it| cx.name_of(it)) else { return };
    cx.run(SetKeys { field: Some(field.into()), target: Some(target), value, ..open.key_at(cx, time) });
}

impl TimelinePanel {
    pub(super) fn sheet(&mut self, ui: &mut Ui, cx: &mut Context<'_>, open: &Open<'_>) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let (whole, tokens) = (ui.available_rect_before_wrap(), tokens(ui));
        let lanes = whole.with_min_x(whole.left() + NAMES_WIDTH.min(whole.width() / 2.0));
        // There is room past the end, where a key makes the clip longer.
        let ruler = Ruler { across: lanes.x_range().shrink(2.0 * PAD), length: open.clip.duration * 1.2 };
        ui.painter().rect_filled(lanes, 0.0, tokens.window);
        ui.painter().rect_filled(lanes.with_max_x(ruler.x(open.clip.duration)), 0.0, tokens.field);
        self.show_ruler(ui, lanes, ruler);
        events(ui, cx, open, ruler);
        if !open.clip.tracks.contains_key(&self.track) {
            self.track = open.clip.tracks.keys().next().cloned().unwrap_or_default();
        }
        let below = lanes.with_min_y(ui.cursor().top());
        if open.clip.tracks.is_empty() {
            let advice = tr!("Press Record, choose a time, and move the object or change a field.");
            ui.painter().text(below.center(), Align2::CENTER_CENTER, advice, body_font(), tokens.text_soft);
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (track, keys) in &open.clip.tracks {
                let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
                self.track_name(
                    &mut ui.new_child(UiBuilder::new().max_rect(row.with_max_x(lanes.left()))),
                    cx,
                    open,
                    track,
                );
                if !self.shows_curves {
                    self.lane(ui, cx, open, (track, keys), (row.with_min_x(lanes.left()), ruler));
                }
            }
        });
        if self.shows_curves {
            self.curves(ui, cx, open, below, ruler);
        }
        if let Some(time) = self.time {
            let color = if self.is_recording { tokens.error } else { tokens.accent };
            ui.painter_at(lanes).vline(ruler.x(time), lanes.y_range(), (1.5, color));
        }
    }

    fn show_ruler(&mut self, ui: &mut Ui, lanes: Rect, ruler: Ruler) {
        let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
        let (row, tokens) = (row.with_min_x(lanes.left()), tokens(ui));
        let response = ui.interact(row, ui.id().with("ruler"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::slider(true, self.time.unwrap_or(0.0).into(), tr!("Playhead")));
        if let Some(pointer) = response.interact_pointer_pos() {
            (self.time, self.direction) = (Some(ruler.time(pointer.x).min(ruler.length)), None);
            ui.request_repaint();
        }
        let painter = ui.painter_at(lanes);
        painter.rect_filled(row, 0.0, tokens.raised);
        for time in
            (0..200_u8).map(|mark| f32::from(mark) * ruler.tick()).take_while(|&it| it <= ruler.length)
        {
            painter.vline(ruler.x(time), lanes.y_range(), (1.0, tokens.border));
            let at = pos2(ruler.x(time) + GAP, row.center().y);
            painter.text(
                at,
                Align2::LEFT_CENTER,
                show_number(time.into(), 3),
                small_font(),
                tokens.text_soft,
            );
        }
    }

    fn track_name(&mut self, ui: &mut Ui, cx: &mut Context<'_>, open: &Open<'_>, track: &str) {
        let TrackName { target, field } = TrackName::parse(track);
        let object = target_of(cx.scene, open.owner, target);
        let row = ListRow {
            text: &field.split('.').map(sentence).collect::<Vec<_>>().join(" · "),
            icon: object.map_or(icons::WARNING, |it| crate::kinds::object_icon(cx.scene, it)),
            detail: object.filter(|&it| it != open.owner).map_or(target, |it| cx.scene.name(it)),
            is_selected: self.shows_curves && self.track == track,
            buttons: &[RowButton { icon: icons::TRASH, name: &tr!("Remove the track"), lit: None }],
            ..Default::default()
        };
        let row = row.show(ui, track);
        if row.pressed.is_some() {
            let keys = vec![KeyPlace { track: track.into(), time: None }];
            cx.run(RemoveKeys { object: cx.name_of(open.owner), keys, clip: Some(open.name.clone()) });
        } else if row.response.clicked() {
            self.track = track.to_owned();
        }
    }

    fn lane(
        &mut self,
        ui: &Ui,
        cx: &mut Context<'_>,
        open: &Open<'_>,
        (track, keys): (&str, &[Key]),
        (row, ruler): (Rect, Ruler),
    ) {
        let (lane, tokens, y) =
            (ui.interact(row, ui.id().with(("lane", track)), Sense::CLICK), tokens(ui), row.center().y);
        if let Some(time) =
            lane.interact_pointer_pos().filter(|_| lane.double_clicked()).map(|it| ruler.time(it.x))
        {
            let address = Address::find(cx.scene.registry(), TrackName::parse(track).field);
            set_key(cx, open, track, time, address.ok().and_then(|it| value_at(keys, it.field, time)));
        } else if lane.clicked() {
            self.selected.clear();
        }
        for pair in
            keys.windows(2).filter(|pair| pair[0].value != pair[1].value && pair[0].easing != Easing::Step)
        {
            ui.painter().hline(ruler.x(pair[0].time)..=ruler.x(pair[1].time), y, (2.0, tokens.text_faint));
        }
        for (index, key) in keys.iter().enumerate() {
            let place = KeyPlace { track: track.into(), time: Some(key.time) };
            let is_selected = self.selected.contains(&place);
            let time = key.time + self.shift.filter(|_| is_selected).unwrap_or(0.0);
            let (name, fill) = (
                tr!("{track} key {number}", track = track, number = index + 1),
                if is_selected { tokens.accent } else { tokens.text },
            );
            let handle = key_handle(ui, (track, index), &name, pos2(ruler.x(time), y), fill);
            if handle.clicked() || (handle.drag_started() || handle.secondary_clicked()) && !is_selected {
                if !ui.input(|input| input.modifiers.shift || input.modifiers.command) {
                    self.selected.clear();
                }
                self.selected.retain(|other| *other != place);
                self.selected.push(place);
                (self.track, self.time) = (track.to_owned(), Some(key.time));
                ui.request_repaint();
            }
            if let Some(pointer) = handle.interact_pointer_pos().filter(|_| handle.dragged()) {
                self.shift = Some(ruler.time(pointer.x) - key.time);
            }
            if let Some(by) = self.shift.take_if(|_| handle.drag_stopped()) {
                self.move_selected(cx, open, by, None);
            }
            handle
                .on_hover_text(key.value.to_string())
                .context_menu(|ui| self.key_menu(ui, cx, open, key.easing));
        }
    }

    fn move_selected(&mut self, cx: &mut Context<'_>, open: &Open<'_>, by: f32, easing: Option<Easing>) {
        let keys = std::mem::take(&mut self.selected);
        cx.run(MoveKeys { object: cx.name_of(open.owner), keys, by, easing, clip: Some(open.name.clone()) });
    }

    pub(super) fn key_menu(&mut self, ui: &mut Ui, cx: &mut Context<'_>, open: &Open<'_>, current: Easing) {
        let easings = [
            (Easing::Smooth, tr!("Smooth")),
            (Easing::Linear, tr!("Linear")),
            (Easing::EaseIn, tr!("Ease in")),
            (Easing::EaseOut, tr!("Ease out")),
            (Easing::Step, tr!("Jump at the next key")),
        ];
        for (easing, title) in easings {
            if (MenuItem { title: &title, is_checked: easing == current, ..Default::default() }).show(ui) {
                self.move_selected(cx, open, 0.0, Some(easing));
            }
        }
        menu_separator(ui);
        if MenuItem::new(icons::TRASH, &tr!("Remove keys")).show(ui) {
            let keys = std::mem::take(&mut self.selected);
            cx.run(RemoveKeys { object: cx.name_of(open.owner), keys, clip: Some(open.name.clone()) });
        }
    }
}

fn events(ui: &mut Ui, cx: &mut Context<'_>, open: &Open<'_>, ruler: Ruler) {
    if open.clip.events.is_empty() {
        return;
    }
    let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    let (tokens, mut events) = (tokens(ui), open.clip.events.clone());
    ui.painter().text(
        row.left_center() + vec2(PAD, 0.0),
        Align2::LEFT_CENTER,
        tr!("Events"),
        body_font(),
        tokens.text_soft,
    );
    for (index, cue) in open.clip.events.iter().enumerate() {
        let id = ("event", index);
        let pointer = ui.pointer_latest_pos().map(|it| ruler.time(it.x).min(open.clip.duration));
        let time = pointer.filter(|_| ui.is_being_dragged(ui.id().with(id))).unwrap_or(cue.time);
        let centre = pos2(ruler.x(time), row.center().y);
        let handle = key_handle(ui, id, &cue.name, centre, tokens.warning);
        ui.painter().text(
            centre + vec2(2.0 * KEY, 0.0),
            Align2::LEFT_CENTER,
            &cue.name,
            small_font(),
            tokens.text_soft,
        );
        if let Some(time) = pointer.filter(|_| handle.drag_stopped()) {
            events[index].time = time;
        }
        let mut is_removed = false;
        egui::Popup::context_menu(&handle)
            .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| {
                ui.set_width(NAMES_WIDTH);
                text_value(ui, &tr!("Name"), &cue.name, "")
                    .1
                    .into_iter()
                    .for_each(|name| events[index].name = name);
                is_removed = MenuItem::new(icons::TRASH, &tr!("Remove the event")).show(ui);
            });
        if is_removed {
            events.remove(index);
            break;
        }
    }
    if events != open.clip.events {
        open.set(cx, "events", json::to_value(&events));
    }
}
