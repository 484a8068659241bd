//! Making, sculpting and painting terrain. Points, radii and heights are in the world.

use std::path::PathBuf;

use diorama_commands::Transaction;
use diorama_components::{Scatter, Terrain, TerrainLayer};
use diorama_geometry::Aabb;
use diorama_modelling::{
    heightmap::{Format, Heightmap},
    scatter::Copies,
    sculpt::{self, Sculpting},
};
use diorama_project::{FileError, write_atomically};
use diorama_scene::{Body, Color, Edit, Handle, Scene, Transform, bulk::Bulk, json};
use diorama_shapes::{
    scatter::COPIES,
    terrain::{Ground, HEIGHTS},
};
use glam::{Affine3A, DAffine3, Vec3, Vec3Swizzles};
use serde_json::{Value, json};

use super::{Made, prelude::*};
use crate::{
    names::{NameSource, find_optional},
    tree_edits::{self, parent_from_world},
};

pub(super) fn register(table: &mut Table) {
    table.add::<Create>().add::<Sculpt>().add::<Paint>().add::<Punch>();
    table.add::<Sample>().add::<Import>().add::<Export>();
}

/// The named terrain, and the matrix from the world to its space.
fn find(scene: &Scene, name: &ObjectName) -> Result<(Handle, Ground, Affine3A)> {
    let object = name.find(scene)?;
    let ground =
        Ground::of(scene, object).ok_or_else(|| refuse(format!("{} has no Terrain", scene.name(object))))?;
    Ok((object, ground, parent_from_world(scene, Some(object))?.as_affine3a()))
}

/// Gives the terrain new data, and keeps what is scattered on it standing. Only `area` of it has new heights.
fn replace(
    transaction: &mut Transaction<'_>,
    object: Handle,
    [before, after]: [&Ground; 2],
    area: Aabb,
) -> Result<()> {
    let scene = transaction.scene();
    let mut edits = before.data.edits_to(scene.id(object), &after.data);
    for (other, settings) in
        scene.iter::<Scatter>().filter(|&(it, _)| !area.is_empty() && scene.instance_of(it).is_none())
    {
        let copies = Copies { settings, layer: scene.bulk(other).layer(COPIES), world: scene.world(other) };
        let patch = copies.following([before, after], &scene.world(object), area);
        edits.extend((!patch.is_empty()).then(|| Edit::Bulk {
            object: scene.id(other),
            layer: COPIES.into(),
            patch,
        }));
    }
    transaction.apply_all(edits)
}

/// Make a flat terrain with layers of grass, earth, rock on steep slopes, and snow up high.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Create {
    /// How many cells it has along each side; 128 if left out.
    #[schemars(range(min = 1, max = 8192))]
    pub cells: Option<u32>,
    /// The side of one cell; 1 if left out.
    #[schemars(range(min = 0.01, max = 100), extend("unit" = "m"))]
    pub cell_size: Option<f32>,
    /// Where its middle is.
    #[serde(default)]
    #[schemars(with = "[f32; 3]", extend("unit" = "m"))]
    pub center: Vec3,
    /// Its parent. Without one it is at the top level.
    pub parent: Option<ObjectName>,
}

impl Command<Workspace> for Create {
    const NAME: &'static str = "terrain.create";
    const ACCESS: Access = Access::Edit;
    type Output = Made;

    fn run(self, workspace: &mut Workspace) -> Result<Made> {
        let layer = |name: &str, order, [red, green, blue]: [f32; 3], slopes, heights| {
            let color = Color([red, green, blue, 1.0]);
            (name.to_owned(), TerrainLayer { order, color, slopes, heights, ..TerrainLayer::default() })
        };
        let layers = [
            layer("grass", 0, [0.45, 0.58, 0.3], None, None),
            layer("earth", 1, [0.58, 0.46, 0.33], None, None),
            layer("rock", 2, [0.55, 0.53, 0.51], Some([38.0, 90.0]), None),
            layer("snow", 3, [0.98, 0.98, 1.0], Some([0.0, 45.0]), Some([40.0, 10_000.0])),
        ];
        let (cells, cell_size) = (self.cells.unwrap_or(128), self.cell_size.unwrap_or(1.0));
        let terrain = Terrain { columns: cells, rows: cells, cell_size, layers: layers.into() };
        let corner = self.center - Vec3::new(0.5, 0.0, 0.5) * cells as f32 * cell_size;
        workspace.edit(|transaction| {
            let (scene, parent) = (transaction.scene(), find_optional(transaction.scene(), &self.parent)?);
            let name = NameSource::default().unique(scene, parent, "Terrain");
            let pose = parent_from_world(scene, parent)? * DAffine3::from_translation(corner.into());
            let body = Body::named(&name)
                .with_transform(Transform::default().rebased(pose).0)
                .with(scene.registry().value(terrain));
            transaction.label(format!("Create {name}"));
            tree_edits::create(transaction, parent, body).map(|id| Made { id })
        })
    }
}

