//! Serves the commands to assistants over the Model Context Protocol, on standard input and output.

use std::sync::mpsc;

use base64::Engine;
use diorama_commands::{Result, refuse};
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
        ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
    },
    service::RequestContext,
};
use serde_json::Value;
use tokio::sync::oneshot;

use super::{
    catalog,
    target::{Target, Wanted},
};

/// These give their picture back, and write a file only when asked to.
const PICTURES: [&str; 2] = ["view.render", "editor.screenshot"];
const INSTRUCTIONS: &str = "Edits a Diorama level. Units are metres, Y is up, and cameras look along -Z. Name an object by \
    its id or by a path such as /Level/Crate. component_types lists every component's fields; view_render shows the \
    level. Every edit can be undone with history_undo.";
const COMPONENT_TYPES: &str = "component_types";

type Asked = (&'static str, Value, oneshot::Sender<Result<Vec<ContentBlock>>>);

/// Commands run on a thread of their own, which holds the project.
struct Tools(mpsc::Sender<Asked>);

pub fn serve(wanted: Wanted) -> Result<()> {
    wanted.open()?;
    let (sender, requests) = mpsc::channel::<Asked>();
    let worker = std::thread::spawn(move || {
        let mut project = Held { wanted, target: None };
        requests
            .into_iter()
            .for_each(|(method, parameters, reply)| drop(reply.send(project.answer(method, parameters))));
    });
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(refuse)?;
    let served = runtime.block_on(async {
        let service = Tools(sender).serve(rmcp::transport::stdio()).await.map_err(refuse)?;
        service.waiting().await.map(drop).map_err(refuse)
    });
    runtime.shutdown_background();
    worker.join().ok();
    served
}

/// Between requests the project is saved and let go, so that a person can open it, unless a game is running.
struct Held {
    wanted: Wanted,
    target: Option<Target>,
}

impl Held {
    fn request(&mut self, method: &str, parameters: Value) -> Result<Value> {
        let mut target = self.target.take().map_or_else(|| self.wanted.open(), Ok)?;
        let path = parameters["path"].as_str().map(str::to_owned);
        let result = target.request(method, parameters);
        if result.is_ok() && ["scene.open", "scene.new", "scene.save_as"].contains(&method) {
            self.wanted.scene = path;
        }
        let saved = target.save();
        self.target = Some(target).filter(|target| match target {
            Target::Files(workspace) => workspace.game().is_some(),
            Target::Editor(_) => method == "play.start",
        });
        result.and_then(|result| saved.map(|()| result))
    }

    fn answer(&mut self, method: &str, mut parameters: Value) -> Result<Vec<ContentBlock>> {
        if !PICTURES.contains(&method) {
            return Ok(vec![ContentBlock::text(self.request(method, parameters)?.to_string())]);
        }
        let folder = tempfile::tempdir().map_err(refuse)?;
        let out = parameters["out"].as_str().map_or_else(|| folder.path().join("picture.png"), Into::into);
        parameters["out"] = out.to_string_lossy().into();
        self.request(method, parameters)?;
        let png = base64::engine::general_purpose::STANDARD.encode(std::fs::read(out).map_err(refuse)?);
        Ok(vec![ContentBlock::image(png, "image/png")])
    }
}

/// Some clients refuse a dot in a tool's name.
fn tool_name(method: &str) -> String {
    method.replace('.', "_")
}

impl ServerHandler for Tools {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("diorama", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> std::result::Result<ListToolsResult, ErrorData> {
        let tool = |name: String, doc: String, schema: Value| {
            Tool::new(name, doc, schema.as_object().cloned().unwrap_or_default())
        };
        let tools = catalog::commands().into_iter().map(|command| {
            let mut schema = (command.schema)();
            if PICTURES.contains(&command.name) {
                schema["required"] = Value::Array(Vec::new());
            }
            tool(tool_name(command.name), command.parameters.doc.clone(), schema)
        });
        let types = tool(
            COMPONENT_TYPES.into(),
            "The JSON Schema of every component.".into(),
            serde_json::json!({ "type": "object" }),
        );
        Ok(ListToolsResult::with_all_items(tools.chain([types]).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> std::result::Result<CallToolResponse, ErrorData> {
        if request.name == COMPONENT_TYPES {
            return Ok(CallToolResult::success(vec![ContentBlock::text(
                catalog::schema()["components"].to_string(),
            )])
            .into());
        }
        let method = catalog::commands()
            .into_iter()
            .map(|command| command.name)
            .find(|name| tool_name(name) == request.name);
        let method = method
            .ok_or_else(|| ErrorData::invalid_params(format!("there is no tool {}", request.name), None))?;
        let ((reply, replied), parameters) =
            (oneshot::channel(), request.arguments.unwrap_or_default().into());
        self.0.send((method, parameters, reply)).ok();
        let outcome = replied.await.map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        Ok(outcome
            .map_or_else(
                |error| CallToolResult::error(vec![ContentBlock::text(error.message)]),
                CallToolResult::success,
            )
            .into())
    }
}
