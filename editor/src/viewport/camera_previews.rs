//! Small live pictures of what cameras see: the pinned ones, and the selected one.

use diorama_render::{Overlays, Shot};
use egui::{Align2, Rect, Sense, StrokeKind, Ui, UiBuilder, WidgetInfo, WidgetType, vec2};

use super::{Pane, paint_scene, pixels};
use crate::{design::*, language::tr, session::Context};

pub fn show(ui: &mut Ui, cx: &mut Context<'_>, pane: &Pane) {
    let (scene, view) = (cx.scene, &*cx.view);
    let selected =
        view.selection.active().filter(|_| view.tools.previews_selected_camera).map(|it| scene.id(it));
    let selected = selected.filter(|id| !view.scene.pinned_cameras.contains(id));
    let ids =
        view.scene.pinned_cameras.iter().copied().chain(selected).filter(|&id| view.through != Some(id));
    let window = cx.workspace.project().settings.window;
    let cameras: Vec<_> = ids
        .filter_map(|id| scene.find(id))
        .filter_map(|it| Some((it, Shot::of_camera(scene, it, [window.width, window.height].into())?)))
        .collect();

    let width = (pane.rect.width() * 0.28).clamp(96.0, 280.0).round();
    for (index, (camera, shot)) in cameras.into_iter().enumerate() {
        let height = (width / shot.picture.aspect()).min(pane.rect.height() / 2.0);
        let size = vec2(height * shot.picture.aspect(), height).round().max(vec2(ROW, ROW));
        let corner = pane.rect.right_bottom() - vec2(PAD + index as f32 * (width + PAD), PAD);
        let (rect, id, name) =
            (Rect::from_min_max(corner - size, corner), scene.id(camera), scene.name(camera));
        if rect.left() < pane.rect.left() {
            break;
        }
        let texture = cx.pictures.draw(
            ui.id().with(id),
            pixels(&pane.painter, rect),
            &shot,
            &Overlays::default(),
            false,
        );
        paint_scene(&pane.painter, pane.painter.add(egui::Shape::Noop), rect, texture);
        let edge = if cx.view.selection.contains(camera) { tokens(ui).accent } else { tokens(ui).border };
        pane.painter.rect_stroke(rect, 0.0, (1.0, edge), StrokeKind::Outside);
        paint_chip(
            &pane.painter.with_clip_rect(rect),
            rect.left_bottom() + vec2(GAP, -GAP),
            Align2::LEFT_BOTTOM,
            name,
        );
        let preview = ui.interact(rect, ui.id().with((id, "preview")), Sense::CLICK | Sense::DRAG);
        preview.widget_info(|| {
            WidgetInfo::labeled(WidgetType::Button, true, tr!("Preview of {name}", name = name))
        });
        if preview.clicked() {
            cx.select([camera]);
        }

        let pin = Rect::from_min_size(rect.right_top() + vec2(-ROW - GAP, GAP), vec2(ROW, ROW));
        pane.painter.rect_filled(pin, RADIUS, tokens(ui).panel);
        let (pinned, mut corner) =
            (&mut cx.view.scene.pinned_cameras, ui.new_child(UiBuilder::new().id_salt(id).max_rect(pin)));
        if icon_button(&mut corner, icons::PUSH_PIN, &tr!("Pin"), pinned.contains(&id)).clicked()
            && !pinned.remove(&id)
        {
            pinned.insert(id);
        }
    }
}
