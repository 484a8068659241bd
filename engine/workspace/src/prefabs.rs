//! Supplies each scene with the prefabs that its instances name. A prefab is a document like any other, so
//! its unsaved edits reach its instances too.

use std::sync::Arc;

use diorama_commands::{Result, refuse};
use diorama_diagnostics::{Event, Level};
use diorama_project::PREFAB_SUFFIX;
use diorama_scene::{AssetRef, PrefabSource, Scene};

use crate::Workspace;

/// How many prefabs may lie inside one another.
pub(crate) const MAX_NESTING: usize = 32;

impl Workspace {
    /// The prefab at `path` as its instances see it, or `None` if it is missing or broken.
    pub fn prefab_scene(&mut self, path: &str) -> Option<Arc<Scene>> {
        self.template(path, &mut Vec::new()).ok()
    }

    /// Updates the instances in the open document at `path`. `chain` is the documents that wait for this one.
    pub(crate) fn supply_prefabs(&mut self, path: &str, chain: &mut Vec<String>) {
        let Some(document) = self.documents.get(path) else { return };
        let wanted: Vec<AssetRef> = document.scene.prefab_paths().cloned().collect();
        for prefab in wanted {
            chain.push(path.to_owned());
            let source = self.template(prefab.as_str(), chain);
            chain.pop();
            let Some(scene) = self.documents.get_mut(path).map(|document| &mut document.scene) else {
                return;
            };
            let problem = |scene: &Scene| scene.prefab(&prefab)?.clone().err();
            let known_problem = problem(scene);
            scene.set_prefab(&prefab, source);
            if let Some(problem) = problem(scene).filter(|problem| Some(problem) != known_problem.as_ref()) {
                let message = format!("Instances of {} show as placeholders: {problem}", prefab.as_str());
                self.log.push(Event::new(Level::Error, "prefab.unavailable", message).in_file(path));
            }
        }
    }

    /// The prefab at `path`, ready to be placed in the current scene; refused if it holds that scene.
    pub(crate) fn prefab_to_place(&mut self, path: &str) -> Result<PrefabSource> {
        self.refuse_cycle(&self.current.clone(), path)?;
        Ok(self.template(path, &mut Vec::new()))
    }

    /// Gives a scene that is no document, such as an earlier version of one, the project's prefabs.
    pub(crate) fn supply_prefabs_to(&mut self, scene: &mut Scene) {
        for path in scene.prefab_paths().cloned().collect::<Vec<AssetRef>>() {
            scene.set_prefab(&path, self.template(path.as_str(), &mut Vec::new()));
        }
    }

    /// Refuses, naming the chain, to put the prefab `inner` into `outer` if that is or holds `outer`.
    pub(crate) fn refuse_cycle(&mut self, outer: &str, inner: &str) -> Result<()> {
        // This opens every prefab that is inside it.
        self.template(inner, &mut Vec::new()).ok();
        let mut pending = vec![vec![outer.to_owned(), inner.to_owned()]];
        let mut seen = std::collections::HashSet::new();
        while let Some(chain) = pending.pop() {
            let last = &chain[chain.len() - 1];
            if last == outer {
                return Err(refuse(cycle(&chain)));
            }
            let inner =
                self.documents.get(last).into_iter().flat_map(|document| document.scene.prefab_paths());
            for next in inner.map(|next| next.as_str().to_owned()).filter(|next| seen.insert(next.clone())) {
                pending.push([chain.as_slice(), &[next]].concat());
            }
        }
        Ok(())
    }

    fn template(&mut self, path: &str, chain: &mut Vec<String>) -> PrefabSource {
        if let Some(start) = chain.iter().position(|outer| outer == path) {
            return Err(cycle(&[&chain[start..], &[path.to_owned()]].concat()).into());
        }
        if let Some(known) = self.templates.get(path) {
            return known.clone();
        }
        if chain.len() > MAX_NESTING {
            return Err(format!("prefabs nest deeper than the limit of {MAX_NESTING}").into());
        }
        let source = self.make_template(path, chain).map_err(|error| error.message.into());
        self.templates.insert(path.to_owned(), source.clone());
        source
    }

    fn make_template(&mut self, path: &str, chain: &mut Vec<String>) -> Result<Arc<Scene>> {
        if !path.ends_with(PREFAB_SUFFIX) || self.project.relative(path)? != path {
            return Err(refuse(format!(
                "{path} is not a prefab's path, such as prefabs/door{PREFAB_SUFFIX}"
            )));
        }
        let document = self.load(path)?;
        if !document.is_on_disk() && document.is_saved() {
            return Err(refuse(format!("{path}: there is no such file")));
        }
        self.supply_prefabs(path, chain);
        Ok(self.load(path)?.template())
    }
}

fn cycle(chain: &[String]) -> String {
    format!("a prefab cannot contain itself: {}", chain.join(" → "))
}
