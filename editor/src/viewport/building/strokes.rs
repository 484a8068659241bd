//! Strokes of a round brush: sculpting and painting terrain, and scattering.

use diorama_components::{Scatter, Terrain};
use diorama_geometry::Ray;
use diorama_scene::ObjectId;
use diorama_shapes::terrain::Ground;
use diorama_workspace::commands::{
    object, scatter,
    terrain::{self, Mode},
};
use glam::{Affine3A, Vec3, Vec3Swizzles};

use super::*;
use crate::{
    design::tokens,
    language::tr,
    tools::building::{TerrainMode, Trail},
    viewport::aiming,
};

const RING_POINTS: u8 = 64;

#[derive(Default)]
pub struct Strokes {
    held: Option<Held>,
}

struct Held {
    trail: Trail,
    /// As it was when the stroke began. Aiming at the rising ground would drag the stroke towards the eye.
    terrain: Option<Land>,
    is_reversed: bool,
    seed: u32,
}

#[derive(Clone)]
struct Land {
    id: ObjectId,
    ground: Ground,
    world: Affine3A,
}

impl Land {
    fn of(cx: &Context<'_>, object: Handle) -> Option<Land> {
        let (ground, world) = (Ground::of(cx.scene, object)?, cx.scene.world(object));
        world.inverse().is_finite().then(|| Land { id: cx.scene.id(object), ground, world })
    }

    fn cast(&self, ray: &Ray) -> Option<f32> {
        self.ground.cast(&ray.transformed(&self.world.inverse()), false).map(|hit| hit.distance)
    }

    /// The point of its surface that is over or under a point; past its edge, that point.
    fn drape(&self, point: Vec3) -> Vec3 {
        let own = self.world.inverse().transform_point3(point);
        self.ground
            .surface_at(own.xz())
            .map_or(point, |(height, _)| self.world.transform_point3(own.with_y(height + 0.03)))
    }
}

fn land_under(cx: &Context<'_>, ray: &Ray) -> Option<Land> {
    let terrains = cx.scene.iter::<Terrain>().map(|(object, _)| object);
    let open = terrains.filter(|&it| cx.scene.is_enabled(it) && cx.view.can_pick(cx.scene, it));
    let hits =
        open.filter_map(|object| Land::of(cx, object)).filter_map(|land| Some((land.cast(ray)?, land)));
    hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, land)| land)
}

/// The cursor: a ring that lies on the terrain, or else flat on the surface.
fn add_ring(cx: &Context<'_>, (center, normal): (Vec3, Vec3), land: Option<ObjectId>, extras: &mut Extras) {
    let land = land.and_then(|id| Land::of(cx, cx.scene.find(id)?));
    let ((across, along), radius) = (normal.any_orthonormal_pair(), cx.view.tools.building.radius as f32);
    for (share, width) in [(1.0, 2.0), (0.04, 1.5)] {
        let point = |index: u8| {
            let (sin, cos) = (f32::from(index) / f32::from(RING_POINTS) * std::f32::consts::TAU).sin_cos();
            let point = center + (across * cos + along * sin) * radius * share;
            land.as_ref().map_or(point, |land| land.drape(point))
        };
        add_polyline(
            extras,
            &(0..=RING_POINTS).map(point).collect::<Vec<_>>(),
            tokens(cx.egui).accent,
            width,
            true,
        );
    }
}

/// A stroke starts when the button goes down, before the pointer has moved.
fn is_pressing(cx: &Context<'_>, pane: &Pane, hand: &Hand) -> bool {
    let is_down =
        pane.response.is_pointer_button_down_on() && cx.egui.input(|input| input.pointer.primary_down());
    is_down && !cx.view.is_drag_cancelled || hand.button == Button::Clicked
}

impl Strokes {
    fn begin(&mut self, cx: &Context<'_>, hand: &Hand, terrain: Option<Land>) -> &mut Held {
        let seed = cx.workspace.shown_history().map_or(0, |history| history.bytes() as u32);
        self.held.get_or_insert_with(|| Held {
            trail: Trail::default(),
            terrain,
            is_reversed: hand.shift,
            seed,
        })
    }

