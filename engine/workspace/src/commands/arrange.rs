//! Laying objects out: moving, turning and scaling in the world, arrays, aligning, and groups.

use diorama_commands::Transaction;
use diorama_components::Widget;
use diorama_scene::{Handle, Transform, rotation_from_degrees};
use glam::{DAffine3, DQuat, DVec3};

use super::{Made, MadeMany, prelude::*};
use crate::{
    names::{NameSource, find_outermost, subject},
    subtree_bounds,
    tree_edits::{self, handle_of, move_in_world},
};

/// The most objects that one array may hold, descendants included.
const MAX_ARRAY_OBJECTS: u64 = 1_000_000;

pub(super) fn register(table: &mut Table) {
    table.add::<Move>().add::<Array>().add::<Align>().add::<Distribute>().add::<Group>().add::<Ungroup>();
}

/// Scale, turn and then move objects in the world. One inside another of them only follows it.
#[derive(Clone, Default, Deserialize, JsonSchema)]
pub struct Move {
    /// Ids, or paths of names.
    pub objects: Vec<ObjectName>,
    /// Move by this much.
    #[schemars(with = "Option<[f64; 3]>", extend("unit" = "m"))]
    pub translate: Option<DVec3>,
    /// Turn by this quaternion, or by three degrees about the world's X, then Y, then Z.
    #[schemars(length(min = 3, max = 4), extend("format" = "rotation"))]
    pub rotate: Option<Vec<f64>>,
    /// Multiply the size by this much along each axis.
    #[schemars(with = "Option<[f64; 3]>")]
    pub scale: Option<DVec3>,
    /// The point to turn and scale about. Without it, each object's own origin, and its own axes for scaling.
    #[schemars(with = "Option<[f64; 3]>", extend("unit" = "m"))]
    pub pivot: Option<DVec3>,
    /// With a pivot, the rotation of the axes to scale along; the world's if left out.
    #[schemars(length(min = 3, max = 4), extend("format" = "rotation"))]
    pub axes: Option<Vec<f64>>,
}

pub(super) fn rotation(numbers: Option<&[f64]>) -> Result<DQuat> {
    let rotation = match numbers {
        Some(&[x, y, z]) => rotation_from_degrees(DVec3::new(x, y, z).as_vec3()).as_dquat(),
        Some(&[x, y, z, w]) => DQuat::from_xyzw(x, y, z, w),
        _ => DQuat::IDENTITY,
    };
    Some(rotation.normalize())
        .filter(|unit| unit.is_finite())
        .ok_or_else(|| refuse("a rotation cannot be all zeros"))
}

fn about(pivot: DVec3, change: DAffine3) -> DAffine3 {
    DAffine3::from_translation(pivot) * change * DAffine3::from_translation(-pivot)
}

impl Command<Workspace> for Move {
    const NAME: &'static str = "object.transform";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn sets_values(&self) -> bool {
        true
    }

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        let (turn, axes) = (rotation(self.rotate.as_deref())?, rotation(self.axes.as_deref())?);
        let stretch = match (self.scale, self.pivot) {
            (Some(scale), Some(_)) => {
                DAffine3::from_scale_rotation_translation(scale, axes, DVec3::ZERO)
                    * DAffine3::from_quat(axes.inverse())
            }
            _ => DAffine3::IDENTITY,
        };
        let shift = DAffine3::from_translation(self.translate.unwrap_or_default());
        let verb =
            if self.scale.is_some() { "Scale" } else { self.rotate.as_ref().map_or("Move", |_| "Rotate") };
        workspace.edit(|transaction| {
            let objects = find_outermost(transaction.scene(), &self.objects)?;
            transaction.label(format!("{verb} {}", subject(transaction.scene(), &objects)));
            for object in objects {
                if let (Some(scale), None) = (self.scale, self.pivot) {
                    let old = *transaction.scene().transform(object);
                    let scale = (old.scale.as_dvec3() * scale).as_vec3();
                    tree_edits::set_transform(transaction, object, Transform { scale, ..old })?;
                }
                let pivot =
                    self.pivot.unwrap_or_else(|| transaction.scene().world(object).translation.as_dvec3());
                let change = shift * about(pivot, DAffine3::from_quat(turn) * stretch);
                if change != DAffine3::IDENTITY {
                    move_in_world(transaction, object, change)?;
                }
            }
            Ok(Done {})
        })
    }
}

