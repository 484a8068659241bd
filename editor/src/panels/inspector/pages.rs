//! What a page and the turns have besides their forms.

use diorama_components::WebPage;
use diorama_scene::{Handle, json};
use diorama_workspace::commands::{component, page};
use egui::Ui;

use crate::{
    design::*,
    dialogs::NameFile,
    language::tr,
    panels::{LayoutChange, use_file},
    session::{Context, Request},
};

pub fn show_under(ui: &mut Ui, cx: &mut Context<'_>, object: Handle, component: &str) {
    let (scene, mut is_pressed) = (cx.scene, |title: String| toolbar(ui, |ui| button(ui, &title)).clicked());
    match component {
        "Turns" if is_pressed(tr!("Follow the turns")) => {
            cx.request(Request::Layout(LayoutChange::Show("turns")))
        }
        "WebPage" => match scene.get::<WebPage>(object).and_then(|it| it.source.as_ref()) {
            Some(source) if is_pressed(tr!("Preview the page")) => use_file(cx, source.as_str()),
            None if is_pressed(tr!("New page…")) => ask_for_page(cx, object),
            _ => {}
        },
        _ => {}
    }
}

fn ask_for_page(cx: &mut Context<'_>, object: Handle) {
    let name = cx.name_of(object);
    let make = move |cx: &mut Context<'_>, path: String| {
        cx.run(page::New { path: path.clone() });
        let values = json::Object::from_iter([("source".into(), path.into())]);
        cx.run(component::Set { object: name.clone(), component: "WebPage".into(), values });
    };
    let dialog = NameFile::new(cx, tr!("New page"), "ui/hud", ".html", make);
    cx.open(dialog);
}
