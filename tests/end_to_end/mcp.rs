//! `diorama mcp`, through the protocol's official client.

use base64::Engine;
use rmcp::{ServiceExt, model::CallToolRequestParams, transport::TokioChildProcess};
use serde_json::{Value, json};

use crate::support::{MAIN, Sandbox, assert_mentions, program};

#[test]
fn an_assistant_builds_a_scene_and_is_shown_it() {
    let project = Sandbox::empty();
    let mut command = project.command(program("diorama"));
    command.arg("mcp");
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
        let client =
            ().serve(TokioChildProcess::new(tokio::process::Command::from(command)).unwrap()).await.unwrap();
        let tools = client.list_all_tools().await.unwrap();
        assert!(
            diorama_editor::cli::commands()
                .iter()
                .all(|it| tools.iter().any(|tool| tool.name == it.name.replace('.', "_")))
        );
        let call = async |name: &'static str, arguments: Value| {
            let request =
                CallToolRequestParams::new(name).with_arguments(arguments.as_object().unwrap().clone());
            serde_json::to_value(client.call_tool(request).await.unwrap()).unwrap()
        };
        let middle = async || {
            let shown = call("view_render", json!({"width": 64, "height": 64, "eye": [0, 0, 3]})).await;
            let png = base64::engine::general_purpose::STANDARD
                .decode(shown["content"][0]["data"].as_str().unwrap());
            image::load_from_memory(&png.unwrap()).unwrap().to_rgb8().get_pixel(32, 32).0
        };

        let empty = middle().await;
        call(
            "object_create",
            json!({"name": "Crate", "components": {"Model": {}, "Material": {"base_color": [1, 0, 0]}}}),
        )
        .await;
        let [red, green, _] = middle().await;
        assert!(red > green.saturating_add(60) && empty[0] <= empty[1].saturating_add(20));
        assert_mentions(&project.read(MAIN), &["Crate"]);
        // It holds no lock between requests.
        project.json("--wait 0 object create Other");

        let refused = call("object_delete", json!({"objects": ["/Nothing"]})).await;
        assert!(refused["isError"] == true && refused.to_string().contains("/Nothing"));
        assert_mentions(&call("component_types", json!({})).await.to_string(), &["fov_degrees"]);
        client.cancel().await.unwrap();
    });
}
