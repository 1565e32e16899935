//! Typed answers, in the provider's own form and as a tool.

use serde_json::json;
use toolcast_end_to_end::harbour::{Call, Partial, Tool, ledger, plan, tides_next};
use toolcast_end_to_end::{answers, many, web_search};
use toolcast_runtime::agent::{Agent, AgentErrorKind, AgentEvent, AnswerForm, Model, Script};
use toolcast_runtime::{
    Context, Decision, Definitions, NoTools, Options, Provider, ToolChoice, Turn,
};

use super::*;

const FORMS: [AnswerForm; 2] = [AnswerForm::Native, AnswerForm::Tool];

fn planner(model: Model, script: &Script) -> Agent<Tool, plan::Args> {
    agent(model, script).answer().unwrap()
}

fn is_tool(script: &Script) -> bool {
    sent(script, 0).contains("to give your final answer")
}

#[test]
fn an_answer_has_types_but_is_never_offered_or_run() {
    assert_eq!(Tool::ALL, [Tool::BookBerth, Tool::TidesNext]);
    let error = Call::parse("plan", PLAN)
        .unwrap()
        .dispatch(&Harbour::default(), &Context::new())
        .unwrap_err();
    assert_eq!(error.to_string(), "`plan` is an answer, and no tool that can be run");
    assert!(answers::Tool::ALL.is_empty() && many::Tool::ALL.len() == 32);
    assert_eq!(
        ["a00", "a32"].map(many::Tool::from_name),
        [Some(many::Tool::A00), Some(many::Tool::A32)]
    );
}

