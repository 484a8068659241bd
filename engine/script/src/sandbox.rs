//! A Luau state that reaches no files, processes, network or clock, and that stops what runs away.

use std::{cell::Cell, rc::Rc, time::Instant};

use mlua::{Error, Function, Lua, LuaOptions, Result, StdLib, VmState, chunk::ChunkMode};

use crate::shortcuts;

/// Limits are checked once in this many calls and turns of loops.
const WORK_PER_CHECK: u64 = 16;
/// The clock is read once in this many, since that costs more.
const WORK_PER_CLOCK: u64 = 16 * WORK_PER_CHECK;
pub(crate) const RAN_TOO_LONG: &str = "it ran for too long: is there an endless loop?";
/// Past this, the script that is running is stopped at its next line.
const MEMORY_BYTES: usize = 256 << 20;
pub(crate) const OUT_OF_MEMORY: &str = "scripts used more than 256 MiB of memory";

pub struct Sandbox {
    pub lua: Lua,
    work_left: Rc<Cell<u64>>,
    deadline: Rc<Cell<Option<Instant>>>,
}

impl Sandbox {
    /// It has no `require` or `print`, and no limit on work yet. Add globals, then [`Sandbox::seal`] it.
    pub fn new() -> Result<Sandbox> {
        let libraries = StdLib::COROUTINE | StdLib::TABLE | StdLib::STRING | StdLib::UTF8;
        let libraries = libraries | StdLib::BIT | StdLib::MATH | StdLib::BUFFER | StdLib::VECTOR;
        let lua = Lua::new_with(libraries, LuaOptions::default())?;
        for name in
            ["require", "print", "loadstring", "getfenv", "setfenv", "collectgarbage", "gcinfo", "newproxy"]
        {
            lua.globals().raw_remove(name)?;
        }
        // One allocation can be of any size, and no interrupt comes between.
        lua.set_memory_limit(2 * MEMORY_BYTES)?;
        let work_left = Rc::new(Cell::new(u64::MAX));
        let deadline = Rc::new(Cell::new(None));
        let (left, end) = (work_left.clone(), deadline.clone());
        lua.set_interrupt(move |lua| {
            // It stays used up, so a `pcall` that catches this is stopped too.
            let Some(work) = left.get().checked_sub(WORK_PER_CHECK) else {
                return Err(stopped(lua, RAN_TOO_LONG));
            };
            let is_late =
                work % WORK_PER_CLOCK < WORK_PER_CHECK && end.get().is_some_and(|end| Instant::now() > end);
            left.set(if is_late { 0 } else { work });
            if lua.used_memory() > MEMORY_BYTES {
                lua.gc_collect()?;
                if lua.used_memory() > MEMORY_BYTES / 4 * 3 {
                    return Err(stopped(lua, OUT_OF_MEMORY));
                }
            }
            shortcuts::skip_interrupts(WORK_PER_CHECK - 1);
            Ok(VmState::Continue)
        });
        shortcuts::filter_interrupts(&lua)?;
        Ok(Sandbox { lua, work_left, deadline })
    }

    /// Makes the globals and libraries read-only.
    pub fn seal(&self) -> Result<()> {
        self.lua.sandbox(true)
    }

    /// Sets how many more calls and turns of loops may run. Counting work, not time, keeps runs repeatable.
    pub fn allow(&self, work: u64) {
        self.work_left.set(work);
        shortcuts::skip_interrupts(WORK_PER_CHECK - 1);
    }

    /// Also stops what is still running then, such as a loop of few but costly calls. Runs are no longer repeatable.
    pub(crate) fn stop_at(&self, deadline: Instant) {
        self.deadline.set(Some(deadline));
    }

    pub(crate) fn work_left(&self) -> Rc<Cell<u64>> {
        self.work_left.clone()
    }

    /// Compiles the text of the file at `path`, with globals of its own. Bytecode is refused.
    pub fn load(&self, path: &str, source: &[u8]) -> Result<Function> {
        compile(&self.lua, path, source)
    }
}

