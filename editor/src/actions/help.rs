use super::{Entry::Separator, *};
use crate::{design::icons, session::Request};

pub fn menu() -> Menu {
    let page = |id: &str, title, icon, page: &'static str| {
        action(id, title, icon, move |cx| cx.request(Request::OpenManual(page)))
    };
    let entries = entries![
        page("manual", "Manual", icons::BOOK_OPEN, "index.html").keys("F1"),
        page("tutorial", "Your first level", icons::FOOTPRINTS, "first-level.html"),
        page("shortcuts", "Shortcuts", icons::KEYBOARD, "shortcuts.html"),
        Separator,
        page("licences", "Third-party licences", icons::SCROLL, "licences.txt"),
    ];
    Menu::new("Help", "", entries)
}
