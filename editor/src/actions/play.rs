use diorama_workspace::commands::play;

use super::{Entry::Separator, *};
use crate::{
    design::icons,
    session::Request,
    state_machine::{ApplicationStateMachine as State, Signal},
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
    ];
    Menu::new("Game", "", entries)
}
