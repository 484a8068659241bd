//! One file as a picture over its name.

use diorama_files::{Entry, Kind};
use egui::{
    Align, Align2, Image, Rect, Response, Sense, Ui, Vec2, WidgetInfo, WidgetType, text::LayoutJob, vec2,
};

use crate::{design::*, kinds::entry_icon, session::Context};

pub const TILE: Vec2 = vec2(92.0, 104.0);
const NAME_HEIGHT: f32 = 33.0;

/// Its thumbnail as large as fits, or else the icon of its kind.
pub fn paint_picture(ui: &Ui, cx: &mut Context<'_>, rect: Rect, path: &str, kind: Kind) {
    match (kind != Kind::Folder).then(|| cx.pictures.previews.thumbnail(path)).flatten() {
        Some(texture) => {
            let size = texture.size * (rect.size() / texture.size).min_elem();
            Image::new(texture)
                .corner_radius(RADIUS)
                .paint_at(ui, Rect::from_center_size(rect.center(), size));
        }
        None => {
            let font = icon_font(rect.height() * 0.55);
            ui.painter().text(
                rect.center(),
                Align2::CENTER_CENTER,
                entry_icon(kind, path),
                font,
                tokens(ui).text_faint,
            );
        }
    }
}

/// Gives where its name is, too.
pub fn show(
    ui: &mut Ui,
    cx: &mut Context<'_>,
    rect: Rect,
    entry: &Entry,
    is_selected: bool,
) -> (Response, Rect) {
    let response = ui.interact(rect, ui.id().with(&entry.path), Sense::CLICK | Sense::DRAG);
    response
        .widget_info(|| WidgetInfo::selected(WidgetType::SelectableLabel, true, is_selected, entry.name()));
    let tokens = tokens(ui);
    if is_selected || response.hovered() {
        ui.painter().rect_filled(
            rect.shrink(1.0),
            RADIUS + 2.0,
            if is_selected { tokens.selected } else { tokens.field },
        );
    }
    let (picture, name) = rect.shrink2(vec2(GAP, 0.0)).split_top_bottom_at_y(rect.bottom() - NAME_HEIGHT);
    let picture = picture.with_min_y(picture.top() + GAP + 1.0);
    paint_picture(ui, cx, picture, &entry.path, entry.kind);
    if entry.kind == Kind::Prefab {
        let corner = picture.center_bottom() + vec2(picture.height() / 2.0 - 2.0, -2.0);
        ui.painter().text(corner, Align2::RIGHT_BOTTOM, icons::PACKAGE, icon_font(14.0), tokens.accent);
    }
    let text = if matches!(entry.kind, Kind::Folder | Kind::Script | Kind::Sound | Kind::Other) {
        entry.name()
    } else {
        diorama_project::display_name(&entry.path)
    };
    // Two lines, since the pieces of a kit differ at the ends of their names.
    let mut job = LayoutJob::simple(text.to_owned(), small_font(), tokens.text, name.width());
    (job.wrap.max_rows, job.halign) = (2, Align::Center);
    job.wrap.break_anywhere = ui.painter().layout_job(job.clone()).elided;
    ui.painter().galley(name.center_top() + vec2(0.0, 2.0), ui.painter().layout_job(job), tokens.text);
    (response.on_hover_text(&entry.path), name)
}
