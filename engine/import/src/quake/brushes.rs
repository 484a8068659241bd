//! One brush of a map as a component.

use std::collections::BTreeMap;

use diorama_components::{Brush, BrushFace, BrushRole};
use diorama_modelling::brush::add_face;
use diorama_scene::AssetRef;
use diorama_shapes::brush::{Flaw, Plane, Polyhedron, natural_axes};
use glam::{DVec2, DVec3};

use super::{Options, read};

/// What a texture's name says about its face.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Texture {
    Drawn,
    Liquid,
    /// The face has no texture.
    Blank,
    Clip,
    Trigger,
    /// Solid, with the scene's sky showing through.
    Unseen,
    /// Only a guide for Quake's compiler, or a liquid's unseen side.
    Hint,
}

impl Texture {
    pub fn of(name: &str) -> Texture {
        match name.rsplit('/').next().unwrap_or_default().to_lowercase().as_str() {
            "" | "__tb_empty" => Texture::Blank,
            "clip" | "playerclip" | "monsterclip" => Texture::Clip,
            "trigger" | "aaatrigger" => Texture::Trigger,
            "skip" | "nodraw" | "caulk" | "null" => Texture::Unseen,
            "hint" | "hintskip" | "origin" | "*waterskip" | "*slimeskip" | "*lavaskip" => Texture::Hint,
            name if name.starts_with("sky") => Texture::Unseen,
            name if name.starts_with(['*', '!']) => Texture::Liquid,
            _ => Texture::Drawn,
        }
    }

    pub fn needs_image(self) -> bool {
        matches!(self, Texture::Drawn | Texture::Liquid)
    }
}

/// From Quake's axes, where Z is up.
pub(super) fn upright(vector: DVec3) -> DVec3 {
    DVec3::new(vector.x, vector.z, -vector.y) + 0.0
}

fn tidy(value: f64) -> f64 {
    (value * 1e7).round() / 1e7 + 0.0
}

/// The brush, with its lowest corner as its origin, and the box that it fills in the map.
pub(super) fn convert(
    source: &read::Brush,
    class: &str,
    options: &Options,
) -> Result<(Brush, [DVec3; 2]), Flaw> {
    let plane = |face: &read::Face| {
        let [a, b, c] = face.points.map(|point| upright(point) / options.units_per_metre);
        Plane::through(a, (c - a).cross(b - a)).ok_or(Flaw::NoDirection)
    };
    let solid = Polyhedron::new(&source.faces.iter().map(plane).collect::<Result<Vec<_>, _>>()?)?;
    let [min, max] =
        [DVec3::min, DVec3::max].map(|pick| solid.vertices.iter().copied().reduce(pick).unwrap_or_default());
    // A whole number of units, which single precision holds exactly.
    let origin = (min * options.units_per_metre + 1e-4).floor() / options.units_per_metre;

    let kinds: Vec<Texture> = source.faces.iter().map(|face| Texture::of(&face.texture)).collect();
    let role = role_of(class, &kinds);
    let mut faces = BTreeMap::new();
    for polygon in &solid.polygons {
        let (face, kind) = (&source.faces[polygon.face], kinds[polygon.face]);
        let mut look = match kind {
            Texture::Drawn | Texture::Liquid | Texture::Blank => {
                textured(face, polygon.plane.normal, origin, options)
            }
            _ => BrushFace::default(),
        };
        look.hidden = !kind.needs_image()
            && kind != Texture::Blank
            && matches!(role, BrushRole::Solid | BrushRole::Decoration);
        add_face(&mut faces, polygon.plane.pushed(-polygon.plane.normal.dot(origin)), look);
    }
    let material = share_material(&mut faces);
    Ok((Brush { role, material, texture_lock: true, faces, ..Brush::default() }, [origin, max]))
}

fn role_of(class: &str, textures: &[Texture]) -> BrushRole {
    let has = |wanted| textures.contains(&wanted);
    match class {
        _ if class.starts_with("trigger_") || has(Texture::Trigger) && !has(Texture::Drawn) => {
            BrushRole::Trigger
        }
        _ if has(Texture::Clip) && !has(Texture::Drawn) => BrushRole::Barrier,
        _ if has(Texture::Liquid) || has(Texture::Hint) && !has(Texture::Drawn) => BrushRole::Decoration,
        // Nothing opens a door yet, and a solid one would shut the player in.
        _ if class.ends_with("_illusionary") || class.starts_with("func_door") => BrushRole::Decoration,
        _ => BrushRole::Solid,
    }
}

/// Takes the commonest material off the faces, for the brush to hold once.
fn share_material(faces: &mut BTreeMap<String, BrushFace>) -> Option<AssetRef> {
    let shown: Vec<&AssetRef> =
        faces.values().filter(|it| !it.hidden).map(|it| it.material.as_ref()).collect::<Option<_>>()?;
    let commonest =
        (*shown.iter().max_by_key(|&path| shown.iter().filter(|&other| other == path).count())?).clone();
    faces.values_mut().for_each(|face| _ = face.material.take_if(|own| *own == commonest));
    Some(commonest)
}

fn textured(face: &read::Face, normal: DVec3, origin: DVec3, options: &Options) -> BrushFace {
    let (natural, image) = (natural_axes(normal), options.textures.get(&face.texture));
    let (mut axes, mut scale, mut offset) = (natural, DVec2::ONE, DVec2::ZERO);
    if let Some(image) = image {
        axes = face.axes.unwrap_or_else(|| standard_axes(face)).map(|axis| upright(axis).map(tidy));
        scale = face.scale.map(|it| if it.abs() < 1e-4 { 1.0 } else { it }) * image.size
            / options.units_per_metre;
        offset = face.offset / image.size;
    }
    for index in 0..2 {
        offset[index] = tidy(tidy(offset[index] + axes[index].dot(origin) / scale[index]).rem_euclid(1.0));
        // A mirrored texture is then a sign, and needs no axes written out.
        if axes[index] == -natural[index] {
            (axes[index], scale[index]) = (natural[index], -scale[index]);
        }
    }
    let material = image.map(|image| image.path.as_str().into());
    BrushFace {
        material,
        axes: Some(axes).filter(|it| *it != natural),
        scale: scale.map(tidy),
        offset,
        ..BrushFace::default()
    }
}

/// The standard format projects along the nearest axis, preferring floors and then X, and turns about that axis.
fn standard_axes(face: &read::Face) -> [DVec3; 2] {
    let [a, b, c] = face.points;
    let facing = (c - a).cross(b - a).normalize_or_zero().abs() + DVec3::new(1e-7, 0.0, 2e-7);
    let (first, second) =
        [(DVec3::Y, DVec3::Z), (DVec3::X, DVec3::Z), (DVec3::X, DVec3::Y)][facing.max_position()];
    let (sin, cos) = face.rotation_degrees.to_radians().sin_cos();
    [first * cos + second * sin, first * sin - second * cos]
}
