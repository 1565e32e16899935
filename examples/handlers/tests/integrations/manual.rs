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

#[expect(dead_code, reason = "the gateway example runs the same steps")]
#[rustfmt::skip]
async fn gateway(peer: toolcast_runtime::mcp::rmcp::Peer<toolcast_runtime::mcp::rmcp::RoleClient>) -> Result<(), Box<dyn std::error::Error>> {
    use handlers::tools::Tool;
    use toolcast_runtime::{AsyncTurn, Context, Definitions, Provider, Registry, mcp};

    fn may_use(_: &Context, tool: &str) -> bool { tool != "wait" }
    let handler = handlers::Async;
    let mut registry = Registry::new();
    for refused in mcp::Upstream::new(peer).prefix("files_").register(&mut registry).await? {
        eprintln!("left out: {refused}");
    }
    let tools = Definitions::builder(Provider::Mcp).tools(Tool::ALL).registry(&registry).build()?;
    let turn = AsyncTurn::<Tool>::new(&tools).registry(&registry)?;
    let server = mcp::Server::new(turn, handler)?.offer(may_use);
    Ok(server.serve_stdio().await?)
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
        (include_str!("../../../../docs/mcp.md"), "rust,ignore", 3),
        (include_str!("../../../../runtime/src/mcp/mod.rs"), "no_run", 1),
    ] {
        let snippets: Vec<_> = page.split("```").filter_map(|it| it.strip_prefix(tag)).collect();
        assert_eq!(snippets.len(), count);
        for snippet in snippets {
            assert!(compiled.contains(&squeezed(snippet)), "{snippet}");
        }
    }
}
