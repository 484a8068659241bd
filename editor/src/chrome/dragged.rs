use diorama_assets::paths::name_of;
use egui::{Align2, DragAndDrop, Id, LayerId, Order, Ui, vec2};

use crate::{
    design::{WIDE, paint_chip},
    kinds::{DraggedFiles, DraggedObjects},
    session::Context,
};

/// Names what is being dragged, beside the pointer.
pub fn dragged(ui: &Ui, cx: &Context<'_>) {
    let files = DragAndDrop::payload::<DraggedFiles>(ui)
        .and_then(|it| Some((name_of(it.0.first()?).to_owned(), it.0.len())));
    let objects = DragAndDrop::payload::<DraggedObjects>(ui)
        .and_then(|it| Some((cx.scene.name(cx.scene.find(*it.0.first()?)?).to_owned(), it.0.len())));
    // In the viewport, the ghost shows it.
    let pointer = ui.pointer_hover_pos().filter(|&pointer| !cx.view.pane_rect.contains(pointer));
    if let Some(((name, count), pointer)) = files.or(objects).zip(pointer) {
        let text = if count > 1 { format!("{name} +{}", count - 1) } else { name };
        let painter = ui.layer_painter(LayerId::new(Order::Tooltip, Id::new("dragged")));
        paint_chip(&painter, pointer + vec2(WIDE, WIDE), Align2::LEFT_TOP, &text);
    }
}
