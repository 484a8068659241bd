use diorama_workspace::{Call, ObjectName, commands::arrange};
use egui::Ui;
use glam::DVec3;

use super::{Dialog, Place};
use crate::{
    design::*,
    language::tr,
    session::{Context, Request},
    viewport::aiming,
};

/// More would make the preview lag behind the hand. The command takes any number.
const MOST: f64 = 200.0;

/// Copies the selection along a line, over a grid or round a circle, showing the result as it is set up.
pub struct Array {
    objects: Vec<ObjectName>,
    shape: Shape,
    previewed: Option<Shape>,
}

#[derive(Clone, Copy, PartialEq)]
struct Shape {
    page: usize,
    counts: [u32; 2],
    steps: [DVec3; 2],
    center: DVec3,
}

impl Array {
    /// The copies start out side by side.
    pub fn new(cx: &Context<'_>) -> Array {
        let (bounds, snapping) = (aiming::selection_bounds(cx), cx.view.tools.snapping);
        let size =
            bounds.size().as_dvec3().map(|side| snapping.round(side, snapping.metres).max(snapping.metres));
        let center = cx.view.selection.middle(cx.scene).as_dvec3() - DVec3::X * size.x * 2.0;
        let shape = Shape { page: 0, counts: [4, 4], steps: [DVec3::X * size.x, DVec3::Z * size.z], center };
        Array { objects: cx.selected(), shape, previewed: None }
    }

    fn command(&self) -> arrange::Array {
        let Shape { page, counts, steps, center } = self.shape;
        arrange::Array {
            objects: self.objects.clone(),
            count: counts[0],
            offset: (page < 2).then_some(steps[0]),
            rows: (page == 1).then_some(counts[1]),
            row_offset: (page == 1).then_some(steps[1]),
            center: (page == 2).then_some(center),
        }
    }
}

fn count_row(ui: &mut Ui, name: &str, count: &mut u32) {
    let number = Number { name, min: Some(2.0), max: Some(MOST), is_whole: true, ..Default::default() };
    let row =
        PropertyRow::new(name).show(ui, |ui| number.show(ui, ui.available_width(), (*count).into(), false));
    *count = row.inner.map_or(*count, |edit| edit.value as u32);
}

fn vector_row(ui: &mut Ui, name: &str, vector: &mut DVec3) {
    let number = Number { name, unit: "m", ..Default::default() };
    let lanes = vector.to_array().map(|value| (value, false));
    if let Some((lane, edit)) = PropertyRow::new(name).show(ui, |ui| number.show_lanes(ui, &lanes)).inner {
        vector[lane] = edit.value;
    }
}

impl Dialog for Array {
    fn title(&self) -> String {
        tr!("Array")
    }

    fn place(&self) -> Place {
        Place::Corner
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) -> bool {
        let (shape, was_typing) = (&mut self.shape, ui.text_edit_focused());
        shape.page =
            segments(ui, &[tr!("Line"), tr!("Grid"), tr!("Circle")], shape.page).unwrap_or(shape.page);
        ui.add_space(GAP);
        count_row(ui, &tr!("Count"), &mut shape.counts[0]);
        match shape.page {
            2 => vector_row(ui, &tr!("Centre"), &mut shape.center),
            _ => vector_row(ui, &tr!("Step"), &mut shape.steps[0]),
        }
        if shape.page == 1 {
            count_row(ui, &tr!("Rows"), &mut shape.counts[1]);
            vector_row(ui, &tr!("Row step"), &mut shape.steps[1]);
        }
        if self.previewed.replace(self.shape) != Some(self.shape) {
            cx.edit(vec![Call::new(self.command())], true);
        }
        if was_typing {
            ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Enter));
        }
        let answer = answers(ui, &tr!("Create"), true, None);
        cx.view.holds_step = answer.is_none();
        if answer == Some(Answer::Cancel) {
            self.dismiss(cx);
        }
        answer.is_some()
    }

    fn dismiss(&mut self, cx: &mut Context<'_>) {
        cx.request(Request::CancelPreview);
    }
}
