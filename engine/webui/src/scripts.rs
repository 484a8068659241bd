//! The page's JavaScript, with limits that count work and not time.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use rquickjs::{
    Array, Coerced, Context, Ctx, Exception, FromJs, Function, IntoJs, Object, Persistent, Runtime,
    context::EvalOptions, function::Rest,
};
use serde_json::Value;

use crate::{
    document::Document,
    host::{self, Arguments, Reach},
};

/// The name of the DOM's own code in a stack trace.
const DOM_FILE: &str = "(dom)";
const DOM: &str = concat!(
    "(function (host) {\n\"use strict\";\n",
    include_str!("dom/events.js"),
    include_str!("dom/nodes.js"),
    include_str!("dom/elements.js"),
    include_str!("dom/input.js"),
    include_str!("dom/window.js"),
    "return entries;\n})",
);

const MAX_MEMORY: usize = 128 << 20;
const MAX_STACK: usize = 512 << 10;
/// For one script, event or step, in calls and turns of loops.
const MAX_WORK: u64 = 10_000_000;
/// How much of that QuickJS does before it asks whether to go on.
const WORK_PER_POLL: u64 = 10_000;
const WORK_PER_HOST_CALL: u64 = 40;
/// For each node that is made, or laid out at a script's demand.
const WORK_PER_NODE: u64 = 40;

/// A promise that failed with no handler, and the text and stack of its error.
type Rejection = (Persistent<rquickjs::Value<'static>>, String, String);

pub(crate) struct Scripts {
    // Dropped in this order, since the runtime must outlast its values.
    entries: Persistent<Object<'static>>,
    rejections: Rc<RefCell<Vec<Rejection>>>,
    context: Context,
    shared: Rc<Shared>,
}

struct Shared {
    document: Rc<RefCell<Document>>,
    work: Cell<u64>,
    is_stopped: Cell<bool>,
}

impl Shared {
    fn charge(&self, work: u64) -> bool {
        self.work.set(self.work.get().saturating_add(work));
        self.work.get() > MAX_WORK
    }

    /// Logs an error at the innermost place of its stack that is the page's own.
    fn report(&self, text: &str, stack: &str) {
        let text = if self.work.get() > MAX_WORK {
            "the scripts do too much at once: is there an endless loop at or after this line?"
        // With no room left even for an error, QuickJS throws null.
        } else if text.ends_with("out of memory") || text == "null" {
            "the page's scripts have used up their 128 MiB."
        } else {
            return self.log(text, stack);
        };
        if !self.is_stopped.replace(true) {
            self.log(&format!("{text} They are stopped until the page is reloaded"), stack);
        }
    }

    fn log(&self, text: &str, stack: &str) {
        let document = &mut *self.document.borrow_mut();
        let place = stack.lines().find_map(place_in);
        document.messages.error(place.map_or(&document.path, |it| it.0), place.map(|it| it.1), text);
    }
}

/// The file and line in `at name (file:line:column)` or `at file:line:column`.
fn place_in(frame: &str) -> Option<(&str, u32)> {
    let frame = frame.trim().strip_prefix("at ")?;
    let place = frame.strip_suffix(')').and_then(|it| it.split_once(" (")).map_or(frame, |it| it.1);
    let (file, line) = place.rsplit_once(':')?.0.rsplit_once(':')?;
    (file != DOM_FILE && !file.starts_with('<')).then_some((file, line.parse().ok()?))
}

/// Its text and its stack.
fn explain<'js>(ctx: &Ctx<'js>, thrown: rquickjs::Value<'js>) -> (String, String) {
    let stack = thrown.as_exception().and_then(Exception::stack).unwrap_or_default();
    let message = thrown.as_exception().and_then(Exception::message);
    let text = Coerced::<String>::from_js(ctx, thrown).map(|it| it.0).map_err(|_| ctx.catch()).ok();
    (text.or(message).unwrap_or_else(|| "out of memory".into()), stack)
}

