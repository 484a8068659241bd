use std::{
    cell::RefCell,
    panic::{AssertUnwindSafe, catch_unwind},
    rc::Rc,
    sync::Arc,
};

use blitz_dom::NodeId;
use diorama_assets::Assets;
use diorama_diagnostics::Event;
use diorama_pages::{Element, Input, Page, Start, Tile, View, Work};
use glam::Vec2;
use serde_json::{Value, json};

use crate::{
    document::Document,
    files, host,
    input::Mouse,
    picture::Picture,
    scripts::{Scripts, line_of},
};

/// How many nodes may be left outside the document before the unused ones are freed.
const LOOSE_NODES: usize = 2000;

pub(crate) struct WebPage {
    pub document: Rc<RefCell<Document>>,
    scripts: Option<Scripts>,
    pub mouse: Mouse,
    /// Whether the text of the latest key was prevented with it.
    pub skips_text: bool,
    picture: Picture,
    /// How many nodes there were after the last sweep.
    nodes_kept: usize,
    /// Whether it could not be loaded, or the engine has given up on it. It is blank from then on.
    has_failed: bool,
}

/// The [`diorama_pages::Engine`].
pub fn open(assets: Arc<Assets>, path: &str, start: Start) -> Box<dyn Page> {
    let mut page = WebPage {
        document: Rc::new(RefCell::new(Document::new(assets, path, start))),
        scripts: None,
        mouse: Mouse::default(),
        skips_text: false,
        picture: Picture::default(),
        nodes_kept: 0,
        has_failed: false,
    };
    if let Some(Err(error)) = page.guarded(|page| Some(page.load())) {
        page.fail(&error);
    }
    Box::new(page)
}

impl WebPage {
    fn load(&mut self) -> Result<(), String> {
        self.document.borrow_mut().parse()?;
        // Scripts read the state for themselves at first.
        self.document.borrow().trees.borrow_mut().take_changes();
        let scripts = self.scripts.insert(Scripts::new(self.document.clone()).map_err(|it| it.to_string())?);
        let elements = self.document.borrow().dom.query_selector_all("script").unwrap_or_default();
        let sources: Vec<_> =
            elements.iter().map(|&it| script_of(&mut self.document.borrow_mut(), it)).collect();
        for source in sources {
            match source {
                Ok(Some((file, line, code))) => scripts.run(&file, line, &code),
                Ok(None) => {}
                Err(error) => self.document.borrow_mut().complain(&error),
            }
        }
        self.call("loaded", &[]);
        self.document.borrow_mut().settle();
        Ok(())
    }

    pub fn call(&self, entry: &str, arguments: &[Value]) -> Value {
        self.scripts.as_ref().map(|scripts| scripts.call(entry, arguments)).unwrap_or_default()
    }

    fn fail(&mut self, cause: &str) {
        (self.has_failed, self.scripts) = (true, None);
        self.document.borrow_mut().complain(cause);
    }

    /// Blitz panics on some markup and styles that it does not expect, and the game must go on.
    fn guarded<T: Default>(&mut self, run: impl FnOnce(&mut WebPage) -> T) -> T {
        if self.has_failed {
            return T::default();
        }
        catch_unwind(AssertUnwindSafe(|| run(self))).unwrap_or_else(|panic| {
            let cause = panic.downcast_ref::<String>().map(String::as_str);
            let cause = cause.or(panic.downcast_ref().copied()).unwrap_or("no cause was given");
            self.fail(&format!("the HTML engine cannot show this page: {cause}"));
            T::default()
        })
    }

    fn advance(&mut self, seconds: f64) {
        let mut document = self.document.borrow_mut();
        document.time += seconds;
        document.needs_layout |= document.dom.is_animating();
        // A step that ends a hair early by rounding still counts.
        let horizon = document.time * 1000.0 + 0.01;
        let (changes, is_due) = (document.trees.borrow_mut().take_changes(), document.wake <= horizon);
        drop(document);
        if !changes.is_empty() {
            self.call("changed", &[json!(changes)]);
        }
        if is_due {
            self.document.borrow_mut().wake = f64::INFINITY;
            self.call("tick", &[json!(horizon)]);
        }
        self.sweep();
        let mut document = self.document.borrow_mut();
        let has_changed = document.needs_layout;
        document.settle();
        let has_lost_focus = has_changed && document.focused().is_some_and(|it| !document.is_rendered(it));
        drop(document);
        if has_lost_focus {
            self.handle_input(&Input::Blur);
        }
        self.scripts.take_if(|scripts| scripts.are_stopped());
    }