/// Round dabs on a terrain.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct Stroke {
    /// The terrain: an id, or a path of names.
    pub object: ObjectName,
    /// The middle of each dab. Their heights matter only to flatten and ramp.
    #[schemars(with = "Vec<[f32; 3]>")]
    pub points: Vec<Vec3>,
    /// How far each dab reaches; 8 if left out.
    #[schemars(range(min = 0.01, max = 10_000), extend("unit" = "m"))]
    pub radius: Option<f32>,
    /// How much each dab does; 0.5 if left out.
    #[schemars(range(min = 0, max = 1))]
    pub strength: Option<f32>,
}

impl Stroke {
    /// `draw` is given the stroke in the terrain's own space.
    fn run(
        self,
        workspace: &mut Workspace,
        verb: &str,
        draw: impl FnOnce(&sculpt::Stroke, &Ground, &Affine3A) -> diorama_modelling::Result<Bulk>,
    ) -> Result<Done> {
        workspace.edit(|transaction| {
            let (object, before, own_from_world) = find(transaction.scene(), &self.object)?;
            let stroke = sculpt::Stroke {
                points: self.points.iter().map(|&point| own_from_world.transform_point3(point)).collect(),
                radius: self.radius.unwrap_or(8.0) * own_from_world.matrix3.x_axis.length(),
                strength: self.strength.unwrap_or(0.5),
            };
            let after = Ground { data: draw(&stroke, &before, &own_from_world)?, ..before.clone() };
            let (points, margin) =
                (Aabb::from_points(stroke.points), stroke.radius + 2.0 * before.cell_size());
            transaction.label(format!("{verb} {}", transaction.scene().name(object)));
            let area = Aabb { min: points.min - margin, max: points.max + margin };
            replace(transaction, object, [&before, &after], area).map(|()| Done {})
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    #[default]
    Raise,
    Lower,
    Smooth,
    Flatten,
    Ramp,
    Noise,
}

/// Change a terrain's heights. What is scattered on it stays on it.
#[derive(Deserialize, JsonSchema)]
pub struct Sculpt {
    #[serde(flatten)]
    pub stroke: Stroke,
    /// Raise if left out. A ramp runs evenly from each point to the next.
    #[serde(default)]
    pub mode: Mode,
    /// The height to flatten to; that of the first point if left out.
    #[schemars(extend("unit" = "m"))]
    pub height: Option<f32>,
    /// Chooses the pattern of noise.
    #[serde(default)]
    pub seed: u32,
}

impl Command<Workspace> for Sculpt {
    const NAME: &'static str = "terrain.sculpt";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        let first = self.stroke.points.first().copied().unwrap_or_default();
        self.stroke.run(workspace, "Sculpt", |stroke, ground, own_from_world| {
            let height = own_from_world.transform_point3(first.with_y(self.height.unwrap_or(first.y))).y;
            let sculpting = match self.mode {
                Mode::Raise => Sculpting::Raise,
                Mode::Lower => Sculpting::Lower,
                Mode::Smooth => Sculpting::Smooth,
                Mode::Flatten => Sculpting::Flatten { height },
                Mode::Ramp => Sculpting::Ramp,
                Mode::Noise => Sculpting::Noise { seed: self.seed },
            };
            stroke.sculpt(ground, sculpting)
        })
    }
}

/// Paint one of a terrain's layers over the others.
#[derive(Deserialize, JsonSchema)]
pub struct Paint {
    #[serde(flatten)]
    pub stroke: Stroke,
    /// The layer's name. Without one, paint is rubbed off, so that the layers' rules show again.
    pub layer: Option<String>,
}

impl Command<Workspace> for Paint {
    const NAME: &'static str = "terrain.paint";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        self.stroke.run(workspace, "Paint", |stroke, ground, _| stroke.paint(ground, self.layer.as_deref()))
    }
}

/// Make holes in a terrain, as for a cave's mouth. They are neither drawn nor solid.
#[derive(Deserialize, JsonSchema)]
pub struct Punch {
    #[serde(flatten)]
    pub stroke: Stroke,
    /// Close holes instead.
    #[serde(default)]
    pub fill: bool,
}

impl Command<Workspace> for Punch {
    const NAME: &'static str = "terrain.holes";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        let verb = if self.fill { "Fill holes in" } else { "Make holes in" };
        self.stroke.run(workspace, verb, |stroke, ground, _| stroke.punch(ground, !self.fill))
    }
}

