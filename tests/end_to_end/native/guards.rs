//! Trust, crashes, missing compilers, and exports that cannot work.

use serde_json::json;

use super::{logged, turn, with_template};
use crate::support::{Client, Run, Sandbox, assert_mentions, files_under, program};

#[cfg(unix)]
#[test]
fn nothing_is_compiled_until_the_user_trusts_the_project_and_a_copy_is_not_trusted() {
    use std::os::unix::fs::PermissionsExt;
    let mut project = with_template("spin.cpp");
    project.diorama("mod new Ada.Cubes --language cpp").succeeds();
    let (spy, trace) = (project.outside("spy"), project.outside("spy.ran"));
    std::fs::write(&spy, "#!/bin/sh\ntouch \"$0.ran\"\nexec g++ \"$@\"\n").unwrap();
    std::fs::set_permissions(&spy, std::fs::Permissions::from_mode(0o755)).unwrap();
    project.diorama(&format!("config set --user toolchains.cxx {}", spy.display())).succeeds();

    let mut batch = project.batch();
    assert_eq!(batch.ask("project.check")["problems"][0]["code"], "check.untrusted_script");
    assert_eq!(batch.ask("mod.list")["mods"][0]["state"], "untrusted");
    batch.refuses("game.export", json!({"out": project.outside("out")}), &["spin.cpp", "--trust"]);
    batch.refuses("mod.pack", json!({"source": "mods/Ada.Cubes", "out": "a.zip"}), &["--trust"]);
    batch.ask("play.start");
    assert_eq!(turn(&mut batch), 0.0);
    assert_mentions(&logged(&mut batch, "script.error")[0], &["spin.cpp", "--trust"]);
    assert!(!trace.exists());

    let files = files_under(&project.root).into_iter().filter(|file| !file.starts_with(".diorama/native"));
    let before: Vec<String> = files.collect();
    batch.ask("project.trust");
    assert_eq!(turn(&mut batch), 15.0);
    batch.finish();
    assert!(trace.exists());
    assert!(
        files_under(&project.root)
            .iter()
            .all(|file| before.contains(file) || file.starts_with(".diorama/native"))
    );
    project.diorama("script build").succeeds();

    let elsewhere = project.outside("elsewhere");
    std::fs::rename(&project.root, &elsewhere).unwrap();
    project.root = elsewhere;
    project.diorama("script build").exits(1, &["spin.cpp", "--trust"]);
    project.diorama("project trust").succeeds();
    project.diorama("project trust --revoke").succeeds();
    project.diorama("script build").exits(1, &["--trust"]);
}

#[test]
fn a_crash_loses_no_edit_and_its_script_is_named_and_held_back_until_it_is_asked_for() {
    let project = with_template("spin.cpp");
    project.replace_in(
        "spin.cpp",
        "object.rotate",
        "if (object.tag() == \"doom\") __builtin_trap();\nobject.rotate",
    );
    let mut batch = project.trusted_batch();
    batch.cube("/Unsaved", [0.0; 3]);
    batch.ask("play.start");
    batch.call("object.set", json!({"object": "/Top", "tag": "doom"}));
    batch.send("play.step", json!({}));
    assert_eq!((batch.reply(), batch.finish().code), (None, None));

    let mut batch = project.trusted_batch();
    assert_eq!(batch.names(), ["Top", "Unsaved"]);
    assert_mentions(&logged(&mut batch, "script.crashed")[0], &["spin.cpp", "script retry"]);
    batch.ask("play.start");
    assert_eq!(turn(&mut batch), 0.0);
    batch.finish().succeeds();
    assert_mentions(&project.diorama("--trust doctor").exits(1, &[]).stdout, &["crashed", "spin.cpp"]);

    project.diorama("script retry other.cpp").exits(1, &["other.cpp is not held back"]);
    project.diorama("script retry spin.cpp").succeeds();
    let mut batch = project.trusted_batch();
    batch.ask("play.start");
    assert_eq!(turn(&mut batch), 15.0);
}