    /// Frees the nodes that are outside the document and that no script holds.
    fn sweep(&mut self) {
        let (Some(scripts), document) = (&self.scripts, self.document.borrow()) else { return };
        if document.dom.tree().len() < self.nodes_kept + LOOSE_NODES {
            return;
        }
        let roots: Vec<NodeId> = document.loose.iter().copied().collect();
        let trees =
            roots.iter().map(|&root| document.levels(root).flatten().map(host::id).collect::<Value>());
        let trees = trees.collect();
        drop(document);
        scripts.call("release", &[trees]);
        scripts.collect_garbage();
        let held = scripts.call("reclaim", &[]);
        let document = &mut *self.document.borrow_mut();
        // Boxes may still point at nodes that were removed in this step.
        document.settle();
        let mut unused: Vec<_> =
            roots.iter().enumerate().filter(|it| held[it.0] == false).map(|it| *it.1).collect();
        // Freed slots are used again, so their order must not be left to a hash.
        unused.sort();
        for root in unused {
            document.loose.remove(&root);
            document
                .dom
                .mutate()
                .remove_and_drop_node_with(root, &mut |id| _ = document.listening.remove(&id));
        }
        self.nodes_kept = document.dom.tree().len();
    }
}

/// The file, the first line and the code of a `<script>`, unless it holds data.
fn script_of(document: &mut Document, element: NodeId) -> Result<Option<(String, usize, String)>, String> {
    match document.attribute(element, "type")?.unwrap_or_default().to_ascii_lowercase().as_str() {
        "" | "text/javascript" | "application/javascript" => {}
        "module" => return Err("modules are not supported: leave out type=\"module\"".into()),
        _ => return Ok(None),
    }
    let Some(name) = document.attribute(element, "src")? else {
        let code = document.node(element)?.text_content();
        return Ok(Some((document.path.clone(), line_of(&document.source, &code), code)));
    };
    let path = files::path_of(&document.dom.url().join(name).map_err(|error| format!("{name}: {error}"))?)?;
    let code = document.files.text(&path).map_err(|cause| format!("{path}: {cause}"))?;
    Ok(Some((path, 1, code)))
}

impl Page for WebPage {
    fn set_view(&mut self, view: View) {
        self.guarded(|page| {
            if page.document.borrow_mut().set_view(view) {
                page.call("fire", &[Value::Null, json!("resize")]);
                page.document.borrow_mut().settle();
            }
        });
    }

    fn is_hit(&self, point: Vec2) -> bool {
        let is_hit = AssertUnwindSafe(|| self.document.borrow().is_hit(point));
        !self.has_failed && catch_unwind(is_hit).unwrap_or(false)
    }

    fn has_focus(&self) -> bool {
        self.scripts.is_some() && self.document.borrow().focused().is_some()
    }

    fn is_typing(&self) -> bool {
        let document = self.document.borrow();
        self.scripts.is_some() && document.focused().is_some_and(|it| document.is_text_field(it))
    }

    fn handle(&mut self, input: &Input) -> bool {
        self.guarded(|page| page.handle_input(input))
    }

    fn step(&mut self, seconds: f64) {
        self.guarded(|page| page.advance(seconds));
    }

    fn idle_seconds(&self) -> Option<f64> {
        let document = self.document.borrow();
        let wait = if document.dom.is_animating() { 0.0 } else { document.wake / 1000.0 - document.time };
        (wait.is_finite() && !self.has_failed).then_some(wait.max(0.0))
    }

    fn needs_painting(&self) -> bool {
        match self.has_failed {
            true => !self.picture.tiles().is_empty(),
            false => self.document.borrow().needs_paint,
        }
    }

    fn paint(&mut self) -> &[Tile] {
        self.guarded(|page| page.picture.update(&mut page.document.borrow_mut()));
        if self.has_failed {
            self.picture = Picture::default();
        }
        self.picture.tiles()
    }

    fn elements(&mut self, selector: &str) -> Result<Vec<Element>, String> {
        self.guarded(|page| Some(page.document.borrow_mut().elements(selector))).unwrap_or(Ok(Vec::new()))
    }

    fn take_messages(&mut self) -> Vec<Event> {
        self.document.borrow_mut().messages.take()
    }

    fn is_stale(&self) -> bool {
        self.document.borrow().files.is_stale()
    }

    fn work(&self) -> Work {
        self.document.borrow().work
    }
}
