use std::time::Duration;

use diorama_assets::Assets;
use diorama_assets::rig::Pose;
use diorama_geometry::{Aabb, Ray};
use diorama_scene::{Handle, Scene};
use glam::{Vec2, Vec3};
use wgpu::{Device, Queue};

use crate::compositing::Compositing;
use crate::draw_list::{DrawList, Sight};
use crate::effects::EffectLists;
use crate::mirror::{Frustum, Mirror, environment_of};
use crate::passes::{Frame, Passes, Purpose};
use crate::quads::Quads;
use crate::quality::Budget;
use crate::shader_manager::Shaders;
use crate::shadows::Shadows;
use crate::surroundings::Surroundings;
use crate::timers::Timers;
use crate::tints::Tints;
use crate::{Hit, LayerMask, Overlays, PixelFunction, Quality, Shot, Stats, Target, View};

/// Keeps a GPU copy of one scene at a time, and draws it from any number of views.
pub struct Renderer {
    pub(crate) device: Device,
    pub(crate) queue: Queue,
    pub(crate) shaders: Shaders,
    pub(crate) mirror: Mirror,
    pub(crate) surroundings: Surroundings,
    pub(crate) quads: Quads,
    pub(crate) effects: EffectLists,
    pub(crate) compositing: Compositing,
    pub(crate) quality: Quality,
    pub(crate) seconds: f32,
    pub(crate) stats: Stats,
    passes: Passes,
    shadows: Shadows,
    visible: DrawList,
    /// The sight, aspect, layers and mirror revision that `visible` was made for.
    culled_for: Option<(Sight, f32, LayerMask, u64)>,
    selected: DrawList,
    tints: Tints,
    timers: Timers,
}

/// What one picture is to show.
pub(crate) struct Take<'a> {
    pub view: &'a View,
    pub overlays: &'a Overlays<'a>,
    pub camera: Option<Handle>,
    pub layers: LayerMask,
    pub purpose: Purpose,
}

impl<'a> Take<'a> {
    pub fn of(view: &'a View, overlays: &'a Overlays<'a>) -> Self {
        Self { view, overlays, camera: None, layers: LayerMask::default(), purpose: Purpose::Picture }
    }

    pub fn of_shot(shot: &'a Shot, overlays: &'a Overlays<'a>) -> Self {
        Self { camera: shot.camera, layers: shot.layers.clone(), ..Self::of(&shot.view, overlays) }
    }
}

impl Renderer {
    /// The device should come from [`device_descriptor`](crate::device_descriptor).
    pub fn new(device: &Device, queue: &Queue) -> Self {
        Self::with_shaders(&Shaders::new(device), queue)
    }

    /// One for another scene, which shares this one's pipelines and starts with its effects on the CPU.
    pub fn sibling(&self) -> Self {
        Self { effects: self.effects.clone(), ..Self::with_shaders(&self.shaders, &self.queue) }
    }

    fn with_shaders(shaders: &Shaders, queue: &Queue) -> Self {
        let (device, mirror) = (&shaders.device, Mirror::new(shaders, queue));
        Self {
            passes: Passes::new(shaders, queue, mirror.models.layout()),
            shadows: Shadows::new(shaders, queue, mirror.models.layout()),
            surroundings: Surroundings::new(shaders, queue),
            quads: Quads::new(shaders, queue),
            effects: EffectLists::new(),
            compositing: Compositing::default(),
            quality: Quality::High,
            seconds: 0.0,
            mirror,
            visible: DrawList::new(device),
            culled_for: None,
            selected: DrawList::new(device),
            tints: Tints::new(device),
            timers: Timers::default(),
            stats: Stats::default(),
            shaders: shaders.clone(),
            device: device.clone(),
            queue: queue.clone(),
        }
    }

