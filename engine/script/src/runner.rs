//! Calls the scripts of one scene.

use std::{any::Any, cell::Cell, collections::BTreeMap, rc::Rc, sync::Arc};

use diorama_assets::Assets;
use diorama_diagnostics::{Event, Level};
use diorama_scene::{ChangeCursor, Handle, ObjectId};
use mlua::{Error, Function, IntoLuaMulti, Table};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{
    Data, Host,
    compiled::{self, Compiled},
    explain,
    instances::{Class, Instance, Key, keys_of},
    machine::{Machine, WORK_PER_CALL},
    mail::Mail,
    sandbox::OUT_OF_MEMORY,
};

/// Of scripts that spawn others as they start, in one step. Later ones start in the next.
const MOST_GENERATIONS: usize = 4;

type Updated = (ObjectId, Handle, Rc<Class>, Table, Option<Rc<Compiled>>);

pub struct Runner {
    pub(crate) machine: Machine,
    pub(crate) classes: FxHashMap<String, Option<Rc<Class>>>,
    pub(crate) compiled: Rc<compiled::Library>,
    pub(crate) scripted: FxHashMap<Handle, ObjectId>,
    pub(crate) cursor: ChangeCursor,
    /// Objects that went or were turned off in the middle of the step, for the next one to follow.
    pub(crate) postponed: Vec<Handle>,
    /// Whether some instance may be waiting for its `start`.
    pub(crate) has_newcomers: bool,
    /// The running instances that have an `update`, in order. Packed, since thousands are walked in every step.
    roster: Vec<Updated>,
    is_roster_stale: Cell<bool>,
    /// The state of scripts from before a reload that have not run since.
    inherited: BTreeMap<Key, Vec<(Data, Data)>>,
}

/// What scripts keep across a reload: the plain data in each `self`, timers and messages.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Carried {
    states: Vec<(Key, Vec<(Data, Data)>)>,
    mail: Mail,
}

