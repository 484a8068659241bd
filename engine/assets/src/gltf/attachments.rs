//! The lights and cameras of nodes. One that makes no sense is left out.

use std::f32::consts::FRAC_PI_4;

use glam::Vec3;
use serde::Deserialize;
use serde_json::Value;

use crate::{NodeCamera, NodeLight, NodeLightKind};

const LIGHTS: &str = "KHR_lights_punctual";

fn number(value: &Value) -> Option<f32> {
    value.as_f64().map(|number| number as f32).filter(|number| number.is_finite() && *number >= 0.0)
}

pub(super) fn light(json: &Value, node: usize) -> Option<NodeLight> {
    let index = json["nodes"][node]["extensions"][LIGHTS]["light"].as_u64()?;
    let light = &json["extensions"][LIGHTS]["lights"][index as usize];
    let kind = match light["type"].as_str()? {
        "directional" => NodeLightKind::Directional,
        "point" => NodeLightKind::Point,
        "spot" => NodeLightKind::Spot {
            inner_radians: number(&light["spot"]["innerConeAngle"]).unwrap_or(0.0),
            outer_radians: number(&light["spot"]["outerConeAngle"]).unwrap_or(FRAC_PI_4),
        },
        _ => return None,
    };
    let generator = json["asset"]["generator"].as_str().unwrap_or_default();
    let is_physical = generator.contains("Blender") || generator == super::writer::GENERATOR;
    let unit = if is_physical { kind.physical_unit() } else { kind.viewer_unit() };
    Some(NodeLight {
        kind,
        color: Vec3::deserialize(&light["color"]).unwrap_or(Vec3::ONE).clamp(Vec3::ZERO, Vec3::ONE),
        intensity: number(&light["intensity"]).unwrap_or(1.0) / unit,
        range: number(&light["range"]),
    })
}

pub(super) fn camera(json: &Value, node: usize) -> Option<NodeCamera> {
    let camera = &json["cameras"][json["nodes"][node]["camera"].as_u64()? as usize];
    let lens = &camera[camera["type"].as_str()?];
    Some(NodeCamera {
        fov_radians: number(&lens["yfov"]),
        height: number(&lens["ymag"]).map(|half| half * 2.0),
        near: number(&lens["znear"])?,
        far: number(&lens["zfar"]),
    })
}