    /// Ends a stroke whose button is up. Gives it, unless it was cancelled.
    fn end(&mut self, cx: &Context<'_>) -> Option<Held> {
        let is_up = !cx.egui.input(|input| input.pointer.primary_down());
        self.held.take_if(|_| is_up || cx.view.is_drag_cancelled).filter(|_| !cx.view.is_drag_cancelled)
    }

    pub(super) fn sculpt(
        &mut self,
        cx: &mut Context<'_>,
        pane: &Pane,
        hand: Option<Hand>,
        extras: &mut Extras,
    ) {
        let (mode, radius) = (cx.view.tools.building.terrain_mode, cx.view.tools.building.radius as f32);
        let is_ramp = mode == TerrainMode::Sculpt(Mode::Ramp);
        extras.hint = match mode {
            _ if cx.scene.iter::<Terrain>().next().is_none() => {
                tr!("There is no terrain yet. Add one from the bar above.")
            }
            _ if is_ramp => tr!("Drag from one end of the ramp to the other."),
            TerrainMode::Sculpt(Mode::Raise | Mode::Lower) => {
                tr!("Drag to sculpt. Shift goes the other way.")
            }
            TerrainMode::Sculpt(_) => tr!("Drag over the terrain."),
            TerrainMode::Paint => tr!("Drag to paint. Shift rubs paint off."),
            TerrainMode::Holes => tr!("Drag to make holes. Shift fills them."),
        };
        let aim = hand.and_then(|hand| {
            let ray = pane.lens.ray(hand.at);
            let land =
                self.held.as_ref().map_or_else(|| land_under(cx, &ray), |held| held.terrain.clone())?;
            Some((hand, ray.at(land.cast(&ray)?), land))
        });
        if let Some((hand, point, land)) = aim {
            add_ring(cx, (point, Vec3::Y), Some(land.id), extras);
            if is_pressing(cx, pane, &hand) {
                let (held, seconds) =
                    (self.begin(cx, &hand, Some(land)), cx.egui.input(|input| input.stable_dt));
                if is_ramp {
                    let ends = vec![held.trail.dabs.first().copied().unwrap_or(point), point];
                    add_polyline(extras, &ends, tokens(cx.egui).accent, 2.0, true);
                    if std::mem::replace(&mut held.trail.dabs, ends.clone()) != ends {
                        cx.edit(held.on_terrain(cx, ends), true);
                    }
                } else {
                    let dabs = held.trail.follow(point, radius, seconds);
                    cx.egui.request_repaint();
                    if !dabs.is_empty() {
                        cx.request(Request::PreviewMore(held.on_terrain(cx, dabs)));
                    }
                }
            }
        }
        // The whole stroke as one command takes far less of the history than its dabs did.
        if let Some(held) = self.end(cx) {
            cx.edit(held.on_terrain(cx, held.trail.dabs.clone()), true);
        }
    }

    pub(super) fn scatter(
        &mut self,
        cx: &mut Context<'_>,
        pane: &Pane,
        hand: Option<Hand>,
        extras: &mut Extras,
    ) {
        extras.hint = tr!(
            "Drag over any surface to scatter. Shift erases. The inspector has the model and the density."
        );
        let is_surface =
            |object| cx.scene.get::<Scatter>(object).is_none() && !cx.view.concealed.contains(&object);
        let aim = hand.and_then(|hand| Some((hand, aiming::hit(cx, &pane.lens, hand.at, is_surface)?)));
        if let Some((hand, hit)) = aim {
            let land =
                self.held.as_ref().map_or_else(|| Land::of(cx, hit.handle), |held| held.terrain.clone());
            let normal = if land.is_some() || hit.normal.y > 0.7 { Vec3::Y } else { hit.normal };
            add_ring(cx, (hit.point, normal), land.as_ref().map(|land| land.id), extras);
            if is_pressing(cx, pane, &hand) {
                self.scatter_at(cx, &hand, (hit.point, normal), land);
            }
        }
        self.end(cx);
    }

