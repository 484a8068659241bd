//! Finds an action, an object or a file by a few of its letters.

use diorama_project::{display_name, is_scene_or_prefab};
use diorama_scene::ObjectId;
use diorama_workspace::commands::edit_script;
use egui::{Key, Modifiers, Ui};
use nucleo_matcher::{
    Config, Matcher, Utf32Str,
    pattern::{AtomKind, CaseMatching, Normalization, Pattern},
};

use super::{Dialog, Place};
use crate::{
    actions::{self, Action, ModItem},
    design::*,
    kinds::{file_icon, kind_of, object_icon},
    language::{tr, translate},
    panels,
    session::Context,
};

const LISTED: usize = 200;
const ROWS_IN_VIEW: f32 = 12.0;

#[derive(Default)]
pub struct Palette {
    is_for_scenes: bool,
    query: String,
    /// For the query that they were found by.
    found: Option<(String, Vec<Found>)>,
    row: usize,
}

#[derive(Clone)]
enum Found {
    Action(&'static Action),
    Added(ModItem),
    Object(ObjectId),
    File(String),
}

impl Palette {
    pub fn of_scenes() -> Palette {
        Palette { is_for_scenes: true, ..Palette::default() }
    }

    fn search(&self, cx: &Context<'_>) -> Vec<Found> {
        let pattern = Pattern::new(&self.query, CaseMatching::Ignore, Normalization::Smart, AtomKind::Fuzzy);
        let (mut matcher, mut letters, mut scored) = (Matcher::new(Config::DEFAULT), Vec::new(), Vec::new());
        let is_blank = self.query.trim().is_empty();
        let mut offer = |text: &str, found: &dyn Fn() -> Found| {
            if let Some(score) = pattern.score(Utf32Str::new(text, &mut letters), &mut matcher) {
                scored.push((std::cmp::Reverse(score), if is_blank { 0 } else { text.len() }, found()));
            }
        };
        if !self.is_for_scenes {
            for action in actions::all().filter(|action| action.is_enabled(cx) && action.id != "palette") {
                offer(&translate(action.title), &|| Found::Action(action));
            }
            for item in ModItem::all(cx) {
                offer(&item.addition.title, &|| Found::Added(item.clone()));
            }
            for object in cx.scene.handles().filter(|_| !is_blank) {
                offer(cx.scene.name(object), &|| Found::Object(cx.scene.id(object)));
            }
        }
        let is_script = |path: &&str| path.ends_with(edit_script::SUFFIX);
        for path in cx.files.paths().filter(is_script).filter(|_| !self.is_for_scenes) {
            offer(&tr!("Run {name}", name = display_name(path)), &|| Found::File(path.to_owned()));
        }
        let is_wanted = |path: &&str| if self.is_for_scenes { is_scene_or_prefab(path) } else { !is_blank };
        for path in cx
            .files
            .paths()
            .filter(|path| !is_script(path))
            .filter(is_wanted)
            .filter(|path| kind_of(path) != diorama_files::Kind::Other)
        {
            offer(if self.query.contains('/') { path } else { display_name(path) }, &|| {
                Found::File(path.to_owned())
            });
        }
        scored.sort_by_key(|(score, length, _)| (*score, *length));
        scored.into_iter().take(LISTED).map(|(.., found)| found).collect()
    }
}

impl Found {
    /// Its icon, name and detail.
    fn describe(&self, cx: &Context<'_>) -> (&'static str, String, String) {
        match self {
            Found::Action(action) => {
                let icon = if action.icon.is_empty() { icons::DOT } else { action.icon };
                (icon, translate(action.title), cx.preferences.keymap.label(&action.id))
            }
            Found::Added(item) => (item.icon(), item.addition.title.clone(), item.id.clone()),
            Found::File(path) if path.ends_with(edit_script::SUFFIX) => {
                (icons::MAGIC_WAND, tr!("Run {name}", name = display_name(path)), path.clone())
            }
            Found::File(path) => (file_icon(path), display_name(path).to_owned(), path.clone()),
            Found::Object(id) => cx.scene.find(*id).map_or_else(Default::default, |object| {
                (object_icon(cx.scene, object), cx.scene.name(object).to_owned(), cx.scene.name_path(object))
            }),
        }
    }

    fn take(&self, cx: &mut Context<'_>) {
        match self {
            Found::Action(action) => action.run(cx),
            Found::Added(item) => item.run(cx),
            Found::File(path) => panels::use_file(cx, path),
            Found::Object(id) => {
                cx.select(cx.scene.find(*id));
                actions::named("frame").run(cx);
            }
        }
    }
}

impl Dialog for Palette {
    fn title(&self) -> String {
        String::new()
    }

    fn place(&self) -> Place {
        Place::Top
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) -> bool {
        let keys =
            [(Key::ArrowUp, ListKey::Up), (Key::ArrowDown, ListKey::Down), (Key::Enter, ListKey::Enter)];
        let key =
            keys.into_iter().find(|(key, _)| ui.input_mut(|input| input.consume_key(Modifiers::NONE, *key)));
        let key = key.map(|(_, key)| key);
        let name = if self.is_for_scenes {
            tr!("Search scenes and prefabs")
        } else {
            tr!("Search actions, objects and assets")
        };
        keep_focus(&search_field(ui, &name, &mut self.query));
        let is_new = self.found.as_ref().is_none_or(|(query, _)| *query != self.query);
        if is_new {
            (self.found, self.row) = (Some((self.query.clone(), self.search(cx))), 0);
        }
        let found = self.found.as_ref().map_or(&[][..], |(_, found)| found);
        self.row = key.and_then(|key| key.step(Some(self.row), found.len())).unwrap_or(self.row);
        let mut taken = found.get(self.row).filter(|_| key == Some(ListKey::Enter));

        ui.add_space(GAP);
        ui.allocate_ui(egui::vec2(ui.available_width(), ROWS_IN_VIEW * ROW), |ui| {
            ui.set_height(ROWS_IN_VIEW * ROW);
            if found.is_empty() {
                return empty_state(ui, icons::MAGNIFYING_GLASS, &tr!("Nothing matches. Try fewer letters."));
            }
            virtual_rows(ui, found.len(), (is_new || key.is_some()).then_some(self.row), |ui, rows| {
                for index in rows {
                    let (icon, text, detail) = found[index].describe(cx);
                    let row = ListRow {
                        text: &text,
                        icon,
                        detail: &detail,
                        is_selected: index == self.row,
                        ..Default::default()
                    };
                    if row.show(ui, index).response.clicked() {
                        taken = Some(&found[index]);
                    }
                }
            });
        });
        taken.inspect(|found| found.take(cx)).is_some()
    }
}
