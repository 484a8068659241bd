//! What a file says of an instance: its prefab, and how it differs from it.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    AssetRef, Body, ComponentId, ComponentType, ObjectPath, OrderKey, Reference, Registry, Transform, json,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub prefab: AssetRef,
    /// How the instance itself differs from the prefab's root.
    pub root: Override,
    /// How each part differs, by its path in the prefab. Kept even while the prefab has no such object.
    pub parts: BTreeMap<ObjectPath, Override>,
}

impl Link {
    pub fn to(prefab: AssetRef) -> Link {
        Link { prefab, root: Override::default(), parts: BTreeMap::new() }
    }

    pub(crate) fn visit_references(
        &mut self,
        registry: &Registry,
        kind: Reference,
        visit: &mut dyn FnMut(&mut String),
    ) {
        if kind == Reference::Asset {
            let mut path = self.prefab.as_str().to_owned();
            visit(&mut path);
            self.prefab = path.as_str().into();
        }
        for changes in std::iter::once(&mut self.root).chain(self.parts.values_mut()) {
            for (key, value) in &mut changes.0 {
                if let Some(component) = registry.named(key.trim_start_matches(Override::ADDED)) {
                    component.shape.visit_references(value, kind, visit);
                }
            }
        }
    }
}

/// How one object differs from its source, under sorted keys:
///
/// - `name`, `tag`, `active` and `order` replace those of the source, and `"removed": true` leaves it out;
/// - `"Light": {…}` is a merge patch on that component, which waits while the source has none;
/// - `"Light": null` takes the component away, and `"+Light": {…}` adds one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Override(json::Object);

impl Override {
    pub const ADDED: char = '+';
    pub const REMOVED: &str = "removed";

    pub fn members(&self) -> &json::Object {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_removed(&self) -> bool {
        self.0.get(Self::REMOVED).is_some_and(|removed| *removed == true)
    }

    pub(crate) fn order(&self) -> Option<OrderKey> {
        self.0.get("order")?.as_str()?.parse().ok()
    }

    /// Whether it changes that component at all, or with `field` that one field.
    pub fn touches(&self, component: &str, field: Option<&str>) -> bool {
        match field {
            Some(field) => self.0.get(component).is_some_and(|patch| patch.get(field).is_some()),
            None => self.0.contains_key(component) || self.adds(component),
        }
    }

    pub fn adds(&self, component: &str) -> bool {
        self.0.contains_key(&format!("{}{component}", Self::ADDED))
    }

    /// Takes out what it says of one key or component, or with `field` of that one field, and returns that.
    pub fn take(&mut self, key: &str, field: Option<&str>) -> Override {
        let mut taken = json::Object::new();
        match field {
            None => {
                taken.extend(self.0.shift_remove_entry(&format!("{}{key}", Self::ADDED)));
                taken.extend(self.0.shift_remove_entry(key));
            }
            Some(field) => {
                let Some(Value::Object(fields)) = self.0.get_mut(key) else { return Override::default() };
                let entry = fields.shift_remove_entry(field);
                if fields.is_empty() {
                    self.0.shift_remove(key);
                }
                taken.extend(entry.map(|entry| (key.to_owned(), json::Object::from_iter([entry]).into())));
            }
        }
        Override(taken)
    }

    pub fn insert(&mut self, key: &str, mut value: Value) {
        value.sort_all_objects();
        self.0.insert(key.to_owned(), value);
        self.0.sort_keys();
    }

    /// Adds a member read from a file, unless it could never apply.
    pub(crate) fn insert_checked(
        &mut self,
        registry: &Registry,
        key: &str,
        value: Value,
    ) -> Result<(), String> {
        let expectation = match (key, registry.named(key.trim_start_matches(Self::ADDED))) {
            ("name" | "tag", _) if !value.is_string() => "text",
            ("active" | Self::REMOVED, _) if !value.is_boolean() => "true or false",
            ("order", _) if value.as_str().is_none_or(|key| key.parse::<OrderKey>().is_err()) => {
                "an order key"
            }
            (_, Some(_)) if !value.is_object() && !value.is_null() => "a JSON object of its fields, or null",
            (_, component) => {
                let is_checked = key == "Transform" && Transform::default().patched(&value).is_some();
                if let Some(component) = component.filter(|_| value.is_object() && !is_checked) {
                    let mut fields = json::Object::new().into();
                    json::apply_patch(&mut fields, &value);
                    component.read(fields)?;
                }
                self.insert(key, value);
                return Ok(());
            }
        };
        Err(format!("\"{key}\" must be {expectation}"))
    }

    /// Records a merge patch, as [`Body::patch`] takes it, on top of what is already overridden.
    /// `inherits` says whether the source has a component.
    pub fn amend(&mut self, patch: &json::Object, inherits: impl Fn(&str) -> bool) {
        for (key, value) in patch {
            let added_key = format!("{}{key}", Self::ADDED);
            let is_component = key.starts_with(char::is_uppercase);
            if !is_component {
                self.insert(key, value.clone());
            } else if value.is_null() {
                self.take(key, None);
                if inherits(key) {
                    self.insert(key, Value::Null);
                }
            } else if inherits(key) && !self.adds(key) && self.0.get(key) != Some(&Value::Null) {
                let mut fields = self.0.get(key).cloned().unwrap_or_default();
                json::overlay(&mut fields, value);
                self.insert(key, fields);
            } else {
                let mut fields = self.take(key, None).0.shift_remove(&added_key).unwrap_or_default();
                json::apply_patch(&mut fields, value);
                self.insert(&added_key, fields);
            }
        }
    }

    /// Takes on the overrides of an instance further out, which win.
    pub fn absorb(&mut self, outer: &Override) {
        for added in outer.0.keys().filter_map(|key| key.strip_prefix(Self::ADDED)) {
            self.take(added, None);
        }
        // A patch on a component that is taken away here has no effect, and must not bring it back.
        let mut patch = outer.0.clone();
        patch.retain(|key, _| self.0.get(key) != Some(&Value::Null));
        self.amend(&patch, |_| true);
    }

    /// Changes a copy of the source into what the instance shows.
    pub fn apply_to(&self, registry: &Registry, body: &mut Body) {
        for (key, value) in &self.0 {
            let name = key.trim_start_matches(Self::ADDED);
            if name.len() != key.len() {
                body.patch_member(registry, name, &Value::Null).ok();
            } else if matches!(name, "order" | Self::REMOVED)
                || value.is_object() && !body.has(registry, name)
            {
                continue;
            }
            // Reading the file checked these values, so nothing is left to report.
            body.patch_member(registry, name, value).ok();
        }
    }
}

impl Body {
    /// Whether it has the component of that name, known to this version or not.
    pub fn has(&self, registry: &Registry, name: &str) -> bool {
        match registry.named(name).map(|kind| kind.id) {
            Some(id) => {
                id == ComponentId::TRANSFORM || self.components.iter().any(|component| component.id == id)
            }
            None => self.unknown.as_ref().is_some_and(|unknown| unknown.contains_key(name)),
        }
    }

