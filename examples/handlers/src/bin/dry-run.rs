//! Runs an agent on a script, and shows what it would have sent.
//!
//! Each line of standard input is a `Case` as JSON. For each it prints a line with the requests,
//! each response's id and tokens, and how each question ended.

use std::collections::BTreeMap;
use std::error::Error;
use std::io;

use handlers::Blocking;
use handlers::tools::{Tool, colour_swatch};
use serde::Deserialize;
use toolcast_runtime::agent::{Agent, AgentEvent, AnswerForm, Model, Request, Script, http};
use toolcast_runtime::serde_json::{self, Value, json};
use toolcast_runtime::{Context, Definitions, Provider, ToolChoice, Turn};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    provider: Provider,
    base_url: String,
    model: String,
    key: String,
    system: Option<String>,
    max_tokens: Option<u64>,
    stream: bool,
    tools: Option<Tools>,
    choice: Option<Choice>,
    /// Asks for the arguments of `colour_swatch` as the answer.
    answer: Option<Form>,
    questions: Vec<String>,
    script: Vec<Step>,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Tools {
    Plain,
    Strict,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Choice {
    All(ToolChoice),
    Named(String),
    Among(ToolChoice, Vec<String>),
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "snake_case")]
enum Form {
    Native,
    Tool,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Step {
    Call(String, Value),
    Text(String),
    Answer(Value),
    Response { headers: BTreeMap<String, String>, body: Vec<u8> },
}

fn main() -> Result<()> {
    for line in io::stdin().lines() {
        let case: Case = serde_json::from_str(&line?)?;
        let script = case.script.iter().try_fold(Script::new(), add_step)?;
        let agent = Agent::new(model(&case), turn(&case)?, script.clone())?
            .system(case.system.as_deref().unwrap_or_default())
            .max_steps(case.script.len());
        let mut report = match case.answer {
            Some(_) => converse(&agent.answer::<colour_swatch::Args>()?, &case.questions)?,
            None => converse(&agent, &case.questions)?,
        };
        report["requests"] = script.requests().iter().map(describe).collect::<Result<_>>()?;
        println!("{report}");
    }
    Ok(())
}

fn add_step(script: Script, step: &Step) -> Result<Script> {
    Ok(match step {
        Step::Call(name, arguments) => script.call(name, arguments),
        Step::Text(text) => script.text(text),
        Step::Answer(answer) => script.answer(answer),
        Step::Response { headers, body } => {
            let head = headers
                .iter()
                .fold(http::Response::builder(), |head, (name, value)| head.header(name, value));
            script.response(head.body(body.clone())?)
        }
    })
}

fn model(case: &Case) -> Model {
    let mut model =
        Model::new(case.provider, &case.base_url, &case.model).key(&case.key).stream(case.stream);
    if let Some(tokens) = case.max_tokens {
        model = model.max_tokens(tokens);
    }
    match case.answer {
        Some(Form::Native) => model.answer_form(AnswerForm::Native),
        Some(Form::Tool) => model.answer_form(AnswerForm::Tool),
        None => model,
    }
}

fn turn(case: &Case) -> Result<Turn<Tool>> {
    let builder = Definitions::builder(case.provider).tools(Tool::ALL);
    let turn = Turn::new(&match case.tools {
        Some(tools) => builder.strict(tools == Tools::Strict).build()?,
        None => Definitions::none(case.provider),
    });
    Ok(match &case.choice {
        Some(Choice::All(choice)) => turn.choose(*choice)?,
        Some(Choice::Named(name)) => turn.choose_named(name)?,
        Some(Choice::Among(choice, names)) => turn.choose_among(*choice, names)?,
        None => turn,
    })
}

fn converse<A: serde::Serialize>(agent: &Agent<Tool, A>, questions: &[String]) -> Result<Value> {
    let mut conversation = agent.conversation(questions.first().ok_or("there is no question")?);
    let (mut responses, mut endings) = (Vec::new(), Vec::new());
    for (place, question) in questions.iter().enumerate() {
        if place > 0 {
            conversation.say(question);
        }
        let result = agent.run_with(&mut conversation, &Blocking, &Context::new(), |event| {
            if let AgentEvent::Responded { id, usage, .. } = event {
                responses.push(json!({"id": id, "usage": usage}));
            }
        });
        endings.push(match result {
            Ok(answer) => json!({"answer": answer}),
            Err(error) => json!({"error": format!("{error:?}")}),
        });
    }
    let (id, usage) = (conversation.response_id(), conversation.usage());
    Ok(json!({"endings": endings, "responses": responses, "id": id, "usage": usage}))
}

fn describe(request: &Request) -> Result<Value> {
    let headers =
        request.headers().iter().map(|(name, value)| Ok((name.as_str(), value.to_str()?)));
    Ok(json!({
        "method": request.method().as_str(),
        "url": request.uri().to_string(),
        "headers": headers.collect::<Result<BTreeMap<_, _>>>()?,
        "body": serde_json::from_slice::<Value>(request.body())?,
    }))
}
