//! A page as a list of drawing commands. Blitz does not say what it has changed, so two lists are compared.

use anyrender::{Scene, recording::RenderCommand};
use kurbo::{Rect, Shape};

/// How far ahead in either list a match is looked for, after a difference.
const LOOKAHEAD: usize = 48;

#[derive(Default)]
pub(crate) struct Commands {
    layers: Vec<Layer>,
    items: Vec<Item>,
}

/// A clip, a mask or a group that fades as one.
struct Layer {
    command: RenderCommand,
    outer: Option<usize>,
    /// In pixels, within the layers around it.
    bounds: Rect,
}

/// Something that is drawn.
struct Item {
    command: RenderCommand,
    layer: Option<usize>,
    bounds: Rect,
}

/// No pixel outside it is touched.
fn reach(command: &RenderCommand) -> Rect {
    let (transform, rect) = match command {
        RenderCommand::PushLayer(it) => (it.transform, it.clip.bounding_box()),
        RenderCommand::PushClipLayer(it) => (it.transform, it.clip.bounding_box()),
        RenderCommand::PopLayer => return Rect::ZERO,
        RenderCommand::Fill(it) => (it.transform, it.shape.bounding_box()),
        RenderCommand::Stroke(it) => {
            (it.transform, it.shape.bounding_box().inset(it.style.width * it.style.miter_limit.max(1.0)))
        }
        RenderCommand::BoxShadow(it) => (it.transform, it.rect.inset(it.std_dev * 3.0)),
        RenderCommand::GlyphRun(it) => {
            // Generous enough for accents and swashes, without reading the outlines.
            let em = f64::from(it.font_size);
            let around = |x: f64, y: f64| Rect::new(x - em, y - 1.5 * em, x + 2.0 * em, y + 0.75 * em);
            let boxes = it.glyphs.iter().map(|glyph| around(glyph.x.into(), glyph.y.into()));
            (it.transform, boxes.reduce(|all, one| all.union(one)).unwrap_or_default())
        }
    };
    transform.transform_rect_bbox(rect).inset(1.0)
}

impl Commands {
    pub fn new(scene: Scene, page: Rect) -> Commands {
        let (mut list, mut open) = (Commands::default(), None::<usize>);
        for mut command in scene.commands {
            if let RenderCommand::GlyphRun(run) = &mut command {
                // Blitz slants a made-up italic backwards.
                run.glyph_transform = run.glyph_transform.map(|slant| slant.inverse());
            }
            let bounds = reach(&command).intersect(open.map_or(page, |layer| list.layers[layer].bounds));
            match command {
                RenderCommand::PushLayer(_) | RenderCommand::PushClipLayer(_) => {
                    list.layers.push(Layer { command, outer: open, bounds });
                    open = Some(list.layers.len() - 1);
                }
                RenderCommand::PopLayer => open = open.and_then(|layer| list.layers[layer].outer),
                _ if bounds.area() > 0.0 => list.items.push(Item { command, layer: open, bounds }),
                _ => {}
            }
        }
        list
    }

    /// From the innermost outward.
    fn layers_of(&self, item: &Item) -> impl Iterator<Item = usize> {
        std::iter::successors(item.layer, |&layer| self.layers[layer].outer)
    }

    /// Rectangles that cover every pixel in which the two pictures may differ.
    pub fn damage_since(&self, old: &Commands) -> Vec<Rect> {
        let is_same = |was: &Item, is: &Item| {
            let before = old.layers_of(was).map(|layer| &old.layers[layer].command);
            let now = self.layers_of(is).map(|layer| &self.layers[layer].command);
            was.bounds == is.bounds && was.command == is.command && before.eq(now)
        };
        let (mut was, mut is) = (&old.items[..], &self.items[..]);
        while let ([earlier @ .., a], [others @ .., b]) = (was, is)
            && is_same(a, b)
        {
            (was, is) = (earlier, others);
        }
        let mut damage = Vec::new();
        while !was.is_empty() && !is.is_empty() {
            // The nearest pair that matches, as how many of each list to pass over.
            let skips = (0..LOOKAHEAD).flat_map(|sum| (0..=sum).map(move |first| (first, sum - first)));
            let found =
                skips.into_iter().find(|&(a, b)| a < was.len() && b < is.len() && is_same(&was[a], &is[b]));
            let (a, b) = found.unwrap_or((was.len().min(LOOKAHEAD / 4), is.len().min(LOOKAHEAD / 4)));
            damage.extend(was[..a].iter().chain(&is[..b]).map(|item| item.bounds));
            let matched = usize::from(found.is_some());
            (was, is) = (&was[a + matched..], &is[b + matched..]);
        }
        damage.extend(was.iter().chain(is).map(|item| item.bounds));
        damage
    }

    /// The commands that can touch `area`.
    pub fn within(&self, area: Rect) -> Scene {
        let (mut scene, mut open) = (Scene::new(), Vec::new());
        // An item in a layer that masks or erases acts on the whole of that layer, even from afar.
        let is_near = |item: &&Item| {
            let blending = self.layers_of(item).map(|layer| &self.layers[layer]).find(|layer| {
                matches!(&layer.command, RenderCommand::PushLayer(it) if it.blend != Default::default())
            });
            blending.map_or(item.bounds, |layer| layer.bounds).overlaps(area)
        };
        for item in self.items.iter().filter(is_near) {
            let mut wanted: Vec<usize> = self.layers_of(item).collect();
            wanted.reverse();
            let shared = open.iter().zip(&wanted).take_while(|(a, b)| a == b).count();
            scene.commands.extend(open[shared..].iter().map(|_| RenderCommand::PopLayer));
            scene.commands.extend(wanted[shared..].iter().map(|&layer| self.layers[layer].command.clone()));
            scene.commands.push(item.command.clone());
            open = wanted;
        }
        scene.commands.extend(open.iter().map(|_| RenderCommand::PopLayer));
        scene
    }
}