    fn scatter_at(
        &mut self,
        cx: &mut Context<'_>,
        hand: &Hand,
        (point, normal): (Vec3, Vec3),
        land: Option<Land>,
    ) {
        let selected = cx.view.selection.handles().iter().copied();
        let mut objects: Vec<Handle> = selected.filter(|&it| cx.scene.get::<Scatter>(it).is_some()).collect();
        let is_open = |it: &Handle| cx.scene.is_enabled(*it) && cx.view.can_pick(cx.scene, *it);
        objects.retain(is_open);
        if objects.is_empty() {
            let own =
                cx.scene.iter::<Scatter>().map(|(it, _)| it).filter(|&it| cx.scene.instance_of(it).is_none());
            objects.extend(own.filter(is_open).min_by(|&a, &b| cx.scene.cmp_tree_order(a, b)));
            if objects.is_empty() && cx.egui.input(|input| input.modifiers.shift) {
                return;
            }
            if objects.is_empty() {
                return cx.run_then(new_scatter(cx, None), Then::Select);
            }
            cx.select(objects.clone());
        }
        let radius = cx.view.tools.building.radius as f32;
        let held = self.begin(cx, hand, land);
        let (points, only_on) =
            (held.trail.follow(point, radius, 0.0), held.terrain.as_ref().map(|it| it.id.into()));
        let call = |&object: &Handle| {
            let (object, points, only_on) = (cx.name_of(object), points.clone(), Option::clone(&only_on));
            let stroke =
                scatter::Stroke { object, points, radius: Some(radius), normal: Some(normal), only_on };
            if held.is_reversed {
                Call::new(scatter::Erase { stroke })
            } else {
                Call::new(scatter::Paint { stroke, seed: held.seed })
            }
        };
        if !points.is_empty() {
            cx.request(Request::PreviewMore(objects.iter().map(call).collect()));
        }
    }
}

/// A new object that scatters this model, or else trees.
pub fn new_scatter(cx: &Context<'_>, model: Option<&str>) -> object::Create {
    let name = model.map_or("Trees", diorama_project::display_name).to_owned();
    let settings = match model {
        Some(model) => serde_json::json!({ "model": model }),
        None => serde_json::json!({ "collider": "trunk" }),
    };
    let components = [("Scatter".to_owned(), settings)].into_iter().collect();
    object::Create { name: Some(name), components, parent: cx.default_parent(), tag: None }
}

impl Held {
    fn on_terrain(&self, cx: &Context<'_>, points: Vec<Vec3>) -> Vec<Call> {
        let (Some(land), options) = (&self.terrain, &cx.view.tools.building) else { return Vec::new() };
        let (radius, strength) = (Some(options.radius as f32), Some(options.strength as f32));
        let stroke = terrain::Stroke { object: land.id.into(), points, radius, strength };
        vec![match options.terrain_mode {
            TerrainMode::Holes => Call::new(terrain::Punch { stroke, fill: self.is_reversed }),
            TerrainMode::Paint => {
                let layers = land.ground.layers();
                let layer = layers.iter().find(|(name, _)| *name == options.terrain_layer).or(layers.last());
                let layer = layer.filter(|_| !self.is_reversed).map(|(name, _)| (*name).to_owned());
                Call::new(terrain::Paint { stroke, layer })
            }
            TerrainMode::Sculpt(mode) => {
                let mode = match mode {
                    Mode::Raise if self.is_reversed => Mode::Lower,
                    Mode::Lower if self.is_reversed => Mode::Raise,
                    mode => mode,
                };
                // To the grid, so that a building drawn on the flat ground stands exactly on it.
                let snapping = &cx.view.tools.snapping;
                let height = self
                    .trail
                    .dabs
                    .first()
                    .map(|first| snapping.round(first.y.into(), snapping.metres) as f32);
                Call::new(terrain::Sculpt { stroke, mode, height, seed: self.seed })
            }
        }]
    }
}
