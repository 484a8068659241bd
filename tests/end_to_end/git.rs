//! Two people, one level, and real git.

use serde_json::json;

use crate::support::{Client, MAIN, Run, Sandbox, assert_mentions, assert_near, program};

/// The starter project in a repository, on the branch `ours`, with a commit of these commands on each branch.
fn diverged(ours: &[&str], theirs: &[&str]) -> Sandbox {
    diverged_after(&[], ours, theirs)
}

fn diverged_after(base: &[&str], ours: &[&str], theirs: &[&str]) -> Sandbox {
    let project = Sandbox::new("Új Mappa (6) 100%", "starter");
    project.git("init -b theirs").succeeds();
    project.diorama("git setup").succeeds();
    let commit = |commands: &[&str]| {
        commands.iter().for_each(|words| _ = project.json(words));
        project.git("add --all").succeeds();
        project.git("commit --allow-empty -m Edit").succeeds();
    };
    commit(base);
    project.git("branch ours").succeeds();
    commit(theirs);
    project.git("switch ours").succeeds();
    commit(ours);
    project
}

#[test]
fn merge_and_rebase_keep_both_sides_where_lines_would_collide() {
    for words in ["merge theirs", "rebase theirs"] {
        let project = diverged(
            &["object create Foo --tag ours", "component set /Crate Transform position=1,2,3"],
            &["object create Foo --tag theirs", "component set /Crate Transform rotation=0,0,0"],
        );
        project.git(words).succeeds();
        let mut batch = project.batch();
        assert_eq!(batch.listed("name", json!({"name": "Foo"})).len(), 2);
        assert_near(batch.world_position("/Crate"), [1.0, 2.0, 3.0]);
        assert_eq!(batch.field("/Crate", "Transform.rotation"), json!([0, 0, 0, 1]));
        batch.ask("scene.save");
        assert_eq!(project.git("status --porcelain").succeeds().stdout, "");
    }
}

#[test]
fn a_conflict_leaves_a_scene_that_opens_and_blocks_export_until_it_is_resolved() {
    let project =
        diverged(&["component set /Crate RigidBody mass=2"], &["component set /Crate RigidBody mass=3"]);
    project.git("merge theirs").exits(1, &[MAIN, "/Crate: RigidBody.mass"]);
    project.diorama("game export ../out").exits(1, &["conflict", "RigidBody.mass"]);
    assert_mentions(&project.diorama("check").exits(1, &[]).stdout, &["conflict", "RigidBody.mass"]);

    let mut batch = project.batch();
    let conflict = batch.ask("conflict.list")["conflicts"][0].take();
    assert_eq!([&conflict["base"], &conflict["ours"], &conflict["theirs"]], ["1", "2", "3"]);
    batch.call("conflict.resolve", json!({"key": conflict["key"], "take": "ours"}));
    assert_eq!(batch.field("/Crate", "RigidBody.mass"), 2);
    batch.ask("history.undo");
    batch.finish().succeeds();

    project.json("conflict resolve theirs");
    assert_eq!(project.batch().field("/Crate", "RigidBody.mass"), 3);
    project.diorama("check").succeeds();
    project.git("commit --all --no-edit").succeeds();
}

#[test]
fn changes_to_the_tree_that_cannot_both_stand_become_conflicts_and_theirs_can_be_taken() {
    for (ours, theirs, their_object) in [
        ("object delete /Crate", "object set /Crate --name Chest", "/Chest"),
        ("object delete /Crate", "object create Lid --parent /Crate", "/Crate/Lid"),
        ("object reparent /Sun /Camera", "object reparent /Camera /Sun", "/Sun/Camera"),
    ] {
        let project = diverged(&[ours], &[theirs]);
        let objects = project.batch().everything();
        project.git("merge theirs").exits(1, &["conflict"]);
        assert_eq!(project.batch().everything(), objects);
        project.json("conflict resolve theirs");
        project.json(&format!("object get {their_object}"));
    }
}

#[test]
fn a_checkout_under_an_editor_with_unsaved_edits_loses_neither() {
    let project = diverged(&[], &["object create Theirs"]);
    let mut editor = project.editor();
    editor.create("/Mine", json!({}));
    project.git("merge theirs").succeeds();
    editor.ask("scene.save");
    assert_mentions(&project.read(MAIN), &["Mine", "Theirs"]);
}

