use diorama_assets::{BUILTIN_MODELS, data::particle_presets, material_presets};
use diorama_render::BUILTIN_EFFECTS;
use diorama_scene::{ComponentId, ComponentType, Reference, Registry, json, suggest};
use serde_json::Value;

use super::prelude::*;
use crate::tree_edits;

pub(super) fn register(table: &mut Table) {
    table.add::<Add>().add::<Set>().add::<Remove>();
}

pub(super) fn type_named<'a>(registry: &'a Registry, name: &str) -> Result<&'a ComponentType> {
    registry.named(name).ok_or_else(|| {
        refuse(format!(
            "there is no component \"{name}\"{}",
            suggest(name, registry.types().iter().map(|kind| kind.info.name))
        ))
    })
}

/// Field values as someone gave them, checked, and with references in the form that scenes hold.
pub(super) fn checked_values(workspace: &mut Workspace, component: &str, values: Value) -> Result<Value> {
    let registry = workspace.scene()?.registry().clone();
    let shape = &type_named(&registry, component)?.shape;
    let mut values = if values.is_null() { json::Object::new().into() } else { values };
    shape.drop_points(&mut values);
    shape.check(component, &values)?;

    let mut outcome = Ok(());
    let mut replace = |text: &mut String, resolved: Result<String>| match resolved {
        Ok(resolved) => *text = resolved,
        Err(error) => outcome = Err(error),
    };
    shape.visit_references(&mut values, Reference::Asset, &mut |path| {
        replace(path, asset_path(workspace, path))
    });
    if let Some(scene) = workspace.shown_scene() {
        shape.visit_references(&mut values, Reference::Object, &mut |name| {
            replace(
                name,
                ObjectName::from(name.clone()).find(scene).map(|found| scene.id(found).to_string()),
            );
        });
    }
    outcome.map(|()| values)
}

/// The file need not exist: a missing one shows as a placeholder until it does.
pub(super) fn asset_path(workspace: &Workspace, path: &str) -> Result<String> {
    if !path.starts_with("builtin:") {
        return Ok(workspace.project.relative(path)?);
    }
    let all = || {
        BUILTIN_MODELS
            .into_iter()
            .chain(BUILTIN_EFFECTS)
            .chain(material_presets().keys().chain(particle_presets().keys()).map(String::as_str))
    };
    let known = all().find(|known| *known == path).map(str::to_owned);
    known.ok_or_else(|| {
        refuse(format!("there is no shape, preset or effect \"{path}\"{}", suggest(path, all())))
    })
}

/// Patches one component, once `check` has accepted whether the object has it.
fn change(
    workspace: &mut Workspace,
    (object, component): (&ObjectName, String),
    values: Value,
    label: impl FnOnce(&str) -> String,
    should_have: bool,
) -> Result<Done> {
    workspace.edit(|transaction| {
        let scene = transaction.scene();
        let object = object.find(scene)?;
        let name = scene.name(object);
        match (scene.body(object).has(scene.registry(), &component), should_have) {
            (false, true) => {
                type_named(scene.registry(), &component)?;
                return Err(refuse(format!("{name} has no {component}: add one first")));
            }
            (true, false) => {
                return Err(refuse(format!("{name} already has a {component}: set its fields instead")));
            }
            _ => transaction.label(label(name)),
        }
        tree_edits::patch(transaction, object, &json::Object::from_iter([(component, values)]))
            .map(|()| Done {})
    })
}

/// Give an object a component.
#[derive(Deserialize, JsonSchema)]
pub struct Add {
    /// An id, or a path of names such as /Level/Crate.
    pub object: ObjectName,
    /// The component's type, such as Light.
    pub component: String,
    /// Values for the fields that should not have their defaults.
    #[serde(default)]
    pub values: json::Object,
}

impl Command<Workspace> for Add {
    const NAME: &'static str = "component.add";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        let values = checked_values(workspace, &self.component, self.values.into())?;
        change(
            workspace,
            (&self.object, self.component.clone()),
            values,
            |name| format!("Add {} to {name}", self.component),
            false,
        )
    }
}

/// Change some fields of a component. Null gives a field its default.
#[derive(Deserialize, JsonSchema)]
pub struct Set {
    /// An id, or a path of names such as /Level/Crate.
    pub object: ObjectName,
    /// The component's type, such as Transform.
    pub component: String,
    /// The fields to change, with their values.
    pub values: json::Object,
}

impl Command<Workspace> for Set {
    const NAME: &'static str = "component.set";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn sets_values(&self) -> bool {
        true
    }

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        let what = match self.values.keys().collect::<Vec<_>>()[..] {
            [_] if self.component == "Scripts" => "the scripts".to_owned(),
            [field] => field.replace('_', " "),
            _ => self.component.clone(),
        };
        let values = checked_values(workspace, &self.component, self.values.into())?;
        change(
            workspace,
            (&self.object, self.component),
            values,
            |name| format!("Set {what} of {name}"),
            true,
        )
    }
}

/// Take a component off an object.
#[derive(Deserialize, JsonSchema)]
pub struct Remove {
    /// An id, or a path of names such as /Level/Crate.
    pub object: ObjectName,
    /// The component's type.
    pub component: String,
}

impl Command<Workspace> for Remove {
    const NAME: &'static str = "component.remove";
    const ACCESS: Access = Access::Edit;
    type Output = Done;

    fn run(self, workspace: &mut Workspace) -> Result<Done> {
        if workspace
            .scene()?
            .registry()
            .named(&self.component)
            .is_some_and(|kind| kind.id == ComponentId::TRANSFORM)
        {
            return Err(refuse("every object has a Transform: set its fields instead"));
        }
        let label = |name: &str| format!("Remove {} from {name}", self.component);
        change(workspace, (&self.object, self.component.clone()), Value::Null, label, true)
    }
}
