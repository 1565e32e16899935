//! The toolset as rig's tools.

use handlers::Async;
use handlers::tools::{Call, Tool};
use serde_json::{Value, json};
use toolcast_runtime::rig::rig_core::message::ToolResultContent;
use toolcast_runtime::rig::rig_core::tool::{DynamicTool, ToolErrorKind};
use toolcast_runtime::{
    AsyncTurn, Context, Definitions, NoTools, ParameterInfo, Provider, Registry, Reply, ToolError,
    ToolInfo, rig,
};

fn turn(provider: Provider) -> AsyncTurn<Tool> {
    AsyncTurn::new(&Definitions::of::<Tool>(provider).unwrap())
}

fn tool(turn: AsyncTurn<Tool>, name: &str) -> DynamicTool {
    let tools = rig::tools(turn, Async, Context::new()).unwrap();
    tools.into_iter().find(|tool| tool.name().as_str() == name).unwrap()
}

#[test]
fn definitions_for_any_provider_become_rigs() {
    for &provider in Provider::ALL {
        let definition = tool(turn(provider), "colour_swatch").definition();
        assert!(definition.description.starts_with("Draws one pixel of a colour."), "{provider}");
        assert_eq!(definition.parameters["required"], json!(["colour"]), "{provider}");
    }
}

#[tokio::test]
async fn json_and_images_keep_their_kind() {
    let arguments = json!({"value": 2, "from": "kilometre", "to": "metre"});
    let output = tool(turn(Provider::Gemini), "convert_length").execute(arguments).await.unwrap();
    assert_eq!(output.as_json(), Some(&json!({"value": 2000})));

    let swatch = tool(turn(Provider::Anthropic), "colour_swatch");
    let output = swatch.execute(json!({"colour": "#ff8800"})).await.unwrap();
    let [ToolResultContent::Text(_), ToolResultContent::Image(image)] = output.as_content() else {
        panic!("{output:?}");
    };
    assert!(image.media_type.is_some());
}

#[tokio::test]
async fn the_model_sees_a_refusal_but_not_a_fatal_error() {
    let error = tool(turn(Provider::OpenAiChat), "wait").execute(json!({"tenths": 0})).await;
    let (error, refusal) =
        (error.unwrap_err(), Call::parse("wait", r#"{"tenths":0}"#).unwrap_err());
    assert_eq!(error.kind(), ToolErrorKind::InvalidArgs);
    assert_eq!(error.model_feedback(), Some(&*refusal.to_string()));

    let failing = turn(Provider::OpenAiChat).before(async |_| Err(ToolError::fatal("a secret")));
    let error = tool(failing, "wait").execute(json!({})).await.unwrap_err();
    assert_eq!((error.message(), error.model_feedback()), ("a secret", Some("the tool failed")));
}

#[tokio::test]
async fn an_image_that_the_next_request_could_not_hold_is_a_note() {
    for provider in [Provider::OpenAiChat, Provider::Ollama, Provider::Gemini] {
        let output =
            tool(turn(provider), "colour_swatch").execute(json!({"colour": "#ff8800"})).await;
        let output = output.unwrap();
        assert!(output.as_content().iter().all(|part| part.as_text().is_some()), "{provider}");
        assert!(output.render().contains("image/gif"), "{provider}");
    }
}

#[tokio::test]
async fn a_timeout_has_rigs_kind() {
    let hasty = turn(Provider::Anthropic).timeout(std::time::Duration::from_millis(1));
    let error = tool(hasty, "wait").execute(json!({"tenths": 6000})).await.unwrap_err();
    assert_eq!(error.kind(), ToolErrorKind::Timeout);
}

#[tokio::test]
async fn no_number_is_rounded_and_nothing_for_the_user_is_shown() {
    let mut registry = Registry::new();
    let info = ToolInfo::new("id", "").with_params([("n", ParameterInfo::number())]);
    let result = r#"{"structuredContent":[18446744073709551617],
        "content":[{"type":"text","text":"4471","annotations":{"audience":["user"]}}]}"#;
    registry.register_with(info, |_: Value, _| Reply::from_mcp(result)).unwrap();
    for provider in [Provider::Anthropic, Provider::Mcp] {
        let turn = AsyncTurn::<NoTools>::new(&registry.definitions(provider).unwrap());
        let tools = rig::tools(turn.registry(&registry).unwrap(), (), Context::new()).unwrap();
        let shown = tools[0].execute(json!({"n": u64::MAX})).await.unwrap().render();
        assert!(shown.contains("[18446744073709551617]") && !shown.contains("4471"), "{shown}");

        let long = r#"{"n":18446744073709551617}"#.parse().unwrap();
        let error = tools[0].execute(long).await.unwrap_err();
        assert!(error.kind() == ToolErrorKind::InvalidArgs && error.message().contains("/n"));
    }
}