#[test]
fn diffs_name_objects_and_fields_as_people_know_them() {
    let project = diverged(&["component set /Crate RigidBody mass=2", "object delete /Sun"], &[]);
    assert_mentions(&project.git("diff theirs").succeeds().stdout, &["+/Crate: RigidBody.mass = 2", "-/Sun"]);

    project.write("../old.json", project.git(&format!("show theirs:{MAIN}")).stdout);
    let words = format!("diff ../old.json {MAIN}");
    assert_mentions(
        &project.diorama(&words).succeeds().stdout,
        &["~ /Crate\n    RigidBody.mass: 1 → 2", "- /Sun"],
    );
    let changed = project.json(&words)["objects"][0].take();
    assert_eq!((&changed["id"], &changed["fields"][0]["new"]), (&json!("starter-4"), &json!(2)));
    assert_eq!(project.diorama(&format!("diff {MAIN} {MAIN}")).succeeds().stdout, "");
}

#[test]
#[cfg(unix)]
fn a_diff_reads_a_pipe_and_takes_the_null_device_as_no_file() {
    let project = diverged(&["object delete /Sun"], &[]);
    let script = format!("git show theirs:{MAIN} | \"$0\" diff /dev/stdin {MAIN}");
    let piped = Run::of(project.command("sh").args(["-c", &script]).arg(program("diorama"))).succeeds();
    assert!(piped.stdout.starts_with("- /Sun\n"));
    assert_mentions(&project.diorama(&format!("diff /dev/null {MAIN}")).succeeds().stdout, &["+ /Crate"]);
}

#[test]
fn markers_from_a_clone_without_the_driver_go_by_following_the_advice() {
    let project = diverged(
        &["component set /Crate Transform position=1,2,3"],
        &["component set /Crate Transform rotation=0,90,0"],
    );
    project.git("config --remove-section merge.diorama").succeeds();
    project.git("merge theirs").exits(1, &[]);
    let again = format!("checkout -m {MAIN}");
    project.diorama("object list").exits(1, &["Merge conflict", "diorama git setup", &again]);
    project.diorama("git setup").succeeds();
    project.git(&again).succeeds();
    assert_mentions(&project.read(MAIN), &["[1, 2, 3]", "[0, 0.70710677, 0, 0.70710677]"]);
}

#[test]
fn the_parts_of_an_instance_are_compared_merged_and_restored_by_name() {
    let lamp = ["object create Bulb Light.range=4 --parent /Crate", "prefab create /Crate crate.prefab.json"];
    let project = diverged(&lamp, &[]);
    project.git("branch --force theirs").succeeds();
    for (branch, range) in [("theirs", 5), ("ours", 6)] {
        project.git(&format!("switch {branch}")).succeeds();
        project.json(&format!("component set /Crate/Bulb Light range={range}"));
        project.git("commit --all -m Range").succeeds();
    }
    assert_mentions(&project.git("diff theirs").succeeds().stdout, &["+/Crate: Light.range of Bulb = 6"]);
    project.write("../old.json", project.git(&format!("show theirs:{MAIN}")).stdout);
    for words in [&format!("diff ../old.json {MAIN}"), "scene compare theirs"] {
        assert_eq!(project.diorama(words).succeeds().stdout, "~ /Crate\n    Light.range of Bulb: 5 → 6\n");
    }

    project.git("merge theirs").exits(1, &["/Crate/Bulb: Light.range"]);
    assert_mentions(&project.diorama("conflict list").succeeds().stdout, &["ours:   6", "theirs: 5"]);
    project.json("conflict resolve ours");
    project.json("object set /Crate/Bulb --tag lit");
    project.json("scene restore /Crate/Bulb Light.range --revision theirs");
    assert_eq!(
        project.json("scene compare theirs")["text"],
        "~ /Crate\n    tag of Bulb: not overridden → \"lit\"\n"
    );
    project.json("scene restore /Crate/Bulb --revision theirs");
    assert_eq!(project.read(MAIN), project.read("../old.json"));
    project.diorama("scene restore /Crate/Bulb --revision theirs").exits(1, &["has not changed"]);
}

