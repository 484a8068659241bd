//! Keeps one running instance for each script that an object has.

use std::{cell::Cell, collections::BTreeSet, ops::Range, rc::Rc};

use diorama_components::{AttachedScript, Scripts};
use diorama_scene::{ChangeKind, Handle, ObjectId, Scene, json};
use mlua::{Function, Result, Table};

use crate::{
    Data, Declared, Runner,
    compiled::{Compiled, CompiledClass},
    explain, objects,
};

/// An object, and the name that it has the script under. Scripts run in this order.
pub(crate) type Key = (ObjectId, String);

pub(crate) fn keys_of(object: ObjectId) -> Range<Key> {
    (object, String::new())..(object, char::MAX.into())
}

/// One script file.
pub(crate) struct Class {
    pub path: String,
    pub declared: Declared,
    /// The metatable of its instances.
    pub lineage: Table,
    pub update: Option<Function>,
    pub is_broken: Cell<bool>,
    pub compiled: Option<Rc<CompiledClass>>,
}

pub(crate) struct Instance {
    pub class: Rc<Class>,
    /// The script's `self`.
    pub this: Table,
    pub object: Handle,
    stored: json::Object,
    pub is_enabled: bool,
    pub is_started: Cell<bool>,
    pub compiled: Option<Rc<Compiled>>,
}

impl Instance {
    pub fn is_running(&self) -> bool {
        self.is_enabled && self.is_started.get() && !self.class.is_broken.get()
    }
}

/// An object as it is now, if it still is.
type Wanted = (ObjectId, Option<(Handle, bool, Scripts)>);

impl Runner {
    /// Makes, changes and stops instances to match the scene.
    pub(crate) fn follow(&mut self, only_enabled: bool) {
        let shared = self.machine.shared.clone();
        let wanted =
            shared.with_host(|host| Ok(self.list_changed(host.scene(), only_enabled))).unwrap_or_default();
        let mut gone = BTreeSet::new();
        for (id, now) in wanted {
            let is_kept = |name: &str, old: &Instance| {
                now.as_ref().is_some_and(|(object, _, scripts)| {
                    *object == old.object
                        && scripts.attached.get(name).is_some_and(|it| it.source.as_str() == old.class.path)
                })
            };
            let instances = shared.instances.borrow();
            let stale = instances.range(keys_of(id)).filter(|((_, name), old)| !is_kept(name, old));
            let stale: Vec<Key> = stale.map(|(key, _)| key.clone()).collect();
            stale.iter().for_each(|key| self.stop_instance(&instances[key]));
            drop(instances);
            for key in stale {
                shared.instances.borrow_mut().remove(&key);
                gone.insert(key);
            }
            let Some((object, is_enabled, scripts)) = now else { continue };
            for (name, attached) in scripts.attached {
                let path = attached.source.as_str().to_owned();
                if let Err(error) = self.attach((id, name), object, is_enabled, attached) {
                    self.report(explain(&error, &path), &path, Some(id));
                }
            }
        }
        if !gone.is_empty() {
            shared.mail.borrow_mut().cancel(|timer| gone.contains(&timer.script));
        }
    }

    fn list_changed(&mut self, scene: &Scene, only_enabled: bool) -> Vec<Wanted> {
        let kind = scene.registry().id_of::<Scripts>();
        let objects: Vec<Handle> = match scene
            .changes_since(std::mem::replace(&mut self.cursor, scene.cursor()))
        {
            Some(changes) => (changes.iter())
                .filter(|change| match change.kind {
                    ChangeKind::Created | ChangeKind::Deleted | ChangeKind::Toggled => true,
                    ChangeKind::ComponentAdded(id)
                    | ChangeKind::ComponentChanged(id)
                    | ChangeKind::ComponentRemoved(id) => Some(id) == kind,
                    ChangeKind::Moved | ChangeKind::Placed | ChangeKind::Labelled | ChangeKind::Bulk => false,
                })
                .map(|change| change.handle)
                .collect(),
            None => scene
                .iter::<Scripts>()
                .map(|(object, _)| object)
                .chain(self.scripted.keys().copied())
                .collect(),
        };
        let mut ids = BTreeSet::new();
        for object in std::mem::take(&mut self.postponed).into_iter().chain(objects) {
            if only_enabled && !(scene.get::<Scripts>(object).is_some() && scene.is_enabled(object)) {
                self.postponed.push(object);
                continue;
            }
            ids.extend(self.scripted.remove(&object));
            if scene.get::<Scripts>(object).is_some() {
                self.scripted.insert(object, scene.id(object));
                ids.insert(scene.id(object));
            }
        }
        let now = |object| Some((object, scene.is_enabled(object), scene.get::<Scripts>(object)?.clone()));
        ids.into_iter().map(|id| (id, scene.find(id).and_then(now))).collect()
    }

