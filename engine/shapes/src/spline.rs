//! A spline as a curve that can be walked by distance.

use diorama_components::Spline;
use glam::{Affine3A, Mat3, Vec3};

/// Each span between two points is measured in this many straight steps.
pub const STEPS: usize = 24;

/// The forward handle of each point, in order: its own, else one that follows its neighbours.
pub fn handles(spline: &Spline) -> Vec<Vec3> {
    let points: Vec<_> = spline.points.values().collect();
    let count = points.len();
    let automatic = |index: usize| {
        let [before, after] = match spline.closed && count > 2 {
            true => [(index + count - 1) % count, (index + 1) % count],
            false => [index.saturating_sub(1), (index + 1).min(count - 1)],
        };
        let [arriving, leaving] =
            [(before, index), (index, after)].map(|(a, b)| points[b].position - points[a].position);
        // The nearer neighbour sets its length, so that a short span does not loop.
        let lengths = [arriving, leaving].map(Vec3::length).into_iter().filter(|&length| length > 0.0);
        (arriving.normalize_or_zero() + leaving.normalize_or_zero()).normalize_or_zero()
            * lengths.reduce(f32::min).unwrap_or_default()
            * 0.37
    };
    (0..count).map(|index| points[index].handle.unwrap_or_else(|| automatic(index))).collect()
}

#[derive(Clone, Debug)]
pub struct Curve {
    /// [`STEPS`] for each span, and the end.
    points: Vec<Vec3>,
    /// How far along each point is.
    distances: Vec<f32>,
    pub is_closed: bool,
}

impl Curve {
    /// `None` unless it has a length. Distances are measured after `transform`.
    pub fn of(spline: &Spline, transform: &Affine3A) -> Option<Curve> {
        let ends: Vec<(Vec3, Vec3)> =
            spline.points.values().map(|it| it.position).zip(handles(spline)).collect();
        let is_closed = spline.closed && ends.len() > 2;
        let mut points = vec![ends.first()?.0];
        for span in 0..ends.len() - usize::from(!is_closed) {
            let ((from, leaving), (to, arriving)) = (ends[span], ends[(span + 1) % ends.len()]);
            points.extend((1..=STEPS).map(|step| {
                let share = step as f32 / STEPS as f32;
                let [a, b, c] =
                    [(from, from + leaving), (from + leaving, to - arriving), (to - arriving, to)]
                        .map(|(first, second)| first.lerp(second, share));
                a.lerp(b, share).lerp(b.lerp(c, share), share)
            }));
        }
        points.iter_mut().for_each(|point| *point = transform.transform_point3(*point));
        let mut distances = vec![0.0];
        for pair in points.windows(2) {
            distances.push(distances[distances.len() - 1] + pair[0].distance(pair[1]));
        }
        Some(Curve { points, distances, is_closed }).filter(|curve| (1e-4..1e9).contains(&curve.length()))
    }

    pub fn length(&self) -> f32 {
        self.distances[self.distances.len() - 1]
    }

    /// Near enough to be joined by straight lines, each with how far along it is.
    pub fn points(&self) -> impl ExactSizeIterator<Item = (Vec3, f32)> + '_ {
        self.points.iter().copied().zip(self.distances.iter().copied())
    }

    /// Past its ends, a closed curve comes round and an open one stops.
    pub fn position(&self, distance: f32) -> Vec3 {
        let distance = if self.is_closed { distance.rem_euclid(self.length()) } else { distance };
        let next = self.distances.partition_point(|&it| it < distance).clamp(1, self.points.len() - 1);
        let (from, to) = (self.distances[next - 1], self.distances[next]);
        let share = if to > from { ((distance - from) / (to - from)).clamp(0.0, 1.0) } else { 0.0 };
        self.points[next - 1].lerp(self.points[next], share)
    }

    /// Axes with −Z along the curve and X level.
    pub fn axes(&self, distance: f32) -> Mat3 {
        let reach = (self.length() / self.points.len() as f32 / 2.0).min(0.5);
        let forward =
            (self.position(distance + reach) - self.position(distance - reach)).normalize_or(Vec3::NEG_Z);
        let right = forward.cross(Vec3::Y).normalize_or(Vec3::X);
        Mat3::from_cols(right, right.cross(forward), -forward)
    }
}
