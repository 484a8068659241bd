//! HTML pages, and reading the pages and turns of a running game.

use diorama_commands::FileChange;
use diorama_components::WebPage;
use diorama_pages::{Element, is_page, sample_path};
use diorama_project::read_text_if_present;
use diorama_scene::{ObjectId, json};
use diorama_turns::{Entity, Entry, Side, State};
use serde_json::Value;

use super::{prelude::*, script::Written};

const TEMPLATE: &str = include_str!("../../../../assets/templates/page.html");

pub(super) fn register(table: &mut Table) {
    table.add::<New>().add::<SetSample>().add::<ReadPage>().add::<ReadTurns>();
}

fn page_path(workspace: &Workspace, path: &str) -> Result<String> {
    let path = workspace.project.relative(path)?;
    if is_page(&path) {
        Ok(path)
    } else {
        Err(refuse(format!("{path} is not a page: its name must end with .html")))
    }
}

/// Write an HTML page with a score and a button, to start from.
#[derive(Deserialize, JsonSchema)]
pub struct New {
    /// A path in the project, ending in .html.
    pub path: String,
}

impl Command<Workspace> for New {
    const NAME: &'static str = "page.new";
    const ACCESS: Access = Access::Write;
    type Output = Written;

    fn run(self, workspace: &mut Workspace) -> Result<Written> {
        let path = page_path(workspace, &self.path)?;
        let file = workspace.project.absolute(&path)?;
        if file.exists() {
            return Err(refuse(format!("{path} exists already: choose another name")));
        }
        workspace.write_new_file(&path, TEMPLATE)?;
        Ok(Written { path })
    }
}

/// Set the state that a page has in the editor and in a check, where no game gives it one.
#[derive(Deserialize, JsonSchema)]
pub struct SetSample {
    /// The page's path in the project.
    pub path: String,
    /// The whole state.
    pub state: json::Object,
}

impl Command<Workspace> for SetSample {
    const NAME: &'static str = "page.set_sample";
    const ACCESS: Access = Access::Write;
    type Output = Written;

    fn run(self, workspace: &mut Workspace) -> Result<Written> {
        workspace.refuse_during_play("change a page's sample")?;
        let page = page_path(workspace, &self.path)?;
        if !workspace.project.absolute(&page)?.is_file() {
            return Err(refuse(format!("{page} is missing: write it with page.new")));
        }
        let path = sample_path(&page);
        let (before, after) =
            (read_text_if_present(&workspace.project.absolute(&path)?)?, Some(json::to_text(&self.state)));
        workspace.edit(|transaction| {
            transaction.label(format!("Change the sample of {}", diorama_assets::paths::name_of(&page)));
            transaction.change_file(FileChange { path: path.clone(), before, after });
            Ok(Written { path })
        })
    }
}

/// Read an HTML page of the running game: its state, its output, and where its elements are.
#[derive(Deserialize, JsonSchema)]
pub struct ReadPage {
    /// The object with the WebPage.
    pub object: ObjectName,
    /// A CSS selector. Each element that matches and shows is listed, with its text and its box in the game's pixels.
    pub selector: Option<String>,
}

#[derive(Serialize)]
pub struct PageReading {
    pub state: Value,
    pub output: Value,
    pub elements: Vec<Element>,
}

impl Command<Workspace> for ReadPage {
    const NAME: &'static str = "play.page";
    const ACCESS: Access = Access::Read;
    type Output = PageReading;

    fn run(self, workspace: &mut Workspace) -> Result<PageReading> {
        let game = &mut workspace.play_mut()?.game;
        let object = self.object.find(game.scene())?;
        let (id, name) = (game.scene().id(object), game.scene().name_path(object));
        game.scene().get::<WebPage>(object).ok_or_else(|| refuse(format!("{name} has no WebPage")))?;
        let elements = self.selector.map_or(Ok(Vec::new()), |selector| game.page_elements(id, &selector));
        let (elements, trees) =
            (elements.map_err(|cause| refuse(format!("{name}: {cause}")))?, game.page_trees(id));
        Ok(PageReading { state: trees.state.into(), output: trees.output.into(), elements })
    }
}

/// Read the rounds and turns of the running game: its state, its sides and its log.
#[derive(Deserialize, JsonSchema)]
pub struct ReadTurns {}

#[derive(Serialize)]
pub struct TurnsReading {
    pub state: State,
    pub round: u32,
    pub turn: u32,
    pub entity: Option<ObjectId>,
    pub winner: Option<Side>,
    pub sides: std::collections::BTreeMap<Side, Vec<Entity<ObjectId>>>,
    pub log: Vec<Entry>,
}

impl Command<Workspace> for ReadTurns {
    const NAME: &'static str = "play.turns";
    const ACCESS: Access = Access::Read;
    type Output = TurnsReading;

    fn run(self, workspace: &mut Workspace) -> Result<TurnsReading> {
        let machine = workspace.play_mut()?.game.turns();
        let machine =
            machine.ok_or_else(|| refuse("the game has no turns: give an object Turns, and take a step"))?;
        Ok(TurnsReading {
            state: machine.state(),
            round: machine.round(),
            turn: machine.turn(),
            entity: machine.mover().map(|(_, id)| id),
            winner: machine.winner(),
            sides: Side::ALL.map(|side| (side, machine.entities(side).to_vec())).into(),
            log: machine.log().entries().cloned().collect(),
        })
    }
}
