//! The workshop: one particle profile, running beside its fields.

use diorama_assets::data::{ColorStop, Data, DataFile, DataKind, ParticleProfile, SizeStop};
use diorama_components::Emitter;
use diorama_diagnostics::Level;
use diorama_particles::{Particles, color_at, scale_at};
use diorama_project::display_name;
use diorama_scene::{Body, Edit, OrderKey, Record, Scene, json};
use diorama_workspace::{
    Call,
    commands::{component, motion},
};
use egui::{Align2, Color32, Rect, ScrollArea, Sense, Ui, UiBuilder, pos2, vec2};
use glam::{Vec2, Vec3};
use serde::Serialize;

use super::Panel;
use crate::{
    design::*,
    dialogs::NameFile,
    forms::{FieldChange, FieldEdit, Form, HeldEdit, Shown},
    language::tr,
    session::{Context, LONGEST_FRAME},
    tools::OrbitCamera,
};

const FORM_WIDTH: f32 = 340.0;
const RADIANS_PER_POINT: f32 = 0.008;

#[derive(Default)]
pub struct Workshop {
    held: HeldEdit,
    stage: Option<Stage>,
}

/// A scene of one emitter.
struct Stage {
    path: String,
    scene: Scene,
    particles: Particles,
    camera: OrbitCamera,
}

impl Panel for Workshop {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let Some(path) = cx.view.edited_profile.clone() else {
            let advice = tr!("Double-click a particle profile, or press Edit the effect under an Emitter.");
            return empty_state(ui, icons::FIRE, &advice);
        };
        let loaded = cx.workspace.assets().get::<Data<ParticleProfile>>(&path);
        let saved = match &loaded.value {
            Ok(profile) => json::to_value(&profile.0),
            Err(problem) => return padded(ui, |ui| message(ui, Level::Error, problem)),
        };
        let profile: ParticleProfile = serde_json::from_value(self.held.over(&saved)).unwrap_or_default();
        let whole = ui.available_rect_before_wrap();
        let (picture, side) =
            whole.split_left_right_at_x(whole.right() - FORM_WIDTH.min(whole.width() * 0.6));
        self.stage.take_if(|stage| stage.path != path);
        self.stage = self.stage.take().or_else(|| Stage::new(&path));
        self.stage.iter_mut().for_each(|stage| stage.show(ui, cx, picture, &profile));

        let mut ui = ui.new_child(UiBuilder::new().max_rect(side));
        let is_builtin = ParticleProfile::builtin(&path).is_some();
        if is_builtin && toolbar(&mut ui, |ui| primary_button(ui, &tr!("Make a copy to change…"))).clicked()
        {
            ask_for_copy(cx, &path);
        }
        let edit = ScrollArea::vertical()
            .auto_shrink(false)
            .show(&mut ui, |ui| ui.add_enabled_ui(!is_builtin, |ui| fields(ui, cx, &profile)).inner);
        self.held.update(cx, &path, &saved, edit.inner);
    }
}

/// The selected emitters that use the original go over to the copy.
fn ask_for_copy(cx: &mut Context<'_>, original: &str) {
    let (stem, original) =
        (format!("assets/{}", original.trim_start_matches("builtin:")), original.to_owned());
    let make = move |cx: &mut Context<'_>, path: String| {
        cx.run(motion::NewParticles { path: path.clone(), like: Some(original.clone()) });
        let uses_it =
            |object: &&_| cx.scene.get::<Emitter>(**object).is_some_and(|it| it.profile.as_str() == original);
        let switch = |&object| {
            let values = json::Object::from_iter([("profile".into(), path.as_str().into())]);
            Call::new(component::Set { object: cx.name_of(object), component: "Emitter".into(), values })
        };
        let calls = cx.view.selection.handles().iter().filter(uses_it).map(switch).collect();
        cx.edit(calls, false);
        cx.view.edited_profile = Some(path);
    };
    let dialog = NameFile::new(cx, tr!("New particle profile"), &stem, ParticleProfile::SUFFIX, make);
    cx.open(dialog);
}

fn fields(ui: &mut Ui, cx: &Context<'_>, profile: &ParticleProfile) -> Option<FieldEdit> {
    let kind = DataKind::of_path(ParticleProfile::SUFFIX)?;
    let graphs = padded(ui, |ui| {
        caption(ui, &tr!("Size and colour over life. Double-click adds a stop; right-click removes one."));
        [size_curve(ui, &profile.size_over_life), color_strip(ui, &profile.color_over_life)]
    });
    let mut form = Form::new(cx);
    form.takes_file = Some(diorama_assets::formats::is_image);
    form.show(ui, kind.shape.fields(), &Shown::one(json::to_value(profile)), &kind.defaults);
    graphs.into_iter().flatten().next().or(form.edit)
}

