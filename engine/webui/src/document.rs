//! A page without its scripts: the nodes, their layout, and what is under the mouse.

use std::{collections::HashSet, sync::Arc};

use blitz_dom::{BaseDocument, DocumentConfig, FontContext, Node, NodeId, UserAgentStylesheet, local_name};
use blitz_html::{DocumentHtmlParser, HtmlProvider};
use blitz_traits::shell::{ColorScheme, Viewport};
use diorama_assets::Assets;
use diorama_pages::{SharedTrees, Start, View, Work};
use glam::Vec2;
use style::selector_parser::RestyleDamage;

use crate::{
    files::{self, Files, Requests},
    messages::Messages,
    tree,
};

/// In one layout. Style sheets that import each other would never stop asking.
const MAX_REQUESTS: usize = 1000;
const BASE_CSS: &str = "html { font-family: sans-serif } iframe { display: none !important }
button, input:is([type=button], [type=submit], [type=checkbox], [type=radio]) { box-sizing: border-box }
input[type=number] { width: 6em; height: 1.25em } button:disabled, input:disabled, textarea:disabled { color: gray }
details > summary:first-of-type { list-style-type: '▶ ' } details[open] > summary:first-of-type { list-style-type: '▼ ' }";

pub(crate) struct Document {
    pub dom: BaseDocument,
    pub path: String,
    /// The text of the page's file, in which to find the lines of its inline scripts.
    pub source: String,
    pub files: Files,
    requests: Arc<Requests>,
    pub view: View,
    pub trees: SharedTrees,
    pub messages: Messages,
    pub random: fastrand::Rng,
    /// In seconds.
    pub time: f64,
    /// When the first timer is due, in milliseconds.
    pub wake: f64,
    /// The elements with a listener for the mouse.
    pub listening: HashSet<NodeId>,
    /// The roots of the trees that scripts have made or taken out.
    pub loose: HashSet<NodeId>,
    pub needs_layout: bool,
    /// Whether nodes or attributes have changed, and not only text or inline styles. After that Blitz's incremental
    /// layout is sometimes wrong, so all is laid out again.
    pub is_reshaped: bool,
    pub needs_paint: bool,
    pub work: Work,
}

fn viewport(view: View) -> Viewport {
    Viewport::new(view.size.x, view.size.y, view.scale, ColorScheme::Light)
}

/// The built-in font also stands in for a family that is not there, such as `Arial`, whose text would otherwise vanish.
fn fonts() -> FontContext {
    let mut fonts = blitz_dom::build_single_font_ctx(damascene_fonts_inter::INTER_VARIABLE);
    let families: Vec<_> = fonts.collection.family_ids().collect();
    for script in [*b"Latn", *b"Cyrl", *b"Grek", *b"Zyyy", *b"Zinh", *b"Zzzz"] {
        fonts
            .collection
            .append_fallbacks(parley::fontique::Script::from_bytes(script), families.iter().copied());
    }
    fonts
}

impl Document {
    pub fn new(assets: Arc<Assets>, path: &str, start: Start) -> Document {
        let (requests, view) = (Arc::new(Requests::default()), start.view.bounded());
        let dom = BaseDocument::new(DocumentConfig {
            viewport: Some(viewport(view)),
            base_url: Some(files::url_of(path)),
            ua_stylesheets: vec![UserAgentStylesheet::default_sheet(), UserAgentStylesheet::parse(BASE_CSS)],
            net_provider: Some(requests.clone()),
            html_parser_provider: Some(Arc::new(HtmlProvider)),
            font_ctx: Some(fonts()),
            ..DocumentConfig::default()
        });
        Document {
            dom,
            path: path.to_owned(),
            source: String::new(),
            files: Files::new(assets),
            requests,
            view,
            trees: start.trees,
            messages: Messages::default(),
            random: fastrand::Rng::with_seed(start.seed.into()),
            time: 0.0,
            wake: f64::INFINITY,
            listening: HashSet::new(),
            loose: HashSet::new(),
            needs_layout: true,
            is_reshaped: false,
            needs_paint: true,
            work: Work::default(),
        }
    }

    pub fn parse(&mut self) -> Result<(), String> {
        self.source = self.files.text(&self.path)?;
        tree::check_markup(&self.source, 0)?;
        DocumentHtmlParser::parse_into_mutator(&mut self.dom.mutate(), &self.source);
        tree::check_depth(self.height(self.dom.root_node().id))
    }

    pub fn complain(&mut self, text: &str) {
        self.messages.error(&self.path, None, text);
    }

    /// Says whether that is a change.
    pub fn set_view(&mut self, view: View) -> bool {
        let is_new = std::mem::replace(&mut self.view, view.bounded()) != self.view;
        if is_new {
            self.dom.set_viewport(viewport(self.view));
            self.reach_again(self.dom.tree().iter().map(|(id, _)| id).collect());
            self.needs_layout = true;
        }
        is_new
    }

    /// Loads what the page has asked for, and lays it out if it has changed.
    pub fn settle(&mut self) {
        let mut room = MAX_REQUESTS;
        while self.answer_requests(&mut room) || self.needs_layout {
            let hovered = self.dom.get_hover_node_id();
            if std::mem::take(&mut self.is_reshaped) {
                self.forget_boxes();
            }
            self.dom.resolve(self.time);
            self.dom.set_incremental_layout(true);
            // What is under the mouse may have moved, and its new look needs one more pass too.
            if self.refit_transforms() || self.dom.get_hover_node_id() != hovered {
                self.dom.resolve(self.time);
            }
            (self.needs_layout, self.needs_paint) = (false, true);
            self.work.layouts += 1;
        }
    }

