//! The examples that `--help` shows.

use diorama_scene::{Field, FieldKind, Reference};

pub const OVERALL: &str = "Examples:
  diorama new cave --template starter
  diorama cave
  diorama object create Crate Model.source=builtin:cube
  diorama component set /Crate Transform position=0,2,0
  diorama history undo";

/// What follows `diorama GROUP VERB`, where the required parameters alone would show too little.
const WRITTEN: &[(&str, &str)] = &[
    ("asset.import", "~/Downloads/door.fbx --into assets/doors"),
    ("asset.move", "assets/door.glb assets/doors/oak.glb"),
    ("asset.new_folder", "assets/doors"),
    ("asset.new_material", "assets/brass.material.json --preset brass"),
    ("asset.new_particles", "assets/embers.particles.json --like builtin:sparks"),
    ("asset.new_states", "assets/hero.states.json --like /Hero"),
    ("asset.place", "assets/door.glb --position 0,0,4"),
    ("asset.apply", "/Level/Crate assets/wood.png"),
    ("asset.export", "level.glb"),
    ("asset.set", "assets/door.glb scale=0.01 pivot=bottom"),
    ("brush.create", "--from 0,0,0 --to 4,2,3 --form stairs --heading east"),
    ("brush.push", "/Wall top 0.5"),
    ("brush.extrude", "/Wall east 2"),
    ("brush.move_vertices", "/Wall --vertices 0,3,0/0,3,1 --offset 1,0,0"),
    ("brush.clip", "/Wall --point 0,2,0 --normal 1,1,0"),
    ("brush.paint", "/Wall --material assets/brick.png --faces north"),
    ("brush.align", "/Wall --faces north --fit 1,1"),
    ("brush.convert", "/Tower --path assets/tower.glb"),
    ("map.place", "assets/e1m1.map --classes monster_army=prefabs/soldier.prefab.json"),
    ("navigation.path", "--from 0,0,0 --to 12,0,-4"),
    ("scatter.paint", "/Trees --points 0,0,0/8,0,0 --radius 10"),
    ("scatter.erase", "/Trees --points 0,0,0 --radius 3"),
    ("spline.create", "--points 0,0,0/10,0,4/20,0,0 --kind road"),
    ("spline.move_point", "/Road a1 --position 10,2,4"),
    ("terrain.sculpt", "/Terrain --points 0,0,0/4,0,0 --mode raise --radius 20"),
    ("terrain.paint", "/Terrain --points 0,0,0 --layer earth"),
    ("terrain.import", "/Terrain island.png --range -10,120"),
    ("terrain.export", "/Terrain island.raw"),
    ("asset.new_scene", "scenes/cellar.scene.json"),
    ("component.add", "/Level/Lamp Light kind=spot range=8"),
    ("component.set", "/Level/Crate Transform position=0,2,0"),
    ("config.get", "window.width"),
    ("config.set", "window.width 1600"),
    ("edit.run", "tools/fence.edit.luau --arguments posts=12"),
    ("editor.camera", "--eye 6,4,8 --target 0,1,0"),
    ("effect.add", "builtin:bloom strength=0.8"),
    ("effect.move", "/Environment vignette 0"),
    ("effect.new", "assets/grain.effect.luau"),
    ("game.export", "../my-game"),
    (
        "history.transaction",
        r#"'[{"method":"object.create"},{"method":"object.create"}]' --label "Make two""#,
    ),
    ("link.create", "/Plate /Door action=play_clip name=open"),
    ("mod.disable", "Ada.Fences"),
    ("mod.enable", "Ada.Fences"),
    ("mod.install", "~/Downloads/fences.zip"),
    ("mod.new", "Ada.Fences --language luau"),
    ("mod.pack", "mods/Ada.Fences fences.zip"),
    ("mod.panel", "Ada.Fences show Count=5"),
    ("mod.run", "Ada.Fences add_cubes count=5"),
    ("mod.trust", "Ada.Fences"),
    ("object.array", "/Level/Post --count 8 --offset 2,0,0"),
    ("object.create", "Crate Model.source=builtin:cube Transform.position=0,2,0"),
    ("object.list", "--component Light"),
    ("object.reparent", "/Crate --parent /Level"),
    ("object.set", "/Level/Crate --name Box --tag prop"),
    ("object.transform", "/Level/Crate --translate 0,1,0 --rotate 0,90,0"),
    ("page.new", "ui/hud.html"),
    ("page.set_sample", "ui/hud.html score=120"),
    ("play.input", "--actions move_forward=1"),
    ("play.page", "/Interface --selector button"),
    ("prefab.create", "/Level/Door assets/door.prefab.json"),
    ("selection.set", "/Level/Crate"),
    ("shader.new", "assets/glow.wgsl"),
    ("sky.set", "assets/sky/posx.jpg"),
    ("sheet.new", "assets/tiles.png --tile-size 16,16 --spacing 1"),
    ("tile.erase", "/Tiles 0,0 --to 3,3 --shape rectangle"),
    ("tile.get", "/Tiles 0,0 --to 3,3"),
    ("tile.new_map", "--tileset assets/tiles.sheet.json"),
    ("tile.paint", "/Tiles 0,8 --to 30,10 --shape rectangle --tiles 5"),
    ("timeline.key", "/Door 1.5 Transform.position 0,3,0"),
    ("timeline.move", r#"/Door '[{"track":"Transform.position","time":1.5}]' --by 0.5"#),
    ("timeline.new", "/Door assets/open.clip.json"),
    ("timeline.remove", r#"/Door '[{"track":"Transform.position"}]'"#),
    ("view.render", "view.png --eye 6,4,8"),
];

/// For the commands that are not in a group.
pub fn add_to_own(command: clap::Command) -> clap::Command {
    let example = match command.get_name() {
        "new" => "diorama new cave --template starter",
        "batch" => r#"echo '{"id":1,"method":"scene.stats"}' | diorama batch"#,
        "check" => "diorama -C cave check",
        "merge" => "diorama merge base.scene.json ours.scene.json theirs.scene.json",
        "diff" => "diorama diff old.scene.json scenes/main.scene.json",
        "outline" => "diorama outline scenes/main.scene.json",
        "run" => "diorama run tools/fence.edit.luau posts=12",
        "schema" => "diorama schema > diorama.json",
        "manual" => "diorama manual",
        "mcp" => "diorama -C cave mcp",
        "completions" => "source <(diorama completions bash)",
        _ => return command,
    };
    command.after_help(format!("Example:\n  {example}"))
}

fn sample(method: &str, field: &Field) -> String {
    let file = || match method.split('.').next() {
        Some("scene" | "editor") => "scenes/cellar.scene.json",
        Some("recording") => "tests/walk.replay.json",
        Some("script") => "scripts/spin.luau",
        _ => "assets/door.glb",
    };
    match (&field.kind, field.name.as_str()) {
        (FieldKind::List(item), _) if !matches!(item.kind, FieldKind::Text) => sample(method, item),
        (FieldKind::Reference(Reference::Object), _) => "/Level/Crate".into(),
        (FieldKind::Choice(choices), _) => choices[0].name.clone(),
        (FieldKind::Integer | FieldKind::Number, _) => "2".into(),
        (FieldKind::Vector(_) | FieldKind::Rotation, _) => "0,1,0".into(),
        (FieldKind::Map(_), _) => "KEY=VALUE".into(),
        (_, "component") => "Light".into(),
        (_, "folder") => "assets/doors".into(),
        (_, "out") => "view.png".into(),
        (_, "path" | "paths" | "source" | "sources") => file().into(),
        (_, name) => name.to_uppercase(),
    }
}

pub fn of(method: &str, parameters: &Field) -> String {
    let required =
        || parameters.fields().iter().filter(|field| field.required).map(|field| sample(method, field));
    let written = WRITTEN.iter().find(|(name, _)| *name == method).map(|(_, words)| (*words).to_owned());
    let words = written.unwrap_or_else(|| required().collect::<Vec<_>>().join(" "));
    format!("diorama {} {words}", method.replace('.', " ").replace('_', "-")).trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::{catalog, command, flags};

    #[test]
    fn every_example_is_a_well_formed_request_for_its_command() {
        let commands = catalog::commands();
        assert!(WRITTEN.iter().all(|(name, _)| commands.iter().any(|command| command.name == *name)));
        for listed in commands {
            let example = of(listed.name, listed.parameters).replace("\"Make two\"", "two");
            let words = example.split(' ').map(|word| word.trim_matches('\''));
            let matches =
                command().try_get_matches_from(words).unwrap_or_else(|error| panic!("{example}: {error}"));
            let (group, inner) = matches.subcommand().unwrap();
            let (verb, given) = inner.subcommand().unwrap();
            let checked = flags::request(group, verb, given)
                .and_then(|(method, parameters)| catalog::check(&method, &parameters));
            assert!(checked.is_ok(), "{example}: {checked:?}");
        }
    }
}
