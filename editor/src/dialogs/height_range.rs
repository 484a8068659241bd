use std::path::PathBuf;

use diorama_workspace::{ObjectName, commands::terrain::Import};
use egui::Ui;

use super::Dialog;
use crate::{design::*, language::tr, session::Context};

/// Asks what a heightmap's black and white stand for, and imports it.
pub struct HeightRange {
    object: ObjectName,
    source: PathBuf,
    range: [f64; 2],
}

impl HeightRange {
    pub fn new(object: ObjectName, source: PathBuf) -> HeightRange {
        HeightRange { object, source, range: [0.0, 50.0] }
    }
}

impl Dialog for HeightRange {
    fn title(&self) -> String {
        tr!("Import heightmap")
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) -> bool {
        caption(ui, &self.source.display().to_string());
        for (name, height) in [tr!("Height of black"), tr!("Height of white")].iter().zip(&mut self.range) {
            let number = Number { name, unit: "m", min: Some(-1e6), max: Some(1e6), ..Default::default() };
            let row =
                PropertyRow::new(name).show(ui, |ui| number.show(ui, ui.available_width(), *height, false));
            *height = row.inner.map_or(*height, |edit| edit.value);
        }
        let answer = answers(ui, &tr!("Import"), true, None);
        if answer == Some(Answer::Yes) {
            let range = Some(self.range.map(|height| height as f32));
            cx.run(Import { object: self.object.clone(), source: self.source.clone(), range, width: None });
        }
        answer.is_some()
    }
}
