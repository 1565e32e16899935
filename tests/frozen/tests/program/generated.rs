// Frozen: what a program does with generated code.

use toolcast_runtime::serde_json::{self, json};
use toolcast_runtime::{
    AsyncTurn, BoundedInt, BoundedNumber, BoundedString, BoundedUint, BoundedVec, Context,
    Definitions, Ending, FaultKind, Options, Provider, Registry, RepairKind, Reply, ToolChoice,
    ToolError, Toolset, Turn, Value,
};
use tools::{edit, find_seeds, rest, sow, AsyncHandler, Call, Handler, Tool};

use crate::runtime::block_on;

struct Garden;

impl Handler for Garden {
    fn edit(&self, args: edit::Args, _: &Context) -> Result<Reply, ToolError> {
        Reply::json(&args)
    }

    fn find_seeds(&self, args: find_seeds::Args, _: &Context) -> Result<Reply, ToolError> {
        Ok(args.query.into())
    }

    fn rest(&self, _: rest::Args, _: &Context) -> Result<Reply, ToolError> {
        Err(ToolError::new("no rest"))
    }

    fn sow(&self, args: sow::Args, _: &Context) -> Result<sow::Output, ToolError> {
        Ok(sow::Output::new(args.rows.get() * 10))
    }
}

impl AsyncHandler for Garden {
    async fn edit(&self, args: edit::Args, context: &Context) -> Result<Reply, ToolError> {
        Handler::edit(self, args, context)
    }

    async fn find_seeds(
        &self,
        args: find_seeds::Args,
        context: &Context,
    ) -> Result<Reply, ToolError> {
        Handler::find_seeds(self, args, context)
    }

    async fn rest(&self, args: rest::Args, context: &Context) -> Result<Reply, ToolError> {
        Handler::rest(self, args, context)
    }

    async fn sow(&self, args: sow::Args, context: &Context) -> Result<sow::Output, ToolError> {
        Handler::sow(self, args, context)
    }
}

