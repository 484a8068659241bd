//! The mouse in a terminal: reported to a program that asks for it, or else scrolling, selecting and following links.

use diorama_terminal::{
    Link, MouseProtocolMode, Place, Program,
    input::{self, Key, Mouse},
    link_at,
};
use egui::{CursorIcon, Event, MouseWheelUnit, PointerButton, Response, Ui};

use super::{
    keys::held,
    tab::{Grid, Tab},
};
use crate::{
    design::*,
    language::tr,
    panels::go_to,
    session::{Context, Request},
};

const LINES_PER_NOTCH: f32 = 3.0;

#[derive(Default)]
pub struct Pointer {
    /// Part of a line that has been scrolled.
    scrolled: f32,
    held_button: Option<u8>,
    last_cell: (u16, u16),
}

impl Tab {
    pub(super) fn follow_pointer(
        &mut self,
        ui: &Ui,
        cx: &mut Context<'_>,
        grid: Grid,
        area: &Response,
    ) -> Option<Program> {
        let (events, modifiers) = ui.input(|input| (input.events.clone(), input.modifiers));
        let is_reported = self.terminal.emulator().screen().mouse_protocol_mode() != MouseProtocolMode::None
            && !modifiers.shift;
        if area.contains_pointer() || self.pointer.held_button.is_some() {
            events.iter().for_each(|event| self.pass_on(event, grid, is_reported));
        }
        if is_reported {
            return None;
        }
        self.select(ui, grid, area);
        area.context_menu(|ui| {
            if let Some(text) =
                self.selected_text().filter(|_| MenuItem::new(icons::COPY, &tr!("Copy")).show(ui))
            {
                ui.copy_text(text);
            }
            if MenuItem::new(icons::CLIPBOARD, &tr!("Paste")).show(ui) {
                self.wants_keyboard = true;
                ui.send_viewport_cmd(egui::ViewportCommand::RequestPaste);
            }
        });

        let (row, column) = grid.cell_at(area.hover_pos()?);
        ui.set_cursor_icon(CursorIcon::Text);
        let link = link_at(&self.terminal.emulator().letters(row), column)?;
        let folders =
            self.terminal.working_folder().into_iter().chain([cx.workspace.project().root().to_owned()]);
        let file = folders.map(|folder| folder.join(&link.path)).find(|file| file.is_file())?;
        let rect = grid.rect(row, link.columns.clone());
        ui.painter().hline(rect.x_range(), rect.bottom() - 1.0, (1.0, tokens(ui).accent));
        ui.set_cursor_icon(CursorIcon::PointingHand);
        area.clicked().then(|| open(cx, &file, &link)).flatten()
    }

    fn pass_on(&mut self, event: &Event, grid: Grid, is_reported: bool) {
        let (pointer, mut emulator) = (&mut self.pointer, self.terminal.emulator());
        let (mouse, count, modifiers) = match *event {
            Event::PointerButton { pos, button, pressed, modifiers } => {
                let buttons = [PointerButton::Primary, PointerButton::Middle, PointerButton::Secondary];
                let Some(button) = buttons.iter().position(|known| *known == button).map(|index| index as u8)
                else {
                    return;
                };
                (pointer.last_cell, pointer.held_button) = (grid.cell_at(pos), pressed.then_some(button));
                (if pressed { Mouse::Press(button) } else { Mouse::Release(button) }, 1, modifiers)
            }
            Event::PointerMoved(pos) if grid.cell_at(pos) != pointer.last_cell => {
                pointer.last_cell = grid.cell_at(pos);
                (Mouse::Move(pointer.held_button), 1, Default::default())
            }
            Event::MouseWheel { unit, delta, modifiers, .. } => {
                let notch = if is_reported { 1.0 } else { LINES_PER_NOTCH };
                pointer.scrolled +=
                    if unit == MouseWheelUnit::Point { delta.y / grid.cell.y } else { delta.y * notch };
                let lines = pointer.scrolled.trunc();
                pointer.scrolled -= lines;
                (if lines > 0.0 { Mouse::WheelUp } else { Mouse::WheelDown }, lines.abs() as usize, modifiers)
            }
            _ => return,
        };
        let (screen, top, (row, column)) = (emulator.screen(), emulator.top_line(), pointer.last_cell);
        let bytes = match mouse {
            _ if is_reported => input::mouse(screen, mouse, held(modifiers), row, column),
            // A pager has no scrollback, but takes arrows.
            Mouse::WheelUp if screen.alternate_screen() => input::key(screen, Key::Up, Default::default()),
            Mouse::WheelDown if screen.alternate_screen() => {
                input::key(screen, Key::Down, Default::default())
            }
            Mouse::WheelUp => return emulator.scroll_to(top.saturating_sub(count)),
            Mouse::WheelDown => return emulator.scroll_to(top + count),
            _ => return,
        };
        self.terminal.send(bytes.repeat(count));
    }

    fn select(&mut self, ui: &Ui, grid: Grid, area: &Response) {
        let Some(point) = area.interact_pointer_pos() else { return };
        let mut emulator = self.terminal.emulator();
        let (top, (row, column)) = (emulator.top_line(), grid.cell_at(point));
        // A selection ends between two cells.
        let place = |point: egui::Pos2| {
            let column = ((point.x - grid.corner.x) / grid.cell.x).round() as u16;
            Place { line: top + usize::from(grid.cell_at(point).0), column }
        };
        if area.double_clicked() {
            let letters = emulator.letters(row);
            let word = letters
                .split(|(_, letter)| *letter == ' ')
                .find(|word| word.iter().any(|(at, _)| *at == column));
            let line = place(point).line;
            self.selection =
                word.map(|word| [word[0].0, word[word.len() - 1].0 + 1].map(|column| Place { line, column }));
        } else if area.clicked() {
            self.selection = None;
        } else if area.drag_started_by(PointerButton::Primary) {
            self.selection =
                ui.input(|input| input.pointer.press_origin()).map(|start| [place(start), place(point)]);
        } else if let Some([_, end]) =
            self.selection.as_mut().filter(|_| area.dragged_by(PointerButton::Primary))
        {
            *end = place(point);
            if !area.rect.y_range().contains(point.y) {
                emulator.scroll_to(if point.y < area.rect.top() { top.saturating_sub(1) } else { top + 1 });
                ui.request_repaint_after_secs(0.03);
            }
        }
    }
}

/// A scene opens in the editor. Anything else opens at its line in the user's text editor, in a new tab.
fn open(cx: &mut Context<'_>, file: &std::path::Path, link: &Link) -> Option<Program> {
    let within = file.strip_prefix(cx.workspace.project().root()).ok().and_then(|path| path.to_str());
    let editor = ["VISUAL", "EDITOR"]
        .into_iter()
        .find_map(|name| std::env::var(name).ok().filter(|it| !it.is_empty()));
    match (within.filter(|path| diorama_project::is_scene_or_prefab(path)), editor) {
        (Some(scene), _) => go_to(cx, Some(scene), None),
        (None, None) => cx.request(Request::OpenOutside(file.to_owned())),
        (None, Some(editor)) => {
            let mut program = Program::new("sh");
            program.args(["-c", &format!("exec {editor} \"$@\""), "sh", &format!("+{}", link.line)]);
            program.arg(file);
            return Some(program);
        }
    }
    None
}
