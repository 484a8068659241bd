//! A scene's HTML pages. They run in steps, on the input that a recording holds, and are painted only for a frame.

mod routing;

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use diorama_components::{WebPage, Widget};
use diorama_diagnostics::{Event, Level as Severity};
use diorama_hud::{Inset, Placed};
use diorama_pages::{Element, Input, Page, SharedTrees, Start, Trees, View, Work};
use diorama_scene::{Handle, ObjectId, Scene};
use diorama_script::Data;
use glam::Vec2;

use crate::{Game, game::STEPS_PER_SECOND, library::Library, world::Level};

/// In one scene. Each has a JavaScript engine and a picture of its own.
const MAX_PAGES: usize = 32;

#[derive(Default)]
pub(crate) struct Pages {
    /// They outlast a page's reload, and its being turned off.
    trees: BTreeMap<ObjectId, SharedTrees>,
    open: BTreeMap<ObjectId, Open>,
    routing: routing::Routing,
    /// Those that the last frame showed.
    painted: RefCell<Vec<ObjectId>>,
    events: Vec<Event>,
    has_complained: bool,
}

struct Open {
    path: String,
    view: View,
    /// Drawing paints it, and has the game only to read.
    page: RefCell<Box<dyn Page>>,
    is_shown: bool,
}

/// The size and scale of the page in this widget.
pub fn page_view(placed: &Placed) -> View {
    View { size: placed.rect.size().round().as_uvec2(), scale: placed.scale }.bounded()
}

/// The page's picture, for its widget.
pub fn page_inset(object: Handle, page: &mut dyn Page, view: View) -> Inset {
    let tiles = page.paint().iter().map(|tile| (tile.origin.as_vec2(), tile.image.clone())).collect();
    Inset { object, size: view.size.as_vec2(), tiles }
}

impl Pages {
    pub fn with_trees(trees: &BTreeMap<ObjectId, Trees>) -> Pages {
        let shared = trees.iter().map(|(id, trees)| (*id, Rc::new(RefCell::new(trees.clone()))));
        Pages { trees: shared.collect(), ..Pages::default() }
    }

    pub fn copy_trees(&self) -> BTreeMap<ObjectId, Trees> {
        self.trees.iter().map(|(id, trees)| (*id, trees.borrow().clone())).collect()
    }

    pub fn trees_of(&mut self, id: ObjectId) -> &SharedTrees {
        self.trees.entry(id).or_default()
    }

    fn shown(&self) -> impl Iterator<Item = (ObjectId, &Open)> {
        self.open.iter().filter(|(_, open)| open.is_shown).map(|(id, open)| (*id, open))
    }

    pub fn needs_painting(&self) -> bool {
        self.shown().any(|(_, open)| open.page.borrow().needs_painting())
            || !self.shown().map(|(id, _)| id).eq(self.painted.borrow().iter().copied())
    }

    pub fn insets(&self, scene: &Scene) -> Vec<Inset> {
        self.painted.replace(self.shown().map(|(id, _)| id).collect());
        let inset = |(id, open): (_, &Open)| {
            Some(page_inset(scene.find(id)?, &mut **open.page.borrow_mut(), open.view))
        };
        self.shown().filter_map(inset).collect()
    }

    /// With those of pages that have closed since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        for (id, open) in &mut self.open {
            let own = |event| Event { object: Some(id.to_string()), ..event };
            self.events.extend(open.page.get_mut().take_messages().into_iter().map(own));
        }
        std::mem::take(&mut self.events)
    }

    fn complain(&mut self, path: &str, cause: &str) {
        if !std::mem::replace(&mut self.has_complained, true) {
            let message = format!("{path} is not shown: {cause}");
            self.events.push(Event::new(Severity::Error, "page.error", message).in_file(path));
        }
    }
}