/// Copy objects along a line, over a grid, or round a circle.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Array {
    /// Ids, or paths of names.
    pub objects: Vec<ObjectName>,
    /// How many along the line or round the circle, the originals included.
    #[schemars(range(min = 1))]
    pub count: u32,
    /// The step from each to the next along the line.
    #[schemars(with = "Option<[f64; 3]>", extend("unit" = "m"))]
    pub offset: Option<DVec3>,
    /// How many such lines make the grid.
    #[schemars(range(min = 1))]
    pub rows: Option<u32>,
    /// The step from each line to the next.
    #[schemars(with = "Option<[f64; 3]>", extend("unit" = "m"))]
    pub row_offset: Option<DVec3>,
    /// Go round the upright axis through this point instead, turning the copies with it.
    #[schemars(with = "Option<[f64; 3]>", extend("unit" = "m"))]
    pub center: Option<DVec3>,
}

impl Command<Workspace> for Array {
    const NAME: &'static str = "object.array";
    const ACCESS: Access = Access::Edit;
    type Output = MadeMany;

    fn run(self, workspace: &mut Workspace) -> Result<MadeMany> {
        let (count, rows) = (u64::from(self.count), u64::from(self.rows.unwrap_or(1)));
        if self.offset.is_none() && self.center.is_none() || rows > 1 && self.row_offset.is_none() {
            return Err(refuse(
                "give an offset for a line, also rows and a row offset for a grid, or a center for a circle",
            ));
        }
        let scene = workspace.scene()?;
        let objects = find_outermost(scene, &self.objects)?;
        let originals: Vec<_> = objects.iter().map(|&object| scene.id(object)).collect();
        let ids = workspace.edit_with_clips(objects.clone(), |transaction| {
            let each: usize = objects.iter().map(|&root| transaction.scene().subtree(root).count()).sum();
            if (count * rows).saturating_mul(each.max(1) as u64) > MAX_ARRAY_OBJECTS {
                return Err(refuse(format!(
                    "an array holds at most {MAX_ARRAY_OBJECTS} objects, descendants included"
                )));
            }
            transaction.label(format!("Array of {}", subject(transaction.scene(), &objects)));
            let (mut ids, mut names) = (Vec::new(), NameSource::default());
            for (row, place) in
                (1..count * rows).map(|index| ((index / count) as f64, (index % count) as f64))
            {
                let turn = DAffine3::from_rotation_y(std::f64::consts::TAU * place / count as f64);
                let shift =
                    self.offset.unwrap_or_default() * place + self.row_offset.unwrap_or_default() * row;
                let change = DAffine3::from_translation(shift)
                    * self.center.map_or(DAffine3::IDENTITY, |center| about(center, turn));
                for id in tree_edits::duplicate(transaction, &objects, &mut names)? {
                    move_in_world(transaction, handle_of(transaction.scene(), id)?, change)?;
                    ids.push(id);
                }
            }
            Ok(ids)
        })?;
        workspace.note_copies(&ids, originals.into_iter().cycle());
        Ok(MadeMany { ids })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Axis {
    X,
    Y,
    Z,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Edge {
    Min,
    #[default]
    Center,
    Max,
}

/// Slides objects along one axis. `shifts` gets each one's extent on it, and gives how far each goes.
fn slide(
    workspace: &mut Workspace,
    (verb, objects, axis): (&str, &[ObjectName], Axis),
    shifts: impl FnOnce(&[(f64, f64)]) -> Vec<f64>,
) -> Result<Done> {
    let assets = workspace.assets.clone();
    workspace.edit(|transaction| {
        let scene = transaction.scene();
        let objects = find_outermost(scene, objects)?;
        let has_widgets = objects.iter().any(|&it| scene.get::<Widget>(it).is_some());
        transaction.label(format!("{verb} {}", subject(scene, &objects)));
        if has_widgets {
            return tree_edits::slide_widgets(transaction, &assets, &objects, axis as usize, shifts)
                .map(|()| Done {});
        }
        let scene = transaction.scene();
        let extent = |&object: &Handle| {
            let bounds = subtree_bounds(scene, &assets, object);
            (f64::from(bounds.min[axis as usize]), f64::from(bounds.max[axis as usize]))
        };
        let shifts = shifts(&objects.iter().map(extent).collect::<Vec<_>>());
        for (object, shift) in objects.into_iter().zip(shifts) {
            move_in_world(
                transaction,
                object,
                DAffine3::from_translation(DVec3::AXES[axis as usize] * shift),
            )?;
        }
        Ok(Done {})
    })
}

fn span(extents: &[(f64, f64)]) -> (f64, f64) {
    extents
        .iter()
        .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), &(min, max)| (low.min(min), high.max(max)))
}

/// Line objects up on one axis of the world, by their bounds.
#[derive(Deserialize, JsonSchema)]
pub struct Align {
    /// Ids, or paths of names.
    pub objects: Vec<ObjectName>,
    /// The axis that they move along.
    pub axis: Axis,
    /// Which side of them lines up with that side of the whole; the center if left out.
    #[serde(default)]
    pub to: Edge,
}

impl Command<Workspace> for Align {
    const NAME: &'static str = "object.align";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        let edge = |(min, max): (f64, f64)| match self.to {
            Edge::Min => min,
            Edge::Center => min.midpoint(max),
            Edge::Max => max,
        };
        slide(workspace, ("Align", &self.objects, self.axis), |extents| {
            let target = edge(span(extents));
            extents.iter().map(|&extent| target - edge(extent)).collect()
        })
    }
}