#[test]
fn a_scene_is_compared_with_a_revision_and_one_object_or_field_is_restored_from_it() {
    let project =
        diverged(&["component set /Crate RigidBody mass=2 gravity_scale=0", "object delete /Sun"], &[]);
    let mut batch = project.batch();
    assert_eq!(batch.ask("scene.compare")["objects"], json!([]));
    let compared = batch.call("scene.compare", json!({"revision": "theirs"}));
    assert_eq!(
        [&compared["objects"][0]["change"], &compared["objects"][1]["change"]],
        ["changed", "removed"]
    );
    batch.refuses("scene.compare", json!({"revision": "--nowhere"}), &["--nowhere"]);

    batch.call("scene.restore", json!({"object": "/Crate", "field": "RigidBody.mass", "revision": "theirs"}));
    batch.call("scene.restore", json!({"object": "starter-1", "revision": "theirs"}));
    let left = batch.call("scene.compare", json!({"revision": "theirs"}));
    assert_eq!(left["text"], "~ /Crate\n    RigidBody.gravity_scale: 1 → 0\n");
}

#[test]
fn the_merge_driver_leaves_our_file_alone_when_a_version_is_unreadable() {
    let project = Sandbox::starter();
    let before = project.read(MAIN);
    project.write("base.json", &before);
    project.write("theirs.json", &before[..200]);
    project.diorama(&format!("merge base.json {MAIN} theirs.json")).exits(1, &["theirs.json", "line"]);
    assert_eq!(project.read(MAIN), before);
}

#[test]
fn setup_needs_a_repository_and_adds_to_the_files_that_are_there_only_once() {
    let project = Sandbox::empty();
    project.diorama("git setup").exits(1, &["git init"]);
    project.git("init").succeeds();
    project.write(".gitignore", "*.blend1");
    project.diorama("git setup").succeeds();
    let ignored = project.read(".gitignore");
    assert!(ignored.starts_with("*.blend1\n/.diorama/\n"));
    project.diorama("git setup").succeeds();
    assert_eq!(project.read(".gitignore"), ignored);
}

const FLAT: &str = "terrain create --cells 32";
const SCULPT: &str = "terrain sculpt /Terrain --points 0,0,0 --strength 1";

#[test]
fn a_terrain_that_is_kept_against_its_deletion_keeps_its_shape() {
    let (delete, rename) = (["object delete /Terrain"], ["object set /Terrain --tag hill"]);
    for (ours, theirs, side, is_committed) in
        [(rename, delete, "ours", false), (delete, rename, "theirs", false), (delete, rename, "theirs", true)]
    {
        let project = diverged_after(&[FLAT, SCULPT], &ours, &theirs);
        project.git("merge theirs").exits(1, &[]);
        is_committed.then(|| project.git("commit --all -m Merge").succeeds());
        project.json(&format!("conflict resolve {side}"));
        let height = project.json("terrain sample /Terrain 0,0,0")["point"][1].as_f64().unwrap();
        assert!(height > 0.5, "{side}: {height}");
        assert_eq!(project.json("check")["problems"], json!([]));
    }
}

#[test]
fn sculpting_that_a_merge_leaves_with_no_object_is_named_with_where_it_belongs() {
    let project = diverged_after(&[FLAT], &[SCULPT], &["prefab create /Terrain prefabs/hill.prefab.json"]);
    project.git("merge theirs").succeeds();
    let report = project.diorama("check").succeeds().stdout;
    assert_mentions(&report, &["scenes/main.scene.bulk/", "move it into prefabs/hill.prefab.bulk"]);
    project.git("mv scenes/main.scene.bulk prefabs/hill.prefab.bulk").succeeds();
    assert_eq!(project.json("check")["problems"], json!([]));
    assert!(project.json("terrain sample /Terrain 0,0,0")["point"][1].as_f64().unwrap() > 0.5);
}

#[test]
fn tilesets_that_both_sides_added_are_warned_of() {
    let sheets =
        ["a", "b"].map(|name| format!(r#"component set /Tiles Tilemap tilesets=["{name}.sheet.json"]"#));
    let project = diverged_after(&["object create Tiles Tilemap.opacity=1"], &[&sheets[0]], &[&sheets[1]]);
    project.git("merge theirs").exits(1, &[]);
    project.diorama("conflict resolve ours").exits(0, &["may show other tiles"]);
}