#[test]
fn an_answer_is_asked_for_again_with_its_faults() {
    for (provider, form) in providers().flat_map(|provider| FORMS.map(|form| (provider, form))) {
        let script = Script::new()
            .call("tides.next", OBAN)
            .answer(r#"{"reason":"late","hour":25}"#)
            .answer(PLAN);
        let Run { result, events, calls, .. } =
            run(&planner(model(provider).answer_form(form), &script));
        assert_eq!((json!(result.unwrap()), calls.len()), (PLAN.parse().unwrap(), 1), "{provider}");
        assert_eq!(is_tool(&script), form == AnswerForm::Tool);
        assert!(
            sent(&script, 0).contains("When to sail.")
                && sent(&script, 2).contains("/hour: expected")
        );
        let events: Vec<_> = events[6..].iter().filter(|it| !it.starts_with("step")).collect();
        let whole = format!("answer {PLAN}");
        assert_eq!(
            events,
            [r#"answer {"reason":"late"}"#, "responded", "answer refused", &whole, "responded"]
        );
    }
}

#[test]
fn the_providers_own_form_is_used_only_where_it_is_known_to_work() {
    const GOOGLE: &str = "https://generativelanguage.googleapis.com/v1beta";
    for (provider, base, name, with_tools, with_none) in [
        (CHAT, "https://api.openai.com/v1", "m", false, false),
        (CHAT, "http://127.0.0.1:1/api.openai.com", "m", true, false),
        (Provider::OpenAiResponses, "https://API.openai.com/v1", "m", false, false),
        (Provider::Anthropic, "https://api.anthropic.com/v1", "m", false, false),
        (Provider::Gemini, GOOGLE, "gemini-3.1-pro", false, false),
        (Provider::GeminiInteractions, GOOGLE, "gemini-2.5-flash", true, false),
        (Provider::Bedrock, "https://bedrock.test", "m", true, true),
        (Provider::Ollama, "http://ollama.test", "m", true, false),
    ] {
        for (tools, expected) in
            [(tools(provider), with_tools), (Definitions::none(provider), with_none)]
        {
            let script = Script::new().answer(PLAN);
            let agent = Agent::new(
                Model::new(provider, base, name),
                Turn::<Tool>::new(&tools),
                script.clone(),
            );
            run(&agent.unwrap().answer::<plan::Args>().unwrap()).result.unwrap();
            assert_eq!(is_tool(&script), expected, "{provider} {base}");
        }
    }
}

#[test]
fn a_schema_that_cannot_be_strict_is_a_tool_for_anthropic() {
    let (script, anthropic) = (
        Script::new().answer(r#"{"fees":{"a":1}}"#),
        Model::new(Provider::Anthropic, "https://api.anthropic.com/v1", "m"),
    );
    assert_eq!(
        run(&agent(anthropic.clone(), &script).answer::<ledger::Args>().unwrap())
            .result
            .unwrap()
            .fees
            .len(),
        1
    );
    assert!(is_tool(&script));
    let error = agent(anthropic.answer_form(AnswerForm::Native), &script)
        .answer::<ledger::Args>()
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "the answer `ledger` can only be a tool here: /fees takes members that it does not name"
    );
}

#[test]
fn a_null_that_strict_mode_forces_is_absent_and_the_turns_repairs_hold() {
    let script = Script::new().answer(r#"{"reason":"calm","hour":1,"crew":null}"#);
    let answer =
        run(&planner(model(CHAT).answer_form(AnswerForm::Native), &script)).result.unwrap();
    assert_eq!(
        (answer.crew, &script.bodies()[0]["response_format"]["json_schema"]["strict"]),
        (None, &json!(true))
    );

    let script = Script::new().text(&format!("<think>Hm.</think>\n```json\n{PLAN}\n```"));
    let turn = Turn::<Tool>::new(&tools(CHAT)).options(Options::lenient());
    assert_eq!(
        run(&Agent::new(model(CHAT), turn, script).unwrap().answer::<plan::Args>().unwrap())
            .result
            .unwrap()
            .hour,
        12
    );
}

#[test]
fn prose_is_no_answer_and_neither_is_one_beside_other_calls() {
    let script = Script::new()
        .text("At noon.")
        .calls([("tides.next", OBAN), ("plan", PLAN)])
        .answer(PLAN)
        .answer(PLAN);
    let agent = planner(model(CHAT).answer_form(AnswerForm::Tool), &script);
    let Run { result, mut conversation, calls, .. } = run(&agent);
    assert!(result.is_ok() && calls == ["Oban"]);
    assert!(
        sent(&script, 1).contains("by calling the tool `plan`")
            && sent(&script, 2).contains("give the final answer alone")
    );
    // The answer's call has a result, so the history is one that a provider takes.
    conversation.say("And tomorrow?");
    resume(&agent, conversation).result.unwrap();
    assert_eq!(
        script.bodies()[3]["messages"][7],
        json!({"role": "tool", "tool_call_id": "call_3_0", "content": "accepted"})
    );
}

#[test]
fn an_answer_passes_no_hook_and_any_choice() {
    let turn = Turn::<Tool>::new(&tools(CHAT))
        .decide(|_| Decision::Defer)
        .after(|_| panic!("no call has run"));
    let script = Script::new().answer(PLAN);
    let agent =
        Agent::new(model(CHAT), turn.choose(ToolChoice::Forbidden).unwrap(), script.clone())
            .unwrap();
    assert!(run(&agent.answer::<plan::Args>().unwrap()).result.is_ok());
    assert_eq!(
        script.bodies()[0]["tool_choice"]["allowed_tools"]["tools"],
        json!([{"type": "function", "function": {"name": "plan"}}])
    );
}

#[test]
fn any_tools_arguments_can_be_the_answer() {
    for form in FORMS {
        let script = Script::new().answer(OBAN).answer(r#"{"query":"tides"}"#).answer(PLAN);
        let base = agent(model(CHAT).answer_form(form), &script);
        let own = run(&base.clone().answer::<tides_next::Args>().unwrap());
        assert!(own.result.unwrap().port == "Oban" && own.calls.is_empty());
        assert_eq!(sent(&script, 0).matches("tides_next").count(), 1);

        let foreign = run(&base.clone().answer::<web_search::Args>().unwrap());
        assert!(
            foreign.result.unwrap().query == "tides"
                && foreign.events[0] == r#"answer {"query":"tides"}"#
        );
        let error = base.answer::<answers::plan::Args>().unwrap_err();
        assert_eq!(error.to_string(), "the answer and a tool are both called `plan`");

        let alone = Agent::new(
            model(CHAT).answer_form(form),
            Turn::<NoTools>::new(&Definitions::none(CHAT)),
            script,
        );
        let alone = alone.unwrap().answer::<answers::plan::Args>().unwrap();
        assert_eq!(
            alone.run(&mut alone.conversation("When?"), &(), &Context::new()).unwrap().hour,
            12
        );
    }
}

#[test]
fn an_answer_is_watched_as_it_is_written() {
    let fragments = [r#"{"reason":"hi"#, r#"gh","hour":1"#, "2}"];
    let texts: String = ["Let me see {this}.\n"]
        .iter()
        .chain(&fragments)
        .map(|it| chunk(json!({"content": it}), None))
        .collect();
    for (form, stream) in [
        (AnswerForm::Native, texts + &chunk(json!({}), Some("stop"))),
        (AnswerForm::Tool, call_chunks("plan", &fragments) + &chunk(json!({}), Some("tool_calls"))),
    ] {
        let script = Script::new().response(response("text/event-stream", stream)).answer(PLAN);
        let (agent, mut reasons) =
            (planner(model(CHAT).stream(true).answer_form(form), &script), Vec::new());
        let listener = |event: AgentEvent<'_, Tool>| {
            if let AgentEvent::AnswerGrew(answer) = event
                && let Some(Partial::Plan(plan)) = answer.partial()
            {
                reasons.push((plan.reason.clone().unwrap(), plan.hour.is_some()));
            }
        };
        agent
            .run_with(
                &mut agent.conversation("When?"),
                &Harbour::default(),
                &Context::new(),
                listener,
            )
            .unwrap();
        assert_eq!(
            reasons[..3],
            [("hi".into(), false), ("high".into(), false), ("high".into(), true)]
        );
    }
}

#[test]
fn commentary_is_no_part_of_an_answer_and_a_refusal_ends_the_run() {
    let message = |phase: &str, part: Value| json!({"type": "message", "role": "assistant", "phase": phase, "content": [part]});
    let text = |text: &str| json!({"type": "output_text", "text": text});
    let search = json!({"type": "web_search_tool_result", "tool_use_id": "s", "content": []});
    let output =
        |text| json!({"type": "model_output", "content": [{"type": "text", "text": text}]});
    for (provider, body) in [
        (
            Provider::OpenAiResponses,
            json!({"output": [message("commentary", text("Looking.")), message("final_answer", text(PLAN))]}),
        ),
        (
            Provider::Anthropic,
            json!({"content": [{"type": "text", "text": "Looking."}, search, {"type": "text", "text": PLAN}]}),
        ),
        (
            Provider::GeminiInteractions,
            json!({"status": "completed", "steps": [output("Looking."), output(PLAN)]}),
        ),
    ] {
        let agent = planner(
            model(provider).answer_form(AnswerForm::Native),
            &Script::new().response(whole(&body)),
        );
        assert_eq!(run(&agent).result.unwrap().hour, 12, "{provider}");
    }
    for (provider, body) in [
        (
            CHAT,
            json!({"choices": [{"message": {"refusal": "I will not."}, "finish_reason": "stop"}]}),
        ),
        (
            Provider::OpenAiResponses,
            json!({"output": [message("final_answer", json!({"type": "refusal", "refusal": "I will not."}))]}),
        ),
    ] {
        let Run { result, conversation, .. } =
            run(&planner(model(provider), &Script::new().response(whole(&body))));
        let error = result.unwrap_err();
        assert_eq!((error.kind(), conversation.messages().len()), (AgentErrorKind::Unfinished, 1));
        assert_eq!(error.to_string(), "the model refused to answer: I will not.");
    }
}

#[test]
fn a_text_answer_has_no_commentary_and_is_no_refusal() {
    let message = |phase: &str, text: &str| json!({"type": "message", "phase": phase, "content": [{"text": text}]});
    let body =
        json!({"output": [message("commentary", "Looking."), message("final_answer", "At noon.")]});
    let script = Script::new().response(whole(&body));
    assert_eq!(run(&agent(model(Provider::OpenAiResponses), &script)).result.unwrap(), "At noon.");
    let script =
        Script::new().response(whole(&json!({"choices": [{"message": {"refusal": "No."}}]})));
    assert_eq!(
        run(&agent(model(CHAT), &script)).result.unwrap_err().kind(),
        AgentErrorKind::Unfinished
    );
}

#[test]
fn an_answer_that_is_refused_too_often_ends_the_run() {
    let halved = r#"{"choices":[{"message":{"content":"{\"reason\":\"\ud83c\",\"hour\":1}"}}]}"#;
    let script = Script::new()
        .response(response("application/json", halved))
        .answer(r#"{"reason":"","hour":24}"#)
        .answer(PLAN);
    let agent = planner(model(CHAT), &script).answer_retries(1);
    let Run { result, conversation, .. } = run(&agent);
    let message = result.unwrap_err().to_string();
    assert!(
        message.contains("no valid answer in 2 tries") && message.contains("/hour: expected"),
        "{message}"
    );
    assert!(resume(&agent, conversation).conversation.is_answered());
}

#[test]
fn a_forced_call_is_asked_for_until_one_is_valid_and_comes_before_the_answer() {
    let script =
        Script::new().answer(PLAN).call("tides.next", "{}").call("tides.next", OBAN).answer(PLAN);
    let turn = Turn::<Tool>::new(&tools(CHAT)).choose(ToolChoice::Forced).unwrap();
    let agent = Agent::new(model(CHAT), turn, script.clone()).unwrap();
    assert!(run(&agent.answer::<plan::Args>().unwrap()).result.is_ok());
    let forced: Vec<_> = script.bodies().iter().map(|it| it["tool_choice"] == "required").collect();
    assert_eq!(forced, [true, true, true, false]);
}

#[test]
fn after_prose_the_answer_is_asked_for_by_its_schema_alone() {
    let offers = |script: &Script| -> Vec<_> {
        script
            .bodies()
            .iter()
            .map(|it| (it["tools"].is_array(), it["response_format"].is_object()))
            .collect()
    };
    let (tools, schema) = ((true, false), (false, true));
    let script = Script::new()
        .text("Let me see.")
        .text("At noon.")
        .answer(r#"{"reason":"calm","hour":12,"crew":null}"#);
    let Run { result, events, .. } = run(&planner(model(CHAT), &script));
    assert_eq!((result.unwrap().crew, offers(&script)), (None, vec![tools, tools, schema]));
    assert!(
        events[8].starts_with(r#"answer {"reason":"calm""#)
            && sent(&script, 2).contains("nothing else, by this schema: {")
    );

    let script = Script::new()
        .call("tides.next", OBAN)
        .text("At noon.")
        .error(400, "No such format.")
        .text("Noon.")
        .answer(PLAN);
    assert!(run(&planner(model(CHAT), &script)).result.is_ok());
    assert_eq!(offers(&script), [tools, tools, schema, tools, tools]);
}