    fn attach(&mut self, key: Key, object: Handle, is_enabled: bool, attached: AttachedScript) -> Result<()> {
        let Some(class) = self.class(attached.source.as_str(), key.0) else { return Ok(()) };
        let old = self.machine.shared.instances.borrow_mut().remove(&key);
        let before = old.as_ref().map(|old| class.declared.values(&old.stored));
        let (this, is_started, compiled) = match old {
            Some(old) => (old.this, old.is_started, old.compiled),
            None => {
                let this =
                    self.machine.sandbox.lua.create_table_from([("object", objects::object(key.0))])?;
                this.set_metatable(Some(class.lineage.clone()))?;
                (
                    this,
                    Cell::new(false),
                    class.compiled.as_ref().map(|it| Compiled::new(it, &key)).transpose()?,
                )
            }
        };
        // What the script has done to its other fields stays.
        let values = class.declared.values(&attached.fields);
        let mut changed = (class.declared.shape.fields().iter())
            .filter(|field| before.as_ref().is_none_or(|before| before[&field.name] != values[&field.name]))
            .map(|field| (Data::Text(field.name.clone()), Data::of_field(field, &values[&field.name])));
        match &compiled {
            Some(compiled) => compiled.give(changed.collect())?,
            None => changed.try_for_each(|(name, value)| this.raw_set(name, value))?,
        }
        self.has_newcomers = true;
        let (stored, is_enabled) = (attached.fields, is_enabled && attached.enabled);
        let instance = Instance { class, this, object, stored, is_enabled, is_started, compiled };
        self.machine.shared.instances.borrow_mut().insert(key, instance);
        Ok(())
    }

    /// `None` if the file cannot be run, which is reported once.
    fn class(&mut self, path: &str, object: ObjectId) -> Option<Rc<Class>> {
        if !self.classes.contains_key(path) && diorama_native::Language::of(path).is_some() {
            let class = self.compiled_class(path).map_err(|message| self.report(message, path, Some(object)));
            self.classes.insert(path.to_owned(), class.ok().flatten().map(Rc::new));
        } else if !self.classes.contains_key(path) && !path.is_empty() {
            let class = self.machine.script(path).and_then(|(table, declared)| {
                let failed = |error| explain(&error, path);
                Ok(Rc::new(Class {
                    path: path.to_owned(),
                    declared,
                    update: table
                        .get("update")
                        .map_err(|_| format!("{path}: its update must be a function"))?,
                    lineage: self
                        .machine
                        .sandbox
                        .lua
                        .create_table_from([("__index", table)])
                        .map_err(failed)?,
                    is_broken: Cell::new(false),
                    compiled: None,
                }))
            });
            let class = class.map_err(|message| self.report(message, path, Some(object))).ok();
            self.classes.insert(path.to_owned(), class);
        }
        self.classes.get(path)?.clone()
    }
}

impl Instance {
    /// The members of `self` that are plain data, less the fields that the script has left as they were given.
    pub fn state(&self, lua: &mlua::Lua) -> Vec<(Data, Data)> {
        if let Some(compiled) = &self.compiled {
            return compiled.state();
        }
        let (shape, values) = (&self.class.declared.shape, self.class.declared.values(&self.stored));
        let is_given = |key: &Data, value: &Data| match key {
            Data::Text(name) => {
                name == "object"
                    || shape
                        .member(name)
                        .is_some_and(|field| is_same(&Data::of_field(field, &values[name]), value))
            }
            _ => false,
        };
        let plain =
            |(key, value): (mlua::Value, mlua::Value)| Some((lua.unpack(key).ok()?, lua.unpack(value).ok()?));
        self.this.pairs().flatten().filter_map(plain).filter(|(key, value)| !is_given(key, value)).collect()
    }
}

/// Whatever the order of their members.
fn is_same(a: &Data, b: &Data) -> bool {
    serde_json::Value::from(a.clone()) == serde_json::Value::from(b.clone())
}
