//! A project's own effects on the CPU.

use diorama_render::{Declaration, ShaderRole};
use serde_json::json;

use crate::effects::{wall, with_effects};
use crate::level::{Level, MIDDLE, assert_near};

const PATH: &str = "a.effect.luau";

/// `each` runs for every pixel, with `x`, `y`, and `at` in `pixels`. It is on line 5.
fn write(level: &Level, top: &str, each: &str) {
    level.write(
        PATH,
        format!(
            "local Effect = {{}} {top}
            function Effect:apply(frame) local pixels = frame.pixels
            for y = 0, frame.height - 1 do for x = 0, frame.width - 1 do
            local at = (y * frame.width + x) * 4
            {each}
            end end end return Effect"
        ),
    );
}

fn problem(level: &Level) -> String {
    let declared = Declaration::of(&level.assets, ShaderRole::Effect, PATH);
    declared.map_or_else(|error| error, |it| it.failure().unwrap_or_default().into())
}

#[test]
fn it_takes_its_place_among_the_gpus_with_its_fields_modules_and_data() {
    let (mut level, owner) = wall([10, 100, 200]);
    level.write(
        "turn.wgsl",
        "#import diorama::effect::picture\nfn apply(uv: vec2f) -> vec3f { return picture(uv).gbr; }",
    );
    level.write("lib.luau", "return assets.json('factor.json')");
    level.write("factor.json", "2");
    let top = "local factor = require('./lib') Effect.fields = { by = 5 }";
    write(&level, top, "buffer.writeu8(pixels, at, buffer.readu8(pixels, at) + self.by * factor)");
    let (gpu, cpu) = (("turn.wgsl", json!({})), (PATH, json!({"by": 10})));
    for (list, shown) in [
        (vec![gpu.clone(), cpu.clone()], [120, 200, 10]),
        (vec![cpu.clone(), gpu.clone()], [100, 200, 30]),
        (vec![cpu, gpu, (PATH, json!({}))], [110, 200, 30]),
    ] {
        assert_near(with_effects(&mut level, owner, &list)[MIDDLE], shown, 1);
    }
    level.write("factor.json", "4");
    assert_near(level.picture()[MIDDLE], [120, 200, 50], 1);
    assert!(level.notices().is_empty() && !level.renderer.is_animated());
}

#[test]
fn rows_go_from_the_top_and_a_tall_picture_is_shrunk_for_it_by_whole_blocks() {
    let (mut level, owner) = wall([0; 3]);
    let each = "buffer.writeu32(pixels, at, x + y * 256 + frame.height * 65536)";
    write(&level, "", each);
    assert_eq!(with_effects(&mut level, owner, &[(PATH, json!({}))])[(63, 9)].0, [63, 9, 64, 255]);
    write(&level, "Effect.max_height = 13", each);
    let picture = level.picture();
    assert!(picture.enumerate_pixels().all(|(x, y, pixel)| pixel.0 == [x as u8 / 5, y as u8 / 5, 13, 255]));
}

#[test]
fn one_that_reads_the_time_keeps_the_picture_moving() {
    let (mut level, owner) = wall([0; 3]);
    write(&level, "", "buffer.writeu8(pixels, at, frame.time * 10)");
    level.renderer.set_time(3.0);
    assert_near(with_effects(&mut level, owner, &[(PATH, json!({}))])[MIDDLE], [30, 0, 0], 0);
    assert!(level.renderer.is_animated());
}

#[test]
fn a_broken_version_names_its_line_while_the_last_good_one_goes_on() {
    let (mut level, owner) = wall([0; 3]);
    write(&level, "", "buffer.writeu8(pixels, at, 99)");
    with_effects(&mut level, owner, &[(PATH, json!({}))]);
    for (top, each, cause) in [
        ("", "local = 1", ":5: "),
        ("", "buffer.writeu8(pixels, at + 4, 0)", ":5: buffer access out of bounds"),
        ("", "while true do end", ":5: it ran for too long"),
        ("", "game.quit()", ":5: attempt to index nil"),
        ("", "require('./late')", "only at its top level"),
        ("require('./gone')", "", "gone.luau: the file is missing"),
        ("Effect.max_height = 0", "", "max_height"),
        ("Effect.fields = { all = field.list(field.object()) }", "", "cannot refer to objects"),
        ("for n = 1, 99 do pcall(assets.text, n .. '.txt') end", "", "at most 64 files"),
    ] {
        write(&level, top, each);
        assert_near(level.picture()[MIDDLE], [99, 0, 0], 0);
        let problem = problem(&level);
        assert!(problem.starts_with(PATH) && problem.contains(cause), "{problem}");
        assert!(level.notices().contains(&problem));
    }
    level.write(PATH, "return {}");
    level.set(owner, json!({"Effects": {"list": {"off": {"source": PATH, "enabled": false}}}}));
    assert_near(level.picture()[MIDDLE], [0; 3], 0);
    assert_near(with_effects(&mut level, owner, &[(PATH, json!({}))])[MIDDLE], [99, 0, 0], 0);
    assert!(problem(&level).contains("needs `function Effect:apply(frame)`"));
}

#[test]
fn it_keeps_its_self_and_gets_the_nearest_value_that_a_field_allows() {
    let (mut level, owner) = wall([0; 3]);
    let each = "if at == 0 then self.count = (self.count or 0) + 1 end
        buffer.writeu32(pixels, at, self.count + self.whole * 256 + self.tints[1][1] * 200 * 65536)";
    write(
        &level,
        "Effect.fields = { whole = field.integer(4, { max = 32 }), tints = field.list(field.color({ 0, 0, 0 })) }",
        each,
    );
    for (whole, red, shown) in [(15.6, 0.5, [1, 16, 100]), (99.0, 7.0, [2, 32, 200])] {
        let parameters = json!({"whole": whole, "tints": [[red, 0, 0, 1]]});
        assert_near(with_effects(&mut level, owner, &[(PATH, parameters)])[MIDDLE], shown, 0);
    }
}

#[test]
fn an_error_ends_with_its_cause_and_a_runaway_is_not_run_again() {
    let (mut level, owner) = wall([0, 50, 0]);
    let each = "if at == 0 then tries += 1 end print('at', x) buffer.writeu8(pixels, at, tries) \
        assert(frame.time == 0, frame.time) while self.spins do end";
    write(&level, "local tries = 0 Effect.fields = { spins = false }", each);
    with_effects(&mut level, owner, &[(PATH, json!({}))]);
    assert_eq!(level.notices().len(), 10);
    for second in 1..=20 {
        level.renderer.set_time(second as f32);
        assert_near(level.picture()[MIDDLE], [0, 50, 0], 1);
    }
    assert_eq!((problem(&level), level.notices().len()), ("a.effect.luau:5: 20".into(), 10));

    level.renderer.set_time(0.0);
    with_effects(&mut level, owner, &[(PATH, json!({"spins": true}))]);
    level.picture();
    assert!(problem(&level).contains("ran for too long"));
    assert_eq!(with_effects(&mut level, owner, &[(PATH, json!({}))])[MIDDLE][0], 23);
    assert_eq!(problem(&level), "");
}
