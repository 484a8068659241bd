//! The table of component types. All that is known of a type comes from its struct and its line here.

use std::{
    any::{Any, TypeId},
    fmt::Debug,
    sync::Arc,
};

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use crate::{
    Field, Reference, Transform, json,
    storage::{Column, TypedColumn},
};

/// Any plain struct with named fields. Give it `#[serde(default, deny_unknown_fields)]`: files leave
/// defaults out, and the refusal of an unknown field is what sends loading down the path that keeps it.
pub trait Component:
    Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static
{
}

impl<T> Component for T where
    T: Clone
        + Debug
        + Default
        + PartialEq
        + Serialize
        + DeserializeOwned
        + JsonSchema
        + Send
        + Sync
        + 'static
{
}

pub(crate) trait AnyComponent: Any + Debug + Send + Sync {
    fn equals(&self, other: &dyn AnyComponent) -> bool;
    fn to_json(&self) -> Value;
    fn write_fields(&self, out: &mut Vec<u8>);
}

impl<T: Component> AnyComponent for T {
    fn equals(&self, other: &dyn AnyComponent) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }

    fn to_json(&self) -> Value {
        json::to_value(self)
    }

    fn write_fields(&self, out: &mut Vec<u8>) {
        json::write_fields(out, self, crate::text::COMPONENT_DEPTH);
    }
}

/// A component of any registered type. It never changes, so copies share it.
#[derive(Clone, Debug)]
pub struct ComponentValue {
    pub(crate) id: ComponentId,
    pub(crate) value: Arc<dyn AnyComponent>,
}

impl ComponentValue {
    pub fn id(&self) -> ComponentId {
        self.id
    }

    /// Every field, defaults too.
    pub fn to_json(&self) -> Value {
        self.value.to_json()
    }

    pub fn downcast<T: Component>(&self) -> Option<&T> {
        (&*self.value as &dyn Any).downcast_ref()
    }
}

/// A component type's place in its [`Registry`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ComponentId(pub(crate) u16);

impl ComponentId {
    pub const TRANSFORM: ComponentId = ComponentId(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Two,
    Three,
    Both,
}

/// A component's line in the table.
#[derive(Clone, Copy, Debug)]
pub struct ComponentInfo {
    /// Its name in files and commands. Starts with a capital, which tells it from an object's own keys.
    pub name: &'static str,
    pub category: &'static str,
    pub space: Space,
    /// The name of a Phosphor icon.
    pub icon: &'static str,
    /// Components without which it does nothing.
    pub requires: &'static [&'static str],
}

pub struct ComponentType {
    pub id: ComponentId,
    pub info: ComponentInfo,
    /// The struct's description, with its fields.
    pub shape: Field,
    /// Every field at its default.
    pub defaults: Value,
    /// The JSON Schema of its values.
    pub schema: fn() -> Value,
    pub(crate) holds_object_refs: bool,
    /// The text of each field at its default, to leave it out of files by comparison.
    pub(crate) default_fields: Vec<Vec<u8>>,
    pub(crate) new_column: fn() -> Box<dyn Column>,
    parse: fn(&str) -> serde_json::Result<Arc<dyn AnyComponent>>,
}

impl ComponentType {
    /// Reads a value from JSON text; a field that is left out takes its default.
    pub fn parse(&self, text: &str) -> serde_json::Result<ComponentValue> {
        Ok(ComponentValue { id: self.id, value: (self.parse)(text)? })
    }

    /// Reads a value, and returns beside it the fields that this version does not know.
    pub fn read(&self, mut value: Value) -> Result<(ComponentValue, Map<String, Value>), String> {
        let unknown = self.shape.take_unknown(&mut value);
        // Through text, because only that path refuses numbers too large for `f32`.
        match self.parse(&json::to_line(&value)) {
            Ok(component) => Ok((component, unknown)),
            Err(error) => {
                self.shape.check(self.info.name, &value)?;
                Err(format!("{}: {}", self.info.name, json::message_of(&error)))
            }
        }
    }
}

pub struct Registry {
    types: Vec<ComponentType>,
    ids: FxHashMap<TypeId, ComponentId>,
}

impl Default for Registry {
    /// A registry that holds [`Transform`] alone.
    fn default() -> Self {
        Registry { types: Vec::new(), ids: FxHashMap::default() }.with::<Transform>(ComponentInfo {
            name: "Transform",
            category: "Core",
            space: Space::Both,
            icon: "arrows-out-cardinal",
            requires: &[],
        })
    }
}

impl Registry {
    /// Adds a type. Files list components in the order of these calls, so add new ones last.
    pub fn with<T: Component>(mut self, info: ComponentInfo) -> Self {
        assert!(self.named(info.name).is_none(), "two components are called {}", info.name);
        let shape = Field::of::<T>(info.name);
        let mut default_text = Vec::new();
        T::default().write_fields(&mut default_text);
        self.ids.insert(TypeId::of::<T>(), ComponentId(self.types.len() as u16));
        self.types.push(ComponentType {
            id: ComponentId(self.types.len() as u16),
            info,
            holds_object_refs: shape.holds(Reference::Object),
            shape,
            defaults: T::default().to_json(),
            schema: || schemars::schema_for!(T).into(),
            default_fields: json::split_fields(&default_text).map(<[u8]>::to_vec).collect(),
            new_column: || Box::new(TypedColumn::<T>::default()),
            parse: |text| Ok(Arc::new(serde_json::from_str::<T>(text)?)),
        });
        self
    }

    pub fn types(&self) -> &[ComponentType] {
        &self.types
    }

    pub fn get(&self, id: ComponentId) -> &ComponentType {
        &self.types[usize::from(id.0)]
    }

    pub fn named(&self, name: &str) -> Option<&ComponentType> {
        self.types.iter().find(|kind| kind.info.name == name)
    }

    pub fn id_of<T: Component>(&self) -> Option<ComponentId> {
        self.ids.get(&TypeId::of::<T>()).copied()
    }

    /// Wraps a typed value. Panics if its type is not registered.
    pub fn value<T: Component>(&self, component: T) -> ComponentValue {
        let id = self.id_of::<T>().expect("the component's type is registered");
        ComponentValue { id, value: Arc::new(component) }
    }
}
