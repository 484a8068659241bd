//! Works out each widget's rectangle, with Taffy.
//!
//! A widget with no `Layout` is a grid of one cell, in which each child aligns itself by its anchor.

use diorama_assets::Assets;
use diorama_canvas::Rect;
use diorama_components::{Hud, Layout, LayoutKind, Panel, Widget};
use diorama_scene::{Handle, ObjectId, Scene};
use glam::Vec2;
use taffy::{
    AlignContent, AlignItems, AvailableSpace, Display, FlexDirection, NodeId, Position, Size, Style,
    TaffyTree,
    style_helpers::{auto, evenly_sized_tracks, length, line},
};

use crate::content::{self, Typesetter};

pub const MAX_WIDGETS: usize = 10_000;
/// Taffy recurses, and measures nested grids more than once.
pub const MAX_DEPTH: usize = 16;
/// No length is longer, in pixels, so that sums stay finite.
const LONGEST: f32 = 1e6;
const DISABLED_OPACITY: f32 = 0.45;
const IS_KNOWN: &str = "the node is in the tree";

/// A widget that shows.
#[derive(Clone, Debug)]
pub struct Placed {
    pub object: Handle,
    pub id: ObjectId,
    /// Its parent's index among all that are placed.
    pub parent: Option<usize>,
    /// In pixels of the window, from the top left.
    pub rect: Rect,
    /// Pixels of the window for each of its own.
    pub scale: f32,
    /// Whether it draws anything itself.
    pub shows_something: bool,
    /// Whether the player can work it now.
    pub is_control: bool,
    pub(crate) clip: Rect,
    pub(crate) opacity: f32,
    pub(crate) is_enabled: bool,
    pub(crate) is_click_through: bool,
}

/// Every widget that shows, in tree order, and whether a limit left some out.
pub(crate) fn lay_out(
    scene: &Scene,
    assets: &Assets,
    typesetter: &mut Typesetter,
    window: Vec2,
) -> (Vec<Placed>, bool) {
    typesetter.begin_layout();
    let (mut placed, is_cut_short) = list(scene, window);
    let mut tree: TaffyTree<usize> = TaffyTree::with_capacity(placed.len() + 1);
    let size = Size { width: length(window.x), height: length(window.y) };
    let screen = tree.new_leaf(Style { size, ..container(None, 1.0) }).expect(IS_KNOWN);
    let mut nodes: Vec<NodeId> = Vec::with_capacity(placed.len());
    for (index, it) in placed.iter().enumerate() {
        let (widget, layout) = (crate::insets::widget_of(scene, it.object), scene.get::<Layout>(it.object));
        let around = it.parent.and_then(|parent| scene.get::<Layout>(placed[parent].object));
        let style = item(&widget.unwrap_or_default(), around, it.scale, container(layout, it.scale));
        let node = tree.new_leaf_with_context(style, index).expect(IS_KNOWN);
        tree.add_child(it.parent.map_or(screen, |parent| nodes[parent]), node).expect(IS_KNOWN);
        // Only leaves are measured, so the content of one that has children needs a leaf of its own.
        let has_children = placed.get(index + 1).is_some_and(|next| next.parent == Some(index));
        if has_children && layout.is_none() && content::has_content(scene, it.object) {
            let style = Style { grid_row: line(1), grid_column: line(1), ..Style::default() };
            let own = tree.new_leaf_with_context(style, index).expect(IS_KNOWN);
            tree.add_child(node, own).expect(IS_KNOWN);
        }
        nodes.push(node);
    }
    let room = Size { width: AvailableSpace::Definite(window.x), height: AvailableSpace::Definite(window.y) };
    let outcome = tree.compute_layout_with_measure(screen, room, |inputs, _, index, style| {
        let measure = |known: Size<Option<f32>>, room: Size<AvailableSpace>| {
            let Some(it) = index.map(|index| &placed[*index]) else { return Size::ZERO };
            let width = known.width.or(room.width.into_option());
            let size = typesetter.measure(scene, it.object, it.scale, width, assets);
            Size { width: size.x, height: size.y }
        };
        taffy::compute_leaf_layout(inputs, style, |_, _| 0.0, measure)
    });
    outcome.expect(IS_KNOWN);

    for (index, node) in nodes.into_iter().enumerate() {
        let taffy::Layout { location, size, .. } = *tree.layout(node).expect(IS_KNOWN);
        let (mut origin, mut clip) = (Vec2::ZERO, Rect::at(Vec2::ZERO, window));
        if let Some(parent) = placed[index].parent.map(|parent| &placed[parent]) {
            let clips = scene.get::<Panel>(parent.object).is_some_and(|panel| panel.clips);
            (origin, clip) =
                (parent.rect.min, if clips { parent.clip.intersection(parent.rect) } else { parent.clip });
        }
        placed[index].rect =
            Rect::at(origin + Vec2::new(location.x, location.y), Vec2::new(size.width, size.height));
        placed[index].clip = clip;
    }
    (placed, is_cut_short)
}

