//! The scene's sky, fog, exposure and interiors, as shaders read them.

use bytemuck::{Pod, Zeroable};
use diorama_components::{Environment, Interior, SkyKind, ToneMapping};
use diorama_geometry::Aabb;
use diorama_scene::{Color, Scene};
use glam::{Affine3A, Vec2, Vec3, Vec3A};

use super::{from_rows, rows};
use crate::surroundings::MAX_PROBES;
use diorama_camera::facing;

const LUMA: Vec3A = Vec3A::new(0.2126, 0.7152, 0.0722);
/// A gradient's light is paler and brighter than the gradient, standing in for light that has bounced
/// around the scene.
const BOUNCED_SATURATION: f32 = 0.42;
const BOUNCED_GAIN: f32 = 1.32;
/// How much of the ground's colour is left straight down.
const NADIR_SHADE: f32 = 0.62;
/// Fog of this optical depth lets 5% through.
const HIDING_DEPTH: f32 = 3.0;

/// `Atmosphere` in `atmosphere.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Atmosphere {
    /// Zenith, horizon, ground and nadir.
    sky: [[f32; 4]; 4],
    /// Above, beside and below.
    ambient: [[f32; 4]; 3],
    fog_color: Vec3,
    fog_density: f32,
    fog_height: f32,
    /// The rise over which the fog thins by a factor of e.
    fog_scale: f32,
    exposure: f32,
    tone_mapping: u32,
    reflection_gain: f32,
    pub interior_count: u32,
    sky_turn: [f32; 2],
    sky_light: f32,
    pub sky_kind: u32,
    padding: [u32; 2],
}

/// `Interior` in `atmosphere.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GpuInterior {
    box_from_world_rows: [[f32; 4]; 3],
    half_size: Vec3,
    blend: f32,
    color: Vec3,
    /// Its place among the blurred cubes, or zero.
    pub probe: u32,
}

impl Default for Atmosphere {
    fn default() -> Self {
        Self::new(&Environment::default())
    }
}

/// The one that counts.
pub(crate) fn environment_of(scene: &Scene) -> Option<&Environment> {
    let active = scene.iter::<Environment>().filter(|&(handle, _)| scene.is_enabled(handle));
    active.min_by(|a, b| scene.cmp_tree_order(a.0, b.0)).map(|(_, environment)| environment)
}

impl Atmosphere {
    pub fn has_fog(&self) -> bool {
        self.fog_density != 0.0
    }

    pub fn as_probes_see_it(self) -> Self {
        Self { exposure: 1.0, ..self.without_fog() }
    }

    pub fn without_fog(self) -> Self {
        Self { fog_density: 0.0, ..self }
    }

    pub fn new(it: &Environment) -> Self {
        let [zenith, horizon, ground] = [it.sky_color, it.horizon_color, it.ground_color].map(linear);
        let (sky, ambient, gain) = match it.sky {
            SkyKind::Plain => ([zenith; 4], [zenith; 3], 1.0),
            SkyKind::Gradient | SkyKind::Image | SkyKind::Faces => {
                let paled = |color: Vec3A| Vec3A::splat(color.dot(LUMA)).lerp(color, BOUNCED_SATURATION);
                let above = paled(zenith.midpoint(horizon)) * BOUNCED_GAIN;
                let below = paled(ground) / 2.0 + above.dot(LUMA) / 3.0;
                let ambient = [above, above.lerp(below, 1.0 / 3.0), below];
                ([zenith, horizon, ground, ground * NADIR_SHADE], ambient, BOUNCED_GAIN)
            }
        };
        let sky_light = it.sky_light.clamp(0.0, 100.0);
        Self {
            sky: sky.map(|color| color.extend(0.0).to_array()),
            ambient: ambient.map(|color| (color * sky_light).extend(0.0).to_array()),
            fog_color: linear(it.fog_color).into(),
            fog_density: if it.fog { HIDING_DEPTH / it.fog_distance.max(0.1) } else { 0.0 },
            fog_height: it.fog_height.clamp(-1e6, 1e6),
            fog_scale: it.fog_falloff.clamp(0.01, 1e5) / std::f32::consts::LN_2,
            exposure: it.exposure.clamp(-10.0, 10.0).exp2(),
            tone_mapping: match it.tone_mapping {
                ToneMapping::Off => 0,
                ToneMapping::Neutral => 1,
                ToneMapping::Filmic => 2,
            },
            reflection_gain: gain * sky_light,
            sky_turn: Vec2::from_angle(it.sky_rotation.to_radians()).into(),
            sky_light,
            ..Self::zeroed()
        }
    }
}

impl GpuInterior {
    /// The largest first, as each is laid over those before it.
    pub fn all_of(scene: &Scene) -> Vec<Self> {
        let active = scene.iter::<Interior>().filter(|&(handle, _)| scene.is_enabled(handle));
        let mut all: Vec<_> =
            active.map(|(handle, it)| (scene.id(handle), Self::new(it, &scene.world(handle)))).collect();
        let volume = |interior: &Self| interior.half_size.element_product();
        all.sort_by(|a, b| volume(&b.1).total_cmp(&volume(&a.1)).then(a.0.cmp(&b.0)));
        let mut all: Vec<_> = all.into_iter().map(|(_, interior)| interior).collect();
        for (index, interior) in all.iter_mut().filter(|interior| interior.probe != 0).enumerate() {
            interior.probe = if index < MAX_PROBES { index as u32 + 1 } else { 0 };
        }
        all
    }

    /// In the world, with the walls that it ends in.
    pub fn bounds(&self) -> Aabb {
        let own = Aabb::from_center_size(Vec3::ZERO, (self.half_size + self.blend) * 2.0);
        own.transformed(&from_rows(self.box_from_world_rows).inverse())
    }

    fn new(interior: &Interior, world: &Affine3A) -> Self {
        let scale = Vec3::new(world.x_axis.length(), world.y_axis.length(), world.z_axis.length());
        let unscaled = facing(world.translation.into(), (-world.z_axis).into(), world.y_axis.into());
        Self {
            box_from_world_rows: rows(&unscaled.inverse()),
            half_size: interior.size.abs() * scale * 0.5,
            blend: interior.blend.clamp(1e-3, 100.0),
            color: linear(interior.color).into(),
            probe: interior.probe.into(),
        }
    }
}

fn linear(color: Color) -> Vec3A {
    Vec3A::from_slice(&color.to_linear())
}
