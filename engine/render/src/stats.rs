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
}
