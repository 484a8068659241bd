//! A drag in the form of a file, which is written once, when it is let go.

use diorama_scene::json;
use diorama_workspace::commands::asset_settings;
use serde_json::Value;

use super::FieldEdit;
use crate::session::Context;

#[derive(Default)]
pub struct HeldEdit(Option<FieldEdit>);

impl HeldEdit {
    /// The file's values with the drag so far.
    pub fn over(&self, saved: &Value) -> Value {
        let mut values = saved.clone();
        self.0.iter().for_each(|edit| json::apply_patch(&mut values, &edit.patch(saved).into()));
        values
    }

    pub fn update(&mut self, cx: &mut Context<'_>, path: &str, saved: &Value, edit: Option<FieldEdit>) {
        self.0 = edit.or(self.0.take());
        if let Some(edit) = self.0.take_if(|_| cx.egui.input(|input| !input.pointer.any_down())) {
            cx.run(asset_settings::Set { path: path.to_owned(), values: edit.patch(saved) });
        }
    }
}
