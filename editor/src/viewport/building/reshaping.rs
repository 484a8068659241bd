//! Moving the vertices and edges of the selected brushes, and clipping them along a line.

use diorama_geometry::Aabb;
use diorama_modelling::brush::Block;
use diorama_shapes::brush::Plane;
use diorama_workspace::{ObjectName, commands::brush};
use glam::{DVec3, Vec3};

use super::{brushes::show_dimensions, *};
use crate::{
    design::{show_number, tokens},
    language::tr,
    tools::building::{Footing, PointDrag, cutting_plane},
};

/// The selected brushes as they were when a drag began.
struct Before {
    objects: Vec<ObjectName>,
    blocks: Vec<Block>,
}

impl Before {
    fn of(cx: &Context<'_>) -> Before {
        let (objects, blocks) =
            selected_blocks(cx).into_iter().map(|(it, block)| (cx.name_of(it), block)).unzip();
        Before { objects, blocks }
    }

    fn edges(&self) -> impl Iterator<Item = [DVec3; 2]> + '_ {
        self.blocks
            .iter()
            .flat_map(|it| it.solid.edges().map(|ends| ends.map(|end| it.world.transform_point3(end))))
    }

    /// Each vertex and the middle of each edge, with the vertices that it moves.
    fn handles(&self) -> impl Iterator<Item = (Vec3, Vec<DVec3>)> + '_ {
        let vertices = self
            .blocks
            .iter()
            .flat_map(|it| it.solid.vertices.iter().map(|&at| it.world.transform_point3(at)));
        let edges = self.edges().map(|[from, to]| (from.midpoint(to).as_vec3(), vec![from, to]));
        vertices.map(|vertex| (vertex.as_vec3(), vec![vertex])).chain(edges)
    }

    fn bounds(&self) -> Aabb {
        self.blocks.iter().map(|block| block.solid.bounds(&block.world)).fold(Aabb::EMPTY, Aabb::union)
    }
}

#[derive(Default)]
pub struct Reshaping {
    held: Option<(Before, Vec<DVec3>, PointDrag)>,
    shown: DVec3,
    hovered: Option<Vec3>,
}

impl Reshaping {
    pub(super) fn update(
        &mut self,
        cx: &mut Context<'_>,
        pane: &Pane,
        hand: Option<Hand>,
        extras: &mut Extras,
    ) {
        extras.hint =
            tr!("Click a brush, then drag a vertex or the middle of an edge. Shift moves it up and down.");
        (self.held, self.hovered) =
            (self.held.take().filter(|_| hand.is_some_and(|it| it.is_dragging())), None);
        let Some(hand) = hand else { return };
        if self.held.is_none() {
            let before = Before::of(cx);
            let Some((place, vertices)) = nearest(pane, hand.origin(), before.handles()) else { return };
            let drag = PointDrag::new(vertices[0].as_vec3(), hand.origin());
            (self.hovered, self.shown) = (Some(place), DVec3::ZERO);
            self.held = matches!(hand.button, Button::Took(_)).then_some((before, vertices, drag));
        }
        let Some((before, vertices, drag)) = &mut self.held else { return };
        let offset = drag.follow(&pane.lens, hand.at, &hand.snapping, hand.shift);
        let [x, y, z] = offset.to_array().map(|metres| show_number(metres, 3));
        extras.hint = format!("X {x}  Y {y}  Z {z} m");
        if offset == self.shown {
            return;
        }
        let moving = before.blocks.iter().filter(|block| vertices.iter().any(|&it| block.has_vertex_at(it)));
        match moving.map(|block| block.with_vertices_moved(vertices, offset)).find_map(Result::err) {
            Some(reason) => extras.hint = tr!("Refused: {reason}.", reason = reason),
            None => {
                self.shown = offset;
                preview(
                    cx,
                    brush::MoveVertices {
                        objects: before.objects.clone(),
                        vertices: vertices.clone(),
                        offset,
                    },
                    Then::Nothing,
                );
            }
        }
    }

    pub(super) fn show(&self, cx: &Context<'_>, pane: &Pane, extras: &mut Extras) {
        let (now, tokens) = (Before::of(cx), tokens(cx.egui));
        now.edges()
            .for_each(|ends| add_polyline(extras, &ends.map(|end| end.as_vec3()), tokens.accent, 1.0, false));
        for (place, vertices) in now.handles() {
            let (color, radius) =
                if vertices.len() == 1 { (tokens.accent, 4.0) } else { (tokens.axes[2], 3.0) };
            paint_handle(pane, place, color, if self.hovered == Some(place) { 6.0 } else { radius });
        }
        if self.held.is_some() {
            show_dimensions(pane, now.bounds());
        }
    }
}

#[derive(Default)]
pub struct Clipping {
    held: Option<(Before, Footing)>,
    shown: Option<Plane>,
}

impl Clipping {
    pub(super) fn update(
        &mut self,
        cx: &mut Context<'_>,
        pane: &Pane,
        hand: Option<Hand>,
        extras: &mut Extras,
    ) {
        extras.hint = tr!(
            "Click a brush, then drag a line across it. The smaller side goes, or with Shift the larger."
        );
        self.held.take_if(|_| !hand.is_some_and(|hand| hand.is_dragging()));
        let (Some(hand), accent) = (hand, tokens(cx.egui).accent) else { return };
        if self.held.is_none() {
            let Some(footing) = brushes::footing(cx, pane, &hand) else { return };
            paint_handle(pane, footing.start.as_vec3(), accent, 3.0);
            (self.held, self.shown) =
                (matches!(hand.button, Button::Took(_)).then(|| (Before::of(cx), footing)), None);
        }
        let Some((before, footing)) = &self.held else { return };
        let Some(end) = footing.point(&pane.lens, hand.at, &hand.snapping) else { return };
        let line = [footing.start, end].map(|point| point.as_vec3());
        add_polyline(extras, &line, accent, 2.0, true);
        line.into_iter().for_each(|point| paint_handle(pane, point, accent, 4.0));

        let plane = cutting_plane(footing, end, before.bounds().center().as_dvec3());
        let cuts =
            |plane: &Plane| before.blocks.iter().any(|block| matches!(block.split(*plane), Ok(Some(_))));
        let plane = plane.map(|plane| if hand.shift { plane.flipped() } else { plane }).filter(cuts);
        if std::mem::replace(&mut self.shown, plane) == plane {
            return;
        }
        let split = cx.view.tools.building.keeps_both_sides;
        let clip =
            |Plane { normal, .. }| brush::Clip { objects: before.objects.clone(), point: end, normal, split };
        cx.edit(plane.map(clip).map(Call::new).into_iter().collect(), true);
    }
}
