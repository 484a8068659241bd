//! Making brushes of the stock forms.

use diorama_components::{Brush, BrushRole};
use diorama_modelling::brush::{Primitive, blocks};
use diorama_scene::{Body, Transform};
use glam::{DAffine3, DVec3};

use super::{Made, component::asset_path, prelude::*};
use crate::{
    names::{NameSource, find_optional},
    tree_edits::{self, handle_of, parent_from_world},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    #[default]
    Box,
    Wedge,
    Cylinder,
    Stairs,
    Arch,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Heading {
    #[default]
    North,
    East,
    South,
    West,
}

/// Make a brush that fills a box. Stairs and arches are groups of brushes.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Create {
    /// One corner of the box.
    #[schemars(with = "[f64; 3]", extend("unit" = "m"))]
    pub from: DVec3,
    /// The opposite corner.
    #[schemars(with = "[f64; 3]", extend("unit" = "m"))]
    pub to: DVec3,
    /// A box if left out.
    #[serde(default)]
    pub form: Form,
    /// The way that a wedge or stairs rise, and that an arch is walked through. North is −Z, and east is +X.
    #[serde(default)]
    pub heading: Heading,
    /// The sides of a cylinder, the steps of stairs or the stones of an arch. If left out: 16, one for each 25 cm, and 8.
    #[schemars(range(min = 1, max = 128))]
    pub count: Option<u32>,
    /// How thick an arch is; a sixth of its width if left out.
    #[schemars(range(min = 0.001), extend("unit" = "m"))]
    pub thickness: Option<f64>,
    /// Solid if left out. A cutter makes a hole in the brushes that it overlaps.
    pub role: Option<BrushRole>,
    /// An image or a material of the project.
    pub material: Option<String>,
    /// Its name. Without one it is named after what it is.
    pub name: Option<String>,
    /// Its parent. Without one it is at the top level.
    pub parent: Option<ObjectName>,
}

impl Create {
    /// The brushes that it would make, with their origins at the box's lowest corner.
    pub fn brushes(&self) -> Result<Vec<Brush>> {
        let (size, role) = ((self.to - self.from).abs(), self.role.unwrap_or(BrushRole::Solid));
        let forward = [DVec3::NEG_Z, DVec3::X, DVec3::Z, DVec3::NEG_X][self.heading as usize];
        let width = size.dot(forward.cross(DVec3::Y).abs());
        let primitive = match self.form {
            Form::Box => Primitive::Box,
            Form::Wedge => Primitive::Wedge,
            Form::Cylinder => Primitive::Cylinder { sides: self.count.unwrap_or(16).max(3) },
            Form::Stairs => Primitive::Stairs {
                steps: self.count.unwrap_or((size.y / 0.25 - 1e-6).ceil().clamp(1.0, 128.0) as u32),
            },
            Form::Arch => Primitive::Arch {
                segments: self.count.unwrap_or(8).max(2),
                thickness: self.thickness.unwrap_or((width / 6.0).min(size.y / 2.0)),
            },
        };
        let material = self.material.as_deref().map(Into::into);
        let brush = |faces| Brush { role, faces, material: material.clone(), ..Brush::default() };
        Ok(blocks(primitive, size, forward)?.into_iter().map(brush).collect())
    }
}

impl Command<Workspace> for Create {
    const NAME: &'static str = "brush.create";
    const ACCESS: Access = Access::Edit;
    type Output = Made;

    fn run(mut self, workspace: &mut Workspace) -> Result<Made> {
        self.material = self.material.map(|path| asset_path(workspace, &path)).transpose()?;
        let mut brushes = self.brushes()?;
        let (kind, part) = match self.form {
            _ if self.role == Some(BrushRole::Cutter) => ("Cutter", "Part"),
            Form::Box => ("Brush", ""),
            Form::Wedge => ("Wedge", ""),
            Form::Cylinder => ("Cylinder", ""),
            Form::Stairs => ("Stairs", "Step"),
            Form::Arch => ("Arch", "Stone"),
        };
        workspace.edit(|transaction| {
            let (scene, registry) = (transaction.scene(), transaction.scene().registry().clone());
            let parent = find_optional(scene, &self.parent)?;
            let name = self.name.unwrap_or_else(|| NameSource::default().unique(scene, parent, kind));
            let pose = parent_from_world(scene, parent)? * DAffine3::from_translation(self.from.min(self.to));
            let mut body = Body::named(&name).with_transform(Transform::default().rebased(pose).0);
            if brushes.len() == 1 {
                body.set(registry.value(brushes.remove(0)));
            }
            transaction.label(format!("Create {name}"));
            let id = tree_edits::create(transaction, parent, body)?;
            let group = handle_of(transaction.scene(), id)?;
            for (number, brush) in (1..).zip(brushes) {
                let body = Body::named(&format!("{part} {number}")).with(registry.value(brush));
                tree_edits::create(transaction, Some(group), body)?;
            }
            Ok(Made { id })
        })
    }
}
