//! Pictures that something else paints into a widget, as an HTML page does.

use diorama_canvas::Rect;
use diorama_components::{Stretch, WebPage, Widget};
use diorama_draw::{Image, Patch};
use diorama_scene::{Handle, Scene};
use glam::Vec2;

use crate::{Placed, Widgets};

#[derive(Clone, Debug, PartialEq)]
pub struct Inset {
    pub object: Handle,
    /// In its own pixels. It is stretched over a widget of another size.
    pub size: Vec2,
    /// Each with its top left.
    pub tiles: Vec<(Vec2, Image)>,
}

/// A page has no size of its own, so a side of 0 fills its parent.
pub(crate) fn widget_of(scene: &Scene, object: Handle) -> Option<Widget> {
    let widget = *scene.get::<Widget>(object)?;
    let is_page = scene.get::<WebPage>(object).is_some();
    let stretch = match [0, 1].map(|axis| widget.stretch.sides()[axis] || is_page && widget.size[axis] <= 0.0)
    {
        [false, false] => Stretch::None,
        [true, false] => Stretch::Width,
        [false, true] => Stretch::Height,
        [true, true] => Stretch::Both,
    };
    Some(Widget { stretch, ..widget })
}

/// Puts siblings that are listed from the front in the order of their pages' `z_order`.
pub(crate) fn front_first(scene: &Scene, siblings: impl IntoIterator<Item = Handle>) -> Vec<Handle> {
    let mut siblings: Vec<Handle> = siblings.into_iter().collect();
    siblings.sort_by_key(|&it| std::cmp::Reverse(scene.get::<WebPage>(it).map_or(0, |page| page.z_order)));
    siblings
}

impl Placed {
    /// Whether neither it nor a widget around it is disabled.
    pub fn is_enabled(&self) -> bool {
        self.is_enabled
    }
}

impl Widgets {
    /// The same ones again change nothing.
    pub fn set_insets(&mut self, insets: Vec<Inset>) {
        if self.insets != insets {
            self.insets = insets;
            self.counts.inset_changes += 1;
        }
    }

    /// The top widget at `point` for which `is_hit` holds, unless one that shows something covers it there.
    pub fn inset_at(&self, point: Vec2, is_hit: impl Fn(&Placed) -> bool) -> Option<&Placed> {
        let under = self.placed.iter().rev().filter(|it| !it.is_click_through && it.contains(point));
        let top = under.map(|it| (it, is_hit(it))).find(|(it, is_hit)| *is_hit || it.shows_something);
        top.and_then(|(it, is_hit)| is_hit.then_some(it))
    }

    pub(crate) fn paint_inset(&mut self, it: &Placed) {
        let Some(inset) = self.insets.iter().find(|inset| inset.object == it.object) else { return };
        let stretch = it.rect.size().round() / inset.size;
        for (origin, image) in &inset.tiles {
            let rect = Rect::at(it.rect.min.round() + *origin * stretch, image.size() * stretch);
            let patch = Patch {
                clip: it.clip.to_array(),
                source: Rect::at(Vec2::ZERO, image.size()).to_array(),
                ..Patch::new(rect.to_array(), [1.0, 1.0, 1.0, it.opacity])
            };
            self.patches.add(Some(&Image { is_smooth: stretch != Vec2::ONE, ..image.clone() }), patch);
        }
    }
}
