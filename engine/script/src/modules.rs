//! The project's files as scripts reach them: `require` and the `assets` library.

use std::rc::Rc;

use diorama_assets::paths;
use mlua::{Error, Lua, Result, Value as Luau};

use crate::{Data, machine::Shared, sandbox};

/// What reading a file counts as, in turns of a loop.
const FILE_WORK: u64 = 1000;

impl Shared {
    fn read(&self, path: &str) -> Result<Vec<u8>> {
        let normal = paths::normalize(path).filter(|path| !path.split('/').any(|name| name.starts_with('.')));
        let normal =
            normal.ok_or_else(|| Error::runtime(format!("{path}: it is not one of the project's files")))?;
        self.charge(FILE_WORK);
        self.assets.source().read(&normal).map_err(|error| Error::runtime(format!("{path}: {error}")))
    }

    /// What the file returns. It runs once.
    pub(crate) fn module(&self, lua: &Lua, path: &str) -> Result<Luau> {
        if let Some(known) = self.modules.borrow().get(path) {
            return Ok(known.clone());
        }
        if self.loading.borrow().iter().any(|open| open == path) {
            let chain = self.loading.borrow().join(" requires ");
            return Err(Error::runtime(format!("modules require each other: {chain} requires {path}")));
        }
        let source = self.read(path);
        self.sources.borrow_mut().insert(path.to_owned(), source.as_ref().ok().cloned());
        let chunk = sandbox::compile(lua, path, &source?)?;
        self.loading.borrow_mut().push(path.to_owned());
        let result = chunk.call::<Luau>(());
        self.loading.borrow_mut().pop();
        result.inspect(|value| drop(self.modules.borrow_mut().insert(path.to_owned(), value.clone())))
    }

    /// Whether a script or module is no longer as it was read.
    pub(crate) fn is_stale(&self) -> bool {
        self.sources.borrow().iter().any(|(path, source)| self.read(path).ok() != *source)
    }
}

pub(crate) fn install(lua: &Lua, shared: &Rc<Shared>) -> Result<()> {
    let (for_modules, for_text, for_json) = (shared.clone(), shared.clone(), shared.clone());
    let require = lua.create_function(move |lua, name: String| {
        let outside = || Error::runtime(format!("{name} is not inside the project"));
        let (from, _) = sandbox::current_place(lua).unwrap_or_default();
        for_modules.module(lua, &paths::module_path(&from, &name).ok_or_else(outside)?)
    })?;
    let text = lua.create_function(move |lua, path: String| lua.create_string(for_text.read(&path)?))?;
    let json = lua.create_function(move |_, path: String| {
        let text = String::from_utf8_lossy(&for_json.read(&path)?).into_owned();
        diorama_scene::json::parse::<Data>(text.trim_start_matches('\u{feff}'))
            .map_err(|error| Error::runtime(format!("{path}: {error}")))
    })?;
    lua.globals().raw_set("require", require)?;
    lua.globals().raw_set("assets", lua.create_table_from([("text", text), ("json", json)])?)
}
