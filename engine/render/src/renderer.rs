use diorama_assets::Assets;
use diorama_geometry::{Aabb, Ray};
use diorama_scene::{Handle, Scene};
use glam::{Vec2, Vec3};
use wgpu::{Device, Queue};

use crate::draw_list::DrawList;
use crate::mirror::{Frustum, Mirror};
use crate::passes::{Frame, Passes};
use crate::shadows::Shadows;
use crate::tints::Tints;
use crate::{Hit, Overlays, Stats, Target, View};

/// Keeps a GPU copy of one scene at a time, and draws it from any number of views.
pub struct Renderer {
    device: Device,
    queue: Queue,
    mirror: Mirror,
    passes: Passes,
    shadows: Shadows,
    visible: DrawList,
    /// The view, aspect and mirror revision that `visible` was made for.
    culled_for: Option<(View, f32, u64)>,
    selected: DrawList,
    tints: Tints,
    stats: Stats,
}

impl Renderer {
    /// The device should come from [`device_descriptor`](crate::device_descriptor).
    pub fn new(device: &Device, queue: &Queue) -> Self {
        let mirror = Mirror::new(device, queue);
        Self {
            passes: Passes::new(device, queue, mirror.models.layout()),
            shadows: Shadows::new(device, queue, mirror.models.layout()),
            mirror,
            visible: DrawList::new(device),
            culled_for: None,
            selected: DrawList::new(device),
            tints: Tints::new(device),
            stats: Stats::default(),
            device: device.clone(),
            queue: queue.clone(),
        }
    }

    /// Catches up with `scene`, at the cost of what has changed in it. Given another scene, such as a
    /// game's copy, it compares every object and uploads those that differ. Loads models as it meets them.
    pub fn sync(&mut self, scene: &Scene, assets: &Assets) {
        self.mirror.sync(scene, assets, &mut self.stats);
    }

    /// From now on [`Renderer::sync`] waits for no file. An object appears at the first `sync` after its model
    /// has arrived, and one whose files have changed keeps its look until then.
    pub fn load_in_background(&mut self) {
        self.mirror.models.waits = false;
    }

    /// Leaves exactly these objects, without their descendants, out of pictures and queries. Their lights
    /// stay on. Objects that were hidden already cost a look-up, and nothing is uploaded.
    pub fn set_hidden(&mut self, handles: impl IntoIterator<Item = Handle>) {
        self.mirror.set_hidden(handles.into_iter().collect());
    }

    /// Adds one object to the hidden ones, or takes it out.
    pub fn set_object_hidden(&mut self, handle: Handle, is_hidden: bool) {
        self.mirror.set_object_hidden(handle, is_hidden);
    }

    /// Draws the scene as of the last `sync`, and submits the work.
    pub fn render(&mut self, target: &Target, view: &View, overlays: &Overlays) {
        let frustum = Frustum::new(view.clip_from_world(target.aspect()));
        (self.stats.objects_visited, self.stats.frame_bytes_uploaded) = (0, 0);
        let wanted = Some((*view, target.aspect(), self.mirror.revision()));
        if self.culled_for != wanted {
            self.culled_for = wanted;
            let mut slots = Vec::with_capacity(self.visible.object_count);
            self.stats.objects_visited = self.mirror.cull(&frustum, &mut slots);
            self.stats.frame_bytes_uploaded +=
                self.visible.rebuild(&self.device, &self.queue, &self.mirror, view, &slots);
        }
        self.stats.instances_drawn = self.visible.object_count;

        let (mut slots, mut selection_bounds) = (Vec::new(), Aabb::EMPTY);
        for &handle in overlays.selection {
            if let Some(bounds) = self.bounds(handle).filter(|bounds| frustum.touches(bounds)) {
                slots.push(handle.index() as u32);
                selection_bounds = selection_bounds.union(bounds);
            }
        }
        self.stats.frame_bytes_uploaded +=
            self.selected.rebuild(&self.device, &self.queue, &self.mirror, view, &slots);
        self.stats.frame_bytes_uploaded +=
            self.tints.rebuild(&self.device, &self.queue, &mut self.mirror, &frustum, overlays);

        let mut lamps = self.mirror.lights.reaching(&frustum);
        let casting = if overlays.shading.is_lit() { &mut lamps[..] } else { &mut [] };
        self.shadows.update(&mut self.mirror, casting, view, target.aspect(), &mut self.stats);
        let lights: Vec<_> = lamps.iter().map(|lamp| lamp.light).collect();

        let frame = Frame {
            target,
            view,
            overlays,
            mirror: &self.mirror,
            visible: &self.visible,
            selected: &self.selected,
            selection_bounds,
            tints: &self.tints,
            lights: &lights,
            shadows: &self.shadows,
        };
        self.passes.run(&frame, &mut self.stats);
    }

    /// Every drawn object whose triangles the ray meets, nearest first.
    pub fn pick(&self, ray: &Ray) -> Vec<Hit> {
        self.mirror.pick(ray)
    }

    /// The nearest hit on an object that `accept` takes. It tests no triangles beyond that hit.
    pub fn pick_nearest(&self, ray: &Ray, accept: impl Fn(Handle) -> bool) -> Option<Hit> {
        self.mirror.pick_nearest(ray, accept)
    }

    /// The drawn objects with a triangle in a rectangle of the picture, covered or not, in order of id.
    /// Its corners are given from −1 to 1 with +Y up, and may be any two opposite ones.
    pub fn objects_in_rect(&self, view: &View, aspect: f32, ndc_min: Vec2, ndc_max: Vec2) -> Vec<Handle> {
        let (min, max) = (ndc_min.min(ndc_max), ndc_min.max(ndc_max));
        self.mirror.objects_in(&Frustum::of_rect(view.clip_from_world(aspect), min, max))
    }

    /// Of the objects that `accept` takes, the vertex that shows nearest to `ndc` within an ellipse around
    /// it. A vertex that those objects cover is chosen only when none nearby is in sight.
    pub fn nearest_vertex(
        &self,
        view: &View,
        aspect: f32,
        ndc: Vec2,
        radius_ndc: Vec2,
        accept: impl Fn(Handle) -> bool,
    ) -> Option<Vec3> {
        self.mirror.nearest_vertex(view, aspect, ndc, radius_ndc.abs(), accept)
    }

    /// The world box around all that is drawn; empty if nothing is. It costs what has moved since it was
    /// last asked for.
    pub fn scene_bounds(&self) -> Aabb {
        self.mirror.whole_bounds()
    }

    /// The world box around an object's model, if it is drawn.
    pub fn bounds(&self, handle: Handle) -> Option<Aabb> {
        self.mirror.bounds(handle)
    }

    pub fn stats(&self) -> Stats {
        self.stats
    }
}
