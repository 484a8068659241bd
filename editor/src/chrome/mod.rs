//! What surrounds the panels: the menu bar, banners, notices and the status bar.

mod banners;
mod dragged;
mod menu_bar;
mod notices;
mod status_bar;

pub use banners::banners;
pub use dragged::dragged;
pub use menu_bar::menu_bar;
pub use notices::Notices;
pub use status_bar::status_bar;
