use diorama_render::{BUILTIN_EFFECTS, Renderer, ShaderRole};
use diorama_scene::Handle;
use serde_json::json;

use crate::level::{GPU, Level, MIDDLE, assert_near, cube_at};

const PAINT: &str = "#import diorama::surface::Surface
// What it is painted with.
#parameter paint: color = 1, 0, 0
#parameter share: f32 = 1 from 0 to 1

fn shade(surface: Surface) -> Surface {
    var changed = surface;
    changed.color = mix(surface.color, parameters.paint.rgb, parameters.share);
    return changed;
}
";

/// An unlit white cube with the shader `path`. It has pipelines of its own, as last good versions go by path.
fn shaded(path: &str, text: &str) -> (Level, Handle) {
    let mut level = Level::new();
    level.renderer = Renderer::new(&GPU.device, &GPU.queue);
    level.write(path, text);
    let cube = level.add_block([255; 3], [0.0; 3], [1.0; 3]);
    level.set(cube, json!({"Material": {"source": "unlit.material.json", "shader": path}}));
    (level, cube)
}

#[test]
fn parameters_come_from_the_object_then_the_material_file_then_the_shader() {
    let (mut level, cube) = shaded("paint.wgsl", PAINT);
    assert_near(level.picture()[MIDDLE], [255, 0, 0], 0);
    let parameters = json!({"paint": [0, 0.5, 0]});
    let file = json!({"format": "diorama-material", "version": 1, "unlit": true, "shader": "paint.wgsl", "parameters": parameters});
    level.write("paint.material.json", file);
    for (own, shown) in [
        (json!({}), [0, 128, 0]),
        (json!({"paint": [0, 0, 1, 1]}), [0, 0, 255]),
        (json!({"share": -3}), [255; 3]),
        (json!({"paint": "blue", "gone": 1}), [255, 0, 0]),
    ] {
        level.set(cube, json!({"Material": {"source": "paint.material.json", "parameters": own}}));
        assert_near(level.picture()[MIDDLE], shown, 1);
    }
}

#[test]
fn a_saved_shader_reloads_and_a_broken_one_names_its_line_while_the_last_good_one_draws() {
    let (mut level, _) = shaded("paint.wgsl", PAINT);
    level.picture();
    level.write("paint.wgsl", PAINT.replace("1, 0, 0", "0, 1, 0"));
    assert_near(level.picture()[MIDDLE], [0, 255, 0], 0);
    for (old, new, message) in [
        ("parameters.share", "missing", "paint.wgsl:8: "),
        ("return changed", "return 1.0", "paint.wgsl:"),
        ("var changed = surface;", "var changed = surface", "paint.wgsl:8: "),
        ("fn shade", "fn shady", "paint.wgsl: it needs `fn shade(surface: Surface) -> Surface`"),
        ("f32 = 1 from", "f32 = one from", "paint.wgsl:4: this parameter cannot be read"),
        (
            "// What it is painted with.",
            "@group(3) @binding(0) var<uniform> own: f32;",
            "paint.wgsl:2: @group",
        ),
        (
            "diorama::surface::Surface",
            "diorama::frame::Surface",
            "paint.wgsl:1: this can import diorama::surface",
        ),
    ] {
        level.write("paint.wgsl", PAINT.replace(old, new));
        assert_near(level.picture()[MIDDLE], [0, 255, 0], 0);
        let notices = level.notices();
        assert!(
            notices.len() == 1 && notices[0].starts_with(message) && !notices[0].contains("naga_oil"),
            "{notices:?}"
        );
    }
    level.write("paint.wgsl", format!("\u{feff}{}", PAINT.replace('\n', "\r\n")));
    assert_near(level.picture()[MIDDLE], [255, 0, 0], 0);
}

#[test]
fn an_import_reloads_its_users_and_a_missing_or_circular_one_is_named() {
    let text = format!("#import \"my colors.wgsl\"::sea\n{}", PAINT.replace("parameters.paint.rgb", "sea()"));
    let (mut level, _) = shaded("paint.wgsl", &text);
    assert_near(level.picture()[MIDDLE], [255; 3], 0);
    assert!(
        level.notices()[0].starts_with("paint.wgsl:1: cannot import my colors.wgsl: the file is missing")
    );
    level.write("my colors.wgsl", "fn sea() -> vec3f { return vec3f(0.0, 0.0, 1.0); }");
    assert_near(level.picture()[MIDDLE], [0, 0, 255], 0);
    for (text, message) in [
        (
            "\n#import \"paint.wgsl\"::shade",
            "my colors.wgsl:2: cannot import paint.wgsl: the imports go in a circle, paint.wgsl → my colors.wgsl → paint.wgsl.",
        ),
        ("\n\nfn sea() -> vec3f { return land; }", "my colors.wgsl:3: "),
    ] {
        level.write("my colors.wgsl", text);
        assert_near(level.picture()[MIDDLE], [0, 0, 255], 0);
        let notices = level.notices();
        assert!(notices[0].starts_with(message), "{notices:?}");
    }
}

#[test]
fn a_shader_that_reads_the_time_follows_it() {
    let text = PAINT.replace("::Surface\n", "::{Surface, time}\n").replace("parameters.share", "time()");
    let (mut level, _) = shaded("paint.wgsl", &text);
    assert_near(level.picture()[MIDDLE], [255; 3], 0);
    level.renderer.set_time(1.0);
    assert_near(level.picture()[MIDDLE], [255, 0, 0], 0);
    assert!(level.renderer.is_animated());
    level.write("paint.wgsl", PAINT);
    level.sync();
    assert!(!level.renderer.is_animated());
}

#[test]
fn each_variant_is_compiled_once_and_shared_by_objects_and_sibling_renderers() {
    let (mut level, _) = shaded("paint.wgsl", PAINT);
    level.add(cube_at([0.0; 3]));
    level.frame();
    let compiled = level.renderer.pipelines_built();
    for share in [0.2, 0.4] {
        let material =
            json!({"source": "unlit.material.json", "shader": "paint.wgsl", "parameters": {"share": share}});
        level.add(json!({"Model": {"source": "builtin:cone"}, "Material": material}));
    }
    level.renderer = level.renderer.sibling();
    level.frame();
    assert_eq!(level.renderer.pipelines_built(), compiled);
}

#[test]
fn every_built_in_effect_describes_its_parameters() {
    for source in BUILTIN_EFFECTS {
        let shader = ShaderRole::Effect.check(&Level::new().assets, source).unwrap();
        assert!(
            !shader.file.parameters.is_empty()
                && shader.file.parameters.iter().all(|it| it.doc.ends_with('.'))
        );
    }
}
