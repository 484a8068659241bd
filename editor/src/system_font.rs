//! The built-in typefaces lack Chinese, Japanese and Korean. Where fontconfig knows one that has them, it fills in.

use std::process::Command;

use egui::{
    FontData, FontFamily,
    epaint::text::{FontInsert, FontPriority, InsertFontFamily},
};

fn find() -> Option<FontData> {
    let listed = Command::new("fc-list")
        .args(["--format", "%{file}\n", ":charset=3042 4e2d:outline=true"])
        .output()
        .ok()?;
    let is_readable = |file: &&str| [".ttf", ".otf", ".ttc"].iter().any(|ending| file.ends_with(ending));
    let file = str::from_utf8(&listed.stdout)
        .ok()?
        .lines()
        .filter(is_readable)
        .min_by_key(|it| !it.contains("Regular"))?;
    std::fs::read(file).ok().map(FontData::from_owned)
}

/// On another thread, since such a font is tens of megabytes.
pub fn add_when_found(egui: egui::Context) {
    std::thread::spawn(move || {
        let Some(font) = find() else { return };
        let families = [FontFamily::Proportional, FontFamily::Monospace, crate::design::strong_font().family];
        let families = families.map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
        egui.add_font(FontInsert::new("system", font, families.into()));
        egui.request_repaint();
    });
}
