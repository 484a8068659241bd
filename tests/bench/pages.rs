//! A frame of an HTML page at 1080p: unchanged, with one number changed, and with all of it changed.

use std::{path::Path, sync::Arc, time::Duration};

use diorama_assets::Assets;
use diorama_game::{Game, Setup};
use diorama_render::{Gpu, Renderer};
use diorama_scene::text;
use serde_json::json;

use crate::{
    Result,
    figure::{Figure, NO_TARGET, medians, report_size, time},
};

const WINDOW: [u32; 2] = [1920, 1080];
const ROUNDS: usize = 51;
const PAGE: &str = "<style>
body { margin: 0; color: white } body.other { color: gold } body.other div { background: #432c }
h1 { position: absolute; left: 24px; top: 0; width: 200px }
main { display: grid; grid-template-columns: repeat(10, 1fr); gap: 4px; position: absolute; inset: 80px 8px 8px }
div { padding: 8px; border-radius: 6px; background: #234c }
</style><h1 data-state=/score></h1><main>CELLS</main>
<script>game.watch('/other', (it) => document.body.classList.toggle('other', Boolean(it)))</script>";
/// The action that is held says what changes.
const SCRIPT: &str = "local S = { score = 1000 }
function S:update()
    if input.held('jump') then self.score += 1 end
    if input.held('run') then self.other = not self.other end
    pages.set_state(self.object, '/score', self.score)
    pages.set_state(self.object, '/other', self.other)
end
return S";

struct Player {
    game: Game,
    renderer: Renderer,
    queue: wgpu::Queue,
    /// Of the latest frame.
    uploaded: usize,
}

impl Player {
    fn new(gpu: &Gpu, folder: &Path, cells: usize) -> Result<Player> {
        let page = format!("{cells}.html");
        let cells: String = (0..cells).map(|number| format!("<div>Item <b>{number}</b></div>")).collect();
        std::fs::write(folder.join(&page), PAGE.replace("CELLS", &cells))?;
        std::fs::write(folder.join("page.luau"), SCRIPT)?;
        let scripts = json!({"attached": {"page": {"source": "page.luau"}}});
        let objects = json!({"page": {"Widget": {}, "WebPage": {"source": page}, "Scripts": scripts}});
        let file = json!({"format": text::FORMAT, "version": 1, "objects": objects});
        let scene = text::read_scene(&diorama_components::registry(), &file.to_string())?;
        let setup = Setup { pages: Some(diorama_webui::open), ..Setup::default() };
        let mut game = Game::start(scene, Arc::new(Assets::new(folder)), setup);
        game.input_mut().resize(WINDOW);
        let (renderer, queue) = (Renderer::new(&gpu.device, &gpu.queue), gpu.queue.clone());
        let mut player = Player { game, renderer, queue, uploaded: 0 };
        (0..3).try_for_each(|_| player.frame("").map(drop))?;
        Ok(player)
    }

    /// A step, the page's paint, and handing its pixels to the GPU.
    fn frame(&mut self, held: &str) -> Result<Duration> {
        let Player { game, renderer, queue, uploaded } = self;
        ["jump", "run"].into_iter().for_each(|it| _ = game.input_mut().set_action(it, (it == held).into()));
        let elapsed = time(|| {
            game.step();
            game.show_to(renderer, WINDOW);
            Ok(())
        })?;
        queue.submit([]);
        *uploaded = renderer.stats().asset_bytes_uploaded + renderer.stats().instance_bytes_uploaded;
        game.take_events().pop().map_or(Ok(elapsed), |event| Err(event.message.into()))
    }
}

pub fn measure() -> Result<Vec<Figure>> {
    let (gpu, folder) = (Gpu::headless()?, tempfile::tempdir()?);
    let (mut full, mut small) =
        (Player::new(&gpu, folder.path(), 100)?, Player::new(&gpu, folder.path(), 10)?);
    let work = |player: &Player| player.game.page_work("page".parse().ok()?);
    let (before, mut uploaded) = (work(&full), 0);
    let [still] = medians(ROUNDS, |_| full.frame("").inspect(|_| uploaded += full.uploaded).map(|it| [it]))?;
    if before.is_none() || work(&full) != before || uploaded > 0 {
        return Err(format!(
            "an unchanged page went from {before:?} to {:?}, and uploaded {uploaded} B",
            work(&full)
        )
        .into());
    }
    let mut bytes = [0; 2];
    let [number, all, on_small] = medians(ROUNDS, |_| {
        let number = full.frame("jump")?;
        bytes[0] = full.uploaded;
        let all = full.frame("run")?;
        bytes[1] = full.uploaded;
        Ok([number, all, small.frame("jump")?])
    })?;
    report_size("Uploaded for one number on a 1080p page", bytes[0], "all of it changed", bytes[1], 0.05);
    let figure = |what, measured, against, baseline, target| Figure {
        what,
        measured,
        against,
        baseline: Some(baseline),
        target,
    };
    Ok(vec![
        figure("A frame of an unchanged 1080p page", still, "all of it changed", all, 0.01),
        figure("Change one number on it", number, "all of it changed", all, 0.25),
        figure("Change one number among 200 elements", number, "among 20", on_small, NO_TARGET),
    ])
}
