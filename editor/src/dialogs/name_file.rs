use diorama_diagnostics::Level;
use diorama_native::Language;
use diorama_project::SCRIPT_SUFFIX;
use egui::Ui;

use super::Dialog;
use crate::{design::*, language::tr, session::Context};

type Then = Box<dyn Fn(&mut Context<'_>, String)>;

/// Asks where in the project a new file goes, and what it is called.
pub struct NameFile {
    title: String,
    folder: String,
    name: String,
    suffix: String,
    /// Each with its suffix, where there is a choice.
    languages: Vec<(&'static str, &'static str)>,
    then: Then,
}

fn is_taken(cx: &Context<'_>, path: &str) -> bool {
    let (open, as_folder) = (cx.workspace.tabs().map(|tab| tab.path()), format!("{path}/"));
    cx.files
        .paths()
        .chain(open)
        .any(|known| known.eq_ignore_ascii_case(path) || known.starts_with(&as_folder))
}

impl NameFile {
    /// Offers `stem`, a path without the suffix, with a number if that is taken.
    pub fn new(
        cx: &Context<'_>,
        title: String,
        stem: &str,
        suffix: &str,
        then: impl Fn(&mut Context<'_>, String) + 'static,
    ) -> NameFile {
        let mut stems = [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
        let stem = stems.find(|stem| !is_taken(cx, &format!("{stem}{suffix}"))).unwrap_or_default();
        let (folder, name) = stem.rsplit_once('/').unwrap_or(("", &stem));
        NameFile {
            title,
            folder: folder.into(),
            name: name.into(),
            suffix: suffix.into(),
            languages: Vec::new(),
            then: Box::new(then),
        }
    }

    /// The same for a script, in any language.
    pub fn of_script(
        cx: &Context<'_>,
        stem: &str,
        then: impl Fn(&mut Context<'_>, String) + 'static,
    ) -> NameFile {
        let compiled = Language::ALL.map(|language| (language.name(), language.suffix()));
        let (languages, title) =
            ([("Luau", SCRIPT_SUFFIX)].into_iter().chain(compiled).collect(), tr!("New script…"));
        NameFile { languages, ..NameFile::new(cx, title.replace('…', ""), stem, SCRIPT_SUFFIX, then) }
    }

    fn path(&self) -> String {
        let name = self.name.trim();
        let (folder, name) =
            (self.folder.trim().trim_matches('/'), name.strip_suffix(&self.suffix).unwrap_or(name));
        format!("{folder}/{name}{}", self.suffix).trim_start_matches('/').to_owned()
    }
}

impl Dialog for NameFile {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) -> bool {
        keep_focus(&labelled_field(ui, &tr!("Name"), &mut self.name));
        labelled_field(ui, &tr!("Folder"), &mut self.folder);
        // A typed ending picks its language.
        let ending = |text: &str| self.languages.iter().position(|(_, suffix)| text.trim().ends_with(suffix));
        if let Some(current) = ending(&self.name).or(ending(&self.suffix)) {
            let names: Vec<String> = self.languages.iter().map(|(name, _)| (*name).into()).collect();
            ui.add_space(GAP);
            let chosen = segments(ui, &names, current);
            if chosen.is_some() {
                self.name = self.name.trim().trim_end_matches(self.languages[current].1).to_owned();
            }
            self.suffix = self.languages[chosen.unwrap_or(current)].1.into();
        }
        let path = self.path();
        let is_free = !is_taken(cx, &path);
        if is_free {
            caption(ui, &path);
        } else {
            message(ui, Level::Warning, &tr!("{path} exists already.", path = &path));
        }
        let answer = answers(ui, &tr!("Create"), is_free && !self.name.trim().is_empty(), None);
        if answer == Some(Answer::Yes) {
            (self.then)(cx, path);
        }
        answer.is_some()
    }
}
