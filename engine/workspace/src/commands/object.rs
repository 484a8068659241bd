use diorama_scene::{Body, Handle, ObjectId, json};
use serde_json::Value;

use super::{Made, MadeMany, component, prelude::*};
use crate::{
    names::{NameSource, find_optional, find_outermost, subject},
    tree_edits,
};

pub(super) fn register(table: &mut Table) {
    table
        .add::<Create>()
        .add::<Get>()
        .add::<List>()
        .add::<Set>()
        .add::<Delete>()
        .add::<Duplicate>()
        .add::<Reparent>();
}

/// Create an object, last among its siblings.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Create {
    /// Its name. Without one it is named after what it is.
    pub name: Option<String>,
    /// Its parent. Without one it is at the top level.
    pub parent: Option<ObjectName>,
    /// A word that scripts and searches find it by.
    pub tag: Option<String>,
    /// Field values by component, such as {"Model": {"source": "builtin:cube"}}.
    #[serde(default)]
    pub components: json::Object,
}

impl Command<Workspace> for Create {
    const NAME: &'static str = "object.create";
    const ACCESS: Access = Access::Edit;
    type Output = Made;

    fn run(self, workspace: &mut Workspace) -> Result<Made> {
        let mut patch = json::Object::new();
        for (name, values) in self.components {
            patch.insert(name.clone(), component::checked_values(workspace, &name, values)?);
        }
        workspace.edit(|transaction| {
            let scene = transaction.scene();
            let parent = find_optional(scene, &self.parent)?;
            let name =
                self.name.unwrap_or_else(|| NameSource::default().unique(scene, parent, &kind_of(&patch)));
            let mut body = Body::named(&name);
            body.tag = self.tag.unwrap_or_default().into();
            body.patch(scene.registry(), &patch)?;
            transaction.label(format!("Create {name}"));
            Ok(Made { id: tree_edits::create(transaction, parent, body)? })
        })
    }
}

/// What to call an object with these components: "Cube", "Point light", "Camera", or else "Object".
fn kind_of(components: &json::Object) -> String {
    let field = |component: &str, field: &str, default: &'static str| {
        components.get(component).map(|values| values[field].as_str().unwrap_or(default))
    };
    let name = match (field("Model", "source", "cube"), field("Light", "kind", "point")) {
        (Some(source), _) if source.contains('/') => return diorama_project::display_name(source).to_owned(),
        (Some(source), _) => diorama_project::display_name(source).to_owned(),
        (None, Some(kind)) => format!("{kind} light"),
        (None, None) if components.contains_key("Layout") => {
            field("Layout", "kind", "column").unwrap_or_default().into()
        }
        (None, None) if components.contains_key("CheckBox") => "check box".into(),
        (None, None) if components.contains_key("TextField") => "text field".into(),
        (None, None) => {
            let kinds = [
                "Camera", "Sprite", "Text", "Tilemap", "Zone", "Button", "Slider", "Bar", "Label", "Image",
                "Panel",
            ];
            kinds.into_iter().find(|kind| components.contains_key(*kind)).unwrap_or("object").to_owned()
        }
    };
    name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect()
}

/// Show an object with every field of its components.
#[derive(Deserialize, JsonSchema)]
pub struct Get {
    /// An id, or a path of names such as /Level/Crate.
    pub object: ObjectName,
}

impl Command<Workspace> for Get {
    const NAME: &'static str = "object.get";
    const ACCESS: Access = Access::Read;
    type Output = Value;

    fn run(self, workspace: &mut Workspace) -> Result<Value> {
        let scene = workspace.scene()?;
        let object = self.object.find(scene)?;
        let mut description = scene.describe(object);
        if let Some(link) = scene.link(object) {
            description["prefab"] = link.prefab.as_str().into();
        }
        if let Some(origin) = scene.origin(object) {
            description["instance"] = scene.id(origin.instance).to_string().into();
        }
        Ok(description)
    }
}

/// List the objects that match every filter given, in tree order.
#[derive(Default, Deserialize, JsonSchema)]
pub struct List {
    /// Exactly this name.
    pub name: Option<String>,
    /// A name with this in it, in any letter case.
    pub name_contains: Option<String>,
    /// Exactly this tag.
    pub tag: Option<String>,
    /// A component of this type.
    pub component: Option<String>,
    /// The direct children of this object.
    pub parent: Option<ObjectName>,
    /// List no more than this many. The total still counts all.
    pub limit: Option<usize>,
}

#[derive(Serialize)]
pub struct Listing {
    objects: Vec<Listed>,
    total: usize,
}

#[derive(Serialize)]
struct Listed {
    id: ObjectId,
    name: String,
    parent: Option<ObjectId>,
}

impl Command<Workspace> for List {
    const NAME: &'static str = "object.list";
    const ACCESS: Access = Access::Read;
    type Output = Listing;

