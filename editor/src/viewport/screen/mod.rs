//! The screen view: the game's window at a chosen shape, where its widgets are selected and dragged.

mod arranging;
mod pages;

use diorama_components::{Hud, Widget};
use diorama_scene::Handle;
use egui::{Align2, Rect, Sense, StrokeKind, Ui, WidgetInfo, WidgetType, vec2};

use super::{paint_scene, pixels};
use crate::{actions, design::*, language::tr, session::Context};

/// Width over height. The project's own window comes before them.
const SHAPES: [(&str, f32); 5] =
    [("16:9", 16.0 / 9.0), ("16:10", 1.6), ("21:9", 21.0 / 9.0), ("4:3", 4.0 / 3.0), ("9:16", 9.0 / 16.0)];
/// The room around the screen, for handles at its edges.
const SURROUND: f32 = 28.0;

#[derive(Default)]
pub struct Screen {
    /// 0 is the project's window.
    shape: usize,
    last_selected: Option<Handle>,
    arranging: arranging::Arranging,
    pages: pages::Pages,
}

impl Screen {
    /// Selecting a widget opens the view, and selecting anything else leaves it.
    pub fn follow_selection(&mut self, cx: &mut Context<'_>) {
        let selected = cx.view.selection.active();
        if let Some(object) = selected.filter(|_| self.last_selected != selected) {
            cx.view.shows_screen =
                cx.scene.get::<Widget>(object).is_some() || cx.scene.get::<Hud>(object).is_some();
        }
        self.last_selected = selected;
    }

    pub fn tools(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        ui.spacing_mut().item_spacing.x = 2.0;
        actions::named("screen_view").button(ui, cx);
        ui.add(egui::Separator::default().spacing(PAD).shrink(GAP));
        actions::WIDGET_ACTIONS.iter().for_each(|id| actions::named(id).button(ui, cx));
        ui.add(egui::Separator::default().spacing(PAD).shrink(GAP));
        let titles: Vec<String> = [tr!("Project")].into_iter().chain(SHAPES.map(|it| it.0.into())).collect();
        self.shape = segments(ui, &titles, self.shape).unwrap_or(self.shape);
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>, whole: Rect) {
        let aspect = self.shape.checked_sub(1).map_or(cx.game_aspect(), |index| SHAPES[index].1);
        let room = (whole.size() - 2.0 * vec2(SURROUND, SURROUND)).max(vec2(16.0, 16.0));
        let height = room.y.min(room.x / aspect);
        let size = vec2(height * aspect, height).round();
        let rect = Rect::from_min_size((whole.center() - size / 2.0).round(), size);

        let (painter, tokens) = (ui.painter_at(whole), tokens(ui));
        let response = ui.interact(whole, ui.id().with("screen"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, tr!("Screen")));
        painter.rect_filled(whole, 0.0, tokens.window);
        let texture =
            cx.pictures.draw_screen(ui.id(), pixels(&painter, rect), cx.scene, cx.workspace.assets());
        self.pages.update(cx);
        paint_scene(&painter, painter.add(egui::Shape::Noop), rect, texture);
        painter.rect_stroke(rect, 0.0, (1.0, tokens.text_faint), StrokeKind::Outside);

        let hint =
            self.arranging.update(cx, &arranging::Sheet { rect, painter: &painter, response: &response });
        let hint = hint.or_else(|| {
            cx.pictures.widgets.all().is_empty().then(|| tr!("Add a widget from the bar above."))
        });
        hint.inspect(|hint| {
            paint_chip(&painter, whole.center_bottom() - vec2(0.0, GAP), Align2::CENTER_BOTTOM, hint)
        });
        egui::Popup::context_menu(&response).show(|ui| actions::object_menu(ui, cx));
    }
}
