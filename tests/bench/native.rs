//! The cost of a call in each language, and the time from saving a script to running it.

use std::{fs, sync::mpsc, time::Duration};

use diorama_workspace::Workspace;
use serde_json::json;

use crate::{
    Result,
    figure::{Figure, NO_TARGET, medians, time},
    grid::{self, run},
};

/// Of objects, or of calls in one step.
const COUNT: u32 = 10_000;
const PATIENCE: Duration = Duration::from_secs(60);

/// Each makes `asks` calls by name and `moves` through the shortcut for vectors, and tells of a reload in its tag.
const SCRIPTS: [(&str, &str, &str); 4] = [
    (
        "Luau",
        "bench.luau",
        r#"local Bench = { fields = { asks = 0, moves = 0 } }
        function Bench:reload() self.object.tag = "VERSION" end
        function Bench:update()
            for _ = 1, self.asks do game.time() end
            for index = 1, self.moves do self.object.position = vector.create(index, 0, 0) end
        end
        return Bench"#,
    ),
    (
        "Rust",
        "bench.rs",
        r#"use diorama::*;
        #[derive(Script)]
        struct Bench { #[field] asks: u32, #[field] moves: u32 }
        impl Callbacks for Bench {
            fn reload(&mut self, this: Object) { this.set_tag("VERSION") }
            fn update(&mut self, this: Object, _: f32) {
                for _ in 0..self.asks { game::time(); }
                for index in 0..self.moves { this.set_position(vec3(index as f32, 0.0, 0.0)) }
            }
        }"#,
    ),
    (
        "C++",
        "bench.cpp",
        r#"#include <diorama.hpp>
        struct Bench : diorama::Script {
            int asks = 0, moves = 0;
            void fields(diorama::Fields& all) override { all.add("asks", asks).add("moves", moves); }
            void reload() override { object.set_tag("VERSION"); }
            void update(float) override {
                for (int index = 0; index < asks; index++) diorama::game::time();
                for (int index = 0; index < moves; index++) object.set_position({float(index), 0, 0});
            }
        };
        DIORAMA_SCRIPT(Bench)"#,
    ),
    (
        "Java",
        "bench.java",
        r#"import diorama.*;
        class Bench extends Script {
            @Field int asks, moves;
            public void reload() { object.setTag("VERSION"); }
            public void update(float seconds) {
                for (int index = 0; index < asks; index++) Game.time();
                for (int index = 0; index < moves; index++) object.setPosition(new Vec3(index, 0, 0));
            }
        }"#,
    ),
];

pub fn measure() -> Result<Vec<Figure>> {
    let (mut figures, mut in_luau, user) = (Vec::new(), None, tempfile::tempdir()?);
    for (language, path, source) in SCRIPTS {
        let folder = tempfile::tempdir()?;
        diorama_workspace::create_project(folder.path(), "empty")?;
        fs::write(folder.path().join(path), source)?;
        let (mut workspace, (for_disk, woken)) = (grid::open(folder.path())?, mpsc::channel());
        let for_builds = for_disk.clone();
        workspace.trust_this_run();
        workspace.watch(move || _ = for_disk.send(()));
        workspace.start_building(user.path(), move || _ = for_builds.send(()));

        let cases = [
            ("an empty update", COUNT, 0, 0),
            ("a call by name", 1, COUNT, 0),
            ("setting a position", 1, 0, COUNT),
        ];
        let mut costs = Vec::new();
        for (index, (what, objects, asks, moves)) in cases.into_iter().enumerate() {
            start(
                &mut workspace,
                objects,
                json!({"source": path, "fields": {"asks": asks, "moves": moves}}),
            )?;
            let mut steps = |steps| time(|| run(&mut workspace, "play.step", json!({"steps": steps})));
            steps(60)?;
            let [measured] = medians(11, |_| Ok([steps(10)? / (10 * COUNT)]))?;
            let baseline = in_luau.as_ref().map(|costs: &Vec<Duration>| costs[index]);
            let what = format!("{language}: {what}").leak();
            figures.push(Figure {
                what,
                measured,
                against: "Luau",
                baseline: baseline.or(Some(measured)),
                target: NO_TARGET,
            });
            costs.push(measured);
            run(&mut workspace, "play.stop", json!({}))?;
        }
        in_luau.get_or_insert(costs);

        start(&mut workspace, 1, json!({"source": path}))?;
        let [measured, compiler] = medians(7, |round| {
            let tag = format!("version {round}");
            let measured = time(|| {
                fs::write(folder.path().join(path), source.replace("VERSION", &tag))?;
                play_until(&mut workspace, &woken, &tag)
            })?;
            // What the watcher still holds would be timed in the next round.
            while let Some(delay) = workspace.poll_disk() {
                std::thread::sleep(delay);
            }
            Ok([measured, workspace.native().compile_time(path).unwrap_or_default()])
        })?;
        let (what, baseline) =
            (format!("{language}: from save to running").leak(), Some(compiler).filter(|it| !it.is_zero()));
        let (against, target) = baseline.map_or(("", NO_TARGET), |_| ("the compiler alone", 1.2));
        figures.push(Figure { what, measured, against, baseline, target });
    }
    Ok(figures)
}

fn start(workspace: &mut Workspace, objects: u32, script: serde_json::Value) -> Result<()> {
    run(workspace, "scene.clear", json!({}))?;
    for _ in 0..objects {
        run(
            workspace,
            "object.create",
            json!({"name": "It", "components": {"Scripts": {"attached": {"own": script}}}}),
        )?;
    }
    run(workspace, "play.start", json!({}))?;
    run(workspace, "play.step", json!({}))?;
    let error = workspace
        .log()
        .events()
        .find(|event| event.code.starts_with("script.") && event.code.ends_with("error"));
    error.map_or(Ok(()), |event| Err(event.message.clone().into()))
}

/// Does what the editor's loop does, without waiting for frames.
fn play_until(workspace: &mut Workspace, woken: &mpsc::Receiver<()>, tag: &str) -> Result<()> {
    loop {
        let delay = workspace.poll_disk();
        workspace.catch_up();
        run(workspace, "play.step", json!({}))?;
        if run(workspace, "object.get", json!({"object": "/It"}))?["tag"] == tag {
            return Ok(());
        }
        if woken.recv_timeout(delay.unwrap_or(PATIENCE)).is_err() && delay.is_none() {
            return Err("the script was not reloaded".into());
        }
    }
}