    /// For one layout. An element that has become inline would otherwise still be measured as the block that it was.
    fn forget_boxes(&mut self) {
        self.dom.set_incremental_layout(false);
        let blocks = self.dom.tree().iter().filter(|(_, it)| it.is_element() && it.flags.is_inline_root());
        for id in blocks.map(|(id, _)| id).collect::<Vec<_>>() {
            self.dom.get_node_mut(id).into_iter().for_each(|it| it.flags.reset_construction_flags());
        }
    }

    /// Blitz works out a box's transform, and how far it reaches, only when its own style or content has changed.
    fn reach_again(&mut self, nodes: Vec<NodeId>) {
        for id in nodes {
            self.dom
                .get_node_mut(id)
                .into_iter()
                .for_each(|it| it.insert_damage(RestyleDamage::RECALCULATE_OVERFLOW));
        }
    }

    /// Says whether a transform in percent has changed with the size of its box.
    fn refit_transforms(&mut self) -> bool {
        let elements = self.dom.tree().iter().filter(|(_, it)| it.is_element() && it.flags.is_in_document());
        let mut known: Vec<_> =
            elements.filter_map(|(id, it)| Some((id, **it.transform().as_ref()?))).collect();
        let scale = self.view.scale;
        known.retain(|&(id, old)| {
            self.dom.get_node_mut(id).and_then(|it| it.set_transform(scale)) != Some(old)
        });
        self.reach_again(known.iter().map(|(id, _)| *id).collect());
        !known.is_empty()
    }

    /// Says whether there were any.
    fn answer_requests(&mut self, room: &mut usize) -> bool {
        let mut were_any = false;
        while let requests = self.requests.take()
            && !requests.is_empty()
        {
            were_any = true;
            for (url, handler) in requests {
                *room = room.saturating_sub(1);
                let bytes = match room {
                    0 => Err(format!(
                        "it asks for {MAX_REQUESTS} files at once: do its styles import each other?"
                    )),
                    _ => self.files.resource(&url),
                };
                // Blitz shows nothing until every style sheet has been answered.
                handler.bytes(url.into(), bytes.map_err(|error| self.complain(&error)).unwrap_or_default());
            }
            self.dom.handle_messages();
        }
        were_any
    }

    /// From the node itself outward.
    pub fn ancestry(&self, id: NodeId) -> impl Iterator<Item = &Node> {
        std::iter::successors(self.dom.get_node(id), |node| self.dom.get_node(node.parent?))
    }

    /// Where a pixel of the picture is in the document, in CSS pixels.
    pub fn place_of(&self, pixel: Vec2) -> Vec2 {
        let scroll = self.dom.viewport_scroll();
        pixel / self.view.scale + Vec2::new(scroll.x as f32, scroll.y as f32)
    }

    /// Boxes that only arrange others let the mouse through.
    pub fn is_hit(&self, pixel: Vec2) -> bool {
        let is_inside = pixel.cmpge(Vec2::ZERO).all() && pixel.cmplt(self.view.size.as_vec2()).all();
        let place = self.place_of(pixel);
        let Some(root) = self.dom.try_root_element().filter(|_| is_inside) else { return false };
        let Some(hit) = self.dom.hit(place.x, place.y) else {
            return [Some(root), self.dom.find_body_node()].into_iter().flatten().any(|it| self.is_solid(it));
        };
        let element = self.dom.nearest_non_anonymous_ancestor(hit.node_id).unwrap_or(root.id);
        hit.is_text || element != hit.node_id && self.is_pseudo_element(hit.node_id) || {
            self.ancestry(element).any(|node| self.is_solid(node))
        }
    }

    fn is_pseudo_element(&self, id: NodeId) -> bool {
        self.ancestry(id).nth(1).is_some_and(|owner| [owner.before(), owner.after()].contains(&Some(id)))
    }

    fn is_solid(&self, node: &Node) -> bool {
        let Some(element) = node.element_data().filter(|_| node.is_element()) else { return false };
        let style = |name| self.dom.resolved_style_value(node.id, name);
        let listens = || {
            let is_handler =
                |name: &str| ["onclick", "onmouse", "onpointer"].iter().any(|it| name.starts_with(it));
            self.listening.contains(&node.id) || element.attrs().iter().any(|it| is_handler(&it.name.local))
        };
        let is_for_the_mouse = match &*element.name.local {
            "img" | "button" | "input" | "textarea" | "label" | "summary" | "a" => true,
            "html" | "body" => false,
            _ => element.has_attr(local_name!("tabindex")) || listens(),
        };
        let has_color = node
            .primary_styles()
            .is_some_and(|it| it.clone_background_color().resolve_to_absolute(&it.clone_color()).alpha > 0.0);
        (is_for_the_mouse || has_color || !["none", ""].contains(&style("background-image").as_str()))
            && style("pointer-events") != "none"
    }

    pub fn focused(&self) -> Option<NodeId> {
        self.dom.get_focussed_node_id().filter(|&id| self.dom.get_node(id).is_some_and(Node::is_focussed))
    }

    pub fn is_text_field(&self, id: NodeId) -> bool {
        self.dom.get_node(id).and_then(Node::element_data).is_some_and(|it| it.text_input_data().is_some())
    }

    pub fn is_rendered(&self, id: NodeId) -> bool {
        let style = |id, name| self.dom.resolved_style_value(id, name);
        self.ancestry(id).all(|node| !node.is_element() || style(node.id, "display") != "none")
            && style(id, "visibility") == "visible"
    }
}
