use diorama_geometry::Ray;
use diorama_scene::Handle;
use glam::Vec3;

use super::{Mirror, Object};

/// Where a ray meets an object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub handle: Handle,
    pub distance: f32,
    pub point: Vec3,
    /// The triangle's unit normal, on the side that the ray came from.
    pub normal: Vec3,
}

impl Mirror {
    pub fn pick(&self, ray: &Ray) -> Vec<Hit> {
        let mut hits: Vec<_> =
            self.candidates(ray).into_iter().filter_map(|(_, object)| self.hit(object, ray)).collect();
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        hits
    }

    pub fn pick_nearest(&self, ray: &Ray, accept: impl Fn(Handle) -> bool) -> Option<Hit> {
        let mut nearest: Option<Hit> = None;
        for (box_distance, object) in
            self.candidates(ray).into_iter().filter(|(_, object)| accept(object.handle))
        {
            let limit = nearest.map_or(f32::INFINITY, |hit| hit.distance);
            if box_distance > limit {
                break;
            }
            nearest = self.hit(object, ray).filter(|hit| hit.distance < limit).or(nearest);
        }
        nearest
    }

    /// The objects whose boxes the ray enters, nearest first. Among equals the later id comes first, as
    /// that is the copy drawn on top.
    fn candidates(&self, ray: &Ray) -> Vec<(f32, &Object)> {
        let mut found = Vec::new();
        self.octree.search(
            |bounds| ray.hit_box(bounds).is_some(),
            |slot, bounds| found.extend(ray.hit_box(bounds).zip(self.object(slot))),
        );
        found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(b.1.id.cmp(&a.1.id)));
        found
    }

    fn hit(&self, object: &Object, ray: &Ray) -> Option<Hit> {
        let posed = self.posed_model(object);
        let model = posed.as_ref().unwrap_or(self.models.get(object.model).asset());
        let hits =
            self.poses(object).filter_map(|world_from_model| model.raycast_placed(ray, &world_from_model));
        let hit = hits.min_by(|a, b| a.distance.total_cmp(&b.distance))?;
        Some(Hit {
            handle: object.handle,
            distance: hit.distance,
            point: ray.at(hit.distance),
            normal: hit.normal,
        })
    }
}
