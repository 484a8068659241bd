//! Where elements are. Blitz's answer is a browser's, but for transforms, inline elements and the rows of tables.

use blitz_dom::{Node, NodeId};
use diorama_pages::Element;
use glam::Vec2;
use kurbo::{Affine, Rect};
use parley::PositionedLayoutItem;

use crate::{document::Document, files, host::bad_selector};

impl Document {
    /// As `getBoundingClientRect` gives it.
    pub fn border_box(&self, id: NodeId) -> Option<Rect> {
        // Each is in pixels of the picture, from its own element's corner.
        let transform_of = |node: &Node| {
            let transform = **node.element_data().and_then(|_| node.transform().as_ref())?;
            let corner = self.laid_out_box(node.id)?.origin().to_vec2();
            let to_own = Affine::scale(self.view.scale.into()) * Affine::translate(-corner);
            Some(to_own.inverse() * transform * to_own)
        };
        let all =
            self.ancestry(id).filter_map(transform_of).fold(Affine::IDENTITY, |inner, outer| outer * inner);
        Some(all.transform_rect_bbox(self.laid_out_box(id)?))
    }

    fn laid_out_box(&self, id: NodeId) -> Option<Rect> {
        let node = self.dom.get_node(id)?;
        if matches!(self.name(id), Ok("tr" | "tbody" | "thead" | "tfoot")) {
            let parts = node
                .children
                .iter()
                .filter(|&&it| self.node(it).is_ok_and(|it| it.is_element() && it.has_boxes()));
            return parts.filter_map(|&it| self.laid_out_box(it)).reduce(|all, one| all.union(one));
        }
        let rect = self.dom.get_client_bounding_rect(id)?;
        let (above, below) = self.leading(node).unwrap_or_default();
        // Blitz also moves an element by its own scrolling.
        let (x, y) = (rect.x + node.scroll_offset().x, rect.y + node.scroll_offset().y);
        Some(Rect::new(x, y + f64::from(above), x + rect.width, y + rect.height - f64::from(below)))
    }

    /// Blitz makes an inline element as high as its lines, and a browser as high as its font. This is the difference.
    fn leading(&self, node: &Node) -> Option<(f32, f32)> {
        let root = node.inline_fragment_boxes().and(node.inline_root_ancestor())?;
        let layout = &root.element_data()?.inline_layout_data.as_ref()?.layout;
        let mut found = None;
        for line in layout.lines() {
            for item in line.items() {
                let PositionedLayoutItem::GlyphRun(run) = item else { continue };
                if run.style().brush.id == node.id {
                    let (font, line) = (run.run().font_metrics(), line.metrics());
                    let above = (run.baseline() - font.ascent - line.block_min_coord) / layout.scale();
                    let below = (line.block_max_coord - run.baseline() - font.descent) / layout.scale();
                    found = Some((found.map_or(above, |(first, _)| first), below));
                }
            }
        }
        found
    }

    pub fn elements(&mut self, selector: &str) -> Result<Vec<Element>, String> {
        self.settle();
        files::check_nesting(selector)?;
        let found = self.dom.query_selector_all(selector).map_err(|_| bad_selector(selector))?;
        let in_pixels = |x: f64, y: f64| Vec2::new(x as f32, y as f32) * self.view.scale;
        let describe = |id: NodeId| {
            let node = self.dom.get_node(id).filter(|node| node.has_boxes() && self.is_rendered(id))?;
            let (rect, text) = (self.border_box(id)?, node.text_content());
            let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
            Some(Element {
                text,
                position: in_pixels(rect.x0, rect.y0),
                size: in_pixels(rect.width(), rect.height()),
            })
        };
        Ok(found.into_iter().filter_map(describe).collect())
    }
}