    /// Catches up with `scene`, at the cost of what has changed in it. Given another scene, such as a
    /// game's copy, it compares every object and uploads those that differ. Loads models as it meets them.
    pub fn sync(&mut self, scene: &Scene, assets: &Assets) {
        self.mirror.sync(scene, assets, &mut self.stats);
        self.stats.asset_bytes_uploaded +=
            self.surroundings.sync(environment_of(scene), &self.mirror, assets);
        self.quads.canvas.sync(scene, assets);
        self.stats.objects_synced += self.quads.canvas.counts().objects_synced;
        self.effects.sync(scene, assets, &self.shaders, self.quality);
    }

    /// It counts from the next [`Renderer::sync`]. Anti-aliasing is the target's: see [`samples_for`](crate::samples_for).
    pub fn set_quality(&mut self, quality: Quality) {
        self.quality = quality;
    }

    /// Comes after [`Renderer::sync`]. Every object that is not listed is at rest.
    pub fn set_poses(&mut self, poses: Vec<(Handle, Pose)>) {
        self.stats.instance_bytes_uploaded += self.mirror.set_poses(poses);
    }

    /// How many it and its siblings have compiled.
    pub fn pipelines_built(&self) -> usize {
        self.shaders.pipelines_built()
    }

    /// What `time()` gives shaders.
    pub fn set_time(&mut self, seconds: f32) {
        self.seconds = seconds;
    }

    /// While they are held, as in a game or during a drag, each probe keeps the picture that it has.
    pub fn hold_probes(&mut self, is_held: bool) {
        self.surroundings.holds_probes = is_held;
    }

    /// From the next [`Renderer::sync`], an effect with this `source` runs `function` over the frame's pixels.
    pub fn add_cpu_effect(&mut self, source: &str, function: PixelFunction) {
        self.effects.functions.insert(source.into(), function);
    }

    /// Turns on what [`Renderer::pass_times`] needs, if the adapter offers it.
    pub fn measure_passes(&mut self, is_on: bool) {
        self.timers.turn(&self.device, is_on);
    }

    /// The GPU's time for each pass of the latest picture, which it waits for.
    pub fn pass_times(&self) -> Vec<(&'static str, Duration)> {
        self.timers.read(&self.device, &self.queue)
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
        self.begin_picture();
        self.draw(target, &Take::of(view, overlays));
    }

    /// The same through a camera, with its layers and its effects, over the whole target.
    pub fn render_shot(&mut self, target: &Target, shot: &Shot, overlays: &Overlays) {
        self.begin_picture();
        self.draw(target, &Take::of_shot(shot, overlays));
    }

    pub(crate) fn begin_picture(&mut self) {
        self.stats.begin_picture();
        self.update_probes();
        self.timers.clear();
    }

    pub(crate) fn draw(&mut self, target: &Target, take: &Take) {
        let (&Take { view, overlays, purpose, .. }, aspect) = (take, target.aspect());
        let (frustum, budget) = (Frustum::new(view.clip_from_world(aspect)), Budget::of(self.quality));
        let sight = Sight::new(view, target.height(), budget.detail_error_px);
        self.stats.frame_bytes_uploaded += self.mirror.look_from(view.eye());
        self.cull(&frustum, (sight, aspect, take.layers.clone(), self.mirror.revision()));
        self.prepare_quads(take, aspect);
        let selection_bounds = self.list_selection(&frustum, &sight, overlays.selection);
        self.stats.frame_bytes_uploaded +=
            self.tints.rebuild(&self.device, &self.queue, &mut self.mirror, (&frustum, &sight), overlays);

        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.timers.start(&mut encoder);
        let mut lamps = self.mirror.lights.reaching_box(|reach| frustum.touches(reach));
        let casting = if overlays.shading.is_lit() { &mut lamps[..] } else { &mut [] };
        self.shadows.update(
            &mut encoder,
            &mut self.mirror,
            casting,
            (view, aspect),
            &budget,
            &mut self.stats,
        );
        self.timers.end("Shadows", &mut encoder);
        let lights: Vec<_> = lamps.iter().map(|lamp| lamp.light).collect();

        let has_effects = overlays.shading.is_lit() && purpose != Purpose::Probe;
        let effects = if has_effects { self.effects.of(take.camera) } else { Default::default() };
        let frame = Frame {
            target,
            view,
            overlays,
            purpose,
            seconds: if self.is_animated() { self.seconds } else { 0.0 },
            mirror: &self.mirror,
            visible: &self.visible,
            selected: &self.selected,
            selection_bounds,
            tints: &self.tints,
            quads: &self.quads,
            lights: &lights,
            shadows: &self.shadows,
            surroundings: &self.surroundings,
            effects: &effects,
        };
        self.passes.run(&mut encoder, &frame, &mut self.timers, &mut self.stats);
        self.queue.submit([encoder.finish()]);
        let (poses, bytes) = self.mirror.take_poses_uploaded();
        self.stats.poses_uploaded += poses;
        self.stats.frame_bytes_uploaded += bytes;
    }

