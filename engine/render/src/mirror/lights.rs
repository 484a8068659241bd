use bytemuck::{Pod, Zeroable};
use diorama_components::{Light, LightKind};
use diorama_geometry::Aabb;
use diorama_scene::ObjectId;
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

/// The distance at which a point or spot light of intensity 1 fully lights a surface.
const REFERENCE_DISTANCE: f32 = 3.0;

/// Lights a scene that has no light of its own, from the upper front left.
const DEFAULT_SUN: GpuLight =
    GpuLight::directional(Vec3::new(0.327, -0.768, -0.551), Vec3::new(1.08, 1.01, 0.9));

/// `Light` in `lighting.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GpuLight {
    pub position: Vec3,
    /// Zero for a directional light.
    pub range: f32,
    pub direction: Vec3,
    /// With `cone_offset`, maps the cosine of the angle from the axis to 0 at the cone's edge and 1 inside.
    cone_scale: f32,
    color: Vec3,
    cone_offset: f32,
    first_map: u32,
    /// Zero while it casts no shadows.
    map_count: u32,
    shadow_strength: f32,
    padding: u32,
}

/// A light, with what it takes to draw its shadows.
#[derive(Clone, Copy)]
pub(crate) struct Lamp {
    pub light: GpuLight,
    /// 360 for all but a spot light.
    pub cone_degrees: f32,
    pub shadow: ShadowSettings,
}

/// The light's own, made usable.
#[derive(Clone, Copy)]
pub(crate) struct ShadowSettings {
    pub resolution: u32,
    pub bias: f32,
    /// Zero if it casts none.
    pub strength: f32,
    pub softness: f32,
    pub distance: f32,
}

impl Lamp {
    fn new(light: GpuLight, settings: &Light) -> Self {
        let casts = settings.shadows && settings.intensity > 0.0;
        let shadow = ShadowSettings {
            resolution: settings.shadow_resolution.clamp(256, 2048).next_power_of_two(),
            bias: settings.shadow_bias.clamp(0.0, 4.0),
            strength: if casts { settings.shadow_strength.clamp(0.0, 1.0) } else { 0.0 },
            softness: settings.shadow_softness.clamp(0.0, 4.0),
            distance: settings.shadow_distance.clamp(1.0, 1e4),
        };
        let is_spot = settings.kind == LightKind::Spot;
        Self {
            light,
            cone_degrees: if is_spot { settings.cone_degrees.clamp(1.0, 179.0) } else { 360.0 },
            shadow,
        }
    }
}

impl GpuLight {
    const fn directional(direction: Vec3, color: Vec3) -> Self {
        Self {
            position: Vec3::ZERO,
            range: 0.0,
            direction,
            cone_scale: 0.0,
            color,
            cone_offset: 1.0,
            first_map: 0,
            map_count: 0,
            shadow_strength: 0.0,
            padding: 0,
        }
    }

    pub fn is_directional(&self) -> bool {
        self.range == 0.0
    }

    pub fn set_shadow(&mut self, first_map: usize, map_count: usize, strength: f32) {
        (self.first_map, self.map_count, self.shadow_strength) =
            (first_map as u32, map_count as u32, strength);
    }

    fn new(light: &Light, world: &Affine3A) -> Self {
        let color = Vec3::from_slice(&light.color.to_linear()) * light.intensity.clamp(0.0, 1e6);
        let directional = Self::directional((-Vec3::from(world.z_axis)).normalize_or(Vec3::NEG_Z), color);
        let point = Self {
            position: world.translation.into(),
            range: light.range.clamp(1e-4, 1e9),
            color: color * REFERENCE_DISTANCE.powi(2),
            ..directional
        };
        match light.kind {
            LightKind::Directional => directional,
            LightKind::Point => point,
            LightKind::Spot => {
                let outer = light.cone_degrees.clamp(1.0, 179.0).to_radians() * 0.5;
                let inner = outer * (1.0 - light.cone_fade.clamp(0.0, 1.0));
                let cone_scale = 1.0 / (inner.cos() - outer.cos()).max(1e-5);
                Self { cone_scale, cone_offset: -outer.cos() * cone_scale, ..point }
            }
        }
    }
}

/// The enabled lights, by slot.
#[derive(Default)]
pub(crate) struct Lights(FxHashMap<u32, (ObjectId, Lamp)>);

impl Lights {
    pub fn has(&self, slot: u32) -> bool {
        self.0.contains_key(&slot)
    }

    pub fn set(&mut self, slot: u32, light: Option<(ObjectId, &Light, Affine3A)>) {
        match light {
            Some((id, light, world)) => {
                self.0.insert(slot, (id, Lamp::new(GpuLight::new(light, &world), light)))
            }
            None => self.0.remove(&slot),
        };
    }

    pub fn any(&self, is_wanted: impl Fn(&Lamp) -> bool) -> bool {
        self.0.values().any(|(_, lamp)| is_wanted(lamp))
            || self.0.is_empty() && is_wanted(&Lamp::new(DEFAULT_SUN, &Light::default()))
    }

    /// The lights for whose reach `touches` says yes. They are in order of id, as a sum of floats depends on it.
    pub fn reaching_box(&self, touches: impl Fn(&Aabb) -> bool) -> Vec<Lamp> {
        if self.0.is_empty() {
            return vec![Lamp::new(DEFAULT_SUN, &Light::default())];
        }
        let reaches = |light: &GpuLight| {
            light.is_directional()
                || touches(&Aabb::from_center_size(light.position, Vec3::splat(light.range * 2.0)))
        };
        let mut reaching: Vec<_> = self.0.values().filter(|(_, lamp)| reaches(&lamp.light)).collect();
        reaching.sort_unstable_by_key(|(id, _)| *id);
        reaching.into_iter().map(|&(_, lamp)| lamp).collect()
    }
}
