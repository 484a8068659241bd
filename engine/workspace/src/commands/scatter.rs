//! Painting and erasing the copies of a Scatter. Points and radii are in the world.

use diorama_components::Scatter;
use diorama_modelling::{
    scatter::{self, Copies},
    surfaces::Surfaces,
};
use diorama_scene::{
    Edit,
    bulk::{Layer, Patch},
};
use diorama_shapes::scatter::COPIES;
use glam::Vec3;

use super::prelude::*;
use crate::names::find_optional;

pub(super) fn register(table: &mut Table) {
    table.add::<Paint>().add::<Erase>();
}

/// Round dabs on the scene's surfaces.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct Stroke {
    /// The object with the Scatter: an id, or a path of names.
    pub object: ObjectName,
    /// The middle of each dab. It goes down, or else up, to the nearest surface.
    #[schemars(with = "Vec<[f32; 3]>")]
    pub points: Vec<Vec3>,
    /// How far each dab reaches; 8 if left out.
    #[schemars(range(min = 0.01, max = 10_000), extend("unit" = "m"))]
    pub radius: Option<f32>,
    /// The side that the surface is painted from; above if left out.
    #[schemars(with = "Option<[f32; 3]>")]
    pub normal: Option<Vec3>,
    /// Paint only this object, and only where nothing covers it.
    pub only_on: Option<ObjectName>,
}

#[derive(Serialize)]
pub struct Counted {
    /// How many the object has now.
    copies: usize,
}

impl Stroke {
    fn run(
        self,
        workspace: &mut Workspace,
        (verb, seed): (&str, u64),
        draw: fn(&scatter::Stroke, &Copies<'_>, &Surfaces) -> diorama_modelling::Result<Layer>,
    ) -> Result<Counted> {
        let (assets, mut shapes) = (workspace.assets.clone(), std::mem::take(&mut workspace.shapes));
        let counted = workspace.edit(|transaction| {
            let (scene, object) = (transaction.scene(), self.object.find(transaction.scene())?);
            let settings = scene
                .get::<Scatter>(object)
                .ok_or_else(|| refuse(format!("{} has no Scatter", scene.name(object))))?;
            let stroke = scatter::Stroke {
                points: self.points,
                radius: self.radius.unwrap_or(8.0),
                normal: self
                    .normal
                    .unwrap_or(Vec3::Y)
                    .try_normalize()
                    .ok_or_else(|| refuse("the normal has no direction"))?,
                only_on: find_optional(scene, &self.only_on)?,
                seed: seed ^ scene.id(object).bits(),
            };
            shapes.follow(scene);
            let copies =
                Copies { settings, layer: scene.bulk(object).layer(COPIES), world: scene.world(object) };
            let after = draw(&stroke, &copies, &Surfaces::around(scene, &shapes, &assets, stroke.area()))?;
            let edit = Edit::Bulk {
                object: scene.id(object),
                layer: COPIES.into(),
                patch: Patch::between(copies.layer, &after),
            };
            transaction.label(format!("{verb} {}", scene.name(object)));
            transaction.apply(edit).map(|()| Counted { copies: after.item_count() })
        });
        workspace.shapes = shapes;
        counted
    }
}

/// Scatter copies on terrain, brushes and models, by the settings of the object's Scatter.
#[derive(Deserialize, JsonSchema)]
pub struct Paint {
    #[serde(flatten)]
    pub stroke: Stroke,
    /// The same seed and points give the same copies.
    #[serde(default)]
    pub seed: u32,
}

impl Command<Workspace> for Paint {
    const NAME: &'static str = "scatter.paint";
    const ACCESS: Access = Access::Edit;
    type Output = Counted;

    fn run(self, workspace: &mut Workspace) -> Result<Counted> {
        self.stroke.run(workspace, ("Scatter", self.seed.into()), scatter::Stroke::paint)
    }
}

/// Remove scattered copies.
#[derive(Deserialize, JsonSchema)]
pub struct Erase {
    #[serde(flatten)]
    pub stroke: Stroke,
}

impl Command<Workspace> for Erase {
    const NAME: &'static str = "scatter.erase";
    const ACCESS: Access = Access::Edit;
    type Output = Counted;

    fn run(self, workspace: &mut Workspace) -> Result<Counted> {
        self.stroke.run(workspace, ("Erase from", 0), scatter::Stroke::erase)
    }
}
