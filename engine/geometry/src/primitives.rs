//! The built-in shapes, centred on the origin with their axis along Y.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, Vec3};

use crate::Mesh;

/// Steps around a round shape. A multiple of four, so that vertices reach the exact bounds.
const SEGMENTS: u32 = 32;
const RINGS_PER_HEMISPHERE: u32 = SEGMENTS / 4;

/// Side 1.
pub fn cube() -> Mesh {
    let mut mesh = Mesh::default();
    for normal in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z * normal.y };
        add_square(&mut mesh, normal * 0.5, normal, up);
    }
    mesh
}

/// 1 by 1, facing +Y.
pub fn plane() -> Mesh {
    let mut mesh = Mesh::default();
    add_square(&mut mesh, Vec3::ZERO, Vec3::Y, Vec3::NEG_Z);
    mesh
}

/// Diameter 1.
pub fn sphere() -> Mesh {
    let outline: Vec<_> = (0..=2 * RINGS_PER_HEMISPHERE).map(|ring| on_ball(ring, 0.0)).collect();
    revolve(&[&outline])
}

/// Diameter 1, height 2.
pub fn capsule() -> Mesh {
    let top = (0..=RINGS_PER_HEMISPHERE).map(|ring| on_ball(ring, 0.5));
    let bottom = (RINGS_PER_HEMISPHERE..=2 * RINGS_PER_HEMISPHERE).map(|ring| on_ball(ring, -0.5));
    revolve(&[&top.chain(bottom).collect::<Vec<_>>()])
}

/// Diameter 1, height 1.
pub fn cylinder() -> Mesh {
    let (top, bottom) = (Vec2::new(0.5, 0.5), Vec2::new(0.5, -0.5));
    revolve(&[&straight(Vec2::Y * 0.5, top), &straight(top, bottom), &straight(bottom, Vec2::Y * -0.5)])
}

/// Diameter 1, height 1, with its tip up.
pub fn cone() -> Mesh {
    let (tip, rim) = (Vec2::Y * 0.5, Vec2::new(0.5, -0.5));
    // A second ring close to the tip keeps the long triangles from showing as facets.
    let [at_tip, at_rim] = straight(tip, rim);
    let near_tip = OutlinePoint { position: tip.lerp(rim, 0.08), ..at_tip };
    revolve(&[&[at_tip, near_tip, at_rim], &straight(rim, Vec2::Y * -0.5)])
}

fn add_square(mesh: &mut Mesh, center: Vec3, normal: Vec3, up: Vec3) {
    let first = mesh.positions.len() as u32;
    let right = up.cross(normal);
    for uv in [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO] {
        mesh.positions.push(center + right * (uv.x - 0.5) + up * (0.5 - uv.y));
        mesh.normals.push(normal);
        mesh.uvs.push(uv);
    }
    mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
}

/// A point of a shape's outline, as (distance from the axis, height).
#[derive(Clone, Copy)]
struct OutlinePoint {
    position: Vec2,
    normal: Vec2,
}

fn straight(from: Vec2, to: Vec2) -> [OutlinePoint; 2] {
    let normal = (to - from).perp().normalize();
    [from, to].map(|position| OutlinePoint { position, normal })
}

fn on_ball(ring: u32, center_height: f32) -> OutlinePoint {
    let normal = unit_circle(ring as f32 / RINGS_PER_HEMISPHERE as f32 * FRAC_PI_2);
    OutlinePoint { position: normal * 0.5 + Vec2::Y * center_height, normal }
}

/// (sine, cosine), rounded so that poles and seams close exactly and every platform agrees.
fn unit_circle(radians: f32) -> Vec2 {
    let (sine, cosine) = f64::from(radians).sin_cos();
    Vec2::from([sine, cosine].map(|value| ((value * 1e6).round() / 1e6) as f32))
}

/// Spins outlines, each given from top to bottom, about Y. There is a crease between outlines.
fn revolve(outlines: &[&[OutlinePoint]]) -> Mesh {
    let mut mesh = Mesh::default();
    for outline in outlines {
        let first = mesh.positions.len() as u32;
        let (top, bottom) = (outline[0].position.y, outline[outline.len() - 1].position.y);
        for point in *outline {
            for segment in 0..=SEGMENTS {
                let turn = segment as f32 / SEGMENTS as f32;
                let around = unit_circle(turn * TAU);
                let spin = |flat: Vec2| Vec3::new(flat.x * around.x, flat.y, flat.x * around.y);
                mesh.positions.push(spin(point.position));
                mesh.normals.push(spin(point.normal));
                mesh.uvs.push(if top == bottom {
                    around * point.position.x + 0.5
                } else {
                    Vec2::new(turn, (top - point.position.y) / (top - bottom))
                });
            }
        }
        for (ring, pair) in (0..).zip(outline.windows(2)) {
            for segment in 0..SEGMENTS {
                let upper = first + ring * (SEGMENTS + 1) + segment;
                let lower = upper + SEGMENTS + 1;
                if pair[0].position.x > 0.0 {
                    mesh.indices.extend([upper, lower, upper + 1]);
                }
                if pair[1].position.x > 0.0 {
                    mesh.indices.extend([upper + 1, lower, lower + 1]);
                }
            }
        }
    }
    mesh
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use super::*;
    use crate::Aabb;

    #[test]
    fn shapes_have_their_stated_size_and_volume_and_face_outwards() {
        let shapes = [
            ("cube", cube(), 1.0, 1.0),
            ("plane", plane(), 0.0, 0.0),
            ("sphere", sphere(), 1.0, PI / 6.0),
            ("cylinder", cylinder(), 1.0, PI / 4.0),
            ("cone", cone(), 1.0, PI / 12.0),
            ("capsule", capsule(), 2.0, PI / 4.0 + PI / 6.0),
        ];
        for (name, mesh, height, volume) in shapes {
            assert_eq!(
                mesh.bounds(),
                Aabb::from_center_size(Vec3::ZERO, Vec3::new(1.0, height, 1.0)),
                "{name}"
            );
            let measured: f32 = mesh.triangles().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
            assert!((measured - volume).abs() <= volume * 0.02, "{name} holds {measured}");
            for ([a, b, c], corners) in mesh.triangles().zip(mesh.indices.chunks(3)) {
                let facing = (b - a).cross(c - a).normalize();
                assert!(corners.iter().all(|&i| mesh.normals[i as usize].dot(facing) > 0.95), "{name}");
            }
        }
    }
}
