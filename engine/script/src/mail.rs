//! Timers and messages. They name methods rather than hold functions, so they outlast a reload.

use std::{collections::BTreeMap, rc::Rc};

use diorama_scene::ObjectId;
use mlua::{Error, LightUserData, Lua, Result, Table, Value as Luau};
use serde::{Deserialize, Serialize};

use crate::{
    Data,
    instances::{Key, keys_of},
    machine::Shared,
    objects,
};

const MAX_WAITING: usize = 200_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mail {
    /// The seconds that scripts have run for.
    pub clock: f64,
    /// By the microsecond at which they are due, then in the order that they were set.
    pub timers: BTreeMap<u64, Vec<Timer>>,
    pub messages: Vec<Message>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Timer {
    pub script: Key,
    pub method: String,
    pub data: Data,
    /// In microseconds.
    pub period: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Message {
    /// `None` for every script.
    pub to: Option<ObjectId>,
    pub name: String,
    pub data: Data,
}

fn microseconds(seconds: f64) -> u64 {
    (seconds * 1e6) as u64
}

impl Mail {
    /// Takes out the timers that are due, and sets those that repeat again.
    pub fn advance(&mut self, seconds: f32) -> Vec<Timer> {
        self.clock += f64::from(seconds);
        let now = microseconds(self.clock);
        // A step that ends a hair early by rounding still counts.
        let later = self.timers.split_off(&now.saturating_add(100));
        let mut due = Vec::new();
        for (time, timers) in std::mem::replace(&mut self.timers, later) {
            for timer in timers {
                if let Some(period) = timer.period {
                    self.timers.entry(time.saturating_add(period).max(now)).or_default().push(timer.clone());
                }
                due.push(timer);
            }
        }
        due
    }

    pub fn cancel(&mut self, is_cancelled: impl Fn(&Timer) -> bool) {
        self.timers.retain(|_, timers| {
            timers.retain(|timer| !is_cancelled(timer));
            !timers.is_empty()
        });
    }
}

impl Shared {
    pub(crate) fn key_of(&self, script: &Table) -> Result<Key> {
        let instances = self.instances.borrow();
        let object = script.raw_get::<LightUserData>("object").ok().map(objects::id_of);
        let found =
            object.and_then(|object| instances.range(keys_of(object)).find(|(_, it)| it.this == *script));
        found
            .map(|(key, _)| key.clone())
            .ok_or_else(|| Error::runtime("a timer's first argument must be a script's self"))
    }

    pub(crate) fn set_timer(
        &self,
        script: Key,
        seconds: f64,
        method: String,
        data: Data,
        repeats: bool,
    ) -> Result<()> {
        self.with_costly_host(|_| {
            let (mut mail, wait) = (self.mail.borrow_mut(), microseconds(seconds));
            let due = microseconds(mail.clock).saturating_add(wait);
            let timers = mail.timers.entry(due).or_default();
            if timers.len() >= MAX_WAITING {
                return Err(format!(
                    "more than {MAX_WAITING} timers are due at once: do they set each other?"
                ));
            }
            timers.push(Timer { script, method, data, period: repeats.then_some(wait) });
            Ok(())
        })
    }

    pub(crate) fn post(&self, message: Message) -> Result<()> {
        self.with_costly_host(|_| {
            let messages = &mut self.mail.borrow_mut().messages;
            if messages.len() >= MAX_WAITING {
                return Err(format!(
                    "more than {MAX_WAITING} messages are waiting: do they answer each other?"
                ));
            }
            messages.push(message);
            Ok(())
        })
    }
}

pub(crate) fn install(lua: &Lua, shared: &Rc<Shared>, methods: &Table) -> Result<()> {
    let timer = lua.create_table()?;
    for (name, repeats) in [("after", false), ("every", true)] {
        let shared = shared.clone();
        let set = move |_: &Lua, (script, seconds, method, data): (Table, f64, Luau, Data)| {
            let key = shared.key_of(&script)?;
            let method = match method {
                Luau::String(name) if script.get::<Luau>(&name)?.is_function() => name.to_string_lossy(),
                _ => {
                    return Err(Error::runtime(
                        "a timer's third argument must be the name of one of the script's methods",
                    ));
                }
            };
            shared.set_timer(key, seconds, method, data, repeats)
        };
        timer.raw_set(name, lua.create_function(set)?)?;
    }
    let [canceller, sender, broadcaster, finder] = [(); 4].map(|()| shared.clone());
    let cancel = move |_: &Lua, (script, method): (Table, String)| {
        let key = canceller.key_of(&script)?;
        canceller.mail.borrow_mut().cancel(|timer| timer.script == key && timer.method == method);
        Ok(())
    };
    timer.raw_set("cancel", lua.create_function(cancel)?)?;
    lua.globals().raw_set("timer", timer)?;

    let send = move |_: &Lua, (to, name, data): (LightUserData, String, Data)| {
        sender.post(Message { to: Some(objects::id_of(to)), name, data })
    };
    let script = move |_: &Lua, (object, name): (LightUserData, String)| {
        Ok(finder.instances.borrow().get(&(objects::id_of(object), name)).map(|it| it.this.clone()))
    };
    methods.raw_set("send", lua.create_function(send)?)?;
    methods.raw_set("script", lua.create_function(script)?)?;
    let broadcast =
        move |_: &Lua, (name, data): (String, Data)| broadcaster.post(Message { to: None, name, data });
    lua.globals()
        .raw_set("messages", lua.create_table_from([("broadcast", lua.create_function(broadcast)?)])?)
}