/// Leave equal gaps between objects on one axis of the world. The outermost stay.
#[derive(Deserialize, JsonSchema)]
pub struct Distribute {
    /// Ids, or paths of names.
    pub objects: Vec<ObjectName>,
    /// The axis that they move along.
    pub axis: Axis,
}

impl Command<Workspace> for Distribute {
    const NAME: &'static str = "object.distribute";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        slide(workspace, ("Distribute", &self.objects, self.axis), |extents| {
            let mut order: Vec<usize> = (0..extents.len()).collect();
            order.sort_by(|&a, &b| (extents[a].0 + extents[a].1).total_cmp(&(extents[b].0 + extents[b].1)));
            let ((mut next, end), filled) =
                (span(extents), extents.iter().map(|(min, max)| max - min).sum::<f64>());
            let gap = (end - next - filled) / (extents.len().max(2) - 1) as f64;
            let mut shifts = vec![0.0; extents.len()];
            for index in order {
                shifts[index] = next - extents[index].0;
                next += extents[index].1 - extents[index].0 + gap;
            }
            shifts
        })
    }
}

/// Put objects under a new parent, in the middle of their footprint and in the place of the first.
#[derive(Deserialize, JsonSchema)]
pub struct Group {
    /// Ids, or paths of names.
    pub objects: Vec<ObjectName>,
    /// The new parent's name.
    pub name: Option<String>,
}

impl Command<Workspace> for Group {
    const NAME: &'static str = "object.group";
    const ACCESS: Access = Access::Edit;
    type Output = Made;

    fn run(self, workspace: &mut Workspace) -> Result<Made> {
        let assets = workspace.assets.clone();
        let objects = find_outermost(workspace.scene()?, &self.objects)?;
        let (id, warnings) = workspace.edit_with_clips(objects.clone(), |transaction| {
            transaction.label(format!("Group {}", subject(transaction.scene(), &objects)));
            tree_edits::group(transaction, &assets, objects, self.name.as_deref())
        })?;
        warnings.iter().for_each(|warning| workspace.warn("object.reparent", warning));
        Ok(Made { id })
    }
}

/// Put each object's children in its place, and delete it if it has no components. Gives those children.
#[derive(Deserialize, JsonSchema)]
pub struct Ungroup {
    /// Ids, or paths of names.
    pub objects: Vec<ObjectName>,
}

impl Command<Workspace> for Ungroup {
    const NAME: &'static str = "object.ungroup";
    const ACCESS: Access = Access::Edit;
    type Output = MadeMany;

    fn run(self, workspace: &mut Workspace) -> Result<MadeMany> {
        let (mut ids, mut warnings) = (Vec::new(), Vec::new());
        let scene = workspace.scene()?;
        let groups = find_outermost(scene, &self.objects)?;
        let children = groups.iter().flat_map(|&group| scene.children(Some(group))).collect();
        workspace.edit_with_clips(children, |transaction| {
            transaction.label(format!("Ungroup {}", subject(transaction.scene(), &groups)));
            groups.into_iter().try_for_each(|group| ungroup(transaction, group, &mut ids, &mut warnings))
        })?;
        warnings.iter().for_each(|warning| workspace.warn("object.reparent", warning));
        Ok(MadeMany { ids })
    }
}

fn ungroup(
    transaction: &mut Transaction<'_>,
    group: Handle,
    ids: &mut Vec<diorama_scene::ObjectId>,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let scene = transaction.scene();
    let children: Vec<Handle> = scene.children(Some(group)).collect();
    if children.is_empty() {
        return Err(refuse(format!("{} has no children to ungroup", scene.name(group))));
    }
    ids.extend(children.iter().map(|&child| scene.id(child)));
    let only_arranges = |id| matches!(scene.registry().get(id).info.name, "Transform" | "Widget" | "Layout");
    let is_bare = scene.component_ids(group).all(only_arranges) && scene.unknown(group).is_none();
    let hidden: Vec<_> =
        children.iter().filter(|_| !scene.is_active(group)).map(|&it| scene.id(it)).collect();
    let (parent, index) = (scene.parent(group), scene.sibling_index(group));
    warnings.extend(tree_edits::reparent(transaction, &children, parent, Some(index + 1))?);
    for id in hidden {
        let child = tree_edits::handle_of(transaction.scene(), id)?;
        tree_edits::patch(transaction, child, &[("active".into(), false.into())].into_iter().collect())?;
    }
    tree_edits::delete(transaction, if is_bare { std::slice::from_ref(&group) } else { &[] })
}
