//! What the components of animation and particles have besides their forms.

use diorama_animation::clip_names;
use diorama_assets::data::{DataFile, StateMachine};
use diorama_components::{Animator, Emitter, Timeline};
use diorama_scene::{Handle, json};
use diorama_workspace::commands::{component, motion};
use egui::Ui;

use crate::{
    design::*,
    dialogs::NameFile,
    forms::bone_names,
    language::tr,
    panels::{LayoutChange, use_file},
    session::{Context, Request},
};

/// The names that the component's text fields are chosen from.
pub fn names(cx: &Context<'_>, object: Handle, component: &str) -> Option<(&'static str, Vec<String>)> {
    Some(match component {
        "Animator" => ("clip", clip_names(cx.scene, cx.workspace.assets(), object)),
        "Timeline" => ("clip", cx.scene.get::<Timeline>(object)?.clips.keys().cloned().collect()),
        "BoneAttachment" => ("bone", bone_names(cx, cx.scene.parent(object)?)),
        _ => return None,
    })
}

pub fn show_under(ui: &mut Ui, cx: &mut Context<'_>, object: Handle, component: &str) {
    let (scene, mut is_pressed) = (cx.scene, |title: String| toolbar(ui, |ui| button(ui, &title)).clicked());
    match component {
        "Timeline" if is_pressed(tr!("Edit the clips")) => {
            cx.request(Request::Layout(LayoutChange::Show("timeline")))
        }
        "Emitter" if is_pressed(tr!("Edit the effect")) => {
            cx.view.edited_profile = scene.get::<Emitter>(object).map(|it| it.profile.as_str().to_owned());
            cx.request(Request::Layout(LayoutChange::Show("particles")));
        }
        "Animator" => match scene.get::<Animator>(object).and_then(|it| it.machine.as_ref()) {
            Some(machine) if is_pressed(tr!("Edit the states")) => use_file(cx, machine.as_str()),
            None if is_pressed(tr!("New state machine…")) => ask_for_machine(cx, object),
            _ => {}
        },
        _ => {}
    }
}

fn ask_for_machine(cx: &mut Context<'_>, object: Handle) {
    let (name, stem) = (
        cx.name_of(object),
        format!("assets/{}", cx.scene.name(object).to_lowercase().replace([' ', '/'], "-")),
    );
    let make = move |cx: &mut Context<'_>, path: String| {
        cx.run(motion::NewStates { path: path.clone(), like: Some(name.clone()) });
        let values = json::Object::from_iter([("machine".into(), path.as_str().into())]);
        cx.run(component::Set { object: name.clone(), component: "Animator".into(), values });
        use_file(cx, &path);
    };
    let dialog = NameFile::new(cx, tr!("New state machine"), &stem, StateMachine::SUFFIX, make);
    cx.open(dialog);
}
