use diorama_workspace::{
    ObjectName,
    commands::{play, play_keep},
};

use super::{Entry::Separator, *};
use crate::{
    design::icons,
    session::Request,
    state_machine::{ApplicationStateMachine as State, Signal},
    viewport::game::ask_to_save_recording,
};

pub fn menu() -> Menu {
    let start = |id: &str, title, icon, signal: Signal, state: State| {
        let run = move |cx: &mut Context<'_>| {
            cx.request(Request::Signal(if cx.state == state { Signal::Stop } else { signal }))
        };
        action(id, title, icon, run).when(has_scene).checked(move |cx| cx.state == state)
    };
    let is_running = |cx: &Context<'_>| cx.state.is_running_game();
    let entries = entries![
        start("play", "Play", icons::PLAY, Signal::Play, State::Playing).keys("F5"),
        start("debug", "Play with the editor's tools", icons::BUG, Signal::Debug, State::Debugging)
            .keys("F6"),
        action("play_here", "Play from here", icons::FOOTPRINTS, |cx| {
            let view = cx.view.editor_view();
            let target = view.eye() + view.world_from_view.transform_vector3(glam::Vec3::NEG_Z);
            cx.run(play::Start { eye: Some(view.eye()), target: Some(target), seed: None });
            cx.request(Request::Signal(Signal::Play));
        })
        .keys("Shift+F5")
        .when(move |cx| has_scene(cx) && !is_running(cx)),
        Separator,
        action("pause", "Pause", icons::PAUSE, |cx| cx.view.is_paused ^= true)
            .keys("F7")
            .when(is_running)
            .checked(move |cx| is_running(cx) && cx.view.is_paused),
        action("step", "One step", icons::SKIP_FORWARD, |cx| {
            cx.view.is_paused = true;
            cx.run(play::Step { steps: Some(1) });
        })
        .keys("F10")
        .repeating()
        .when(is_running),
        action("stop", "Stop", icons::STOP, |cx| cx.request(Request::Signal(Signal::Stop)))
            .keys("F8")
            .when(is_running),
        action("reset", "Reset the game", icons::ARROW_COUNTER_CLOCKWISE, |cx| cx.run(play::Reset {}))
            .keys("F9")
            .when(is_running),
        action("save_recording", "Save the run as a test…", icons::RECORD, ask_to_save_recording)
            .when(is_running),
        Separator,
        action("keep_edits", "Keep the edits from play", icons::CHECK, |cx| keep(cx, Vec::new()))
            .when(|cx| cx.workspace.game().is_some()
                || cx.workspace.last_run().is_some_and(|run| !run.edits.is_empty())),
        action("keep_selection", "Keep the selection as it is in play", icons::PUSH_PIN, |cx| keep(
            cx,
            cx.selected()
        ))
        .when(|cx| cx.view.selection.active().is_some()
            && (cx.workspace.game().is_some() || cx.workspace.last_run().is_some())),
    ];
    Menu::new("Game", "", entries)
}

/// Stops the game if it runs, and keeps these objects as they were in it; with none, the edits made to it.
fn keep(cx: &mut Context<'_>, objects: Vec<ObjectName>) {
    cx.request(Request::Signal(Signal::Stop));
    cx.run(play_keep::Keep { objects });
}
