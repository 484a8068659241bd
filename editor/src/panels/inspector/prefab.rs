//! The prefab that the selected object comes from, and how its instance differs from it.

use diorama_project::display_name;
use diorama_scene::Handle;
use diorama_workspace::commands::overrides::{self, Apply, Difference, Revert, Which};
use egui::Ui;

use crate::{actions, design::*, language::tr, session::Context};

const LISTED: usize = 50;

fn instance(cx: &Context<'_>) -> Option<Handle> {
    let &[object] = cx.view.selection.handles() else { return None };
    cx.instance_around(object)
}

pub fn differences(cx: &Context<'_>) -> Vec<Difference> {
    instance(cx).map(|instance| overrides::differences(cx.scene, instance)).unwrap_or_default()
}

pub fn show(ui: &mut Ui, cx: &mut Context<'_>, differences: &[Difference]) {
    let Some((instance, link)) = instance(cx).and_then(|it| Some((it, cx.scene.link(it)?))) else { return };
    let whole = || Which { object: cx.scene.id(instance).into(), component: None, field: None, part: None };
    let (revert, apply) = (Revert { which: whole() }, Apply { which: whole() });
    let is_open =
        section(ui, icons::PACKAGE, display_name(link.prefab.as_str()), link.prefab.as_str(), |ui| {
            icon_menu(ui, icons::DOTS_THREE, &tr!("Prefab menu"), |ui| {
                if MenuItem::new(icons::ARROW_COUNTER_CLOCKWISE, &tr!("Revert all overrides")).show(ui) {
                    cx.run(revert);
                }
                if MenuItem::new(icons::UPLOAD_SIMPLE, &tr!("Apply all overrides")).show(ui) {
                    cx.run(apply);
                }
                actions::named("unpack_prefab").menu_item(ui, cx);
            });
            actions::named("open_prefab").button(ui, cx);
        });
    let names = [tr!("Revert to the prefab"), tr!("Apply to the prefab")];
    let buttons = [(icons::ARROW_COUNTER_CLOCKWISE, &names[0]), (icons::UPLOAD_SIMPLE, &names[1])];
    let buttons = buttons.map(|(icon, name)| RowButton { icon, name, lit: None });
    for (index, difference) in differences.iter().enumerate().take(if is_open { LISTED } else { 0 }) {
        let (text, color) = (&difference.description, tokens(ui).accent);
        let row = ListRow {
            text,
            icon: icons::DOT_OUTLINE,
            icon_color: Some(color),
            buttons: &buttons,
            ..Default::default()
        };
        let row = row.show(ui, ("override", index));
        let which = Which {
            object: difference.object.into(),
            component: difference.component.clone(),
            field: difference.field.clone(),
            part: difference.part.as_ref().map(ToString::to_string),
        };
        match row.pressed {
            Some(0) => cx.run(Revert { which }),
            Some(_) => cx.run(Apply { which }),
            None if row.response.clicked() => cx.select(cx.scene.find(difference.object)),
            None => {}
        }
    }
}
