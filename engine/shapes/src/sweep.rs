//! What is built along a spline: a swept profile, or a repeated model.

use std::sync::OnceLock;

use diorama_assets::Assets;
use diorama_components::{Spline, SplineRepeat, SplineSweep};
use diorama_geometry::{Aabb, Mesh, Ray, RayHit};
use diorama_scene::{Handle, Scene};
use glam::{Affine3A, Mat3, Vec2, Vec3};

use crate::{Look, PieceKey, Shape, Solid, copies, materials, spline::Curve, stock};

const MAX_COPIES: f32 = 100_000.0;

pub(crate) struct Swept {
    curve: Curve,
    settings: SplineSweep,
    mesh: OnceLock<Mesh>,
}

impl Swept {
    pub fn of(scene: &Scene, object: Handle) -> Option<Swept> {
        let settings = scene.get::<SplineSweep>(object)?.clone();
        let curve = Curve::of(scene.get::<Spline>(object)?, &Affine3A::IDENTITY)?;
        Some(Swept { curve, settings, mesh: OnceLock::new() })
    }

    /// Each edge of the profile is a strip of its own, so that the profile's corners stay sharp.
    fn mesh(&self) -> &Mesh {
        self.mesh.get_or_init(|| {
            let rings: Vec<_> =
                self.curve.points().map(|(at, along)| (at, along, self.curve.axes(along))).collect();
            let (mut mesh, mut across) = (Mesh::default(), 0.0);
            for edge in self.settings.profile.windows(2) {
                let [from, to] = [edge[0], edge[1]].map(Vec2::from);
                let Some(normal) = (to - from).perp().try_normalize() else { continue };
                let first = mesh.positions.len() as u32;
                for &(at, along, axes) in &rings {
                    for (point, across) in [(from, across), (to, across + from.distance(to))] {
                        mesh.positions.push(at + axes * point.extend(0.0));
                        mesh.normals.push(axes * normal.extend(0.0));
                        mesh.uvs.push(Vec2::new(across, -along) / self.settings.tile_size.max(0.01));
                    }
                }
                for ring in 0..rings.len() as u32 - 1 {
                    mesh.indices.extend([0, 1, 3, 0, 3, 2].map(|corner| first + 2 * ring + corner));
                }
                across += from.distance(to);
            }
            mesh
        })
    }
}

impl Shape for Swept {
    fn look(&self, _: PieceKey, assets: &Assets) -> Option<Look> {
        let region = materials::surface(self.settings.material.as_ref(), assets);
        materials::model_of([(self.mesh().clone(), region)]).map(Look::of)
    }

    fn solid(&self, _: PieceKey, _: &Assets) -> Option<Solid> {
        let mesh = self.settings.solid.then(|| self.mesh())?;
        Some(Solid::Triangles(mesh.positions.clone(), mesh.indices.as_chunks().0.to_vec()))
    }

    fn raycast(&self, ray: &Ray) -> Option<RayHit> {
        self.mesh().raycast(ray, &Affine3A::IDENTITY)
    }

    fn reach(&self) -> Aabb {
        self.mesh().bounds()
    }
}

pub(crate) struct Repeated {
    curve: Curve,
    settings: SplineRepeat,
}

impl Repeated {
    pub fn of(scene: &Scene, object: Handle) -> Option<Repeated> {
        let settings = scene.get::<SplineRepeat>(object)?.clone();
        Some(Repeated { curve: Curve::of(scene.get::<Spline>(object)?, &Affine3A::IDENTITY)?, settings })
    }

    fn spaced(&self, spacing: f32) -> Vec<Affine3A> {
        let fitting = self.curve.length() / spacing.max(0.01) + 1e-3;
        let count = if self.curve.is_closed { (fitting - 0.5).ceil() } else { fitting.floor() + 1.0 };
        let pose = |index: u32| {
            let along = index as f32 * spacing.max(0.01);
            let right = self.curve.axes(along).x_axis;
            let axes = Mat3::from_cols(Vec3::Y.cross(right), Vec3::Y, right);
            Affine3A::from_mat3_translation(axes, self.curve.position(along))
        };
        (0..count.min(MAX_COPIES) as u32).map(pose).collect()
    }

    /// Each copy spans a chord. On a slope it is sheared, so that posts stay upright and rails meet.
    fn end_to_end(&self, bounds: Aabb) -> Vec<Affine3A> {
        let width = bounds.size().x.max(0.01);
        let count = (self.curve.length() / width).round().clamp(1.0, MAX_COPIES);
        let pose = |index: u32| {
            let [from, to] =
                [index, index + 1].map(|it| self.curve.position(it as f32 / count * self.curve.length()));
            let axes = Mat3::from_cols(
                (to - from) / width,
                Vec3::Y,
                (to - from).cross(Vec3::Y).normalize_or(Vec3::Z),
            );
            Affine3A::from_mat3_translation(axes, from - axes.x_axis * bounds.min.x)
        };
        (0..count as u32).map(pose).collect()
    }
}

impl Shape for Repeated {
    fn look(&self, _: PieceKey, assets: &Assets) -> Option<Look> {
        let model =
            self.settings.model.as_ref().map_or_else(stock::fence, |path| assets.model(path.as_str()));
        let turn = Affine3A::from_rotation_y(self.settings.turn_degrees.to_radians());
        let poses = match self.settings.spacing {
            Some(spacing) => self.spaced(spacing),
            None => self.end_to_end(model.tight_bounds(&turn)),
        };
        copies::look(model, poses.into_iter().map(|pose| pose * turn).collect())
    }

    fn solid(&self, piece: PieceKey, assets: &Assets) -> Option<Solid> {
        copies::solid(self.look(piece, assets)?, self.settings.collider)
    }
}
