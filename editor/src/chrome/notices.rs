//! Messages that show in a corner for a while. The diagnostics panel keeps those that were logged.

use std::time::{Duration, Instant};

use diorama_diagnostics::Level;
use egui::{Align2, Area, Frame, Id, Order, Sense, Ui, vec2};

use crate::design::*;

const SHOWN: usize = 3;
const LIFETIME: Duration = Duration::from_secs(8);
const WIDTH: f32 = 340.0;
const LONGEST: usize = 400;

#[derive(Default)]
pub struct Notices(Vec<(Level, String, Instant)>);

impl Notices {
    pub fn add(&mut self, level: Level, text: String) {
        let text: String = text.chars().take(LONGEST).collect();
        self.0.retain(|(_, known, _)| *known != text);
        self.0.push((level, text, Instant::now()));
        self.0.drain(..self.0.len().saturating_sub(SHOWN));
    }

    pub fn show(&mut self, ui: &Ui) {
        self.0.retain(|(.., since)| since.elapsed() < LIFETIME);
        let Some((.., oldest)) = self.0.first() else { return };
        ui.request_repaint_after(LIFETIME.saturating_sub(oldest.elapsed()));
        let area = Area::new(Id::new("notices")).order(Order::Foreground).fade_in(false);
        area.anchor(Align2::RIGHT_BOTTOM, vec2(-WIDE, -ROW - WIDE)).show(ui, |ui| {
            self.0.retain_mut(|(level, text, since)| {
                let frame = Frame::popup(ui.style()).inner_margin(PAD + 2.0).show(ui, |ui| {
                    ui.set_width(WIDTH);
                    message(ui, *level, text);
                });
                let response = frame.response.interact(Sense::CLICK);
                if response.contains_pointer() {
                    *since = Instant::now();
                }
                !response.clicked()
            });
        });
    }
}
