//! The snippets that need the optional features, which the root's doctests are built without.
//! They are compiled here, and the test holds the manual to these copies.

#[expect(dead_code, reason = "it would wait on standard input")]
mod mcp_module {
    use toolcast_runtime::{AsyncTurn, Definitions, DispatchAsync, Provider, mcp};

    async fn serve<Tool, H>(handler: H) -> Result<(), Box<dyn std::error::Error>>
    where
        Tool: DispatchAsync<H>,
        H: Send + Sync + 'static,
    {
        let turn = AsyncTurn::<Tool>::new(&Definitions::of::<Tool>(Provider::Mcp)?);
        mcp::Server::new(turn, handler)?.named("files", "1.0.0").serve_stdio().await?;
        Ok(())
    }
}

#[test]
fn the_rig_snippet_gives_every_tool() -> Result<(), Box<dyn std::error::Error>> {
    use handlers::tools::Tool;
    use toolcast_runtime::{AsyncTurn, Context, Definitions, Provider, rig};

    let handler = handlers::Async;
    let turn = AsyncTurn::<Tool>::new(&Definitions::of::<Tool>(Provider::Gemini)?);
    let tools = rig::tools(turn, handler, Context::new())?;
    assert_eq!(tools.len(), Tool::ALL.len());
    Ok(())
}

#[test]
fn each_snippet_is_in_this_file() {
    let squeezed = |text: &str| text.replace("//!", "").split_whitespace().collect::<String>();
    let compiled = squeezed(include_str!("manual.rs"));
    for (page, tag, count) in [
        (include_str!("../../../../docs/turn.md"), "rust,ignore", 2),
        (include_str!("../../../../runtime/src/turn/mcp.rs"), "no_run", 1),
    ] {
        let snippets: Vec<_> = page.split("```").filter_map(|it| it.strip_prefix(tag)).collect();
        assert_eq!(snippets.len(), count);
        for snippet in snippets {
            assert!(compiled.contains(&squeezed(snippet)), "{snippet}");
        }
    }
}