fn to_js<'js>(ctx: &Ctx<'js>, value: &Value, count: &mut u64) -> rquickjs::Result<rquickjs::Value<'js>> {
    *count += 1;
    match value {
        Value::Null => Ok(rquickjs::Value::new_null(ctx.clone())),
        Value::Bool(flag) => flag.into_js(ctx),
        Value::Number(number) => number.as_f64().into_js(ctx),
        Value::String(text) => {
            *count += text.len() as u64 / 64;
            text.as_str().into_js(ctx)
        }
        Value::Array(items) => {
            let array = Array::new(ctx.clone())?;
            items.iter().enumerate().try_for_each(|(index, it)| array.set(index, to_js(ctx, it, count)?))?;
            Ok(array.into_value())
        }
        // Through text, so that a member named `__proto__` stays data.
        Value::Object(_) => {
            let text = value.to_string();
            *count += text.len() as u64 / 8;
            ctx.json_parse(text)
        }
    }
}

/// Only what is not an object, and arrays of that.
fn from_js(value: &rquickjs::Value<'_>) -> Value {
    let plain = |value: &rquickjs::Value<'_>| {
        let text = || value.as_string()?.to_string().ok().map(Value::from);
        (value.as_bool().map(Value::from)).or(value.as_number().map(Value::from)).or_else(text)
    };
    let items = || value.as_array().map(|it| it.iter().map(|it| plain(&it.ok()?)).collect::<Value>());
    plain(value).or_else(items).unwrap_or_default()
}

fn evaluate<'js>(
    ctx: &Ctx<'js>,
    file: &str,
    line: usize,
    code: &str,
) -> rquickjs::Result<rquickjs::Value<'js>> {
    let mut options = EvalOptions::default();
    (options.strict, options.filename) = (false, Some(file.to_owned()));
    ctx.eval_with_options("\n".repeat(line - 1) + code, options)
}

/// Of the page's own file, on which this code starts.
pub(crate) fn line_of(source: &str, code: &str) -> usize {
    source[..source.find(code).unwrap_or_default()].matches('\n').count() + 1
}

fn host_object<'js>(ctx: &Ctx<'js>, shared: &Rc<Shared>) -> rquickjs::Result<Object<'js>> {
    let object = Object::new(ctx.clone())?;
    for &(name, reach, run) in host::FUNCTIONS {
        let shared = shared.clone();
        let call = move |ctx: Ctx<'js>, Rest(values): Rest<rquickjs::Value<'js>>| {
            if shared.charge(WORK_PER_HOST_CALL) {
                return Err(Exception::throw_range(&ctx, "too much work"));
            }
            let arguments = Arguments(values.iter().map(from_js).collect());
            let mut document = shared.document.borrow_mut();
            let (layouts, nodes_before) = (document.work.layouts, document.dom.tree().len() as u64);
            let outcome = run(&mut document, &arguments);
            let nodes = document.dom.tree().len() as u64;
            let handled = nodes.saturating_sub(nodes_before) + nodes * (document.work.layouts - layouts);
            drop(document);
            let mut work = handled * WORK_PER_NODE + if reach == Reach::Page { nodes } else { 0 };
            work += (0..values.len()).map(|index| arguments.text(index).len() as u64 / 8).sum::<u64>();
            let result = match outcome {
                Ok(value) => to_js(&ctx, &value, &mut work),
                Err(error) => Err(Exception::throw_message(&ctx, &error)),
            };
            shared.charge(work);
            result
        };
        object.set(name, Function::new(ctx.clone(), call)?)?;
    }
    let (reporter, compiler) = (shared.clone(), shared.clone());
    let report = move |text: String, stack: String| reporter.report(&text, &stack);
    let handler = move |ctx: Ctx<'js>, code: String| {
        let document = compiler.document.borrow();
        let (file, line) = (document.path.clone(), line_of(&document.source, &code));
        drop(document);
        evaluate(&ctx, &file, line, &format!("(function (event) {{{code}\n}})"))
    };
    object.set("report", Function::new(ctx.clone(), report)?)?;
    object.set("handler", Function::new(ctx.clone(), handler)?)?;
    Ok(object)
}