    /// Applies a merge patch whose keys are `name`, `tag`, `active` and the names of components.
    /// A component that the body lacks is added, and null removes one.
    pub fn patch(&mut self, registry: &Registry, patch: &json::Object) -> Result<(), String> {
        patch.iter().try_for_each(|(key, value)| self.patch_member(registry, key, value))
    }

    fn patch_member(&mut self, registry: &Registry, key: &str, value: &Value) -> Result<(), String> {
        match (key, registry.named(key)) {
            ("name", _) => self.name = value.as_str().unwrap_or_default().into(),
            ("tag", _) => self.tag = value.as_str().unwrap_or_default().into(),
            ("active", _) => self.active = value.as_bool().unwrap_or(true),
            (_, Some(kind)) if value.is_null() => {
                self.remove(kind.id);
                self.patch_unknown(key, value);
            }
            (_, Some(kind)) => self.patch_component(kind, value)?,
            (_, None) => self.patch_unknown(key, value),
        }
        Ok(())
    }

    fn patch_component(&mut self, kind: &ComponentType, patch: &Value) -> Result<(), String> {
        if let Some(transform) =
            (kind.id == ComponentId::TRANSFORM).then(|| self.transform.patched(patch)).flatten()
        {
            self.transform = transform;
            return Ok(());
        }
        let mut fields = self.component_json(kind.id).unwrap_or_default();
        json::apply_patch(&mut fields, patch);
        let (component, unknown) = kind.read(fields)?;
        self.set(component);
        if !unknown.is_empty() {
            self.patch_unknown(kind.info.name, &unknown.into());
        }
        Ok(())
    }

    fn patch_unknown(&mut self, key: &str, patch: &Value) {
        let mut unknown = self.unknown.take().map(Arc::unwrap_or_clone).unwrap_or_default();
        if patch.is_null() {
            unknown.shift_remove(key);
        } else {
            json::apply_patch(unknown.entry(key).or_insert(Value::Null), patch);
            unknown.sort_keys();
        }
        self.unknown = (!unknown.is_empty()).then(|| Arc::new(unknown));
    }
}