    fn cull(&mut self, frustum: &Frustum, wanted: (Sight, f32, LayerMask, u64)) {
        if self.culled_for.as_ref() != Some(&wanted) {
            let mut slots = Vec::with_capacity(self.visible.object_count);
            self.stats.objects_visited += self.mirror.cull(frustum, &mut slots);
            self.mirror.keep_layers(&wanted.2, &mut slots);
            self.mirror.upload_poses(&slots);
            self.stats.frame_bytes_uploaded +=
                self.visible.rebuild(&self.device, &self.queue, &self.mirror, &wanted.0, &slots);
            self.culled_for = Some(wanted);
        }
        self.stats.instances_drawn += self.visible.object_count;
    }

    /// Returns the box around those in view.
    fn list_selection(&mut self, frustum: &Frustum, sight: &Sight, selection: &[Handle]) -> Aabb {
        let (mut slots, mut whole) = (Vec::new(), Aabb::EMPTY);
        for (object, bounds) in selection.iter().flat_map(|&handle| self.mirror.drawn(handle)) {
            if frustum.touches(&bounds) {
                slots.push(object.slot);
                whole = whole.union(bounds);
            }
        }
        self.stats.frame_bytes_uploaded +=
            self.selected.rebuild(&self.device, &self.queue, &self.mirror, sight, &slots);
        whole
    }

    /// Every drawn object whose triangles the ray meets, nearest first.
    pub fn pick(&self, ray: &Ray) -> Vec<Hit> {
        let mut hits = self.mirror.pick(ray);
        // Flat things keep their own order, each ahead of the surfaces that lie beyond it.
        let mut next = 0;
        for flat in self.flat_hits(ray) {
            next += hits[next..].partition_point(|hit| hit.distance < flat.distance);
            hits.insert(next, flat);
            next += 1;
        }
        hits
    }

    /// The nearest hit on an object that `accept` takes. It tests no triangles beyond that hit.
    pub fn pick_nearest(&self, ray: &Ray, accept: impl Fn(Handle) -> bool) -> Option<Hit> {
        self.mirror.pick_nearest(ray, accept)
    }

    /// The drawn objects with a triangle in a rectangle of the picture, covered or not, in order of id.
    /// Its corners are given from −1 to 1 with +Y up, and may be any two opposite ones.
    pub fn objects_in_rect(&self, view: &View, aspect: f32, ndc_min: Vec2, ndc_max: Vec2) -> Vec<Handle> {
        let (min, max) = (ndc_min.min(ndc_max), ndc_min.max(ndc_max));
        let mut objects = self.mirror.objects_in(&Frustum::of_rect(view.clip_from_world(aspect), min, max));
        let flat =
            self.quads.canvas.objects_within(view.clip_from_world(aspect), diorama_canvas::Rect { min, max });
        objects.extend(flat.into_iter().filter(|&handle| !self.mirror.is_hidden(handle)));
        objects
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
        self.mirror.whole_bounds().union(self.quads.canvas.whole_bounds())
    }

    /// The world box around an object's model, if it is drawn.
    pub fn bounds(&self, handle: Handle) -> Option<Aabb> {
        let flat = self.quads.canvas.bounds(handle).filter(|_| !self.mirror.is_hidden(handle));
        self.mirror.bounds(handle).into_iter().chain(flat).reduce(Aabb::union)
    }

    pub fn stats(&self) -> Stats {
        self.stats
    }
}
