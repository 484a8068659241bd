//! Builds the edit that changes an object, whether it is the scene's own, an instance or a part.

use std::sync::Arc;

use serde_json::Value;

use super::Override;
use crate::{Edit, Handle, ObjectPath, Scene, Transform, json};

impl Scene {
    /// The overrides of an instance or a part.
    pub fn override_of(&self, handle: Handle) -> Option<&Override> {
        let link = self.link(self.instance_of(handle)?)?;
        match self.origin(handle) {
            Some(_) => link.parts.get(&self.override_key(handle)?),
            None => Some(&link.root),
        }
    }

    /// The key of a part's overrides. One already in use wins, since unpacking inside the prefab shortens paths.
    fn override_key(&self, part: Handle) -> Option<ObjectPath> {
        let origin = self.origin(part)?;
        let in_use = self.link(origin.instance)?.parts.keys().find(|path| path.id() == origin.source);
        in_use.cloned().or_else(|| self.path(part).rest())
    }

    /// The edit that replaces the overrides of an instance or a part; `None` for any other object.
    pub fn override_edit(&self, handle: Handle, mut changes: Override) -> Option<Edit> {
        let instance = self.instance_of(handle)?;
        let mut body = self.body(instance);
        let link = Arc::make_mut(body.link.as_mut()?);
        match self.override_key(handle) {
            Some(key) if changes.is_empty() => drop(link.parts.remove(&key)),
            Some(key) => drop(link.parts.insert(key, changes)),
            None => {
                if let Some(Value::String(name)) = changes.take("name", None).members().get("name") {
                    body.name = name.into();
                }
                link.root = changes;
            }
        }
        Some(Edit::rewrite(self.registry(), self.id(instance), &body))
    }

    /// The edit that applies a patch (see [`Body::patch`](crate::Body::patch)). On an instance or a part,
    /// every field that the patch names becomes an override, even if its value is the prefab's.
    pub fn patch_edit(&self, handle: Handle, patch: &json::Object) -> Result<Edit, String> {
        let registry = self.registry();
        let mut body = self.body(handle);
        body.patch(registry, patch)?;
        if self.instance_of(handle).is_none() {
            return Ok(Edit::rewrite(registry, self.id(handle), &body));
        }

        // Values are recorded as the component writes them: a quaternion, say, where degrees were given.
        let written = |(key, value): (&String, &Value)| {
            let id = registry.named(key).map(|kind| kind.id);
            let Some(after) = id.and_then(|id| body.component_json(id)) else {
                return (key.clone(), value.clone());
            };
            let mut fields = json::restrict(&after, value);
            // Resetting a whole map has to name each entry that goes.
            if let (Some(Value::Object(before)), Value::Object(after)) =
                (id.and_then(|id| self.component_json(handle, id)), &after)
            {
                json::overlay(&mut fields, &json::difference(&before, after).into());
            }
            (key.clone(), fields)
        };
        let inherited = self.inherited(handle);
        let inherits =
            |name: &str| inherited.as_ref().map_or(name == "Transform", |body| body.has(registry, name));
        let mut changes = self.override_of(handle).cloned().unwrap_or_default();
        changes.amend(&patch.iter().map(written).collect(), inherits);
        self.override_edit(handle, changes).ok_or_else(|| "the object has lost its instance".to_owned())
    }

    /// The edit that gives an object this transform. Only the fields that differ become overrides.
    pub fn transform_edit(&self, handle: Handle, transform: Transform) -> Result<Edit, String> {
        let transform = transform.canonical().ok_or("the transform would not be finite")?;
        if self.instance_of(handle).is_none() {
            return Ok(Edit::Place { object: self.id(handle), transform });
        }
        let fields = |transform: &Transform| {
            json::Object::from_iter([("Transform".into(), json::to_value(transform))])
        };
        self.patch_edit(handle, &json::difference(&fields(self.transform(handle)), &fields(&transform)))
    }
}
