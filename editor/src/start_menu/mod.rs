//! What the editor shows while no project is open.

mod card;
mod questions;
pub mod recents;

use std::path::{Path, PathBuf};

use diorama_diagnostics::Level;
use egui::{CentralPanel, Frame, RichText, ScrollArea, Ui, UiBuilder, vec2};

use self::{
    card::{CARD_SIZE, Card, Wish},
    questions::{Outcome, Question},
};
use crate::{
    design::*,
    desktop::{self, Picking},
    jobs::Pending,
    language::tr,
};

const COLUMNS: f32 = 4.0;

pub struct StartMenu {
    user_folder: PathBuf,
    cards: Vec<Card>,
    question: Option<Question>,
    picking: Option<Picking>,
    problem: Option<String>,
}

impl StartMenu {
    pub fn new(user_folder: &Path) -> StartMenu {
        let cards = recents::read(user_folder).into_iter().map(Card::read).collect();
        StartMenu { user_folder: user_folder.to_owned(), cards, question: None, picking: None, problem: None }
    }

    pub fn report(&mut self, problem: impl ToString) {
        self.problem = Some(problem.to_string());
    }

    /// Gives the project to open.
    pub fn show(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let mut chosen = ui.input(|input| input.raw.dropped_files.iter().find_map(|file| file.path.clone()));
        match Pending::take(&mut self.picking) {
            Some(Ok(folders)) => chosen = folders.into_iter().next(),
            Some(Err(advice)) => self.report(advice),
            None => {}
        }
        CentralPanel::default().frame(Frame::new().fill(tokens(ui).window)).show_inside(ui, |ui| {
            let (whole, pitch) = (ui.available_rect_before_wrap(), CARD_SIZE.x + WIDE);
            let width = ((whole.width() - WIDE) / pitch).floor().clamp(1.0, COLUMNS) * pitch - WIDE;
            let page = whole
                .shrink2(vec2((whole.width() - width) / 2.0, 0.0))
                .with_min_y(whole.top() + whole.height() * 0.12);
            ui.scope_builder(UiBuilder::new().max_rect(page), |ui| {
                self.header(ui);
                chosen = self.projects(ui).or(chosen.take());
            });
        });
        self.ask(ui).or(chosen)
    }

    fn header(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = PAD;
            ui.label(RichText::new(icons::CUBE_FOCUS).font(icon_font(38.0)).color(tokens(ui).accent));
            ui.label(RichText::new("Diorama").font(egui::FontId { size: 28.0, ..strong_font() }));
            caption(ui, env!("CARGO_PKG_VERSION"));
            from_right(ui, |ui| {
                ui.spacing_mut().button_padding = vec2(WIDE, PAD - 1.0);
                if primary_button(ui, &tr!("New project…")).clicked() {
                    self.question =
                        Some(Question::new_project(self.cards.first().and_then(|card| card.root.parent())));
                }
                if button(ui, &tr!("Open project…")).clicked() {
                    self.picking = Some(desktop::pick_folder(ui, &tr!("Open project")));
                }
            });
        });
        ui.add_space(2.0 * WIDE);
        if let Some(problem) = &self.problem {
            message(ui, Level::Error, problem);
            ui.add_space(WIDE);
        }
    }

    fn projects(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        if self.cards.is_empty() {
            empty_state(
                ui,
                icons::FOLDER_DASHED,
                &tr!("Make a new project to begin, or drop a project's folder here."),
            );
            return None;
        }
        heading(ui, &tr!("Recent projects"));
        ui.add_space(GAP);
        let mut wished = None;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(WIDE, WIDE);
            ui.horizontal_wrapped(|ui| {
                for card in &mut self.cards {
                    wished = card
                        .show(ui)
                        .map(|wish| (wish, card.root.clone(), card.name.clone()))
                        .or(wished.take());
                }
            });
        });
        match wished? {
            (Wish::Open, root, _) => return Some(root),
            (Wish::Rename, root, name) => self.question = Some(Question::Rename { root, name }),
            (Wish::Trash, root, name) => self.question = Some(Question::Trash { root, name }),
            (Wish::Forget, root, _) => self.forget(&root),
        }
        None
    }

    fn forget(&mut self, root: &Path) {
        recents::forget(&self.user_folder, root);
        *self = StartMenu::new(&self.user_folder);
    }

    fn ask(&mut self, ui: &Ui) -> Option<PathBuf> {
        let outcome = self.question.as_mut()?.show(ui)?;
        self.question = None;
        ui.request_repaint();
        match outcome {
            Ok(Outcome::Created(root)) => return Some(root),
            Ok(Outcome::Renamed) => *self = StartMenu::new(&self.user_folder),
            Ok(Outcome::Trashed(root)) => self.forget(&root),
            Ok(Outcome::Cancelled) => {}
            Err(problem) => self.report(problem),
        }
        None
    }
}
