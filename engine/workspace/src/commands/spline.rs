//! Making splines and changing their points, which are given in the world.

use diorama_components::{Spline, SplinePoint, SplineRepeat, SplineSweep};
use diorama_scene::{Body, OrderKey, Transform, suggest};
use glam::{DAffine3, Vec3};

use super::{Made, prelude::*};
use crate::{
    names::{NameSource, find_optional},
    tree_edits::{self, parent_from_world},
};

pub(super) fn register(table: &mut Table) {
    table.add::<Create>().add::<AddPoint>().add::<MovePoint>().add::<RemovePoint>();
}

/// To millimetres, which keeps files readable.
fn tidy(vector: glam::DVec3) -> Vec3 {
    ((vector * 1000.0).round() / 1000.0 + 0.0).as_vec3()
}

/// `change` is also given the matrix from the world to the spline's space.
fn change<T>(
    workspace: &mut Workspace,
    (name, verb): (&ObjectName, &str),
    change: impl FnOnce(&mut Spline, DAffine3) -> Result<T>,
) -> Result<T> {
    workspace.edit(|transaction| {
        let (scene, object) = (transaction.scene(), name.find(transaction.scene())?);
        let mut spline = scene
            .get::<Spline>(object)
            .cloned()
            .ok_or_else(|| refuse(format!("{} has no Spline", scene.name(object))))?;
        let result = change(&mut spline, parent_from_world(scene, Some(object))?)?;
        transaction.label(format!("{verb} {}", scene.name(object)));
        tree_edits::set_component(transaction, object, &spline).map(|()| result)
    })
}

fn point_of<'a>(spline: &'a mut Spline, name: &str) -> Result<&'a mut SplinePoint> {
    let hint = suggest(name, spline.points.keys().map(String::as_str));
    spline.points.get_mut(name).ok_or_else(|| refuse(format!("the spline has no point \"{name}\"{hint}")))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Use {
    #[default]
    Path,
    Road,
    Fence,
}

/// Make a spline through points.
#[derive(Deserialize, JsonSchema)]
pub struct Create {
    /// In order. The object stands at the first.
    #[schemars(with = "Vec<[f32; 3]>")]
    pub points: Vec<Vec3>,
    /// A road also gets a SplineSweep, and a fence a SplineRepeat. A bare path if left out.
    #[serde(default)]
    pub kind: Use,
    /// Its parent. Without one it is at the top level.
    pub parent: Option<ObjectName>,
}

impl Command<Workspace> for Create {
    const NAME: &'static str = "spline.create";
    const ACCESS: Access = Access::Edit;
    type Output = Made;

    fn run(self, workspace: &mut Workspace) -> Result<Made> {
        let first = self.points.first().ok_or_else(|| refuse("a spline needs a point"))?.as_dvec3();
        let keys = OrderKey::spread(None, None, self.points.len()).unwrap_or_default();
        let point =
            |position: &Vec3| SplinePoint { position: tidy(position.as_dvec3() - first), handle: None };
        let points = keys.iter().map(ToString::to_string).zip(self.points.iter().map(point)).collect();
        workspace.edit(|transaction| {
            let (scene, registry) = (transaction.scene(), transaction.scene().registry());
            let parent = find_optional(scene, &self.parent)?;
            let (name, along) = match self.kind {
                Use::Path => ("Spline", None),
                Use::Road => ("Road", Some(registry.value(SplineSweep::default()))),
                Use::Fence => ("Fence", Some(registry.value(SplineRepeat::default()))),
            };
            let name = NameSource::default().unique(scene, parent, name);
            let pose = parent_from_world(scene, parent)? * DAffine3::from_translation(first);
            let body = Body::named(&name).with_transform(Transform::default().rebased(pose).0);
            let body = along
                .into_iter()
                .fold(body.with(registry.value(Spline { closed: false, points })), Body::with);
            transaction.label(format!("Create {name}"));
            tree_edits::create(transaction, parent, body).map(|id| Made { id })
        })
    }
}

/// Add a point to a spline, and give its name.
#[derive(Deserialize, JsonSchema)]
pub struct AddPoint {
    /// The spline: an id, or a path of names.
    pub object: ObjectName,
    /// Where the point is.
    #[schemars(with = "[f32; 3]", extend("unit" = "m"))]
    pub position: Vec3,
    /// The name of the point that it follows; the last if left out.
    pub after: Option<String>,
}

#[derive(Serialize)]
pub struct Added {
    point: String,
}

impl Command<Workspace> for AddPoint {
    const NAME: &'static str = "spline.add_point";
    const ACCESS: Access = Access::Edit;
    type Output = Added;

    fn run(self, workspace: &mut Workspace) -> Result<Added> {
        change(workspace, (&self.object, "Add a point to"), |spline, own_from_world| {
            self.after.iter().try_for_each(|after| point_of(spline, after).map(drop))?;
            let before = self.after.as_ref().or(spline.points.keys().next_back());
            let next = spline.points.keys().find(|name| Some(*name) > before);
            let [low, high] =
                [before, next].map(|name| name.map(|name| name.parse::<OrderKey>()).transpose().ok());
            let key = low.zip(high).and_then(|(low, high)| OrderKey::between(low.as_ref(), high.as_ref()));
            // Names that were typed by hand are no order keys, but a longer name still sorts just after its start.
            let name = key.map(|key| key.to_string()).or(before.map(|name| format!("{name}1")));
            let name = name.filter(|name| next.is_none_or(|next| name < next));
            let point = name.ok_or_else(|| refuse("no name sorts between those two points: rename one"))?;
            let position = tidy(own_from_world.transform_point3(self.position.into()));
            spline.points.insert(point.clone(), SplinePoint { position, handle: None });
            Ok(Added { point })
        })
    }
}

/// Move a point of a spline, or its handle.
#[derive(Deserialize, JsonSchema)]
pub struct MovePoint {
    /// The spline: an id, or a path of names.
    pub object: ObjectName,
    /// The point's name.
    pub point: String,
    /// Where it is to be.
    #[schemars(with = "Option<[f32; 3]>", extend("unit" = "m"))]
    pub position: Option<Vec3>,
    /// From it to its forward handle. Zero makes a corner.
    #[schemars(with = "Option<[f32; 3]>", extend("unit" = "m"))]
    pub handle: Option<Vec3>,
    /// Let its handles follow its neighbours again.
    #[serde(default)]
    pub smooth: bool,
}

impl Command<Workspace> for MovePoint {
    const NAME: &'static str = "spline.move_point";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        change(workspace, (&self.object, "Reshape"), |spline, own_from_world| {
            let point = point_of(spline, &self.point)?;
            point.position =
                self.position.map_or(point.position, |it| tidy(own_from_world.transform_point3(it.into())));
            let handle = self.handle.map(|it| tidy(own_from_world.transform_vector3(it.into())));
            point.handle = handle.or(point.handle.filter(|_| !self.smooth));
            Ok(Done {})
        })
    }
}

/// Remove a point from a spline.
#[derive(Deserialize, JsonSchema)]
pub struct RemovePoint {
    /// The spline: an id, or a path of names.
    pub object: ObjectName,
    /// The point's name.
    pub point: String,
}

impl Command<Workspace> for RemovePoint {
    const NAME: &'static str = "spline.remove_point";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        change(workspace, (&self.object, "Remove a point from"), |spline, _| {
            point_of(spline, &self.point)?;
            spline.points.remove(&self.point);
            Ok(Done {})
        })
    }
}