/// Give the point of a terrain's surface that is over or under a point, and the normal there.
#[derive(Deserialize, JsonSchema)]
pub struct Sample {
    /// The terrain: an id, or a path of names.
    pub object: ObjectName,
    /// A point in the world.
    #[schemars(with = "[f32; 3]", extend("unit" = "m"))]
    pub point: Vec3,
}

impl Command<Workspace> for Sample {
    const NAME: &'static str = "terrain.sample";
    const ACCESS: Access = Access::Read;
    type Output = Value;

    fn run(self, workspace: &mut Workspace) -> Result<Value> {
        let scene = workspace.scene()?;
        let (object, ground, own_from_world) = find(scene, &self.object)?;
        let point = own_from_world.transform_point3(self.point);
        let (height, normal) =
            ground.surface_at(point.xz()).ok_or_else(|| refuse("the point is past the terrain's edge"))?;
        let normal = (own_from_world.matrix3.transpose() * normal).normalize_or_zero();
        let point = scene.world(object).transform_point3(point.with_y(height));
        Ok(json!({ "point": json::to_value(&point), "normal": json::to_value(&normal) }))
    }
}

/// Replace a terrain's heights with a 16-bit PNG or RAW heightmap. It takes a cell for each gap between two samples.
#[derive(Deserialize, JsonSchema)]
pub struct Import {
    /// The terrain: an id, or a path of names.
    pub object: ObjectName,
    /// The file, relative to the working directory: .png, or little-endian .raw or .r16.
    #[schemars(extend("outside" = true))]
    pub source: PathBuf,
    /// The heights of black and of white, above the terrain's origin; 0 and 50 if left out.
    #[schemars(inner(range(min = -1_000_000, max = 1_000_000)), extend("unit" = "m"))]
    pub range: Option<[f32; 2]>,
    /// The samples in each row of a RAW file that is not square.
    pub width: Option<u32>,
}

impl Command<Workspace> for Import {
    const NAME: &'static str = "terrain.import";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        let read = || {
            let format = Format::of(&self.source.to_string_lossy())?;
            Heightmap::read(
                &diorama_assets::read_file(&self.source).map_err(|it| it.to_string())?,
                format,
                self.width,
            )
        };
        let map = read().map_err(|cause| FileError::new(&self.source, cause))?;
        workspace.edit(|transaction| {
            let (object, before, _) = find(transaction.scene(), &self.object)?;
            let mut after = before.clone();
            (after.settings.columns, after.settings.rows) = (map.size - 1).as_uvec2().into();
            after.data.change(HEIGHTS, |heights| *heights = map.heights(self.range.unwrap_or([0.0, 50.0])));
            transaction.label(format!("Import heights into {}", transaction.scene().name(object)));
            tree_edits::set_component(transaction, object, &after.settings)?;
            let area = Aabb::from_points([Vec3::ZERO, before.corner(before.cells())]);
            replace(transaction, object, [&before, &after], area).map(|()| Done {})
        })
    }
}

/// Write a terrain's heights as a 16-bit PNG or RAW heightmap.
#[derive(Deserialize, JsonSchema)]
pub struct Export {
    /// The terrain: an id, or a path of names.
    pub object: ObjectName,
    /// The file, relative to the working directory: .png, or little-endian .raw or .r16.
    #[schemars(extend("outside" = true))]
    pub out: PathBuf,
    /// The heights of black and of white; its lowest and highest if left out.
    #[schemars(extend("unit" = "m"))]
    pub range: Option<[f32; 2]>,
}

impl Command<Workspace> for Export {
    const NAME: &'static str = "terrain.export";
    const ACCESS: Access = Access::Read;
    type Output = Value;

    fn run(self, workspace: &mut Workspace) -> Result<Value> {
        let format =
            Format::of(&self.out.to_string_lossy()).map_err(|cause| FileError::new(&self.out, cause))?;
        let (_, ground, _) = find(workspace.scene()?, &self.object)?;
        let range @ [low, high] = self.range.unwrap_or_else(|| ground.height_range());
        write_atomically(&self.out, &Heightmap::of(&ground, range).into_bytes(format)?)?;
        let size = ground.cells() + 1;
        let text = format!("Wrote {} × {} samples. Black is {low} m, and white is {high} m.", size.x, size.y);
        Ok(json!({ "size": size, "range": json::to_value(&range), "text": text }))
    }
}
