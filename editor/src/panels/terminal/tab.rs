//! One terminal on the screen: its size, keyboard, selection and search.

use diorama_terminal::{Place, Program, Size, Terminal};
use egui::{Align2, EventFilter, Id, Key, Pos2, Rect, Sense, Ui, Vec2, WidgetInfo, WidgetType, vec2};

use super::{keys, paint, pointer::Pointer};
use crate::{design::*, language::tr, session::Context};

const LONGEST_TITLE: usize = 28;

pub struct Tab {
    pub(super) terminal: Terminal,
    number: usize,
    pub(super) wants_keyboard: bool,
    /// Its two ends, in either order.
    pub(super) selection: Option<[Place; 2]>,
    /// Otherwise it stays open when its program ends, so that what it wrote can be read.
    pub(super) has_been_typed_in: bool,
    /// Whether V has gone down, as a key or as a paste, and has not come up.
    pub(super) is_v_down: bool,
    search: String,
    pub(super) pointer: Pointer,
}

/// Where the cells are.
#[derive(Clone, Copy)]
pub struct Grid {
    pub corner: Pos2,
    pub cell: Vec2,
    pub size: Size,
}

impl Grid {
    pub fn rect(&self, row: u16, columns: std::ops::Range<u16>) -> Rect {
        let at = |column: u16, row: u16| self.corner + vec2(column.into(), row.into()) * self.cell;
        Rect::from_min_max(at(columns.start, row), at(columns.end, row + 1))
    }

    /// The row and the column.
    pub fn cell_at(&self, point: Pos2) -> (u16, u16) {
        let cells = (point - self.corner) / self.cell;
        ((cells.y as u16).min(self.size.rows - 1), (cells.x as u16).min(self.size.columns - 1))
    }
}

impl Tab {
    pub fn start(egui: &egui::Context, program: Program, number: usize) -> std::io::Result<Tab> {
        let egui = egui.clone();
        let terminal =
            Terminal::start(program, Size { rows: 24, columns: 80 }, move || egui.request_repaint())?;
        Ok(Tab {
            terminal,
            number,
            wants_keyboard: true,
            selection: None,
            has_been_typed_in: false,
            is_v_down: false,
            search: String::new(),
            pointer: Pointer::default(),
        })
    }

    pub fn title(&self) -> String {
        match self.terminal.emulator().title().chars().collect::<Vec<_>>() {
            title if title.is_empty() => tr!("Terminal {number}", number = self.number),
            title if title.len() > LONGEST_TITLE => {
                ['…'].iter().chain(&title[title.len() - LONGEST_TITLE..]).collect()
            }
            title => title.into_iter().collect(),
        }
    }

    pub fn has_ended_well(&mut self) -> bool {
        self.terminal.exit_code() == Some(0) && self.has_been_typed_in
    }

    pub(super) fn selected_text(&self) -> Option<String> {
        self.selection
            .map(|[a, b]| self.terminal.emulator().text_between(a.min(b), a.max(b)))
            .filter(|text| !text.is_empty())
    }

    pub fn search_controls(&mut self, ui: &mut Ui) {
        let goes_down = icon_button(ui, icons::CARET_DOWN, &tr!("Next match"), false).clicked();
        let mut goes_up = icon_button(ui, icons::CARET_UP, &tr!("Previous match"), false).clicked();
        let size = vec2((ui.available_width() * 0.4).min(200.0), ROW);
        let field =
            ui.allocate_ui(size, |ui| search_field(ui, &tr!("Search the output"), &mut self.search)).inner;
        if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            goes_up = true;
            field.request_focus();
        }
        if goes_up || goes_down || field.changed() {
            let mut emulator = self.terminal.emulator();
            let end = Place { line: emulator.line_count(), column: 0 };
            let from = self.selection.filter(|_| !field.changed()).map_or(end, |[start, _]| start);
            self.selection = emulator.find(&self.search, from, !goes_down);
            let middle = usize::from(emulator.size().rows / 2);
            self.selection
                .iter()
                .for_each(|[start, _]| emulator.scroll_to(start.line.saturating_sub(middle)));
        }
    }

    /// Gives a text editor to start, if a link was clicked.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) -> Option<Program> {
        let (whole, id) = (ui.available_rect_before_wrap(), Id::new("terminal"));
        let (room, cell) = (whole.shrink2(vec2(PAD, 2.0)), paint::cell_size(ui));
        let size = Size {
            rows: ((room.height() / cell.y) as u16).max(1),
            columns: ((room.width() / cell.x) as u16).max(2),
        };
        self.terminal.resize(size);
        let (grid, response) =
            (Grid { corner: room.min, cell, size }, ui.interact(whole, id, Sense::click_and_drag()));
        if std::mem::take(&mut self.wants_keyboard)
            || response.is_pointer_button_down_on()
            || response.clicked()
        {
            response.request_focus();
        }
        // With a text field's state, everything else knows to leave its keys alone.
        egui::text_edit::TextEditState::default().store(ui, id);
        if response.has_focus() {
            let filter =
                EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(id, filter));
            keys::take(ui, cx, self, &response);
        }
        let editor = self.follow_pointer(ui, cx, grid, &response);

        let (exit_code, mut emulator) = (self.terminal.exit_code(), self.terminal.emulator());
        paint::paint(&ui.painter_at(whole), &mut emulator, grid, self.selection, response.has_focus());
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(emulator.screen().contents()),
            ..WidgetInfo::labeled(WidgetType::Other, true, tr!("Terminal output"))
        });
        let back = emulator.line_count() - usize::from(size.rows) - emulator.top_line();
        let note = match exit_code {
            Some(code) => tr!("Ended with code {code}", code = code),
            None if back > 0 => tr!("{count} lines back", count = back),
            None if response.has_focus() && !self.has_been_typed_in => {
                tr!("{keys} leaves", keys = cx.preferences.keymap.label("terminal"))
            }
            None => return editor,
        };
        paint_chip(ui.painter(), whole.right_bottom() - vec2(PAD, GAP), Align2::RIGHT_BOTTOM, &note);
        editor
    }
}