fn size_curve(ui: &mut Ui, stops: &[SizeStop]) -> Option<FieldEdit> {
    // The scale holds still during a drag, and leaves room above the highest stop after it.
    let (id, is_held) = (ui.id().with("top"), ui.input(|input| input.pointer.any_down()));
    let fitted = stops.iter().fold(2.0, |top, stop| (stop.scale * 1.25).ceil().max(top)).min(100.0);
    let top = ui.data(|data| data.get_temp(id)).filter(|_| is_held).unwrap_or(fitted);
    ui.data_mut(|data| data.insert_temp(id, top));
    let places: Vec<_> = stops.iter().map(|stop| vec2(stop.at, stop.scale / top)).collect();
    let change = curve(ui, &tr!("Size curve"), &places, |at| scale_at(stops, at) / top)?;
    Some(changed(
        "size_over_life",
        stops,
        change,
        |stop| stop.at,
        |_, at, height| SizeStop { at, scale: height * top },
    ))
}

fn color_strip(ui: &mut Ui, stops: &[ColorStop]) -> Option<FieldEdit> {
    let shown = |at| {
        let channels = json::to_value(&color_at(stops, at));
        let [r, g, b, a] = [0, 1, 2, 3].map(|index| (channels[index].as_f64().unwrap_or(1.0) * 255.0) as u8);
        Color32::from_rgba_unmultiplied(r, g, b, a)
    };
    let change =
        gradient(ui, &tr!("Colour gradient"), &stops.iter().map(|stop| stop.at).collect::<Vec<_>>(), shown)?;
    let make = |old: Option<ColorStop>, at, _| ColorStop {
        at,
        color: old.map_or(color_at(stops, at), |it| it.color),
    };
    Some(changed("color_over_life", stops, change, |stop| stop.at, make))
}

/// A stop stays between its neighbours, so that the one being dragged keeps its index.
fn changed<T: Copy + Serialize>(
    field: &str,
    stops: &[T],
    change: StopChange,
    at: fn(&T) -> f32,
    make: impl Fn(Option<T>, f32, f32) -> T,
) -> FieldEdit {
    let mut stops = stops.to_vec();
    match change {
        StopChange::Removed(index) => drop(stops.remove(index)),
        StopChange::Added(place) => {
            stops.insert(stops.partition_point(|it| at(it) < place.x), make(None, place.x, place.y))
        }
        StopChange::Moved(index, place) => {
            let share =
                place.x.max(stops[..index].last().map_or(0.0, at)).min(stops.get(index + 1).map_or(1.0, at));
            stops[index] = make(Some(stops[index]), share, place.y);
        }
    }
    FieldEdit { path: vec![field.into()], change: FieldChange::Set(json::to_value(&stops)), is_live: true }
}

impl Stage {
    fn new(path: &str) -> Option<Stage> {
        let mut scene = Scene::new(diorama_components::registry());
        let registry = scene.registry().clone();
        let body =
            Body::named("").with(registry.value(Emitter { profile: path.into(), ..Emitter::default() }));
        let record =
            Record { id: scene.new_id(), parent: None, order: OrderKey::spread(None, None, 1)?.pop()?, body };
        scene.apply(&Edit::insert(&registry, &[record])).ok()?;
        let mut camera = OrbitCamera::default();
        (camera.target, camera.distance) = (Vec3::Y * 0.8, 4.0);
        Some(Stage { path: path.to_owned(), scene, particles: Particles::new(0), camera })
    }

    fn show(&mut self, ui: &Ui, cx: &mut Context<'_>, rect: Rect, profile: &ParticleProfile) {
        let (assets, response) =
            (cx.workspace.assets(), ui.interact(rect, ui.id().with("stage"), Sense::DRAG));
        let (seconds, wheel) =
            ui.input(|input| (input.unstable_dt.min(LONGEST_FRAME), input.smooth_scroll_delta.y));
        let (turn, pivot) = (response.drag_delta() * RADIANS_PER_POINT, self.camera.target);
        self.camera.turn(pivot, Vec2::new(turn.x, turn.y));
        if response.hovered() {
            self.camera.zoom(pivot, (-wheel * RADIANS_PER_POINT / 2.0).exp());
        }
        self.particles.draft(Some((&self.path, profile)));
        self.particles.step(&self.scene, assets, seconds, &|_| true);
        if !self.particles.is_active() {
            self.scene.handles().for_each(|emitter| self.particles.fire(&self.scene, assets, emitter));
        }
        let size = [rect.width(), rect.height()].map(|side| (side * ui.pixels_per_point()).round() as u32);
        let cards = self.particles.cards(0.0);
        let texture =
            cx.pictures.draw_cards(response.id, size, (&self.scene, assets), cards, &self.camera.view());
        let painter = ui.painter_at(rect);
        painter.image(texture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        let title =
            tr!("{name}: {count} particles", name = display_name(&self.path), count = self.particles.count());
        paint_chip(&painter, rect.left_top() + vec2(PAD, PAD), Align2::LEFT_TOP, &title);
        ui.request_repaint();
    }
}
