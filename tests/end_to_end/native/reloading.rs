//! Changing a script while the game runs.

use serde_json::json;

use super::{logged, turn, with_template};
use crate::support::{Client, assert_mentions};

/// `fault` is a statement that throws, and `line` that of the template's one statement.
fn survives_edits(path: &str, line: u32, fault: &str) {
    let project = with_template(path);
    let (mut batch, template) = (project.trusted_batch(), project.read(path));
    let statement = template.lines().find(|line| line.contains("rotate")).unwrap().trim();
    batch.ask("play.start");
    assert_eq!(turn(&mut batch), 15.0);

    // The script slows itself down, and that value then outlasts its next build.
    let speed = if path.ends_with(".rs") { "self.speed" } else { "speed" };
    let ten = if path.ends_with(".rs") { "10.0" } else { "10" };
    project.write(path, template.replace(statement, &format!("{speed} = {ten}; {statement}")));
    assert_eq!(turn(&mut batch), 5.0);
    let backwards = template.replace(&format!("{speed} *"), &format!("-{speed} *"));
    project.write(path, &backwards);
    assert_eq!(turn(&mut batch), -5.0);

    project.write(path, template.replace("* seconds", "* secnods"));
    assert_eq!([turn(&mut batch), turn(&mut batch)], [-5.0; 2], "the last good build runs on");
    let errors = logged(&mut batch, "script.compile_error");
    assert_eq!(errors.iter().filter(|it| it.contains("secnods")).count(), 1, "{errors:?}");
    assert_mentions(&errors[0], &[&format!("{path}:{line}: "), "secnods"]);

    project.write(
        path,
        template.replace(statement, &format!("if ({speed} * seconds != seconds) {{ {fault} }}")),
    );
    assert_eq!(turn(&mut batch), 0.0);
    let errors = logged(&mut batch, "script.error");
    assert_eq!(errors.len(), 1, "{errors:?}");
    assert_mentions(&errors[0], &[path, "out of luck ñ"]);

    // It starts afresh, from a build that the cache has.
    let builds = logged(&mut batch, "script.compiled").len();
    project.write(path, &backwards);
    assert_eq!((turn(&mut batch), logged(&mut batch, "script.compiled").len()), (-15.0, builds));
    batch.finish().succeeds();
}

#[test]
fn rust_reloads_and_survives_a_compile_error_and_a_panic() {
    survives_edits("mis guiones/peón uno.rs", 14, r#"panic!("out of luck ñ");"#);
}

#[test]
fn cpp_reloads_and_survives_a_compile_error_and_an_exception() {
    survives_edits("mis guiones/peón uno.cpp", 16, r#"throw std::runtime_error("out of luck ñ");"#);
}

#[test]
fn java_reloads_and_survives_a_compile_error_and_an_exception() {
    survives_edits("mis guiones/peón uno.java", 12, r#"throw new IllegalStateException("out of luck ñ");"#);
}

#[test]
fn one_build_serves_every_user_until_an_included_file_changes() {
    let project = with_template("spin.cpp");
    project.write("mis partes/factor.hpp", "constexpr float factor = 1;");
    project.replace_in("spin.cpp", "using", "#include \"mis partes/factor.hpp\"\nusing");
    project.replace_in("spin.cpp", "* seconds", "* factor * seconds");
    project.diorama("--trust script build").exits(0, &["Compiled spin.cpp"]);

    let mut batch = project.trusted_batch();
    batch.create("/Second", json!({}));
    batch.call("script.attach", json!({"object": "/Second", "path": "spin.cpp"}));
    batch.ask("play.start");
    assert_eq!((turn(&mut batch), logged(&mut batch, "script.compiled").len()), (15.0, 1));
    project.write("mis partes/factor.hpp", "constexpr float factor = 2;");
    assert_eq!((turn(&mut batch), logged(&mut batch, "script.compiled").len()), (30.0, 2));
    assert_eq!(batch.field("/Second", "Transform.rotation"), batch.field("/Top", "Transform.rotation"));
}

#[test]
fn includes_follow_a_moved_script_and_a_moved_header() {
    let project = with_template("spin.cpp");
    project.write("parts/one.inl", "constexpr float one = 1;");
    project.write("parts/factor.hh", "#include \"./one.inl\"\nconstexpr float factor = 2 * one;");
    project.replace_in("spin.cpp", "using", "#include \"parts/factor.hh\"\nusing");
    project.replace_in("spin.cpp", "* seconds", "* factor * seconds");
    let rust = "#[path = \"parts/one.inl\"] mod one; const A: &str = include_str!(\"parts/one.inl\");";
    project.write("notes.rs", rust);

    let mut batch = project.trusted_batch();
    for (from, to) in [("spin.cpp", "code/spin.cpp"), ("parts/one.inl", "code/1.inl"), ("parts", "lib")] {
        batch.call("asset.move", json!({"from": from, "to": to}));
    }
    assert_eq!(project.read("notes.rs"), rust.replace("parts/one", "code/1"));
    batch.ask("play.start");
    assert_eq!(turn(&mut batch), 30.0);
}

#[test]
fn rust_modules_follow_a_moved_script_and_a_moved_part_and_undo_restores_the_script() {
    let project = with_template("spin.rs");
    project.write("factor.rs", "pub(crate) mod one;\r\npub const TWO: f32 = 2.0 * one::ONE;");
    project.write("factor/one.rs", "pub const ONE: f32 = 1.0;");
    project.write("unit.rs", "pub const UNIT: f32 = 1.0;");
    project.replace_in(
        "spin.rs",
        "use diorama",
        "mod factor;\n#[path = \"unit.rs\"]\nmod unit;\nuse diorama",
    );
    project.replace_in("spin.rs", "* seconds", "* factor::TWO * unit::UNIT * seconds");

    let (before, mut batch) = (project.read("spin.rs"), project.trusted_batch());
    let moves = [("spin.rs", "code/spin.rs"), ("factor/one.rs", "1.rs"), ("factor.rs", "code/parts/two.rs")];
    for (from, to) in moves {
        batch.call("asset.move", json!({"from": from, "to": to}));
        batch.ask("play.start");
        assert_eq!(turn(&mut batch), 30.0, "after moving {from}");
        batch.ask("play.stop");
    }
    moves.iter().for_each(|_| drop(batch.ask("history.undo")));
    assert_eq!(project.read("spin.rs"), before);
}