/// With all but their rectangles.
fn list(scene: &Scene, window: Vec2) -> (Vec<Placed>, bool) {
    let is_root = |object: Handle| scene.parent(object).is_none_or(|it| scene.get::<Widget>(it).is_none());
    let mut roots: Vec<Handle> = scene.iter::<Widget>().map(|it| it.0).filter(|&it| is_root(it)).collect();
    roots.sort_by(|&a, &b| scene.cmp_tree_order(b, a));
    let roots = crate::insets::front_first(scene, roots);
    let mut waiting: Vec<(Handle, Option<usize>, usize)> =
        roots.into_iter().map(|it| (it, None, 1)).collect();
    let (mut placed, mut is_cut_short) = (Vec::<Placed>::new(), false);
    while let Some((object, parent, depth)) = waiting.pop() {
        let Some(widget) = scene.get::<Widget>(object).filter(|it| it.visible && scene.is_enabled(object))
        else {
            continue;
        };
        if depth > MAX_DEPTH || placed.len() == MAX_WIDGETS {
            is_cut_short = true;
            continue;
        }
        let above = parent.map(|parent| &placed[parent]);
        let hud = || scene.ancestors(object).find_map(|it| scene.get::<Hud>(it)).copied().unwrap_or_default();
        let scale = scene.get::<Hud>(object).map(|it| it.scale(window)).or(above.map(|it| it.scale));
        let was_enabled = above.is_none_or(|it| it.is_enabled);
        let (is_enabled, dimming) = (
            was_enabled && widget.enabled,
            if was_enabled && !widget.enabled { DISABLED_OPACITY } else { 1.0 },
        );
        let it = Placed {
            object,
            id: scene.id(object),
            parent,
            rect: Rect::default(),
            scale: scale.unwrap_or_else(|| hud().scale(window)),
            shows_something: content::shows_something(scene, object),
            clip: Rect::default(),
            opacity: above.map_or(1.0, |it| it.opacity) * widget.opacity.clamp(0.0, 1.0) * dimming,
            is_control: is_enabled && content::is_control(scene, object),
            is_enabled,
            is_click_through: widget.click_through || above.is_some_and(|it| it.is_click_through),
        };
        let children = crate::insets::front_first(scene, scene.children(Some(object)).rev());
        waiting.extend(children.into_iter().map(|child| (child, Some(placed.len()), depth + 1)));
        placed.push(it);
    }
    (placed, is_cut_short)
}

fn scaled<T: taffy::style_helpers::FromLength>(pixels: f32, scale: f32) -> T {
    length((pixels * scale).clamp(-LONGEST, LONGEST))
}

fn sides<T: taffy::style_helpers::FromLength>(pixels: [f32; 4], scale: f32) -> taffy::Rect<T> {
    let [left, top, right, bottom] = pixels.map(|side| scaled(side, scale));
    taffy::Rect { left, top, right, bottom }
}

fn thirds<T: Copy>(point: Vec2, choices: [T; 3]) -> [T; 2] {
    point.to_array().map(|share| choices[(share * 2.0) as usize])
}

const ITEM_PLACES: [AlignItems; 3] = [AlignItems::START, AlignItems::CENTER, AlignItems::END];
const CONTENT_PLACES: [AlignContent; 3] = [AlignContent::START, AlignContent::CENTER, AlignContent::END];

/// How it treats its children.
fn container(layout: Option<&Layout>, scale: f32) -> Style {
    let grid = |columns| Style {
        display: Display::Grid,
        grid_template_columns: evenly_sized_tracks(columns),
        ..Style::default()
    };
    let Some(layout) = layout else { return Style { grid_template_rows: evenly_sized_tracks(1), ..grid(1) } };
    let (items, content) =
        (thirds(layout.align.point(), ITEM_PLACES), thirds(layout.align.point(), CONTENT_PLACES));
    let flex = |flex_direction, along: usize| Style {
        display: Display::Flex,
        flex_direction,
        justify_content: content[along],
        align_items: items[1 - along],
        ..Style::default()
    };
    let style = match layout.kind {
        LayoutKind::Row => flex(FlexDirection::Row, 0),
        LayoutKind::Column => flex(FlexDirection::Column, 1),
        LayoutKind::Grid => Style {
            justify_items: items[0],
            align_items: items[1],
            align_content: content[1],
            ..grid(layout.columns.clamp(1, 100))
        },
    };
    let gap = scaled(layout.gap.max(0.0), scale);
    Style {
        gap: Size { width: gap, height: gap },
        padding: sides(layout.padding.map(|it| it.max(0.0)), scale),
        ..style
    }
}

/// How it sits in a parent that has the layout `around`.
fn item(widget: &Widget, around: Option<&Layout>, scale: f32, own: Style) -> Style {
    let stretches = widget.stretch.sides();
    let [width, height] = [0, 1].map(|axis| match widget.size[axis] > 0.0 && !stretches[axis] {
        true => scaled(widget.size[axis], scale),
        false => auto(),
    });
    let anchored = thirds(widget.anchor.point(), ITEM_PLACES);
    let [across, down] = [0, 1].map(|axis| match stretches[axis] {
        true => Some(AlignItems::STRETCH),
        false => around.is_none().then_some(anchored[axis]),
    });
    let (left, top) = (scaled(widget.offset.x, scale), scaled(widget.offset.y, scale));
    let style = Style {
        size: Size { width, height },
        margin: sides(widget.margins, scale),
        position: Position::Relative,
        inset: taffy::Rect { left, top, right: auto(), bottom: auto() },
        justify_self: across,
        align_self: down,
        ..own
    };
    let flex = |along: usize, align_self| {
        let share = f32::from(stretches[along]);
        Style { flex_grow: share, flex_shrink: share, align_self, ..style.clone() }
    };
    match around.map(|layout| layout.kind) {
        None => Style { grid_row: line(1), grid_column: line(1), ..style },
        Some(LayoutKind::Grid) => style,
        Some(LayoutKind::Row) => flex(0, down),
        Some(LayoutKind::Column) => flex(1, across),
    }
}
