/// The work done by the latest `sync` and the latest `render`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// Objects that `sync` looked at.
    pub objects_synced: usize,
    /// Poses and material overrides that `sync` uploaded.
    pub instance_bytes_uploaded: usize,
    /// Meshes and images that `sync` uploaded.
    pub asset_bytes_uploaded: usize,
    /// Objects that are not drawn, or not in full, because they exceed the adapter's buffer sizes.
    pub objects_over_limit: usize,

    /// Objects that culling looked at; none when neither the view nor the scene has changed.
    pub objects_visited: usize,
    /// The camera, lights, lines and lists of visible objects that `render` uploaded.
    pub frame_bytes_uploaded: usize,
    /// Objects in view.
    pub instances_drawn: usize,
    pub triangles_drawn: usize,
    pub lights_drawn: usize,
    /// Those of the picture itself: the sky and overlays too.
    pub draw_calls: usize,
    /// Shadow maps that were out of date: a sun has four, a spot light one and a point light six.
    pub shadow_maps_drawn: usize,
    pub shadow_draw_calls: usize,
    pub effects_run: usize,
    /// Each is six more pictures, which the other counts include.
    pub probes_taken: usize,
    /// Animated objects whose bones were sent to the GPU, as the picture or a shadow map shows them.
    pub poses_uploaded: usize,
}

impl Stats {
    pub(crate) fn begin_picture(&mut self) {
        let Self {
            objects_synced, instance_bytes_uploaded, asset_bytes_uploaded, objects_over_limit, ..
        } = *self;
        *self = Self {
            objects_synced,
            instance_bytes_uploaded,
            asset_bytes_uploaded,
            objects_over_limit,
            ..Self::default()
        };
    }

    pub(crate) fn add_picture(&mut self, other: &Self) {
        self.objects_visited += other.objects_visited;
        self.frame_bytes_uploaded += other.frame_bytes_uploaded;
        self.instances_drawn += other.instances_drawn;
        self.triangles_drawn += other.triangles_drawn;
        self.lights_drawn += other.lights_drawn;
        self.draw_calls += other.draw_calls;
        self.shadow_maps_drawn += other.shadow_maps_drawn;
        self.shadow_draw_calls += other.shadow_draw_calls;
        self.effects_run += other.effects_run;
        self.probes_taken += other.probes_taken;
        self.poses_uploaded += other.poses_uploaded;
    }
}