impl Scripts {
    pub fn new(document: Rc<RefCell<Document>>) -> rquickjs::Result<Scripts> {
        let shared = Rc::new(Shared { document, work: Cell::new(0), is_stopped: Cell::new(false) });
        let runtime = Runtime::new()?;
        runtime.set_memory_limit(MAX_MEMORY);
        runtime.set_max_stack_size(MAX_STACK);
        let counter = shared.clone();
        runtime.set_interrupt_handler(Some(Box::new(move || {
            counter.charge(WORK_PER_POLL) || counter.is_stopped.get()
        })));
        let rejections = Rc::<RefCell<Vec<_>>>::default();
        let unhandled = Rc::downgrade(&rejections);
        runtime.set_host_promise_rejection_tracker(Some(Box::new(
            move |ctx, promise, reason, is_handled| {
                let (Some(unhandled), promise) = (unhandled.upgrade(), Persistent::save(&ctx, promise))
                else {
                    return;
                };
                if is_handled {
                    unhandled.borrow_mut().retain(|(known, _, _)| *known != promise);
                } else if unhandled.borrow().len() < 100 {
                    let (text, stack) = explain(&ctx, reason);
                    unhandled.borrow_mut().push((promise, text, stack));
                }
            },
        )));
        let context = Context::full(&runtime)?;
        let entries = context.with(|ctx| {
            let install = Function::from_js(&ctx, evaluate(&ctx, DOM_FILE, 1, DOM)?)?;
            install.call((host_object(&ctx, &shared)?,)).map(|it: Object<'_>| Persistent::save(&ctx, it))
        })?;
        Ok(Scripts { entries, rejections, context, shared })
    }

    /// Whether they have passed a limit, and run no more.
    pub fn are_stopped(&self) -> bool {
        self.shared.is_stopped.get()
    }

    /// Runs `code`, which starts on that line of `file`.
    pub fn run(&self, file: &str, line: usize, code: &str) {
        self.enter(|ctx| evaluate(ctx, file, line, code));
    }

    /// Calls one of the `entries` in `dom/window.js`. Null if it failed.
    pub fn call(&self, entry: &str, arguments: &[Value]) -> Value {
        self.enter(|ctx| {
            let function: Function<'_> = self.entries.clone().restore(ctx)?.get(entry)?;
            let arguments = arguments.iter().map(|it| to_js(ctx, it, &mut 0));
            function.call((Rest(arguments.collect::<rquickjs::Result<Vec<_>>>()?),))
        })
    }

    pub fn collect_garbage(&self) {
        self.context.runtime().run_gc();
    }

    /// Runs `run` with a fresh allowance of work, and then the promises that it has settled.
    fn enter(&self, run: impl for<'js> FnOnce(&Ctx<'js>) -> rquickjs::Result<rquickjs::Value<'js>>) -> Value {
        if self.are_stopped() {
            return Value::Null;
        }
        self.shared.work.set(0);
        self.shared.document.borrow_mut().work.script_calls += 1;
        let result = self.context.with(|ctx| {
            let report = |(text, stack): (String, String)| self.shared.report(&text, &stack);
            let result = run(&ctx).map(|it| from_js(&it)).map_err(|error| match error.is_exception() {
                true => report(explain(&ctx, ctx.catch())),
                false => report((error.to_string(), String::new())),
            });
            while !self.are_stopped()
                && let Err(failure) = ctx.drain_jobs()
            {
                failure.into_value(&ctx).into_iter().for_each(|thrown| report(explain(&ctx, thrown)));
            }
            self.rejections.take().into_iter().for_each(|(_, text, stack)| report((text, stack)));
            result.unwrap_or_default()
        });
        if self.shared.work.get() > MAX_WORK {
            self.shared.report("", "");
        }
        result
    }
}