    fn run(self, workspace: &mut Workspace) -> Result<Listing> {
        let scene = workspace.scene()?;
        let component =
            self.component.map(|name| component::type_named(scene.registry(), &name)).transpose()?;
        let fragment = self.name_contains.map(|fragment| fragment.to_lowercase());
        let candidates: Box<dyn Iterator<Item = Handle>> = match find_optional(scene, &self.parent)? {
            Some(parent) => Box::new(scene.children(Some(parent))),
            None => Box::new(scene.walk()),
        };
        let mut matches = candidates.filter(|&object| {
            self.name.as_ref().is_none_or(|name| scene.name(object) == name)
                && self.tag.as_ref().is_none_or(|tag| scene.tag(object) == tag)
                && component.is_none_or(|kind| scene.has(object, kind.id))
                && fragment
                    .as_ref()
                    .is_none_or(|fragment| scene.name(object).to_lowercase().contains(fragment))
        });
        let listed = |object| Listed {
            id: scene.id(object),
            name: scene.name(object).to_owned(),
            parent: scene.parent(object).map(|parent| scene.id(parent)),
        };
        let objects: Vec<Listed> =
            matches.by_ref().take(self.limit.unwrap_or(usize::MAX)).map(listed).collect();
        Ok(Listing { total: objects.len() + matches.count(), objects })
    }
}

/// Change an object's name, tag or active flag.
#[derive(Deserialize, JsonSchema)]
pub struct Set {
    /// An id, or a path of names such as /Level/Crate.
    pub object: ObjectName,
    /// Its new name.
    pub name: Option<String>,
    /// Its new tag; empty for none.
    pub tag: Option<String>,
    /// An inactive object and its descendants are not drawn and take no part in play.
    pub active: Option<bool>,
}

impl Command<Workspace> for Set {
    const NAME: &'static str = "object.set";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn sets_values(&self) -> bool {
        self.name.is_none() && self.tag.is_none()
    }

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        workspace.edit(|transaction| {
            let object = self.object.find(transaction.scene())?;
            let verb = match self.active {
                _ if self.name.is_some() => "Rename",
                Some(true) => "Activate",
                Some(false) => "Deactivate",
                None => "Tag",
            };
            transaction.label(format!("{verb} {}", transaction.scene().name(object)));
            let given = [
                ("name", self.name.map(Value::from)),
                ("tag", self.tag.map(Value::from)),
                ("active", self.active.map(Value::from)),
            ];
            let patch = given.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect();
            tree_edits::patch(transaction, object, &patch).map(|()| Done {})
        })
    }
}

/// Delete objects with their descendants.
#[derive(Deserialize, JsonSchema)]
pub struct Delete {
    /// Ids, or paths of names.
    pub objects: Vec<ObjectName>,
}

impl Command<Workspace> for Delete {
    const NAME: &'static str = "object.delete";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        workspace.edit(|transaction| {
            let objects = find_outermost(transaction.scene(), &self.objects)?;
            transaction.label(format!("Delete {}", subject(transaction.scene(), &objects)));
            tree_edits::delete(transaction, &objects).map(|()| Done {})
        })
    }
}

/// Copy objects with their descendants. References between the copied objects follow the copies.
#[derive(Deserialize, JsonSchema)]
pub struct Duplicate {
    /// Ids, or paths of names.
    pub objects: Vec<ObjectName>,
    /// Move the copies by this much in the world.
    #[serde(default)]
    #[schemars(extend("unit" = "m"))]
    pub offset: [f64; 3],
}

impl Command<Workspace> for Duplicate {
    const NAME: &'static str = "object.duplicate";
    const ACCESS: Access = Access::Edit;
    type Output = MadeMany;

    fn run(self, workspace: &mut Workspace) -> Result<MadeMany> {
        let scene = workspace.scene()?;
        let objects = find_outermost(scene, &self.objects)?;
        let originals: Vec<_> = objects.iter().map(|&object| scene.id(object)).collect();
        let ids = workspace.edit_with_clips(objects.clone(), |transaction| {
            transaction.label(format!("Duplicate {}", subject(transaction.scene(), &objects)));
            let ids = tree_edits::duplicate(transaction, &objects, &mut NameSource::default())?;
            for &id in ids.iter().filter(|_| self.offset != [0.0; 3]) {
                let copy = tree_edits::handle_of(transaction.scene(), id)?;
                tree_edits::move_in_world(
                    transaction,
                    copy,
                    glam::DAffine3::from_translation(self.offset.into()),
                )?;
            }
            Ok(ids)
        })?;
        workspace.note_copies(&ids, originals);
        Ok(MadeMany { ids })
    }
}

/// Move objects in the tree, keeping their poses in the world.
#[derive(Deserialize, JsonSchema)]
#[schemars(extend("required" = ["objects", "parent"]))]
pub struct Reparent {
    /// Ids, or paths of names.
    pub objects: Vec<ObjectName>,
    /// Their new parent, or null for the top level.
    pub parent: Option<ObjectName>,
    /// Their place among the parent's other children, from 0. Without one they go last.
    pub index: Option<usize>,
}

#[derive(Serialize)]
pub struct Reparented {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

impl Command<Workspace> for Reparent {
    const NAME: &'static str = "object.reparent";
    const ACCESS: Access = Access::Edit;
    type Output = Reparented;

    fn run(self, workspace: &mut Workspace) -> Result<Reparented> {
        let scene = workspace.scene()?;
        let (objects, parent) = (find_outermost(scene, &self.objects)?, find_optional(scene, &self.parent)?);
        let moved: Vec<_> = objects.iter().copied().filter(|&it| scene.parent(it) != parent).collect();
        let verb = if moved.is_empty() { "Reorder" } else { "Reparent" };
        let warnings = workspace.edit_with_clips(moved, |transaction| {
            transaction.label(format!("{verb} {}", subject(transaction.scene(), &objects)));
            tree_edits::reparent(transaction, &objects, parent, self.index)
        })?;
        warnings.iter().for_each(|warning| workspace.warn("object.reparent", warning));
        Ok(Reparented { warnings })
    }
}