/// The file and line that are running.
pub(crate) fn current_place(lua: &Lua) -> Option<(String, usize)> {
    let place = |level| {
        lua.inspect_stack(level, |frame| {
            Some((frame.source().source?.strip_prefix('=')?.to_owned(), frame.current_line()?))
        })
    };
    (0..4).filter_map(place).flatten().find(|(path, _)| path != "[C]")
}

/// An error from an interrupt gets no line from Luau.
fn stopped(lua: &Lua, cause: &str) -> Error {
    Error::runtime(current_place(lua).map_or(cause.into(), |(path, line)| format!("{path}:{line}: {cause}")))
}

/// [`Sandbox::load`], for a function that Luau calls.
pub fn compile(lua: &Lua, path: &str, source: &[u8]) -> Result<Function> {
    let own = lua.create_table()?;
    own.set_metatable(Some(lua.create_table_from([("__index", lua.globals())])?))?;
    own.set_safeenv(true);
    let source = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source);
    let text =
        std::str::from_utf8(source).map_err(|_| Error::runtime(format!("{path}: it is not UTF-8 text")))?;
    lua.load(text).set_name(format!("={path}")).set_mode(ChunkMode::Text).set_environment(own).into_function()
}

/// `file:line: cause`. Where the error has no line, `path` stands alone.
pub fn explain(error: &Error, path: &str) -> String {
    let (mut cause, mut traceback) = (error, "");
    while let Error::CallbackError { cause: inner, traceback: trace } = cause {
        (cause, traceback) = (inner, trace);
    }
    let message = match cause {
        Error::MemoryError(_) => OUT_OF_MEMORY,
        Error::RuntimeError(message) | Error::SyntaxError { message, .. } => message,
        other => &other.to_string(),
    };
    let (message, own_trace) = message.split_once("\nstack traceback:").unwrap_or((message, ""));
    if place_in(message).is_some() || message.starts_with(&format!("{path}:")) {
        return message.to_owned();
    }
    let place = own_trace.lines().chain(traceback.lines()).find_map(|line| place_in(line.trim_start()));
    format!("{}: {message}", place.unwrap_or(path))
}

/// The `file.luau:12` that a line starts with.
fn place_in(line: &str) -> Option<&str> {
    let start = line.find(".luau:")? + ".luau:".len();
    let digits = line[start..].bytes().take_while(u8::is_ascii_digit).count();
    (digits > 0).then(|| &line[..start + digits])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failure(source: &str) -> String {
        let sandbox = Sandbox::new().unwrap();
        sandbox.seal().unwrap();
        sandbox.allow(100_000);
        explain(
            &sandbox.load("a.luau", source.as_bytes()).and_then(|it| it.call::<()>(())).unwrap_err(),
            "a.luau",
        )
    }

    #[test]
    fn errors_and_runaways_name_their_line() {
        assert_eq!(failure("\nerror('no')"), "a.luau:2: no");
        assert!(failure("\n\nlocal = 1").starts_with("a.luau:3: "));
        let caught = failure("\nwhile true do pcall(function() while true do end end) end");
        assert_eq!(caught, "a.luau:2: it ran for too long: is there an endless loop?");
        let hoard = failure("local all = {}\nwhile true do table.insert(all, buffer.create(2^20)) end");
        assert_eq!(hoard, "a.luau:2: scripts used more than 256 MiB of memory");
    }

    #[test]
    fn a_deadline_stops_what_has_work_left() {
        let sandbox = Sandbox::new().unwrap();
        sandbox.stop_at(Instant::now());
        let outcome = sandbox.load("a.luau", b"while true do end").unwrap().call::<()>(());
        assert_eq!(explain(&outcome.unwrap_err(), "a.luau"), format!("a.luau:1: {RAN_TOO_LONG}"));
    }

    #[test]
    fn nothing_outside_is_in_reach_and_the_libraries_cannot_be_changed() {
        let absent = "error(tostring(io or os or debug or require or loadstring or getfenv))";
        assert_eq!(failure(absent), "a.luau:1: nil");
        assert!(failure("math.sin = nil").contains("readonly"));
    }
}