impl Level {
    /// Opens, resizes and closes pages as their objects say.
    pub(crate) fn fit_pages(&mut self, library: &Library, screen: Vec2, seed: u32) {
        let Level { scene, pages, interface, .. } = self;
        if pages.trees.is_empty() && scene.iter::<WebPage>().next().is_none() {
            return;
        }
        let component = |id: ObjectId| scene.get::<WebPage>(scene.find(id)?);
        let is_current = |id: ObjectId, open: &Open| {
            component(id).and_then(|it| it.source.as_ref()).is_some_and(|it| it.as_str() == open.path)
        };
        if !pages.open.iter().all(|(id, open)| is_current(*id, open)) {
            pages.events = pages.take_events();
            pages.open.retain(|id, open| is_current(*id, open));
        }
        pages.trees.retain(|id, _| component(*id).is_some());
        pages.open.values_mut().for_each(|open| open.is_shown = false);
        for (object, page) in scene.iter::<WebPage>().filter(|it| scene.get::<Widget>(it.0).is_none()) {
            if let Some(path) = &page.source {
                pages.complain(path.as_str(), &format!("{} needs a Widget", scene.name_path(object)));
            }
        }

        let widgets = interface.widgets.get_mut();
        widgets.sync(scene, &library.assets, screen);
        for placed in widgets.all() {
            let wanted = scene.get::<WebPage>(placed.object).filter(|it| it.active);
            let Some(path) = wanted.and_then(|it| it.source.as_ref()).map(|it| it.as_str()) else { continue };
            let (view, count) = (page_view(placed), pages.open.len());
            match (pages.open.get_mut(&placed.id), library.pages) {
                (Some(open), _) => {
                    (open.view, open.is_shown) = (view, true);
                    open.page.get_mut().set_view(view);
                }
                (None, None) => {
                    pages.complain(path, "this runtime has no HTML engine. Export with diorama-runtime")
                }
                _ if count >= MAX_PAGES => {
                    pages.complain(path, &format!("a scene runs at most {MAX_PAGES} pages"))
                }
                (None, Some(engine)) => {
                    let (trees, seed) = (pages.trees_of(placed.id).clone(), seed.wrapping_add(count as u32));
                    let page =
                        RefCell::new(engine(library.assets.clone(), path, Start { view, trees, seed }));
                    pages.open.insert(placed.id, Open { path: path.to_owned(), view, page, is_shown: true });
                }
            }
        }
    }
}

impl Game {
    /// Gives the pages of the scene that the world holds their input. What they have written since the last step
    /// goes to the scripts of each page's object and of its ancestors.
    pub(crate) fn hear_pages(&mut self, inputs: &[(ObjectId, Input)]) {
        let Level { scene, pages, .. } = &mut self.world_mut().level;
        for (id, input) in inputs {
            if let Some(open) = pages.open.get_mut(id) {
                open.page.get_mut().handle(input);
            }
        }
        let mut calls = Vec::new();
        for (&id, trees) in &pages.trees {
            let Some(object) = scene.find(id) else { continue };
            for (pointer, value) in trees.borrow_mut().take_writes() {
                let members =
                    [("page", Data::Object(id)), ("pointer", Data::Text(pointer)), ("value", value.into())];
                let told: Vec<_> =
                    [object].into_iter().chain(scene.ancestors(object)).map(|it| scene.id(it)).collect();
                calls.push((told, Data::table(members)));
            }
        }
        for (told, event) in calls {
            self.run_scripts(|runner| told.iter().for_each(|&id| runner.notify(id, "page_output", &event)));
        }
    }

    /// Last in a step, so that a page opens with the state that scripts gave it, and shows a change at once.
    pub(crate) fn step_pages(&mut self, depth: usize) {
        let (seed, world) = (self.origin.seed_at(self.steps(), depth), self.world_mut());
        let screen = world.screen();
        world.level.fit_pages(&world.library, screen, seed);
        for open in world.level.pages.open.values_mut().filter(|open| open.is_shown) {
            open.page.get_mut().step(1.0 / f64::from(STEPS_PER_SECOND));
        }
    }

    /// For the scenes that take no step: after a resize or a reload, they are still drawn.
    pub(crate) fn fit_all_pages(&mut self) {
        let (library, screen) = (self.library.clone(), self.world().screen());
        let seed = self.origin.seed_at(self.steps(), 0);
        let has_begun = |level: &&mut Level| !level.wiring.is_new();
        let levels = self.levels_mut().map(|(_, level, _)| level).filter(has_begun);
        levels.for_each(|level| level.fit_pages(&library, screen, seed));
    }

    /// Whether a file that a page uses has changed, so that [`Game::reload_scripts`] has work.
    pub fn has_stale_page(&self) -> bool {
        let mut open = self.levels().flat_map(|level| level.pages.open.values());
        open.any(|open| open.page.borrow().is_stale())
    }

    /// The state and the output of a page of the top scene.
    pub fn page_trees(&self, id: ObjectId) -> Trees {
        self.world().level.pages.trees.get(&id).map(|trees| trees.borrow().clone()).unwrap_or_default()
    }

    /// What a page of the top scene has done, if it is open.
    pub fn page_work(&self, id: ObjectId) -> Option<Work> {
        self.world().level.pages.open.get(&id).map(|open| open.page.borrow().work())
    }

    /// The elements of a page of the top scene that match a CSS selector, with their boxes in the window's pixels.
    pub fn page_elements(&mut self, id: ObjectId, selector: &str) -> Result<Vec<Element>, String> {
        let Level { scene, pages, interface, .. } = &mut self.world_mut().level;
        let placed = scene.find(id).and_then(|it| interface.widgets.get_mut().placed(it));
        let open = pages.open.get_mut(&id).filter(|open| open.is_shown);
        let (placed, open) = placed.zip(open).ok_or("it shows no page yet: take a step, or turn it on")?;
        let moved = |it: Element| Element { position: it.position + placed.rect.min.round(), ..it };
        Ok(open.page.get_mut().elements(selector)?.into_iter().map(moved).collect())
    }
}