impl Runner {
    /// `functions` are the host's, each as `library.name`, or as `Object.name` for a method of objects.
    pub fn new(
        assets: Arc<Assets>,
        functions: &[&'static str],
        seed: u32,
        carried: Carried,
    ) -> Result<Runner, String> {
        let machine = Machine::new(assets, functions, seed).map_err(|error| explain(&error, "Luau"))?;
        machine.shared.mail.replace(carried.mail);
        Ok(Runner {
            machine,
            classes: FxHashMap::default(),
            compiled: Rc::default(),
            scripted: FxHashMap::default(),
            cursor: ChangeCursor::default(),
            postponed: Vec::new(),
            has_newcomers: false,
            roster: Vec::new(),
            is_roster_stale: Cell::new(false),
            inherited: carried.states.into_iter().collect(),
        })
    }

    /// Lends the host to the scripts for the calls that `run` makes. All that call scripts need it.
    pub fn with_host<H: Host>(&mut self, host: Box<H>, run: impl FnOnce(&mut Runner)) -> Box<H> {
        self.machine.shared.host.replace(Some(host));
        run(self);
        let host = self.machine.shared.host.take().and_then(|host| (host as Box<dyn Any>).downcast().ok());
        host.expect("nothing else takes the host")
    }

    /// Starts the scripts that have come or been turned on since [`Runner::update`], so that they hear the
    /// step's contacts and messages. Those that have been turned off still hear them too.
    pub fn welcome(&mut self) {
        for _ in 0..MOST_GENERATIONS {
            self.follow(true);
            if !self.has_newcomers {
                break;
            }
            self.start_newcomers();
        }
    }

    fn start_newcomers(&mut self) {
        if std::mem::take(&mut self.has_newcomers) {
            self.is_roster_stale.set(true);
            let shared = self.machine.shared.clone();
            let instances = shared.instances.borrow();
            let waiting = instances.iter().filter(|(_, it)| it.is_enabled && !it.is_started.replace(true));
            let waiting: Vec<_> = waiting.map(|(key, it)| (it, self.inherit(key, it))).collect();
            for (instance, is_reloaded) in waiting {
                self.call(instance, if is_reloaded { "reload" } else { "start" }, ());
            }
        }
    }

    /// Starts the scripts that are new, rings the timers that are due, and updates every script.
    pub fn update(&mut self, seconds: f32) {
        self.follow(false);
        self.start_newcomers();
        let shared = self.machine.shared.clone();
        let instances = shared.instances.borrow();
        let due = shared.mail.borrow_mut().advance(seconds);
        for timer in due {
            match instances.get(&timer.script).filter(|it| it.is_running()) {
                Some(instance) => self.call(instance, &timer.method, timer.data),
                // It rings once its script runs again.
                None if timer.period.is_none() => {
                    shared.mail.borrow_mut().timers.entry(0).or_default().push(timer)
                }
                None => {}
            }
        }
        if self.is_roster_stale.take() {
            let running = instances.iter().filter(|(_, it)| it.is_running() && it.class.update.is_some());
            self.roster = running
                .map(|((id, _), it)| (*id, it.object, it.class.clone(), it.this.clone(), it.compiled.clone()))
                .collect();
        }
        for (id, object, class, this, compiled) in &self.roster {
            if let Some(update) = class.update.as_ref().filter(|_| !class.is_broken.get()) {
                shared.updated.set(Some((*id, *object)));
                self.machine.sandbox.allow(WORK_PER_CALL);
                let outcome = match compiled {
                    Some(compiled) => compiled.update(&shared, &self.machine.sandbox.lua, seconds),
                    None => update.call((this, seconds)),
                };
                outcome.unwrap_or_else(|error| self.disable(class, *object, &error));
            }
        }
        shared.updated.set(None);
    }

    /// Says whether the instance ran before a reload.
    fn inherit(&mut self, key: &Key, instance: &Instance) -> bool {
        let Some(state) = self.inherited.remove(key) else { return false };
        let outcome = match &instance.compiled {
            Some(compiled) => compiled.set(state),
            None => state.into_iter().try_for_each(|(key, value)| instance.this.raw_set(key, value)),
        };
        outcome.unwrap_or_else(|error| self.disable(&instance.class, instance.object, &error));
        true
    }

    /// Calls a method of each of the object's scripts that has it.
    pub fn notify(&self, object: ObjectId, method: &str, argument: &Data) {
        let instances = self.machine.shared.instances.borrow();
        instances
            .range(keys_of(object))
            .for_each(|(_, instance)| self.call(instance, method, argument.clone()));
    }

    /// Calls a method of every script that has it.
    pub fn notify_all(&self, method: &str, argument: &Data) {
        let instances = self.machine.shared.instances.borrow();
        instances.values().for_each(|instance| self.call(instance, method, argument.clone()));
    }

    /// Hands over the messages sent so far. Those sent in answer wait for the next call.
    pub fn deliver_messages(&self) {
        let messages = std::mem::take(&mut self.machine.shared.mail.borrow_mut().messages);
        let instances = self.machine.shared.instances.borrow();
        for message in messages {
            for (_, instance) in
                message.to.map_or_else(|| instances.range::<Key, _>(..), |to| instances.range(keys_of(to)))
            {
                self.call(instance, "message", (message.name.as_str(), message.data.clone()));
            }
        }
    }

    /// Stops the scripts of an object that is about to go. They start again if it stays after all.
    pub fn stop(&mut self, object: ObjectId) {
        self.has_newcomers = true;
        self.machine
            .shared
            .instances
            .borrow()
            .range(keys_of(object))
            .for_each(|(_, it)| self.stop_instance(it));
    }

    pub fn stop_all(&self) {
        self.machine.shared.instances.borrow().values().for_each(|instance| self.stop_instance(instance));
    }

    pub(crate) fn stop_instance(&self, instance: &Instance) {
        self.is_roster_stale.set(true);
        if instance.is_started.replace(false) && !instance.class.is_broken.get() {
            self.invoke(instance, "stop", ());
        }
    }

    fn call(&self, instance: &Instance, method: &str, arguments: impl IntoLuaMulti) {
        if instance.is_running() {
            self.invoke(instance, method, arguments);
        }
    }

    fn invoke(&self, instance: &Instance, method: &str, arguments: impl IntoLuaMulti) {
        self.machine.sandbox.allow(WORK_PER_CALL);
        let method = instance.this.get::<Option<Function>>(method);
        let outcome =
            method.and_then(|it| it.map_or(Ok(()), |method| method.call((&instance.this, arguments))));
        outcome.unwrap_or_else(|error| self.disable(&instance.class, instance.object, &error));
    }

    fn disable(&self, class: &Rc<Class>, object: Handle, error: &Error) {
        class.is_broken.set(true);
        let message = explain(error, &class.path);
        if message.ends_with(OUT_OF_MEMORY) {
            // What it hoarded would otherwise stop every other script too.
            let instances = self.machine.shared.instances.borrow();
            instances.values().filter(|it| Rc::ptr_eq(&it.class, class)).for_each(|it| drop(it.this.clear()));
            self.machine.sandbox.lua.gc_collect().ok();
        }
        self.report(message, &class.path, self.scripted.get(&object).copied());
    }

    pub(crate) fn report(&self, message: String, path: &str, object: Option<ObjectId>) {
        let event = Event::new(Level::Error, "script.error", message).in_file(path);
        self.machine.shared.log(Event { object: object.map(|id| id.to_string()), ..event });
    }

    /// What scripts have printed, and their errors, since the last call.
    pub fn take_events(&self) -> Vec<Event> {
        self.machine.shared.events.take()
    }

    /// Whether the file of a script or module has changed since it was loaded.
    pub fn is_stale(&self) -> bool {
        self.machine.shared.is_stale() || self.compiled.is_stale()
    }

    /// For the runner that takes over after a reload. A script that failed as it ran starts afresh there.
    pub fn carry(&self) -> Carried {
        let (mut states, mut mail) = (self.inherited.clone(), self.machine.shared.mail.borrow().clone());
        for (key, instance) in self.machine.shared.instances.borrow().iter() {
            if instance.is_started.get() && !instance.class.is_broken.get() {
                states.insert(key.clone(), instance.state(&self.machine.sandbox.lua));
            }
        }
        mail.cancel(|timer| !states.contains_key(&timer.script));
        Carried { states: states.into_iter().collect(), mail }
    }
}
