//! The rounds and turns of the running game: its state, its sides and its log.

use diorama_scene::ObjectId;
use diorama_turns::{EntryKind, Machine, Side, State};
use egui::{ScrollArea, Ui, UiBuilder};

use super::Panel;
use crate::{
    design::*,
    language::tr,
    session::{Context, Request},
};

#[derive(Default)]
pub struct TurnsPanel;

fn state_title(state: State) -> String {
    match state {
        State::GameStarts => tr!("The game starts"),
        State::WaitingForRound => tr!("Waiting for the round to start"),
        State::RoundStarts => tr!("The round starts"),
        State::TurnStarts => tr!("The turn starts"),
        State::TurnInProcess => tr!("Turn in process"),
        State::TurnEnds => tr!("The turn ends"),
        State::BetweenTurns => tr!("Between turns"),
        State::RoundEnds => tr!("The round ends"),
        State::GameOver => tr!("Game over"),
        State::GameRestarts => tr!("The game restarts"),
    }
}

fn side_title(side: Side) -> String {
    match side {
        Side::One => tr!("Player one"),
        Side::Two => tr!("Player two"),
        Side::Boss => tr!("Boss"),
    }
}

impl Panel for TurnsPanel {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let Some(machine) = cx.workspace.game().and_then(|game| game.turns()) else {
            let keys = cx.preferences.keymap.label("debug");
            let advice =
                tr!("Play a scene that has Turns with {keys} to follow its rounds here.", keys = keys);
            return empty_state(ui, icons::CARDS, &advice);
        };
        toolbar(ui, |ui| {
            ui.spacing_mut().item_spacing.x = PAD;
            ui.add_space(GAP);
            heading(ui, &state_title(machine.state()));
            let progress = match machine.winner() {
                Some(side) => tr!("Winner: {side}", side = side_title(side)),
                None => tr!("Round {round}, turn {turn}", round = machine.round(), turn = machine.turn()),
            };
            caption(ui, &progress);
        });
        let whole = ui.available_rect_before_wrap();
        let (left, right) = match whole.width() > whole.height() {
            true => whole.split_left_right_at_fraction(0.45),
            false => whole.split_top_bottom_at_fraction(0.45),
        };
        let mut part = |salt: &str, rect| ui.new_child(UiBuilder::new().id_salt(salt).max_rect(rect));
        ScrollArea::vertical().auto_shrink(false).show(&mut part("sides", left), |ui| sides(ui, cx, machine));
        log(&mut part("log", right), machine);
    }
}

/// A click selects the entity.
fn sides(ui: &mut Ui, cx: &mut Context<'_>, machine: &Machine<ObjectId>) {
    for side in Side::ALL.into_iter().filter(|&side| !machine.entities(side).is_empty()) {
        if !section(
            ui,
            if side == Side::Boss { icons::CROWN } else { icons::USER },
            &side_title(side),
            "",
            |_| {},
        ) {
            continue;
        }
        for entity in machine.entities(side) {
            let is_moving = machine.mover() == Some((side, entity.id));
            let icon = match machine.has_turn_left(side, entity) {
                _ if is_moving => icons::PLAY,
                true => icons::CIRCLE,
                false => icons::CHECK,
            };
            let attributes: Vec<_> =
                entity.attributes.iter().map(|(name, value)| format!("{name} {value}")).collect();
            let (text, detail) = (&*entity.name, &*attributes.join(", "));
            let row = ListRow { text, icon, detail, is_selected: is_moving, ..Default::default() };
            if row.show(ui, entity.id).response.clicked() {
                cx.request(Request::Select(vec![entity.id]));
            }
        }
    }
}

fn log(ui: &mut Ui, machine: &Machine<ObjectId>) {
    let (tokens, count) = (tokens(ui), machine.log().entries().len());
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show_rows(ui, ROW, count, |ui, rows| {
        for (index, entry) in machine.log().entries().enumerate().skip(rows.start).take(rows.len()) {
            let (icon, icon_color, depth) = match entry.kind {
                EntryKind::Stage => (icons::FLAG, Some(tokens.accent), 0),
                EntryKind::Turn => (icons::PLAY, None, 0),
                EntryKind::Action => (icons::LIGHTNING, None, 1),
                EntryKind::Change => (icons::PLUS_MINUS, None, 1),
                EntryKind::Note => (icons::CHAT_TEXT, None, 1),
                EntryKind::Limit => (icons::WARNING, Some(tokens.warning), 1),
            };
            let branch = Some((depth + entry.depth as usize, None));
            ListRow { text: &entry.text, icon, icon_color, branch, ..Default::default() }.show(ui, index);
        }
    });
}
