//! Running a mod's commands and panels.

use diorama_commands::{Result, refuse};
use diorama_scene::json;
use serde_json::Value;

use super::{
    Running, Widget,
    visit::{Visit, to_data, to_json},
    widgets::Pass,
};
use crate::{ObjectName, Workspace};

fn lines(printed: &[String]) -> String {
    printed.iter().flat_map(|line| [line, "\n"]).collect()
}

impl Workspace {
    fn ids(&mut self, selection: &[ObjectName]) -> Result<Vec<String>> {
        let scene = self.scene()?;
        selection.iter().map(|name| name.find(scene).map(|object| scene.id(object).to_string())).collect()
    }

    /// As one undo step. Gives what it returned and what it printed.
    pub(crate) fn run_mod_command(
        &mut self,
        (id, command): (&str, &str),
        arguments: json::Object,
        selection: &[ObjectName],
    ) -> Result<(Value, String)> {
        self.need_mods(id)?;
        let ((running, title), selection) = (self.mods.added(id, command, false)?, &self.ids(selection)?);
        self.mods.generation += 1;
        self.as_one_step(title, |workspace| {
            let mut visit = Visit::new(workspace, &running);
            (visit.may_edit, visit.selection) = (true, selection);
            let result = visit.call(command, vec![to_data(arguments.into())]);
            Ok((to_json(&result.map_err(|cause| refuse(format!("{id}: {cause}")))?), lines(&visit.printed)))
        })
    }

    /// Gives the panel the user's input as one undo step, if there is any. Gives its widgets as they then are, and
    /// what it printed in answer.
    pub(crate) fn run_mod_panel(
        &mut self,
        (id, panel): (&str, &str),
        input: json::Object,
        selection: &[ObjectName],
    ) -> Result<(Vec<Widget>, String)> {
        self.need_mods(id)?;
        let ((running, title), ids) = (self.mods.added(id, panel, true)?, self.ids(selection)?);
        let mut text = String::new();
        if let Some(key) = input.keys().next() {
            self.mods.generation += 1;
            text = self.as_one_step(format!("{title}: {key}"), |it| it.pass(&running, panel, input, &ids))?.1;
        }
        // The input may have deleted some of them.
        let scene = self.scene()?;
        let ids: Vec<String> =
            ids.into_iter().filter(|id| id.parse().is_ok_and(|id| scene.find(id).is_some())).collect();
        Ok((self.pass(&running, panel, json::Object::new(), &ids)?.0, text))
    }

    fn pass(
        &mut self,
        running: &Running,
        panel: &str,
        input: json::Object,
        selection: &[String],
    ) -> Result<(Vec<Widget>, String)> {
        let (id, mut visit) = (&running.manifest.id, Visit::new(self, running));
        (visit.may_edit, visit.selection) = (!input.is_empty(), selection);
        visit.pass = Some(Pass { input, widgets: Vec::new() });
        visit.call(panel, Vec::new()).map_err(|cause| refuse(format!("{id}: {cause}")))?;
        let Pass { input, widgets } = visit.pass.take().unwrap_or_default();
        match input.keys().next() {
            Some(key) => Err(refuse(format!("the panel {panel} of {id} has no widget \"{key}\""))),
            None => Ok((widgets, lines(&visit.printed))),
        }
    }
}