#[test]
fn types_and_names() -> Result<(), ToolError> {
    let sent = json!({
        "crop": "kale", "rows": 2, "depth": 1.5, "lot": u64::MAX, "spacing": 20, "code": "K-1", "on": "2026-04-01",
        "bed": { "soil": "loam", "corner": [1, 2], "sun": "full" },
        "care": [{ "do": "weed" }, { "do": "feed", "dose": { "grams": 2.5 } }],
        "until": "frost", "near": { "not": { "plant": "fennel" } }, "source": { "from": { "shop": "corner" } },
        "helpers": ["a"], "tree": [[]], "notes": { "k": null },
    });
    let plant = sow::Neighbour::Plant(sow::NeighbourPlant::new("fennel"));
    let shop = sow::Source::Shop(sow::SourceShop::new("corner"));
    let dose = sow::Weight { grams: sow::WeightGrams::try_from(2.5)? };
    let args = sow::Args {
        crop: BoundedString::<1, 40>::new("kale")?,
        rows: BoundedInt::<1, 12>::constant::<2>(),
        depth: BoundedNumber::<0, 30>::new(1.5)?,
        lot: Some(BoundedUint::<1>::new(u64::MAX)?),
        spacing: Some(sow::Spacing::try_from(20)?),
        code: Some("K-1".parse::<sow::Code>()?),
        on: Some(toolcast_runtime::formats::Date::try_from("2026-04-01")?),
        bed: Some(sow::Bed {
            soil: sow::Soil::Loam,
            corner: Some((1, 2)),
            extra: [("sun".into(), "full".into())].into(),
        }),
        care: Some(BoundedVec::<_, 0, 4>::new(vec![
            sow::CareItem::Weed,
            sow::CareItem::Feed(sow::CareItemFeed { dose }),
        ])?),
        until: Some(sow::Until::Frost),
        near: Some(sow::Neighbour::Not(sow::NeighbourNot { not: Box::new(plant) })),
        source: Some(sow::Source::Swap(sow::SourceSwap { from: Box::new(shop) })),
        helpers: Some(sow::Helpers::try_from(vec!["a".to_owned()])?),
        tree: Some(sow::Tree(vec![sow::Tree(Vec::new())])),
        notes: json!({ "k": null }).as_object().cloned(),
    };
    args.validate()?;
    assert_eq!(serde_json::to_value(&args)?, sent);
    assert_eq!(serde_json::from_value::<sow::Args>(sent.clone())?, args);
    assert_eq!(Call::from_value("sow", &sent)?, Call::Sow(args));
    let edit = edit::Args { plot_name: Some(None), r#type: None };
    assert_eq!(Call::Edit(edit).arguments_json(), r#"{"Plot-Name":null}"#);
    assert_eq!(find_seeds::Kind::ALL, [find_seeds::Kind::Herb, find_seeds::Kind::Plus1]);
    Ok(())
}

#[test]
fn verdicts_faults_and_repairs() -> Result<(), ToolError> {
    assert_eq!(
        Call::parse("sow", r#"{"crop":"a","until":[]}"#)?.arguments_json(),
        r#"{"crop":"a","rows":2,"depth":1.5,"until":[]}"#
    );
    let error = Call::parse("sow", r#"{"crpo":"a","code":"k","on":"soon","helpers":["a","a"]}"#)
        .unwrap_err();
    let mut faults: Vec<_> =
        error.faults().iter().map(|fault| (fault.pointer(), fault.kind())).collect();
    faults.sort_by_key(|fault| fault.0);
    let expected = [
        ("/code", FaultKind::Pattern),
        ("/crpo", FaultKind::UnknownKey),
        ("/helpers", FaultKind::DuplicateItem),
        ("/lot", FaultKind::MissingKey),
        ("/on", FaultKind::Format),
    ];
    assert_eq!(faults, expected);
    assert!(Call::parse("sow", r#"{"crop":"#).unwrap_err().is_truncated());
    let (_, repairs) = Call::parse_lenient("sow", r#"{"crop":"a","rows":"3"}"#)?;
    assert_eq!((repairs[0].pointer(), repairs[0].kind()), ("/rows", RepairKind::Stringified));
    let options = Options::new()
        .allow(RepairKind::NullAsAbsent)
        .drop_key("_meta")
        .max_bytes(99)
        .max_values(9);
    assert_eq!(
        Call::parse_with("rest", r#"{"_meta":1}"#, &options)?.0,
        Call::Rest(rest::Args::default())
    );
    Ok(())
}

#[test]
fn tools_and_dispatch() -> Result<(), ToolError> {
    assert_eq!(Tool::ALL, [Tool::Edit, Tool::FindSeeds, Tool::Rest, Tool::Sow]);
    assert_eq!(<Tool as Toolset>::from_name("edit-plot"), Some(Tool::Edit));
    assert_eq!((Tool::Sow.name(), Tool::Sow.description()), ("sow", "Sow a bed."));
    assert_eq!(serde_json::from_str::<Value>(Tool::Sow.schema())?["required"], json!(["crop"]));
    assert!(
        Tool::Sow.output_schema().is_some() && Tool::Sow.info().extra().contains_key("annotations")
    );
    let context = Context::default();
    assert_eq!(
        tools::dispatch(&Garden, "sow", r#"{"crop":"a"}"#, &context)?.to_text(),
        r#"{"seeds":20}"#
    );
    assert_eq!(
        block_on(tools::dispatch_async(&Garden, "find_seeds", r#"{"query":"a"}"#, &context))?
            .to_text(),
        "a"
    );
    let call = Call::FindSeeds(find_seeds::Args::new("b"));
    assert_eq!(
        call.clone().dispatch(&Garden, &context)?.to_text(),
        block_on(call.dispatch_async(&Garden, &context))?.to_text()
    );
    Ok(())
}

#[test]
fn definitions_turns_and_the_registry() -> Result<(), ToolError> {
    let definitions =
        Definitions::builder(Provider::Anthropic).strict(true).tools(Tool::ALL).build()?;
    assert_eq!(definitions.tool_choice(ToolChoice::Forced)?, json!({ "type": "any" }));
    assert!(definitions
        .get("sow")
        .is_some_and(|tool| tool.alias().is_none() && tool.why_not_strict().is_some()));
    let response = json!({ "role": "assistant", "stop_reason": "tool_use", "content": [
        { "type": "tool_use", "id": "1", "name": "find_seeds", "input": { "query": "dill" } },
        { "type": "tool_use", "id": "2", "name": "rest", "input": {} },
    ] });
    let (response, context) = (response.to_string(), Context::new());
    let turn = Turn::<Tool>::new(&definitions)
        .options(Options::lenient())
        .max_result_bytes(999)
        .before(|_| Ok(()));
    let outcome = turn.run(&response, &Garden, &context)?;
    let results: Vec<_> = outcome
        .calls()
        .iter()
        .map(|call| (call.id(), call.name(), call.result().is_ok()))
        .collect();
    assert_eq!(results, [(Some("1"), "find_seeds", true), (Some("2"), "rest", false)]);
    assert!(!outcome.is_done() && outcome.ending() != Ending::CutOff);
    let turn = AsyncTurn::<Tool>::new(&definitions)
        .concurrency(2)
        .timeout(std::time::Duration::from_secs(600));
    assert_eq!(
        block_on(turn.run(&response, &Garden, &context))?.messages()[1].as_json(),
        outcome.messages()[1].as_json()
    );
    let mut registry = Registry::new();
    registry.register(|args: find_seeds::Args, _| Ok(args.query.into()))?;
    assert_eq!(registry.invoke("find_seeds", r#"{"query":"dill"}"#, &context)?.to_text(), "dill");
    Ok(())
}
