use super::{Entry::Separator, *};
use crate::{
    design::icons,
    panels::{LayoutChange, PANELS},
    session::{Errand, Request},
};

pub fn menu() -> Menu {
    let panels = PANELS.iter().map(|panel| {
        let toggle = |cx: &mut Context<'_>| cx.request(Request::Layout(LayoutChange::Toggle(panel.id)));
        let action = action(format!("panel_{}", panel.id), panel.title, panel.icon, toggle);
        action.checked(|cx| cx.open_panels.contains(&panel.id)).into()
    });
    let layout = entries![
        Separator,
        action("terminal", "Go to or leave the terminal", icons::TERMINAL, |cx| {
            cx.view.errand = Some(Errand::FocusTerminal);
            cx.request(Request::Layout(LayoutChange::Show("terminal")));
        })
        .keys("Ctrl+Backtick, Ctrl+Shift+T"),
        action("hide_panels", "Hide all panels", icons::ARROWS_OUT, |cx| {
            cx.request(Request::Layout(LayoutChange::ToggleAll));
        })
        .keys("Ctrl+Space"),
        action("reset_layout", "Reset layout", icons::LAYOUT, |cx| cx
            .request(Request::Layout(LayoutChange::Reset))),
    ];
    Menu::new("Windows", "", panels.chain(layout))
}
