//! Components as scripts see them: `object.Light.intensity`, by the names in the inspector.

use diorama_scene::{ComponentType, Field, Handle, ObjectId, Registry, Scene, json, suggest};
use mlua::{IntoLua, MetaMethod, UserData, UserDataMethods, Value as Luau};
use serde_json::json;

use crate::{Data, host::find, machine::Shared};

/// It holds no values, so it is never out of date.
pub(crate) struct Proxy {
    pub object: ObjectId,
    pub component: String,
}

impl Proxy {
    pub fn to_data(&self) -> Data {
        Data::Component(self.object, self.component.clone())
    }

    pub fn read(&self, scene: &Scene, key: &str) -> Result<Data, String> {
        let kind = type_named(scene.registry(), &self.component)?;
        let whole = scene.component_json(self.owner(scene)?, kind.id).unwrap_or_default();
        Ok(Data::of_field(member(kind, key)?, &whole[key]))
    }

    pub fn write(&self, scene: &mut Scene, key: &str, value: &Data) -> Result<(), String> {
        write(scene, self.owner(scene)?, &self.component, Some(key), value)
    }

    fn owner(&self, scene: &Scene) -> Result<Handle, String> {
        let object = find(scene, self.object)?;
        match scene.has(object, type_named(scene.registry(), &self.component)?.id) {
            true => Ok(object),
            false => Err(format!("{} has no {}", scene.name_path(object), self.component)),
        }
    }
}

impl UserData for Proxy {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_meta_method(MetaMethod::Index, |lua, this, key: String| {
            let value = Shared::of(lua)?.with_costly_host(|host| this.read(host.scene(), &key))?;
            value.into_lua(lua).inspect(freeze)
        });
        methods.add_meta_method(MetaMethod::NewIndex, |lua, this, (key, value): (String, Data)| {
            Shared::of(lua)?.with_costly_host(|host| this.write(host.scene_mut(), &key, &value))
        });
        methods.add_meta_function(MetaMethod::Eq, |_, (a, b): (Data, Data)| Ok(a == b));
        methods.add_meta_method(MetaMethod::ToString, |_, this, ()| {
            Ok(format!("{} of {}", this.component, this.object))
        });
    }
}

/// A table read from a field is a copy, so a write to it would be lost without a word.
fn freeze(value: &Luau) {
    if let Luau::Table(table) = value {
        table.pairs::<Luau, Luau>().flatten().for_each(|(_, inner)| freeze(&inner));
        table.set_readonly(true);
    }
}

fn type_named<'a>(registry: &'a Registry, name: &str) -> Result<&'a ComponentType, String> {
    registry.named(name).ok_or_else(|| {
        format!(
            "there is no component \"{name}\"{}",
            suggest(name, registry.types().iter().map(|it| it.info.name))
        )
    })
}

fn member<'a>(kind: &'a ComponentType, key: &str) -> Result<&'a Field, String> {
    kind.shape.member(key).ok_or_else(|| {
        let hint = suggest(key, kind.shape.fields().iter().map(|field| field.name.as_str()));
        format!("{} has no field \"{key}\"{hint}", kind.info.name)
    })
}

/// Sets one field, or with no `key` those in a table. Nil gives a field its default.
pub(crate) fn write(
    scene: &mut Scene,
    object: Handle,
    component: &str,
    key: Option<&str>,
    value: &Data,
) -> Result<(), String> {
    let registry = scene.registry().clone();
    let kind = type_named(&registry, component)?;
    let mut patch = match (key, value) {
        (Some(key), _) => json!({ key: value.to_field(member(kind, key)?) }),
        (None, Data::Nil) => json!({}),
        (None, _) => value.to_field(&kind.shape),
    };
    kind.shape.drop_points(&mut patch);
    kind.shape.check(component, &patch)?;
    let mut whole = scene.component_json(object, kind.id).unwrap_or_default();
    json::apply_patch(&mut whole, &patch);
    scene.set_component(object, kind.read(whole)?.0).map_err(|error| error.to_string())
}
