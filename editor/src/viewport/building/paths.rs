//! The navigation mesh, whether it is stale, and the way between two clicked points.

use std::sync::Arc;

use diorama_assets::{ModelAsset, Part, Region, SurfaceMaterial};
use diorama_geometry::Mesh;
use diorama_navigation::{Navigation, Path, stored};
use diorama_render::Ghost;
use diorama_scene::{ChangeCursor, bulk::Bulk};
use glam::{Affine3A, Vec3};

use super::*;
use crate::{
    design::{show_number, tokens},
    jobs::Pending,
    language::tr,
    viewport::aiming,
};

/// The mesh and the path are shown this far above where they are, clear of the ground.
const LIFT: Vec3 = Vec3::new(0.0, 0.25, 0.0);
const MOST_BORDERS: usize = 20_000;

#[derive(Default)]
pub struct Paths {
    navigation: Navigation,
    /// What the surface and its borders were made from.
    shown: Option<(Bulk, Arc<ModelAsset>, Vec<[Vec3; 2]>)>,
    ends: Vec<Vec3>,
    /// The ends that it was found for.
    found: Option<([Vec3; 2], Option<Path>)>,
    checked: ChangeCursor,
    checking: Option<Pending<bool>>,
}

fn surface_of(triangles: &[[Vec3; 3]]) -> ModelAsset {
    let positions: Vec<Vec3> = triangles.iter().flatten().map(|&corner| corner + LIFT).collect();
    let mesh = Mesh { indices: (0..positions.len() as u32).collect(), positions, ..Mesh::default() };
    let material = SurfaceMaterial { double_sided: true, ..Default::default() };
    ModelAsset::new(vec![Part::new(mesh, 0)], vec![Region { name: "walkable".into(), material }])
}

impl Paths {
    pub(super) fn update(&mut self, cx: &Context<'_>, pane: &Pane, hand: Option<Hand>, extras: &mut Extras) {
        extras.hint = match self.shown {
            Some(_) => tr!("Click two points to see the way between them."),
            None => tr!("There is no navigation mesh yet. Bake one from the bar above."),
        };
        let is_surface = |object| cx.scene.get::<diorama_components::Scatter>(object).is_none();
        let clicked = hand.filter(|hand| hand.button == Button::Clicked && self.shown.is_some());
        if let Some(surface) = clicked.and_then(|hand| aiming::surface(cx, &pane.lens, hand.at, is_surface)) {
            self.ends.truncate(self.ends.len() % 2);
            self.ends.push(surface.point);
        }
    }

    pub(super) fn show(&mut self, cx: &mut Context<'_>, pane: &Pane, extras: &mut Extras) {
        let Some(object) =
            Navigation::mesh_object(cx.scene).filter(|&it| stored::is_baked(cx.scene.bulk(it)))
        else {
            cx.view.is_navigation_stale = false;
            return *self = Paths::default();
        };
        self.check(cx, object);
        let is_tool = cx.view.tool == Tool::Build(BuildTool::Path);
        self.ends.retain(|_| is_tool);
        if !is_tool && !cx.view.selection.contains(object) {
            return;
        }
        if self.shown.as_ref().is_none_or(|(source, ..)| source != cx.scene.bulk(object)) {
            let mesh = self.navigation.mesh(cx.scene);
            let borders = mesh.borders().take(MOST_BORDERS).map(|ends| ends.map(|end| end + LIFT)).collect();
            (self.shown, self.found) = (
                Some((cx.scene.bulk(object).clone(), Arc::new(surface_of(mesh.triangles())), borders)),
                None,
            );
        }
        let tokens = tokens(cx.egui);
        let color = if cx.view.is_navigation_stale { tokens.warning } else { tokens.axes[2] };
        if let Some((_, model, borders)) = &self.shown {
            extras.ghosts.push(Ghost {
                model: model.clone(),
                world_from_model: Affine3A::IDENTITY,
                color: srgba(color, 0.45),
            });
            borders.iter().for_each(|ends| add_polyline(extras, ends, color, 1.5, false));
        }

        self.ends.iter().for_each(|&end| paint_handle(pane, end, tokens.accent, 5.0));
        let [from, to] = self.ends[..] else { return };
        self.found.take_if(|(ends, _)| *ends != [from, to]);
        match &self.found.get_or_insert_with(|| ([from, to], self.navigation.path(cx.scene, from, to))).1 {
            Some(path) => {
                add_polyline(
                    extras,
                    &path.points.iter().map(|&it| it + LIFT).collect::<Vec<_>>(),
                    tokens.success,
                    3.0,
                    true,
                );
                paint_label(pane, to, &format!("{} m", show_number(path.length().into(), 1)));
            }
            None => {
                add_polyline(extras, &[from, to], tokens.error, 2.0, true);
                paint_label(pane, to, &tr!("There is no way between these points."));
            }
        }
    }

    /// Compares the mesh with the colliders on another thread, once an edit has ended.
    fn check(&mut self, cx: &mut Context<'_>, object: Handle) {
        if let Some(is_current) = Pending::take(&mut self.checking) {
            cx.view.is_navigation_stale = !is_current;
            cx.egui.request_repaint();
        }
        let is_at_rest = !cx.workspace.has_open_step() && cx.workspace.game().is_none();
        if is_at_rest && self.checking.is_none() && self.checked != cx.scene.cursor() {
            self.checked = cx.scene.cursor();
            let (scene, assets) = (cx.scene.snapshot(), cx.workspace.assets().clone());
            self.checking = Some(Pending::spawn(cx.egui, move || {
                diorama_modelling::bake::is_current(&scene, object, &assets)
            }));
        }
    }
}