#[test]
fn doctor_takes_a_setting_before_a_variable_before_path_and_says_what_to_install() {
    let project = with_template("spin.cpp");
    let doctor = |variables: &[(&str, &str)]| {
        let mut command = project.command(program("diorama"));
        command.env_remove("CXX").env_remove("RUSTC").env_remove("JAVA_HOME").envs(variables.iter().copied());
        Run::of(command.args(["--json", "--trust", "doctor"]))
    };
    let report = doctor(&[]).succeeds().json();
    assert!(report["toolchains"].as_array().unwrap().iter().all(|it| it["found_by"] == "PATH"), "{report}");
    assert_eq!(report["scripts"], json!([{"path": "spin.cpp", "state": "ready", "problem": null}]));
    assert_eq!(doctor(&[("CXX", "g++")]).json()["toolchains"][1]["found_by"], "CXX");

    let bare = doctor(&[("PATH", "")]).exits(1, &[]).json();
    for (index, advice) in ["rustup.rs", "install", "JDK"].into_iter().enumerate() {
        assert_mentions(bare["toolchains"][index]["problem"].as_str().unwrap(), &[advice]);
    }
    project.diorama("config set --user toolchains.cxx no-such-compiler").succeeds();
    let wrong = doctor(&[("CXX", "g++")]).exits(1, &[]).json();
    assert_mentions(
        wrong["scripts"][0]["problem"].as_str().unwrap(),
        &["spin.cpp", "toolchains.cxx", "no-such-compiler"],
    );

    std::fs::remove_dir_all(&project.root).unwrap();
    assert_mentions(&project.diorama("doctor").succeeds().stdout, &["Rust  rustc 1.", "Java  JDK "]);
}

#[test]
fn an_export_for_another_system_is_refused_and_names_the_scripts() {
    let project = with_template("spin.rs");
    let other_system = if cfg!(windows) { &b"\x7fELF"[..] } else { b"MZ" };
    let other_processor =
        [&b"\x7fELF"[..], &[0; 14], &[if cfg!(target_arch = "aarch64") { 0x3e } else { 0xb7 }, 0]].concat();
    for start in [other_system, &other_processor] {
        project.write("other-runtime", [start, diorama_game::pack::RUNTIME_STAMP.as_bytes()].concat());
        project
            .diorama("--trust game export ../out --runtime other-runtime")
            .exits(1, &["spin.rs", "only for"]);
    }
    assert!(!project.outside("out").exists());
}

#[test]
fn a_file_that_is_no_script_or_needs_a_newer_table_is_reported() {
    let project = Sandbox::empty();
    project.write("plain.cpp", "int twice(int number) { return 2 * number; }");
    let future = "#include <diorama.h>\nstatic DioramaGuest guest;\n\
        const DioramaGuest *diorama_guest(const DioramaHost *) { guest.version = 999; return &guest; }";
    project.write("future.cpp", future);
    project.diorama("object create Top").succeeds();
    for path in ["plain.cpp", "future.cpp"] {
        project.diorama(&format!("script attach /Top {path}")).succeeds();
    }
    let report = project.diorama("--trust check").exits(1, &[]).stdout;
    assert_mentions(
        &report,
        &["plain.cpp: it declares no script", "future.cpp: it was built for version 999"],
    );
    project.diorama("script new spin.py").exits(1, &[".luau, .rs, .cpp or .java"]);
}

#[cfg(target_os = "linux")]
#[test]
fn the_jvm_is_loaded_only_for_a_java_script() {
    let project = with_template("spin.java");
    let mut batch = project.trusted_batch();
    let has_jvm = |id: u32| std::fs::read_to_string(format!("/proc/{id}/maps")).unwrap().contains("libjvm");
    batch.ask("script.build");
    assert!(!has_jvm(batch.process_id()));
    batch.ask("play.start");
    assert_eq!(turn(&mut batch), 15.0);
    assert!(has_jvm(batch.process_id()));
}
